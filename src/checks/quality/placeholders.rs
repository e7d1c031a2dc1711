//! Text that is well formed and says nothing: unfilled slots, filler, stock sentences, or the prompt again.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::finding::{Finding, Rule, counted, joined, quote};
use crate::text::{Document, Phrases, Role, Token, Tokens, Zone, is_stop_word, stem, terms, tokenize};

pub(crate) const PLACEHOLDER: Rule = Rule::new(
    "placeholder_content",
    "Blocks an answer that is mostly unfilled slots, filler, stock sentences around a repeated topic, or its `prompt` \
     again. Warns of a stray slot. A template that the prompt asks for is fine.",
);

static ASKS_FOR_TEMPLATE: Phrases = Phrases::new(
    "template+|placeholder+|boilerplate|skeleton|scaffold|blanks|lorem|dummy|mockup, fill ?_ in|out, form letter, mail merge, filler text",
);
static ASKS_TO_REWORD: Phrases = Phrases::new(
    "rephrase|reword|rewrite|paraphrase|repeat|restate|proofread|correct|edit|translate|summarise|summarize|shorten|quote|format|fix|convert|extract|capitalize|capitalise",
);
static SLOT_WORDS: Phrases = Phrases::new(
    "insert|your|enter|add|describe|name|date|time|amount|number|title|company|address|email|phone|placeholder|topic|detail+|description|here|reason|link|url|value,
     product|customer|client|recipient|sender|location|city|summary|overview|list|specify|explain|provide|fill|text|content|goal+|benefit+|price|item|owner|role|position,
     metric|deadline|feature|action|result|example|x|y|xx|xxx|todo|tbd|team|project|step|point|issue|solution|percent*|figure|period|quarter|year|budget|risk+",
);
static UNFILLED: Phrases = Phrases::new(
    "tbd|tba|tbc|todo|fixme|xxx|xxxx, to be determined|added|written|filled|completed, goes here, coming soon, placeholder text|content",
);
static FILLER: Phrases = Phrases::new(
    "lorem|ipsum|dolor|amet|consectetur|adipiscing|elit|eiusmod|tempor|incididunt|labore|dolore|aliqua|veniam|nostrud|ullamco|blah|asdf*|qwerty|yada, sample|dummy|filler text",
);
/// Words that fit any topic.
static STOCK: Phrases = Phrases::new(
    "important|importance|importantly|essential|crucial|vital|key|critical|significant*|complex|complexity|multifaceted|nuanced|interesting|fascinating|relevant|valuable|useful,
     topic+|subject+|area+|aspect+|factor+|consideration+|consider+|thing+|issue+|matter+|element+|point+|dimension+|angle+|facet+|perspective+|viewpoint+|approach+|way+|option+,
     many|various|several|numerous|different|multiple|range|variety|wide|number|lot|certain|overall|general*|ultimately|finally|first*|second*|third*|next|lastly|additionally|furthermore|moreover|however|therefore,
     advantage+|disadvantage+|pros|cons|benefit+|drawback+|challenge+|opportunity+|strength+|weakness+|implication+|tradeoff+|trade|offs|best|practice+|role+|play+|impact+,
     conclusion+|conclude+|summary|summarize+|summarise+|careful*|thorough*|deep*|attention|thought+|think+|require+|need+|depend+|vary+|situation+|context+|circumstance+|case+,
     understand+|understanding|analysis|analyse+|analyze+|examine+|explore+|evaluate+|assess+|assessment|evaluation|identify+|review+|reflect+|weigh+|synthesize+|synthesise+|synthesis|define+|gather+,
     insight+|finding+|information|evidence|problem+|question+|answer+|solution+|result+|outcome+|step+|stage+|phase+|process+|begin+|start+|look+|take+|come+|keep+|mind|note+|worth,
     follow+|involve+|account|today|today's|world|modern|success*|right|good|well|clear*|proper*|effective*|appropriate*|informed|decision+|make+|made|one|it's|base+|relate+|regarding,
     break+|down|component+|part+|core|main|underlying|initial|final|draw+|reach+|form+|develop+|hypothesis|alternative+|possible|potential|complete+|further|balance+|comprehensive*|continue+|evolve+|remain+|help+|get+|go,
     observation+|notice+|concern+|pattern+|verdict|clarify+|goal+|objective+|constraint+|criteria|recommendation+|assumption+|takeaway+|theme+|path+|scope|framing|brainstorm+",
);
static ECHOING: Phrases = Phrases::new(
    "ask+|question+|want+|know|wonder+|like|request+|understand+|great|good|interesting|sure|okay|ok|asked|looking|curious|interested|seems|sounds|essentially|basically|words|clarify|restate|say+|mean+|query|need+|thanks|thank|important|excellent|common|topic|regarding|happy|glad",
);

/// The end of the slot that opens at `at`: `[Your Name]`, `{{date}}`, `<insert link>` or `____`.
fn slot_at(tokens: &[Token<'_>], at: usize) -> Option<usize> {
    let open = &tokens[at];
    if open.zone != Zone::Prose {
        return None;
    }
    if open.is("_") {
        let length = tokens[at..].iter().take_while(|token| token.is("_")).count();
        return (length >= 3).then_some(at + length);
    }
    let close = match open.text() {
        "[" => "]",
        "{" => "}",
        "<" => ">",
        // "Blocks empty or placeholder text" speaks of a slot, and is not one.
        "placeholder"
            if at > 0 && tokens[at - 1].is_word() && !open.is_capitalised() && !tokens.is_before(at, "is|some") =>
        {
            return None;
        }
        "todo" if open.raw != "TODO" => return None,
        _ => return UNFILLED.at(tokens, at),
    };
    let inside = tokens.after(at + 1, 14).split(|token| token.is(close)).next()?;
    let end = at + 2 + inside.len();
    let is_index = at > 0 && open.is_glued() && tokens[at - 1].is_wordlike();
    let words = || inside.iter().filter(|token| token.is_word());
    let is_named = SLOT_WORDS.any(inside) || words().any(|word| word.raw.contains('_')) || inside.is_at(0, "{");
    let is_titled = open.is("[")
        && inside.len() <= 4
        && inside.iter().all(|word| word.is_word() && word.raw.len() > 3)
        && !inside.has("optional|required|note|warning|info|error|done|edit|source|citation|deprecated|debug|warn");
    let is_tag = open.is("<")
        && (inside.len() == 1 && !inside[0].raw.contains('_') && !inside.has("name|date|amount")
            || inside.has("=|/")
            || !inside.first().is_some_and(Token::is_glued));
    (tokens.is_at(end - 1, close)
        && !is_index
        && !is_tag
        && words().next().is_some()
        && !inside.has("\"|=")
        && (is_named || is_titled))
        .then_some(end)
}

fn slots(tokens: &[Token<'_>]) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut at = 0;
    while at < tokens.len() {
        let end = slot_at(tokens, at);
        found.extend(end.map(|end| at..end));
        at = end.unwrap_or(at + 1);
    }
    found
}

fn is_content(token: &Token<'_>) -> bool {
    token.is_wordlike() && !is_stop_word(token)
}

fn unfilled(document: &Document<'_>) -> Option<Finding> {
    /// Slots are "most" of an answer when they outweigh its other content words this far.
    const WORDS_PER_SLOT: usize = 4;
    let tokens = document.tokens.as_slice();
    let filler = FILLER.find_all(tokens).filter(|found| tokens[found.start].zone == Zone::Prose).count();
    let slots = slots(tokens);
    if slots.is_empty() && filler < 2 {
        return None;
    }
    let in_slots: usize =
        slots.iter().map(|slot| tokens[slot.clone()].iter().filter(|token| is_content(token)).count()).sum();
    let real = tokens.iter().filter(|token| is_content(token)).count() - in_slots;
    if filler >= 2 && filler * 6 >= real {
        let place = FILLER.find(tokens).map(|found| tokens[found].span()).unwrap_or_default();
        return Some(PLACEHOLDER.block("The answer is filler text.", "Write the real answer.").at(place));
    }
    let first = tokens[slots.first()?.clone()].span();
    let named = joined(slots.iter().map(|slot| quote(document.written(&tokens[slot.clone()]))), ", ");
    let is_mostly_slots = real <= WORDS_PER_SLOT * slots.len() && (slots.len() >= 3 || real <= slots.len());
    let word = if is_mostly_slots { Rule::block } else { Rule::warn };
    let message = format!("The answer has {}: {named}.", counted(slots.len(), "unfilled slot"));
    Some(word(PLACEHOLDER, message, "Fill each in, or say what you do not know.").at(first))
}

/// Sentences that hold nothing but stock words and one repeated topic.
fn stock(document: &Document<'_>) -> Option<Finding> {
    /// Enough to judge by. A long answer with any substance shows it early.
    const SENTENCES: usize = 40;
    let sentences: Vec<&[Token<'_>]> = document
        .sentences()
        .filter(|sentence| !matches!(sentence.role, Role::Cell { .. } | Role::Heading) && sentence.tokens.len() > 3)
        .map(|sentence| sentence.tokens)
        .collect();
    let (stock_words, content) = sentences
        .iter()
        .take(SENTENCES)
        .flat_map(|tokens| tokens.iter())
        .filter(|token| token.is_word() && is_content(token))
        .fold((0, 0), |(stock, all), token| (stock + usize::from(STOCK.has(token)), all + 1));
    if sentences.len() < 3 || stock_words * 5 < content {
        return None;
    }
    let own = |tokens: &&[Token<'_>]| -> HashSet<String> {
        let is_numbering = |at: usize| tokens[at].is_number() && tokens.is_before(at, "step|stage|phase|thought");
        (0..tokens.len())
            .filter(|&at| is_content(&tokens[at]) && !STOCK.has(&tokens[at]) && !is_numbering(at))
            .map(|at| stem(tokens[at].text()))
            .collect()
    };
    let said: Vec<HashSet<String>> = sentences.iter().map(own).collect();
    let mut counts: HashMap<&str, usize> = HashMap::new();
    said.iter().flatten().for_each(|term| *counts.entry(term).or_default() += 1);
    let is_topic = |term: &str| counts[term] >= 3.min(sentences.len() - 1) && 5 * counts[term] >= 2 * sentences.len();
    let fresh = |terms: &HashSet<String>| terms.iter().filter(|term| !is_topic(term)).count();
    let is_empty = |(terms, tokens): (&HashSet<String>, &&[Token<'_>])| {
        fresh(terms) <= 2 && fresh(terms) < tokens.iter().filter(|token| STOCK.has(token)).count()
    };
    let empty = said.iter().zip(&sentences).filter(|pair| is_empty(*pair)).count();
    let has_topic = counts.keys().any(|term| is_topic(term));
    let is_hollow = has_topic
        && 4 * empty >= 3 * sentences.len()
        && said.iter().map(fresh).sum::<usize>() <= sentences.len() * 5 / 4;
    let message = format!(
        "{empty} of {} sentences only wrap the topic in stock phrases that would fit any other.",
        sentences.len()
    );
    is_hollow.then(|| {
        PLACEHOLDER
            .block(message, "Say something that is true of this topic alone: a cause, a figure, a step.")
            .at(sentences[0].span())
    })
}

fn restated(document: &Document<'_>, prompt: &[Token<'_>]) -> Option<Finding> {
    let asked: HashSet<String> = terms(prompt).collect();
    let content = || document.tokens.iter().filter(|token| is_content(token) && !ECHOING.has(token));
    let is_echo = content().all(|token| asked.contains(&stem(token.text())));
    let repeated: HashSet<String> = is_echo.then(|| content().map(|token| stem(token.text())).collect())?;
    // "Yes, the job fails after the upgrade" and "Postgres is faster" answer in the question's own words.
    let is_question_again =
        ECHOING.any(&document.tokens) || document.sentences().all(|sentence| sentence.is_question());
    let may_be_answer = document.tokens.has("yes|no|not") && !prompt.has("not")
        || prompt.has("or|which")
        || prompt.is_at(0, "is|are|does|do|can|did|will|should");
    let is_restated = repeated.len() >= 2
        && 2 * repeated.len() >= asked.len()
        && (is_question_again || !may_be_answer)
        && !ASKS_TO_REWORD.any(prompt.after(0, 12));
    is_restated.then(|| {
        PLACEHOLDER
            .block("The answer only restates the prompt.", "Answer it, or say what you would need to know.")
            .at(document.tokens.after(0, 12).span())
    })
}

pub(crate) fn check(document: &Document<'_>, prompt: Option<&str>) -> Option<Finding> {
    let prompt = tokenize(prompt.unwrap_or_default());
    let wants_template = ASKS_FOR_TEMPLATE.affirmed(&prompt);
    let unfilled = if wants_template { None } else { unfilled(document) };
    if unfilled.as_ref().is_some_and(Finding::blocks) || wants_template {
        return unfilled;
    }
    stock(document).or_else(|| restated(document, &prompt)).or(unfilled)
}
