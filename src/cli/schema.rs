//! The `schema` command.

use super::Failure;

pub fn run() -> Result<(), Failure> {
    Err(Failure::run("`schema` is not built yet"))
}
