//! Whether the words around a calculation leave room for more than its figures show.

use super::{Passage, amounts};
use crate::expr::amount::Amount;
use crate::expr::units::Unit;
use crate::expr::value::Value;
use crate::text::{Phrases, Token, Tokens};

/// After a result, these bring in something that the figures before it do not show.
static QUALIFYING: Phrases = Phrases::new(
    "since|because|once|unless|counting|assuming|depending|factoring|accounting|allowing|after|with|when|given, thanks|due to, in practice, as it|they|we|you,
     for|across ?the|a|your|all #|both|couple|pair|family|team|household|members|students, all in, including|excluding|incl|delivered|installed|shipped",
);
/// All that may follow a result without changing what it is.
static CLOSING: Phrases =
    Phrases::new("total|altogether|overall|exactly|left, in total|all, on average, left over, to spare|save");
static OPENERS: Phrases = Phrases::new(
    "so|then|thus|therefore|overall|now|first|next|finally|here|yes|well, for example|instance, in total|short|all, in other words",
);
/// A neighbouring sentence with one of these accounts for a gap.
static ACCOUNTS_FOR_GAP: Phrases = Phrases::new(
    "that|this|which|it|price+|total+|figure+|amount+|estimate+ ?also|already include+|allow+|reflect+|account+|factor+|exclude+,
     is|are ?already included|factored, the rest|remainder|extra|difference is|comes|covers|reflects, take+|make+ ?up the rest|difference, is the extra|rest|difference",
);
/// Just after a result, these put it on another footing than its inputs.
static RESTATING: Phrases =
    Phrases::new("excluding|organically|adjusted, net of, in real|today's, at|in constant, after inflation, by the");
static CHARGES: Phrases = Phrases::new("tax|taxes|vat|fee+|surcharge+|gratuity");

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

    /// Whether the words after a result give a reason why it may differ: "…, since it only runs in summer".
    pub(super) fn is_qualified(&self, result: &Amount) -> bool {
        let rest = self.tokens.after(result.tokens.end, 8);
        let rest = rest.split(|token| token.is("so|which|and|but|;|.")).next().unwrap_or_default();
        QUALIFYING.find_all(rest).any(|found| !rest.is_at(found.end, "no")) || self.is_accounted_for(result)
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
            || after.split(is_stop).take(2).any(explains)
            || after.split(is_stop).nth(1).is_some_and(names_charge)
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
        let is_participle = lead.first().is_some_and(|word| word.text().ends_with("ing"));
        (is_participle || lead.is_at(0, "with|without|after|over|once|given")) && self.has_preamble(first)
    }

    /// Whether `result` is given on another footing: "$1,480 in real terms".
    pub(super) fn is_restated(&self, result: &Amount) -> bool {
        let end = result.tokens.end;
        RESTATING.starts_at(self.tokens, end) && !self.tokens.is_at(end + 2, "end|time|way")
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
