//! The flags that every command which opens an input shares.
