//! Partial news shrinks the set of outcomes.

use std::ops::Range;

use super::Trap;
use super::key::{Key, Scale};
use super::outcomes::{Space, sides};
use super::quantity::{Kind, Quantity, chance, shown};
use super::question::{CHANCE, PORTION, Question, stems};
use crate::math::{Exact, ExactExt, ratio};
use crate::text::{Phrases, Tokens, clause_start, number_at};

pub(super) const TRAP: Trap = Trap {
    name: "conditional_probability",
    advice: "The news rules some outcomes out, but does not say which item it is about. List the outcomes that remain, and count among those.",
    read,
};

static SOME: Phrases = Phrases::new(
    "at least #|one|once|one's|two|three|a, one or more|both, whether|if ?_ ?_ either|any, not|aren't|weren't|isn't|wasn't ?_ both|all, one of ?the|them|her|his|their|my ?two|three ?_ is|was|came|landed|shows|showed|has",
);
static NEWS: Phrases = Phrases::new(
    "given|told|tells|tell|know+|known|learn+|learnt|reveal+|announce+|says|said|report+|peek+|informed|if|provided|mention+",
);
static CONDITION: Phrases = Phrases::new("given|if|knowing|provided|assuming|when");
static ALL: Phrases =
    Phrases::new("both|all|every|each|other|others|too|also|two|three|four|double|pair, as well, every one");
static SINGLED_OUT: Phrases = Phrases::new("older|elder|eldest|oldest|younger|youngest|first|firstborn|left|red|blue");
static EVEN_ODDS: Phrases = Phrases::new(
    "coin+|child*|kids|boy+|girl+|son+|daughter+|male|female|pupp*|kitten+|heads|tails|twins, equally likely",
);

/// The tokens of the news, and of what is asked.
fn parts(question: &Question<'_>) -> Option<(Range<usize>, Range<usize>)> {
    let (tokens, ask) = (question.tokens, question.ask.clone());
    if let Some(found) =
        CONDITION.find(question.asked()).filter(|found| found.start > 0 && SOME.find(question.given()).is_none())
    {
        return Some((ask.start + found.end..ask.end, ask.start..ask.start + found.start));
    }
    let start = SOME
        .find_all(question.given())
        .last()
        .map(|found| found.start)
        .or_else(|| Some(clause_start(tokens, NEWS.find_all(question.given()).last()?.start)))?;
    let start = start
        - usize::from(tokens.is_before(start, "is|was|sum|total"))
        - usize::from(tokens.is_before(start, "is|was"));
    Some((start..question.sentence_at(start).end.min(ask.start), ask))
}

/// So many of n independent items are known to have a property. Do all, or exactly so many?
fn by_count(question: &Question<'_>, news: Range<usize>, target: Range<usize>) -> Option<Key> {
    let (tokens, asked) = (question.tokens, question.part(&target));
    let some = SOME.find(question.part(&news)).map(|found| news.start + found.start..news.start + found.end)?;
    let exactly = asked.iter().position(|token| token.is("exactly")).and_then(|at| number_at(asked, at + 1));
    if !ALL.any(asked) && exactly.is_none() || SINGLED_OUT.any(tokens.after(some.start, 4)) {
        return None;
    }
    let known = number_at(tokens, some.end - 1).map_or(1, |(number, _)| number.float() as usize);
    let counted = question
        .within(0..some.start)
        .find(|count| count.count().is_some_and(|count| (2..=12).contains(&count)) && !tokens.is_at(count.at.end, "-"));
    let items = counted.and_then(|count| count.count()).unwrap_or(2) as usize;
    let each =
        match question.of_kind(Kind::Share).filter(|share| !target.contains(&share.at.start)).collect::<Vec<_>>()[..] {
            [share] => share.value.clone(),
            [] if sides(question).is_some() && !tokens.has("even|odd|than") => ratio(1, sides(question)? as u64),
            [] if EVEN_ODDS.any(tokens) && !tokens.has("born|named|tuesday") => ratio(1, 2),
            _ => return Some(Key::unsolved()),
        };
    let ways = |count: usize| {
        (0..count).fold(Exact::ONE, |ways, index| ways * ratio((items - index) as i64, index as u64 + 1))
    };
    let weight = |count: usize| ways(count) * each.pow(count as _) * (Exact::ONE - &each).pow((items - count) as _);
    // With two items and an even chance, "the other is a boy" asks for one of each.
    let opposites = [("boy|boys|son", "girl|girls|daughter"), ("heads|head", "tails|tail"), ("male", "female")];
    let told = question.part(&news);
    let is_opposite = !tokens[some.start].text().contains("n't")
        && !tokens[some.start].is("not")
        && opposites
            .iter()
            .any(|(one, other)| (told.has(one) && asked.has(other)) || (told.has(other) && asked.has(one)));
    let wanted = exactly.map_or(if is_opposite { items - 1 } else { items }, |(number, _)| number.float() as usize);
    if !(known..=items).contains(&wanted) || each >= Exact::ONE {
        return Some(Key::unsolved());
    }
    let possible = (known..=items).fold(Exact::ZERO, |sum, count| sum + weight(count));
    let right = weight(wanted).over(&possible)?;
    let working = format!(
        "The news has a chance of {}, and what is asked {}. Their ratio is {}.",
        chance(&possible),
        chance(&weight(wanted)),
        chance(&right)
    );
    let mut accepted = vec![right];
    // "One of them is" can also mean a particular one.
    accepted.extend(
        tokens[some.start]
            .is("one")
            .then(|| each.clone())
            .filter(|_| tokens.is_at(some.start + 1, "of") && items == 2 && tokens.has("see|saw|meet|met|random")),
    );
    Some(Key::worked(working).expect(Scale::Chance, accepted, vec![each.clone(), weight(wanted)]))
}

fn by_outcomes(question: &Question<'_>, news: Range<usize>, target: Range<usize>) -> Option<Key> {
    let space = Space::dice(question).or_else(|| Space::card(question))?;
    if question.tokens.has("next|again") {
        return None;
    }
    let (given, event) = (space.event(question, news)?, space.event(question, target)?);
    let (right, plain) = (space.chance(&event, Some(&given))?, space.chance(&event, None)?);
    let (favourable, possible) = space.count(&event, Some(&given));
    let working = format!(
        "The news leaves {possible} equally likely outcomes, and {favourable} of them will do: {}.",
        chance(&right)
    );
    (right != plain).then(|| Key::worked(working).expect(Scale::Chance, vec![right], vec![plain]))
}

/// The size of a group and of its overlap with another are given, and someone is known to be in the group.
fn by_overlap(question: &Question<'_>, news: Range<usize>) -> Option<Key> {
    let given = || question.within(0..news.start.min(question.ask.start));
    let joint = given()
        .find(|part| question.own_words(part).has("both") && !question.own_words(part).has("those|them|these"))?;
    let told = stems(question.part(&news));
    let fit = |group: &&Quantity| stems(question.after(group, 6)).intersection(&told).count();
    let group = given()
        .filter(|group| group.kind == joint.kind && group.value > joint.value && fit(group) > 0)
        .max_by_key(fit)?;
    let right = joint.value.over(&group.value)?;
    let working = format!(
        "Count within the group that the news leaves: {}/{} = {}.",
        shown(&joint.value),
        shown(&group.value),
        chance(&right)
    );
    let whole = given().map(|all| all.value.clone()).max().filter(|_| joint.kind == Kind::Count).unwrap_or(Exact::ONE);
    Some(Key::worked(working).expect(Scale::Chance, vec![right], joint.value.over(&whole).into_iter().collect()))
}

fn read(question: &Question<'_>) -> Option<Key> {
    if !CHANCE.any(question.part(&question.ask_sentence)) && !PORTION.any(question.asked()) {
        return None;
    }
    let (news, target) = parts(question)?;
    by_outcomes(question, news.clone(), target.clone())
        .or_else(|| by_count(question, news.clone(), target))
        .or_else(|| by_overlap(question, news))
}
