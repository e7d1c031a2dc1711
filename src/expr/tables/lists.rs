//! A list of labelled figures that ends in a total, read as a table of two columns.

use super::grid::{Cell, Grid};
use super::totals::summary_of;
use crate::expr::amount::Amount;
use crate::text::{Document, Gap, Role, Token, Tokens};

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
        if run.len() > 2 && run.iter().any(|(_, line)| is_total(line)) {
            // Sub-items explain an item that has its own figure, and stand in for one that has none.
            let mut parent: Option<usize> = None;
            let mut rows = vec![vec![Cell::default(), Cell::default()]];
            for (depth, line) in run.iter() {
                parent = parent.filter(|parent| depth > parent);
                if parent.is_none() {
                    let mut row = entry(line);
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
