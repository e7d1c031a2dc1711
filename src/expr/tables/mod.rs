//! Tables and lists: totals, and columns that are worked out from others.

mod columns;
pub(super) mod grid;
mod lists;
mod notes;
mod terms;
mod totals;

use super::audit::Audit;
use crate::text::Document;

pub(super) fn check(document: &Document<'_>, audit: &mut Audit) {
    for mut grid in grid::grids(document) {
        columns::check(document, &mut grid, audit);
        totals::check(document, &grid, audit);
    }
    for list in lists::lists(document) {
        totals::check(document, &list, audit);
    }
}
