//! Columns that are worked out from others: an amount, a row total, a share, a change.
//!
//! The header says which formulas a column could follow. The one that most rows follow is taken as
//! meant, and the rows that break it are wrong. If most rows break every formula, we misread the table.

use super::grid::Grid;
use super::notes::Notes;
use super::totals::{Summary, summaries, summary_of};
use crate::expr::amount::Amount;
use crate::expr::audit::Audit;
use crate::expr::excuses::is_excused;
use crate::expr::units::Unit;
use crate::expr::value::Value;
use crate::expr::wording::{closes_gap, downtime, figures, is_availability};
use crate::math::{Exact, ExactExt};
use crate::text::{Document, Phrases, Tokens};

static AMOUNT: Phrases = Phrases::new(
    "amount|total|subtotal|cost|value|revenue|extended|pay|sum|price|sales|fee|charge|spend|earnings|wages",
);
static QUANTITY: Phrases = Phrases::new("qty|quantity|units|count|hours|hrs|days|nights|seats|number");
static PRICE: Phrases = Phrases::new("price|rate|each, unit cost");
static SHARE: Phrases =
    Phrases::new("share|%|percent|percentage|pct|proportion|mix|portion|allocation|rate|conversion|margin|ctr");
static CHANGE: Phrases = Phrases::new(
    "change|growth|delta|δ|diff|difference|variance|increase|decrease|yoy|qoq|mom|improvement|reduction|saving+|gain|speedup|profit|net|remaining",
);

/// The formulas grow with the square of the width, and are tried on the first rows only.
const MAX_WIDTH: usize = 16;
const SAMPLE_ROWS: usize = 12;

#[derive(Clone)]
enum Formula {
    Product(usize, usize),
    /// Of the columns from the first up to the second.
    Sum(usize, usize),
    Mean(usize, usize),
    /// With the wholes that it could be a share of.
    Share(usize, Vec<Value>),
    Ratio(usize, usize),
    Difference(usize, usize),
    Growth(usize, usize),
    /// From the row above.
    Step(usize),
    Downtime(usize, &'static Unit),
}

struct Table<'g, 'd> {
    grid: &'g Grid<'d>,
    /// The rows that are not totals.
    items: Vec<usize>,
    total_row: Option<usize>,
}

impl Table<'_, '_> {
    /// What `formula` gives in `row`, in the scale of `claim`.
    fn readings(&self, formula: &Formula, row: usize, claim: &Amount) -> Vec<Value> {
        let plain = |column: usize| Some(self.grid.amount(row, column)?.value());
        let sized = |row: usize, column: usize| Some(self.grid.amount(row, column)?.in_base_unit());
        let pair = |a: usize, b: usize| sized(row, a).zip(sized(row, b));
        let span = |from: usize, to: usize| {
            (from..to)
                .filter(|&column| !self.grid.rows[row].get(column).is_some_and(|cell| cell.is_blank()))
                .map(plain)
                .collect::<Option<Vec<_>>>()
        };
        let growth = |(old, new): (Value, Value)| new.minus(&old).over(&old.magnitude());
        let in_claim_unit = |value: Value, column: usize| {
            value.over(&claim.unit.or(self.grid.amount(row, column)?.unit).map_or(Exact::ONE, Unit::size).into())
        };
        let value = match *formula {
            Formula::Product(a, b) => plain(a).zip(plain(b)).map(|(a, b)| a.times(&b)),
            Formula::Sum(from, to) => span(from, to).map(|values| Value::sum(&values)),
            Formula::Mean(from, to) => span(from, to).and_then(|values| Value::mean(&values)),
            Formula::Share(column, ref wholes) => {
                return wholes
                    .iter()
                    .filter_map(|whole| Some(claim.express(&sized(row, column)?.over(whole)?)))
                    .collect();
            }
            Formula::Ratio(a, b) => pair(a, b).and_then(|(a, b)| a.over(&b)),
            Formula::Difference(a, b)
                if self.grid.amount(row, a).is_some_and(|old| old.is_percent) && !claim.is_percent =>
            {
                pair(a, b).map(|(old, new)| new.minus(&old).times(&100.into()))
            }
            Formula::Difference(a, b) => pair(a, b).and_then(|(old, new)| in_claim_unit(new.minus(&old), b)),
            Formula::Growth(a, b) => pair(a, b).and_then(growth),
            Formula::Step(column) if claim.is_percent => {
                sized(row - 1, column).zip(sized(row, column)).filter(|_| row > 1).and_then(growth)
            }
            Formula::Step(column) => {
                sized(row - 1, column).zip(sized(row, column)).filter(|_| row > 1).map(|(old, new)| new.minus(&old))
            }
            Formula::Downtime(column, period) => {
                return self
                    .grid
                    .amount(row, column)
                    .filter(|level| is_availability(level))
                    .map(|level| downtime(level, period, claim))
                    .unwrap_or_default();
            }
        };
        // A change is often given without its sign.
        let is_unsigned = matches!(formula, Formula::Difference(..) | Formula::Growth(..) | Formula::Step(_))
            && claim.number > Exact::ZERO
            && !self.grid.tokens(row, 0).is_empty();
        let has_plus = self.grid.rows[row]
            .iter()
            .any(|cell| cell.tokens.is_at(0, "+") && cell.tokens.span().start == claim.span.start);
        value
            .map(|value| claim.express(&if is_unsigned && !has_plus { value.magnitude() } else { value }))
            .into_iter()
            .collect()
    }

    /// A change column may give one row in percent and the next in its own unit.
    fn variants(&self, formula: &Formula, row: usize, claim: &Amount) -> Vec<Formula> {
        let (Formula::Growth(a, b) | Formula::Difference(a, b)) = *formula else { return vec![formula.clone()] };
        match (claim.is_percent, self.grid.amount(row, a).is_some_and(|old| old.is_percent)) {
            _ if claim.is_multiple => vec![Formula::Ratio(a, b), Formula::Ratio(b, a)],
            (true, true) => vec![formula.clone(), Formula::Growth(a, b), Formula::Difference(a, b)],
            (true, false) => vec![Formula::Growth(a, b)],
            (false, _) => vec![Formula::Difference(a, b)],
        }
    }

    fn wholes(&self, column: usize) -> Vec<Value> {
        let parts: Vec<Value> =
            self.items.iter().filter_map(|&row| Some(self.grid.amount(row, column)?.in_base_unit())).collect();
        self.total_row
            .and_then(|row| self.grid.amount(row, column))
            .map(Amount::in_base_unit)
            .into_iter()
            .chain([Value::sum(&parts)])
            .collect()
    }

    /// The formulas that the header of `target` allows, the likeliest first.
    fn formulas(&self, target: usize, numeric: &[usize], sample: &Amount) -> Vec<Formula> {
        let header = self.grid.tokens(0, target);
        let before = || numeric.iter().copied().filter(move |&column| column < target);
        let others = || numeric.iter().copied().filter(move |&column| column != target);
        let pairs = || before().rev().flat_map(move |b| before().rev().filter(move |&a| a < b).map(move |a| (a, b)));
        let spans = || before().filter(|from| target - from >= 2);
        let mut formulas = Vec::new();
        if AMOUNT.any(header) && !sample.is_percent {
            formulas.extend(pairs().map(|(a, b)| Formula::Product(a, b)));
        }
        match summary_of(header) {
            Some(Summary::Total) => formulas.extend(spans().map(|from| Formula::Sum(from, target))),
            Some(Summary::Average) => formulas.extend(spans().map(|from| Formula::Mean(from, target))),
            None => {}
        }
        if CHANGE.any(header) {
            for (a, b) in pairs() {
                match sample {
                    _ if sample.is_multiple => formulas.extend([Formula::Ratio(a, b), Formula::Ratio(b, a)]),
                    _ if sample.is_percent => {
                        formulas.extend([Formula::Growth(a, b), Formula::Growth(b, a), Formula::Difference(a, b)])
                    }
                    _ => formulas.extend([Formula::Difference(a, b), Formula::Difference(b, a)]),
                }
            }
            formulas.extend(before().map(Formula::Step));
        } else if sample.is_percent && SHARE.any(header) {
            formulas.extend(others().map(|column| Formula::Share(column, self.wholes(column))));
            formulas.extend(pairs().flat_map(|(a, b)| [Formula::Ratio(b, a), Formula::Ratio(a, b)]));
        }
        if let Some(period) = header.iter().find_map(|word| {
            Unit::of(word).filter(|unit| ["year", "month", "week", "day"].iter().any(|name| unit.is(name)))
        }) {
            formulas.extend(before().map(|column| Formula::Downtime(column, period)));
        }
        formulas
    }

    /// The formula that `target` follows, if most rows agree on one or the headers leave no doubt.
    fn formula(&self, target: usize, numeric: &[usize]) -> Option<Formula> {
        let claims =
            || self.items.iter().filter_map(|&row| Some((row, self.grid.amount(row, target)?))).take(SAMPLE_ROWS);
        let formulas = self.formulas(target, numeric, claims().next()?.1);
        let support = |formula: &Formula| {
            let tried = claims()
                .map(|(row, claim)| (self.readings(formula, row, claim), claim))
                .filter(|(readings, _)| !readings.is_empty());
            tried.fold((0, 0), |(held, all), (readings, claim)| {
                (held + usize::from(readings.iter().any(|reading| claim.shows(reading))), all + 1)
            })
        };
        let scored = formulas.into_iter().map(|formula| (support(&formula), formula));
        let ((held, all), formula) = scored.rev().max_by_key(|((held, _), _)| *held)?;
        let is_priced =
            |quantity, price| QUANTITY.any(self.grid.tokens(0, quantity)) && PRICE.any(self.grid.tokens(0, price));
        let is_invoice =
            numeric.len() == 3 && matches!(formula, Formula::Product(a, b) if is_priced(a, b) || is_priced(b, a));
        // One row in two proves little where many formulas were tried, or the row multiplies by 1.
        let is_shown = 2 * held > all && (held >= 2 || all == 1);
        (is_shown
            || (is_invoice && (all == 1 || held >= 1 && 2 * held >= all))
            || (held == 1 && all == 2 && numeric.len() <= 3 && !matches!(formula, Formula::Product(..))))
        .then_some(formula)
    }
}

pub(super) fn check(document: &Document<'_>, grid: &mut Grid<'_>, audit: &mut Audit) {
    let summaries = summaries(grid);
    let rows = || 1..summaries.len();
    let items: Vec<usize> = rows().filter(|&row| summaries[row].is_none()).collect();
    let total_row = rows().rfind(|&row| summaries[row] == Some(Summary::Total));
    let numeric: Vec<usize> = (0..grid.width().min(MAX_WIDTH))
        .filter(|&column| items.iter().take(SAMPLE_ROWS).any(|&row| grid.amount(row, column).is_some()))
        .collect();
    let table = Table { grid, items, total_row };
    let notes = Notes::of(document, grid);
    let mut corrections: Vec<(usize, usize, Value)> = Vec::new();
    let mut wrong_rows = std::collections::HashSet::new();
    for &target in &numeric {
        let Some(formula) = table.formula(target, &numeric) else { continue };
        for &row in &table.items {
            let Some(claim) = grid.amount(row, target) else { continue };
            let readings: Vec<Value> = table
                .variants(&formula, row, claim)
                .iter()
                .flat_map(|formula| table.readings(formula, row, claim))
                .collect();
            let Some(right) = readings.first() else { continue };
            // Shares are often nudged so that they add to 100.
            let is_nudged = matches!(formula, Formula::Share(..)) && right.exact.distance(&claim.number) < claim.step;
            // The sign of a variance says whether it is good news.
            let is_favourable = grid.tokens(0, target).has("variance|improvement") && claim.shows(&right.negated());
            let uses_wrong_cell = wrong_rows.contains(&row);
            let is_adjusted =
                grid.rows[row].iter().any(|cell| cell.tokens.has("discount|off|free|waived|capped|minimum|included|*"));
            // A row with a remark of its own, "Cable (bulk rate)", may be priced in its own way.
            let has_terms = || {
                let label = grid.label(row);
                // "$3/dozen" is not the price of one.
                let is_pack_price = grid.rows[row].iter().any(|cell| cell.tokens.has("per|/"))
                    && !(0.5..2.0).contains(&(claim.number.float() / right.exact.float()));
                matches!(formula, Formula::Product(..))
                    && (is_pack_price
                        || figures(label).iter().any(|count| closes_gap(count, claim, &readings))
                        || label.has("(|†|‡") && !label.iter().any(|word| word.is_number() || Unit::of(word).is_some())
                        || notes.discuss(label))
            };
            if !readings.iter().any(|reading| claim.shows(reading)) {
                wrong_rows.insert(row);
                corrections.push((row, target, right.scaled(&claim.factor())));
            }
            audit.judge(claim, &readings, grid.span(row), || {
                is_nudged
                    || is_favourable
                    || uses_wrong_cell
                    || is_adjusted
                    || has_terms()
                    || is_excused(document, &grid.span(row))
            });
        }
    }
    for (row, column, right) in corrections {
        grid.rows[row][column].corrected = Some(right);
    }
}
