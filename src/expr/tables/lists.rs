//! A list of labelled figures that ends in a total, read as a table of two columns.

use super::grid::{Cell, Grid};
use super::totals::summary_of;
use crate::expr::amount::Amount;
use crate::text::{Document, Gap, Phrases, Role, Token, Tokens};

/// All that a sentence may say beside its figure, if it is to be the total of the list above.
static SUMS_UP: Phrases = Phrases::new(
    "that|that's|this|it|these|they|which|so|all|together|the|a|grand|total|totals|of|in|is|comes|come|adds|add|up|makes|works|out|to|for|about|roughly|cost|costs|brings|your|our|.|,",
);
/// A list that is introduced so may not hold everything.
static SELECTS: Phrases = Phrases::new(
    "includ*|main*|biggest|largest|top|key|major|most*|some|such|example+|e.g|notabl*|highlight+|among|budget+|have|has|plus|with|after|before|left|save+|per|each|far|which",
);

/// The row for a total that is a sentence: "That comes to 68 hours in total", "The trip costs $1,300 in total:".
fn stated_total<'d>(line: &'d [Token<'d>]) -> Option<Vec<Cell<'d>>> {
    let word = line.iter().position(|word| word.is("total|totals")).filter(|_| line.len() <= 20)?;
    let digits = line.iter().position(Token::is_number)?;
    let amount = Amount::at(line, digits - usize::from(digits > 0 && line[digits - 1].is_currency()))?;
    let (before, after) = (&line[..amount.tokens.start], &line[amount.tokens.end..]);
    let is_total = if line.is_before(line.len(), ":") {
        !SELECTS.any(line) && !after.iter().any(Token::is_number)
    } else {
        before.iter().chain(after).all(|word| SUMS_UP.has(word))
    };
    let label = Cell { tokens: &line[word..=word], ..Cell::default() };
    is_total.then(|| vec![label, Cell { tokens: line, amount: Some(amount), corrected: None }])
}

/// The label and the figure of a line such as "Hotel (3 nights): $525" or "Lunch: 48 × $20 = $960".
fn entry<'d>(line: &'d [Token<'d>]) -> Vec<Cell<'d>> {
    let line = &line[usize::from(line.is_at(0, "•|·"))
        ..line.len() - usize::from(line.len() > 1 && line.is_before(line.len(), "."))];
    let is_separator = |at: usize| {
        line[at].is(":|=|—|→|…")
            || (line[at].is("-|–") && !line[at].is_glued() && line.get(at + 1).is_some_and(|next| !next.is_glued()))
    };
    let mut depth = 0;
    let mut outside = (0..line.len()).filter(|&at| {
        depth += i32::from(line[at].is("(")) - i32::from(line[at].is(")"));
        depth == 0 && is_separator(at)
    });
    let first = outside.next();
    let last = outside.filter(|&at| line[at].is("=|→")).last().or(first);
    let mut prices = (0..line.len()).filter(|&at| line[at].is_currency());
    let (label, figure) = match (first.zip(last), prices.next(), prices.next()) {
        (Some((first, last)), ..) => (&line[..first], Cell::new(&line[last + 1..])),
        (None, Some(0), None) => (
            &line[1..],
            Cell {
                tokens: line,
                amount: Amount::at(line, 0).filter(|amount| !line.is_at(amount.tokens.end, "each|per|-|–|×|x")),
                corrected: None,
            },
        ),
        (None, Some(price), None) if price <= 6 => (&line[..price], Cell::new(&line[price..])),
        // "Warm-up (10 min)".
        (None, None, _)
            if let Some(open) = line.iter().position(|token| token.is("("))
                && line.is_before(line.len(), ")")
                && Amount::at(line, open + 1).is_some_and(|amount| amount.unit.is_some()) =>
        {
            (&line[..open], Cell::new(&line[open + 1..line.len() - 1]))
        }
        _ => (line, Cell { tokens: line, ..Cell::default() }),
    };
    vec![Cell { tokens: label, ..Cell::default() }, figure]
}

fn lines<'d>(tokens: &'d [Token<'d>]) -> impl Iterator<Item = &'d [Token<'d>]> {
    tokens.chunk_by(|_, next| next.gap != Gap::Line)
}

pub(super) fn lists<'d>(document: &'d Document<'_>) -> Vec<Grid<'d>> {
    let mut lists = Vec::new();
    // The lines since the last heading or sentence of prose, each with its depth.
    let mut run: Vec<(usize, &'d [Token<'d>])> = Vec::new();
    let mut close = |run: &mut Vec<(usize, &'d [Token<'d>])>| {
        let is_total = |line: &'d [Token<'d>]| summary_of(line.after(usize::from(line.is_at(0, "•")), 4)).is_some();
        if run.len() > 2
            && run.iter().any(|(depth, line)| is_total(line) || *depth == 0 && stated_total(line).is_some())
        {
            // Sub-items explain an item that has its own figure, and stand in for one that has none.
            let mut parent: Option<usize> = None;
            let mut rows = vec![vec![Cell::default(), Cell::default()]];
            for (depth, line) in run.iter() {
                parent = parent.filter(|parent| depth > parent);
                if parent.is_none() {
                    let mut row = entry(line);
                    if *depth == 0 && (row[1].amount.is_none() || line.has("brings")) {
                        row = stated_total(line).unwrap_or(row);
                    }
                    if row[1].amount.is_none() && !line.iter().any(Token::is_number) && line.is_before(line.len(), ":")
                    {
                        row[1].tokens = &[];
                    }
                    parent = (row[1].amount.is_some() && *depth > 0).then_some(*depth);
                    rows.push(row);
                }
            }
            lists.push(Grid { rows });
        }
        run.clear();
    };
    for (role, tokens) in document.blocks() {
        match role {
            Role::Item { depth } => run.extend(lines(tokens).map(|line| (depth, line))),
            Role::Paragraph | Role::Heading => {
                let follows_list = run.last().is_some_and(|(depth, _)| *depth > 0);
                for line in lines(tokens) {
                    let is_total = summary_of(line.after(0, 4)).is_some();
                    let is_entry = line.len() <= 24
                        && (is_total || (role == Role::Paragraph && line.has(":|—|-|–")))
                        && entry(line)[1].amount.is_some();
                    if !is_entry && stated_total(line).is_some() {
                        let introduces = line.is_before(line.len(), ":");
                        run.extend((follows_list && !introduces).then_some((0, line)));
                        close(&mut run);
                        run.extend(introduces.then_some((0, line)));
                        continue;
                    }
                    if !is_entry || (follows_list && !is_total && run.last().is_some_and(|(depth, _)| *depth > 0)) {
                        close(&mut run);
                    }
                    run.extend(is_entry.then_some((0, line)));
                }
            }
            _ => close(&mut run),
        }
    }
    close(&mut run);
    lists
}
