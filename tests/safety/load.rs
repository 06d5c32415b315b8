//! Memory over a long life: `cargo test --release --test safety -- --ignored --nocapture load`.

use crate::everything::{Questions, hear};
use crate::serving::figure;
use crate::story::{self};
use crate::support::{Home, Server};

const WARM_UP_CALLS: usize = 1_000;
const CALLS: usize = 10_000;
/// A leak of 300 bytes a call would exceed this.
const MAX_GROWTH_KIB: usize = 2_500;

#[test]
#[ignore = "takes minutes in a debug build"]
fn ten_thousand_calls_leave_memory_flat() {
    let home = Home::new();
    let story = story::whole(&home, "shop", "today");
    let calls = Questions { ids: story::ids(), folder: &story.folder, text: "today" }.calls();
    let mut server = Server::start(&home);
    let process = server.process.id();
    let resident = || figure(process, "status", "VmRSS:");
    let open_files = || std::fs::read_dir(format!("/proc/{process}/fd")).unwrap().count();
    let idle = resident();
    let mut calls = calls.iter().cycle();
    let mut after = |count| {
        for (tool, _, arguments) in calls.by_ref().take(count) {
            let heard = hear(&mut server, tool, arguments.clone());
            assert!(!heard.is_refusal, "{}", heard.text);
        }
        (resident(), open_files())
    };
    let warm = after(WARM_UP_CALLS);
    let end = after(CALLS);
    println!("resident KiB: {idle} idle, {} after {WARM_UP_CALLS} calls, {} after {CALLS} more", warm.0, end.0);
    assert!(end.0 <= warm.0 + MAX_GROWTH_KIB);
    assert_eq!(end.1, warm.1, "open files");
}
