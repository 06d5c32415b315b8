//! A week as a note that a person pastes.

use crate::expect::*;
use crate::shop::*;
use crate::standup::try_coupons_and_give_up;
use crate::support::{Clock, DAY, Home, Repository};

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
    let english = note(&home, WEEK);
    assert!(english.lines().filter(|line| !line.is_empty()).count() <= 45 && english.len() <= 4_000, "{english}");
    assert_mentions(
        &english,
        &["**9 Mar – 15 Mar · shop**", "Done\n- #1 ", "–#40", "40 pull requests merged", "(the week before: 1 commit)"],
    );
    assert_mentions(note(&home, &[WEEK, &["--lang", "zh"]].concat()), &["周报", "本周完成"]);
    assert_mentions(note(&home, &["2026-03", "--lang", "zh"]), &["月报 · 2026年3月", "本月完成"]);
}

#[test]
fn a_week_tells_of_work_that_was_never_committed_and_does_not_call_it_open() {
    let home = Home::new();
    let repository = shop(&home);
    try_coupons_and_give_up(&home, &repository);
    repository.write("banner.py", "on = True\n").commit("Add a banner", at("10:00"));
    let week = note(&home, WEEK);
    assert_mentions(&week, &["- Add a banner\n\nAlso worked on\n- Add coupons\n"]);
    assert_lacks(&week, &["Still open"]);
}

#[test]
fn a_week_with_one_piece_of_work_names_its_commits() {
    let home = Home::new();
    let repository = shop(&home);
    let mut till = session(&home, &repository, "s", "main", "09:00");
    till.ask("Go");
    for (file, subject) in [("a.py", "Store coupons"), ("b.py", "Expire vouchers"), ("c.py", "Print discounts")] {
        commit(&mut till, &repository, file, subject);
    }
    assert_mentions(note(&home, WEEK), &["- Store coupons\n", "- Expire vouchers\n", "- Print discounts\n"]);
}

#[test]
fn a_branch_that_has_rested_is_told_only_if_it_was_much_work() {
    let subjects = [("a.py", "Store coupons"), ("b.py", "Expire vouchers"), ("c.py", "Print discounts")];
    for (commits, minutes, is_told) in [(3, 0, true), (2, 0, false), (2, 40, true)] {
        let home = Home::new();
        let repository = shop(&home);
        repository.git(&["checkout", "-q", "-b", "coupons"]);
        let mut coupons = session(&home, &repository, "s", "coupons", "09:00");
        coupons.ask("Go");
        for minute in 1..=minutes {
            coupons.at(&format!("{DAY}T09:{minute:02}:00Z")).run("ls", "README.md", 0);
        }
        for (file, subject) in &subjects[..commits] {
            commit(&mut coupons, &repository, file, subject);
        }
        repository.git(&["checkout", "-q", "main"]);
        let mut banner = session(&home, &repository, "other", "main", "09:00");
        commit(banner.at("2026-03-14T09:00:00Z").ask("Go"), &repository, "banner.py", "Show a banner");
        let week = note(&home, WEEK);
        assert_eq!(week.contains("Also worked on\n- "), is_told, "{week}");
        assert_lacks(&week, &["Still open"]);
    }
}

#[test]
fn one_quick_commit_is_open_only_near_the_end_of_the_week() {
    for (day, heading) in [("09", "\nWorked on\n- Charge tax"), ("13", "\nStill open\n- Charge tax")] {
        let home = Home::new();
        let repository = shop(&home);
        repository.git(&["checkout", "-q", "-b", "tax"]);
        repository.write("tax.py", "TAX = 1\n").commit("Charge tax", Clock::at(&format!("2026-03-{day}T09:00:00Z")).0);
        repository.git(&["checkout", "-q", "-b", "postage", "main"]);
        repository
            .write("postage.py", "STAMP = 1\n")
            .commit("Add postage", Clock::at(&format!("2026-03-{day}T10:00:00Z")).0);
        session(&home, &repository, "s", "main", "09:00").ask("Hello").say("Hello.");
        assert_mentions(note(&home, WEEK), &[heading, "\n- Add postage"]);
    }
}

#[test]
fn a_new_project_is_explained_by_the_readme_that_it_began_with() {
    let readme = "![A till](till.png)\n\n# Till\n\nTill adds up carts and prints receipts. It needs Python.\n";
    for (name, title) in
        [("till", "- Initial version: Till adds up carts and prints receipts\n"), ("shop", "- Initial version\n")]
    {
        let home = Home::new();
        let repository = if name == "shop" { shop(&home) } else { Repository::new(&home, name) };
        let mut first = session(&home, &repository, "s", "main", "09:00");
        repository.write("README.md", readme);
        commit(first.ask("Go"), &repository, "till.py", "initial version");
        assert_mentions(note(&home, WEEK), &[title]);
    }
}

#[test]
fn a_week_does_not_list_a_bare_branch_that_took_no_time() {
    let home = Home::new();
    let repository = shop(&home);
    commit(session(&home, &repository, "s", "main", "09:00").ask("Go"), &repository, "tax.py", "Charge tax");
    repository.git(&["checkout", "-q", "-b", "gift-card-trial"]);
    repository.write("gift.py", "CARDS = []\n").commit("wip", at("10:00"));
    assert_lacks(note(&home, WEEK), &["Still open"]);
}

#[test]
fn a_week_that_went_into_one_open_branch_tells_how_far_it_has_come() {
    let home = Home::new();
    let repository = shop(&home);
    repository.git(&["checkout", "-q", "-b", "coupons"]);
    let mut coupons = session(&home, &repository, "s", "coupons", "09:00");
    coupons.ask("Go");
    for (file, subject) in [("a.py", "Store codes"), ("b.py", "Expire vouchers"), ("c.py", "Print discounts")] {
        commit(&mut coupons, &repository, file, subject);
    }
    commit(&mut coupons, &repository, "d.py", "Refund gift cards");
    assert_mentions(note(&home, WEEK), &["`coupons`, so far: ", "Store codes", "Expire vouchers", "Print discounts"]);
}

#[test]
fn a_branch_that_was_made_anew_and_merged_is_not_still_open() {
    for (subject, is_open) in [("Charge tax by country", false), ("Print receipts", true)] {
        let home = Home::new();
        let repository = shop(&home);
        repository.git(&["checkout", "-q", "-b", "first-try"]);
        let mut first = session(&home, &repository, "s", "first-try", "09:00");
        commit(first.ask("Go"), &repository, "tax.py", "Charge tax by country");
        commit(&mut first, &repository, "cents.py", "Round to cents");
        repository.git(&["checkout", "-q", "-b", "rates", "main"]);
        repository.write("rates.py", &code("rates", 20)).commit(subject, at("11:00"));
        merge(&repository, "rates", 7, "Rework the checkout", at("12:00"));
        assert_eq!(note(&home, WEEK).contains("Still open"), is_open);
    }
}
