//! Formulas with variables: simplify them, and tell a false identity by comparing its sides exactly.

mod compare;
mod derivative;
mod identity;
mod mistakes;
mod monomial;
mod printer;
mod reader;
mod rewrites;
mod simplify;
mod slips;
mod solution;
mod solve;
mod term;

pub(crate) use mistakes::{Mistake, review};
pub(crate) use simplify::{Derivation, next_step};
pub(crate) use slips::Slip;
pub(crate) use solve::solve;
