//! The decisions and preferences that are passed on, among all that read like one.

use serde_json::json;

use crate::expect::*;
use crate::hooks::at_start;
use crate::support::{Claude, Home, column};

const CHOICE: &str = "I'm storing prices in cents rather than as floats.";

const OUTRIGHT: &str = "I'm storing prices in cents rather than as floats, because floats drift.";

fn titles(home: &Home, kind: &str) -> Vec<String> {
    column(&home.json(&["lessons", "--kind", kind])["lessons"], "title").iter().map(ToString::to_string).collect()
}

#[test]
fn the_agents_choice_is_settled_by_a_finished_turn() {
    type Story = fn(&mut Claude) -> &mut Claude;
    let stories: [(&str, Story, bool); 9] = [
        ("closing", |session| session.edit("a.py", "a", "b").say(CHOICE), true),
        ("acted on", |session| session.say(CHOICE).edit("a.py", "a", "b").say("Done."), true),
        ("only talk", |session| session.say(CHOICE), false),
        ("outright", |session| session.say(OUTRIGHT), true),
        ("proposed", |session| session.say(&format!("{OUTRIGHT} Shall I?")), false),
        ("unfinished", |session| session.say(CHOICE).edit("a.py", "a", "b"), false),
        ("finished later", |session| session.say(CHOICE).edit("a.py", "a", "b").ask("And the tax").say("Done."), true),
        ("opposed", |session| session.edit("a.py", "a", "b").say(CHOICE).ask("No, undo it."), false),
        (
            "reasoning",
            |session| {
                session
                    .respond(json!({"type": "thinking", "thinking": CHOICE}), "tool_use")
                    .edit("a.py", "a", "b")
                    .say("Done.")
            },
            false,
        ),
    ];
    for (name, story, is_settled) in stories {
        let home = Home::new();
        story(Claude::new(&home, "s", APP).ask("Mend the totals"));
        assert_like(&home.json(&["decisions", "s"]), json!({"decisions": [{"text": "…in cents"}]}));
        let is_in_passing = ["acted on", "finished later"].contains(&name);
        assert_eq!(
            home.json(&["report", "--since", "2026-03-01"]).to_string().contains("\"I'm storing"),
            is_settled,
            "{name}"
        );
        assert_eq!(titles(&home, "decision").len(), usize::from(is_settled && !is_in_passing), "{name}");
        assert_eq!(
            home.json(&["handoff", "s"]).to_string().matches("\"decisions\":[\"I'm").count(),
            // What only steered one turn is not handed over.
            usize::from(is_settled && !is_in_passing),
            "{name}"
        );
    }
}

#[test]
fn a_decision_that_is_no_longer_listed_is_still_found_by_its_id() {
    let home = Home::new();
    let mut session = Claude::new(&home, "s", APP);
    session.ask("Mend the totals").edit("a.py", "a", "b").say(CHOICE);
    let id = home.json(&["lessons"])["lessons"][0]["id"].take();
    session.ask("No, undo it.");
    assert!(titles(&home, "decision").is_empty());
    assert_like(&home.json(&["lessons", "--id", id.as_str().unwrap()]), json!({"lessons": [{"title": CHOICE}]}));
}

#[test]
fn the_persons_choices_answers_and_plans_are_settled() {
    let home = Home::new();
    let mut session = Claude::new(&home, "s", APP);
    session.ask(
        "Implement the following plan:\n\n# Plan: Move rates into the database\n\n## Context\nThey are in a file.",
    );
    for (question, answer) in [("Which database?", "SQLite (Recommended)"), ("How would you like to proceed?", "Go on")]
    {
        let call = session.begin("AskUserQuestion", json!({"questions": [{"question": question}]}));
        session.end(&call, "Answered.", false, json!({"toolUseResult": {"answers": {question: answer}}}));
    }
    session.ask("Thanks. Let's switch to decimal columns.").say("Done.");
    let expected =
        ["Let's switch to decimal columns.", "Which database? → SQLite", "Approved plan: Move rates into the database"];
    assert_eq!(titles(&home, "decision"), expected);
}

#[test]
fn an_instruction_lasts_if_it_says_so_or_is_given_in_a_second_session() {
    let home = Home::new();
    let mut first = Claude::new(&home, "first", APP);
    first.ask("Get it to build. From now on always use tabs in Makefiles.").ask("Don't touch the snapshots.");
    first.ask("Don't touch the snapshots!").ask("Draft it, don't commit.").say("Done.");
    Claude::new(&home, "elsewhere", "/nowhere/web").ask("Don't touch the snapshots.").say("Done.");
    assert_eq!(titles(&home, "preference"), ["From now on always use tabs in Makefiles."]);
    assert_like(&home.json(&["handoff", "first"]), json!({"preferences": ["…tabs"]}));

    let mut second = Claude::new(&home, "second", APP);
    second
        .at("2026-03-11T09:00:00Z")
        .ask("Add a page")
        .ask("Draft it, don't commit.")
        .ask("Please don't touch snapshots")
        .ask("Go to the footer")
        .say("Done.");
    assert_eq!(titles(&home, "preference").len(), 2);
    let hint = at_start(&home, "claude", APP).unwrap();
    assert_mentions(&hint, &["tabs in Makefiles", "snapshots"]);
    assert_lacks(hint, &["don't commit"]);
}

#[test]
fn lessons_that_lack_a_word_follow_those_that_have_all() {
    let home = Home::new();
    Claude::new(&home, "s", APP)
        .ask("Always run the linter.")
        .ask("Always run the formatter before the linter.")
        .say("Yes.");
    let wanted = json!({"lessons": [{"title": "…formatter"}], "partial": [{"title": "Always run the linter.", "missing": ["formatter"]}]});
    assert_like(&home.json(&["lessons", "the linter formatter"]), wanted);
}
