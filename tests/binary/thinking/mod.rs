//! The `thinking` toolset.

mod algebra;
mod chain;
mod compress;
mod limits;
mod pad;
mod properties;
mod sessions;
mod state;
mod traps;
mod verify;
