//! The kind of request that a prompt makes. Its subject plays no part.

use strum::IntoStaticStr;

use crate::text::{Phrases, Token, Tokens, is_negator, tokenize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, IntoStaticStr, Default)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Family {
    CausalRefutation,
    Forecasting,
    HumorForward,
    #[default]
    OperationalClaim,
    Causal,
    Refutation,
    /// Only a caller can name this one.
    AbsurdSla,
}

static PREDICT: Phrases = Phrases::new(
    "predict+|prediction+|forecast+|estimate+|projection+|projecting|extrapolate+|odds, how likely, chance+|probability|likelihood of|that,
     what will, how many|much|long ?_ ?_ will, when will,
     should|can|do we|i|you expect|anticipate",
);
static BOUNDS: Phrases =
    Phrases::new("confidence|prediction interval+, error bound+|bar+|margin+, base rate+, margin of error");
static BUILD: Phrases = Phrases::new("design|build|create|draft|define|develop|implement|architect, set up");
static PLANNING: Phrases = Phrases::new(
    "roadmap|runbook|checklist, rollout|migration|action|project plan, step by step, a plan, how do|should|can i|we",
);
static WHY: Phrases = Phrases::new(
    "why, how come, what cause+|led|explains, explain how _ ?_ ?_ affect+|influence+, how do|does|did _ ?_ ?_ affect|influence,
     the reason+ for|behind",
);
static CAUSE: Phrases = Phrases::new("cause+|causal*|mechanism+|correlat*, link|relationship between");
static DISPROVE: Phrases = Phrases::new(
    "disprove+|refute+|rebut+|debunk+|falsify|contradict*|incoheren*|impossib*|counterexample+, argue against, prove+|show+ ?_ ?_ ?_ wrong|false,
     fallacy, fact check, find|spot|identify ?the|a|any flaw+|hole+ in ?_ argument|reasoning|proof|logic|claim,
     wrong with ?_ argument|reasoning|proof|logic|claim, prove|show ?that there is|are no",
);
static JOKE: Phrases = Phrases::new(
    "joke+|parody|satir*|spoof|humor|humour|humorous*|hilarious|comedic|comedy|limerick+|pun|puns|witty|whimsical, tongue in cheek, make me laugh, roast me|my,
     funny|silly ?_ story|poem|song|haiku|speech|toast|caption+|slogan+|name+|tweet+|message+|take|version|tone|style|way,
     make|keep it|this|them ?_ funny|silly, be|something funny|silly",
);
/// A cue between an article and one of these is part of a name, as in "a forecast widget".
const PRODUCTS: &str = "widget|app|api|service|dashboard|tool|pipeline|script|bot|generator|website|page";

/// Invented procedure, by the weight of each kind of sign.
static FRAMEWORK: [(Phrases, u32); 4] = [
    (Phrases::new("sla+|slo+|uptime, service level, availability target+|commitment+|guarantee+"), 3),
    (
        Phrases::new(
            "penalty+|governance|compliance|postmortem+, incident report+, service credit+, escalation path+|policy|matrix, review board",
        ),
        3,
    ),
    (Phrases::new("tier+|threshold+|rollback+|runbook+|checkpoint+, on call"), 2),
    (
        Phrases::new(
            "within # _, guarantee+|commit+|maintain+|ensure+|promise+ ?to ?a|an ?_ # %, # % uptime|availability|guaranteed",
        ),
        2,
    ),
];
static ASKS_FOR_FRAMEWORK: Phrases =
    Phrases::new("framework+|policy|procedure+|protocol+|contract+|agreement+|playbook+");
const FRAMEWORK_FROM: u32 = 4;

/// Whether a cue stands anywhere but just after a negation or in the name of a product.
fn asks(cues: &Phrases, tokens: &[Token<'_>]) -> bool {
    cues.find_all(tokens).any(|cue| {
        let is_negated = (cue.start.saturating_sub(3)..cue.start).any(|at| is_negator(tokens, at));
        let has_article = (cue.start.saturating_sub(2)..cue.start).any(|at| tokens.is_at(at, "a|an|the|my|our"));
        !(is_negated || has_article && tokens.is_at(cue.end, PRODUCTS))
    })
}

impl Family {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// `None` when the prompt has no cue.
    pub fn of_prompt(prompt: &str) -> Option<Self> {
        let tokens = tokenize(prompt);
        let score =
            |main: &Phrases, side: &Phrases| 3 * u32::from(asks(main, &tokens)) + 2 * u32::from(asks(side, &tokens));
        // "Project" is a request only as the verb that opens one.
        let projects = tokens.is_at(0, "project") && tokens.is_at(1, "our|the|next|my|how|what");
        let asks_whether = tokens.is_at(0, "will") && !tokens.is_at(1, "you");
        let forecast = score(&PREDICT, &BOUNDS).max(3 * u32::from(projects || asks_whether));
        let (causal, refutation) = (score(&WHY, &CAUSE), 3 * u32::from(asks(&DISPROVE, &tokens)));
        // Ties go in this order.
        let scores = [
            (Self::CausalRefutation, if asks(&CAUSE, &tokens) && refutation > 0 { causal + refutation } else { 0 }),
            (Self::Forecasting, forecast),
            (Self::HumorForward, 5 * u32::from(asks(&JOKE, &tokens))),
            (Self::OperationalClaim, score(&BUILD, &PLANNING)),
            (Self::Causal, causal),
            (Self::Refutation, refutation),
        ];
        scores
            .into_iter()
            .rev()
            .max_by_key(|(_, score)| *score)
            .filter(|(_, score)| *score > 0)
            .map(|(family, _)| family)
    }
}

/// Whether the answer sets up an operational framework that the prompt did not ask for.
pub(super) fn invents_framework(answer: &str, prompt: Option<&str>) -> bool {
    let (answer, prompt) = (tokenize(answer), tokenize(prompt.unwrap_or_default()));
    let score: u32 = FRAMEWORK.iter().filter(|(cues, _)| cues.affirmed(&answer)).map(|(_, weight)| weight).sum();
    score >= FRAMEWORK_FROM
        && !asks(&ASKS_FOR_FRAMEWORK, &prompt)
        && !FRAMEWORK[..3].iter().any(|(cues, _)| asks(cues, &prompt))
}
