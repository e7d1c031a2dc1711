//! Percentiles of one measure that are out of order, in a sentence, a list or a table.

use std::ops::Range;

use crate::checks::numeric::ranks::{PERCENTILE, Rank, Ranks, inversions};
use crate::expr::{Amount, Grid, grids, is_excused};
use crate::finding::{Findings, Rule, excerpt};
use crate::math::ExactExt;
use crate::text::{Document, Gap, Phrases, Role, Token, Tokens, is_stop_word};

pub(super) const OUT_OF_ORDER: Rule =
    Rule::new("monotonicity_violation", "Blocks percentiles of one measure that fall as the rank rises.");

static LINKS: Phrases = Phrases::new(
    "=|:|(|)|~|≈|—|–|-|,|→|came|comes|sits|sat|stands|stood|reached|reaches|hit|hits|about|around|roughly|percentile|only|just|measured|takes|took",
);
/// These say that the figures are from different times or are goals, and not one sample.
static OTHER_SAMPLE: Phrases = Phrases::new(
    "before|after|from|previous*|now|versus|vs|than|compared|target+|goal+|slo|sla|budget+|threshold+|alert+|limit+|yesterday|baseline|improve+|improvement|change|drop+|fell|rose|cut|reduce+|old|new",
);
/// For these, the ranks may count from the other end.
static REVERSIBLE: Phrases = Phrases::new("exceedance|yield|reserves|rank|ranking|fps|top");

struct Entry<'d> {
    rank: f64,
    name: Range<usize>,
    amount: Amount,
    /// The words that say what was measured.
    measure: Vec<&'d str>,
}

/// Whether `entries` were a set that could be checked.
fn judge(document: &Document<'_>, entries: &[Entry<'_>], findings: &mut Findings) -> bool {
    let has_percentile = entries.iter().any(|entry| ![0.0, 100.0].contains(&entry.rank));
    let Some(last) = entries.last().filter(|_| entries.len() > 1 && has_percentile) else { return false };
    let has_units = entries.iter().all(|entry| entry.amount.unit.is_some());
    let is_comparable = |entry: &Entry<'_>| {
        if has_units {
            entry.amount.is_like(&last.amount)
        } else {
            entry.amount.unit.is_none()
                || entries.iter().all(|other| other.amount.unit.is_none_or(|unit| Some(unit) == entry.amount.unit))
        }
    };
    if !entries.iter().take(64).all(is_comparable)
        || entries.iter().any(|entry| entry.amount.is_percent != last.amount.is_percent)
    {
        return false;
    }
    let size =
        |entry: &Entry<'_>| if has_units { entry.amount.in_base_unit() } else { entry.amount.value() }.exact.float();
    let ranked: Vec<(f64, f64)> = entries.iter().map(|entry| (entry.rank, size(entry))).collect();
    if let Some(&(lower, higher)) = inversions(&ranked).first() {
        let (lower, higher) = (&entries[lower], &entries[higher]);
        let whole = entries[0].name.start.min(entries[0].amount.span.start)..last.amount.span.end.max(last.name.end);
        let name = |entry: &Entry<'_>| {
            format!(
                "{} ({})",
                excerpt(&document.source[entry.name.clone()]),
                excerpt(&document.source[entry.amount.span.clone()])
            )
        };
        if !is_excused(document, &whole) {
            let message =
                format!("{} is below {}, but a higher percentile cannot be smaller.", name(higher), name(lower));
            findings.push(
                OUT_OF_ORDER
                    .block(message, "Check the values against their labels, and take them all from one sample.")
                    .at(higher.amount.span.clone()),
            );
        }
    }
    true
}

fn content<'d>(words: &'d [Token<'d>]) -> impl Iterator<Item = &'d str> {
    words.iter().filter(|word| word.is_word() && !is_stop_word(word) && !LINKS.has(word)).map(Token::text)
}

/// The ranks in a sentence with their figures: "p50 = 120 ms", "310 ms at p99", "p50/p95: 12/40 ms".
fn entries<'d>(tokens: &'d [Token<'d>], reader: Ranks) -> Vec<Entry<'d>> {
    let (mut ranks, mut amounts): (Vec<Rank>, Vec<Amount>) = (Vec::new(), Vec::new());
    let mut at = 0;
    while at < tokens.len() {
        at = if let Some(rank) = reader.at(tokens, at) {
            ranks.push_mut(rank).tokens.end
        } else if let Some(amount) = Amount::at(tokens, at).filter(|_| !tokens[at].is_word()) {
            amounts.push_mut(amount).tokens.end
        } else {
            at + 1
        };
    }
    let entry = |rank: &Rank, amount: &Amount, measure| Entry {
        rank: rank.value,
        name: tokens[rank.tokens.clone()].span(),
        amount: amount.clone(),
        measure,
    };
    let following = |end: usize| amounts.partition_point(|amount| amount.tokens.start < end);
    let Some((first, last)) = ranks.first().zip(ranks.last()) else { return Vec::new() };
    let listed = &amounts[following(first.tokens.start)..];
    if ranks.len() > 1 && listed.len() == ranks.len() && listed[0].tokens.start >= last.tokens.end {
        return ranks.iter().zip(listed).map(|(rank, amount)| entry(rank, amount, Vec::new())).collect();
    }
    let is_link = |words: &[Token<'_>]| {
        words.len() <= 6 && content(words).count() <= 2 && !words.has(";|and|but") && !words.is_at(0, ")|,")
    };
    let before = |rank: &Rank| {
        let amount = &amounts[following(rank.tokens.start).checked_sub(1)?];
        let words = &tokens[amount.tokens.end..rank.tokens.start];
        (words.len() <= 2 && words.iter().all(|word| word.is("at|the|for|(|@")))
            .then(|| entry(rank, amount, Vec::new()))
    };
    if let Some(all) = ranks.iter().map(before).collect::<Option<Vec<_>>>() {
        return all;
    }
    let mut done = 0;
    let after = |(index, rank): (usize, &Rank)| {
        let amount = amounts
            .get(following(rank.tokens.end))
            .filter(|amount| ranks.get(index + 1).is_none_or(|next| amount.tokens.end <= next.tokens.start))?;
        let words = Some(&tokens[rank.tokens.end..amount.tokens.start]).filter(|words| is_link(words))?;
        let lead = tokens[done.min(rank.tokens.start)..rank.tokens.start]
            .rsplit(|word| word.is(",|;|and|with"))
            .next()
            .unwrap_or_default();
        let tail = tokens
            .after(amount.tokens.end, 3)
            .split(|word| !word.is_word())
            .next()
            .filter(|tail| tail.is_at(0, "for|on|in"))
            .unwrap_or_default();
        done = amount.tokens.end;
        Some(entry(
            rank,
            amount,
            content(lead.before(lead.len(), 8)).chain(content(words)).chain(content(tail)).collect(),
        ))
    };
    ranks.iter().enumerate().filter_map(after).collect()
}

/// Splits `entries` where one names a measure that the first of its set did not.
fn judge_by_measure(document: &Document<'_>, entries: &[Entry<'_>], findings: &mut Findings) -> usize {
    let (mut start, mut sets) = (0, 0);
    for end in 1..=entries.len() {
        let is_general = |word: &&str| matches!(*word, "latency" | "time" | "response" | "tail" | "value" | "requests");
        if entries.get(end).is_none_or(|next| {
            next.measure.iter().any(|word| !entries[start].measure.contains(word) && !is_general(word))
        }) {
            sets += usize::from(judge(document, &entries[start..end], findings));
            start = end;
        }
    }
    sets
}

fn in_prose(document: &Document<'_>, reader: Ranks, findings: &mut Findings) -> usize {
    let mut sets = 0;
    // Lines that each give one rank.
    let mut run: Vec<Entry<'_>> = Vec::new();
    let sentences = document.sentences().filter(|sentence| !matches!(sentence.role, Role::Cell { .. }));
    for line in sentences.flat_map(|sentence| {
        sentence.tokens.chunk_by(|_, next| next.gap != Gap::Line || !next.text().starts_with(['p', 'm']))
    }) {
        let is_mixed = || OTHER_SAMPLE.any(line) || REVERSIBLE.any(line);
        let mut found = entries(line, reader);
        if found.len() == 1 && line.len() <= 12 && !is_mixed() {
            run.append(&mut found);
            continue;
        }
        sets += judge_by_measure(document, &std::mem::take(&mut run), findings);
        // A cue before the first figure, or after the last, covers them all alike.
        let inner = |token: &&Token<'_>| {
            found
                .first()
                .zip(found.last())
                .is_some_and(|(first, last)| (first.name.end..last.amount.span.start).contains(&token.span().start))
        };
        if !found.is_empty() && !REVERSIBLE.any(line) && !line.iter().filter(inner).any(|token| OTHER_SAMPLE.has(token))
        {
            sets += judge_by_measure(document, &found, findings);
        }
    }
    sets + judge_by_measure(document, &run, findings)
}

fn in_table(document: &Document<'_>, grid: &Grid<'_>, reader: Ranks, findings: &mut Findings) -> usize {
    let is_percentile_column = PERCENTILE.any(grid.tokens(0, 0));
    let entry = |label: (usize, usize), cell: (usize, usize)| {
        let words = grid.tokens(label.0, label.1);
        let bare = || {
            grid.amount(label.0, label.1)
                .filter(|_| is_percentile_column && label.1 == 0)
                .map(|rank| Rank { value: rank.number.float(), tokens: 0..words.len() })
        };
        let rank = (0..words.len()).find_map(|at| reader.at(words, at)).or_else(bare)?;
        let measure = content(&words[..rank.tokens.start]).chain(content(&words[rank.tokens.end..])).collect();
        Some(Entry {
            rank: rank.value,
            name: words[rank.tokens].span(),
            amount: grid.amount(cell.0, cell.1)?.clone(),
            measure,
        })
    };
    let is_derived = |words: &[Token<'_>]| {
        words
            .has("change|delta|δ|diff|difference|improvement|count|samples|n|requests|ratio|gain|reduction|share|users")
            || REVERSIBLE.any(words)
    };
    let by_row = (1..grid.rows.len())
        .filter(|&row| !is_derived(grid.tokens(row, 0)))
        .map(|row| (0..grid.width()).filter_map(|column| entry((0, column), (row, column))).collect::<Vec<_>>());
    let by_column = (1..grid.width())
        .filter(|&column| !is_derived(grid.tokens(0, column)))
        .map(|column| (1..grid.rows.len()).filter_map(|row| entry((row, 0), (row, column))).collect());
    by_row.chain(by_column).map(|entries| judge_by_measure(document, &entries, findings)).sum()
}

/// Returns how many sets were checked.
pub(super) fn check(document: &Document<'_>, findings: &mut Findings) -> usize {
    let reader = Ranks::of(&document.tokens);
    if !reader.speaks_of_percentiles {
        return 0;
    }
    in_prose(document, reader, findings)
        + grids(document).map(|grid| in_table(document, &grid, reader, findings)).sum::<usize>()
}
