//! The names under which gateways and cloud platforms offer a model.

use std::sync::LazyLock;

use regex::Regex;

/// A name to look a model up by.
pub struct Form {
    pub name: String,
    /// The part that was left out asked for one region.
    pub is_regional: bool,
}

/// Names are compared in this form, as platforms write `4.5` or `4-5`.
pub fn key(name: &str) -> String {
    name.trim().to_lowercase().replace('.', "-")
}

/// The name itself, then without a platform's additions, and then without its date too.
pub fn forms(name: &str) -> Vec<Form> {
    static PARTS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r"(?xs-u) ^
              (?: [\x20-\x7e]* / )?                                   # a gateway's provider
              (?: (?: global | (?<region> us-gov | us | eu | apac | jp | au ) ) \. )?
              (?: (?: anthropic | openai ) \. )?
              (?<dated> (?<model> [\w.-]+? ) (?: -\d{8} | -\d{4}-\d\d-\d\d )? )
              (?: @\d{8} | @default )?                                # Vertex
              (?: -v1 | -v\d:\d )?                                    # Bedrock
              (?: \[1m\] )? $",
        )
        .expect("the pattern is valid")
    });
    let name = name.trim().to_lowercase();
    let mut forms = vec![Form { name: name.clone(), is_regional: false }];
    // An inference profile can stand for any model, whatever it is called.
    if !name.starts_with("arn:")
        && let Some(parts) = PARTS.captures(&name)
    {
        let is_regional = parts.name("region").is_some();
        forms.extend(["dated", "model"].map(|part| Form { name: parts[part].to_owned(), is_regional }));
    }
    forms
}
