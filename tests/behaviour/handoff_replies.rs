//! Which of the agent's sentences a handoff takes for a summary.

use serde_json::{Value, json};

use crate::expect::*;
use crate::handoff_note::short;
use crate::shop::*;
use crate::support::{Claude, Home};

const EXPIRY: &str = "A coupon now expires after thirty days instead of lasting for ever.";
const ROUNDING: &str = "The coupon discount is now rounded to cents, so that totals add up.";

/// Of a session whose files are then committed by hand under this subject.
fn summary(subject: &str, story: impl Fn(&mut Claude)) -> Value {
    let home = Home::new();
    let repository = shop(&home);
    let mut coupons = session(&home, &repository, "s", "main", "09:00");
    write(coupons.ask("Add coupons"), &repository, "coupon.py");
    story(&mut coupons);
    repository.commit(subject, at("10:00"));
    home.json(&["handoff", "s"])["description"].take()
}

fn two_turns(coupons: &mut Claude, first: &str, second: &str) {
    coupons
        .say(first)
        .ask("Round the discount")
        .create("cents.py", "step_of_rounding = 0.01\nmode = 'half up'\n")
        .say(second);
}

#[test]
fn a_vague_subject_is_explained_by_what_is_different_now() {
    let story = |coupons: &mut Claude| {
        let first = format!("All tests pass.\n\n## Changes\n- Added a constant\n\n**Result:** {EXPIRY}");
        two_turns(coupons, &first, &format!("Done! {ROUNDING} Shall I commit?"));
    };
    assert_eq!(summary("Better coupon handling", story), format!("- {EXPIRY}\n- {ROUNDING}"));
    assert_eq!(summary("Let coupons expire and round them", story), json!(null));
}

#[test]
fn a_sentence_that_needs_its_conversation_is_no_summary() {
    let sentences = [
        "This now makes a coupon expire after thirty days instead of never.",
        "A coupon now expires after thirty days instead of never, as you asked.",
        "The old coupon check missed this before, so now it is plain to see.",
        "The coupon tests now cover expiry instead of only the discount rate.",
        "A coupon now expires instead of lasting for ever, in these cases:",
        "**Before:** A coupon now and then outlived the campaign, because nothing checked.",
        "```\nA coupon now expires after thirty days instead of lasting for ever.\n```",
    ];
    for sentence in sentences {
        let told = summary("Better coupon handling", |coupons| two_turns(coupons, sentence, ROUNDING));
        assert_eq!(told, ROUNDING, "{sentence}");
    }
}

#[test]
fn a_cause_keeps_its_label() {
    let cause = "**Root cause:** The coupon list was read before the campaign had been loaded.";
    let told = summary("Fix a coupon bug", |coupons| two_turns(coupons, cause, "Done."));
    assert_eq!(told, cause.replace("**", ""));
}

#[test]
fn a_reply_about_lines_that_were_taken_back_is_left_out() {
    let told = summary("Better coupon handling", |coupons| {
        coupons.say(EXPIRY).ask("No, round the discount");
        coupons.edit("coupon.py", "    return 'all that is in coupon.py'", "    return 'nothing at all'").say(ROUNDING);
    });
    assert_eq!(told, ROUNDING);
}

#[test]
fn tests_that_came_later_do_not_displace_the_account_of_the_work() {
    let told = summary("Let coupons expire", |coupons| {
        coupons.say(EXPIRY).ask("Add tests").create("test_coupon.py", &"assert is_expired()\n".repeat(40));
        coupons.say("Added forty checks of the date to the coupon suite.");
    });
    assert_eq!(told, EXPIRY);
}

#[test]
fn a_list_of_files_is_told_only_beside_a_vague_subject_and_without_its_bookkeeping() {
    let reply = "I've successfully added coupons to the cart:\n- Added import of `dates`\n- `coupon.py` (lines 1-2) holds the rate\n\
        - The till reads it\n\n## Verification\n- `pytest` ran";
    let story = |coupons: &mut Claude| _ = coupons.say(reply);
    assert_eq!(
        summary("More on coupons", story),
        "Added coupons to the cart:\n- `coupon.py` holds the rate\n- The till reads it"
    );
    assert_eq!(summary("Let the till take vouchers", story), json!(null));
}

#[test]
fn a_sentence_for_the_one_who_asked_is_left_out_of_a_summary() {
    let told = summary("Let coupons expire", |coupons| _ = coupons.say(&format!("{EXPIRY} Refunds stay with you.")));
    assert_eq!(told, EXPIRY);
}

#[test]
fn a_finished_answer_is_the_last_reply_and_a_question_is_where_it_left_off() {
    for (reply, heading) in
        [("The till rounds each line down.", "## Last reply"), ("Which till do you mean?", "## Left off")]
    {
        let home = Home::new();
        session(&home, &shop(&home), "s", "main", "09:00").ask("Why are totals a cent short?").say(reply);
        assert_mentions(short(&home), &[&format!("{heading}\n\n{reply}\n")]);
    }
}

#[test]
fn a_file_that_was_deleted_again_is_not_told_as_the_work() {
    let home = Home::new();
    let repository = shop(&home);
    let mut notes = session(&home, &repository, "s", "main", "09:00");
    notes.ask("Write up the coupons").create("coupons.md", &"A coupon lasts a month.\n".repeat(9));
    notes.say("Created `coupons.md` with the rules for each campaign.");
    notes.ask("Delete that file").run("rm coupons.md", "", 0).say("It is gone.");
    assert_lacks(short(&home), &["Created"]);
}

#[test]
fn replies_in_chinese_are_read_too() {
    let (expiry, rounding) = ("优惠券现在三十天后过期。", "折扣改为按分四舍五入。");
    let story = |coupons: &mut Claude| two_turns(coupons, &format!("{expiry}测试现在全部通过。"), rounding);
    assert_eq!(summary("Better coupon handling", story), format!("- {expiry}\n- {rounding}"));
}

#[test]
fn the_headings_of_the_main_reply_outline_work_that_was_touched_up_since() {
    let home = Home::new();
    let repository = shop(&home);
    let mut coupons = session(&home, &repository, "s", "main", "09:00");
    let lines: String = (0..30).map(|number| format!("discount_{number} = {number}\n")).collect();
    coupons.ask("Go").create("coupon.py", &lines);
    coupons.say(
        "### 1. Removed the coupon limit\nDetails.\n### 2. Added expiry dates\nDetails.\n### 3. Updated `cart.py`",
    );
    write(coupons.ask("Reword the banner"), &repository, "banner.py");
    coupons.say("Done.");
    repository.write("coupon.py", &lines).commit("Coupon things", at("10:00"));
    assert_eq!(home.json(&["handoff", "s"])["description"], "- Removed the coupon limit\n- Added expiry dates");
}

#[test]
fn a_sentence_is_passed_over_once_a_later_turn_changed_what_it_names() {
    for (later_line, is_told) in [("banner = 'Sale'\n", true), ("check_coupon(at_checkout)\n", false)] {
        let home = Home::new();
        let repository = shop(&home);
        let mut coupons = session(&home, &repository, "s", "main", "09:00");
        write(coupons.ask("Go"), &repository, "coupon.py");
        coupons.say("The cart now calls `check_coupon()` when a line is added, so expired coupons are refused early.");
        coupons.ask("Change it").create("checkout.py", later_line).say("Done.");
        repository.write("checkout.py", later_line).commit("Better coupon handling", at("10:00"));
        assert_eq!(short(&home).contains("when a line is added"), is_told);
    }
}

#[test]
fn a_line_about_one_of_its_files_does_not_stand_for_the_work() {
    let home = Home::new();
    let repository = shop(&home);
    let mut coupons = session(&home, &repository, "s", "main", "09:00");
    write(coupons.ask("Go"), &repository, "coupon.py");
    coupons.say("Changes:\n- **`cart.py`**: Added a helper that now rounds each coupon down instead of up\n- And more");
    repository.commit("Round each coupon to whole cents", at("10:00"));
    assert_like(&home.json(&["handoff", "s"]), json!({"description": null}));
}

#[test]
fn files_of_one_name_keep_their_folders_in_a_summary() {
    let home = Home::new();
    let repository = shop(&home);
    let mut coupons = session(&home, &repository, "s", "main", "09:00");
    write(coupons.ask("Go"), &repository, "coupon.py");
    coupons.say(&format!("Moved the rules from `{0}/web/rules.py` to `{0}/api/rules.py`.", repository.folder));
    assert_eq!(home.json(&["handoff", "s"])["description"], "Moved the rules from `web/rules.py` to `api/rules.py`.");
}

#[test]
fn a_last_reply_of_which_only_the_lead_in_is_left_is_not_shown() {
    let home = Home::new();
    let mut draft = session(&home, &shop(&home), "s", "main", "09:00");
    draft
        .ask("Draft a commit message")
        .say(&format!("Here's the updated commit message:\n\n```\n{}```", "Tax\n".repeat(9)));
    assert_lacks(short(&home), &["Last reply"]);
}

#[test]
fn a_reply_keeps_its_slashes_where_the_session_has_no_folder_or_the_root() {
    let reply = "The rates are in src/tax/rates.py, from https://example.com/rates today.";
    for folder in ["", "/"] {
        let home = Home::new();
        let mut rates = session(&home, &shop(&home), "s", "main", "09:00");
        rates.common["cwd"] = json!(folder);
        rates.ask("Where are the rates kept?").say(reply);
        assert_like(&home.json(&["handoff", "s"]), json!({"session": {"project": folder}, "leftOff": reply}));
        assert_mentions(short(&home), &["in src/tax/rates.py, from `https://example.com/rates` today."]);
    }
}
