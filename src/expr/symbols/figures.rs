//! A figure in a formula, with the words that label it.

use std::ops::Range;

use super::reader::{FUNCTIONS, is_unit_letter, superscript};
use super::{Operator, Reader, Symbol};
use crate::expr::amount::Amount;
use crate::text::{Gap, Kind, Phrases, Token, Tokens, Zone};

/// A label cannot run through these: what follows is a new thought.
static ENDS_LABEL: Phrases = Phrases::new(
    "and|or|but|so|then|thus|hence|therefore|because|since|if|when|while|which|that|where|with|without|after|before|less|than|including|plus|minus|times,
     is|are|was|were|be|has|have|had|will|would|can|gives|makes|means|equals|get|gets|we|he|she|they|you|i|it|as|divided|multiplied|squared|cubed|mod|remainder|off",
);

const LABEL_WORDS: usize = 7;

impl Reader<'_, '_> {
    /// Where the words that label a figure end, if an operator or relation follows them.
    fn label_end(&self, from: usize) -> Option<usize> {
        let (tokens, mut at) = (self.tokens, from);
        let is_word = |at: usize| {
            tokens.get(at).is_some_and(|word| word.is_word() && word.zone != Zone::Math && word.gap != Gap::Line)
        };
        while at <= from + 2 * LABEL_WORDS {
            let token = tokens.get(at)?;
            let joins_words = token.is("/|-|&")
                && is_word(at + 1)
                && (token.is("/") || (at > from && token.is_glued()))
                && tokens[at + 1].raw.len() > 1;
            let is_mark = token.is_glued() && (token.is("°|\"|'") || (at > from && superscript(token).is_some()));
            let is_abbreviated = token.is(".")
                && tokens.is_before(at, "oz|lb|lbs|ft|hr|hrs|min|sq|in")
                && !tokens.get(at + 1).is_some_and(Token::is_capitalised);
            if joins_words || is_mark || is_abbreviated {
                at += 1;
            } else if token.is("(") && is_word(at + 1) && tokens[at + 1].raw.len() > 1 && !token.is_glued() {
                at += 2 + tokens
                    .after(at + 1, LABEL_WORDS)
                    .iter()
                    .take_while(|word| !word.is_number())
                    .position(|word| word.is(")"))?;
            } else if self.operator(at).is_some() || self.relation(at).is_some() || token.is(")") {
                return Some(at);
            } else if is_word(at)
                && !ENDS_LABEL.has(token)
                && !FUNCTIONS.has(token)
                && (token.raw.len() > 1
                    || is_unit_letter(token)
                    || (token.is("a") && is_word(at + 1))
                    || tokens.is_before(at, "°"))
            {
                at += 1;
            } else {
                return None;
            }
        }
        None
    }

    pub(super) fn figure(&mut self, mut amount: Amount) -> usize {
        let (tokens, Range { start, end }) = (self.tokens, amount.tokens.clone());
        amount.read_lead(tokens);
        amount.is_bound = amount.is_bound && !tokens.is_before(start, "<|>|≤|≥") && !tokens.is_at(end, "+");
        amount.is_approximate &= !tokens.is_before(start, "≈");
        let next = tokens.get(end).filter(|next| next.is_glued());
        let touches_digit = |at: usize| {
            tokens.is_glued_at(at, ":")
                && at > 0
                && tokens[at - 1].is_number()
                && tokens.get(at + 1).is_some_and(|next| next.is_glued() && next.is_number())
        };
        let is_clock =
            touches_digit(end) || (start > 0 && touches_digit(start - 1) && !tokens.is_before(start - 2, "step"));
        let is_repeating = tokens.is_glued_at(end, ".")
            && tokens.get(end + 1).is_some_and(|next| next.is_glued() && (next.kind == Kind::Command || next.is("(")));
        let is_modulo =
            amount.is_percent && tokens.get(end).is_some_and(|next| next.is_number() && next.gap != Gap::Line);
        let is_padded = tokens[start].raw.len() == 2 && tokens[start].raw.starts_with('0');
        if is_clock || is_repeating || is_modulo || is_padded || tokens.is_at(end, "am|pm|a.m|p.m") {
            return self.push(Symbol::Unknown, start..end + usize::from(touches_digit(end)), false);
        }
        // "15% of 240" and "3/4 of 12" multiply.
        let is_share = amount.is_percent || amount.number < crate::math::Exact::ONE || tokens.is_before(start, "/");
        let whole = end + 1 + usize::from(tokens.is_at(end + 1, "the"));
        if is_share && tokens.is_at(end, "of") && self.starts_operand(whole) {
            self.push(Symbol::Figure(amount.into()), start..end, false);
            return self.push(Symbol::Operator(Operator::Multiply), end..whole, false);
        }
        let is_variable = next.is_some_and(|next| {
            next.is_word() && next.raw.len() <= 2 && !next.is("st|nd|rd|th") && self.operator(end).is_none()
        });
        let label_end = if is_variable { end } else { self.label_end(end).unwrap_or(end) };
        // "3 500 ml bottles" may be two numbers.
        let is_spaced = tokens[start].raw.contains(' ') && tokens[start].raw.len() <= 6 && label_end > start + 1;
        let is_of_unknown = is_share && tokens.is_at(end, "of") && label_end > end;
        self.push(Symbol::Figure(amount.into()), start..label_end, is_spaced || is_of_unknown)
    }
}
