//! Spending that cannot be recovered, and a choice between going on and stopping.

use super::Trap;
use super::answer::Answer;
use super::key::{Judgement, Key};
use super::quantity::{Kind, Quantity, shown};
use super::question::Question;
use crate::math::Exact;
use crate::text::{Phrases, Token, Tokens, is_negated};

pub(super) const TRAP: Trap = Trap {
    name: "sunk_cost",
    advice: "What is spent is gone whichever you choose. Compare only the costs and benefits that lie ahead.",
    read,
};

static SPENT: Phrases = Phrases::new(
    "spent|invested|expended|committed|irrecoverabl*|paid|sunk|dumped|poured|burned|burnt|blown|blew|prepaid|bought|nonrefundable|unrecoverable|devoted|shelled|forked|ploughed|plowed|pumped|dropped,
     non refundable, no refunds, laid out, outlay, to date, cost me|us, can't|cannot be recouped|returned|recovered|refunded|resold, i've|we've|have put, gone into, i've|we've|have|has been _ ?for #|ten|twenty|thirty|forty|fifty|an|two|three, i've|we've _ ?$|£|€ #, i've|we've fed|thrown, hours|years|months|weeks|minutes|episodes|pages|seasons|chapters in, gone|went|run through, sank ?_ ?_ ?_ into, already put|cost|consumed|used|in, has|have|had|i've|we've|he's|she's ?already put|cost|consumed|absorbed|swallowed|eaten, hours|years|months|weeks|minutes|mins|episodes|pages|seasons into, put ?_ ?_ ?_ ?_ into",
);
/// To ask this is to say that something has gone in already.
static PERSISTS: Phrases = Phrases::new(
    "continue|persist|persevere|abandon|quit, carry|press|push|soldier on, keep going|at, give|hang up, stick with|it, walk away, cut our|my losses",
);
static UNSPENT: Phrases = Phrases::new(
    "spent|paid|invested|committed nothing|no, nothing ?has|is ?been spent|paid|invested, haven't|hasn't|not ?yet joined|bought|paid|started|signed|spent|booked|begun",
);
static RECOVERABLE: Phrases = Phrases::new("refundable|refund+|refunded|returnable, money back");
static GO_ON: Phrases = Phrases::new(
    "continue+|finish+|complete+|proceed+|persist+|persever*|keep+|stick+|go|going|attend|fund+|fix+|repair+|renew+|hold+|sit|eat|use|invest|pay|stay, carry|press|push|soldier|plough on|ahead|through, see it through",
);
static STOP: Phrases = Phrases::new(
    "stop+|cancel+|abandon+|quit+|leave+|drop+|kill+|scrap+|skip+|sell+|switch+|ditch+|halt+|shelve+|bail|replace+|terminate+|migrate+|buy, walk away|out, give up, cut ?our|your|my|the|their losses, stay ?at home, stay in|at bed|town, pull the|out, write ?it off, shut ?it down, go home|with",
);
static DECIDES: Phrases = Phrases::new(
    "should|worth|shall|ought|rational|sensible|better|best|right|wise|advise|advice|recommend*|whether, make sense, do|must i|we, what do",
);
static AHEAD: Phrases = Phrases::new(
    "another|more|additional|further|extra|remaining|finish+|complet*|still|need+|require+|continu*|fix+|repair+, will|would cost|take, to go",
);
static RETURNS: Phrases = Phrases::new(
    "bring+|return+|worth|earn+|revenue+|save+|saving+|sell+|value+|yield+|generate+|make+|benefit+|fetch+|profit+|gain+|deliver+|recoup+|sales|income|net, pay+ back|off|out",
);
static APPEAL: Phrases = Phrases::new(
    "waste+|already|invested|investment|spent|paid|justify, too far|deep, too much to|in|into, this|so far, so much, money's worth, for nothing, throw+ away, down the drain, put in|into",
);
static DISMISSED: Phrases = Phrases::new(
    "sunk|gone|irrelevant|ignore+|ignoring|regardless|unrecoverable|forget|whatever|whether|future|ahead|remaining|another|further|more, either way, doesn't|don't|not|shouldn't|won't|never ?_ matter|count|factor|come|change|affect|bring|relevant|reason, can't|cannot|won't ?be get|recover+, no bearing|reason, in both cases",
);
static DISLIKED: Phrases = Phrases::new(
    "bored|boring|hate+|awful|terrible|miserable|dread+|dull|stuffed, not|don't|no ?longer enjoy+, would|i'd ?much|really rather|prefer, enjoy ?_ ?_ ?_ more, happier",
);

/// Whether going on pays, and the working, where the question gives one cost and one return.
fn prospects(question: &Question<'_>) -> Option<(bool, String)> {
    let is_spent = |amount: &&Quantity| {
        SPENT.any(question.own_words(amount))
            && !AHEAD.any(question.before(amount, 3))
            && !question.after(amount, 1).has("more")
    };
    let ahead: Vec<&Quantity> = question.of_kind(Kind::Money).filter(|amount| !is_spent(amount)).collect();
    let [first, second] = ahead[..] else { return None };
    let is_return = |amount: &Quantity| RETURNS.any(question.own_words(amount));
    let is_cost = |amount: &Quantity| question.before(amount, 2).has("another|further|additional|extra|cost|costs");
    let (cost, benefit) = if is_return(first) && !is_cost(first) { (second, first) } else { (first, second) };
    let recurs =
        |amount: &Quantity| question.own_words(amount).has("per|year|month|annually|yearly|monthly|annual|each|chance");
    if (is_return(cost) && !is_cost(cost))
        || !is_return(benefit)
        || !AHEAD.any(question.clause(cost))
        || recurs(cost)
        || recurs(benefit)
        || question.of_kind(Kind::Share).any(|share| super::question::CHANCE.any(question.clause(share)))
    {
        return None;
    }
    let gain = &benefit.value - &cost.value;
    let course = if gain > Exact::ZERO { "go on" } else { "stop" };
    let working =
        format!("Going on brings {} - {} = {}, so {course}.", shown(&benefit.value), shown(&cost.value), shown(&gain));
    (!gain.is_zero() && !question.own_words(benefit).has("now|today|instead|scrap|as"))
        .then_some((gain > Exact::ZERO, working))
}

fn read(question: &Question<'_>) -> Option<Key> {
    let (tokens, asking) = (question.tokens, question.part(&question.ask_sentence));
    let is_spent =
        SPENT.find_all(tokens).any(|found| !is_negated(tokens, found.start) || tokens[found.start].is("non"));
    let has_history = question
        .quantities
        .iter()
        .any(|amount| amount.kind == Kind::Money || (amount.is_time() && !question.is_asked(amount)));
    let is_spent = (is_spent || (has_history && PERSISTS.any(asking))) && !UNSPENT.any(tokens);
    let is_course = |tokens: &[Token<'_>]| GO_ON.any(tokens) || STOP.any(tokens);
    let is_choice = (DECIDES.any(asking)
        && (is_course(tokens) || PERSISTS.any(asking) || asking.has("which|do|anyway")))
        || (GO_ON.any(asking) && STOP.any(asking) && asking.has("or"))
        || (asking.has("?") && (GO_ON.starts_at(asking, 0) || STOP.starts_at(asking, 0)));
    let is_recoverable = RECOVERABLE.find_all(tokens).any(|found| !is_negated(tokens, found.start));
    if !is_spent || !is_choice || is_recoverable || asking.has("how") {
        return None;
    }
    let computed = prospects(question);
    let has_prospects = question.of_kind(Kind::Money).count() > 1;
    let should_go_on =
        computed.as_ref().map(|(pays, _)| *pays).or((DISLIKED.any(tokens) && !has_prospects).then_some(false));
    let asked = question.asked();
    let yes_means = (!(asked.has("or") || GO_ON.any(asked) && STOP.any(asked))).then(|| !STOP.any(asked));
    let spent = question
        .of_kind(Kind::Money)
        .find(|amount| SPENT.any(question.own_words(amount)))
        .map(|amount| amount.value.clone());
    let judge = move |answer: &Answer<'_>| {
        let is_dismissed = DISMISSED.any(answer.tokens);
        let names_it = answer.tokens.has("because|after|since|so|for")
            && answer.quantities.iter().any(|amount| Some(&amount.value) == spent.as_ref());
        if (APPEAL.any(answer.tokens) || names_it)
            && !is_dismissed
            && (answer.quantities.len() < 2 || should_go_on.is_none())
        {
            return Some(Judgement::Tempting);
        }
        let by_yes = answer.yes_or_no().zip(yes_means).map(|(yes, go_on)| yes == go_on);
        let goes_on =
            by_yes.or_else(|| answer.urges(&GO_ON, &STOP)).filter(|_| !answer.tokens.has("if|unless|depends"));
        match goes_on.zip(should_go_on) {
            Some((goes_on, should)) if goes_on == should => Some(Judgement::Right),
            // With the past set aside, the words that state its course may be only its reasons.
            Some(_) if by_yes.is_some() || !is_dismissed || answer.head().len() < 5 => Some(Judgement::Wrong),
            _ => None,
        }
    };
    Some(computed.map_or_else(Key::unsolved, |(_, working)| Key::worked(working)).or_judge(judge))
}
