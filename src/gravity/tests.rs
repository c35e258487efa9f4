//! Every kernel against the exact sum.
