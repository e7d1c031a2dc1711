//! Finds formulas with variables among the tokens of a sentence.

use std::ops::Range;

use super::printer::Printer;
use super::term::Term;
use crate::expr::amount::Amount;
use crate::expr::function::Function;
use crate::expr::parser::parse;
use crate::expr::symbols::{Operator, Placed, Relation, Symbol, superscript};
use crate::input::limits::ALGEBRA_SYMBOLS;
use crate::text::{Gap, Kind, Phrases, Token, Tokens, Zone, is_stop_word};

/// These claim an identity, where "=" may only pose an equation.
static REWRITES_TO: Phrases = Phrases::new(
    "simplify+|expand+|reduce+|factor+|factorise+|factorize+|combine+ to|into|as, is the same as, is equivalent|identical to, ≡|\\equiv",
);
pub(super) static REWRITING: Phrases = Phrases::new("simplify+|expand+|factor+|factoris*|factoriz*|distribute+");
static EQUALS: Phrases = Phrases::new("=|equals, is equal to");
static DERIVATIVE: Phrases = Phrases::new("derivative of, differentiate+");
static WITH_RESPECT_TO: Phrases = Phrases::new("with respect to _");
const SIGNS: &str = "+|-|–|*|×|·|/|÷|^";

/// One side of an equality, or a formula that stands alone.
pub(super) struct Side {
    pub tokens: Range<usize>,
    /// Empty if it cannot be read. `1/2x` has two.
    pub readings: Vec<Term>,
    /// It follows words such as "simplifies to".
    pub is_rewrite: bool,
    /// The most decimal places in any of its numbers.
    pub decimals: i32,
}

impl Side {
    fn new(symbols: &[Placed], is_rewrite: bool) -> Self {
        let parses = [false, true].into_iter().filter(|_| symbols.len() <= ALGEBRA_SYMBOLS);
        let mut readings: Vec<Term> = parses.filter_map(|binds| Term::of(&parse(symbols, binds).ok()?)).collect();
        readings.dedup();
        let places = |symbol: &Placed| match &symbol.kind {
            Symbol::Figure(amount) => (0..12).find(|&places| amount.step >= crate::math::ten_to(-places)),
            _ => None,
        };
        let start = symbols.first().map_or(0, |first| first.tokens.start);
        let end = symbols.iter().map(|symbol| symbol.tokens.end).max().unwrap_or(0);
        Self {
            tokens: start..end,
            readings,
            is_rewrite,
            decimals: symbols.iter().filter_map(places).max().unwrap_or(0),
        }
    }

    pub fn printer(sides: &[Self]) -> Printer {
        Printer { likes_decimals: sides.iter().any(|side| side.decimals > 0) }
    }
}

struct Reader<'s, 'a> {
    tokens: &'s [Token<'a>],
    symbols: Vec<Placed>,
    /// Where each bracket that we supplied closes: at a token, or else with its side.
    supplied: Vec<Option<usize>>,
    /// The letters that stand alone somewhere, so that "ab" can be told from a word. `None` allows any.
    letters: Option<String>,
    /// A word such as "is" would end the left side.
    awaits_result: bool,
}

/// Every chain of sides joined by equals signs. With `is_formula`, any short word is a product of letters.
pub(super) fn chains(tokens: &[Token<'_>], is_formula: bool) -> Vec<Vec<Side>> {
    let alone = tokens.iter().filter(|token| token.is_word() && token.raw.len() == 1).map(|token| token.raw);
    let letters = (!is_formula).then(|| alone.collect::<std::collections::BTreeSet<_>>().into_iter().collect());
    let awaits_result = !tokens.has("=") && REWRITING.any(tokens);
    let mut reader = Reader { tokens, symbols: Vec::new(), supplied: Vec::new(), letters, awaits_result };
    let mut at = 0;
    while at < tokens.len() {
        at = reader.step(at);
        while reader.supplied.pop_if(|end| end.is_some_and(|end| end <= at)).is_some() {
            reader.push(Symbol::Close, at..at);
        }
    }
    reader.push(Symbol::Break, at..at);
    let runs = reader.symbols.split(|symbol| matches!(symbol.kind, Symbol::Break)).filter(|run| !run.is_empty());
    runs.map(sides).collect()
}

fn sides(run: &[Placed]) -> Vec<Side> {
    let is_relation = |symbol: &Placed| matches!(symbol.kind, Symbol::Relation(_));
    let rewrites = run.iter().filter(|symbol| is_relation(symbol));
    let rewrites = rewrites.map(|symbol| matches!(symbol.kind, Symbol::Relation(Relation::Loose)));
    run.split(is_relation)
        .zip([false].into_iter().chain(rewrites))
        .map(|(side, is_rewrite)| Side::new(side, is_rewrite))
        .collect()
}

impl Reader<'_, '_> {
    fn push(&mut self, kind: Symbol, tokens: Range<usize>) -> usize {
        if matches!(kind, Symbol::Break | Symbol::Relation(_)) {
            let end = self.symbols.last().map_or(0, |last| last.tokens.end);
            for _ in std::mem::take(&mut self.supplied) {
                self.push(Symbol::Close, end..end);
            }
        }
        self.symbols.push(Placed { kind, tokens: tokens.clone(), is_doubtful: false, is_tight: false });
        tokens.end
    }

    fn last(&self) -> Option<&Symbol> {
        self.symbols.last().map(|last| &last.kind)
    }

    fn awaits_operand(&self) -> bool {
        self.last().is_some_and(|last| !last.ends_operand() && !matches!(last, Symbol::Break | Symbol::Unknown))
    }

    /// Where the bracket at `at` closes.
    fn group_end(&self, at: usize) -> Option<usize> {
        let mut depth = 0;
        let group = self.tokens.after(at, ALGEBRA_SYMBOLS).iter().position(|token| {
            depth += i32::from(token.is("(|[|{")) - i32::from(token.is(")|]|}"));
            depth <= 0
        });
        group.filter(|length| *length > 0).map(|length| at + length + 1)
    }

    /// Starts a function whose argument begins at `from`, with brackets or without: `sin 2x`.
    fn function(&mut self, function: Function, at: usize, from: usize) -> usize {
        self.push(Symbol::Function(function), at..from);
        let group = self.group_end(from);
        let end = if matches!(function, Function::Derivative(_)) {
            group.filter(|end| self.tokens.is_at(*end, "+|-"))
        } else {
            let is_part = |token: &&Token<'_>| token.is_glued() && (token.is_wordlike() || token.is("^"));
            group.or(Some(from + 1 + self.tokens.after(from + 1, 8).iter().take_while(is_part).count()))
        };
        self.supplied.push(end);
        self.push(Symbol::Open('('), from..from)
    }

    /// The texts of the tokens from `at`, if each fits its pattern. `?` fits a letter, and `d?` one after a d.
    fn spelled(&self, at: usize, pattern: &str) -> Option<(String, usize)> {
        let parts: Vec<&str> = pattern.split(' ').collect();
        let tokens = self.tokens.get(at..at + parts.len())?;
        let fits = |(part, token): (&&str, &Token<'_>)| match part.strip_suffix('?') {
            Some(lead) => token.is_word() && token.raw.len() == part.len() && token.raw.starts_with(lead),
            None => token.is(part),
        };
        let letters = parts.iter().zip(tokens).filter(|(part, _)| part.ends_with('?'));
        let letters = letters.filter_map(|(_, token)| token.raw.chars().last());
        parts.iter().zip(tokens).all(fits).then(|| (letters.collect(), at + parts.len()))
    }

    /// Reads the notation of calculus. `f(x)` and `f'(x)` become names.
    fn calculus(&mut self, at: usize) -> Option<usize> {
        if !self.tokens[at].is_word() && self.tokens[at].kind != Kind::Command {
            return None;
        }
        let any = |patterns: &[&str]| patterns.iter().find_map(|pattern| self.spelled(at, pattern));
        if let Some((by, end)) = any(&["d / d?", "\\frac { d } { d? }"]) {
            return Some(self.function(Function::Derivative(by.chars().next()), at, end));
        }
        if let Some(end) = DERIVATIVE.at(self.tokens, at) {
            let is_other = self.tokens.is_before(at, "second|third|partial|nth|anti|-");
            let from = ["? ( ? ) =", "? ="].iter().find_map(|name| self.spelled(end, name)).map_or(end, |(_, end)| end);
            let by = WITH_RESPECT_TO.find(self.tokens.after(from, ALGEBRA_SYMBOLS));
            let by = by.and_then(|found| self.tokens[from + found.end - 1].raw.chars().next());
            self.push(Symbol::Break, at..at);
            self.awaits_result = true;
            return Some(if is_other {
                self.push(Symbol::Unknown, at..from)
            } else {
                self.function(Function::Derivative(by), at, from)
            });
        }
        let derived = any(&["d? / d?", "\\frac { d? } { d? }", "? ' ( ? )", "? ′ ( ? )"]).map(|found| ("'", found));
        let (mark, (letters, end)) = derived
            .or_else(|| any(&["f|g|h ( ? )"]).map(|(by, end)| ("", (format!("{}{by}", self.tokens[at].raw), end))))?;
        let (name, by) = letters.split_at_checked(1)?;
        Some(self.push(Symbol::Name(format!("{name}{mark}({by})")), at..end))
    }

    fn word(&mut self, at: usize) -> usize {
        let (tokens, token) = (self.tokens, &self.tokens[at]);
        if let Some(function) = Function::named(token.text()).filter(|_| !tokens.is_at(at + 1, "^|_|of")) {
            return self.function(function, at, at + 1);
        }
        if token.raw == "e" && tokens.is_at(at + 1, "^") && !tokens.is_at(at + 2, "-") {
            return self.function(Function::Exp, at, at + 2);
        }
        let is_figure = |at: usize| tokens.get(at).is_some_and(Token::is_number);
        if token.is("sqrt") {
            return self.push(Symbol::Root(2), at..at + 1);
        } else if token.is("x") && at > 0 && (is_figure(at - 1) || tokens.is_before(at, ")")) && is_figure(at + 1) {
            return self.push(Symbol::Operator(Operator::Multiply), at..at + 1);
        }
        // In "f(a + b)" and "p(t)" the letter is a function.
        let is_called = tokens.is_glued_at(at + 1, "(|[")
            && (token.is("f|g|h")
                || token.is_capitalised()
                || token.raw.len() > 2
                || self.group_end(at + 1).is_some_and(|end| !tokens[at..end].has("+|-|–")));
        if is_called || token.kind == Kind::Command || tokens.is_glued_at(at + 1, "_|'") {
            return self.push(Symbol::Unknown, at..at + 1);
        }
        let is_sign_of_next = tokens.is_at(at + 1, "-|–")
            && !tokens[at + 1].is_glued()
            && tokens.get(at + 2).is_some_and(Token::is_glued);
        let is_operand = token.zone == Zone::Math
            || (self.awaits_operand() && !is_stop_word(token))
            || matches!(self.last(), Some(Symbol::Operator(_)))
            || (token.is_glued() && self.last().is_some_and(Symbol::ends_operand))
            || (tokens.is_at(at + 1, SIGNS) && !is_sign_of_next)
            || tokens.is_at(at + 1, "=")
            || tokens
                .get(at + 1)
                .is_some_and(|next| next.is_glued() && (next.is("(|)") || superscript(next).is_some()))
            || (token.raw.chars().count() == 1
                && (!token.is("a|i") || tokens.get(at + 1).is_none_or(|next| !next.is_wordlike())));
        if !is_operand {
            return self.push(Symbol::Break, at..at + 1);
        }
        let is_letters = token.raw.len() <= 3
            && !token.is("pi")
            && token.raw.chars().all(|letter| {
                letter.is_ascii_alphabetic() && self.letters.as_ref().is_none_or(|known| known.contains(letter))
            });
        let names = if is_letters { token.raw.chars().map(String::from).collect() } else { vec![token.raw.to_owned()] };
        names.into_iter().fold(at, |_, name| self.push(Symbol::Name(name), at..at + 1))
    }

    fn step(&mut self, at: usize) -> usize {
        let (tokens, token) = (self.tokens, &self.tokens[at]);
        if token.gap == Gap::Line && !self.awaits_operand() && !token.is("=|&") {
            self.push(Symbol::Break, at..at);
        }
        if let Some(end) = EQUALS.at(tokens, at) {
            return self.push(Symbol::Relation(Relation::Equal), at..end);
        }
        let gives = (self.awaits_result && token.is("is|gives|yields")).then_some(at + 1);
        if let Some(end) = REWRITES_TO.at(tokens, at).or(gives) {
            return self.push(Symbol::Relation(Relation::Loose), at..end);
        }
        if let Some(end) = WITH_RESPECT_TO.at(tokens, at).or_else(|| self.calculus(at)) {
            return end;
        }
        let kind = match token.text() {
            _ if token.zone == Zone::Code => Symbol::Break,
            _ if token.is_number() => {
                // The number alone: in algebra "2k" and "5m" are products.
                Amount::unsigned(&tokens[at..=at], 0).map_or(Symbol::Unknown, |amount| Symbol::Figure(amount.into()))
            }
            "\\frac" | "\\dfrac" | "\\tfrac" => Symbol::Fraction,
            _ if token.is_word() || token.kind == Kind::Command => return self.word(at),
            "+" => Symbol::Operator(Operator::Add),
            "-" | "–" => Symbol::Operator(Operator::Subtract),
            "*" | "×" | "·" => Symbol::Operator(Operator::Multiply),
            "/" | "÷" => Symbol::Operator(Operator::Divide),
            "^" => Symbol::Operator(Operator::Power),
            // After a space, a bracket that follows an operand and holds words is a remark.
            "(" if !token.is_glued()
                && !self.awaits_operand()
                && tokens.get(at + 1).is_some_and(|next| next.is_word() && next.raw.len() > 3) =>
            {
                Symbol::Break
            }
            "(" | "[" | "{" => Symbol::Open('('),
            ")" | "]" | "}" => Symbol::Close,
            "√" => Symbol::Root(2),
            "π" => Symbol::Name("π".into()),
            "—" if token.raw == "--"
                && tokens
                    .get(at + 1)
                    .is_some_and(|next| next.is_glued() && (next.raw.len() == 1 || next.is_number())) =>
            {
                self.push(Symbol::Operator(Operator::Subtract), at..at);
                Symbol::Operator(Operator::Subtract)
            }
            "&" => return at + 1,
            "!" if at + 1 == tokens.len() => Symbol::Break,
            "," | "." | ";" | ":" | "?" | "\"" | "—" | "⇒" | "→" | "\\\\" | "`" => Symbol::Break,
            _ => superscript(token).map_or(Symbol::Unknown, Symbol::Exponent),
        };
        self.push(kind, at..at + 1)
    }
}
