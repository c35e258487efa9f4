//! Solvers behind one interface.
