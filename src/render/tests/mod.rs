//! Tests of whole pictures, and of what is written on them.

mod layouts;
mod lenses;
mod pictures;
mod telescope;
mod words;
