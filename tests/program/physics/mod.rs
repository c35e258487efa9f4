//! Runs whose answers are known, and the self-check.
