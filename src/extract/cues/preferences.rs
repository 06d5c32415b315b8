//! What the person asks for once and expects to hold from then on.

use std::sync::LazyLock;

use super::matcher::{Classes, Cues, Matcher, Phrases, Rule, any_holds};
use super::sentences::{is_pasted_prompt, own_sentences};
use super::{Firmness, Statement};

/// A rule or a taste, stated as such.
const STANDING: Cues = 1;
/// Points at the time to come.
const HENCEFORTH: Cues = 1 << 1;
const COMMAND: Cues = 1 << 2;
const PROHIBITION: Cues = 1 << 3;
/// Tells which tool or style to take.
const CHOICE: Cues = 1 << 4;
const CONTRAST: Cues = 1 << 5;
const OBJECTION: Cues = 1 << 6;
/// Holds only for the moment.
const ONE_OFF: Cues = 1 << 7;
/// Describes what a program does.
const REPORT: Cues = 1 << 8;
/// Speaks of every one of a kind.
const EVERY: Cues = 1 << 9;
const DUTY: Cues = 1 << 10;
/// Gives a reason, or forbids a way of working: either outlasts the task.
const PRINCIPLE: Cues = 1 << 11;
/// Says how far this task goes, as "don't commit" does, however often it is said.
const SCOPE: Cues = 1 << 12;
/// Its object is "it" or "that".
const POINTING: Cues = 1 << 13;

const NOT_A_RULE: Cues = ONE_OFF | REPORT | POINTING;

/// With a sign that they are meant to last.
const LASTING: &[Rule] = &[
    Rule(STANDING, NOT_A_RULE),
    Rule(HENCEFORTH | COMMAND, REPORT),
    Rule(EVERY | DUTY, NOT_A_RULE),
    Rule(PROHIBITION | PRINCIPLE, NOT_A_RULE | SCOPE),
];

/// These last only if they are said again in another session.
const INSTRUCTIONS: &[Rule] =
    &[Rule(PROHIBITION, NOT_A_RULE | SCOPE), Rule(CHOICE | CONTRAST, NOT_A_RULE), Rule(OBJECTION | CHOICE, NOT_A_RULE)];

const CLASSES: Classes = &[
    (
        "act",
        "use run add write commit push keep put ask check make create edit modify change touch delete remove include \
         prefer follow call test format answer reply respond speak install import mock merge rebase amend force \
         force-push skip leave update tell show explain start name prefix sign squash deploy hardcode introduce \
         rename refactor rewrite log print mention store expose disable bypass guess assume generate open wrap \
         read verify lint stage pin return throw swallow catch rely apologize suggest reformat work do be avoid \
         regenerate rebuild document bump confirm notify sort export comment translate review default stick",
    ),
    // Things that a rule is about as a kind, where a task would name one.
    (
        "kind",
        "tests commits messages comments functions files names imports prs branches endpoints errors migrations docs \
         components variables dependencies replies answers responses code",
    ),
    ("lead", "^ , : and but"),
];

const ENGLISH: Phrases = &[
    (
        STANDING,
        "^|,|: and|but? always|never ever? @act; and|but always @act; you|we should|must always|never;
         you will always|never; you must not; sure|remember|need|you to|you? always|never @act;
         we only use|run|write|commit|push|keep|put|merge|squash; ^ we always|never @act; i|we prefer _ _;
         we do not allow|use; i do not want you; i want you to always|never; i hate when|it;
         our convention|rule|policy|style|standard is; as a rule; do not ever @act; should|must not .. ever;
         in this repo|project|codebase|repository|team ,? we use|do|keep|write|put|follow; ^ we use _; ^ prefer _;
         ^ remember that|:; under no circumstances; ^ only ever use|commit|push;
         is|are off-limits|forbidden|banned; is|are off limits; ^|, ask|confirm|check with? me? before;
         i|we do not want to? have|see? any? @kind|tokens|secrets; ^ _? @kind should|must always|never|follow|use|go|live|stay;
         ^ all|every|any|each new _ _? should|must|need|needs; ^ all|every _ _? must have|use|include|pass|go;
         you keep @act+ing; ^ by default ,? @act; ^ no _ _? in @kind|commit; ^ keep your? @kind _;
         i would rather you; i like it? when you; ^ stick to|with the? existing|current|our;
         use|using|write|keep * everywhere; we no longer use|support; ^ we should|must not _ _ _",
    ),
    (
        HENCEFORTH,
        "from now|here on; going|moving forward; ^|, in the? future; ^|, next time; henceforth; at all times;
         whenever|anytime you; every|each|any time you; @act * before|after every|each|any commit|push|change|edit|pr ,;
         ^ run|check .. before|after every|each|any commit|push|change|edit|pr; for all future",
    ),
    (
        COMMAND,
        "@lead @act; on|forward|future|time always|never|only? @act; should|must; you|we will|need; i want; let is;
         do not @act",
    ),
    (
        PROHIBITION,
        "^|,|: and|but? do not @act; ^|,|: dont @act; ^|,|: stop|quit|avoid @act+ing; ^ no more _; you should not;
         ^|, leave _ * alone; i told|asked you not|never",
    ),
    (PRINCIPLE, "because; :|, it|they|that|this _? breaks|break|messes|causes|makes|gets|get|is|are; by hand; manually|directly"),
    (CHOICE, "^|,|:|no|nope use|prefer|stick|keep|put|write; we use; you should use|have"),
    (CONTRAST, "instead; rather than; , not _; use _ _? not _"),
    (OBJECTION, "^ no|nope|wrong ,|:|use; ^ that is wrong|not; ^ not like that; i said"),
    (
        ONE_OFF,
        "yet; it|that|this|them now; for now; right now; this time|once; for the moment; for this one|task|run; today",
    ),
    (
        SCOPE,
        "not|dont commit|push|merge|deploy|reply|start ,|:|or|and|but|anything|it|this|the|until|because;
         not|dont @act anything|any; not|dont make|write|change|edit|modify|touch|do the|a? code|changes|edits|reply",
    ),
    (POINTING, "prefer the|this|that|it|your|option; not|dont|never|always _ it|that|this|them|those|these"),
    (
        REPORT,
        "^ error|warning|warn|info|debug|hint|fatal|help|npm|traceback|todo|fixme :|err|warn|notice; must have been;
         maybe|wondering",
    ),
];

const CHINESE: Phrases = &[
    (
        STANDING,
        "一律; 永远不要; 永远别; 绝对不要; 绝不要; 千万不要; 千万别; 始终使用; 始终用; 始终保持; 总是使用; ^记住;
         我喜欢; 我不喜欢; 我更喜欢; 我习惯; 我偏好; 统一用; 统一使用; 都要用; 必须用; 必须使用; 只能用; ^只用;
         严禁; 我们约定; 我说过; 用中文回; 用英文回; 不要再; 别再; 每次都要; 都必须;
         尽量不要; 尽量别; 尽量用; 尽量使用; 尽量少; 优先用; 优先使用; 默认都; 都用; 都得; 我们的规范; 我们的约定",
    ),
    (HENCEFORTH, "^以后; 以后都; 往后; ^下次; 之后都; 后续都; 每次提交; 每次改; 每次修改; 提交前; 提交之前"),
    (HENCEFORTH | COMMAND, "以后都用; 以后都要; 以后不要; 以后别; 以后请; 今后; 从现在开始; 从现在起; 从今以后"),
    (EVERY, "^所有; ^任何; ^凡是; ^每个"),
    (COMMAND | DUTY, "必须; 务必; 一定要"),
    (COMMAND, "要; 请; 先; 记得; 都"),
    (COMMAND | CHOICE, "用"),
    (COMMAND | PROHIBITION, "^不要; ^别; ^不许; ^不准; ^禁止"),
    (PRINCIPLE, "因为; 否则; 不然; 会导致; 手动; 直接"),
    (CONTRAST, "而不是"),
    (OBJECTION, "^不对; ^不是这样; ^错了; ^不，"),
    (ONE_OFF, "暂时; 先不; 先别; 这次; 现在不; 再说; 不要紧; 别急; 不要急; 别担心"),
    (SCOPE, "不要改代码; 别改代码; 不要修改代码; 不要做任何"),
    (REPORT, "报错; 崩溃; 都会; 总是失败; 为什么; 没反应; 不生效; 坏了; 有问题"),
    (0, "用户; 调用; 应用; 用例; 别的; 别人; 别名; 需要; 主要; 请求"),
];

/// A sentence that ends so, in any letter case, says how far this task goes.
const BARE_SCOPES: &[&str] = &["commit", "push", "merge", "deploy", "reply", "提交", "推送"];

/// A longer request that comes twice is a template, and no sign of a habit.
const MAX_CORRECTION_BYTES: usize = 400;

static MATCHER: LazyLock<Matcher> = LazyLock::new(|| Matcher::new(CLASSES, ENGLISH, CHINESE));

/// The instructions in a request that may hold beyond it.
pub fn preferences_in(request: &str) -> Vec<Statement> {
    let mut words = Vec::new();
    let is_pasted = is_pasted_prompt(request);
    let statement = |sentence: &str| {
        let mut cues = MATCHER.cues(sentence, &mut words);
        let end = sentence.trim_end_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
        if BARE_SCOPES.iter().any(|scope| end.ends_with(scope)) {
            cues |= SCOPE;
        }
        // A long prompt is full of "always" and "never" that are meant for its one task.
        let is_lasting = any_holds(LASTING, cues) && (!is_pasted || cues & HENCEFORTH != 0);
        let may_recur = any_holds(INSTRUCTIONS, cues) && request.len() <= MAX_CORRECTION_BYTES;
        let firmness = if is_lasting { Firmness::Outright } else { Firmness::Firm };
        (is_lasting || may_recur).then(|| Statement { text: sentence.to_owned(), firmness })
    };
    own_sentences(request).filter_map(statement).collect()
}
