//! An overall confidence that is more than the assumptions listed in the text allow.

use crate::checks::confidence::claims::{self, Claim, share_at};
use crate::checks::confidence::is_inflated;
use crate::finding::{Findings, Rule, joined};
use crate::math::{Exact, ExactExt, ratio};
use crate::text::{Document, Phrases, Role, Sentence, Token, Tokens};

pub(super) const INFLATED: Rule = Rule::new(
    "confidence_product",
    "Blocks an overall confidence more than 0.15 above the product of the assumptions that the text lists with confidences.",
);

static ASSUMING: Phrases = Phrases::new(
    "assume+|assumption+|premise+|prerequisite+|precondition+|dependencies, rest+|depend+|rely+|hinge+ on, provided that, must|to ?all ?be hold|true, go right, all of these|the ?following must",
);
/// These open a list of conditions, whose figures may be confidences or measurements.
static CONDITIONS: Phrases = Phrases::new(
    "work+|succeed+|hold+|viable|feasible|achievable|date|deadline|time|target|track ?only if, pay+ off ?only if, only if, provided|providing, as|so long as, require+|need+ that, contingent|conditional on",
);
static MEASURES: Phrases = Phrases::new(
    "rate+|ratio|coverage|usage|utili*|load|cpu|memory|disk|threshold+|margin+|share+|occupancy|uptime|availability|accuracy|precision|recall|retention|efficiency|humidity,
     score+|attendance|turnout|yield|level+|capacity|battery|above|below|under|over|least|exceed+|reach+|currently",
);
static OVERALL_CHANCE: Phrases = Phrases::new(
    "overall|combined|joint chance+|probability|likelihood|odds, chance+|probability|likelihood|odds of success",
);
static OTHER_CHANCE: Phrases = Phrases::new(
    "fail*|miss+|slip+|delay+|wrong|risk|not|if|would|could|without|might|tempting|than|needs|need|each|any|one",
);
static SUCCESS: Phrases =
    Phrases::new("success*|succeed+|work+|hit+|meet+|make+|finish+|ship+|launch+|deliver+|hold+, on time|schedule");
/// All that may stand before the writer's own estimate. Other words give it to someone else, or add a condition.
static OWN_ESTIMATE: Phrases = Phrases::new(
    "i|i'd|we|we'd|my|our|the|a|an|so|therefore|thus|still|put|puts|estimate|estimated|rate|say|think|believe|give|gives|given|this|that|these|those|it|all|taken|together|there|is",
);
static ALTERNATIVES: Phrases =
    Phrases::new("either|alternative+|fallback+|scenarios, any one, any of, at least one, only one");
static LIKELIHOOD: Phrases =
    Phrases::new("confidence|confident|conf|probability|likelihood|likely|sure|certain|certainty|chance|p");
/// More factors than this make the ceiling nothing, whatever the rest are.
const MAX_FACTORS: usize = 64;

/// The confidences in `tokens`: a share beside a word for likelihood, or standing alone as a remark.
fn confidences(tokens: &[Token<'_>], is_confidence_column: bool) -> Vec<(Exact, usize)> {
    let mut found: Vec<(Exact, usize)> = Vec::new();
    let mut at = 0;
    while at < tokens.len() {
        let share = share_at(tokens, at).filter(|(value, end, is_bare)| {
            let is_share =
                *value > Exact::ZERO && *value <= Exact::ONE && (*end > at + 1 || tokens[at].text().contains('.'));
            tokens[at].is_number() && !is_bare && is_share && !tokens.before(at, 1).iter().any(Token::is_currency)
        });
        let Some((value, end, _)) = share else {
            at += 1;
            continue;
        };
        let is_named = LIKELIHOOD.any(tokens.before(at, 3)) && !tokens.is_before(at, "that|than")
            || LIKELIHOOD.starts_at(tokens, end);
        let start = at - usize::from(tokens.is_before(at, "~|≈|about"));
        let closes = tokens.get(end).is_none_or(|next| next.is(")|]|,|;|.|and|respectively"));
        let is_decimal = end == at + 1;
        let is_remark =
            closes && (tokens.is_before(start, "(|[|:|—|–|-") || (is_decimal && tokens.is_before(start, "at|,|and|=")));
        if is_named || is_remark || (is_confidence_column && start == 0) {
            found.push((value, tokens[at].span().start));
        }
        at = end;
    }
    found
}

/// "It works if the vendor ships (90%) and the data migrates (85%)".
fn lists_conditions(tokens: &[Token<'_>]) -> bool {
    let Some(cue) = CONDITIONS.find(tokens) else { return false };
    let conditions = &tokens[cue.end..];
    let shares = confidences(conditions, false);
    let are_likely = shares.iter().all(|(value, _)| *value >= ratio(1, 2));
    let are_confidences =
        LIKELIHOOD.any(conditions) && !conditions.has("very") || are_likely && !MEASURES.any(conditions);
    shares.len() >= 2 && are_confidences && conditions.has("and") && !conditions.has("or")
}

/// "I put the overall chance of hitting the target at 85%".
fn overall_chance<'d>(tokens: &'d [Token<'d>]) -> Option<Claim<'d>> {
    let cue = OVERALL_CHANCE.find(tokens).filter(|_| !OTHER_CHANCE.any(tokens) && !tokens.has("?"))?;
    let mut figures = (0..tokens.len()).filter(|&at| tokens[at].is_number());
    let at = figures.next().filter(|at| *at >= cue.end && figures.next().is_none())?;
    let (value, end, _) = share_at(tokens, at).filter(|(_, end, _)| tokens.is_before(*end, "%"))?;
    let is_own = tokens[..cue.start].iter().all(|word| !word.is_word() || OWN_ESTIMATE.has(word));
    let event = &tokens[cue.start..at];
    if !is_own || event.has("of|that") && !SUCCESS.any(event) {
        return None;
    }
    Some(Claim { value, tokens: &tokens[cue.start..end], is_overall: true })
}

/// The confidences of the assumptions, each with where it stands.
fn assumptions(document: &Document<'_>, claims: &[Claim<'_>]) -> Vec<(Exact, usize)> {
    let mut found = Vec::new();
    // Whether the sentences at hand belong to a list of assumptions, and how many held none.
    let (mut is_listing, mut idle) = (false, 0);
    let mut confidence_column = None;
    let is_overall = |Sentence { tokens, .. }: &Sentence<'_>, at: usize| {
        let near =
            claims.iter().take(4 * MAX_FACTORS).filter(|claim| tokens.span().contains(&claim.tokens.span().start));
        near.into_iter().any(|claim| claim.is_overall && claim.tokens.span().contains(&at))
    };
    for sentence in document.sentences() {
        let opens = ASSUMING.affirmed(sentence.tokens) || lists_conditions(sentence.tokens);
        if opens {
            (is_listing, idle) = (!ALTERNATIVES.any(sentence.tokens), 0);
        } else if sentence.role == Role::Heading {
            is_listing = false;
        }
        if let Role::Cell { row: 0, column } = sentence.role {
            confidence_column =
                if LIKELIHOOD.any(sentence.tokens) { Some(column) } else { confidence_column.filter(|_| column > 0) };
        }
        if !is_listing || found.len() >= MAX_FACTORS {
            continue;
        }
        let mut own = match sentence.role {
            Role::Cell { column, .. } if Some(column) == confidence_column => confidences(sentence.tokens, true),
            Role::Cell { .. } => Vec::new(),
            _ => confidences(sentence.tokens, false),
        };
        own.retain(|(_, at)| !is_overall(&sentence, *at));
        let is_first_person = sentence.tokens.has("i|i'm|we're|my|our") && !sentence.tokens.has("that")
            || sentence.tokens.has("so|therefore|given|thus");
        let is_conclusion = sentence.role == Role::Paragraph
            && !opens
            && own.len() == 1
            && !found.is_empty()
            && (is_first_person || sentence.tokens.len() <= 6);
        if is_conclusion {
            is_listing = false;
            continue;
        }
        if sentence.role == Role::Paragraph && own.is_empty() && !opens {
            idle += 1;
            is_listing = idle < 2;
        }
        found.append(&mut own);
    }
    found
}

/// Returns how many claims were checked.
pub(super) fn check(document: &Document<'_>, findings: &mut Findings) -> usize {
    if !ASSUMING.any(&document.tokens) && !CONDITIONS.any(&document.tokens) {
        return 0;
    }
    let mut claims = claims::read(document).claims;
    claims.extend(document.sentences().filter_map(|sentence| overall_chance(sentence.tokens)));
    let listed = assumptions(document, &claims);
    // A claim inside the list is an assumption's own confidence.
    let (Some((_, first)), Some((_, last))) = (listed.first(), listed.last()) else { return 0 };
    let is_outside =
        |claim: &&Claim<'_>| claim.is_overall || claim.tokens.span().end <= *first || claim.tokens.span().start > *last;
    let is_own = |claim: &&Claim<'_>| listed.iter().all(|(_, at)| !claim.tokens.span().contains(at));
    let Some(claim) = claims::to_check(claims.iter().filter(is_outside).filter(is_own)) else { return 0 };
    let ceiling = listed.iter().fold(Exact::ONE, |product, (value, _)| product * value);
    if is_inflated(&claim.value, &ceiling) {
        let percent = |value: &Exact| format!("{}%", (value / ratio(1, 100)).rounded(1));
        let factors = joined(listed.iter().map(|(value, _)| percent(value)), " × ");
        let message = format!(
            "The answer claims {} confidence, but its assumptions allow {factors} = {}.",
            percent(&claim.value),
            percent(&ceiling)
        );
        findings.push(
            INFLATED
                .block(message, format!("State {} or less, or test the weakest assumption.", percent(&ceiling)))
                .at(claim.tokens.span()),
        );
    }
    1
}
