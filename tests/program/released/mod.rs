//! What release 0.1.0 promised to callers, scripts and scenes. Add to these lists; never take from them.

mod functions;
mod interface;
mod traits;
mod types;
