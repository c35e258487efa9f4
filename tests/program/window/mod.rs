//! The window, under a real display.
