//! The device, shader assembly, submission and read-back.
