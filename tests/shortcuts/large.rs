//! A large file is read and parsed on other threads, ahead of its translation.

use std::io::Write;

use crate::{export, generated};

/// More than it takes for a file to count as large.
const PADDING_BYTES: usize = 17 << 20;

#[test]
fn a_large_file_gives_what_it_gives_without_its_blank_lines() {
    let home = generated::home(0);
    let append = |bytes: &[u8]| {
        for path in home.files(".jsonl") {
            std::fs::File::options().append(true).open(path).unwrap().write_all(bytes).unwrap();
        }
    };
    append(b"{\"cut\":\n{\"broken\":\"\xff\"}\n\0\0\0\n");
    let answers = || (export(&home, &[]), home.json(&["report", "--since", "2000-01-01"]));
    let plain = answers();
    assert!(plain.1["warnings"].is_array());
    append(&[&vec![b' '; PADDING_BYTES][..], b"\n"].concat());
    assert_eq!(answers(), plain);
}
