//! An output as people pass it on: fenced, quoted, indented, or copied from a CI log.

use super::pattern;

/// A time, as GitHub Actions, GitLab, Jenkins and `docker logs -t` put it before each line.
const TIME: &str = "#-#-#T#:#:#% || [#-#-#T#:#:#%] || [#:#:#]";

/// The text without what stands before every line of it.
pub fn as_printed(pasted: &str) -> String {
    let unfenced = pasted.lines().filter(|line| !line.trim_start().starts_with("```"));
    let mut lines: Vec<&str> = unfenced.map(without_time).collect();
    let is_written = |line: &&&str| !line.trim().is_empty();
    // A quotation of a quotation is rarely deeper.
    for _ in 0..4 {
        let indentation = |line: &&str| line.len() - line.trim_start_matches([' ', '\t']).len();
        let shared = lines.iter().filter(is_written).map(indentation).min().unwrap_or(0);
        for line in &mut lines {
            *line = line.get(shared..).unwrap_or("");
        }
        if !lines.iter().filter(is_written).all(|line| line.starts_with('>')) {
            break;
        }
        for line in &mut lines {
            *line = line.strip_prefix('>').unwrap_or(line);
        }
    }
    lines.join("\n")
}

/// `gh run view --log` puts the job and the step before the time, each with a tab.
fn without_time(line: &str) -> &str {
    let after_step = line.splitn(3, '\t').nth(2).unwrap_or(line).trim_start_matches('\u{feff}');
    for text in [line, after_step] {
        let (first, rest) = text.split_once(' ').unwrap_or((text, ""));
        if pattern::matches(TIME, first) {
            return rest.strip_prefix("##[error]").unwrap_or(rest);
        }
    }
    line
}
