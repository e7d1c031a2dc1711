//! Seeded documents, each with one sentence that answers a query. The wording is model-written.

/// `@` stands for a subject and `#` for a number.
struct Fact {
    answer: &'static str,
    /// In the answer's words, and in others.
    query: &'static str,
    reworded: &'static str,
    /// These share words with the queries, and answer neither.
    decoys: [&'static str; 2],
}

const fn fact(answer: &'static str, query: &'static str, reworded: &'static str, decoys: [&'static str; 2]) -> Fact {
    Fact { answer, query, reworded, decoys }
}

const FACTS: [Fact; 8] = [
    fact(
        "The @ keeps its backups for # days before they are deleted.",
        "How many days does the @ keep backups?",
        "What is the retention period for snapshots of the @?",
        ["Nobody has tested the backups of the @ in recent days.", "A snapshot of the @ was shown at the review."],
    ),
    fact(
        "Hosting the @ costs # dollars a month.",
        "What does hosting the @ cost each month?",
        "How expensive is the @ to run?",
        ["Finance asked last month who approves hosting costs for the @.", "Two interns learned to run the @."],
    ),
    fact(
        "A failed disk in rack # caused the outage of the @.",
        "What caused the outage of the @?",
        "Why did the @ go down?",
        ["The outage of the @ caused a wave of complaints.", "Interest in the @ went down over the summer."],
    ),
    fact(
        "Requests to the @ time out after # seconds.",
        "After how many seconds do requests to the @ time out?",
        "How long can a client wait for the @?",
        ["Feature requests for the @ take up much of our time.", "One client had a long call about the @."],
    ),
    fact(
        "Since the reshuffle, Ms. Okafor's group of # has maintained the @.",
        "Which group maintains the @?",
        "Who is responsible for the @?",
        ["A reading group discussed how hard the @ is to maintain.", "The @ is responsible for most of our alerts."],
    ),
    fact(
        "The licence for the @ expires in # weeks.",
        "When does the licence for the @ expire?",
        "What is the deadline to renew our contract for the @?",
        ["Legal keeps a copy of the licence for the @.", "A contract designer drew the icon of the @."],
    ),
    fact(
        "At peak, the @ handles # messages a second.",
        "How many messages does the @ handle at peak?",
        "What is the maximum throughput of the @?",
        ["Error messages from the @ are hard to handle.", "The throughput chart of the @ has the wrong title."],
    ),
    fact(
        "Customer records from the @ are stored in Frankfurt, in hall #.",
        "Where does the @ store customer records?",
        "In which city is user data from the @ located?",
        ["A customer asked whether the @ records calls.", "User interviews gave little data on the @."],
    ),
];
const SUBJECTS: [&str; 8] = [
    "billing service",
    "search index",
    "mail gateway",
    "payroll system",
    "image pipeline",
    "booking portal",
    "audit ledger",
    "fleet tracker",
];
const FILLERS: [&str; 20] = [
    "The team met on Tuesday to review the roadmap for the @.",
    "Documentation for the @ was rewritten because new staff found it confusing.",
    "However, # tickets are still waiting for triage.",
    "It took # hours to agree on a name.",
    "First, the @ needs a proper staging environment.",
    "Dr. Lindqvist presented # slides on accessibility.",
    "Therefore the launch party was moved to building #.",
    "Version 2.# of the @ added a dark theme and dropped two old options.",
    "They plan to revisit the question next quarter.",
    "Importantly, the @ passed its security review with # minor findings.",
    "Lunch arrived late.",
    "About #% of those surveyed said that the @ had become easier to use.",
    "The dashboard for the @, which few people open, now loads in a separate tab.",
    "As a result, # laptops were replaced ahead of schedule.",
    "Should the @ be merged with its predecessor?",
    "Basically, the migration of the @ went as planned.",
    "A vendor offered training for # engineers, but the dates did not suit.",
    "This surprised nobody who had worked on the @.",
    "The office on floor # will be closed for painting.",
    "In summary, work on the @ continues at a steady pace.",
];

pub struct Document {
    pub sentences: Vec<String>,
    pub answer: String,
    pub query: String,
    pub reworded: String,
}

/// A linear congruential generator, so that the documents never depend on a library's version.
struct Dice(u64);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % count
    }

    fn fill(&mut self, template: &str, subject: usize) -> String {
        template.replace('@', SUBJECTS[subject % SUBJECTS.len()]).replace('#', &(2 + self.below(90)).to_string())
    }
}

fn document(dice: &mut Dice) -> Document {
    let (own, subject) = (dice.below(FACTS.len()), dice.below(SUBJECTS.len()));
    let fact = &FACTS[own];
    let mut sentences = Vec::new();
    for _ in 0..15 + dice.below(41) {
        let is_other_fact = dice.below(5) == 0;
        let other_fact = FACTS[(own + 1 + dice.below(FACTS.len() - 1)) % FACTS.len()].answer;
        let template = if is_other_fact { other_fact } else { FILLERS[dice.below(FILLERS.len())] };
        // A document is mostly about its subject, so naming that does not single out the answer.
        let about = if dice.below(3) > 0 { subject } else { dice.below(SUBJECTS.len()) };
        sentences.push(dice.fill(template, about));
    }
    let answer = dice.fill(fact.answer, subject);
    let decoys = [(fact.decoys[0], 0), (fact.decoys[1], 0), (fact.answer, 1), (fact.answer, 2)];
    let planted = decoys.map(|(template, shift)| dice.fill(template, subject + shift));
    for sentence in planted.into_iter().chain([answer.clone()]) {
        sentences.insert(dice.below(sentences.len() + 1), sentence);
    }
    Document { sentences, answer, query: dice.fill(fact.query, subject), reworded: dice.fill(fact.reworded, subject) }
}

pub fn generate(count: usize) -> Vec<Document> {
    let mut dice = Dice(1);
    (0..count).map(|_| document(&mut dice)).collect()
}
