//! Stills, films and their encoders.
