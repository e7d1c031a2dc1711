//! Things that are written like a false equation and are something else.

use super::link::Link;
use crate::expr::amount::Amount;
use crate::expr::eval::Names;
use crate::expr::symbols::{Operator, Relation, Symbol};
use crate::math::{Exact, ExactExt};
use crate::text::{Gap, Phrases, Token, Tokens, Zone, is_stop_word};

/// After these, the symbols are only the end of a calculation that began in words.
static BEGUN_IN_WORDS: Phrases = Phrases::new(
    "twice|double|triple|thrice|half|than|times|plus|minus|negative|sqrt|squared|by|over|less,
     half|third|thirds|quarter|quarters|fourth|fourths|fifth|fifths|tenth|root|square|cube|%|percent|log|average|mean|reciprocal|inverse|remainder|digit|digits|floor|ceiling of ?the",
);
static OPENS_STATEMENT: Phrases =
    Phrases::new("so|since|because|that|as|and|thus|hence|therefore|then|have|get|check|note|indeed|clearly|but");
static SCORES: Phrases = Phrases::new(
    "won|win|wins|drew|draw|tied|beat|beating|score|scores|scored|scoreline|record|formation|odds|defeat|victory|match|game|leading|trailing|vote|voted",
);
static RANGES: Phrases = Phrases::new(
    "from|between|page+|pp|age+|aged|year+|line+|row+|chapter+|step+|week+|day+|level+|grade+|range+|size+|question+|item+|port+|verse+|hours|shift|work+|open|months|score+|floors|seats",
);
static SIZED_THINGS: Phrases = Phrases::new(
    "pan|dish|tin|board|sheet|grid|photo|print|frame|lumber|stud+|plank+|truck|vehicle|matrix|screen|display|rug|card|tile|relay|cube",
);
static VERSIONS: Phrases = Phrases::new(
    "version+|release+|semver|upgrade+|python|node|java|ruby|php|ios|android|section+|chapter+|priority|precedence|rank+|outrank+|prefer+|beats",
);
static COMPARED: Phrases = Phrases::new(
    "more|less|fewer|times|away|short|higher|lower|greater|larger|smaller|above|below|over|under|off|of|too|bigger|and|or|to",
);

/// A lone figure on the left is often a label or a conversion: "Day 2 = 3 × 4", "2 cups = 2 × 240".
fn is_labelled_figure(link: &Link<'_, '_>, figure: &Amount) -> bool {
    let (left, tokens) = (link.left(), link.tokens);
    let range = left.token_range();
    let has_label = range.end > figure.tokens.end || figure.unit.is_some() || figure.is_percent;
    let opens = range.start == 0
        || tokens[range.start].gap == Gap::Line
        || !tokens[range.start - 1].is_word()
        || OPENS_STATEMENT.has(&tokens[range.start - 1]);
    let is_math = tokens[range.start].zone == Zone::Math;
    has_label || (link.is_first && !is_math && (link.goes_on || !opens))
}

/// "2-3 people", "won 3-1", "2025-6-14", "24/7", "a 9 x 13 pan".
fn is_compound_figure(link: &Link<'_, '_>, names: &Names) -> bool {
    let (left, tokens) = (link.left(), link.tokens);
    let amounts: Vec<&Amount> = left.amounts().take(5).collect();
    let Some((operator, sign)) = left.operators().next() else { return false };
    let sign_token = &tokens[sign.tokens.start];
    let is_uniform = left
        .operators()
        .all(|(other, placed)| other == operator && (placed.is_tight || operator == Operator::Multiply));
    if !is_uniform || left.symbols.len() + 1 != 2 * amounts.len() || sign_token.zone == Zone::Math || !link.is_first {
        return false;
    }
    let lead = tokens.before(left.token_range().start, 3);
    let claim = link.right.figure.as_ref();
    let is_year = |amount: &Amount| {
        amount.number.to_i64().is_some_and(|year| (1900..2100).contains(&year)) && amount.span.len() == 4
    };
    let is_loose = link.relation == Relation::Loose;
    match (operator, amounts.as_slice()) {
        (Operator::Subtract | Operator::Divide, [a, _, c]) => {
            is_year(a)
                || is_year(c)
                || is_loose
                || SCORES.any(lead)
                || amounts.iter().all(|part| part.span.len() <= 2) && lead.has("a|the")
        }
        (Operator::Subtract, [a, b]) => {
            let is_sign_slip =
                claim.is_some_and(|claim| claim.number == &b.number - &a.number || claim.number < Exact::ZERO);
            let is_range = a.number < b.number
                && (!is_sign_slip
                    || is_year(a)
                    || RANGES.any(lead)
                    || (left.noun_of(b).is_some() && left.noun_of(a).is_none())
                    || sign_token.is("–"));
            let is_shift = claim
                .is_some_and(|claim| claim.number == &b.number + Exact::from(12) - &a.number && claim.unit.is_some());
            let earns_points =
                claim.and_then(|claim| link.right.noun_of(claim)).is_some_and(|noun| matches!(noun, "point" | "pt"))
                    && a.span.len() == 1;
            is_range
                || is_shift
                || is_loose
                || earns_points
                || SCORES.any(lead.before(lead.len(), 2)) && !lead.has("is|was|be")
        }
        (Operator::Divide, [a, b]) if sign_token.is("/") => {
            let is_many = link.right.value(names).is_some_and(|value| value.exact >= Exact::ONE);
            let is_share_of_something = a.number < b.number
                && b.number <= Exact::from(16)
                && is_many
                && claim.is_none_or(|claim| !claim.is_percent);
            let is_idiom = matches!(
                (a.number.to_i64(), b.number.to_i64()),
                (Some(24), Some(7 | 5 | 365)) | (Some(50), Some(50)) | (Some(20), Some(20))
            );
            let has_own_unit = b.unit.is_some() && a.unit.is_none() && a.number < b.number;
            is_share_of_something
                || is_idiom
                || has_own_unit
                || (is_loose && claim.is_none_or(|claim| !claim.is_percent))
                || lead.has("on|by|due|pressure|bp|split")
        }
        (Operator::Multiply, [a, .., b]) if sign_token.is("x|×") => {
            let is_thing = SIZED_THINGS.any(tokens.after(b.tokens.end, 2))
                || lead.is_before(lead.len(), "a|an|one|each")
                    && left.noun_of(a).is_none()
                    && left.noun_of(b).is_some();
            // "3840 x 2160 = 4K" names a resolution.
            let is_resolution = a.number >= Exact::from(1_920)
                && b.number >= Exact::from(1_080)
                && claim
                    .is_some_and(|claim| claim.scale == 1_000 && claim.is_count() && claim.number <= Exact::from(16));
            is_thing
                || is_resolution
                || (is_loose && sign.is_tight)
                || (sign.is_tight
                    && a.span.len() == 1
                    && left.value(names).is_some()
                    && lead.is_before(lead.len(), "a|an"))
        }
        _ => false,
    }
}

/// "2 pens + 3 books = $12" counts unknown prices, and "40 inches − 4 feet" may be in either unit.
fn mixes_things(link: &Link<'_, '_>) -> bool {
    let left = link.left();
    let Some(claim) = &link.right.figure else { return false };
    let is_additive = left.operators().all(|(operator, _)| matches!(operator, Operator::Add | Operator::Subtract));
    let nouns: Vec<Option<&str>> =
        left.amounts().take(8).map(|amount| left.noun_of(amount).filter(|_| !amount.is_money())).collect();
    let all_differ =
        nouns.len() > 1 && nouns.iter().all(Option::is_some) && nouns.windows(2).all(|pair| pair[0] != pair[1]);
    let outcome = link.right.noun_of(claim);
    let is_other_thing = claim.is_money()
        || (outcome.is_some()
            && !nouns.contains(&outcome)
            && !matches!(outcome, Some("total" | "people" | "item" | "animal" | "piece")));
    let only_adds = left.operators().all(|(operator, _)| operator == Operator::Add);
    let converts_money =
        left.amounts().any(|amount| amount.currency.zip(claim.currency).is_some_and(|(from, to)| from != to))
            && is_additive;
    let sum = left.amounts().map(|amount| amount.number.float()).sum::<f64>();
    let is_far = claim.is_money() || !(0.75..1.33).contains(&(claim.number.float() / sum));
    // "3 × 12 = 1 block" says what a block is.
    let defines = claim.number == Exact::ONE
        && outcome.is_some()
        && claim.unit.is_none()
        && left.operators().all(|(operator, _)| matches!(operator, Operator::Add | Operator::Multiply));
    defines
        || (only_adds
            && all_differ
            && is_other_thing
            && is_far
            && left.amounts().all(|amount| amount.unit.is_none() || !amount.is_like(claim)))
        || converts_money
}

/// "4 × 100 m = 38.2 s" and "8 GB + 256 GB = $699" name a thing, and then give its time or price.
fn describes_thing(link: &Link<'_, '_>, names: &Names) -> bool {
    let left = link.left();
    let Some((claim, value)) = link.right.figure.as_ref().zip(left.value(names)) else { return false };
    let is_other_measure = |amount: &Amount| amount.unit.is_some() && !amount.is_money() && !amount.is_like(claim);
    let only_adds = left.operators().all(|(operator, _)| operator == Operator::Add);
    let is_priced = claim.is_money() && only_adds && left.amounts().all(is_other_measure);
    let is_timed = claim.unit.is_some()
        && left.amounts().count() == 2
        && left.amounts().next().is_some_and(Amount::is_count)
        && left.amounts().last().is_some_and(|last| is_other_measure(last) && last.per.is_none());
    let is_in_megapixels = matches!(link.right.noun_of(claim), Some("mp" | "megapixel"));
    let is_far = !(0.5..2.0).contains(&(claim.value().exact.float() / value.exact.float()));
    is_far && (is_priced || is_timed || is_in_megapixels)
}

/// Whether words or a figure just before the left side may belong to it.
fn is_fragment(link: &Link<'_, '_>, names: &Names) -> bool {
    let (left, tokens) = (link.left(), link.tokens);
    let start = left.token_range().start;
    if !link.is_first || tokens[start].gap == Gap::Line && !tokens[start].is("+|-|–") {
        return false;
    }
    let lead = tokens.before(start, 4);
    // "3 boxes of 12 + 4", "2 5 + 3".
    let joins = |token: &Token<'_>| {
        token.is_word()
            && (token.is("of|at|with")
                || !is_stop_word(token)
                    && token.text().ends_with('s')
                    && !token.is("costs|earns|makes|takes|needs|gives|equals"))
    };
    let after_figure = lead.iter().rposition(Token::is_number).is_some_and(|at| {
        let between = &lead[at + 1..];
        between.iter().all(joins)
            && (between.is_empty() || between.has("of|at|with"))
            && !tokens.before(start - lead.len() + at, 1).has("step")
    });
    // A dash may be a bullet, or follow a label: "Day 1 - 3 × 4 = 12".
    let is_label = lead.last().is_some_and(|word| word.is_word() && word.is_capitalised() && !is_stop_word(word));
    let dash = left
        .symbols
        .iter()
        .take(2)
        .position(|symbol| matches!(symbol.kind, Symbol::Operator(Operator::Subtract)) && !symbol.is_tight);
    let holds_without = |dash: usize| {
        let rest = left.part(dash + 1..left.symbols.len()).value(names);
        rest.zip(link.right.value(names)).is_some_and(|(rest, right)| rest.meets(&right))
    };
    let is_spaced = |dash: usize| !tokens[left.symbols[dash].tokens.end].is_glued();
    BEGUN_IN_WORDS
        .ending_at(lead, lead.len())
        .is_some_and(|at| !lead[at].is("by|over") || lead.before(at, 1).has("divided|multiplied"))
        || after_figure
        || tokens[start].is("+")
        || dash.is_some_and(|dash| (dash == 0 || is_label) && is_spaced(dash) && holds_without(dash))
}

fn has_doubt(link: &Link<'_, '_>) -> bool {
    let sides = [link.left(), link.right];
    let is_root = matches!(link.left().symbols, [root, _] if matches!(root.kind, Symbol::Root(_)));
    // "5m + 3m = 9m" is wrong whether m is a metre or an unknown, but "4s + 16 = 20" is not.
    let has_letter = |amount: &Amount| {
        let last = &link.tokens[amount.tokens.end - 1];
        last.is_word() && last.raw.len() == 1 && last.is_glued() && !last.is("k") && amount.currency.is_none()
    };
    let amounts = || sides.iter().flat_map(|side| side.amounts());
    let adds = sides
        .iter()
        .flat_map(|side| side.operators())
        .any(|(operator, _)| matches!(operator, Operator::Add | Operator::Subtract));
    let may_be_algebra = amounts().any(has_letter)
        && amounts().any(|amount| !has_letter(amount) && amount.unit.is_none() && amount.scale == 1);
    (may_be_algebra && (adds || !link.right.amounts().any(has_letter)))
        || (!is_root && sides.iter().any(|side| side.symbols.iter().any(|symbol| symbol.is_doubtful)))
}

pub(super) fn is_lookalike(link: &Link<'_, '_>, names: &Names) -> bool {
    let (left, right, tokens) = (link.left(), link.right, link.tokens);
    let end = right.token_range().end;
    let is_comparison = matches!(link.relation, Relation::Less | Relation::Greater);
    if is_comparison {
        let around = tokens.after(left.token_range().start.saturating_sub(12), 32);
        let nouns_differ = left
            .figure
            .as_ref()
            .zip(right.figure.as_ref())
            .is_some_and(|(a, b)| a.unit.is_none() && left.noun_of(a) != right.noun_of(b) || !a.is_like(b));
        let is_named = left.figure.is_some()
            && tokens
                .before(left.token_range().start, 1)
                .iter()
                .any(|word| word.is_word() && !is_stop_word(word) && !OPENS_STATEMENT.has(word));
        if VERSIONS.any(around)
            || nouns_differ
            || is_named
            || (link.goes_on && left.figure.is_some() && right.figure.is_some())
        {
            return true;
        }
    } else if left.figure.as_ref().is_some_and(|figure| is_labelled_figure(link, figure)) {
        return true;
    }
    let next = tokens.get(end).filter(|next| next.gap != Gap::Line);
    let is_unfinished = next.is_some_and(|next| {
        next.is("plus|minus|divided|squared")
            || (next.is("less|times") && tokens.is_at(end + 1, "the|his|her|its|their|any"))
    });
    // "The largest factor of 5! is 15" is about something else than the value.
    let lead = tokens.before(left.token_range().start, 2);
    let is_about_it = lead.is_before(lead.len(), "of|and|in|to|for|than|on|with") && !lead.has("value|result|,");
    let is_loose_talk =
        link.relation == Relation::Loose && (is_about_it || next.is_some_and(|next| COMPARED.has(next)));
    is_unfinished
        || is_loose_talk
        || has_doubt(link)
        || is_compound_figure(link, names)
        || mixes_things(link)
        || describes_thing(link, names)
        || is_fragment(link, names)
}
