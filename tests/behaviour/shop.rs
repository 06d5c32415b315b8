//! A repository with one old commit, in which stories about pieces of work take place.

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::support::{Claude, Clock, DAY, Home, Repository};

/// The one that holds [`DAY`].
pub const WEEK: &[&str] = &["--since", "2026-03-09", "--until", "2026-03-15"];

pub fn at(time: &str) -> Timestamp {
    Clock::at(&format!("{DAY}T{time}:00Z")).0
}

pub fn shop(home: &Home) -> Repository<'_> {
    let repository = Repository::new(home, "shop");
    repository.write("README.md", "shop\n").commit("Start", Clock::at("2026-03-01T09:00:00Z").0);
    repository
}

/// A session that starts at this time of the day, on this branch.
pub fn session(home: &Home, repository: &Repository, id: &str, branch: &str, time: &str) -> Claude {
    let mut session = Claude::new(home, id, &repository.folder);
    session.common["gitBranch"] = json!(branch);
    session.at(&format!("{DAY}T{time}:00Z"));
    session
}

/// The agent writes a file, and it is on disk too.
pub fn write(session: &mut Claude, repository: &Repository, file: &str) {
    let content = format!("def first_line_of():\n    return 'all that is in {file}'\n");
    session.create(file, &content);
    repository.write(file, &content);
}

/// The agent writes a file and commits it.
pub fn commit(session: &mut Claude, repository: &Repository, file: &str, subject: &str) {
    write(session, repository, file);
    let printed = repository.commit(subject, session.clock.0 + jiff::SignedDuration::from_secs(15));
    session.run(&format!("git commit -am '{subject}'"), &printed, 0);
}

/// So many lines, no two alike.
pub fn code(name: &str, lines: usize) -> String {
    (0..lines).map(|line| format!("{name}_number_{line} = 1\n")).collect()
}

/// As a forge does it.
pub fn merge(repository: &Repository, branch: &str, number: u32, title: &str, time: Timestamp) {
    repository.git(&["checkout", "-q", "main"]);
    let message = format!("Merge pull request #{number} from acme/{branch}\n\n{title}");
    repository.git_at(time, &["merge", "-q", "--no-ff", branch, "-m", &message]);
}

pub fn project(home: &Home) -> Value {
    home.json(&["report", DAY])["projects"][0].take()
}

pub fn work(home: &Home) -> Value {
    project(home)["work"].take()
}

pub fn note(home: &Home, flags: &[&str]) -> String {
    home.run(&[&["report", "--format", "markdown"], flags].concat()).text()
}
