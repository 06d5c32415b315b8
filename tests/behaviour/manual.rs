//! The manual names what the product offers, and nothing else.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::json;

use crate::support::{Home, Server};

const REFERENCE: &str = include_str!("../../docs/tools.md");

/// The cells of each table row below a heading, without their code marks.
fn rows(heading: &str) -> Vec<Vec<&'static str>> {
    let section = REFERENCE.split_once(&format!("\n## {heading}\n")).unwrap().1.split("\n#").next().unwrap();
    let table = section.lines().skip_while(|line| !line.starts_with('|')).take_while(|line| line.starts_with('|'));
    table.skip(2).map(|row| row.split('|').skip(1).map(|cell| cell.trim_matches([' ', '`'])).collect()).collect()
}

fn first_word(text: &str) -> &str {
    text.trim_start().split([' ', '†']).next().unwrap()
}

#[test]
fn the_reference_lists_each_tool_with_its_arguments() {
    let listed = Server::start(&Home::new()).request("tools/list", json!({}));
    let tools = listed["result"]["tools"].as_array().unwrap();
    let offered: BTreeMap<&str, BTreeSet<&str>> = tools
        .iter()
        .map(|tool| {
            let arguments = tool["inputSchema"]["properties"].as_object().unwrap();
            (tool["name"].as_str().unwrap(), arguments.keys().map(String::as_str).collect())
        })
        .collect();
    let documented = rows("Arguments").into_iter().map(|row| (row[0], row[2].split(',').map(first_word).collect()));
    assert_eq!(BTreeMap::from_iter(documented), offered);
}

#[test]
fn the_reference_lists_each_subcommand_and_setting() {
    let help = Home::new().run(&["--help"]).text();
    let entries = |heading: &str| -> BTreeSet<&str> {
        let lines = help.split_once(heading).unwrap().1.lines().skip(1).take_while(|line| !line.is_empty());
        // Lines that are indented further continue a description.
        lines.filter(|line| !line.starts_with("        ")).map(first_word).collect()
    };
    let column = |heading, place: usize| rows(heading).into_iter().map(move |row| first_word(row[place]));
    let commands = column("Arguments", 1).chain(column("Other commands", 0)).chain(["help"]);
    assert_eq!(BTreeSet::from_iter(commands.filter(|name| !name.is_empty())), entries("Commands:"));
    let flags = column("Settings", 0).filter(|name| !name.is_empty());
    assert_eq!(BTreeSet::from_iter(flags), entries("Where and what to read"));
}
