//! The window without a desktop.
