//! Signs that a total was never meant as the plain sum of its rows.

use super::grid::Grid;
use super::notes::Notes;
use crate::expr::amount::Amount;
use crate::expr::units::{Dimension, Unit};
use crate::expr::value::Value;
use crate::expr::wording::figures;
use crate::math::ExactExt;
use crate::text::{Phrases, Token, Tokens};

/// The total time of a recipe or a journey counts waiting, which its list leaves out.
static HAS_WAITING: Phrases = Phrases::new("prep|preparation|active|journey|trip|travel");

/// Only this many rows are tried as the cause of a gap.
const MAX_ROWS: usize = 64;

/// A claimed total of the `items`, and the sums that they could give.
pub(super) struct Sum<'s, 'd> {
    pub grid: &'s Grid<'d>,
    pub row: usize,
    pub column: usize,
    pub items: &'s [usize],
    pub claim: &'s Amount,
    pub readings: &'s [Value],
}

impl Sum<'_, '_> {
    /// Whether the gap is one row taken off, or counted as often as its label allows.
    fn is_one_row(&self, item: usize) -> bool {
        let Some(figure) = self.grid.amount(item, self.column) else { return false };
        let label = self.grid.label(item);
        let may_repeat = || {
            figures(label).iter().any(Amount::is_count)
                || label.iter().any(|word| word.is("x|×|twice") || is_period(word) || is_times(word))
        };
        let times = |sum: &Value| (self.claim.value().exact - &sum.exact).over(&figure.value().exact)?.to_i64();
        self.readings
            .iter()
            .filter_map(times)
            .any(|times| times == -2 && self.claim.is_money() || times > 0 && may_repeat())
    }

    pub fn has_other_terms(&self, notes: &Notes<'_>, is_far: bool) -> bool {
        let items = || self.items.iter().copied().take(MAX_ROWS);
        let labels = || items().map(|item| self.grid.label(item));
        let own = self.grid.label(self.row);
        let is_time = self.claim.unit.is_some_and(|unit| unit.dimension == Dimension::Time);
        let has_waiting = is_time && (HAS_WAITING.any(own) || labels().any(|label| label.is_at(0, "prep|active")));
        let has_unit_row = !own.has("per") && labels().any(|label| label.has("each|per"));
        let is_running = self.grid.tokens(self.row, self.column).has("brings") && notes.continue_a_sum();
        let may_hold_more = has_waiting || has_unit_row || is_running || notes.select() || is_far && notes.count();
        let is_over = self.readings.iter().all(|sum| self.claim.value().exact > sum.exact);
        is_over && may_hold_more || items().any(|item| self.is_one_row(item))
    }
}

fn is_period(word: &Token<'_>) -> bool {
    word.text().ends_with("ly") && Unit::of(word).is_some()
}

/// "x3".
fn is_times(word: &Token<'_>) -> bool {
    word.text().strip_prefix('x').is_some_and(|count| count.parse::<u8>().is_ok())
}
