//! Total, subtotal and average rows.

use super::grid::Grid;
use super::notes::Notes;
use super::terms::Sum;
use crate::expr::amount::Amount;
use crate::expr::audit::Audit;
use crate::expr::excuses::is_excused;
use crate::expr::units::Unit;
use crate::expr::value::Value;
use crate::math::{Exact, ExactExt, ratio};
use crate::text::{Document, Phrases, Token, Tokens};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Summary {
    Total,
    Average,
}

static TOTAL: Phrases = Phrases::new("total|totals|subtotal|sum, sub total");
static AVERAGE: Phrases = Phrases::new("average|avg|mean");
/// A total with one of these is not the plain sum of what stands above it.
static ADJUSTED: Phrases = Phrases::new(
    "after|incl*|excl*|with|without|net|weighted|unique|distinct|remaining|available|left|saved|savings|capacity|elapsed|critical|parallel|per|over|for|of|from|all|across|as|deal|bundle|package|effective|usable|billable|eligible|taxable|max*|peak|simultaneous|concurrent|dedup*|rss|quadrature|forma",
);
/// Any other participle says that something was done to the total: "capped", "consolidated".
static PLAIN_PARTICIPLES: Phrases = Phrases::new(
    "estimated|expected|projected|combined|required|needed|planned|budgeted|owed|used|consumed|earned|raised|worked|billed|fixed|invested|proposed|burned|logged|received|collected|requested|allocated|speed",
);
/// Quantities that combine by another rule than addition.
static NOT_SUMMED: Phrases = Phrases::new("db|dba|dbm|decibel+|ohm+|ω|kω|°|ph|µf|μf|nf|pf");
/// A remark beside the figures that says why they do not add up.
static CAVEATS: Phrases = Phrases::new(
    "overlap+|concurrently|deduplicat*|omitted, in parallel, same time, side by side, round+ up, more than one, double count+, counted ?only once|twice, not|aren't|isn't shown|listed|additive|itemi*,
     don't|doesn't|not|won't add|sum, total ?also includes",
);
static WEIGHTS: Phrases = Phrases::new("weight+|credit+|dropped");
static ROUNDING: Phrases = Phrases::new("rounded|rounding|nearest|thousands|millions|billions");
static DEDUCTION: Phrases = Phrases::new(
    "discount+|less|minus|credit+|refund+|rebate+|coupon|deduct*|returns|savings|promo*|voucher|paid|deposit|scholarship+|grant+|subsid*|aid|cashback|reimburs*|offset+|withh*|retainage, trade in, gift card+",
);
static TAX: Phrases = Phrases::new("tax|taxes|vat|gst");
/// In a remark after the total, these add something that no row shows.
static EXTRAS: Phrases = Phrases::new("incl*|with|plus|after|allowing|rounded");
static OPTIONAL: Phrases =
    Phrases::new("optional|waived|included|excluded|refundable|alternative|covered|meanwhile, if needed");
static SPREADS: Phrases = Phrases::new("tolerance+|uncertaint*|error|deviation|sigma|σ|±|noise|jitter");
/// A label lists only some kinds of these under their total.
static NUTRIENTS: Phrases = Phrases::new("fat|carbohydrate+|carbs|sugars|cholesterol");
static PART_OF_ANOTHER: Phrases = Phrases::new("of which, incl|including|thereof|↳|└");
/// Columns whose figures do not add up.
static NOT_ADDITIVE: Phrases = Phrases::new(
    "rate|price|per|each|avg|average|mean|median|max|min|peak|p50|p90|p95|p99|ratio|unique|distinct|cumulative|running|balance|year|age|rank|id|#|no|margin|cpc|cpa|ctr|aov|roi|roas|rating|change|growth",
);
static PERIODS: Phrases =
    Phrases::new("hour*|day|daily|week*|month*|mo|quarter*|year*|yr|annual*|once|setup|upfront, one time|off");
static SPREAD_OVER_TIME: Phrases = Phrases::new("over|every # years|months");
static UNRELATED_ROWS: Phrases =
    Phrases::new("metric+|kpi+|measure|parameter+|statistic+|stat+|property|setting+|attribute|field|input+|variable");

/// A reading needs the rows above, so only this many totals in one table get one.
const MAX_TOTALS: usize = 64;
/// And fewer in a long table: this many rows are read for all its totals together.
const MAX_ROWS_READ: usize = 64 * 256;

/// What a label says its row or column is: "Total", "Monthly subtotal", "Class average".
pub(super) fn summary_of(label: &[Token<'_>]) -> Option<Summary> {
    let head = label.after(0, 3).split(|token| token.is(":|(|,")).next().unwrap_or_default();
    let is_at_edge = |names: &Phrases| {
        names.find(head).is_some_and(|found| {
            found.start == 0
                || label.get(found.end).is_none_or(|next| !next.is_word())
                || head[0].is("estimated|grand|overall")
        })
    };
    if is_at_edge(&AVERAGE) { Some(Summary::Average) } else { is_at_edge(&TOTAL).then_some(Summary::Total) }
}

fn is_treatment(word: &Token<'_>) -> bool {
    word.text().len() > 4 && word.text().ends_with("ed") && !PLAIN_PARTICIPLES.has(word)
}

/// One column's figures, in the unit of the claim.
struct Column<'g, 'd> {
    grid: &'g Grid<'d>,
    column: usize,
    claim: &'g Amount,
}

impl Column<'_, '_> {
    fn value(&self, row: usize, is_corrected: bool) -> Option<Value> {
        let cell = self.grid.rows[row].get(self.column)?;
        let amount = cell.amount.as_ref()?;
        let mut value = cell.corrected.clone().filter(|_| is_corrected).unwrap_or_else(|| amount.value());
        if amount.is_percent {
            value.slack = amount.step.float() / 200.0;
        }
        let sizes = |from: Option<&Unit>, to: Option<&Unit>| {
            from.zip(to).and_then(|(from, to)| from.in_terms_of(to).into_iter().next()).unwrap_or(Exact::ONE)
        };
        Some(value.scaled(&(sizes(amount.unit, self.claim.unit) * sizes(self.claim.per, amount.per))))
    }

    /// The sum of `rows` as written, with deductions taken off, and with wrong figures put right.
    fn sums(&self, rows: &[usize]) -> Vec<Value> {
        let sum = |is_signed: bool, is_corrected: bool| {
            let signed = |&row: &usize| {
                let value = self.value(row, is_corrected)?;
                Some(if is_signed && DEDUCTION.any(self.grid.label(row)) { value.magnitude().negated() } else { value })
            };
            Value::sum(&rows.iter().filter_map(signed).collect::<Vec<_>>())
        };
        if rows.is_empty() {
            Vec::new()
        } else {
            vec![sum(false, false), sum(true, false), sum(false, true), sum(true, true)]
        }
    }

    /// Other ways to total `rows`: without the optional ones, compounded, or as a root of squares.
    fn other_totals(&self, rows: &[usize]) -> Vec<Value> {
        /// Exact products grow with every factor.
        const MAX_FACTORS: usize = 32;
        let required: Vec<usize> = rows.iter().copied().filter(|&row| !OPTIONAL.any(self.grid.label(row))).collect();
        let mut totals = if required.len() < rows.len() { self.sums(&required) } else { Vec::new() };
        let values = || rows.iter().filter_map(|&row| self.value(row, false)).map(|value| Value::from(value.exact));
        if self.claim.is_percent && rows.len() <= MAX_FACTORS {
            let one = Value::from(1);
            totals.push(values().fold(one.clone(), |product, value| product.times(&value)));
            totals.push(values().fold(one.clone(), |growth, value| growth.times(&one.plus(&value))).minus(&one));
        }
        if SPREADS.any(self.grid.tokens(0, self.column)) {
            let squares = values().fold(Value::default(), |sum, value| sum.plus(&value.times(&value)));
            totals.extend(squares.raised(&ratio(1, 2).into()));
        }
        totals
    }

    /// Whether every cell of `rows` is blank, or a figure that can be added to the claim.
    fn is_uniform(&self, rows: &[usize]) -> bool {
        let cells = rows.iter().filter_map(|&row| self.grid.rows[row].get(self.column));
        let is_table = !self.grid.tokens(0, self.column).is_empty();
        let fits =
            |amount: &Amount| amount.is_like(self.claim) || (is_table && !self.claim.is_percent && amount.is_count());
        let is_bare_claim = self.claim.is_count() && is_table;
        let first = cells.clone().find_map(|cell| cell.amount.as_ref());
        cells.clone().all(|cell| match &cell.amount {
            Some(amount) => {
                (fits(amount)
                    || (is_bare_claim && first.is_some_and(|first| first.is_like(amount) && first.unit == amount.unit)))
                    && !amount.is_bound
                    && !cell.tokens.has("each|per|/")
                    || amount.per.is_some() && fits(amount) && self.claim.per.is_some()
            }
            None => cell.is_blank(),
        })
    }
}

fn check_row(document: &Document<'_>, grid: &Grid<'_>, summaries: &[Option<Summary>], row: usize, audit: &mut Audit) {
    let is_item = |row: &usize| summaries[*row].is_none() && !PART_OF_ANOTHER.starts_at(grid.label(*row), 0);
    let is_heading = |row: &usize| grid.rows[*row].iter().skip(1).all(|cell| cell.tokens.is_empty());
    let earlier: Vec<usize> = (1..row).filter(|&earlier| summaries[earlier] == Some(Summary::Total)).collect();
    // A total at the top sums what follows.
    let all: Vec<usize> = if row == 1 {
        (2..grid.rows.len()).take_while(|row| summaries[*row].is_none()).collect()
    } else {
        (1..row).filter(is_item).collect()
    };
    let since = |start: usize| all.iter().copied().filter(|&item| item > start).collect::<Vec<_>>();
    let section = since(earlier.last().copied().unwrap_or(0));
    let label = grid.label(row);
    let notes = Notes::of(document, grid);
    // "Total per month" is a plain sum, unless the items have periods of their own.
    let is_periodic = matches!(label, [_, per, period] if per.is("per") && Unit::of(period).is_some())
        && !all.iter().any(|&item| PERIODS.any(grid.label(item)));
    // "Total with tax" is a plain sum if the tax is one of the rows.
    let lists_tax = |words: &[Token<'_>]| TAX.any(words) && all.iter().any(|&item| TAX.any(grid.label(item)));
    // One row is enough to add to a subtotal, if it is a tax.
    let taxes_subtotal = earlier.last().is_some_and(|&last| grid.label(last).has("subtotal"))
        && matches!(section[..], [item] if TAX.any(grid.label(item)))
        && !label.has("each");
    let is_adjusted = ADJUSTED.any(label) && !lists_tax(label) && !is_periodic || label.iter().any(is_treatment);
    for column in 0..grid.width() {
        let Some(claim) = grid.amount(row, column) else { continue };
        let figures = Column { grid, column, claim };
        let values: Vec<Value> = all.iter().filter_map(|&item| figures.value(item, false)).collect();
        if values.len() + usize::from(taxes_subtotal && claim.is_money()) < 2 {
            continue;
        }
        let (lowest, highest) =
            (values.iter().map(|value| &value.exact).min(), values.iter().map(|value| &value.exact).max());
        let is_within = (lowest..=highest).contains(&Some(&claim.value().exact));
        let header = grid.tokens(0, column);
        let mut is_doubtful = !figures.is_uniform(&all) || is_adjusted || UNRELATED_ROWS.any(grid.tokens(0, 0));
        let mut readings = Vec::new();
        if summaries[row] == Some(Summary::Average) {
            readings.extend(Value::mean(&values));
            // An average of rates may be weighted by another column.
            let weights = (0..grid.width())
                .filter(|&other| other != column)
                .take(8)
                .map(|other| all.iter().filter_map(move |&item| Some(grid.amount(item, other)?.value())));
            let weighted = weights.filter_map(|weights| {
                let weights: Vec<Value> = weights.collect();
                let products: Vec<Value> =
                    values.iter().zip(&weights).map(|(value, weight)| value.times(weight)).collect();
                Value::sum(&products).over(&Value::sum(&weights)).filter(|mean| claim.shows(&claim.express(mean)))
            });
            readings.extend(weighted);
            is_doubtful |= claim.shows(&claim.express(&Value::sum(&values))) || label.len() > 3;
            is_doubtful |= notes.mention(&WEIGHTS) || all.iter().any(|&item| notes.discuss(grid.label(item)));
        } else {
            let carried = [
                earlier.last().copied().into_iter().collect(),
                earlier.clone(),
                earlier.iter().rev().take(2).copied().collect(),
            ];
            let heading = all.iter().copied().rfind(is_heading).map(since).unwrap_or_default();
            let groups = carried.into_iter().map(|totals: Vec<usize>| [totals, section.clone()].concat()).chain([
                section.clone(),
                all.clone(),
                heading,
            ]);
            readings.extend(groups.flat_map(|rows| figures.sums(&rows)));
            let is_near = |sum: &Value| (0.67..1.5).contains(&(claim.value().exact.float() / sum.exact.float()));
            let is_qualified = label.iter().filter(|word| word.is_word()).count() > 1 && !claim.is_money();
            // "Total (2 people)" may be that many times the sum.
            let counts = label.iter().filter_map(Token::decimal).take(2).map(|count| Value::from(count.exact()));
            let is_scaled = counts
                .chain([12, 4, 52, 30, 365].map(Value::from))
                .any(|times| readings.iter().any(|sum| claim.shows(&claim.express(&sum.times(&times)))));
            is_doubtful |= claim.per.is_some() && all.iter().any(|&item| SPREAD_OVER_TIME.any(grid.label(item)));
            let has_negatives = lowest.is_some_and(|lowest| *lowest < Exact::ZERO);
            let is_far = !readings.iter().any(is_near);
            is_doubtful |= (is_within && (is_far || !has_negatives) && section.len() == all.len())
                || NOT_ADDITIVE.any(header) && (is_far || !header.has("price|change"));
            let is_sentence = grid.tokens(row, column).has("total|totals");
            let may_be_other_total = is_qualified
                || is_periodic
                || is_sentence
                || claim.is_percent
                || row == 1
                || label.has("annual|yearly|year|tax|vat");
            let is_not_summed = NOT_SUMMED.any(header) || NOT_SUMMED.any(grid.tokens(row, column));
            let is_nutrient = NUTRIENTS.any(label) && all.iter().any(|&item| NUTRIENTS.any(grid.label(item)));
            let has_extras = EXTRAS.any(grid.tokens(row, column)) && !lists_tax(grid.tokens(row, column));
            is_doubtful |= has_extras || is_not_summed || is_nutrient || notes.mention(&CAVEATS);
            // Each rounded row may be off by half a digit.
            let drift = claim.step.float() * claim.factor().float() * (values.len() + 1) as f64 / 2.0;
            is_doubtful |= readings.iter().any(|sum| sum.exact.distance(&claim.value().exact).float() <= drift)
                && notes.mention(&ROUNDING);
            let from_subtotal: Vec<usize> = earlier.last().into_iter().chain(&section).copied().collect();
            let others = [&all, &from_subtotal].into_iter().flat_map(|rows| figures.other_totals(rows));
            readings.extend(others.filter(|total| claim.shows(&claim.express(total))));
            is_doubtful |=
                Sum { grid, row, column, items: &all, claim, readings: &readings }.has_other_terms(&notes, is_far);
            is_doubtful |= is_scaled || may_be_other_total && is_far;
        }
        let readings: Vec<Value> = readings.iter().map(|reading| claim.express(reading)).collect();
        audit.judge(claim, &readings, grid.span(row), || {
            is_doubtful || notes.explain(claim, &readings) || is_excused(document, &grid.span(row))
        });
    }
}

pub(super) fn summaries(grid: &Grid<'_>) -> Vec<Option<Summary>> {
    (0..grid.rows.len()).map(|row| summary_of(grid.label(row)).filter(|_| row > 0)).collect()
}

pub(super) fn check(document: &Document<'_>, grid: &Grid<'_>, audit: &mut Audit) {
    let summaries = summaries(grid);
    let allowed = (MAX_ROWS_READ / grid.rows.len().max(1)).clamp(1, MAX_TOTALS);
    for (count, row) in (1..grid.rows.len()).filter(|&row| summaries[row].is_some()).enumerate() {
        if count < allowed { check_row(document, grid, &summaries, row, audit) } else { audit.skip() }
    }
}
