//! Judges one relation between two sides, under every reasonable reading.

use std::ops::Range;

use super::lookalikes;
use super::side::Side;
use crate::expr::amount::Amount;
use crate::expr::audit::Mismatch;
use crate::expr::eval::{Names, Percent, Reading, Units};
use crate::expr::symbols::{Operator, Relation, Symbol};
use crate::expr::units::Dimension;
use crate::expr::value::Value;
use crate::math::{Exact, ExactExt, ratio};
use crate::text::{Phrases, Token, Tokens, Zone, number_at};

static REMAINDER: Phrases = Phrases::new("remainder|rem|r, with|and ?a remainder ?of");
static LEFT_OVER: Phrases = Phrases::new("left|leftover|remaining|spare|over");
static ROUNDED: Phrases = Phrases::new("round+|ceiling|nearest");

static NEEDED: Phrases = Phrases::new("need+|require+|order|buy|book|hire|rent|provision");
static CONTAINERS: Phrases = Phrases::new(
    "shard+|node+|server+|instance+|partition+|worker+|pod+|rack+|disk+|batch+|bus+|van+|truck+|trip+|sprint+",
);

pub(super) enum Outcome {
    NotACalculation,
    Unreadable,
    /// With the bytes of the figure that was checked.
    Holds(Range<usize>),
    Fails(Box<Mismatch>),
}

pub(super) struct Link<'l, 's> {
    pub tokens: &'s [Token<'s>],
    /// The sides so far, ending with the left one.
    pub earlier: &'l [Side<'s>],
    pub right: &'l Side<'s>,
    pub relation: Relation,
    pub is_first: bool,
    /// Another relation follows the right side.
    pub goes_on: bool,
}

/// The readings that could differ for these sides. The plain one is first.
fn readings(left: &Side<'_>, right: &Side<'_>) -> Vec<Reading> {
    let amounts = || left.amounts().chain(right.amounts());
    let plain = Reading::default();
    let mut readings = vec![plain];
    if amounts().any(|amount| amount.is_percent) {
        readings.push(Reading { percent: Percent::OfPrevious, ..plain });
        let is_label = right.amounts().any(|amount| amount.is_percent)
            || left.amounts().all(|amount| amount.is_percent)
            || left.amounts().any(|amount| amount.is_percent && amount.number == Exact::from(100));
        readings.extend(is_label.then_some(Reading { percent: Percent::Label, ..plain }));
    }
    if amounts().any(|amount| amount.scale > 1)
        && [left, right].iter().any(|side| side.amounts().all(|amount| amount.scale == 1))
    {
        readings.push(Reading { ignores_scale: true, ..plain });
    }
    if amounts().any(|amount| amount.unit.or(amount.per).is_some()) {
        readings.extend([Units::Standard, Units::Other].map(|units| Reading { units, ..plain }));
    }
    if left.names().chain(right.names()).next().is_some() {
        readings.push(Reading { is_corrected: true, ..plain });
    }
    readings
}

/// Factors that a writer applies without saying so, as in "8 × 45 = 6 hours".
fn silent_conversions(source: &Side<'_>, claim: &Amount) -> Vec<Exact> {
    let is_stated = source.amounts().any(|amount| {
        amount.unit.is_some() && amount.unit == claim.unit && amount.per.is_none()
            || amount.is_money() && claim.currency.is_some()
    });
    let factors: &[i64] = match claim.unit.or(claim.per).map(|unit| unit.dimension) {
        _ if is_stated && claim.per.is_none() => &[],
        Some(Dimension::Time) => &[60, 24, 7, 12, 1_000, 3_600],
        Some(Dimension::Data) => &[8, 1_000, 1_024, 1_000_000, 1 << 20, 1_000_000_000, 1 << 30],
        Some(Dimension::Length | Dimension::Mass) if claim.unit.is_some_and(|unit| unit.is_imperial) => &[12, 16],
        Some(Dimension::Length | Dimension::Mass | Dimension::Volume) => &[100, 1_000],
        _ if claim.is_money() => &[100],
        _ => &[],
    };
    factors.iter().flat_map(|&factor| [ratio(factor, 1), ratio(1, factor as u64)]).collect()
}

impl<'s> Link<'_, 's> {
    pub fn left(&self) -> &Side<'s> {
        &self.earlier[self.earlier.len() - 1]
    }

    fn written(&self) -> Range<usize> {
        let start =
            self.earlier.iter().find(|side| !side.trees.is_empty() && side.name().is_none()).unwrap_or(self.left());
        start.span().start..self.right.figure.as_ref().map_or(self.right.span().end, |figure| figure.span.end)
    }

    pub fn judge(&self, names: &mut Names) -> Outcome {
        let (left, right) = (self.left(), self.right);
        let is_comparison = matches!(self.relation, Relation::Less | Relation::Greater);
        let is_simple = |side: &Side<'_>| side.figure.is_some() || side.symbols.len() <= 1;
        if is_simple(left) && is_simple(right) && !(is_comparison && left.figure.is_some() && right.figure.is_some())
            || left.name().is_some()
        {
            return Outcome::NotACalculation;
        }
        if self.relation == Relation::Loose && (left.figure.is_some() || right.figure.is_none()) {
            return Outcome::NotACalculation;
        }
        if left.value(names).is_none() || right.value(names).is_none() {
            let has_figures = left.amounts().next().is_some() && right.amounts().next().is_some();
            return if has_figures && self.relation != Relation::Loose {
                Outcome::Unreadable
            } else {
                Outcome::NotACalculation
            };
        }
        let outcome = match (&left.figure, &right.figure) {
            _ if is_comparison => self.compare(names),
            (_, Some(claim)) => self.remainder(claim, names).unwrap_or_else(|| self.result(left, claim, names)),
            (Some(claim), None) => self.result(right, claim, names),
            (None, None) => self.step(names),
        };
        match outcome {
            Outcome::Fails(_) if self.is_rescued(names) => Outcome::Holds(right.span()),
            Outcome::Fails(_) if lookalikes::is_lookalike(self, names) => Outcome::Unreadable,
            outcome => outcome,
        }
    }

    /// Whether `source` gives `claim`. If not, what it gives instead, in the claim's scale.
    fn gives(&self, source: &Side<'_>, claim: &Amount, names: &Names) -> Result<Value, Vec<Value>> {
        let mut claim = claim.clone();
        claim.is_approximate |= self.relation == Relation::Approximate;
        let other = if std::ptr::eq(source, self.right) { self.left() } else { self.right };
        let has_units = source.amounts().any(|amount| amount.unit.or(amount.per).is_some());
        let mut missed = Vec::new();
        for reading in readings(source, other) {
            for value in source.values(reading, names) {
                let Some(value) = value.over(&reading.factor(&claim).into()) else { continue };
                // A reading in other units can come near by being tiny, so it must come close.
                let is_far_fetched = reading.units != Units::Ignored && (!has_units || claim.number.is_zero());
                if claim.shows(&value) && !is_far_fetched {
                    return Ok(value);
                }
                missed.extend((!is_far_fetched).then_some(value));
            }
        }
        let is_close = |value: &Value| {
            claim.shows(value) && value.exact.distance(&claim.number) * Exact::from(50) <= claim.number.magnitude()
        };
        let converted = silent_conversions(source, &claim)
            .into_iter()
            .filter_map(|factor| Some(missed.first()?.scaled(&factor)))
            .find(is_close);
        converted.ok_or(missed)
    }

    /// A calculation and its result.
    fn result(&self, source: &Side<'_>, claim: &Amount, names: &mut Names) -> Outcome {
        match self.gives(source, claim, names) {
            Ok(value) => {
                if value.exact != claim.number && !claim.number.is_int() {
                    names.rounded.insert(
                        claim.number.float().to_bits(),
                        value.exact.distance(&claim.number).float() * (1.0 + 1e-6),
                    );
                }
                Outcome::Holds(claim.span.clone())
            }
            Err(missed) => {
                let near = self.tokens.after(self.left().token_range().start.saturating_sub(8), 32);
                let coarse = claim.significant_step();
                let is_rounded = ROUNDED.any(near)
                    && missed.iter().any(|value| value.exact.distance(&claim.number).float() < coarse);
                // "You need 130 / 40 = 4 buses": whole things are rounded up.
                let is_enough = claim.is_count()
                    && claim.number.is_int()
                    && self.right.noun_of(claim).is_some()
                    && (NEEDED.any(near) || CONTAINERS.any(self.tokens.after(claim.tokens.end, 1)))
                    && source.operators().any(|(operator, _)| operator == Operator::Divide)
                    && missed.first().is_some_and(|value| value.exact.distance(&claim.number) < Exact::ONE);
                match Mismatch::of(claim, &missed, self.written()) {
                    _ if is_enough => Outcome::Unreadable,
                    _ if is_rounded => Outcome::Holds(claim.span.clone()),
                    Some(mismatch) if !claim.is_bound => Outcome::Fails(mismatch.into()),
                    _ => Outcome::Unreadable,
                }
            }
        }
    }

    fn agree(&self, left: &Side<'_>, right: &Side<'_>, names: &Names) -> bool {
        if let Some(claim) = &right.figure {
            return self.gives(left, claim, names).is_ok();
        }
        let share = if self.relation == Relation::Approximate { 0.05 } else { 0.0 };
        // Only a decimal that is new on the right can be a rounded result.
        let is_new =
            |amount: &Amount| !amount.number.is_int() && left.amounts().take(64).all(|old| old.number != amount.number);
        let trusts_decimals = right.amounts().any(is_new);
        readings(left, right).into_iter().any(|reading| {
            let mut stated = right.values(Reading { trusts_decimals, ..reading }, names);
            stated.any(|stated| {
                left.values(reading, names).any(|value| {
                    Value { slack: value.slack + share * value.exact.float().abs(), ..value }.meets(&stated)
                })
            })
        })
    }

    /// One calculation rewritten as another.
    fn step(&self, names: &Names) -> Outcome {
        match self.left().value(names).zip(self.right.value(names)) {
            _ if self.agree(self.left(), self.right, names) => Outcome::Holds(self.right.span()),
            Some((computed, claimed)) => Outcome::Fails(
                Mismatch::numbers(self.right.span(), self.written(), claimed.exact, computed.exact).into(),
            ),
            None => Outcome::Unreadable,
        }
    }

    /// Whether a false link is a run-on, as in `2 + 3 = 5 × 4 = 20`, or picks up from before an earlier slip.
    fn is_rescued(&self, names: &Names) -> bool {
        let (left, right) = (self.left(), self.right);
        if matches!(self.relation, Relation::Less | Relation::Greater) {
            return false;
        }
        let cuts = (1..right.symbols.len().min(8)).filter(|&at| matches!(right.symbols[at].kind, Symbol::Operator(_)));
        let is_bare = |start: &Side<'_>| {
            start.figure.is_some()
                || start.operators().all(|(operator, sign)| operator == Operator::Divide && sign.is_tight)
        };
        let ends_in_prose = self
            .tokens
            .get(right.token_range().end)
            .is_some_and(|next| next.is_word() && next.gap != crate::text::Gap::Line);
        let is_run_on = (self.goes_on || ends_in_prose)
            && cuts
                .map(|cut| right.part(0..cut))
                .any(|start| is_bare(&start) && !start.trees.is_empty() && self.agree(left, &start, names));
        let before = &self.earlier[..self.earlier.len() - 1];
        is_run_on
            || before
                .iter()
                .any(|side| side.figure.is_none() && side.name().is_none() && self.agree(side, right, names))
    }

    fn compare(&self, names: &Names) -> Outcome {
        let (left, right) = (self.left(), self.right);
        let sign = &self.tokens[left.token_range().end];
        let holds = |a: &Value, b: &Value| {
            let is_ordered = if self.relation == Relation::Less { a.exact < b.exact } else { a.exact > b.exact };
            is_ordered || (a.meets(b) && (sign.is("≤|≥") || a.slack + b.slack > 0.0))
        };
        let is_true =
            |reading: Reading| left.values(reading, names).any(|a| right.values(reading, names).any(|b| holds(&a, &b)));
        let readings = readings(left, right);
        // With units on both sides, their sizes are the only reading.
        let has_units = [left, right].iter().all(|side| side.amounts().any(|amount| amount.unit.is_some()));
        match left.value(names).zip(right.value(names)) {
            _ if readings.into_iter().filter(|reading| !has_units || reading.units != Units::Ignored).any(is_true) => {
                Outcome::Holds(right.span())
            }
            Some((computed, claimed)) => Outcome::Fails(
                Mismatch {
                    is_comparison: true,
                    ..Mismatch::numbers(right.span(), self.written(), claimed.exact, computed.exact)
                }
                .into(),
            ),
            None => Outcome::Unreadable,
        }
    }

    /// The remainder that follows a quotient: "remainder 5", "R5", "with 5 left over".
    fn stated_remainder(&self, claim: &Amount) -> Option<(Exact, Range<usize>)> {
        let tokens = self.tokens;
        (claim.tokens.end..claim.tokens.end + 5)
            .take_while(|&at| tokens.get(at).is_some_and(|token| !token.is_number() && !token.is(".|;")))
            .find_map(|at| {
                if let Some(digits) = tokens[at].text().strip_prefix('r').and_then(|digits| digits.parse::<i64>().ok())
                {
                    return Some((digits.into(), tokens[at].span().start + 1..tokens[at].span().end));
                }
                let named = REMAINDER.at(tokens, at).map(|end| end + usize::from(tokens.is_at(end, "of|.|:")));
                let figure = named.or(tokens[at].is("with|and|leaving").then_some(at + 1))?;
                let (number, end) = number_at(tokens, figure)?;
                (named.is_some() || LEFT_OVER.any(tokens.after(end, 2)))
                    .then(|| (number.exact(), tokens[figure..end].span()))
            })
    }

    fn remainder(&self, claim: &Amount, names: &Names) -> Option<Outcome> {
        let left = self.left();
        let cut = left.symbols.iter().rposition(|symbol| matches!(symbol.kind, Symbol::Operator(Operator::Divide)))?;
        let (stated, span) = self
            .stated_remainder(claim)
            .filter(|_| claim.number.is_int() && self.tokens[claim.tokens.start].zone != Zone::Code)?;
        let (dividend, divisor) =
            (left.part(0..cut).value(names)?.exact, left.part(cut + 1..left.symbols.len()).value(names)?.exact);
        let quotient = Exact::from(
            dividend
                .over(&divisor)
                .filter(|quotient| Some(quotient) == left.value(names).as_ref().map(|value| &value.exact))?
                .floor(),
        );
        let written = self.written().start..span.end;
        Some(if &claim.number * &divisor + &stated == dividend {
            Outcome::Holds(claim.span.clone())
        } else if quotient != claim.number {
            Outcome::Fails(Mismatch::numbers(claim.span.clone(), written, claim.number.clone(), quotient).into())
        } else {
            Outcome::Fails(Mismatch::numbers(span, written, stated, dividend - quotient * divisor).into())
        })
    }
}
