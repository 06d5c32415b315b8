//! Text that is decoded only if a reader asks for it. Most tool output never is.

use std::borrow::Cow;
use std::path::PathBuf;

use crate::Needle;
use crate::batch::Swap;
use crate::kit::json::Raw;

#[derive(Clone)]
pub struct Text<'a>(Form<'a>);

#[derive(Clone)]
enum Form<'a> {
    Plain(Cow<'a, str>),
    Json(Raw<'a>),
    /// A tool's output, to which agents append reminders for the model.
    Output(Raw<'a>),
    /// In a file of its own. The transcript's part of it stands in once that is gone.
    Saved(PathBuf, Box<Text<'a>>),
}

impl<'a> Text<'a> {
    pub fn plain(text: impl Into<Cow<'a, str>>) -> Self {
        Self(Form::Plain(text.into()))
    }

    pub(crate) fn stored(raw: Raw<'a>) -> Self {
        Self(Form::Json(raw))
    }

    pub(crate) fn output(raw: Raw<'a>) -> Self {
        Self(Form::Output(raw))
    }

    pub(crate) fn saved(file: PathBuf, opening: Self) -> Self {
        Self(Form::Saved(file, Box::new(opening)))
    }

    pub(crate) fn swapped<'new>(&self, swap: Swap<'_, 'new>) -> Text<'new> {
        match &self.0 {
            Form::Plain(text) => Text::plain(swap(text)),
            Form::Json(raw) => Text::stored(Raw::of(swap(raw.json()))),
            Form::Output(raw) => Text::output(Raw::of(swap(raw.json()))),
            Form::Saved(file, opening) => Text::saved(file.clone(), opening.swapped(swap)),
        }
    }

    /// False only if the text surely lacks the needle. It decodes nothing.
    pub fn may_hold(&self, needle: &Needle) -> bool {
        match &self.0 {
            Form::Plain(_) | Form::Saved(..) => true,
            Form::Json(raw) | Form::Output(raw) => raw.may_hold(needle),
        }
    }

    pub fn get(&self) -> Cow<'_, str> {
        match &self.0 {
            Form::Plain(text) => Cow::Borrowed(text),
            Form::Json(raw) => raw.text(),
            Form::Output(raw) => without_element(raw.text(), "system-reminder"),
            Form::Saved(file, opening) => crate::read_small(file).map_or_else(|_| opening.get(), Cow::Owned),
        }
    }
}

impl Default for Text<'_> {
    fn default() -> Self {
        Self::plain("")
    }
}

/// Bytes as text, with U+FFFD for any that are broken.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// As [`str::lines`], and a few times faster.
pub fn lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let Some(end) = memchr::memchr(b'\n', text.as_bytes()) else {
            return Some(std::mem::take(&mut text)).filter(|last| !last.is_empty());
        };
        let line = &text[..end];
        text = &text[end + 1..];
        Some(line.strip_suffix('\r').unwrap_or(line))
    })
}

/// What stands between `<tag>` and `</tag>`.
pub(crate) fn element<'t>(text: &'t str, tag: &str) -> Option<&'t str> {
    let (_, rest) = text.split_once(&format!("<{tag}>"))?;
    rest.split_once(&format!("</{tag}>")).map(|(inner, _)| inner)
}

/// The text without any `<tag>…</tag>`.
pub(crate) fn without_element<'t>(text: Cow<'t, str>, tag: &str) -> Cow<'t, str> {
    if !memchr::memchr_iter(b'<', text.as_bytes()).any(|at| text[at + 1..].starts_with(tag)) {
        return text;
    }
    let open = format!("<{tag}>");
    let close = format!("</{tag}>");
    let mut kept = String::new();
    let mut rest = &*text;
    while let Some((before, inner)) = rest.split_once(&open)
        && let Some((_, after)) = inner.split_once(&close)
    {
        kept.push_str(before);
        rest = after;
    }
    Cow::Owned(kept + rest)
}

/// The whole number that directly follows `label`.
pub(crate) fn number_after<N: std::str::FromStr>(text: &str, label: &str) -> Option<N> {
    let (_, rest) = text.split_once(label)?;
    let end = rest.find(|c: char| !c.is_ascii_digit() && c != '-').unwrap_or(rest.len());
    rest[..end].parse().ok()
}

#[cfg(test)]
mod tests {
    #[test]
    fn lines_are_those_of_the_standard_library() {
        let random = &mut fastrand::Rng::with_seed(5);
        for _ in 0..2_000 {
            let text: String = (0..random.usize(..8)).map(|_| ['\n', '\r', 'a', '税'][random.usize(..4)]).collect();
            assert!(super::lines(&text).eq(text.lines()), "{text:?}");
        }
    }
}
