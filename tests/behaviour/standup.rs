//! The report as a note that a person pastes.

use crate::expect::*;
use crate::failures::ASSERTION;
use crate::shop::*;
use crate::support::{Clock, DAY, Home};

#[test]
fn a_day_is_done_next_and_blocked_in_either_language() {
    let home = Home::new();
    let repository = shop(&home);
    repository.git(&["checkout", "-q", "-b", "tax"]);
    commit(session(&home, &repository, "a", "tax", "09:00").ask("Go"), &repository, "tax.py", "Add the rates");
    merge(&repository, "tax", 12, "Charge **tax** in `cart`", at("10:00"));
    let mut stuck = session(&home, &repository, "b", "main", "11:00");
    write(stuck.ask("Add coupons"), &repository, "coupon.py");
    stuck
        .todos(&[("Step 2: Expire old coupons", "pending")])
        .run("pytest", ASSERTION, 1)
        .say("I decided to stop, because it fails.");
    let english = note(&home, &[DAY]);
    assert!(english.starts_with(
        "**Tue 10 Mar · shop**\n\nDone\n- Merged #12 Charge tax in `cart`\n\nNext\n- Expire old coupons\n\nBlocked\n- Add coupons: tests fail: "
    ), "{english}");
    assert_mentions(note(&home, &[DAY, "--lang", "zh"]), &["日报", "今日完成\n- 合并 #12", "下一步计划", "风险与阻塞"]);
    assert_mentions(note(&home, &[DAY, "--full"]), &["Add the rates", "coupon.py", "### Sessions"]);
}

#[test]
fn a_busy_week_counts_what_does_not_fit_and_stands_beside_the_week_before() {
    let home = Home::new();
    let repository = shop(&home);
    session(&home, &repository, "s", "main", "08:00").ask("Hello").say("Hello.");
    repository.commit("Stock the shelves", Clock::at("2026-03-03T09:00:00Z").0);
    for number in 1..=40 {
        let time = Clock::at(&format!("2026-03-{:02}T09:{number:02}:00Z", 9 + number / 10)).0;
        repository.git_at(
            time,
            &["commit", "--allow-empty", "-m", &format!("Speed up the page of aisle {number} (#{number})")],
        );
    }
    let week = ["--since", "2026-03-09", "--until", "2026-03-15"];
    let english = note(&home, &week);
    assert!(english.lines().filter(|line| !line.is_empty()).count() <= 45 && english.len() <= 4_000, "{english}");
    assert_mentions(
        &english,
        &[
            "**9 Mar – 15 Mar · shop**",
            "- Mon\n  - #1 ",
            "–#40",
            "40 pull requests merged",
            "(the week before: 1 commit)",
        ],
    );
    assert_mentions(note(&home, &[&week[..], &["--lang", "zh"]].concat()), &["周报", "本周完成"]);
    assert_mentions(note(&home, &["2026-03", "--lang", "zh"]), &["月报 · 2026年3月", "本月完成"]);
}
