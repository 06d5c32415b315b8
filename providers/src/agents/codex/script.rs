//! Finds the tool calls in a code-mode script without running it.
//!
//! This is no JavaScript parser. It reads literals, constants that hold them, and enough structure to tell a call that
//! is sure to run from one that may not.

use std::collections::HashMap;

use serde_json::{Map, Value};

const MAX_DEPTH: usize = 32;
const MAX_CALLS: usize = 200;
/// A constant is copied wherever it is named; this bounds the sum, as constants can be built of constants.
const MAX_COPIED_BYTES: usize = 16 << 20;
/// Words after which the rest of a statement may run any number of times.
const BRANCHES: &[&str] = &["if", "else", "for", "while", "do", "switch", "catch", "function"];

#[derive(Debug, PartialEq)]
pub struct Invocation {
    pub tool: String,
    /// The first argument, with `null` for whatever is not literal.
    pub argument: Value,
    /// It runs exactly once if the script gets that far.
    pub is_certain: bool,
}

pub fn invocations(source: &str) -> Vec<Invocation> {
    let mut reader = Reader { rest: source, constants: HashMap::new(), copied: 0 };
    let mut found = Vec::new();
    // For each open bracket, and for the top: whether the statement there has branched.
    let mut branched = vec![false];
    while let Some(next) = reader.peek()
        && found.len() < MAX_CALLS
    {
        let mut branches = false;
        if "\"'`".contains(next) {
            reader.string();
        } else if let Some(word) = reader.word() {
            branches = BRANCHES.contains(&word);
            if matches!(word, "const" | "let" | "var") {
                reader.declaration();
            } else if word == "tools" {
                let is_certain = !branched.contains(&true);
                found.extend(reader.call().map(|(tool, argument)| Invocation { tool, argument, is_certain }));
            }
        } else if reader.eat("?.") {
        } else if ["=>", "&&", "||", "?"].iter().any(|operator| reader.eat(operator)) {
            branches = true;
        } else {
            reader.rest = &reader.rest[next.len_utf8()..];
            match next {
                '(' | '[' | '{' if branched.len() > MAX_DEPTH * MAX_DEPTH => break,
                '(' | '[' | '{' => branched.push(false),
                ')' | ']' | '}' if branched.len() > 1 => drop(branched.pop()),
                _ => {}
            }
            if let Some(statement) = branched.last_mut()
                && matches!(next, ';' | '}')
            {
                *statement = false;
            }
        }
        if let Some(statement) = branched.last_mut() {
            *statement |= branches;
        }
    }
    found
}

struct Reader<'s> {
    rest: &'s str,
    /// Each with the bytes that it stands for.
    constants: HashMap<&'s str, (Value, usize)>,
    copied: usize,
}

impl<'s> Reader<'s> {
    /// The next character that is not white space or in a comment.
    fn peek(&mut self) -> Option<char> {
        loop {
            self.rest = self.rest.trim_start();
            let Some((_, end)) =
                [("//", "\n"), ("/*", "*/")].into_iter().find(|(start, _)| self.rest.starts_with(start))
            else {
                return self.rest.chars().next();
            };
            self.rest = self.rest.split_once(end).map_or("", |(_, rest)| rest);
        }
    }

    fn eat(&mut self, token: &str) -> bool {
        self.peek();
        let Some(rest) = self.rest.strip_prefix(token) else { return false };
        self.rest = rest;
        true
    }

    fn word(&mut self) -> Option<&'s str> {
        self.peek();
        let end = self.rest.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '$').unwrap_or(self.rest.len());
        let (word, rest) = self.rest.split_at(end);
        self.rest = rest;
        if word.is_empty() { None } else { Some(word) }
    }

    fn declaration(&mut self) {
        let Some(name) = self.word() else { return };
        if !self.eat("=") {
            return;
        }
        let start = self.rest;
        let copied = self.copied;
        let is_literal =
            self.peek().is_some_and(|next| "\"'`[{".contains(next)) || start.trim_start().starts_with("String.raw");
        if is_literal {
            let value = self.expression(0);
            let text = &start[..start.len() - self.rest.len()];
            self.constants.insert(name, (value, text.len().saturating_add(self.copied - copied)));
            // A list of calls is a literal too, and those calls are still to be found.
            if text.contains("tools.") && text.trim_start().starts_with(['[', '{']) && self.copied < MAX_COPIED_BYTES {
                self.copied += text.len();
                self.rest = start;
            }
        }
    }

    /// After `tools`: `.name(argument` or `["name"](argument`. The bracket is left to be read.
    fn call(&mut self) -> Option<(String, Value)> {
        let before_name = self.rest;
        let tool = if self.eat(".") {
            self.word()?.to_owned()
        } else if self.eat("[")
            && let Some(name) = self.string()
            && self.eat("]")
        {
            name
        } else {
            self.rest = before_name;
            return None;
        };
        let start = self.rest;
        if !self.eat("(") {
            return None;
        }
        let argument = self.expression(0);
        self.rest = start;
        Some((tool, argument))
    }

    /// A literal, a constant, strings joined by `+`, or a list's `.join(…)`. Anything else is passed over, and `null`.
    fn expression(&mut self, depth: usize) -> Value {
        let mut value = self.term(depth);
        loop {
            if self.eat("+") {
                value = match (value, self.term(depth)) {
                    (Value::String(left), Value::String(right)) => Value::String(left + &right),
                    _ => Value::Null,
                };
            } else if self.eat(".join(") {
                let separator = self.string().filter(|separator| separator.len() <= 8 && self.eat(")"));
                let parts: Option<Vec<&str>> =
                    value.as_array().and_then(|parts| parts.iter().map(Value::as_str).collect());
                value = parts.zip(separator).map_or(Value::Null, |(parts, separator)| parts.join(&separator).into());
            } else {
                return if self.peek().is_some_and(|next| ".([?".contains(next)) { Value::Null } else { value };
            }
        }
    }

    fn term(&mut self, depth: usize) -> Value {
        match self.peek() {
            Some('"' | '\'' | '`') => self.string().into(),
            Some(open @ ('[' | '{')) if depth < MAX_DEPTH => self.container(open, depth + 1),
            _ if self.eat("String.raw`") => {
                let (text, rest) = self.rest.split_once('`').unwrap_or((self.rest, ""));
                self.rest = rest;
                Some(text).filter(|text| !text.contains("${")).into()
            }
            _ => self
                .word()
                .map_or(Value::Null, |word| serde_json::from_str(word).unwrap_or_else(|_| self.constant(word))),
        }
    }

    fn constant(&mut self, name: &str) -> Value {
        let Some((value, bytes)) = self.constants.get(name) else { return Value::Null };
        self.copied = self.copied.saturating_add(*bytes);
        // A constant of constants could also nest without limit.
        if self.copied < MAX_COPIED_BYTES && nesting(value) < MAX_DEPTH { value.clone() } else { Value::Null }
    }

    fn container(&mut self, open: char, depth: usize) -> Value {
        self.rest = &self.rest[1..];
        let mut items = Vec::new();
        let mut members = Map::new();
        while self.peek().is_some() && !["]", "}", ")"].iter().any(|close| self.eat(close)) {
            if open == '[' {
                items.push(self.expression(depth));
            } else if let Some(key) = self.string().or_else(|| self.word().map(str::to_owned)) {
                let value = if self.eat(":") { self.expression(depth) } else { self.constant(&key) };
                members.insert(key, value);
            }
            self.skip_rest_of_item();
        }
        if open == '[' { items.into() } else { members.into() }
    }

    fn skip_rest_of_item(&mut self) {
        let mut depth = 0_usize;
        while let Some(next) = self.peek() {
            match next {
                '"' | '\'' | '`' => {
                    self.string();
                    continue;
                }
                ')' | ']' | '}' if depth == 0 => return,
                ')' | ']' | '}' => depth -= 1,
                '(' | '[' | '{' => depth += 1,
                _ => {}
            }
            self.rest = &self.rest[next.len_utf8()..];
            if next == ',' && depth == 0 {
                return;
            }
        }
    }

    /// Reads a quoted string if one is next. `None` too for a template that has an unknown value in it.
    fn string(&mut self) -> Option<String> {
        let quote = self.peek().filter(|next| "\"'`".contains(*next))?;
        self.rest = &self.rest[1..];
        let mut text = String::new();
        let mut is_known = true;
        while let Some(at) =
            memchr::memchr3(quote as u8, b'\\', if quote == '`' { b'$' } else { b'\n' }, self.rest.as_bytes())
        {
            let special = self.rest.as_bytes()[at];
            text.push_str(&self.rest[..at]);
            self.rest = &self.rest[at + 1..];
            match special {
                b'\\' => self.escape(&mut text),
                b'$' if self.rest.starts_with('{') => {
                    let (name, rest) = self.rest[1..].split_once('}').unwrap_or(("", ""));
                    self.rest = rest;
                    match self.constant(name.trim()) {
                        Value::String(value) => text.push_str(&value),
                        _ => is_known = false,
                    }
                }
                b'$' => text.push('$'),
                // A quote that its line does not close was part of something else, such as a regular expression.
                b'\n' => return None,
                _ => return is_known.then_some(text),
            }
        }
        self.rest = "";
        None
    }

    fn escape(&mut self, text: &mut String) {
        let mut units = Vec::new();
        let mut rest = self.rest;
        while let Some(unit) = rest.strip_prefix('u').and_then(|hex| u16::from_str_radix(hex.get(..4)?, 16).ok()) {
            units.push(unit);
            self.rest = &rest[5..];
            rest = self.rest.strip_prefix('\\').unwrap_or("");
        }
        if !units.is_empty() {
            return text.push_str(&String::from_utf16_lossy(&units));
        }
        let mut characters = self.rest.chars();
        text.extend(characters.next().filter(|next| *next != '\n').map(|next| match next {
            'n' => '\n',
            't' => '\t',
            'r' => '\r',
            other => other,
        }));
        self.rest = characters.as_str();
    }
}

fn nesting(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(nesting).max().unwrap_or(0),
        Value::Object(members) => 1 + members.values().map(nesting).max().unwrap_or(0),
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn commands(source: &str) -> Vec<(Option<String>, bool)> {
        let command = |call: Invocation| (call.argument["cmd"].as_str().map(str::to_owned), call.is_certain);
        invocations(source).into_iter().map(command).collect()
    }

    #[test]
    fn literals_and_constants_are_read() {
        for source in [
            r#"await tools.exec_command({cmd: "make 税"})"#,
            r#"await tools["exec_command"]({'cmd': 'make \u7a0e', wait: 1_000})"#,
            "const cmd = 'make ' + `税`; text(await tools.exec_command({workdir: f(a, b), cmd}))",
            "const goal = '税'\n// tools.other()\ntry { await tools.exec_command({cmd: `make ${goal}`}) } finally {}",
            "const all = [tools.exec_command({cmd: ['make', '税'].join(' ')})]; await Promise.all(all)",
        ] {
            assert_eq!(commands(source), [(Some("make 税".into()), true)], "{source}");
        }
    }

    #[test]
    fn calls_that_may_not_run_are_marked() {
        let source = "if (a) { tools.x({cmd: 'a'}) } else tools.x({cmd: 'b'});\n\
                      names.map(n => tools.x({cmd: `c ${n}`})); text('tools.y()'); tools.x({cmd: 'd'})";
        assert_eq!(
            commands(source),
            [(Some("a".into()), false), (Some("b".into()), false), (None, false), (Some("d".into()), true)]
        );
    }

    #[test]
    fn constants_cannot_expand_without_end() {
        let doubling: String = (0..80).map(|n| format!("const c{} = [c{n}, c{n}];", n + 1)).collect();
        let calls = invocations(&format!("const c0 = 'x'; {doubling} tools.x(c80)"));
        assert!(calls[0].argument.to_string().len() < 4 * MAX_COPIED_BYTES);
    }

    #[test]
    fn any_text_is_read_to_its_end() {
        let pieces = [
            "tools.",
            "x",
            "(",
            ")",
            "{",
            "}",
            "[",
            "]",
            "`",
            "${",
            "'",
            "\"",
            "\\",
            "\\u",
            "d83d",
            "const ",
            "=",
            "+",
            ",",
            ":",
            "税",
            "//",
            "/*",
            "\n",
            ".join(",
            "String.raw`",
        ];
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..20_000 {
            let source: String = (0..random.usize(..40)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            assert!(invocations(&source).len() <= source.matches("tools").count(), "{source}");
        }
    }
}
