//! Camera, sprites, splats and tone mapping.
