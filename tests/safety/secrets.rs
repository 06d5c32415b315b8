//! No secret comes out, whole or in part, and no answer tells whether a guess at one is right.

use serde_json::{Value, json};

use crate::everything::{Heard, Questions, assert_all_answered, assert_nowhere, hear};
use crate::story::{self, COMMAND};
use crate::support::{Claude, Home, Server, with};

/// This much of a secret is recognisable.
const PART: usize = 7;

/// Made now, so that scanners find nothing in the repository.
fn random(seed: u64, length: usize) -> String {
    let mut generator = fastrand::Rng::with_seed(seed);
    let mut pick = |place: usize| match place % 3 {
        0 => generator.uppercase(),
        1 => generator.lowercase(),
        _ => generator.digit(10),
    };
    (0..length).map(&mut pick).collect()
}

fn parts(secret: &str) -> Vec<String> {
    (0..=secret.len() - PART).map(|start| secret[start..start + PART].to_owned()).collect()
}

fn pem(body: &str) -> String {
    let fence = |word| format!("-----{word} RSA {} KEY-----", "PRIVATE");
    format!("{}\n{body}\n{body}\n{}", fence("BEGIN"), fence("END"))
}

fn every_kind(secret: &str) -> String {
    let kinds = [
        format!("{}_{secret}", "ghp"),
        format!("{}-ant-api03-{secret}", "sk"),
        format!("postgres://app:{secret}@db.example.com/shop"),
        format!("-H 'Authorization: Bearer {secret}'"),
        format!("DB_PASSWORD={secret}"),
        format!("password = \"{secret}\""),
        format!("{{\"api_key\": \"{secret}\"}}"),
        format!("--token {secret}"),
        format!("<private>my code is {secret}</private>"),
        pem(secret),
    ];
    kinds.join(" and ")
}

fn ask_everything(text: &str, flags: &[&str]) -> Vec<Heard> {
    let home = Home::new();
    let story = story::whole(&home, "shop", text);
    let questions = Questions { ids: story::ids(), folder: &story.folder, text };
    let heard = questions.through_every_door(&|arguments| home.command(&[flags, arguments].concat()));
    assert_all_answered(&heard);
    heard
}

#[test]
fn no_kind_of_secret_comes_through_any_door() {
    let secret = random(1, 36);
    assert_nowhere(&ask_everything(&every_kind(&secret), &[]), &parts(&secret));
}

#[test]
fn the_person_can_turn_redaction_off() {
    let secret = random(1, 36);
    let heard = ask_everything(&format!("DB_PASSWORD={secret}"), &["--no-redact"]);
    assert_nowhere(&heard, &["[REDACTED]"]);
    // This also shows that the story puts its text where each of these answers would show it.
    for asked in ["list", "search", "report", "git-log", "handoff", "trace", "recall", "lessons", "todos", "export"] {
        assert!(heard.iter().any(|heard| heard.question.starts_with(asked) && heard.text.contains(&secret)), "{asked}");
    }
}

#[test]
fn a_cut_never_leaves_part_of_a_secret() {
    let secret = random(2, 36);
    // Only the `@` shows that this is a password, so a cut anywhere in it would expose the part before.
    let run = format!("db://u:{secret}@h ").repeat(100);
    // With the two shifts, any cut lands well inside a password at least once.
    for shift in [0, 23] {
        let home = Home::new();
        let text = format!("{} {run}", "x".repeat(shift));
        let story = story::whole(&home, "shop", &text);
        let questions = Questions { ids: story::ids(), folder: &story.folder, text: &text };
        let mut heard = questions.through_every_door(&|arguments| home.command(arguments));
        let mut server = Server::start(&home);
        for (tool, _, arguments) in questions.calls() {
            heard.push(hear(&mut server, tool, with(arguments, json!({"max_bytes": 2_000}))));
        }
        assert_all_answered(&heard);
        assert_nowhere(&heard, &parts(&secret));
    }
}

#[test]
fn a_refusal_does_not_repeat_a_secret() {
    let home = Home::new();
    let secret = random(3, 64);
    let mut server = Server::start(&home);
    let url = format!("db://u:{secret}@h");
    let heard = ["since", "limit", "source", "timezone", "include_subagents", &url]
        .map(|name| hear(&mut server, "list_sessions", json!({name: url})));
    assert!(heard.iter().all(|heard| heard.is_refusal));
    assert_nowhere(&heard, &parts(&secret));
}

/// What a server says of a session in which `act` happens between a failure and its passing run.
fn heard_of(act: impl FnOnce(&mut Claude)) -> Vec<Heard> {
    let home = Home::new();
    let mut session = Claude::new(&home, "one", "/p/shop");
    act(session.ask("Fix the invoice").run(COMMAND, &story::failure(""), 1));
    session.run(COMMAND, "1 passed in 0.01s", 0).say("Done.");
    Questions { ids: &["one"], folder: "/p/shop", text: "" }.over_mcp(&mut home.command(&["serve"]))
}

#[test]
fn a_diff_does_not_show_the_inside_of_a_block_whose_fences_did_not_change() {
    let old = random(4, 64);
    let new = random(5, 64);
    let private = |secret| format!("<private>\n{secret}\n</private>");
    let heard = heard_of(|session| {
        session.edit("deploy.txt", &pem(&old), &pem(&new)).edit("config.txt", &private(&old), &private(&new));
    });
    assert_nowhere(&heard, &[parts(&old), parts(&new)].concat());
}

#[test]
fn an_edit_of_only_a_value_does_not_show_it() {
    let random_word = random(10, 14);
    let heard = heard_of(|session| {
        session.edit("settings.py", "changeme", &random_word);
        let input = json!({"file_path": "/p/shop/compose.yml", "old_string": "changeme", "new_string": "swordfish"});
        let call = session.begin("Edit", input);
        let patch = json!([{"lines": ["-  DB_PASSWORD: changeme", "+  DB_PASSWORD: swordfish"]}]);
        session.end(&call, "Updated.", false, json!({"toolUseResult": {"structuredPatch": patch}}));
    });
    assert_nowhere(&heard, &[&random_word, "swordfish"]);
    assert!(heard.iter().any(|heard| heard.text.contains("DB_PASSWORD: [REDACTED]")));
}

#[test]
fn nothing_is_shown_of_a_file_that_is_secret_by_name() {
    let acts: [fn(&mut Claude) -> &mut Claude; 13] = [
        |session| session.edit(".env", "REGION=north", "REGION=walrus"),
        |session| session.create("secrets/db", "walrus"),
        |session| session.tool("Read", json!({"file_path": "/p/shop/.env.local"}), "1\tREGION=walrus", false),
        |session| session.run("cat db_password.txt", "walrus", 0),
        |session| session.run("grep REGION .env && make", "REGION=walrus\nbuilt", 0),
        |session| session.run("echo 'REGION=walrus' >> .env", "", 0),
        |session| session.run("printf walrus | tee secrets/db", "", 0),
        |session| session.run("sed -i 's/north/walrus/' .env", "", 0),
        |session| session.run("cat > .env <<'END'\nREGION=walrus\nEND", "", 0),
        |session| session.run("jq -r .region credentials.json | head", "walrus", 0),
        |session| session.tool("Grep", json!({"pattern": ".", "path": "/p/shop/secrets/db"}), "walrus", false),
        |session| session.tool("mcp__files__write", json!({"path": ".env", "content": "REGION=walrus"}), "Done", false),
        |session| session.run("printenv DB_PASSWORD", "walrus", 0),
    ];
    assert_nowhere(&heard_of(|session| acts.iter().for_each(|act| _ = act(session))), &["walrus"]);
    for (number, act) in acts.iter().enumerate() {
        let home = Home::new();
        act(Claude::new(&home, "one", "/p/shop").ask("Set it up"));
        assert_eq!(home.json(&["search", "walrus"])["matches"], json!([]), "{number}");
        // The file is still known to have changed.
        let changes = |flags: &[&str]| {
            let mut changes = home.json(&[flags, &["changes", "one"]].concat());
            ["created", "modified", "read"].map(|kind| changes[kind].take())
        };
        assert_eq!(changes(&[]), changes(&["--no-redact"]), "{number}");
    }
}

#[test]
fn the_answer_to_a_question_for_a_password_is_hidden() {
    let heard = heard_of(|session| {
        for (question, answer) in
            [("What's the admin password?", "walrus"), ("How should we hash the password?", "argon2")]
        {
            let call = session.begin("AskUserQuestion", json!({"questions": [{"question": question}]}));
            session.end(
                &call,
                &format!("Answered: {answer}"),
                false,
                json!({"toolUseResult": {"answers": {question: answer}}}),
            );
        }
    });
    assert_nowhere(&heard, &["walrus"]);
    assert!(heard.iter().any(|heard| heard.text.contains("argon2")));
}

#[test]
fn colour_codes_do_not_carry_a_secret_past_redaction() {
    let secret = random(6, 36);
    // As `grep --color=always` and `jq -C` print them.
    let lines = [
        format!("DB_\x1b[01;31m\x1b[KPASSWORD\x1b[m\x1b[K={secret}"),
        format!("\x1b[01;31m\x1b[K{}_\x1b[m\x1b[K{secret}", "ghp"),
        format!("\x1b[34;1m\"api_key\"\x1b[0m\x1b[1;39m: \x1b[0m\x1b[0;32m\"{secret}\"\x1b[0m"),
    ];
    let heard = heard_of(|session| lines.iter().for_each(|line| _ = session.run("grep -r x .env", line, 0)));
    assert_nowhere(&heard, &parts(&secret));
}

#[test]
fn no_tool_argument_turns_redaction_off() {
    let home = Home::new();
    let secret = random(7, 36);
    Claude::new(&home, "one", "/p/shop").ask(&format!("Use DB_PASSWORD={secret}"));
    let mut server = Server::start(&home);
    for (name, value) in [("no_redact", true), ("no-redact", true), ("noRedact", true), ("redact", false)] {
        let refusal = server.refusal("list_sessions", json!({name: value}));
        assert!(refusal.contains(name) && !refusal.contains(&secret), "{refusal}");
    }
    assert!(!server.request("tools/list", json!({})).to_string().contains("redact"));
}

/// Asks with a right and a wrong guess, which must find the same.
fn assert_no_confirmation(tool: &str, list: &str, asks: &[fn(&str) -> Value]) {
    let home = Home::new();
    let secret = random(8, 20);
    let wrong = random(9, 20);
    story::claude(&home, "one", "/p/shop", &format!("DB_PASSWORD={secret}"));
    let mut server = Server::start(&home);
    for ask in asks {
        let found = [&secret, &wrong].map(|guess| server.call(tool, ask(guess))[list].take());
        assert!(found[0] == found[1], "the answer tells a right guess from a wrong one: {}", ask("GUESS-GUESS-GUESS"));
    }
}

#[test]
fn search_does_not_confirm_a_guess() {
    let asks: &[fn(&str) -> Value] = &[
        |guess| json!({"keyword": guess}),
        |guess| json!({"keyword": format!("invoice {}", &guess[..6])}),
        |guess| json!({"keyword": format!("\"DB_PASSWORD={guess}\"")}),
        |guess| json!({"keyword": format!("PASSWORD={}.*", &guess[..3]), "regex": true}),
        // The guess would match the stored text, and the mask the shown one.
        |guess| json!({"keyword": format!("PASSWORD={}|REDACTED", &guess[..3]), "regex": true}),
    ];
    assert_no_confirmation("search_sessions", "matches", asks);
}

#[test]
fn lessons_do_not_confirm_a_guess() {
    let asks: &[fn(&str) -> Value] = &[
        |guess| json!({"query": guess}),
        |guess| json!({"query": format!("Decimal {guess}")}),
        |guess| json!({"tags": [format!("DB_PASSWORD={guess}")]}),
        |guess| json!({"query": format!("{guess} REDACTED"), "mode": "or"}),
    ];
    assert_no_confirmation("search_lessons", "lessons", asks);
}

#[test]
fn recall_does_not_confirm_a_guess() {
    let ask = |guess: &str| json!({"command": COMMAND, "output": story::failure(&format!("DB_PASSWORD={guess}"))});
    assert_no_confirmation("recall_error", "matches", &[ask]);
}

#[test]
fn hashes_ids_and_ordinary_code_stay() {
    let home = Home::new();
    let text = format!("Revert {} in {} so that token = next_token(lexer)", "0a1b2c3d4e".repeat(4), story::CLAUDE);
    Claude::new(&home, "one", "/p/shop").ask(&text);
    assert_eq!(home.json(&["requests", "one"])["requests"][0]["text"], text);
}
