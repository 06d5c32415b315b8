//! Where things go in the two charts. Positions are percentages, so that the page can have any width.

use std::fmt;

use jiff::civil::DateTime;

use crate::answer::report::{self, Commit, ProjectReport, SessionLine};
use crate::render::figures::{clock, dotted, short_hash, wall_clock};
use crate::render::words::{Words, counted};

const HOUR: i64 = 3600;
const MAX_TICKS: i64 = 12;
/// Up to this many sessions each get a lane and a caption. More share lanes.
const MAX_CAPTIONED: usize = 14;
/// Up to this many days each show their figures. More show only some dates, and the peak.
const MAX_LABELLED_DAYS: usize = 14;
/// Keeps two sessions in a lane from looking like one, in percent.
const LANE_GAP: f64 = 0.8;
/// Enough for most titles, in percent.
const CAPTION_ROOM: f64 = 35.0;

pub struct Timeline {
    /// `(position, label)`
    pub ticks: Vec<(f64, String)>,
    pub tracks: Vec<Track>,
    pub captioned: bool,
}

/// One project's row.
pub struct Track {
    pub name: String,
    pub lanes: Vec<Vec<Bar>>,
    /// `(position, tooltip)`
    pub commits: Vec<(f64, String)>,
}

pub struct Bar {
    pub source: String,
    pub title: String,
    pub tooltip: String,
    pub whole: Extent,
    pub active: Vec<Extent>,
}

#[derive(Clone, Copy)]
pub struct Extent {
    start: f64,
    end: f64,
}

/// As CSS.
impl fmt::Display for Extent {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "left:{:.2}%;width:{:.2}%", self.start, self.end - self.start)
    }
}

impl Bar {
    /// The caption follows the bar, unless there is little room there and more before it.
    pub fn caption_style(&self) -> String {
        let Extent { start, end } = self.whole;
        if 100.0 - end >= start.min(CAPTION_ROOM) {
            Extent { start: end, end: 100.0 }.to_string()
        } else {
            format!("{};text-align:right", Extent { start: 0.0, end: start })
        }
    }
}

/// Whole hours around everything that is drawn, in wall-clock seconds.
struct Axis {
    start: i64,
    end: i64,
}

impl Axis {
    fn around(projects: &[ProjectReport]) -> Option<Axis> {
        let mut times = Vec::new();
        for project in projects {
            let sessions = project.sessions.iter().flat_map(|session| [&session.started_at, &session.ended_at]);
            let commits = project.commits.iter().map(|commit| &commit.date);
            times.extend(sessions.chain(commits).filter_map(|time| seconds(time)));
        }
        Some(Axis { start: times.iter().min()? / HOUR * HOUR, end: (times.iter().max()? / HOUR + 1) * HOUR })
    }

    fn position(&self, seconds: i64) -> f64 {
        ((seconds - self.start) as f64 / (self.end - self.start) as f64 * 100.0).clamp(0.0, 100.0)
    }

    fn extent(&self, start: &str, end: &str) -> Option<Extent> {
        let start = self.position(seconds(start)?);
        Some(Extent { start, end: self.position(seconds(end)?).max(start) })
    }

    fn ticks(&self) -> Vec<(f64, String)> {
        let hours_apart = ((self.end - self.start) / HOUR + MAX_TICKS - 1) / MAX_TICKS;
        let tick = |time: i64| (self.position(time), format!("{:02}:00", time / HOUR % 24));
        (self.start..=self.end).step_by((hours_apart * HOUR) as usize).map(tick).collect()
    }
}

fn seconds(time: &str) -> Option<i64> {
    wall_clock(time).map(|time| time.duration_since(DateTime::MIN).as_secs())
}

impl Timeline {
    pub fn of(projects: &[ProjectReport]) -> Option<Timeline> {
        let axis = Axis::around(projects)?;
        let captioned = projects.iter().map(|project| project.sessions.len()).sum::<usize>() <= MAX_CAPTIONED;
        let packing = if captioned { Packing::OnePerLane } else { Packing::Shared };
        let tracks = projects.iter().map(|project| track(project, &axis, packing)).collect();
        Some(Timeline { ticks: axis.ticks(), tracks, captioned })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Packing {
    OnePerLane,
    Shared,
}

fn track(project: &ProjectReport, axis: &Axis, packing: Packing) -> Track {
    let mut bars: Vec<Bar> = project.sessions.iter().filter_map(|session| bar(session, axis)).collect();
    bars.sort_by(|a, b| a.whole.start.total_cmp(&b.whole.start));
    let mut lanes: Vec<Vec<Bar>> = Vec::new();
    for bar in bars {
        let has_room =
            |lane: &&mut Vec<Bar>| lane.last().is_some_and(|last| last.whole.end + LANE_GAP < bar.whole.start);
        match lanes.iter_mut().find(has_room) {
            Some(lane) if packing == Packing::Shared => lane.push(bar),
            _ => lanes.push(vec![bar]),
        }
    }
    let commit = |commit: &Commit| {
        let tooltip = dotted([&clock(&commit.date), &short_hash(&commit.hash), &commit.message]);
        Some((axis.position(seconds(&commit.date)?), tooltip))
    };
    Track { name: project.project_name.clone(), lanes, commits: project.commits.iter().filter_map(commit).collect() }
}

fn bar(session: &SessionLine, axis: &Axis) -> Option<Bar> {
    let stretch = |span: &Vec<String>| match &span[..] {
        [start, end] => axis.extent(start, end),
        _ => None,
    };
    let hours = format!("{}–{}", clock(&session.started_at), clock(&session.ended_at));
    Some(Bar {
        source: session.source.clone(),
        title: session.title.clone(),
        tooltip: dotted([&hours, &session.source, &session.title]),
        whole: axis.extent(&session.started_at, &session.ended_at)?,
        active: session.spans.iter().filter_map(stretch).collect(),
    })
}

/// One column of the bar chart. Labels are empty where there is no room for them.
pub struct Day {
    pub height: f64,
    pub figure: String,
    pub date: String,
    pub counts: Vec<String>,
    pub tooltip: String,
}

pub fn days(days: &[report::Day], words: &Words) -> Vec<Day> {
    let longest = days.iter().map(|day| day.active_minutes).max().unwrap_or(0).max(1);
    let dates_apart = days.len().div_ceil(MAX_LABELLED_DAYS);
    let roomy = dates_apart == 1;
    let column = |(position, day): (usize, &report::Day)| {
        let minutes = day.active_minutes;
        let counts = [counted(words.n_sessions, day.sessions), counted(words.n_commits, day.commits)];
        let date = wall_clock(&day.date)
            .filter(|_| position % dates_apart == 0)
            .map(|time| format!("{} {}", if roomy { words.weekday(time.date()) } else { "" }, time.strftime("%m-%d")));
        Day {
            height: minutes as f64 / longest as f64 * 100.0,
            figure: if minutes > 0 && (roomy || minutes == longest) { words.duration(minutes) } else { String::new() },
            date: date.unwrap_or_default(),
            tooltip: dotted([&day.date, &words.active(minutes), &dotted(&counts)]),
            counts: if roomy { counts.to_vec() } else { Vec::new() },
        }
    };
    days.iter().enumerate().map(column).collect()
}
