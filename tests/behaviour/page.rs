//! `report --format html`.

use serde_json::json;

use crate::expect::*;
use crate::support::{Claude, Codex, DAY, Home};

fn page(home: &Home, window: &[&str]) -> String {
    let page = home.run(&[&["report", "--format", "html"], window].concat()).text();
    page.split_once("<body>").unwrap().1.to_owned()
}

/// What a reader sees before opening anything: of a fold, only its summary.
fn unfolded(page: &str) -> String {
    let mut seen = String::new();
    // For each fold that is open in the source, whether its summary is over.
    let mut folds: Vec<bool> = Vec::new();
    for (tag, text) in page.split('<').filter_map(|part| part.split_once('>')) {
        match tag.split(' ').next().unwrap() {
            "details" => folds.push(false),
            "/summary" => *folds.last_mut().unwrap() = true,
            "/details" => assert_eq!(folds.pop(), Some(true)),
            _ => {}
        }
        if !folds.contains(&true) {
            seen += text;
        }
    }
    seen
}

#[test]
fn work_is_shown_and_its_evidence_is_folded() {
    let home = Home::new();
    Claude::new(&home, "s", APP)
        .ask("Add a lexer for numbers")
        .create("lexer.py", "x")
        .say("The **lexer** now reads `0x1f` and other numbers.");
    let reviewer = json!({"cwd": APP, "source": {"subagent": "review"}});
    Codex::with_header(&home, 1, &format!("{DAY}T12:00:00Z"), reviewer).ask("Look for faults").say("There are none.");
    let page = page(&home, &[DAY]);
    assert_mentions(unfolded(&page), &["Add a lexer for numbers", "The lexer now reads", "1 automated review"]);
    assert_lacks(unfolded(&page), &["lexer.py", "Look for faults"]);
    assert_mentions(&page, &["lexer.py", "Look for faults", "<code>0x1f</code>"]);
    assert_lacks(&page, &["**"]);
}

#[test]
fn a_long_period_folds_its_lesser_work_and_loses_none() {
    let home = Home::new();
    let titles: Vec<String> = (1..=28).map(|day| format!("Add the importer for warehouse {day:02}")).collect();
    for (day, title) in (1..).zip(&titles) {
        let mut session = Claude::new(&home, &format!("s{day}"), APP);
        session.at(&format!("2026-02-{day:02}T10:00:00Z")).ask(title).create(&format!("{day}.py"), "x").say("Done.");
    }
    let page = page(&home, &["2026-02"]);
    let seen = unfolded(&page);
    assert_mentions(&seen, &["February 2026", "and 20 other changes"]);
    assert_eq!(titles.iter().filter(|title| seen.contains(*title)).count(), 8);
    assert_eq!(page.matches("class=\"piece\"").count(), titles.len());
}
