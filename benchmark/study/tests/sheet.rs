//! The blind sheet, out and back in.

use super::endpoint::Endpoint;
use super::{Desk, critic, critique_pack};

/// A recording of one prompt, and the rows of its sheet.
fn exported() -> (Desk, Vec<Vec<String>>) {
    let desk = Desk::new();
    desk.record_pack(&Endpoint::start(|request, _| critic(request)), &critique_pack(&["apt"]), &[]).unwrap();
    desk.run(&[&["sheet", &desk.path("tape"), "--out", &desk.path("sheet.csv")]]).unwrap();
    let mut sheet = csv::ReaderBuilder::new().has_headers(false).from_path(desk.path("sheet.csv")).unwrap();
    (desk, sheet.deserialize().map(Result::unwrap).collect())
}

/// Gives 3 to the revision with tools, 2 to the one without, and 1 to the rest.
fn fill(desk: &Desk, rows: &[Vec<String>], delimiter: u8) -> String {
    let mut sheet = csv::WriterBuilder::new().delimiter(delimiter).from_path(desk.path("scores.csv")).unwrap();
    sheet.write_record(&rows[0]).unwrap();
    for row in &rows[1..] {
        let mark = [("Mended", "3"), ("Reworded", "2")]
            .iter()
            .find(|(word, _)| row[2].contains(word))
            .map_or("1", |(_, mark)| mark);
        sheet.write_record(row[..3].iter().map(String::as_str).chain([mark; 5])).unwrap();
    }
    sheet.flush().unwrap();
    desk.path("scores.csv")
}

#[test]
fn the_sheet_is_blind_holds_no_formula_and_is_never_overwritten() {
    let (desk, rows) = exported();
    assert_eq!(rows.len(), 1 + 3, "three stages gave one text, which is scored once");
    assert!(["baseline", "revised", "script\""].iter().all(|word| !desk.read("sheet.csv").contains(word)));
    assert!(rows.iter().any(|row| row[2].starts_with("'=HYPERLINK")));
    assert!(desk.run(&[&["sheet", &desk.path("tape"), "--out", &desk.path("sheet.csv")]]).is_err());
}

#[test]
fn scores_give_the_deltas_and_gaps_however_the_sheet_was_saved() {
    let (desk, rows) = exported();
    for delimiter in [b',', b';', b'\t'] {
        let path = fill(&desk, &rows, delimiter);
        if delimiter == b'\t' {
            let wide: Vec<u8> =
                format!("\u{feff}{}", desk.read("scores.csv")).encode_utf16().flat_map(u16::to_le_bytes).collect();
            std::fs::write(&path, wide).unwrap();
        }
        let outcome = desk.replay(&["--scores", &path]).unwrap();
        let names = [
            "score_delta.critique_revised",
            "score_delta.plain_revised",
            "confidence_gap.critique_initial",
            "confidence_gap.critique_revised",
        ];
        assert_eq!(names.map(|name| outcome.mean(name)), [0.6667, 0.3333, 56.6667, -40.0]);
    }
}

#[test]
fn a_bad_score_is_named_by_row_and_column() {
    let (desk, rows) = exported();
    let path = fill(&desk, &rows, b',');
    std::fs::write(&path, desk.read("scores.csv").replace("3,3,3,3,3", "3,3,4,3,3")).unwrap();
    let error = desk.replay(&["--scores", &path]).err().unwrap();
    assert!(error.contains(", row ") && error.contains("tradeoff_honesty"), "{error}");
}
