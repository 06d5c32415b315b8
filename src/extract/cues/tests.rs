use super::{Firmness, Statement, choices_in, settles};

fn texts(statements: Vec<Statement>, is_wanted: fn(&Statement) -> bool) -> Vec<String> {
    statements.into_iter().filter(is_wanted).map(|statement| statement.text).collect()
}

fn decisions_in(text: &str) -> Vec<String> {
    texts(super::decisions_in(text), |_| true)
}

fn firm_decisions_in(text: &str) -> Vec<String> {
    texts(super::decisions_in(text), |statement| statement.firmness >= Firmness::Firm)
}

fn preferences_in(text: &str) -> Vec<String> {
    texts(super::preferences_in(text), |_| true)
}

fn lasting_preferences_in(text: &str) -> Vec<String> {
    texts(super::preferences_in(text), |statement| statement.firmness == Firmness::Outright)
}

/// Reports every wrong example at once.
fn check(find: fn(&str) -> Vec<String>, expected: bool, examples: &[&str]) {
    let wrong: Vec<_> = examples.iter().filter(|text| find(text).is_empty() == expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn choices_are_decisions() {
    let examples = [
        "I decided to keep prices in cents.",
        "We chose polling over webhooks.",
        "I went with a ring buffer.",
        "I’ll go with the streaming parser.",
        "Going with Postgres for the queue.",
        "Decision: one schema per tenant.",
        "I'll use a B-tree rather than a hash map.",
        "I'm moving retries into the client so callers need no loop.",
        "Let me wrap the handle in a mutex instead of cloning it.",
        "I kept the old endpoint because two clients still call it.",
        "I won't add a cache here.",
        "I'm treating a missing header as version 1.",
        "The cleanest fix is to validate dates at the boundary.",
        "The best approach for large uploads is to stream them to disk.",
        "It's simpler to regenerate the file on each build.",
        "A sidecar table is the right choice here.",
        "Switched to UTC timestamps to avoid daylight-saving gaps.",
        "The importer now batches rows instead of inserting each one.",
        "Use a lock file, not a PID check.",
        "Validation should stay in the domain layer.",
        "I deliberately skipped the Windows path.",
        "Sorting happens on the server rather than in the page, because the list is paged.",
        "I'll centralize the date handling in one module.",
        "A second index would double the write cost. I'll sort the page in the handler.",
        "I'm inlining the template. A loader is too heavy for one file.",
        "Solved by sorting the locks before taking them.",
        "I considered a queue, but one cron job covers it.",
        "Using a set here so duplicates collapse.",
        "The right place for the limit is the gateway.",
        "与其逐个重试，不如整批回滚。",
        "全量同步太浪费，改成增量。",
        "我决定把日志写到标准错误。",
        "改用消息队列处理通知。",
        "配置放在环境变量里，避免提交到仓库。",
        "时间一律存 UTC。",
        "用整数存金额，而不是浮点数。",
    ];
    check(decisions_in, true, &examples);
}

#[test]
fn narration_diagnosis_and_open_options_are_not() {
    let examples = [
        "Let me read the router first.",
        "I'll run the suite again instead of assuming it passes.",
        "I'm checking the caller rather than the helper, because the trace points there.",
        "I'll add the import.",
        "I'll use grep to find the callers instead.",
        "Let me use the search tool since the folder is large.",
        "The handler returns 500 instead of 404.",
        "The test fails because it uses local time instead of UTC.",
        "We could use Redis instead, or maybe a file.",
        "Should I use a queue instead of a timer?",
        "I haven't decided whether to split the crate.",
        "If you prefer, I'll use YAML instead.",
        "The best approach is to:",
        "The scheduler decides which job runs next.",
        "The comment says \"we decided to drop this\".",
        "I'll keep digging, since the log is unclear.",
        "The fix is working on both runners.",
        "Dropping the index would break the report.",
        "A lock would add latency. I'll read the profile.",
        "Maybe a loader is too heavy. I'll add a test.",
        "Build passed, so the types are right.",
        "The docs recommend a pool instead, because connections are slow.",
        "磁盘不够用，写入中断了。",
        "端口号决定了走哪个协议。",
        "还没决定用哪个框架。",
        "先看一下日志，而不是直接改。",
        "接口报错，因为用了旧的字段名。",
        "要不要改用 gRPC？",
    ];
    check(decisions_in, false, &examples);
}

#[test]
fn a_decision_is_verbatim_and_keeps_its_reason() {
    let cases: &[(&str, &[&str])] = &[
        (
            "Tests pass. I chose `a. b` over v1.2, e.g. for speed. Next is lint.",
            &["I chose `a. b` over v1.2, e.g. for speed."],
        ),
        (
            "1. I'll store it as JSON. This avoids a migration. Done.",
            &["I'll store it as JSON. This avoids a migration."],
        ),
        ("好的。我们决定用队列。理由是峰值太高。完成。", &["我们决定用队列。理由是峰值太高。"]),
        ("````md\n```\nI chose red over blue.\n```\n````\n- We chose tea over coffee.", &["We chose tea over coffee."]),
        ("> I chose red over blue.\n\n    I chose red over blue.", &[]),
        (
            "## Key decisions\n- One process per tenant\n## Steps\n- Two workers per machine",
            &["One process per tenant"],
        ),
    ];
    for (text, expected) in cases {
        assert_eq!(decisions_in(text), *expected);
    }
}

#[test]
fn a_rule_that_says_so_lasts() {
    let examples = [
        "always use pnpm",
        "Please never push to main.",
        "Fix it, and always run the linter afterwards.",
        "From now on, write commit messages in English.",
        "from now on use tabs",
        "Next time ask before deleting files.",
        "Run the formatter before every commit.",
        "Get it to build. From now on always use tabs in Makefiles.",
        "Don't squash merges, it breaks the release notes.",
        "Don't edit the lock file by hand.",
        "The baseline must not be regenerated ever.",
        "We use metric units everywhere.",
        "I prefer small commits.",
        "We use uv in this repo.",
        "You should never edit the lock file by hand.",
        "Check with me before deleting a branch.",
        "Error messages should never include paths.",
        "Every new command needs a help page.",
        "所有脚本必须能重复执行",
        "以后都用 pnpm",
        "不要手动改锁文件",
        "从现在开始，提交前先跑测试。",
    ];
    check(lasting_preferences_in, true, &examples);
}

#[test]
fn a_bare_correction_may_be_for_one_task() {
    let examples = [
        "no, use ruff instead of flake8",
        "No, use the staging bucket.",
        "Don't touch the generated files.",
        "Stop adding comments to every line!",
        "Leave the snapshots alone.",
        "不要改 migrations",
        "请不要提交 .env 文件。",
        "不对，用 yarn。",
    ];
    check(preferences_in, true, &examples);
    check(lasting_preferences_in, false, &examples);
}

#[test]
fn a_long_prompts_rules_are_for_its_own_task() {
    let background = "The report has a section for each shop. ".repeat(40);
    assert!(preferences_in(&format!("{background}\nNever start with a greeting.")).is_empty());
    assert_eq!(lasting_preferences_in(&format!("{background}\nFrom now on write dates as ISO.")).len(), 1);
}

#[test]
fn a_firm_decision_names_its_subject_and_its_reason_or_alternative() {
    let firm = [
        "I kept the old export endpoint because two clients still call it.",
        "I'm storing prices in cents rather than as floats.",
        "We chose polling over webhooks for the stock feed.",
        "我决定用 SQLite 而不是 JSON 文件，因为需要并发写入。",
    ];
    check(firm_decisions_in, true, &firm);
    let loose = [
        "Let me wrap the handle in a mutex instead of cloning it.",
        "I left them alone, since nothing else reads the values.",
        "Going with that approach, since the other is slower.",
        "I removed the import because nothing calls the parser now.",
        "The importer now batches rows instead of inserting each one.",
        "Options:\n- We will store the totals in the session rather than in a table.",
    ];
    check(decisions_in, true, &loose);
    check(firm_decisions_in, false, &loose);
}

#[test]
fn the_person_chooses_by_naming_something() {
    let choices = [
        "ok let's switch to Postgres",
        "lets go with server-side paging",
        "Let's store the hash instead of the address.",
        "We don't want to support two config formats.",
        "还是用 Redis 吧",
    ];
    check(choices_in, true, &choices);
    let others = [
        "let's go with that",
        "let's go with option 2",
        "let's switch to main",
        "let's use a new branch",
        "Let's fix the login.",
        "maybe let's use Redis",
        "Should we use Redis instead of a file?",
        "就用这个",
    ];
    check(choices_in, false, &others);
}

#[test]
fn an_answer_settles_only_a_question_about_the_product() {
    assert!(settles("Which database holds the rates?", "SQLite"));
    assert!(!settles("Which database holds the rates?", "what would you pick?"));
    assert!(!settles("How would you like to proceed?", "Carry on"));
    assert!(!settles("Should I open the PR now?", "Yes"));
}

#[test]
fn tasks_questions_reports_and_pastes_are_not() {
    let examples = [
        "Add a login page.",
        "it always crashes on start",
        "The job starts and never finishes.",
        "The workers start but never return.",
        "Never mind, it works.",
        "I don't know why it fails.",
        "Don't commit yet.",
        "Draft it, don't commit.",
        "Don't change anything, only tell me.",
        "I'd prefer that.",
        "Save the notes for future reference.",
        "Should we always use transactions?",
        "It shows the id instead of the name.",
        "The next time the page loads it is blank.",
        "warning: do not use this API",
        "// never call this twice",
        "12:01:07 worker: do not run as root",
        "```\nAlways use strict mode\n```",
        "Don't deploy it now.",
        "The tests should pass after that.",
        "所有页面都打不开",
        "它总是崩溃",
        "登录以后页面是空白的",
        "先不要提交",
        "别的页面没问题",
        "以后要不要换数据库？",
    ];
    check(preferences_in, false, &examples);
}

#[test]
fn whatever_is_found_in_noise_comes_from_it() {
    let pieces = [
        "I chose x over y",
        "always use z",
        ". ",
        "。",
        "？",
        "`",
        "```",
        "\n",
        "- ",
        "1. ",
        "# ",
        "\"",
        "’",
        "—",
        "é",
        "决定用",
        "不要",
        "、",
        "**",
        " ",
        ":",
        "\u{3000}",
        "！",
        "🙂",
        "This avoids it",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let mut found = 0;
    for _ in 0..3000 {
        let text: String = (0..random.usize(..14)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let squeezed = |text: &str| text.split_whitespace().collect::<String>();
        for sentence in decisions_in(&text).into_iter().chain(preferences_in(&text)) {
            assert!(squeezed(&text).contains(&squeezed(&sentence)), "{sentence:?} from {text:?}");
            found += 1;
        }
    }
    assert!(found > 100);
}
