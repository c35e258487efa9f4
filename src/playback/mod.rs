//! A series of snapshots as a timeline.
