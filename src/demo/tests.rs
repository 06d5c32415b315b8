use git2::Repository;
use jiff::{SignedDuration, ZonedDateTime};

use super::*;

fn time(text: &str) -> ZonedDateTime {
    text.parse().unwrap()
}

#[test]
fn today_lies_between_midnight_and_now_at_any_hour() {
    let story = Story::built_in().unwrap();
    // The second day is an hour short.
    for midnight in ["2026-06-10T00:00[Asia/Shanghai]", "2026-03-29T00:00[Europe/Berlin]"].map(time) {
        for minutes in (0..23 * 60).step_by(7) {
            let now = &midnight + SignedDuration::from_mins(minutes);
            let schedule = Schedule::new(&story, &now).unwrap();
            let quiet = SignedDuration::from_mins(if minutes > 20 { 15 } else { 0 });
            for scene in story.projects.iter().flat_map(|seed| &seed.scenes).filter(|scene| scene.days_ago == 0) {
                assert!(schedule.at(0, scene.start_second()).unwrap() >= midnight, "{now}");
                assert!(schedule.at(0, scene.end_second()).unwrap() <= &now - quiet, "{now}");
            }
        }
    }
}

#[test]
fn scenes_of_a_project_follow_each_other() {
    for seed in Story::built_in().unwrap().projects {
        for pair in seed.scenes.windows(2) {
            let end = (-pair[0].days_ago, pair[0].end_second());
            let start = (-pair[1].days_ago, pair[1].start_second());
            assert!(end < start, "{} overlaps the next scene", pair[0].title);
        }
    }
}

#[test]
fn the_main_project_has_open_work_and_goes_with_the_demo() {
    let demo = Demo::create(&time("2026-06-10T18:00[Asia/Shanghai]")).unwrap();
    let folder = demo.working_folder();
    {
        let repository = Repository::open(&folder).unwrap();
        let [branch, main] = ["HEAD", "refs/remotes/origin/main"].map(|name| repository.refname_to_id(name).unwrap());
        assert_eq!(repository.graph_ahead_behind(branch, main).unwrap(), (1, 0));
        assert_eq!(repository.status_file(Path::new("src/shipping.ts")).unwrap(), git2::Status::WT_MODIFIED);
    }
    drop(demo);
    assert!(!folder.exists());
}
