//! Times whole commands on a generated home, and checks each answer first.
//!
//! `cargo bench --bench commands -- DAYS` sets the length of the history. Every agent has one session a day.

mod common;
#[path = "../tests/support/mod.rs"]
mod support;

use std::process::Stdio;
use std::time::{Duration, Instant};

use jiff::{SignedDuration, Timestamp};
use serde_json::Value;
use support::{AGENTS, Home, MORNING, Repository};

const DEFAULT_DAYS: u32 = 90;
const TURNS: usize = 30;
const RUNS: usize = 5;
/// Only the first session has this word and this error.
const RARE_WORD: &str = "quokka";
const ERROR: &str = "error[E0425]: cannot find value `shelf_count` in this scope";

struct Job {
    name: &'static str,
    arguments: Vec<String>,
    /// A JSON pointer into the answer, and what must be there.
    expected: (&'static str, Value),
}

fn main() {
    let days = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(DEFAULT_DAYS).max(1);
    let home = Home::new();
    write_history(&home, days);
    let bytes: u64 = home.files("").iter().map(|file| file.metadata().unwrap().len()).sum();
    println!("{days} days, {} MB; the median of {RUNS} runs", bytes / 1_000_000);

    let jobs = jobs(&home, days);
    let mut times = vec![Vec::new(); jobs.len()];
    for job in &jobs {
        let answer = home.json(&job.arguments());
        assert_eq!(answer.pointer(job.expected.0), Some(&job.expected.1), "{}", job.name);
    }
    // In turns, so that a busy moment does not fall on one job alone.
    for _ in 0..RUNS {
        for (job, times) in jobs.iter().zip(&mut times) {
            times.push(job.time(&home));
        }
    }
    for (job, mut times) in jobs.iter().zip(times) {
        times.sort();
        println!("{:<24}{:>8.3} s", job.name, times[RUNS / 2].as_secs_f64());
    }
}

fn jobs(home: &Home, days: u32) -> Vec<Job> {
    let [first, last] = [0, days - 1].map(|day| morning(day).strftime("%F").to_string());
    let sessions = Value::from(days as usize * AGENTS.len());
    let first_id = Value::from((AGENTS[0].id)(1));
    let error_file = home.write("error.txt", ERROR);
    let job = |name, arguments: &[&str], pointer, value: &Value| Job {
        name,
        arguments: arguments.iter().map(|argument| argument.to_string()).collect(),
        expected: (pointer, value.clone()),
    };
    let recall = ["recall", "--command", "cargo build", "--error-file", error_file.to_str().unwrap()];
    vec![
        job("report, a day", &["report", &last], "/totals/sessions", &AGENTS.len().into()),
        job("report, all days", &["report", "--since", &first, "--until", &last], "/totals/sessions", &sessions),
        job("usage, all days", &["usage", "--since", &first, "--until", &last], "/rows/0/key", &last.as_str().into()),
        job("search, a rare word", &["search", RARE_WORD], "/matches/0/sessionId", &first_id),
        job("search, a common word", &["search", "shelf"], "/matches/0/hits/0/role", &"user".into()),
        job("recall", &recall, "/matches/0/sessionId", &first_id),
        job("list", &["list", "--limit", "1"], "/nextOffset", &1.into()),
        job("summary", &["summary", first_id.as_str().unwrap()], "/sessionId", &first_id),
        job(
            "git-log, a day",
            &["git-log", "--since", &last, "--until", &last],
            "/0/commits/0/message",
            &subject(days - 1).into(),
        ),
    ]
}

impl Job {
    fn arguments(&self) -> Vec<&str> {
        self.arguments.iter().map(String::as_str).collect()
    }

    fn time(&self, home: &Home) -> Duration {
        let started = Instant::now();
        assert!(home.command(&self.arguments()).arg("--json").stdout(Stdio::null()).status().unwrap().success());
        started.elapsed()
    }
}

fn morning(day: u32) -> Timestamp {
    MORNING.parse::<Timestamp>().unwrap() + SignedDuration::from_hours(24 * i64::from(day))
}

fn subject(day: u32) -> String {
    format!("Check the stock of day {day}")
}

fn write_history(home: &Home, days: u32) {
    let repository = Repository::new(home, "shop");
    for day in 0..days {
        for (place, agent) in AGENTS.iter().enumerate() {
            let mut session = (agent.begin)(home, day + 1, &repository.folder);
            session.clock().0 = morning(day);
            if (day, place) == (0, 0) {
                session.ask(&format!("Build the {RARE_WORD} report."));
                session.run("cargo build", ERROR, 101);
            }
            common::tell(&mut *session, TURNS);
        }
        repository
            .write("src/stock.rs", &subject(day))
            .commit(&subject(day), morning(day) + SignedDuration::from_hours(3));
    }
}
