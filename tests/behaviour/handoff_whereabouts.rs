//! What a handoff says became of changes that the session did not commit itself.

use serde_json::json;

use crate::expect::*;
use crate::handoff_note::short;
use crate::shop::*;
use crate::support::{Claude, Home, Repository};

const NOT_FOUND: &str = "not in the checkout now, and no commit of the next days";

fn adds(home: &Home, repository: &Repository, files: &[(&str, &str)]) -> Claude {
    let mut tax = session(home, repository, "s", "main", "09:00");
    tax.ask("Charge tax");
    for (file, content) in files {
        tax.create(file, content);
    }
    tax.say("Tax is now charged.");
    tax
}

#[test]
fn changes_that_are_nowhere_are_said_to_be() {
    for (file, lines, told) in [("tax.py", 9, "Its changes are"), ("tax.md", 9, "The documents that it wrote are")] {
        let home = Home::new();
        let repository = shop(&home);
        adds(&home, &repository, &[(file, &code("tax", lines))]);
        repository.write(file, &code("other", 9)).commit("Show a banner", at("12:00"));
        assert_eq!(home.json(&["handoff", "s"])["changesNotFound"], true);
        assert_mentions(short(&home), &[&format!("{told} {NOT_FOUND}")]);
        assert_lacks(short(&home), &["Later commits"]);
    }
}

#[test]
fn changes_are_not_missed_while_the_checkout_has_them_or_they_are_few() {
    for (lines, is_on_disk) in [(9, true), (2, false)] {
        let home = Home::new();
        let repository = shop(&home);
        repository.write(".gitignore", "tax.py\n").commit("Ignore it", at("08:00"));
        adds(&home, &repository, &[("tax.py", &code("tax", lines))]);
        if is_on_disk {
            repository.write("tax.py", &code("tax", lines));
        }
        assert_lacks(short(&home), &[NOT_FOUND]);
    }
}

#[test]
fn changes_that_went_into_several_commits_are_committed_with_the_one_that_completes_most() {
    let home = Home::new();
    let repository = shop(&home);
    let names = ["a", "b", "c"];
    let files = names.map(|name| (format!("{name}.py"), code(name, 4)));
    adds(&home, &repository, &files.each_ref().map(|(file, content)| (file.as_str(), content.as_str())));
    let mut hashes = Vec::new();
    for ((file, content), time) in files.iter().zip(["10:00", "11:00", "12:00"]) {
        repository.write(file, content).write(&format!("x{file}"), "x").write(&format!("y{file}"), "y");
        repository.commit("Show a banner", at(time));
        hashes.push(repository.head());
    }
    assert_eq!(home.json(&["handoff", "s"])["committedIn"]["hash"], hashes[1]);
}

#[test]
fn the_commit_that_took_its_changes_in_is_placed() {
    let home = Home::new();
    let repository = shop(&home);
    adds(&home, &repository, &[("tax.py", &code("tax", 9))]);
    repository.git(&["checkout", "-q", "-b", "banner"]);
    repository
        .write("tax.py", &code("tax", 9))
        .write("x.py", "x")
        .write("y.py", "y")
        .commit("Show a banner", at("10:00"));
    assert_mentions(short(&home), &["with other work", "This clone shows no merge of `banner`."]);
    merge(&repository, "banner", 7, "Show a banner", at("11:00"));
    assert_mentions(short(&home), &["#7 Show a banner · merged"]);
}

#[test]
fn the_commit_after_a_command_that_moved_a_folder_or_added_a_package_is_named_with_its_place() {
    for (command, file) in [("git mv till register", "register/sum.py"), ("go get example.com/money@v2", "go.mod")] {
        let home = Home::new();
        let repository = shop(&home);
        session(&home, &repository, "s", "main", "09:00").ask("Go").run(command, "", 0).say("It is done.");
        repository.git(&["checkout", "-q", "-b", "money"]);
        repository.write(file, "money\n").commit("Count money in cents", at("09:05"));
        assert_mentions(short(&home), &["Count money in cents (on `money`, not merged)"]);
        merge(&repository, "money", 7, "Count money", at("11:00"));
        assert_mentions(short(&home), &["Count money in cents (#7)"]);
        assert_like(&home.json(&["handoff", "s"])["followedBy"][0], json!({"pullRequest": 7}));
    }
}

#[test]
fn changes_in_a_file_that_was_renamed_are_not_missed() {
    for is_committed in [false, true] {
        let home = Home::new();
        let repository = shop(&home);
        let mut tax = adds(&home, &repository, &[("tax.py", &code("tax", 9))]);
        repository.write("vat.py", &code("tax", 9));
        if is_committed {
            repository.commit("Charge VAT", at("10:00"));
        } else {
            tax.run("cp tax.py vat.py", "", 0);
        }
        assert_lacks(short(&home), &[NOT_FOUND]);
    }
}

#[test]
fn work_is_not_committed_if_most_of_its_new_files_are_gone() {
    for (gone, is_committed) in [(&["try.py"][..], true), (&["coupons.py", "postage.py"], false)] {
        let home = Home::new();
        let repository = shop(&home);
        let mut tax = session(&home, &repository, "s", "main", "09:00");
        tax.ask("Go");
        for file in gone {
            tax.create(file, &code("gone", 5));
        }
        commit(&mut tax, &repository, "tax.py", "Charge tax");
        assert_eq!(home.json(&["handoff", "s"])["committed"], is_committed);
        assert_eq!(short(&home).contains("created, missing"), !is_committed);
    }
}
