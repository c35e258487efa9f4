//! Reading, writing, checkpoints and playback.
