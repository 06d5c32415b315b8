//! Choices of approach, design or tool.

use std::sync::LazyLock;

use super::matcher::{Classes, Cues, Matcher, Phrases, Rule, any_holds};
use super::sentences::{Kind, is_question, prose_lines, sentences};
use super::{Firmness, Statement, standalone};

/// Says outright that a choice was made.
const CHOSE: Cues = 1;
/// Names one way as the right one.
const VERDICT: Cues = 1 << 1;
/// The speaker shapes the design.
const INTENT: Cues = 1 << 2;
/// The speaker keeps, refuses or swaps something, which implies the alternative.
const STANCE: Cues = 1 << 3;
/// A change without a speaker, as in a plan or a summary.
const CHANGE: Cues = 1 << 4;
/// The speaker makes an edit, which may well be routine.
const EDIT: Cues = 1 << 5;
const CONTRAST: Cues = 1 << 6;
const REASON: Cues = 1 << 7;
const ON_PURPOSE: Cues = 1 << 8;
/// Gives the reason for the sentence before, or what is done instead.
const EXPLAINS: Cues = 1 << 9;
/// Leaves the choice open, or to someone else.
const OPEN: Cues = 1 << 10;
const HEDGE: Cues = 1 << 11;
/// About the session's own chores, not about the product.
const CHORE: Cues = 1 << 12;
/// Describes a fault.
const FAULT: Cues = 1 << 13;
/// As a heading, announces a list of decisions.
const TITLE: Cues = 1 << 14;
/// The speaker is looking into something.
const INQUIRY: Cues = 1 << 15;
/// Weighs a cost or a need.
const WEIGHS: Cues = 1 << 16;
/// The sentence before or after weighs one. No phrase has this cue.
const WEIGHED_NEARBY: Cues = 1 << 17;
/// Repeats what a document or another person says.
const HEARSAY: Cues = 1 << 18;
/// Announces the next edit.
const ANNOUNCES: Cues = 1 << 19;

/// Without a speaker, the same words also describe bugs and other people's code.
const NOT_OURS: Cues = OPEN | HEDGE | CHORE | FAULT | INQUIRY | HEARSAY;

const RULES: &[Rule] = &[
    Rule(CHOSE, OPEN),
    Rule(VERDICT, OPEN | HEDGE | CHORE),
    Rule(STANCE, OPEN | HEDGE | CHORE),
    Rule(INTENT | CONTRAST, OPEN | HEDGE | CHORE),
    Rule(INTENT | REASON, OPEN | HEDGE | CHORE),
    Rule(INTENT | WEIGHS, OPEN | HEDGE | CHORE),
    Rule(INTENT | WEIGHED_NEARBY, OPEN | HEDGE | CHORE | INQUIRY),
    Rule(EDIT | CONTRAST, OPEN | HEDGE | CHORE | INQUIRY),
    Rule(EDIT | WEIGHS, OPEN | HEDGE | CHORE | INQUIRY),
    Rule(CHANGE | CONTRAST, NOT_OURS),
    Rule(CHANGE | REASON, NOT_OURS),
    Rule(CHANGE | WEIGHS, NOT_OURS),
    Rule(CHANGE | WEIGHED_NEARBY, NOT_OURS),
    Rule(CONTRAST | REASON, NOT_OURS),
    Rule(ON_PURPOSE, OPEN | HEDGE),
];

/// A choice that the speaker owns, with what it was chosen over or why.
const FIRM: &[Rule] = &[
    Rule(CHOSE, NOT_OURS),
    Rule(ON_PURPOSE, NOT_OURS),
    Rule(VERDICT | CONTRAST, NOT_OURS),
    Rule(VERDICT | REASON, NOT_OURS),
    Rule(STANCE | CONTRAST, NOT_OURS),
    Rule(STANCE | REASON, NOT_OURS),
    Rule(INTENT | CONTRAST, NOT_OURS),
    Rule(INTENT | REASON, NOT_OURS | ANNOUNCES),
    Rule(EDIT | CONTRAST, NOT_OURS),
];

const OUTRIGHT: &[Rule] = &[Rule(CHOSE, 0), Rule(INTENT | CONTRAST | REASON, 0), Rule(STANCE | CONTRAST | REASON, 0)];

const REPLACEMENTS: &str = "instead of|rather than|而不是|而非";
/// These also describe faults, so they need a reason beside them to last.
const OTHER_ALTERNATIVES: &str = "avoiding|, not ";

const CLASSES: Classes = &[
    ("we", "i we"),
    ("will", "will should must shall"),
    (
        "design",
        "use reuse keep leave switch replace move make add drop remove store put split extract wrap treat adopt \
         introduce implement build pass return expose inline merge rename pin cache skip avoid defer swap convert \
         route rely handle limit cap gate guard derive compute embed map model centralize consolidate separate isolate \
         preserve restrict reject require enforce default fall migrate vendor delete disable set thread inject scope \
         normalize persist emit send serialize encode retain delegate hardcode override extend revert narrow stick \
         fold group honor prefer surface warn bump raise lower lock batch queue stream mock stub bundle share hoist \
         promote deprecate generate register filter validate parse load resolve attach track record stop allow \
         ignore suppress silence key sort hash lift pull-out factor restructure reorder decouple unify combine \
         collapse flatten widen tighten relax loosen clamp truncate escape sanitize redact strip dedupe deduplicate \
         debounce throttle memoize accept represent standardize namespace prefix version duplicate mirror \
         align bind hide omit exclude enable throw catch propagate forward redirect bypass \
         short-circuit precompute preload lazy-load paginate shard partition backfill downgrade upgrade parameterize \
         encapsulate generalize special-case hard-code constrain bound declare",
    ),
    // These name a design even when no reason is given.
    (
        "shape",
        "centralize consolidate unify decouple standardize gate vendor hardcode hard-code pin adopt deprecate reuse \
         represent model encapsulate debounce throttle memoize shard special-case persist inject derive",
    ),
    (
        "edit",
        "change update edit write rewrite create fix patch refactor do go take define apply call wire simplify \
         solve address give turn rework adjust configure",
    ),
    (
        "inspect",
        "check look read inspect verify confirm see find search investigate examine explore review understand debug \
         test run rerun re-run trace reproduce list grep diagnose isolate",
    ),
    (
        "way",
        "fix solution approach option way design choice path route strategy alternative remedy workaround \
         move call pattern",
    ),
    (
        "best",
        "right correct proper best better cleanest cleaner simplest simpler safest safer safe easiest minimal smallest \
         real pragmatic robust preferred idiomatic sensible practical reliable straightforward clean simple \
         quickest cheapest lightest least-invasive lowest-risk targeted durable elegant natural recommended long-term",
    ),
    ("fitting", "right correct proper best better cleanest cleaner safest safer simplest"),
    ("better", "better cleaner simpler safer easier best simplest cleanest safest preferable clearer cheaper"),
    (
        "costly",
        "fragile brittle risky invasive heavy heavyweight expensive costly complex complicated hacky broad \
         coarse strict clever wasteful awkward error-prone",
    ),
    (
        "benefit",
        "avoid keep prevent ensure let allow preserve guarantee eliminate match give make remove reduce save mean",
    ),
    (
        "chore",
        "skill todo todos task-list checklist tracker memory subagent subagents agent agents reviewer commit commits \
         branch main master pr worktree changelog debug debugging temporary breakpoint grep rg sed tool tools",
    ),
];

const ENGLISH: Phrases = &[
    (
        CHOSE,
        "@we|^|,|:|and|so have? decided|chose|chosen|opted|elected _ _;
         @we have? settled|landed|agreed|standardized on _; @we|^ went|picked with|for _;
         @we have? picked|selected * over|because|since|rather|instead;
         @we will|am|are go|going|stick|sticking|stay|staying|opt|opting with|for _;
         @we will|am|are choose|choosing _; let me|is go|stick|stay with _; ^|so|: going|sticking|opting with|for _;
         @we have? ruled out _; @we are|am going to go|stick with _; ^ the|my|our|final|design|key? decision : _ _;
         the|my|our decision is|was to _; was|were|been chosen|picked because|over|since|for;
         ^ chosen|selected @way : _; @we have? rejected * because|since|as; @we agreed to|that _;
         @we will|am|are settle|settling|standardize|standardizing on _; @we am|are changing course;
         @we have? considered|weighed|evaluated .. ,? but _; ^ will not fix|do; @we have? decided against _",
    ),
    (
        VERDICT,
        "fix|solution|remedy|workaround here? is|was to _ _; @best @way * is|was to? _ _ _ _;
         @best @way would|will be to _ _; @best @way here? : _ _ _; @best @way that|which|for|here .. : _ _ _;
         @best @way for|to|here|that .. is to _ _; @best thing|change is to _ _;
         ^ fix|solution|approach : @design|@edit _ _;
         the fix|solution is|was @best|@better|small|trivial|easy|twofold? : _ _ _;
         the fix|solution is|was * than|line * : _ _ _; ^ the fix|solution : _ _ _;
         the|my|our approach|design|strategy is|was to _ _;
         is|still|remains the @fitting @way|fit|place|layer|tool;
         is @better to _ _; ^ @better to @design|@edit _; makes more|most sense to @design; is a better fit|choice;
         is|are not worth it|the|adding|doing; the fix|solution is|was @design+ing the|a|an|it;
         @best thing .. is to _ _; is the way to go; is the @best call|choice|option|approach|compromise|trade-off;
         ^|, the|my|our|new|final? approach|design|strategy|recommendation : _ _ _ _;
         my|our recommendation|preference is _ _; @we would? recommend|propose @design+ing;
         ^|i|we|have fixed|solved|resolved|addressed it|this|that? by @design+ing _;
         fix|solve|resolve|address|handle it|this|that by @design+ing _;
         so|but * is|are enough|sufficient; , but .. is|are simpler|cleaner|safer|cheaper;
         but|so * wins :|,|because|here;
         @we will|am|are accept|accepting * trade-off|tradeoff|cost|risk|limitation;
         which @we will|am|are accept|accepting;
         acceptable trade-off|tradeoff; is|was a deliberate|conscious choice|trade-off|tradeoff|decision;
         right|proper|best|natural place|home|layer for|to .. is _; is|be overkill|over-engineering|overengineering",
    ),
    (
        INTENT,
        "@we @will now|instead|only|still|not? @design; @we am|are now|instead|only|still|not? @design+ing;
         @we am|are not? going to @design; @we have? now|instead|only? @design+ed; let me|is instead? @design;
         @we want|need|prefer|plan to @design; @we want .. to @design|stay|live|be; @we would rather @design|not;
         @we can @design * instead|rather; ^ instead , @we|let;
         @we will _ .. and|then @design the|a|an|it|them _ _; so|and @we @design the|a|an|it|them",
    ),
    (
        STANCE,
        "@we will leave|keep it|that|this|them|those|these;
         @we will|have|am|are? leave|leaving|left|keep|keeping|kept * as-is|alone|unchanged|untouched|separate|out;
         @we will|have|am|are? leave|leaving|left|keep|keeping|kept * as is; @we will|am|are treat|treating * as;
         @we will not @design|touch|change|support; @we am|are not @design+ing|touching|changing;
         @we am|are not going to @design|touch|change; @we will|am|are|have? switch|switching|switched * from * to;
         @we will|am|are|let do|take|taking|use|implement|implementing option|approach a|b|c|1|2|3;
         let me|is do|take|use|implement option|approach a|b|c|1|2|3;
         @we will|am|are take|taking the * path|route|approach;
         stays|stay|remains|remain in|on|with|as .. should|because|since;
         should stay|remain|live in|on|with|as|inside|outside; @we will|am|are|have? defer|deferring|deferred _;
         is|are out of scope; @we will|am|are|have? @shape|@shape+ing|@shape+ed _ _ _; @we am|are going to @shape _ _;
         let is use|stick a|an _ _; let is keep it|the|this _; @we would rather @design|@edit|not;
         @we do not want to @design|change|touch|break; ^|, so|but we should @design _ _;
         @we will|am|are|have? store|storing|stored * as|in|per _ _;
         @we will|am|are|have? leave|leaving|left|keep|keeping|kept * in place; will live in|on|inside;
         @we will|am|are|have? scope|scoping|scoped|limit|limiting|limited this|it|the * to;
         @we will _ .. and leave|keep .. as is; @we will _ .. and leave|keep .. as-is|alone|unchanged|untouched",
    ),
    (
        CHANGE,
        "^|: @design|@design+ed _; ^ @design+ing * instead|rather; now @design+s _;
         should|must|will be|stay|live|remain _ * rather|instead; belongs|stays|lives|goes in|to|on|into;
         is|are now @design+ed; now _ .. instead|rather;
         should|must|will mostly|only|always|never|not|still? @design; should|must|will be @design+ed;
         explicitly|directly instead|rather; ^ by @design+ing; ^ in|for * , @design;
         ^ using|keeping|switching|skipping|leaving|dropping|moving|making .. ,? so|because|since|to _;
         ^ the * stays|stay|remains|remain in|on|as|unchanged|synchronous|private|internal|optional;
         ^ to .. , the * stays|stay|remains|remain|@design+s _",
    ),
    (EDIT, "@we @will @edit; @we am|are @edit+ing; @we have? @edit+ed; let me|is @edit"),
    (
        CONTRAST,
        "instead; rather than; , not _; and not @design+ing|@edit+ing; in exchange for; in favor|favour|place of;
         as opposed to; would rather",
    ),
    (
        REASON,
        "because; since _; otherwise;
         so that|the|it|they|we|both|all|there|a|each|every|no|only|this|its|callers|users|nothing;
         so _ is|are|can|stay|stays|does|do|will|never|still; so i do not; to avoid|prevent|keep|preserve;
         avoiding|keeping; which|this|that @benefit+s; avoids|prevents _; so .. stay|stays|cannot|never;
         which is * @better|more; ^|, so|therefore @we will|am|are|should; that way;
         so _ _ _? is|are|can|keep|keeps|get|gets|do|does|will|never|still|only; which @benefit|@benefit+s;
         ^|, given _; , as the|it|they|we|there|that; for consistency|compatibility|safety|simplicity|determinism;
         for backward|backwards compatibility; to stay|match|guarantee|ensure|reduce|minimize|eliminate;
         so _ @design|@design+s;
         without @design+ing|breaking|touching|changing|needing|having; , making|leaving|letting|preserving|matching",
    ),
    (
        WEIGHS,
        "would not? need|require|break|allow|add|force|make|cost|double|lose|leak|hide|complicate|duplicate|couple;
         would * for no; too|more @costly; not worth; no need; do|does not need a|an|the|to; is|are enough|sufficient;
         is|are|was worse|cheaper|safer|simpler|cleaner; not an option; cannot|not rely|trust|depend;
         trade-off|tradeoff;
         has|have no * api|support|way; unmaintained|overkill; false positive;
         should be opt-in|optional|configurable|explicit|idempotent|atomic; source of truth",
    ),
    (
        HEARSAY,
        "docs|documentation|comment|readme|reviewer|linter|author recommend|recommends|says|say|suggests|suggested;
         ^ the existing|current|old|original _? _? @design+s",
    ),
    (
        ON_PURPOSE,
        "@we have|am|are|will? deliberately|intentionally|purposely _; @we * _? _? on purpose;
         ^|: deliberately|intentionally _; left|kept * deliberately|intentionally",
    ),
    (
        EXPLAINS | REASON,
        "^ because; ^ this|that|it @way? will|would|should? @benefit|@benefit+s; ^ this|that way; ^ otherwise;
         ^ the? reason|rationale|why is|:; ^ doing so|this|that; ^ this|that|it is * @better",
    ),
    (ANNOUNCES, "^ i will"),
    (EXPLAINS, "^ since; ^ instead"),
    (
        OPEN,
        "whether; have|has not yet? decided|chosen;
         if|once|when|until|unless you|@we have? decided|chose|want|prefer|like|agree; do you; would you;
         want me to; let me know; should @we _; up to you; your call; ^ if|unless",
    ),
    (
        HEDGE,
        "might|maybe|perhaps|possibly|potentially|either|alternatively|options; @we could|may;
         one|another option|approach|way|possibility; ^ option _ :; not sure; @we will|me try",
    ),
    (
        CHORE,
        "@design|@design+ing|@edit|@edit+ing to|the|a|my|this? _? @chore; so i|we can @inspect|inspect;
         to @inspect what|whether|if|why|where|how|which; use|using * to @inspect; make|making sure;
         make|making the? changes|change|edits|edit; move|moving|moved on|to|onto;
         keep|keeping going|digging|looking|watching|polling|waiting|you|an; take|taking a * look;
         going to @inspect; go|going through|ahead|back; than|of guessing|assuming|guess|assume|speculating;
         use|try|take a? different|simpler|another approach; @better to @inspect;
         do|doing a|one|another * check|pass|search|review; in the background; to reproduce|diagnose|debug;
         so you can see;
         and see what|if|whether; in mind; add|adding|added some|a|the? _? logging|print|prints|import|imports;
         build|building the project|binary|app;
         @we am|are validating|reading|checking|inspecting|pulling|tracing|reviewing",
    ),
    (
        FAULT,
        "^ build|set|load|cache|model _? succeeded|is|was|passes|passed;
         fails|failing|failed|bug|wrong|incorrectly|mistakenly|broken|crashes|expected;
         the issue|problem|error|cause is|was",
    ),
    (
        INQUIRY,
        "@we|let will|am|are|me|is|should|need|want? to? @inspect|@inspect+ing; seems|appears|looks|likely|probably",
    ),
    (TITLE, "^ key|design|technical|architecture|architectural? design? decisions|decision|choices"),
];

const CHINESE: Phrases = &[
    (
        CHOSE,
        "^决定; 我决定; 我们决定; 最终决定; 最后决定; 已决定; 所以决定; 因此决定; 后决定; 决定用; 决定采用; 决定不;
         决定把; 决定改; 决定先; 最终采用; 最终选; 最后选; 最终方案; 选用; 选定; 敲定; 定为; 改用; 我选择; 我们选择;
         我选了; 选择了; 我采用; 我们采用; 确定用; 确定采用; 确定使用; 采用方案; 选方案; 选择方案; 就用; 还是用;
         还是选; 放弃; 弃用了; 沿用; 权衡之后; 权衡后",
    ),
    (
        0,
        "决定了; 决定性; 决定用哪; 选择器; 用户; 调用; 作用; 引用; 应用; 用例; 占用; 费用; 不用担心; 系统一; 不如预期;
         不够用; 用不了",
    ),
    (
        VERDICT,
        "方案是; 方案定; 做法是; 办法是; 解决方法是; 修复方法是; 修复方式是; 更合适; 更稳妥; 结论是用; 解决办法：;
         解决方案：; 修复方案：; 修复方式：; 思路是; 更合理; 更可靠; 不如; 不值得; 得不偿失; 为准; 过度设计",
    ),
    (
        STANCE,
        "不引入; 不打算; 暂不; 保持不变; 保持现状; 一律; 统一用; 统一使用; 统一放; 统一走; 统一由; 统一改; 没必要;
         先保留; 继续用; 继续使用; 就放在; 先不做; 不再支持; 不再使用; 就够了; 即可满足; 先不处理; 先不改; 先不动;
         暂时不做; 暂时保留; 维持现状;
         够用; 倾向于; 我建议用; 不考虑",
    ),
    (
        CHANGE,
        "采用; 选择; 用; 改为; 改成; 换成; 放在; 放到; 存在本地; 存到; 统一; 保留; 保持; 拆成; 拆分; 抽成; 抽到;
         移到; 合并; 去掉; 封装; 交给; 只做; 只支持; 固定; 做成; 换用; 挪到; 迁到; 迁移到; 提取;
         下沉; 收敛; 复用; 引入; 加一层; 限制; 锁定; 只改; 只保留; 设为",
    ),
    (
        CONTRAST,
        "而不是; 而非; 而不用; 不再; 不用; 不要; 不做; 不走; 不放; 不使用; 不采用; 不删; 不改; 不动; 不加; 代替;
         替代; 取代",
    ),
    (
        REASON,
        "因为; 由于; 避免; 否则; 这样; 以免; 为了; 以便; 便于; 理由; 考虑到; 省得; 免得; 所以; 因此; 太重; 太复杂;
         更简单; 方便; 保证; 防止; 确保; 从而; 不影响; 毕竟; 既然; 鉴于",
    ),
    (WEIGHS, "太浪费; 太麻烦; 太脆弱; 成本; 代价; 开销; 改动更小; 改动最小; 风险更; 不需要; 无需"),
    (HEARSAY, "文档建议; 文档说; 文档里; 注释说; 现有代码; 原来的代码"),
    (EXPLAINS | REASON, "^原因是; ^理由是; ^好处是; ^这样做; ^这样可以; ^这样就; ^这是因为"),
    (
        OPEN,
        "是否; 要不要; 还没决定; 尚未决定; 没有决定; 未决定; 再决定; 你决定; 您决定; 你来决定; 需要决定; 才能决定;
         待定; ^如果; 你希望; 你想; 请确认; 取决于",
    ),
    (HEDGE, "可能; 也许; 或许; 或者; 可以考虑; 也可以; 两种; 两个方案; 几种; 试试; 不确定"),
    (
        CHORE,
        "让我; 看一下; 看看; 先看; 查看; 检查一下; 确认一下; 跑一下; 跑一遍; 排查; 搜索一下; 分析一下; 复现; 调试;
         再试",
    ),
    (FAULT, "报错; 失败; 导致; 发现; 问题是; 问题在; 问题出在; 错误是; 误用; 用的是; 用了"),
    (TITLE, "^决策; ^设计决策; ^关键决策; ^技术选型"),
];

static MATCHER: LazyLock<Matcher> = LazyLock::new(|| Matcher::new(CLASSES, ENGLISH, CHINESE));

/// The sentences of a message, reasoning or plan that settle a choice, each with its reason if that follows.
pub fn decisions_in(text: &str) -> Vec<Statement> {
    let mut decisions = Vec::new();
    let mut words = Vec::new();
    let mut read = Vec::new();
    let mut under_title = false;
    // The line that the items below it belong to.
    let mut lead_in = "";
    for line in prose_lines(text) {
        read.clear();
        read.extend(sentences(line.text).map(|sentence| (sentence, MATCHER.cues(sentence, &mut words))));
        let Some(&(first, cues)) = read.first() else { continue };
        if line.kind != Kind::Item {
            lead_in = line.text;
            let is_title = line.kind == Kind::Heading || line.text.ends_with([':', '：', '*']);
            under_title = is_title && line.text.len() <= 40 && cues & TITLE != 0 && cues & OPEN == 0;
        } else if under_title && !line.is_indented && first.len() >= 16 && !first.ends_with(':') {
            read[0].1 |= CHOSE;
        }
        for at in 1..read.len() {
            for (from, to) in [(at - 1, at), (at, at - 1)] {
                if read[from].1 & (WEIGHS | OPEN | HEDGE) == WEIGHS {
                    read[to].1 |= WEIGHED_NEARBY;
                }
            }
        }
        let mut rest = &read[..];
        while let [(sentence, cues), later @ ..] = rest {
            rest = later;
            let reason = later.first().filter(|(next, cues)| cues & EXPLAINS != 0 && !is_question(next));
            let cues = if reason.is_some() { cues | REASON } else { *cues };
            if !any_holds(RULES, cues) || is_question(sentence) {
                continue;
            }
            let mut decision = (*sentence).to_owned();
            if let Some((reason, _)) = reason {
                decision.push_str(if sentence.ends_with(['。', '！']) { "" } else { " " });
                decision.push_str(reason);
                rest = &later[1..];
            }
            let is_option = || line.kind == Kind::Item && standalone::opens_options(lead_in);
            let firmness = if !any_holds(FIRM, cues) || !standalone::stands_alone(sentence) || is_option() {
                Firmness::Loose
            } else if any_holds(OUTRIGHT, cues) && line.kind == Kind::Paragraph {
                Firmness::Outright
            } else {
                Firmness::Firm
            };
            decisions.push(Statement { text: decision, firmness });
        }
    }
    decisions
}

/// Whether a decision says what else could have been done. "Not just" names none.
pub fn names_the_alternative(decision: &str) -> bool {
    let choice = sentences(decision).next().unwrap_or("").replace(" not just ", " ").replace(" not only ", " ");
    names_what_it_replaces(decision) || OTHER_ALTERNATIVES.split('|').any(|phrase| choice.contains(phrase))
}

pub fn names_what_it_replaces(decision: &str) -> bool {
    sentences(decision).next().is_some_and(|choice| REPLACEMENTS.split('|').any(|phrase| choice.contains(phrase)))
}

/// Whether a decision is plainly a choice, and says why it was made.
pub fn is_argued(decision: &str) -> bool {
    let mut words = Vec::new();
    let mut all = sentences(decision).map(|sentence| MATCHER.cues(sentence, &mut words));
    let choice = all.next().unwrap_or(0);
    if choice & (CHOSE | ON_PURPOSE) != 0 {
        choice & REASON != 0 || all.next().is_some()
    } else {
        // After a plain step, "That keeps it simple" is only a remark.
        choice & REASON != 0 && names_the_alternative(decision)
    }
}
