//! Scene files, models and lessons.
