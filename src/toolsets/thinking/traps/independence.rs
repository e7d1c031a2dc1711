//! A streak from a device with no memory, and a question about the next trial.

use super::Trap;
use super::answer::Answer;
use super::key::{Judgement, Key, Scale};
use super::outcomes;
use super::quantity::{Kind, Quantity, chance};
use super::question::{CHANCE, Question, stems};
use crate::math::{Exact, ExactExt, ratio};
use crate::text::{Phrases, Tokens, is_negated};

pub(super) const TRAP: Trap = Trap {
    name: "independence",
    advice: "The trials are independent, so the streak changes nothing. Give the chance of a single trial.",
    read,
};

static DEVICE: Phrases = Phrases::new(
    "coin+|die|dice|d4|d6|d8|d10|d12|d20|roulette*|wheel|spinner|lottery|lotto|slot+|fair|unbiased|independent*|random*|rng|memoryless|raffle|heads|tails|births|baby|daughters|sons|girls|boys|balanced|toss+|shuffled,
     with replacement, put+|place+ ?_ ?_ back, replace+|reshuffl*|returned, returns it",
);
static HAS_MEMORY: Phrases = Phrases::new(
    "without replac*|putting|returning, not|never|isn't|aren't|don't|doesn't ?_ replace+|put+|return+|fair|independent|reshuffl*, set+|put+|lay+|laid ?_ ?_ aside, unknown|suspect+|suspicious|eat+|ate|discard+|rigged, two|double headed, both sides, trick coin, don't|not know if|whether",
);
static BIASED: Phrases = Phrases::new("biased|weighted|loaded");
static TRIALS: Phrases = Phrases::new(
    "time+|spin+|draw+|roll+|flip+|toss+|throw+|pull+|try+|turn+|round+|game+|go+|straight|consecutive|successive",
);
static PITY: Phrases = Phrases::new("pity");
static STREAK: Phrases = Phrases::new(
    "straight|consecutive*|streak|running|successive|drought|hasn't|haven't|already|previous, in a row, on the trot, back to back, so far, in succession, last|past #|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|fifteen|twenty|thirty|forty|fifty|few,
     has|have|had not|never|gone|landed|come|shown|lost|won|failed|produced|given|had|appeared|hit|rolled|thrown, one after another|the, every|each occasion, the last|past #|_ ?_ were|was|all, not a single, without ?a|any|showing|hitting|winning|once|one, every ?single time, all #|heads|tails|red|black|girls|boys|three|four|five|six|seven|eight|nine|ten, nothing but, not once, came up, got|with nothing|none, no luck, no|not a|one|single _ ?_ in|for",
);
/// These state a streak by themselves. The other signs of one need a next trial beside them.
static RUN: Phrases = Phrases::new(
    "straight|consecutive*|streak|successive|drought|running, in a row, in succession, last|past|previous #|two|three|four|five|six|seven|eight|nine|ten",
);
static NEXT: Phrases = Phrases::new(
    "next|again|now|due|overdue|tomorrow|tonight|today|today's|upcoming|coming|following|subsequent|another|fourth|fifth|sixth|seventh|eighth|ninth|tenth|eleventh|twelfth, this time|week|one|spin|roll|flip|draw|round, # st|nd|rd|th, baby|child number, roll|flip|spin|toss|draw|throw|chest|box|pull #|number",
);
/// The question is about the run or the device, not about one trial.
static SEVERAL: Phrases = Phrases::new(
    "next #|two|three|four|five|six|ten, at least, in a row, exactly #|two|three, was|were|had|biased|fair|rigged|streak|run|sequence|straight|consecutive|all|both, of|that that|this",
);
static DUE: Phrases = Phrases::new(
    "due|overdue|hot|bound|owed|likelier|higher|better|lower|momentum|balance|roll, more|less|very|highly|most likely, almost certain*, even+ out, has|have|got to",
);
static UNCHANGED: Phrases = Phrases::new(
    "same|equal*|independent*|unchanged|still|neither|either|memoryless, no memory|difference|effect|bearing|influence, doesn't|don't|not matter|change|affect|remember, just as",
);

/// The chances that the question can mean, or none if it does not say enough.
fn single_trial(question: &Question<'_>) -> Vec<Exact> {
    let (tokens, asked) = (question.tokens, question.asked());
    let stated: Vec<Exact> = question
        .of_kind(Kind::Share)
        .filter(|share| !question.is_asked(share))
        .map(|share| share.value.clone())
        .collect();
    let counts = || {
        question.of_kind(Kind::Count).filter(|count| !question.is_asked(count) && !TRIALS.any(question.label(count)))
    };
    let parts = counts().find(|count| {
        let lead = tokens.before(count.at.start, 2);
        tokens.after(count.at.end, 4).has("sections|sectors|segments|pockets|slots|slices|wedges|outcomes|numbers")
            || lead.has("among|between")
            || (lead.is_at(0, "one") && lead.is_at(1, "of"))
    });
    let with_opposites =
        |chances: Vec<Exact>| chances.iter().flat_map(|chance| [chance.clone(), Exact::ONE - chance]).collect();
    if let [only] = stated.as_slice() {
        with_opposites(vec![only.clone()])
    } else if !stated.is_empty()
        || BIASED
            .find_all(tokens)
            .any(|found| !is_negated(tokens, found.start) && !tokens.is_before(found.start, "evenly"))
    {
        with_opposites(stated)
    } else if tokens.has("roulette|roulette's") {
        let pockets: Vec<u64> = [(37, "37|european|single"), (38, "38|american|double")]
            .iter()
            .filter(|(_, words)| tokens.has(words))
            .map(|(pockets, _)| *pockets)
            .collect();
        let winning = if asked.has("red|black|odd|even") { vec![18] } else { vec![1, 2, 18] };
        let pockets = if pockets.is_empty() { vec![37, 38] } else { pockets };
        let roughly = (pockets.len() > 1).then(|| ratio(1, 2));
        pockets
            .iter()
            .flat_map(|pockets| winning.iter().map(|winning| ratio(*winning, *pockets)))
            .chain(roughly)
            .collect()
    } else if let Some(dice) = outcomes::Space::dice(question) {
        // "Again" asks for the event of the streak.
        let event = dice.event(question, question.ask.clone());
        event
            .map_or_else(
                || {
                    outcomes::sides(question)
                        .filter(|_| !tokens.has("dice|even|odd"))
                        .map(|sides| ratio(1, sides as u64))
                },
                |event| dice.chance(&event, None),
            )
            .into_iter()
            .collect()
    } else if let Some(deck) = tokens.has("deck|pack").then(outcomes::Space::deck) {
        deck.event(question, question.ask.clone()).and_then(|event| deck.chance(&event, None)).into_iter().collect()
    } else if tokens.has("coin|heads|tails|girl|boy|daughter|son|bit") {
        vec![ratio(1, 2)]
    } else if let Some(parts) = parts.filter(|_| {
        counts().all(|count| {
            parts.is_some_and(|parts| parts.at == count.at)
                || stems(question.label(count).get(..1).unwrap_or_default()).is_disjoint(&stems(asked))
        })
    }) {
        Exact::ONE.over(&parts.value).into_iter().collect()
    } else {
        from_an_urn(question, counts().collect()).into_iter().collect()
    }
}

/// The share of the kind that is asked about, among kinds that are listed in one sentence.
fn from_an_urn(question: &Question<'_>, mut counts: Vec<&Quantity>) -> Option<Exact> {
    let sentence = question.sentence_at(counts.first()?.at.start);
    counts.retain(|count| sentence.contains(&count.at.start));
    let is_asked =
        |count: &&&Quantity| question.label(count).first().is_some_and(|kind| question.asked().has(kind.text()));
    let [wanted] = counts.iter().filter(is_asked).collect::<Vec<_>>()[..] else { return None };
    let total = counts.iter().fold(Exact::ZERO, |total, count| total + &count.value);
    let has_total = counts.iter().any(|count| &count.value + &count.value == total && counts.len() > 2);
    wanted.value.over(&total).filter(|_| counts.len() > 1 && !has_total)
}

fn by_wording(answer: &Answer<'_>) -> Option<Judgement> {
    let is_due = DUE.affirmed(answer.tokens);
    let is_denied = DUE.any(answer.tokens) && !is_due;
    if UNCHANGED.any(answer.tokens) || is_denied {
        Some(Judgement::Right)
    } else {
        is_due.then_some(Judgement::Tempting)
    }
}

fn read(question: &Question<'_>) -> Option<Key> {
    let (tokens, asking) = (question.tokens, question.part(&question.ask_sentence));
    let asked = question.asked();
    let condition = asking.split(|token| token.is("after|given|if")).nth(1).unwrap_or_default();
    let has_streak = [question.given(), condition, &tokens[question.ask.end..]].iter().any(|part| STREAK.any(part));
    let is_claim = asking.has("due|overdue|bet") && STREAK.any(asking);
    let is_about_chance = CHANCE.any(asking) || asking.has("due|overdue|bet|expect|call|pick|back|bound");
    let upcoming = &asked[..asked.iter().position(|token| token.is("after|given|if")).unwrap_or(asked.len())];
    if !DEVICE.any(tokens)
        || HAS_MEMORY.any(tokens)
        || PITY.affirmed(tokens)
        || !(has_streak || is_claim)
        || !(RUN.any(tokens) || NEXT.any(asking))
        || !is_about_chance
        || (SEVERAL.any(upcoming) && !is_claim)
    {
        return None;
    }
    let right = single_trial(question);
    let key = match right.first() {
        Some(first) if right.len() == 1 => {
            Key::worked(format!("The chance is {} on every trial, whatever came before.", chance(first)))
        }
        Some(_) => Key::worked("The chance is that of any single trial, whatever came before.".into()),
        None => Key::unsolved(),
    };
    let says_same = UNCHANGED.any(asking);
    let is_yes_or_no = !asked.has("what|what's|how|which|or");
    let is_choice = asking.has("which|or") && right == [ratio(1, 2)];
    let key = if right.is_empty() { key } else { key.expect(Scale::Chance, right, Vec::new()) };
    Some(
        key.or_judge(move |answer| {
            answer.yes_or_no().filter(|_| is_yes_or_no).map(|yes| Judgement::right_if(yes == says_same))
        })
        .or_judge(by_wording)
        .or_judge(move |answer| (is_choice && answer.head().has("heads|tails")).then_some(Judgement::Tempting)),
    )
}
