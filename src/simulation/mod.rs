//! Stepping, diagnostics and checkpoints.
