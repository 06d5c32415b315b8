//! The order of `search_sessions`, its word forms, and the sessions that lack a word.

use serde_json::{Value, json};

use crate::expect::*;
use crate::support::{Claude, Home, Server, column};

fn ids(home: &Home, keyword: &str) -> Vec<String> {
    column(&home.json(&["search", keyword])["matches"], "sessionId").iter().map(ToString::to_string).collect()
}

#[test]
fn an_old_session_about_the_words_beats_a_new_one_that_mentions_them() {
    let home = Home::new();
    let mut about = Claude::new(&home, "about", APP);
    about
        .at("2025-01-10T10:00:00Z")
        .ask("The coupon expiry is off by a day")
        .say("Coupon expiry now uses the shop's zone.");
    let mut long = Claude::new(&home, "long", APP);
    long.ask("Tidy up").say(&format!("A coupon. {} An expiry.", "Much else was done. ".repeat(2_000)));
    let mut noisy = Claude::new(&home, "noisy", APP);
    noisy.at("2026-03-11T10:00:00Z").ask("List the files");
    for _ in 0..20 {
        noisy.run("ls", "coupon.py\nexpiry.py", 0);
    }
    let found = ids(&home, "coupon expiry");
    assert_eq!((found[0].as_str(), found.len()), ("about", 3));
}

#[test]
fn a_word_has_forms_but_a_quotation_or_a_name_is_exact() {
    let home = Home::new();
    Claude::new(&home, "s", APP).ask("Drop the cached totals in retryCount").say("购物车的折扣算错了");
    for keyword in
        ["dropping", "caching total", "why are the totals cached?", "retries", "购物车折扣", "\"cached totals\""]
    {
        assert_eq!(ids(&home, keyword), ["s"], "{keyword}");
    }
    for keyword in ["\"dropping\"", "\"totals cached\"", "retryCounts", "购物车运费"] {
        assert!(ids(&home, keyword).is_empty(), "{keyword}");
    }
    assert_like(&home.json(&["search", "--regex", "dropping"]), json!({"matches": [], "partial": null}));
}

#[test]
fn a_pasted_error_in_output_beats_its_words_in_talk() {
    let home = Home::new();
    Claude::new(&home, "met", APP).ask("Sync").run("./sync", "ledger lock held by peer", 1).say("It stopped.");
    let mut talk = Claude::new(&home, "talk", APP);
    talk.at("2026-03-11T10:00:00Z").ask("Which peer has the ledger?").say("The one that held a lock.");
    let found = home.json(&["search", "ledger lock held by peer"]);
    assert_eq!(column(&found["matches"], "sessionId"), ["met", "talk"]);
    assert_like(&found["matches"][0]["hits"][0], json!({"role": "tool", "snippet": "ledger lock held by peer"}));
}

#[test]
fn the_first_snippet_is_the_passage_with_most_of_the_words() {
    let home = Home::new();
    let filler = "Nothing of note. ".repeat(40);
    let mut session = Claude::new(&home, "s", APP);
    session.ask("Look at the refund").say(&format!("A refund. {filler}The refund deadline is thirty days."));
    assert_like(
        &home.json(&["search", "refund deadline"])["matches"][0]["hits"][0],
        json!({"snippet": "…thirty days"}),
    );
}

#[test]
fn sessions_that_lack_a_word_fill_the_page_and_are_paged_after_the_matches() {
    let home = Home::new();
    for (id, request) in [("all", "walrus tusk polish"), ("two", "walrus tusk"), ("one", "walrus"), ("none", "narwhal")]
    {
        Claude::new(&home, id, APP).ask(request).say("Done.");
    }
    let mut server = Server::start(&home);
    let mut page = |offset: usize, limit: usize| -> Value {
        server.call("search_sessions", json!({"keyword": "tusk polish walrus", "offset": offset, "limit": limit}))
    };
    let two = json!({"sessionId": "two", "missing": ["polish"], "hits": [{"snippet": "walrus tusk"}]});
    let one = json!({"sessionId": "one", "missing": ["tusk", "polish"]});
    assert_like(&page(0, 10), json!({"matches": [{"sessionId": "all", "missing": null}], "partial": [two, one]}));
    assert_like(&page(0, 1), json!({"matches": [{"sessionId": "all"}], "partial": null, "nextOffset": 1}));
    assert_like(&page(1, 1), json!({"matches": [], "partial": [two], "nextOffset": 2}));
    assert_mentions(home.run(&["search", "tusk polish"]).text(), &["Lacks"]);
}

/// The reading stops when no other session could place, which must not change the order.
#[test]
fn a_short_page_is_the_start_of_a_long_one() {
    let home = Home::new();
    let mut random = fastrand::Rng::with_seed(5);
    for number in 0..30 {
        let mut talk = || {
            (0..random.usize(1..30))
                .map(|_| ["fig ", "plum ", "pear ", "a ", "b ", "c "][random.usize(..6)])
                .collect::<String>()
        };
        let mut session = Claude::new(&home, &format!("s{number}"), APP);
        session.at(&format!("2025-{:02}-{:02}T10:00:00Z", number % 12 + 1, number % 28 + 1)).ask(&talk()).run(
            "ls",
            &talk(),
            0,
        );
    }
    let mut server = Server::start(&home);
    for keyword in ["fig", "fig plum", "fig pear quince"] {
        let mut order = |limit: usize| {
            let found =
                server.call("search_sessions", json!({"keyword": keyword, "limit": limit, "max_bytes": 36_000}));
            let lists = ["matches", "partial"].into_iter().filter_map(|list| found[list].as_array());
            lists.flatten().map(|found| found["sessionId"].clone()).collect::<Vec<_>>()
        };
        assert_eq!(order(3), order(30)[..3], "{keyword}");
    }
}
