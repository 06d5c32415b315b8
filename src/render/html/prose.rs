//! A line of an agent's Markdown. Code is set as code, emphasis loses its marks, and all else is text.

use std::sync::LazyLock;

use askama::Template;
use regex::{Captures, Regex};

/// Code comes first, to keep its stars. A glob's and a product's are no emphasis either; a cut may lose a closing mark.
const CODE_OR_EMPHASIS: &str = r"(?x)
      `[^`]+`
    | \*\* (?<strong> [^\s*/.] (?: .*? [^\s/] )?? ) \*\*
    | \*\* (?<cut> [^\s*/.] [^*]* … ) $
    | (?<before> ^ | \s ) \* (?<light> [^\s*/._-] (?: [^*`]* [^\s*/`] )? ) \*";

#[derive(Template)]
#[template(
    ext = "html",
    source = "{% for part in text.split('`') %}\
              {% if loop.index0 % 2 == 0 %}{{ part }}{% else if loop.last %}`{{ part }}{% else %}<code>{{ part }}</code>{% endif %}\
              {% endfor %}"
)]
pub struct Prose {
    text: String,
}

impl askama::filters::HtmlSafe for Prose {}

impl Prose {
    pub fn new(markdown: &str) -> Self {
        static MARKED: LazyLock<Regex> = LazyLock::new(|| Regex::new(CODE_OR_EMPHASIS).expect("the pattern is valid"));
        let unmarked = |found: &Captures| {
            let parts = ["before", "strong", "cut", "light"].into_iter().filter_map(|name| found.name(name));
            let inside: String = parts.map(|part| part.as_str()).collect();
            if inside.is_empty() { found[0].to_owned() } else { inside }
        };
        Self { text: MARKED.replace_all(markdown, unmarked).into_owned() }
    }
}

#[cfg(test)]
mod tests {
    use super::Prose;

    #[test]
    fn marks_go_and_other_stars_stay() {
        let cases = [
            ("**Cause:** `a ** b` is *not* **`pow`**", "Cause: <code>a ** b</code> is not <code>pow</code>"),
            ("**决定**：保留", "决定：保留"),
            ("I chose **the second of…", "I chose the second of…"),
            ("`**a**` and a lone `", "<code>**a**</code> and a lone `"),
        ];
        for (markdown, html) in cases {
            assert_eq!(Prose::new(markdown).to_string(), html);
        }
        for text in ["src/**/*.ts and lib/**/*.js", "2 * 3 ** 4 * 5", "*.rs and *.md", "f(**options)", "[a](b)"] {
            assert_eq!(Prose::new(text).to_string(), text);
        }
    }

    #[test]
    fn html_stays_text_inside_any_mark() {
        let html = Prose::new("**<b>** `<i>` *<u>*").to_string();
        assert_eq!(html.replace("<code>", "").replace("</code>", "").find('<'), None);
    }
}
