use super::*;

pub fn random_text(random: &mut fastrand::Rng, pieces: &[&str]) -> String {
    (0..random.usize(0..14)).map(|_| pieces[random.usize(..pieces.len())]).collect()
}

#[test]
fn escape_sequences_go_whole() {
    assert_eq!(plain("\x1b[1;31mred\x1b[0m\r\n\tnext"), "red\n\tnext");
    assert_eq!(plain("\x1b]8;;https://a.example\x1b\\link\x1b]8;;\x07"), "link");
    assert_eq!(plain("a\u{9b}2Jb\u{202e}c\x1b(Bd\x1b"), "abcd");
}
