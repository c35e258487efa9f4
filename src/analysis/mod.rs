//! Measurements of a run, for plots and logs.
