//! Whether the words around a calculation leave room for more than its figures show.

use super::{Passage, amounts, closes_gap, figures};
use crate::expr::amount::Amount;
use crate::expr::units::Unit;
use crate::expr::value::Value;
use crate::text::{Phrases, Token, Tokens};

/// All that may follow a result without changing what it is.
static CLOSING: Phrases =
    Phrases::new("total|altogether|overall|exactly|left, in total|all, on average, left over, to spare|save");
static OPENERS: Phrases = Phrases::new(
    "so|then|thus|therefore|overall|now|first|next|finally|here|yes|well, for example|instance, in total|short|all, in other words",
);
/// A neighbouring sentence with one of these accounts for a gap.
static ACCOUNTS_FOR_GAP: Phrases = Phrases::new(
    "that|this|which|it|price+|total+|figure+|amount+|estimate+ ?also|already include+|allow+|reflect+|account+|factor+|exclude+,
     is|are ?already included|factored, the rest|remainder|extra|difference is|comes|covers|reflects, take+|make+ ?up the rest|difference, is|are|was|were the extra|rest|difference",
);
static CHARGES: Phrases = Phrases::new(
    "tax|taxes|vat|fee+|surcharge+|gratuity|discount+|credit|coupon|voucher|rebate|waived|charge|complimentary",
);

/// How many tokens away a remark or a further factor may stand.
const REACH: usize = 40;

fn is_stop(token: &Token<'_>) -> bool {
    token.is(".|!|?")
}

impl<'p> Passage<'p> {
    /// Up to `REACH` tokens of the document on each side of `amount`.
    fn surroundings(&self, amount: &Amount) -> (&'p [Token<'p>], &'p [Token<'p>]) {
        let all = self.document.tokens.as_slice();
        let at = all.partition_point(|token| token.span().start < amount.span.start);
        (all.before(at, REACH), all.after(at + amount.tokens.len(), REACH))
    }

    /// Whether this sentence or one beside it says what else went in: "That includes the cleaning fee."
    pub(super) fn is_accounted_for(&self, result: &Amount) -> bool {
        let (before, after) = self.surroundings(result);
        let explains = |words: &[Token<'_>]| ACCOUNTS_FOR_GAP.affirmed(words);
        // With a figure of its own, a charge is the next step and no excuse.
        let names_charge = |words: &[Token<'_>]| {
            CHARGES.any(words)
                && !words.iter().any(Token::is_number)
                && !words.has("no|not|extra|separate|add|excludes|top")
        };
        before.rsplit(is_stop).take(2).any(explains)
            || before.rsplit(is_stop).nth(1).is_some_and(names_charge)
            || after.split(is_stop).take(2).any(explains)
            || after.split(is_stop).nth(1).is_some_and(names_charge)
    }

    /// Whether there is text beside this sentence, which could set terms for it.
    pub(super) fn has_neighbours(&self) -> bool {
        self.document.tokens.as_slice().len() > self.tokens.len()
    }

    /// Whether the statement ends with `result` and the `nouns` that name it.
    ///
    /// No list holds every way to qualify a figure, so the looser rules accept none.
    pub(super) fn ends_with(&self, result: &Amount, nouns: usize) -> bool {
        let mut end = result.tokens.end + nouns;
        end = Unit::period_at(self.tokens, end).filter(|_| nouns > 0).map_or(end, |(_, end)| end);
        end = CLOSING.at(self.tokens, end).unwrap_or(end);
        let rest = self.tokens.after(end, 2);
        let ends = rest.first().is_none_or(is_stop) || rest.is_at(0, ",") && rest.is_at(1, "so");
        ends && !self.is_accounted_for(result)
    }

    /// Whether a phrase such as "Allowing for waste," sets terms for what starts at `first`.
    pub(super) fn has_preamble(&self, first: &Amount) -> bool {
        let lead = self.before(first, REACH);
        let comma = lead.iter().rposition(|token| token.is(","));
        comma.is_some_and(|comma| OPENERS.at(lead, 0) != Some(comma))
    }

    /// Whether such a phrase changes the sum itself: "With the member rate,", but not "For the team plan,".
    pub(super) fn has_terms(&self, first: &Amount) -> bool {
        let lead = self.before(first, REACH);
        let is_setting = lead.is_at(0, "for|in|on|at|to|based|last|this|next") && !lead.has("with|after|since|because");
        let is_contrast = lead.is_before(lead.len(), "but|yet");
        !is_setting && !is_contrast && self.has_preamble(first)
    }

    /// Whether a figure near by, other than the `inputs`, closes the gap or is itself the right result.
    pub(super) fn is_explained(&self, inputs: &[&Amount], claim: &Amount, readings: &[Value]) -> bool {
        let (before, after) = self.surroundings(claim);
        let first = inputs.iter().map(|input| input.span.start).min().unwrap_or(0).min(claim.span.start);
        let last = inputs.iter().map(|input| input.span.end).max().unwrap_or(0).max(claim.span.end);
        let is_outside = |other: &Amount| other.span.start < first || other.span.start >= last;
        let is_rival = |other: &Amount| {
            other.span.start < self.tokens.span().end
                && other.is_like(claim)
                && readings
                    .iter()
                    .any(|reading| other.shows(&other.express(&reading.magnitude().scaled(&claim.factor()))))
        };
        let later = figures(after);
        later.iter().filter(|other| is_outside(other)).any(is_rival)
            || figures(before).iter().chain(&later).any(|other| is_outside(other) && closes_gap(other, claim, readings))
    }

    /// Whether an earlier count makes `claim` of a reading: the "two" of "two rooms at $120 a night for 3 nights".
    pub(super) fn has_further_factor(&self, first: &Amount, claim: &Amount, readings: &[Value]) -> bool {
        let (before, _) = self.surroundings(first);
        let pair = before.has("both|couple|pair").then(|| Value::from(2));
        let counts = amounts(before).into_iter().filter(Amount::is_count).map(|count| Value::from(count.value().exact));
        counts
            .chain(pair)
            .any(|count| readings.iter().any(|reading| claim.shows(&claim.express(&reading.times(&count)))))
    }
}
