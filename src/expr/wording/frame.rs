//! The plain forms that the words around a calculation must take before it can block.
//!
//! No list holds every way to qualify a figure, so these lists hold what leaves one unqualified.

use super::changes::is_about_change;
use super::{Passage, is_linking, is_year};
use crate::expr::amount::Amount;
use crate::expr::units::Unit;
use crate::text::{Phrases, Token, Tokens};

/// Words that only name a result.
static NAMES: Phrases = Phrases::new(
    "total|altogether|left|remaining|spare|save|saved|each|apiece|per|person|head|on|by|i|they|he|she|its|their|my|his|her|alone|here|too|again|already|owed|due|respectively,
     revenue|sales|income|wages|labor|labour|spending|expenses|stay|trip|lot|order|job|whole|entire|storage|data|space|capacity|memory|ram|long|tall|wide|high|square|sq,
     downtime|down|allowed|unavailability|outage|offline|interest|success|pass|accuracy|conversion|response|completion|tip|deposit|decimal|binary|metric|imperial",
);
/// These start a new statement, which leaves the one before it as it was.
static MOVES_ON: Phrases = Phrases::new("so|which|and|but|while|whereas|or|not|meaning|leaving|well|plus");
/// All that may follow a price or a rate in its sentence: what comes of it, or how it compares.
static CONSEQUENCE: Phrases = Phrases::new(
    "so|leaving|meaning|plus, which is|leaves|fits|adds|means|puts|seems|makes|exceeds|keeps, that's a, ?well|just|comfortably|still within|under|over|below|above|inside,
     enough|more|less to|for|than, and that's|that|you|it's, before tax|taxes|fees|tip|shipping|vat|deductions, with no, and there is|are no",
);

fn ends_clause(token: &Token<'_>) -> bool {
    token.is(",|;|:|.|!|(|)|—|–|-|\"|”|=|≈|→") && !(token.is("-") && token.is_glued()) || MOVES_ON.has(token)
}

impl<'p> Passage<'p> {
    /// The words of its clause that follow `result`, and the rest of the sentence.
    fn tail(&self, result: &Amount) -> (&'p [Token<'p>], &'p [Token<'p>]) {
        let rest = self.tokens.after(result.tokens.end, 48);
        let is_end = |at: &usize| ends_clause(&rest[*at]) || rest[*at].is("before") && CONSEQUENCE.starts_at(rest, *at);
        rest.split_at((0..rest.len()).find(is_end).unwrap_or(rest.len()))
    }

    /// Whether the clause says no more of `result` than what it is: "a 25% increase", not "90% by story points".
    pub(super) fn is_unqualified(&self, result: &Amount) -> bool {
        let (words, _) = self.tail(result);
        let earlier = self.before(result, 32);
        let is_counted = !result.is_percent && !result.is_money() && result.unit.is_none();
        // "For the hotel" and "after the refactor" name a thing, where "for members" and "after tax" set terms.
        let names_thing = matches!(words, [joint, the, _]
            if the.is("the") && joint.is(if result.is_percent { "after" } else { "for" }));
        if names_thing && !words.has("pair|couple|family|team|group|split|adjustment") {
            return true;
        }
        let is_plain = |(at, word): (usize, &Token<'_>)| {
            let is_echo = word.text().len() > 3 && earlier.iter().any(|other| other.text() == word.text());
            let is_noun = at == 0 && is_counted
                || at == 1 && words[0].is("of") && words.len() == 2 && !result.is_percent
                || words.get(at + 1).is_some_and(|next| next.is("rate|reduction|increase|decrease|drop"));
            !word.is_wordlike()
                || is_linking(word)
                || NAMES.has(word)
                || is_about_change(word)
                || result.is_percent && word.is("rate")
                || Unit::of(word).is_some()
                || word.is_word() && (is_echo || is_noun && !word.text().ends_with("ed"))
        };
        // "All in" and "net of" are plain words that change the terms.
        words.iter().enumerate().all(is_plain) && !words.is_before(words.len(), "in") && !words.is_at(0, "net")
    }

    /// Whether a sum of money is only given a use: "$1,620 for rent".
    pub(super) fn has_purpose(&self, result: &Amount) -> bool {
        let (words, _) = self.tail(result);
        result.is_money()
            && words.len() <= 4
            && words.is_at(0, "for|to|toward|towards")
            && words.iter().all(Token::is_word)
    }

    /// Whether the sentence holds the calculation from `first` to `result`, and nothing else that could go into it.
    ///
    /// Prices and rates need this: unlike a percentage, they can be true on terms that are given anywhere near.
    pub(super) fn stands_alone(&self, first: &Amount, result: &Amount) -> bool {
        let (_, rest) = self.tail(result);
        let rest = rest.after(usize::from(rest.is_at(0, ")")), rest.len());
        let next = usize::from(rest.is_at(0, ",|—|–|-|;"));
        let ends = !rest.iter().any(Token::is_wordlike) || CONSEQUENCE.starts_at(rest, next);
        ends && self.is_unqualified(result)
            && !self.has_terms(first)
            && !self.has_loose_figure(first, result)
            && !self.is_accounted_for(result)
    }

    /// Whether a figure of the kind of `result` comes before `first`, and may be a part of it.
    fn has_loose_figure(&self, first: &Amount, result: &Amount) -> bool {
        let at = self.amounts.partition_point(|amount| amount.tokens.start < first.tokens.start);
        at.checked_sub(1).map(|at| &self.amounts[at]).is_some_and(|other| {
            (other.is_like(result) || other.is_percent)
                && other.number != first.number
                && !is_year(other)
                && !self.between(other, first).has(";|:|so")
        })
    }
}
