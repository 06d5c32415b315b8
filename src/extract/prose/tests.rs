use super::*;

const PIECES: &[&str] = &[
    "ok",
    "can you ",
    "fix",
    " ",
    " ",
    "\n",
    "中",
    "。",
    "İ",
    "😀",
    "`",
    "```",
    "**",
    "(",
    ")",
    "[a](b)",
    ". ",
    "?",
    ", ",
    "/",
    "/a/b/c",
    "# ",
    "- ",
    "1. ",
    "Next: ",
    "Want me to ",
    "{",
    "…",
    ":",
];

#[test]
fn any_text_is_cut_to_its_room_without_a_panic() {
    let mut random = fastrand::Rng::with_seed(12);
    for _ in 0..2_000 {
        let text: String = (0..random.usize(..60)).map(|_| PIECES[random.usize(..PIECES.len())]).collect();
        let room = random.usize(10..120);
        assert!(shortened(&text, room).chars().count() <= room, "{text:?}");
        assert!(digest(&text, room).chars().count() <= 2 * room, "{text:?}");
        assert!(excerpt(&text, room).chars().count() <= 2 * room + 40, "{text:?}");
        assert!(abridged(&text, room, false).matches("```\n").count() <= 2 * text.matches("```").count(), "{text:?}");
        assert!(asked::in_brief(&text, room).chars().count() <= room, "{text:?}");
        assert!(remarks::without_announcements(&text).lines().count() <= text.lines().count(), "{text:?}");
        for path in ["a.py", "a.go"] {
            let source = text.replace('\n', "\n# ").replace(". ", "\n// ");
            let added = comments::added(path, &source, &Default::default());
            assert!(added.iter().all(|comment| !comment.text.contains('\n')), "{text:?}");
        }
        assert!(document_purpose(&format!("# {text}")).is_none_or(|told| !told.contains('\n')), "{text:?}");
        let titles = [request::title(&text), request::plan_title(&text), request::branch_title(&text)];
        for title in titles.into_iter().flatten().chain([request::last_resort_title(&text)]) {
            assert!(title.chars().count() <= request::MAX_TITLE_CHARS, "{text:?}");
        }
        for line in [outcome::of_reply(&text), next::of_offer(&text), next::step(&text)].into_iter().flatten() {
            assert!(!line.contains('\n'), "{text:?}");
        }
    }
}

#[test]
fn a_branch_is_a_title_only_if_it_says_something() {
    assert_eq!(request::branch_title("dev/shop-12-round-each-line").as_deref(), Some("Round each line"));
    assert_eq!(request::branch_title("fixes"), None);
}

#[test]
fn upkeep_and_prompts_are_not_telling_subjects() {
    let subjects = ["fix lint", "wip", "Can we also show the total?", "docs: describe the rates", "feat: charge tax"];
    assert_eq!(subject::ranked(subjects), ["feat: charge tax", "docs: describe the rates"]);
}

#[test]
fn a_digest_keeps_the_opening_and_the_closing_question() {
    let message =
        format!("Here's a summary:\n\n## Changes\n- **Tax** is charged\n- {}\n\nShall I push?", "detail ".repeat(40));
    assert_eq!(digest(&message, 80), "Tax is charged … Shall I push?");
}

#[test]
fn an_excerpt_keeps_lists_and_drops_what_leads_in_to_code() {
    let message = "## Summary\n\nTax is charged. For example:\n\n```\na\nb\n```\n\n1. **Two helpers**:\n   - `net` - before tax\n   \
        - `gross` - after\n\n| File | State |\n|---|---|\n| `**/*.py` | done |\n\nAnything else?";
    assert_eq!(excerpt(message, 200), "Tax is charged.\n- Two helpers: `net`; `gross`\n- `**/*.py` — done");
}

#[test]
fn an_excerpt_has_a_list_whole_or_not_at_all() {
    let with = |items: usize| excerpt(&format!("Tax is charged.\n\nRates:\n{}", "- one more rate\n".repeat(items)), 60);
    assert_eq!(with(4).matches("- one more rate").count(), 4);
    assert_eq!(with(9), "Tax is charged.");
}

#[test]
fn an_item_takes_in_the_list_below_it_only_if_all_of_it_fits() {
    let with = |details: usize| {
        excerpt(&format!("- Charge tax on each cart line:\n{}", "  - one more rate\n".repeat(details)), 400)
    };
    assert_eq!(with(2), "- Charge tax on each cart line: one more rate; one more rate");
    assert_eq!(with(30), "- Charge tax on each cart line");
}

#[test]
fn a_full_path_becomes_its_name_and_a_placeholder_keeps_its_folder() {
    assert_eq!(plain("Copy /srv/shop/tax.py to `~/shop/rates/<country>`"), "Copy tax.py to `rates/<country>`");
    assert_eq!(plain("It matches /srv/rates/<country>/<year>"), "It matches rates/<country>/<year>");
}

#[test]
fn a_release_is_as_notable_as_a_feature() {
    let subjects = ["Release the lock early", "Release v1.4.0"];
    assert_eq!(subject::ranked(subjects), ["Release v1.4.0", "Release the lock early"]);
}

#[test]
fn a_long_reply_in_many_parts_is_told_by_their_headings() {
    let headings = ["Charged tax on each cart line", "Rounded totals to whole cents", "Printed rates on receipts"];
    let parts = headings.map(|heading| format!("### {heading}\n\n{}", "The cart holds a rate. ".repeat(9)));
    assert_eq!(excerpt(&parts.join("\n\n"), 300), headings.map(|heading| format!("- {heading}")).join("\n"));
}

#[test]
fn a_link_is_no_title() {
    assert_eq!(request::title("why? https://example.com/acme/shop/runs/12").as_deref(), Some("why?"));
}

#[test]
fn an_item_that_ends_in_its_verb_keeps_what_it_leads_into() {
    let with = |details: usize| {
        excerpt(&format!("- Added a tax dialog - shows:\n{}", "  - one more rate\n".repeat(details)), 800)
    };
    assert_eq!(with(20), format!("- Added a tax dialog - shows: {}", ["one more rate"; 20].join("; ")));
    assert_eq!(with(60), "- Added a tax dialog - shows: one more rate");
}

#[test]
fn a_folder_of_settings_keeps_its_path() {
    assert_eq!(plain("Creates `~/.config/shop/` and /home/me/shop/tax.py"), "Creates `~/.config/shop/` and tax.py");
}

#[test]
fn a_long_reply_in_numbered_parts_has_a_line_for_each() {
    let part =
        |number| format!("**Change {number} — Tax** (`tax.py`):\n- Reads a rate\n{}", "- one more detail\n".repeat(5));
    let reply = format!("All 3 changes are in:\n\n{}", [1, 2, 3].map(part).join("\n"));
    let lines = [1, 2, 3].map(|number| format!("- Change {number} — Tax (`tax.py`): Reads a rate"));
    assert_eq!(excerpt(&reply, 800), lines.join("\n"));
}

#[test]
fn a_plan_whose_opening_only_sets_the_scene_has_no_purpose() {
    assert_eq!(plan_purpose("# Tax\n\nThe cart adds up the prices of its lines. It lacks these:\n- tax"), None);
}

#[test]
fn a_subject_that_names_no_part_of_the_product_is_not_telling() {
    let subjects = ["Use the helper everywhere", "Fix up a few more spots", "Fix function name", "Use the tax helper"];
    assert_eq!(subject::ranked(subjects), ["Use the tax helper"]);
}

#[test]
fn a_plan_is_called_after_its_work() {
    assert_eq!(request::plan_title("# Gift Card Integration Plan").as_deref(), Some("Gift Card Integration"));
}

#[test]
fn a_path_stays_whole_where_it_is_the_example_of_an_absolute_one() {
    let told = "It compared an absolute path, `/srv/shop/cart.py`, with `cart.py`.";
    assert_eq!(plain(told), told);
}

#[test]
fn a_sentence_about_code_that_is_left_out_goes_with_it() {
    assert_eq!(
        excerpt("The fix:\n```\na\nb\n```\n\nThis runs on each order.\n\nOld orders stay.", 400),
        "Old orders stay."
    );
}

#[test]
fn a_label_is_left_out_of_an_outcome_and_the_subject_of_its_sentence_is_not() {
    assert_eq!(outcome::of_reply("Fix: coupons round down.").as_deref(), Some("Coupons round down."));
    let told = "The fix is to round coupons down.";
    assert_eq!(outcome::of_reply(told).as_deref(), Some(told));
}

#[test]
fn an_item_loses_the_sentence_that_led_in_to_a_list_that_is_left_out() {
    let details = "  - one long detail of the rounding\n".repeat(9);
    let message = format!("- Each coupon is rounded down to cents. It covers these cases:\n{details}");
    assert_eq!(excerpt(&message, 400), "- Each coupon is rounded down to cents.");
}

#[test]
fn a_command_that_opens_a_reply_is_kept() {
    assert_eq!(excerpt("```\nmake tax\n```\n\nIt rebuilds the rates.", 400), "`make tax`\nIt rebuilds the rates.");
}
