//! Seeded mutations of every agent's records: no tool panics, and every answer is whole JSON within its budget.
//!
//! `MUTATION_SEEDS=100..2000` runs other seeds than the default ones.

use fastrand::Rng;
use rusqlite::Connection;
use serde_json::{Value, json};

use crate::everything::{Questions, hear};
use crate::process::watched;
use crate::story::{self, CLAUDE, CODEX};
use crate::support::{AGENTS, Home, Server, with};

const FOLDER: &str = "/p/shop";
const TEXT: &str = "税率 today";

fn seeds() -> std::ops::Range<u64> {
    let given = std::env::var("MUTATION_SEEDS").unwrap_or("0..8".into());
    let (first, end) = given.split_once("..").expect("FIRST..END");
    first.parse().unwrap()..end.parse().unwrap()
}

fn extreme_number(random: &mut Rng) -> Value {
    // The last two are the ends of time, in milliseconds.
    let numbers =
        json!([0, -1, u64::MAX, i64::MAX, i64::MIN, i32::MIN, 1e308, 0.5, 253402207200000_i64, -377705023201000_i64]);
    random.choice(numbers.as_array().unwrap()).unwrap().clone()
}

fn mutate(value: &mut Value, random: &mut Rng) {
    let times = ["9999-12-30T22:00:00Z", "-009999-01-02T01:59:59Z", "1970-01-01T00:00:00Z", "2026-03-09T23:59:60Z"];
    let others = json!([null, true, "", " ", "/", "..", "\u{0}", "C:\\", "😀", [], {}, [null], [[{}]], CLAUDE, CODEX]);
    match value {
        Value::Object(members) if !members.is_empty() && random.u8(..20) > 0 => {
            let key = random.choice(members.keys()).unwrap().clone();
            if random.u8(..6) == 0 { drop(members.remove(&key)) } else { mutate(&mut members[&key], random) }
        }
        Value::Array(items) if !items.is_empty() && random.u8(..10) > 0 => {
            mutate(random.choice(items.iter_mut()).unwrap(), random)
        }
        Value::Number(_) => *value = extreme_number(random),
        Value::String(text) if text.starts_with("2026-") => *text = random.choice(times).unwrap().into(),
        Value::String(text) if random.bool() => text.truncate(text.floor_char_boundary(random.usize(..=text.len()))),
        Value::String(text) if random.bool() => *text = text.repeat(random.usize(2..200)),
        _ if random.u8(..4) == 0 => *value = extreme_number(random),
        _ => *value = random.choice(others.as_array().unwrap()).unwrap().clone(),
    }
}

fn mutated(record: &str, random: &mut Rng) -> String {
    let mut value: Value = serde_json::from_str(record).unwrap();
    match random.u8(..20) {
        0 => return record[..record.floor_char_boundary(random.usize(..record.len()))].to_owned(),
        1..=9 => (0..random.u8(1..4)).for_each(|_| mutate(&mut value, random)),
        _ => {}
    }
    value.to_string()
}

fn mutate_file(path: &std::path::Path, random: &mut Rng) {
    let mut lines: Vec<String> =
        std::fs::read_to_string(path).unwrap().lines().map(|line| mutated(line, random)).collect();
    for _ in 0..3 {
        let from = random.usize(..lines.len());
        let to = random.usize(..lines.len());
        if random.bool() { lines.swap(from, to) } else { lines[to] = lines[from].clone() }
    }
    std::fs::write(path, lines.join("\n") + "\n").unwrap();
}

/// Every row that holds JSON, in whichever tables there are, and now and then a column that is of a session's header.
fn mutate_database(path: &std::path::Path, random: &mut Rng) {
    let database = Connection::open(path).unwrap();
    let tables_with = |column: &str| -> Vec<String> {
        let sql = "SELECT s.name FROM sqlite_schema s, pragma_table_info(s.name) c WHERE c.name = ?";
        database.prepare(sql).unwrap().query_map([column], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
    };
    database.execute_batch("PRAGMA synchronous = OFF; BEGIN").unwrap();
    for table in tables_with("data") {
        let mut select = database.prepare(&format!("SELECT id, data FROM {table}")).unwrap();
        let rows: Vec<(String, String)> =
            select.query_map([], |row| row.try_into()).unwrap().map(Result::unwrap).collect();
        let has_time = tables_with("time_created").contains(&table);
        for (id, data) in rows {
            let update = |column: &str, value: String| {
                database.execute(&format!("UPDATE {table} SET {column} = ? WHERE id = ?"), (value, &id)).unwrap()
            };
            update("data", mutated(&data, random));
            if has_time && random.u8(..10) == 0 {
                update("time_created", extreme_number(random).to_string());
            }
        }
    }
    for table in tables_with("parent_id") {
        let change = match random.u8(..8) {
            0 => "parent_id = id".into(),
            1 => format!("time_created = {}", extreme_number(random)),
            2 => format!("directory = {}", random.choice(["NULL", "7"]).unwrap()),
            _ => continue,
        };
        database.execute(&format!("UPDATE {table} SET {change}"), []).unwrap();
    }
    database.execute_batch("COMMIT").unwrap();
}

/// The home, and the ids of its sessions.
fn mutated_home(random: &mut Rng) -> (Home, Vec<String>) {
    let home = Home::new();
    let mut ids = Vec::new();
    for agent in AGENTS {
        let mut session = (agent.begin)(&home, random.u32(1..=2), FOLDER);
        story::tell(&mut *session, TEXT);
        ids.push(session.id().to_owned());
    }
    home.files(".jsonl").iter().for_each(|path| mutate_file(path, random));
    home.files(".db").iter().for_each(|path| mutate_database(path, random));
    (home, ids)
}

#[test]
fn no_mutation_makes_a_tool_panic_or_break_its_budget() {
    let mut asked = 0;
    let mut answered = 0;
    for seed in seeds() {
        println!("seed {seed}");
        let mut random = Rng::with_seed(seed);
        let (home, ids) = mutated_home(&mut random);
        let ids: Vec<&str> = ids.iter().map(String::as_str).collect();
        let mut calls = Questions { ids: &ids, folder: FOLDER, text: TEXT }.calls();
        for (tool, zone) in [("get_activity_report", "+14:00"), ("collect_project_sessions", "-12:00")] {
            calls.push((tool, "", json!({"since": "1900-01-01", "until": "9999-12-29", "timezone": zone})));
        }
        asked += calls.len();
        let mut server = Server::start(&home);
        for (tool, _, arguments) in &calls {
            let budget = random.usize(2_000..4_000);
            let heard = hear(&mut server, tool, with(arguments.clone(), json!({"max_bytes": budget})));
            assert!(heard.text.len() <= budget, "{}: {} bytes", heard.question, heard.text.len());
            if !heard.is_refusal {
                serde_json::from_str::<Value>(heard.text.lines().next().unwrap()).unwrap();
                answered += 1;
            }
        }
        let page = ["report", "--since=1900-01-01", "--until=9999-12-29", "--format=html"];
        for arguments in [&["export"][..], &["doctor"], &["list"], &page] {
            watched(&mut home.command(arguments), "").text();
        }
    }
    assert!(answered > asked / 2, "the mutations leave too little to read");
}
