//! Sessions in about the proportions of real ones: mostly tool output, full of escapes.

use crate::support::Writer;

pub fn tell(session: &mut dyn Writer, turns: usize) {
    for turn in 0..turns {
        session.ask(&format!("Make the stock check number {turn} handle an empty shelf."));
        session.run("sed -n 1,120p src/stock.rs", &source_text(120), 0);
        session.edit("src/stock.rs", "stock.get(name)", "stock.get(name).filter(|item| item.count > 0)");
        session.run("cargo test stock", &source_text(20), 0);
        session.say(&"An empty shelf now counts as sold out, and the tests cover it. ".repeat(6));
    }
}

fn source_text(lines: usize) -> String {
    (0..lines).map(|line| format!("    let item_{line} = stock.get(\"item {line}\")?;\n")).collect()
}
