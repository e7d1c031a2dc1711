//! What must hold for any input, tried on generated input.

use std::cell::RefCell;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::json;

use super::pad::{Pad, text};
use crate::common::items;

const PIECES: &[&str] = &[
    "x",
    "2",
    "0",
    "1/3",
    "9^9^9",
    " ",
    " ",
    ". ",
    ", ",
    "\n",
    "\n\n",
    "=",
    "+",
    "-",
    "*",
    "/",
    "^",
    "(",
    ")",
    "[",
    "{",
    "'",
    "\"",
    "`",
    "```\n",
    "$",
    "|",
    "- ",
    "# ",
    "é",
    "。",
    "缓存",
    "²",
    "√",
    "\\frac",
    "d/dx ",
    "if ",
    "so ",
    "all ",
    "not ",
    "It ",
    "Well, ",
    "basically ",
    "Dr. ",
    "while true:",
    "The cache holds a great many small files",
    "total ",
    "more than ",
    "%",
    "?",
];

/// Tries `test` on one server, with the same cases in every run.
fn check<S: Strategy>(cases: u32, strategy: S, test: impl Fn(&mut Pad, S::Value)) {
    let pad = RefCell::new(Pad::start());
    let config = Config {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&strategy, |value| {
        test(&mut pad.borrow_mut(), value);
        Ok(())
    });
    outcome.unwrap();
}

fn noise(most: usize) -> impl Strategy<Value = String> {
    vec(select(PIECES), 0..most).prop_map(|pieces| pieces.concat())
}

/// A formula, and its value at x = 1.37 and y = -2.91. That is NaN if any part of it is undefined.
fn formula() -> impl Strategy<Value = (String, f64)> {
    let leaves =
        [("x", 1.37_f64), ("x", 1.37), ("y", -2.91), ("0", 0.0), ("1", 1.0), ("2", 2.0), ("6", 6.0), ("3x", 4.11)];
    let leaf = select(leaves.to_vec()).prop_map(|(text, value)| (text.to_owned(), value));
    leaf.prop_recursive(3, 10, 2, |part| {
        (part.clone(), part, 0..6, 0..4).prop_map(|((a, one), (b, other), sign, power)| match sign {
            0 => (format!("({a} + {b})"), one + other),
            1 => (format!("({a} - {b})"), one - other),
            2 => (format!("({a} * {b})"), one * other),
            3 => (format!("(({a}) / ({b}))"), if other.abs() < 1e-9 { f64::NAN } else { one / other }),
            4 => (format!("(-{a})"), -one),
            _ => (format!("(({a})^{power})"), if one.abs() > 1e-9 { one.powi(power) } else { f64::NAN }),
        })
    })
}

/// Reads a printed formula at the same point, with none of the program's code.
struct Reader<'a>(&'a str);

impl Reader<'_> {
    fn eat(&mut self, sign: &str) -> bool {
        self.0.strip_prefix(sign).map(|rest| self.0 = rest).is_some()
    }

    fn sum(&mut self) -> f64 {
        let mut value = self.product();
        loop {
            if self.eat(" + ") {
                value += self.product();
            } else if self.eat(" - ") {
                value -= self.product();
            } else {
                return value;
            }
        }
    }

    fn product(&mut self) -> f64 {
        let mut value = self.power();
        loop {
            if self.eat("/") {
                value /= self.power();
            } else if self.eat(" * ") || self.0.starts_with(['x', 'y', '(']) {
                value *= self.power();
            } else {
                return value;
            }
        }
    }

    fn power(&mut self) -> f64 {
        let base = if self.eat("-") {
            return -self.power();
        } else if self.eat("x") {
            1.37
        } else if self.eat("y") {
            -2.91
        } else if self.eat("(") {
            let inner = self.sum();
            assert!(self.eat(")"), "unclosed at {}", self.0);
            inner
        } else {
            let (digits, rest) = self.0.split_at(self.0.bytes().take_while(u8::is_ascii_digit).count());
            self.0 = rest;
            digits.parse().unwrap()
        };
        if self.eat("^") { base.powf(self.power()) } else { base }
    }
}

#[test]
fn every_hint_keeps_the_value_and_reads_back() {
    check(400, formula().prop_filter("undefined", |(_, value)| value.is_finite()), |pad, (formula, value)| {
        let hints = pad.hints(&formula);
        assert_eq!(hints["success"], true, "{formula}");
        for step in items(&hints["steps"]) {
            let mut reader = Reader(text(&step["to"]));
            let after = reader.sum();
            assert!(
                reader.0.is_empty() && (after - value).abs() <= 1e-6 * value.abs().max(1.0),
                "{step}: {after}, not {value}"
            );
            assert_eq!(pad.hints(text(&step["to"]))["success"], true, "{step}");
        }
    });
}

#[test]
fn every_correction_passes_mistakes() {
    let corrections = RefCell::new(0);
    check(400, (formula(), formula()), |pad, ((left, _), (right, _))| {
        let found = pad.mistakes(&format!("{left} simplifies to {right}"));
        for corrected in items(&found["mistakes"]).iter().filter_map(|mistake| mistake["corrected_step"].as_str()) {
            *corrections.borrow_mut() += 1;
            assert_eq!(pad.mistakes(&format!("For all x, {corrected}"))["mistakes"], json!([]), "{corrected}");
        }
    });
    assert!(corrections.into_inner() > 50);
}

#[test]
fn compress_never_exceeds_max_tokens() {
    check(200, (noise(400), noise(5), 50..90_usize, any::<bool>()), |pad, (context, query, most, switch)| {
        let arguments = json!({"context": context, "query": query, "max_tokens": most, "remove_fillers": switch});
        let result = pad.tool("compress", arguments);
        assert!(text(&result["compressed"]).chars().count() <= 4 * most, "{result}");
    });
}

/// Sends `noise` through everything that reads text. `Pad` fails on a refusal or a result outside its schema.
fn assert_answered(pad: &mut Pad, noise: &str) {
    let short: String = noise.chars().take(10_000).collect();
    let step = json!({"question": noise, "thought": noise, "verify": true, "local_compute": true, "compress": true});
    for (operation, arguments, field) in [
        ("step", step, "stepping_guidance"),
        ("challenge", json!({"target_claim": short}), "challenge_result"),
        ("spot_check", json!({"question": short, "answer": noise}), "spot_check_result"),
        ("hint", json!({"expression": short, "reveal_count": 50}), "hint_result"),
        ("augment", json!({"text": noise}), "augmented_text"),
    ] {
        assert!(pad.run(operation, arguments).get(field).is_some(), "{operation}");
    }
}

#[test]
fn any_text_is_answered() {
    check(200, noise(40).prop_filter("blank", |noise| !noise.trim().is_empty()), |pad, noise| {
        assert_answered(pad, &noise)
    });
}

#[test]
fn the_largest_texts_are_answered() {
    let mut pad = Pad::start();
    for pattern in ["(", "x^", "If a then b, so (x + 1)^2 = x^2 + 1 and 2 + 2 = 5. "] {
        assert_answered(&mut pad, &pattern.chars().cycle().take(100_000).collect::<String>());
    }
}
