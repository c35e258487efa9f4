//! TOML to bodies and settings, and back.
