//! Which symbol each operator, word and sign stands for.

use std::ops::Range;

use super::{Operator, Placed, Reader, Relation, Symbol};
use crate::expr::amount::{APPROXIMATELY, Amount};
use crate::text::{Gap, Phrases, Token, Tokens, Zone};

static WORD_OPERATORS: [(Phrases, Operator); 5] = [
    (Phrases::new("plus"), Operator::Add),
    (Phrases::new("minus"), Operator::Subtract),
    (Phrases::new("times, multiplied by"), Operator::Multiply),
    (Phrases::new("divided by"), Operator::Divide),
    (Phrases::new("to the power ?of, raised to ?the ?power ?of"), Operator::Power),
];
static EQUALS: Phrases = Phrases::new("equals, is ?approximately|about|roughly equal to");
static LOOSELY_EQUALS: Phrases =
    Phrases::new("is|gives|makes|yields|leaves|→, gives us|you, comes|amounts ?out to, works out to|at");
pub(super) static FUNCTIONS: Phrases = Phrases::new("log|log2|log10|ln|lg|exp|sin|cos|tan|mod|choose|xor|floor|ceil");

/// The J of "153 J".
pub(super) fn is_unit_letter(token: &Token<'_>) -> bool {
    !token.is_glued() && token.zone != Zone::Math && matches!(token.raw, "J" | "V" | "A" | "W" | "N" | "K" | "C" | "F")
}

pub(in crate::expr) fn superscript(token: &Token<'_>) -> Option<i64> {
    let sign = token.raw.chars().next().filter(|sign| !sign.is_ascii())?;
    "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().position(|digit| digit == sign).map(|digit| digit as i64)
}

impl Reader<'_, '_> {
    pub(super) fn run(mut self) -> Vec<Placed> {
        let mut at = 0;
        while at < self.tokens.len() {
            let is_awaited = self
                .last()
                .is_some_and(|last| matches!(last, Symbol::Operator(_) | Symbol::Relation(_) | Symbol::Open(_)));
            if self.tokens[at].gap == Gap::Line && !self.is_formula && !is_awaited && !self.tokens[at].is("=|≈|×|÷|+|&")
            {
                self.push(Symbol::Break, at..at, false);
            }
            at = self.step(at);
        }
        self.symbols
    }

    fn last(&self) -> Option<&Symbol> {
        self.symbols.last().map(|last| &last.kind)
    }

    fn after_operand(&self) -> bool {
        self.last().is_some_and(Symbol::ends_operand)
    }

    pub(super) fn push(&mut self, kind: Symbol, tokens: Range<usize>, is_doubtful: bool) -> usize {
        let end = tokens.end;
        if !matches!((&kind, self.last()), (Symbol::Break, None | Some(Symbol::Break))) {
            let is_tight = [tokens.start, end].iter().all(|&at| self.tokens.get(at).is_some_and(Token::is_glued));
            self.symbols.push(Placed { kind, tokens, is_doubtful, is_tight });
        }
        end
    }

    fn is_math(&self, at: usize) -> bool {
        self.tokens[at].zone == Zone::Math
    }

    pub(super) fn starts_operand(&self, at: usize) -> bool {
        let at = at
            + usize::from(
                self.tokens.is_at(at, "-|~")
                    && !self.tokens[at].is_glued()
                    && self.tokens.get(at + 1).is_some_and(Token::is_glued),
            );
        self.tokens.get(at).is_some_and(|token| {
            token.is_number() || token.is_currency() || token.is("(|[|√|π|½|¼|¾|⅓|⅔|\\frac|\\dfrac")
        })
    }

    /// The operator at `at`, if an operand came before it, and its end.
    pub(super) fn operator(&self, at: usize) -> Option<(Operator, usize)> {
        let token = self.tokens.get(at)?;
        let operator = match token.text() {
            "+" => Operator::Add,
            "-" | "–" => Operator::Subtract,
            "*" | "×" | "·" => Operator::Multiply,
            "/" | "÷" => Operator::Divide,
            "^" => Operator::Power,
            "x" if self.starts_operand(at + 1) && !(self.is_math(at) && token.is_glued()) => Operator::Multiply,
            _ => {
                let found =
                    WORD_OPERATORS.iter().find_map(|(words, operator)| Some((*operator, words.at(self.tokens, at)?)));
                return found.filter(|(_, end)| self.starts_operand(*end) && self.tokens[*end].gap != Gap::Line);
            }
        };
        Some((operator, at + 1))
    }

    pub(super) fn relation(&self, at: usize) -> Option<(Relation, usize)> {
        let relation = match self.tokens.get(at)?.text() {
            "=" => Relation::Equal,
            "≈" => Relation::Approximate,
            "<" | "≤" => Relation::Less,
            ">" | "≥" => Relation::Greater,
            _ => {
                let loose = || LOOSELY_EQUALS.at(self.tokens, at).map(|end| (Relation::Loose, end));
                let (relation, end) = EQUALS.at(self.tokens, at).map(|end| (Relation::Equal, end)).or_else(loose)?;
                let figure = APPROXIMATELY.at(self.tokens, end).unwrap_or(end);
                return self.starts_operand(figure).then_some((relation, end));
            }
        };
        Some((relation, at + 1))
    }

    /// The end of the bracketed group that opens at `at`.
    fn group_end(&self, at: usize) -> Option<usize> {
        let mut depth = 0;
        let closes = |token: &Token<'_>| {
            depth += i32::from(token.is("(|{|[")) - i32::from(token.is(")|}|]"));
            depth <= 0
        };
        self.tokens.after(at, 64).iter().position(closes).map(|length| at + length + 1)
    }

    fn word(&mut self, at: usize) -> usize {
        let (tokens, token) = (self.tokens, &self.tokens[at]);
        if let Some(end) = APPROXIMATELY.at(tokens, at).filter(|end| self.starts_operand(*end) && !self.after_operand())
        {
            return end;
        }
        match token.text() {
            "squared" | "cubed" if self.after_operand() => {
                return self.push(Symbol::Exponent(if token.is("cubed") { 3 } else { 2 }), at..at + 1, false);
            }
            "sqrt" | "cbrt" => return self.push(Symbol::Root(if token.is("cbrt") { 3 } else { 2 }), at..at + 1, false),
            "square" | "cube" if tokens.is_at(at + 1, "root") && tokens.is_at(at + 2, "of") => {
                return self.push(Symbol::Root(if token.is("cube") { 3 } else { 2 }), at..at + 3, true);
            }
            "pi" => return self.push(Symbol::Pi, at..at + 1, false),
            _ => {}
        }
        let mut end = at + 1;
        if tokens.is_glued_at(end, "_") {
            end = if tokens.is_at(end + 1, "{") {
                self.group_end(end + 1).unwrap_or(end + 1)
            } else {
                (end + 2).min(tokens.len())
            };
        }
        if FUNCTIONS.has(token) || (tokens.is_glued_at(end, "(|[") && !tokens.is_at(end + 1, "s")) {
            return self.push(Symbol::Unknown, at..end, false);
        }
        // In "is -5" the dash is a sign, and after "Lunch -" it is punctuation.
        let is_sign =
            tokens.is_at(end, "-|–") && !tokens[end].is_glued() && tokens.get(end + 1).is_some_and(Token::is_glued);
        let opens_line =
            (at.saturating_sub(2)..=at).any(|first| tokens[first].gap == Gap::Line && tokens[first].is_capitalised());
        if tokens.is_at(end, "-|–")
            && !tokens[end].is_glued()
            && opens_line
            && token.raw.len() > 1
            && !self.is_math(at)
            && !is_sign
            && self.starts_operand(end + 1)
        {
            return self.push(Symbol::Break, at..end + 1, false);
        }
        let is_operand = matches!(self.last(), Some(Symbol::Operator(_)))
            || (token.raw.len() <= 2 && token.is_glued() && self.after_operand())
            || (self.operator(end).is_some() && !(is_sign && token.raw.len() > 1))
            || tokens.is_at(end, "=|≈|<|>|≤|≥")
            || tokens.get(end).is_some_and(|next| superscript(next).is_some());
        let is_letter = token.raw.len() == 1
            && !token.is("a|i")
            && (self.after_operand() && !is_unit_letter(token)
                || matches!(self.last(), Some(Symbol::Relation(_) | Symbol::Open(_) | Symbol::Root(_))));
        if !(is_operand || is_letter || self.is_math(at) || self.is_formula) {
            return self.push(Symbol::Break, at..end, false);
        }
        if self.after_operand() && token.raw.len() > 2 && !token.is_glued() && !self.is_math(at) && !self.is_formula {
            self.push(Symbol::Break, at..at, false);
        }
        self.push(
            Symbol::Name(
                tokens[at..end].iter().map(|part| part.raw).filter(|part| !matches!(*part, "{" | "}")).collect(),
            ),
            at..end,
            false,
        )
    }

    fn step(&mut self, at: usize) -> usize {
        let (tokens, token) = (self.tokens, &self.tokens[at]);
        let one = at..at + 1;
        if token.zone == Zone::Code {
            let is_operand =
                matches!(self.last(), Some(Symbol::Operator(_))) || (token.is("`") && self.operator(at + 1).is_some());
            return self.push(if is_operand { Symbol::Unknown } else { Symbol::Break }, one, false);
        }
        if let Some((relation, end)) = self.relation(at) {
            return self.push(Symbol::Relation(relation), at..end, false);
        }
        if tokens.is_at(at, "^")
            && let Some(length) = [(1, 2), (2, 4)]
                .into_iter()
                .find(|(ahead, _)| tokens.is_at(at + ahead, "\\circ"))
                .map(|(_, length)| length)
        {
            return at + length;
        }
        if let Some((operator, end)) = self.operator(at).filter(|_| !token.is_word() || self.after_operand()) {
            let is_last = tokens.get(end).is_none_or(|next| next.is(".|,|;|:|)|!|?"));
            let is_multiple = token.is("×")
                && token.is_glued()
                && tokens.get(end).is_none_or(|next| next.is_word() && next.raw.len() > 1);
            let kind =
                if (is_last || is_multiple) && !self.is_formula { Symbol::Break } else { Symbol::Operator(operator) };
            return self.push(kind, at..end, token.is("x") && tokens.is_glued_at(end, "("));
        }
        let is_spelled = token.is_word() && (self.is_math(at) || !self.after_spelled_number(at));
        if let Some(amount) = (!is_spelled).then(|| Amount::unsigned(tokens, at)).flatten() {
            if self.after_operand() && !token.is_glued() && !self.is_math(at) && !self.is_formula {
                // In "+ his 1 teacher" and "(1/2) 278" the formula goes on, in a way that we cannot follow.
                let is_operator = |back: usize| {
                    self.symbols.iter().rev().nth(back).is_some_and(|symbol| matches!(symbol.kind, Symbol::Operator(_)))
                };
                let goes_on = match self.last() {
                    Some(Symbol::Name(_)) => is_operator(1),
                    Some(Symbol::Close) => is_operator(2),
                    _ => false,
                };
                self.push(if goes_on { Symbol::Unknown } else { Symbol::Break }, at..at, false);
            }
            return self.figure(amount);
        }
        if token.is_word() {
            return self.word(at);
        }
        let digits = tokens[at + usize::from(token.is("⁻"))..].iter().take(4).map_while(superscript);
        if let (length @ 1.., value) = digits.fold((0, 0), |(length, value), digit| (length + 1, value * 10 + digit)) {
            let is_negative = token.is("⁻");
            return self.push(
                Symbol::Exponent(if is_negative { -value } else { value }),
                at..at + length + usize::from(is_negative),
                false,
            );
        }
        self.punctuation(at)
    }

    /// Whether a number in words stands where only an operand can.
    fn after_spelled_number(&self, at: usize) -> bool {
        let is_awaited = matches!(self.last(), Some(Symbol::Operator(_)));
        crate::text::number_at(self.tokens, at)
            .is_some_and(|(_, end)| is_awaited || (self.operator(end).is_some() && !self.tokens.is_glued_at(end, "-")))
    }

    fn punctuation(&mut self, at: usize) -> usize {
        let (tokens, token) = (self.tokens, &self.tokens[at]);
        let goes_on = |at: usize| self.operator(at).is_some() || tokens.is_at(at, "=|≈|<|>|≤|≥|)|}");
        let is_strict = self.is_math(at) || self.is_formula;
        let mut is_doubtful = false;
        let kind = match token.text() {
            "(" | "[" | "{" => {
                if self.after_operand() && !token.is_glued() && !is_strict {
                    // "36 (3 × 12)" is a remark, where "5 (2 + 3) =" may be a product.
                    is_doubtful = self.group_end(at).is_some_and(goes_on);
                    if !is_doubtful {
                        self.push(Symbol::Break, at..at, false);
                    }
                }
                Symbol::Open(token.text().chars().next().unwrap_or('('))
            }
            ")" | "]" | "}" => Symbol::Close,
            "!" if self.after_operand() && token.is_glued() => {
                let earlier = self.symbols.iter().rev().take(16).any(|symbol| matches!(symbol.kind, Symbol::Factorial));
                if is_strict || earlier || goes_on(at + 1) || self.relation(at + 1).is_some() {
                    Symbol::Factorial
                } else {
                    Symbol::Break
                }
            }
            "%" if self.after_operand() => Symbol::Percent,
            "\\frac" | "\\dfrac" | "\\tfrac" => Symbol::Fraction,
            "\\binom" | "\\dbinom" => Symbol::Choose,
            "√" => Symbol::Root(2),
            "∛" => Symbol::Root(3),
            "π" => Symbol::Pi,
            "~" if self.after_operand() => Symbol::Break,
            "~" => return at + 1,
            "&" if tokens.is_at(at + 1, "=|≈|<|>|+|-") || tokens.is_before(at, "=") => return at + 1,
            "\\\\" if tokens.is_at(at + 1 + usize::from(tokens.is_at(at + 1, "&")), "=|≈|+") => return at + 1,
            "…" if !matches!(self.last(), Some(Symbol::Operator(_))) => return at + 1,
            _ if token.is_currency() => return at + 1,
            "," | "." | ";" | ":" | "!" | "?" | "\"" | "'" | "—" | "⇒" | "→" | "•" | "&" | "\\\\" | "≠" | "=="
            | "#" => Symbol::Break,
            // A tick or an emoji is decoration.
            _ if token.raw.starts_with(|sign: char| sign >= '\u{2500}') => Symbol::Break,
            _ => Symbol::Unknown,
        };
        self.push(kind, at..at + 1, is_doubtful)
    }
}
