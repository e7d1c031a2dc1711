//! Groups logged limits that admit the same gap, or the same kind of gap.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::Serialize;

use super::categories::Category;
use super::log::{Logged, record_id};
use super::wording::{content, letter_pairs, normal_form};
use crate::finding::SHOWN;
use crate::text::{Phrases, tokenize};

/// Each list counts as the word that it is paired with.
static SYNONYMS: [(&str, Phrases); 14] = [
    ("retry", Phrases::new("retry+|resend+|resent|redeliver*|replay+|resubmi*|rerun+|reattempt+")),
    ("duplicate", Phrases::new("duplicate+|duplication|twice|repeat+|dupe+")),
    ("idempotency", Phrases::new("idempot*|dedup*")),
    ("test", Phrases::new("test+|untested|exercise+|unexercised")),
    ("database", Phrases::new("db|dbs|database+|datastore+")),
    ("error", Phrases::new("error+|exception+|failure+|fail+|fault+")),
    ("latency", Phrases::new("latency|slow|slowness|lag|delay+")),
    ("concurrency", Phrases::new("concurren*|parallel|simultaneous*")),
    ("authentication", Phrases::new("auth|authenticat*|login+")),
    ("configuration", Phrases::new("config+|configur*|setting+")),
    ("documentation", Phrases::new("doc|docs|documentation")),
    ("production", Phrases::new("prod|production")),
    ("cost", Phrases::new("cost+|price+|expense+|spend+")),
    ("measure", Phrases::new("measure+|measurement+|unmeasured|benchmark+|profile+")),
];
const EXAMPLES: usize = 3;
const SHARED_TERMS: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Level {
    SameGap,
    SameCategory,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Cluster {
    level: Level,
    category: Category,
    /// Distinct tasks.
    occurrences: usize,
    /// The newest 48.
    record_ids: Vec<String>,
    examples: Vec<String>,
    /// Stems that over half of its limits have.
    shared_terms: Vec<String>,
}

/// The content terms of each limit as sorted numbers, the rarest term lowest, with the terms by number.
fn number_terms(limits: &[Logged]) -> (Vec<Vec<u32>>, Vec<String>) {
    let mut numbers: FxHashMap<String, u32> = FxHashMap::default();
    let mut number = |term: String| {
        let next = numbers.len() as u32;
        *numbers.entry(term).or_insert(next)
    };
    // Most words recur, and stemming is slow.
    let mut seen: FxHashMap<&str, Vec<u32>> = FxHashMap::default();
    let mut sets: Vec<Vec<u32>> = Vec::with_capacity(limits.len());
    for text in limits.iter().map(|logged| logged.limit.text.as_str()) {
        let mut set: Vec<u32> = letter_pairs(text).map(&mut number).collect();
        for token in &tokenize(text) {
            set.extend(
                seen.entry(token.raw)
                    .or_insert_with(|| {
                        let folded = SYNONYMS
                            .iter()
                            .find(|(_, words)| words.has(token))
                            .map(|(word, _)| vec![(*word).to_owned()]);
                        folded.unwrap_or_else(|| content(token)).into_iter().map(&mut number).collect()
                    })
                    .iter(),
            );
        }
        set.sort_unstable();
        set.dedup();
        sets.push(set);
    }
    let mut counts = vec![0_u32; numbers.len()];
    sets.iter().flatten().for_each(|term| counts[*term as usize] += 1);
    let mut terms: Vec<(String, u32)> = numbers.into_iter().collect();
    terms.sort_unstable_by_key(|(_, old)| (counts[*old as usize], *old));
    let mut renumbered = vec![0; terms.len()];
    terms.iter().zip(0..).for_each(|((_, old), new)| renumbered[*old as usize] = new);
    for set in &mut sets {
        set.iter_mut().for_each(|term| *term = renumbered[*term as usize]);
        set.sort_unstable();
    }
    (sets, terms.into_iter().map(|(term, _)| term).collect())
}

/// A bit for each term. Each bit in which two differ is at least one term that they do not share.
#[derive(Clone, Copy)]
struct Sketch<const WORDS: usize> {
    bits: [u64; WORDS],
    terms: u32,
}

impl<const WORDS: usize> Sketch<WORDS> {
    fn of(set: &[u32]) -> Self {
        let mut bits = [0; WORDS];
        set.iter().for_each(|term| bits[*term as usize / 64 % WORDS] |= 1 << (term % 64));
        Self { bits, terms: set.len() as u32 }
    }

    fn may_match(&self, other: &Self) -> bool {
        let apart: u32 = self.bits.iter().zip(&other.bits).map(|(one, other)| (one ^ other).count_ones()).sum();
        3 * apart <= self.terms + other.terms
    }
}

/// A group's first member.
struct Leader<'a> {
    set: &'a [u32],
    /// A long text fills every bit of a narrow sketch.
    wide: Sketch<8>,
    /// The last limit compared with it, which may reach it again through another term.
    compared: usize,
}

/// Puts each limit with the first group whose first member has its subject, or half of their joint terms.
fn same_gaps(limits: &[Logged], sets: &[Vec<u32>], term_count: usize) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    let mut by_subject: FxHashMap<String, usize> = FxHashMap::default();
    // Two sets that share half their terms share one among the rarer halves of each, so only those are indexed.
    let mut by_term: Vec<Vec<(Sketch<1>, usize)>> = vec![Vec::new(); term_count];
    let mut leaders: Vec<Leader<'_>> = Vec::new();
    let mut last_user = vec![usize::MAX; term_count];
    for (index, (logged, set)) in limits.iter().zip(sets).enumerate() {
        let (rarer, narrow, wide) = (&set[..(set.len() / 2 + 1).min(set.len())], Sketch::of(set), Sketch::of(set));
        set.iter().for_each(|term| last_user[*term as usize] = index);
        let mut matches = |leader: usize| {
            let leader = &mut leaders[leader];
            let shared = || leader.set.iter().filter(|term| last_user[**term as usize] == index).count();
            std::mem::replace(&mut leader.compared, index) != index
                && wide.may_match(&leader.wide)
                && 3 * shared() >= set.len() + leader.set.len()
        };
        let subject = logged.limit.subject.as_deref().map(normal_form);
        let mut first = subject.as_ref().and_then(|subject| by_subject.get(subject)).copied().unwrap_or(groups.len());
        for term in rarer {
            let mut earlier = by_term[*term as usize].iter().take_while(|(_, group)| *group < first);
            let found = earlier.find(|(other, group)| narrow.may_match(other) && matches(*group));
            first = found.map_or(first, |(_, group)| *group);
        }
        if first == groups.len() {
            groups.push(Vec::new());
            leaders.push(Leader { set, wide, compared: index });
            by_subject.extend(subject.map(|subject| (subject, first)));
            rarer.iter().for_each(|term| by_term[*term as usize].push((narrow, first)));
        }
        groups[first].push(index);
    }
    groups
}

fn commonest<T: Ord + Copy>(items: impl Iterator<Item = T>) -> Vec<(T, usize)> {
    let mut counts = BTreeMap::new();
    items.for_each(|item| *counts.entry(item).or_insert(0) += 1);
    let mut counts: Vec<(T, usize)> = counts.into_iter().collect();
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    counts
}

/// The first clusters with enough distinct tasks, largest first and then oldest, and how many there are.
/// With `record`, only those that it has a limit in.
pub(super) fn find(limits: &[Logged], fewest: usize, record: Option<i64>) -> (Vec<Cluster>, usize) {
    let (sets, terms) = number_terms(limits);
    let gaps = same_gaps(limits, &sets, terms.len());
    let mut kinds: BTreeMap<Category, Vec<usize>> = BTreeMap::new();
    limits.iter().enumerate().for_each(|(index, logged)| kinds.entry(logged.limit.category).or_default().push(index));
    kinds.retain(|category, members| *category != Category::Other && !gaps.contains(members));

    let groups = gaps
        .iter()
        .map(|members| (Level::SameGap, members))
        .chain(kinds.values().map(|members| (Level::SameCategory, members)));
    let is_wanted = |members: &[usize]| {
        members.len() >= fewest && record.is_none_or(|record| members.iter().any(|at| limits[*at].record == record))
    };
    let tasks = |members: &[usize]| members.iter().map(|at| &limits[*at].task).collect::<FxHashSet<_>>().len();
    let mut found: Vec<_> = groups
        .filter(|(_, members)| is_wanted(members))
        .map(|(level, members)| (tasks(members), level, members))
        .collect();
    found.retain(|(occurrences, ..)| *occurrences >= fewest);
    found.sort_by_key(|(occurrences, level, members)| (std::cmp::Reverse(*occurrences), members[0], *level));

    let cluster = |&(occurrences, level, members): &(usize, Level, &Vec<usize>)| {
        let own = || members.iter().map(|at| &limits[*at]);
        let records: BTreeSet<i64> = own().map(|logged| logged.record).collect();
        let named =
            commonest(own().map(|logged| logged.limit.category).filter(|category| *category != Category::Other));
        let shared = commonest(members.iter().flat_map(|at| &sets[*at]))
            .into_iter()
            .take_while(|(_, count)| 2 * count > members.len());
        let mut texts = BTreeSet::new();
        Cluster {
            level,
            category: named.first().map_or(Category::Other, |(category, _)| *category),
            occurrences,
            record_ids: records
                .iter()
                .skip(records.len().saturating_sub(SHOWN))
                .map(|number| record_id(*number))
                .collect(),
            examples: own()
                .map(|logged| &logged.limit.text)
                .filter(|text| texts.insert(*text))
                .take(EXAMPLES)
                .cloned()
                .collect(),
            shared_terms: shared.take(SHARED_TERMS).map(|(term, _)| terms[*term as usize].clone()).collect(),
        }
    };
    (found.iter().take(SHOWN).map(cluster).collect(), found.len())
}
