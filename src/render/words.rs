//! Every label, in English and Chinese. `{}` is filled in order, and `one|many` is chosen by a count.

use crate::sentences::Language;

macro_rules! words {
    ($($name:ident: $english:literal, $chinese:literal;)*) => {
        pub struct Words {
            pub language: Language,
            $(pub $name: &'static str,)*
        }
        static ENGLISH: Words = Words { language: Language::English, $($name: $english,)* };
        static CHINESE: Words = Words { language: Language::Chinese, $($name: $chinese,)* };
    };
}

words! {
    language_tag: "en", "zh-CN";
    colon: ": ", "：";
    semicolon: "; ", "；";
    comma: ", ", "、";
    aside: "{} ({})", "{}（{}）";
    weekdays: "Mon Tue Wed Thu Fri Sat Sun", "周一 周二 周三 周四 周五 周六 周日";
    date_pattern: "%-d %b %Y", "%Y年%-m月%-d日";
    dated: "{weekday} {date}", "{date} {weekday}";
    minutes: "{}m", "{}分钟";
    hours: "{}h", "{}小时";
    hours_minutes: "{}h {}m", "{}小时{}分";

    n_projects: "{} project|{} projects", "{} 个项目";
    n_sessions: "{} session|{} sessions", "{} 个会话";
    n_subagents: "{} subagent|{} subagents", "{} 个子代理";
    n_commits: "{} commit|{} commits", "{} 次提交";
    n_files: "{} file|{} files", "{} 个文件";
    n_messages: "{} message|{} messages", "{} 条消息";
    n_times: "once|{} times", "{} 次";
    n_more: "and {} more", "另有 {} 项";
    including: "{}, including {}", "{}，包括 {}";
    so_far: "{}, so far: {}", "{}，已完成：{}";
    n_more_requests: "(+{} request)|(+{} requests)", "（另有 {} 个请求）";
    n_partial_days:
        "Partial: transcripts of {} day are gone, leaving only requests and commits.|Partial: transcripts of {} days are gone, leaving only requests and commits.",
        "不完整：有 {} 天的会话记录已被删除，只剩请求和提交。";
    partial: "partial", "不完整";
    planning: "Planning", "方案设计";
    asked_for: "Asked for", "曾请求";
    n_skipped: "{} line skipped|{} lines skipped", "跳过 {} 行";
    active_for: "{} active", "活跃 {}";
    exit_code: "exit {}", "退出码 {}";
    more: "more: --offset {}", "更多：--offset {}";
    left_out: "left out: {}", "已省略：{}";

    n_output_tokens: "{} output tokens", "输出 {} token";
    from_cache: "{} of input from cache", "{} 的输入来自缓存";
    estimated_cost: "{} estimated at API list prices", "按 API 标价估算 {}";
    fully_recorded: "{} recorded by the agent", "助手记录的费用为 {}";
    partly_recorded: "{} recorded by the agent, for only part of this", "助手只记录了其中一部分的费用：{}";
    prices_as_of: "Prices as of {}. A subscription does not pay them.", "价格截至 {}。订阅用户并不按此付费。";
    add_prices: "Left out of the estimate; --prices FILE adds a model.", "未计入估算；可用 --prices FILE 补充模型价格。";
    at_list_prices: "Estimate at API list prices", "按 API 标价估算";
    output_tokens_tile: "Output tokens", "输出 token";
    cost: "Cost", "费用";
    estimate: "Estimate", "估算";
    cached: "Cached", "缓存";
    unpriced: "No price", "无价格";
    short_date_pattern: "%-d %b", "%-m月%-d日";
    month_pattern: "%B %Y", "%Y年%-m月";
    day_note: "", "日报";
    week_note: "", "周报";
    month_note: "", "月报";
    period_note: "", "工作报告";
    done_today: "Done", "今日完成";
    done_this_week: "Done", "本周完成";
    done_this_month: "Done", "本月完成";
    still_open: "Still open", "进行中";
    looked_into: "Looked into", "调研与讨论";
    note_next: "Next", "下一步计划";
    note_blocked: "Blocked", "风险与阻塞";
    also: "Also", "其他";
    issue: "issue {}", "问题 {}";
    merged_it: "Merged {}", "合并 {}";
    worked_on: "Worked on {}", "推进 {}";
    set_aside: "Also worked on", "其他投入";
    only_set_aside: "Worked on", "本期投入";
    helped_with: "Helped with", "协助他人";
    helped: "helped", "协助";
    replaced: "replaced", "已被取代";
    opened_it: "Opened {}", "发起 {}";
    merged_for_others: "merged {} for others", "合并了他人的 {}";
    n_small_changes: "and 1 small change|and {} small changes", "另有 {} 项小改动";
    n_other_changes: "and 1 other change|and {} other changes", "另有 {} 项改动";
    on_branch: "on `{}`", "在 `{}` 分支";
    in_repository: "in `{}`", "在 `{}` 仓库";
    nothing_to_report: "No work of my own to report.", "没有需要汇报的个人工作。";
    all_merged: "Its changes are committed and merged.", "改动已提交并合并。";
    not_merged: "Its changes are committed. This clone shows no merge of the pull request.", "改动已提交；本地仓库中未见该 PR 合并。";
    branch_not_merged: "Its changes are committed. This clone shows no merge of `{}`.", "改动已提交；本地仓库中未见 `{}` 合并。";
    quoted: "From `{}`: “{}”", "摘自 `{}`：“{}”";
    followed_by: "Followed by", "后续提交";
    not_in_clone: "Not in clone", "本地未见";
    some_are_lost: "What is not in this clone was reworded, dropped or never pushed.", "本地未见的提交已被改写、丢弃或从未推送。";
    the_rest_is_merged: "The rest is merged.", "其余已合并。";
    changes_not_found: "Its changes are not in the checkout now, and no commit of the next days has them.", "改动已不在工作区中，随后几天的提交里也没有。";
    documents_not_found: "The documents that it wrote are not in the checkout now, and no commit of the next days has them.", "会话所写的文档已不在工作区中，随后几天的提交里也没有。";
    course: "So far", "经过";
    asked: "Asked", "请求";
    replied: "Agent", "回复";
    remarked: "Mid-turn", "中途所说";
    tasks_done: "Tasks done", "已完成任务";
    not_committed: "Its changes are not committed.", "改动尚未提交。";
    merge_not_committed: "That is not committed, so a merge or rebase may still be open.", "这些改动尚未提交，合并或变基可能还没结束。";
    files_not_committed: "Some of its files have uncommitted changes now.", "其中部分文件目前有未提交的改动。";
    rest_not_committed: "What it edited after its last commit is not committed.", "最后一次提交之后的改动尚未提交。";
    edited_in_turn: "In that turn it had edited {}.", "这一轮已改动 {}。";
    no_edit_in_turn: "In that turn it had edited nothing yet.", "这一轮尚未改动文件。";
    no_changes: "Its record shows no edits.", "记录中没有文件改动。";
    went_in_with: "Went in with {}", "随 {} 一起合入";
    unmerged_on: "on `{}`, not merged", "在 `{}` 分支，未合并";
    all_committed: "Its changes are committed.", "改动已提交。";
    committed_with_other_work: "Its changes were committed with other work, in `{}`.", "改动已随其他工作一起提交于 `{}`。";
    pushed_since: "Its own push failed; a remote has the commits now.", "会话自己的推送失败了；这些提交现已在远程仓库中。";
    edited_after_commit: "After its last commit it edited {}.", "最后一次提交之后又改动了 {}。";
    commits_are_merged: "What it committed is merged.", "已提交的部分已合并。";
    resolved_conflicts: "It resolved conflicts in {}.", "解决了 {} 中的冲突。";
    rest_committed: "Some of its edits went in with other work, in `{}`.", "部分改动已随其他工作一起提交于 `{}`。";
    no_commit: "The session itself made no commit.", "会话本身没有提交。";
    purpose: "Background", "背景";
    commits_elsewhere: "Elsewhere", "其他仓库";
    tasks_not_begun: "Not begun", "尚未开始";
    others_merged: "Merged: {}.", "已合并：{}。";
    others_not_merged: "This clone shows no merge of {}.", "本地未见 {} 的合并。";
    filed_issues: "Issues filed", "新建的 issue";
    last_reply: "Last reply", "最后的回复";
    description: "Summary", "概要";
    standing: "Status", "状态";
    changed_since: "Later commits change these files, starting with `{}`.", "此后还有提交改动这些文件，始于 `{}`。";
    n_more_commits: "and 1 more commit|and {} more commits", "另有 {} 次提交";
    n_merged: "{} pull request merged|{} pull requests merged", "合并 {} 个 PR";
    n_by_others: "{} commit by others is left out|{} commits by others are left out", "未计入他人的 {} 次提交";
    n_since: "{} in all since", "项目此后共 {} 次";
    merged_on: "merged {}", "已于 {} 合并";
    week_before: "the week before", "上周";
    month_before: "the month before", "上月";
    period_before: "before", "上期";
    pull_request: "PR", "PR";
    request: "Request", "请求";
    delivered: "Delivered", "已交付";
    work: "Work", "工作";
    outcome: "Outcome", "结果";
    continued_in: "Went on in", "后续会话";
    said: "Agent said", "助手说明";

    daily_report: "Daily report", "工作日报";
    weekly_report: "Weekly report", "工作周报";
    monthly_report: "Monthly report", "工作月报";
    period_report: "Activity report", "工作报告";
    done: "Done", "已完成";
    in_progress: "In progress", "进行中";
    pull_requests_merged: "Pull requests merged", "合并的 PR";
    opened: "opened", "已发起";
    automated: "automated", "自动运行";
    legend: "A pale band spans a piece of work, bars are its active time, and dots are commits. Click one for details.",
        "浅色条是一项工作的起止，深色条是活跃时间，圆点是提交。点击可查看详情。";
    by_day: "Active time by day", "每日活跃时间";
    active_time: "Active time", "活跃时间";
    files_changed: "Files changed", "改动文件";
    footnote: "Made by session-insight. Active time leaves out gaps over five minutes and counts parallel sessions once.",
        "由 session-insight 生成。活跃时间不含超过五分钟的间隔，并行的会话只计一次。";

    passed_at: "passed at {}", "{} 通过";
    failed_at: "failed at {}", "{} 未通过";
    still_failing: "`{}` failed on the same code", "同样的代码运行 `{}` 失败";
    edited_after: "{} was edited after|{} were edited after", "之后又改动了 {}";

    project: "Project", "项目";
    session: "Session", "会话";
    sessions: "Sessions", "会话";
    time: "Time", "时间";
    models: "Models", "模型";
    tokens: "Tokens", "Token";
    input_tokens: "input", "输入";
    output_tokens: "output", "输出";
    cache_read: "cache read", "缓存读取";
    cache_write: "cache write", "缓存写入";
    parent: "Parent", "父会话";
    forked_from: "Fork of", "分叉自";
    subagents: "Subagents", "子代理";
    stored_in: "Stored in", "存放于";
    resume: "Resume", "继续会话";
    requests: "Requests", "请求";
    outcomes: "Outcomes", "结果";
    decisions: "Decisions", "决定";
    file: "File", "文件";
    files: "Files", "文件";
    read: "Read", "读取";
    commands: "Commands", "命令";
    git: "Git", "Git";
    commit: "Commit", "提交";
    commits: "Commits", "提交";
    errors: "Errors", "错误";
    tools: "Tools", "工具";
    todos: "Todos", "待办";
    history: "History", "历史";
    progress: "{} of {} done", "已完成 {}/{}";
    tests: "Tests", "测试";
    open: "Open", "未了事项";
    evidence: "Evidence", "依据";
    follows_up: "follows up {}", "接续 {}";
    resolved: "resolved", "已解决";
    unresolved: "unresolved", "未解决";
    command: "Command", "命令";
    output: "Output", "输出";
    fix: "Fix", "修复";
    verified_by: "Verified by", "验证命令";
    note: "Note", "笔记";

    handoff: "Handoff", "交接";
    goal: "Goal", "目标";
    phase: "Phase", "阶段";
    last_request: "Last request", "最后的请求";
    left_off: "Left off", "停在";
    next_step: "Next", "下一步";
    next_steps: "Next steps", "下一步";
    left_for_later: "Left for later", "留待后续";
    plan: "Plan", "计划";
    dead_ends: "Dead ends", "无效尝试";
    preferences: "Preferences", "偏好";
    open_errors: "Open errors", "未解决错误";
    commits_since: "New commits", "此后的提交";
    earlier: "Earlier", "更早的会话";
    conversation: "Conversation", "对话";
    lessons: "Lessons", "经验记录";
    fixes: "Fixes", "修复";
    journal: "Journal", "日志";
    checkpoints: "Checkpoints", "检查点";
    missing_words: "Lacks", "缺少";
    instead_of: "Instead of", "替代";
    tags: "Tags", "标签";
    related: "Related", "相关";

    looked_in: "Looked in", "查找位置";
    not_installed: "Not found", "未找到";
    not_found: "not found", "不存在";
    unknown_kinds: "Unknown", "未知记录";
    problems: "Problems", "问题";
    setup: "Setup", "配置";
    registered: "MCP server registered", "已注册 MCP 服务";
    not_registered: "MCP server not registered", "未注册 MCP 服务";
    hints: "Hints", "提示";
    n_hints_at_start: "{} at a start", "会话开始时 {} 条";
    n_hints_after_failure: "{} after a failure, {} followed by a pass", "命令失败后 {} 条，其中 {} 条之后该命令通过";
    hooks_on: "hooks installed", "已安装钩子";
    hooks_off: "no hooks", "未安装钩子";
    advice: "Advice", "建议";
}

impl Words {
    pub fn of(language: Language) -> &'static Words {
        match language {
            Language::English => &ENGLISH,
            Language::Chinese => &CHINESE,
        }
    }
}

pub fn fill(pattern: &str, values: &[&str]) -> String {
    let mut pieces = pattern.split("{}");
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.zip(values).fold(start, |filled, (piece, value)| filled + value + piece)
}

pub fn form_for(pattern: &str, count: usize) -> &str {
    pattern.split_once('|').map_or(pattern, |(one, many)| if count == 1 { one } else { many })
}

/// Empty for none, so that a line of figures leaves it out.
pub fn counted(pattern: &str, count: usize) -> String {
    if count == 0 { String::new() } else { fill(form_for(pattern, count), &[&count.to_string()]) }
}

pub fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
