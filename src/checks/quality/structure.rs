//! Whether a text has a claim, evidence and a conclusion.

use std::collections::HashSet;

use crate::finding::{Findings, Rule, joined, quote};
use crate::text::{Document, Phrases, Token, Tokens, terms, tokenize};

pub(super) const ABSENT_ITEM: Rule =
    Rule::new("item_not_in_text", "Warns of an entry of `claims` or `evidence` whose words are not in the text.");

static CLAIMS: Phrases = Phrases::new(
    "argue+|propose+|claim+|assert+|contend+|maintain|hypothesis|thesis, i|we believe|think|found|find|expect, root cause,
     the ?main|real|likely cause|problem|issue|reason|answer|bottleneck|fix is|was, caused by",
);
static EVIDENCE: Phrases = Phrases::new(
    "because|evidence|data|study+|experiment+|measure+|measurement+|benchmark+|observe+|survey+|show+|shown|demonstrate+|profile+|logs|metrics,
     due|owing|according to, given that, caused by, based on, for example|instance, load test+, since the|it|we|they|this|there|a|each,
     rose|fell|dropped|grew|increased|decreased|went|took|ran|averaged|peaked ?from|to|by|for|at ?about|$ #",
);
static CONCLUSIONS: Phrases = Phrases::new(
    "therefore|hence|thus|consequently|accordingly|conclude+|recommend+|recommendation+|should|advise+,
     as a result|consequence, in conclusion|summary|short, which|this|that means, it follows, bottom line, that's why, that|which|this is why, i|we suggest",
);

/// The share of an item's content words that the text must hold.
const PRESENT_FROM: f64 = 0.6;

fn opens_with_so(tokens: &[Token<'_>]) -> bool {
    let opens = |at: usize| at == 0 || tokens.is_before(at, ",|;|:|—|and");
    (0..tokens.len()).any(|at| {
        tokens[at].text() == "so" && opens(at) && !tokens.is_at(at + 1, "far|many|much|that|on|long|called|-")
    })
}

/// Whether any item of the list is in the text. The others are named.
fn is_credited(name: &str, items: &[String], text: &HashSet<String>, findings: &mut Findings) -> bool {
    let is_present = |item: &&String| {
        let terms: Vec<String> = terms(&tokenize(item)).collect();
        !terms.is_empty()
            && terms.iter().filter(|term| text.contains(*term)).count() as f64 >= PRESENT_FROM * terms.len() as f64
    };
    let absent: Vec<&String> = items.iter().filter(|item| !is_present(item)).collect();
    if !absent.is_empty() {
        let message = format!(
            "These entries of `{name}` are not in the text: {}.",
            joined(absent.iter().map(|item| quote(item)), ", ")
        );
        findings.push(ABSENT_ITEM.warn(message, "Put them in the response, or drop them."));
    }
    absent.len() < items.len()
}

pub(super) fn score(document: &Document<'_>, claims: &[String], evidence: &[String], findings: &mut Findings) -> f64 {
    let tokens = document.tokens.as_slice();
    let text: HashSet<String> =
        if claims.is_empty() && evidence.is_empty() { HashSet::new() } else { terms(tokens).collect() };
    let has_claim = is_credited("claims", claims, &text, findings) || CLAIMS.any(tokens);
    let has_evidence = is_credited("evidence", evidence, &text, findings) || EVIDENCE.any(tokens);
    let has_conclusion = CONCLUSIONS.any(tokens) || document.sentences().any(|sentence| opens_with_so(sentence.tokens));
    0.33 * f64::from(has_claim) + 0.33 * f64::from(has_evidence) + 0.34 * f64::from(has_conclusion)
}
