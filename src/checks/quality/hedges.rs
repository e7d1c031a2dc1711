//! Hedges: the ways in which English holds back from a statement.

use crate::finding::{Finding, Rule, joined, quote};
use crate::text::{Document, Phrases, Role, Token, Tokens, Zone, is_negated};

pub(crate) const HEAVY_HEDGING: Rule = Rule::new("heavy_hedging", "Warns when over half of the sentences hedge.");

static HEDGES: Phrases = Phrases::new(
    "might|may|could|maybe|perhaps|possibly|probably|presumably|conceivably|arguably|apparently|seemingly|supposedly|allegedly|reportedly|purportedly,
     potentially|plausibly|ostensibly|hopefully|likely|unlikely|probable|improbable|plausible|conceivable|possible|putative*|tentative*|hypothetical*,
     seem+|suggest+|suggestive|guess+|suspect+|speculate+|speculative|hypothesize+|hypothesise+|presume+|reckon+|surmise+|conjecture+|suppose,
     unclear|uncertain|unsure|doubtful|debatable|questionable|whether|dunno, possibility|possibilities,
     appear+ to|that|as|not, it|this appears, look+|sound+|feel+ like|as, indicate+|imply+ that, propose+|postulate+ that, i|we ?also|therefore|would think|believe|assume|imagine|feel|expect,
     thought|believed|assumed|said|rumoured|rumored|proposed to, it|that|this ?all|really depends, depends on, to some extent|degree, in some cases|ways|situations,
     sort|kind of _, not ?entirely|quite|completely|really|totally|yet|fully|100|too|so ?% sure|certain|clear|known, don't|dont ?really know, do not ?really know,
     hard|difficult|impossible to say|tell|know, can't|cannot ?really say|tell|be ?sure|certain, no idea, who knows, as far as i|we, is|are|remain+ ?still unknown,
     remain+ to be seen|determined, can't|cannot rule|exclude, cannot be ruled|excluded, chances are, there's|is a ?good|small|slight chance, in theory, if i recall|remember",
);

/// Whether the cue from `start` to `end` has its hedging sense.
fn hedges_here(tokens: &[Token<'_>], start: usize, end: usize) -> bool {
    let word = &tokens[start];
    let next = tokens.get(end);
    let is_dated =
        next.is_some_and(Token::is_number) || (start > 0 && tokens[start - 1].is_number() && word.is_capitalised());
    match word.text() {
        _ if word.zone == Zone::Code => false,
        "may" => {
            !(is_dated
                || (word.is_capitalised() && (start > 0 || !tokens.is_at(end, "be|have|not|need|also")))
                || tokens.is_before(start, "in|of|by|until|since|last|next"))
        }
        "could" => !(tokens.is_at(end, "not|no|never|hardly|barely|you|only") || is_negated(tokens, start)),
        "possible" => {
            !tokens.before(start, 3).has("as|make|makes|made|making|all|every|best|not|where|if|wherever|whenever")
        }
        "whether" => !tokens.before(start, 2).has("check|checks|checked|checking|of|matter|on|decides|controls|verify"),
        "sort" | "kind" => tokens.is_before(start, "is|it's|was|are|i|we|that's"),
        "depends" => tokens.before(start, 2).has("it|that|answer|this"),
        "can't" | "cannot" => !tokens[start + 1..end].last().is_some_and(|last| last.is("be")),
        // "I suggest using a pool" is advice.
        "suggest" | "suggested" => tokens.is_at(end, "that") || !tokens.before(start, 2).has("i|we|i'd|we'd"),
        "guess" | "guesses" | "suspect" | "suspects" => {
            !tokens.is_before(start, "the|main|prime|usual") && !is_negated(tokens, start)
        }
        _ => true,
    }
}

/// The hedges in one sentence.
pub(crate) fn cues(tokens: &[Token<'_>]) -> impl Iterator<Item = std::ops::Range<usize>> {
    HEDGES.find_all(tokens).filter(|cue| hedges_here(tokens, cue.start, cue.end))
}

pub(crate) struct Hedging<'d> {
    pub units: usize,
    hedged: Vec<&'d [Token<'d>]>,
}

pub(crate) fn measure<'d>(document: &'d Document<'_>) -> Hedging<'d> {
    let mut hedging = Hedging { units: 0, hedged: Vec::new() };
    for sentence in document.sentences() {
        let tokens = sentence.tokens;
        let is_hedged = cues(tokens).next().is_some();
        let is_unit = if matches!(sentence.role, Role::Cell { .. }) {
            tokens.len() > 3
        } else {
            tokens.iter().any(Token::is_word)
        };
        hedging.units += usize::from(is_hedged || is_unit);
        hedging.hedged.extend(is_hedged.then_some(tokens));
    }
    hedging
}

impl Hedging<'_> {
    pub fn density(&self) -> f64 {
        self.hedged.len() as f64 / self.units.max(1) as f64
    }

    pub fn finding(&self, document: &Document<'_>) -> Option<Finding> {
        let first = self.hedged.first().filter(|_| 2 * self.hedged.len() > self.units)?;
        let examples = joined(self.hedged.iter().take(3).map(|tokens| quote(document.written(tokens))), ", ");
        let message = format!("{} of {} sentences hedge: {examples}.", self.hedged.len(), self.units);
        Some(
            HEAVY_HEDGING
                .warn(message, "State what you know plainly, and say once what is uncertain.")
                .at(first.span()),
        )
    }
}
