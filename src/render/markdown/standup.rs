//! The report as a stand-up note: done, in progress, blocked.

use super::escape::inline;
use super::{Page, bullet, commit, open_item};
use crate::render::figures::joined;
use crate::render::node::Node;
use crate::render::phrases::{Clock, Standing, belongs_to, open_items, outcome, report_clock};
use crate::render::words::{Words, fill};

pub fn report(report: Node, words: &Words) -> String {
    let projects = report.items("projects");
    if projects.is_empty() {
        return String::new();
    }
    let mut page = Page::default();
    page.heading(1, &words.labelled(words.report_title(report), &words.period(report)));
    page.add(words.totals(report.get("totals")));
    for standing in [Standing::Done, Standing::InProgress, Standing::Blocked] {
        let lists = projects.iter().map(|project| project_list(*project, standing, report_clock(report), words));
        let body = joined(lists, "\n");
        page.section(words.standing(standing), if body.is_empty() { words.nothing.to_owned() } else { body });
    }
    let decisions = projects.iter().map(|project| {
        under_project(*project, project.lines("decisions").iter().map(|text| bullet(&inline(text), [])).collect())
    });
    page.section(words.decisions, joined(decisions, "\n"));
    page.finish(report, words)
}

/// A session takes its open items with it into its section, unless it is done. Commits are always done.
fn project_list(project: Node, section: Standing, clock: Clock, words: &Words) -> String {
    let sessions = project.items("sessions");
    let standing = |session: &Node| Standing::of_session(*session, project);
    let open_items = open_items(project);
    let commits = if section == Standing::Done { project.items("commits") } else { Vec::new() };
    let commit_bullet = |made: &Node| bullet(&commit(*made), []);
    let item_bullet = |item: &Node| bullet(&open_item(*item, words), []);

    let mut lines = Vec::new();
    let listed: Vec<Node> = sessions.iter().copied().filter(|session| standing(session) == section).collect();
    for session in &listed {
        let own = |item: &&Node| belongs_to(**item, *session);
        let details = match section {
            Standing::Done => commits.iter().filter(own).map(commit_bullet).collect::<Vec<_>>(),
            _ => open_items.iter().filter(own).map(item_bullet).collect(),
        };
        lines.push(bullet(&session_line(*session, project, words), details));
    }
    let unlisted = |made: &&Node| !listed.iter().any(|session| belongs_to(**made, *session));
    lines.extend(commits.iter().filter(unlisted).map(commit_bullet));
    let is_loose = |item: &&Node| {
        !sessions.iter().any(|session| belongs_to(**item, *session) && standing(session) != Standing::Done)
    };
    let is_here = |item: &&Node| Standing::of(&item.line("kind")) == section;
    lines.extend(open_items.iter().filter(is_loose).filter(is_here).map(item_bullet));
    let tests = project.get("tests");
    if tests.has("result") && Standing::of_tests(tests) == section {
        lines.push(bullet(&inline(&words.labelled(words.tests, &words.test_status(tests, clock))), []));
    }
    under_project(project, lines)
}

fn session_line(session: Node, project: Node, words: &Words) -> String {
    let status = session.line("status");
    let title = session.line("title");
    // An API failure has no open item to explain why the session is blocked.
    let title = if status == "failed" { fill(words.aside, &[&title, &words.term(&status)]) } else { title };
    inline(&words.labelled(title.trim_end_matches(['.', '。']), &outcome(session, project)))
}

fn under_project(project: Node, lines: Vec<String>) -> String {
    if lines.is_empty() { String::new() } else { bullet(&format!("**{}**", inline(&project.project_name())), lines) }
}
