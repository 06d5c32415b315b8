//! Files whose name says that all their content is secret.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

#[rustfmt::skip]
const NAMES: &[&str] = &[
    ".envrc", ".dev.vars", ".netrc", "_netrc", ".pgpass", ".pypirc", ".git-credentials", ".htpasswd", ".my.cnf",
    ".vault-token", ".vault_pass", ".secret", ".secrets", ".token", "credentials", "kubeconfig", "id_rsa", "id_dsa",
    "id_ecdsa", "id_ed25519",
];
const PATH_ENDINGS: &[&str] = &[".kube/config", ".docker/config.json", ".codex/auth.json", "opencode/auth.json"];
const EXTENSIONS: &[&str] = &["env", "pem", "key", "p8", "p12", "pfx", "ppk", "jks", "keystore", "secret", "token"];
/// A file with one of these in its name is meant to be committed.
const SAMPLES: &[&str] = &["example", "sample", "template", "dist", "defaults", "schema", "tpl"];
/// Source code and documents may be about secrets, but only data is one.
const DATA_EXTENSIONS: &[&str] = &["txt", "json", "yaml", "yml", "toml", "ini", "conf", "cfg", "properties", "tfvars"];
const FOLDERS: &[&str] = &["secrets", ".secrets"];
const WORDS: &[&str] = &["secret", "secrets", "credentials"];
/// `token.txt` holds one, where `token.json` may be a theme and `password.yml` a translation.
const WORDS_OF_PLAIN_TEXT: &[&str] = &["password", "passwords", "passphrase", "token", "key", "apikey"];

/// A quick test of any text, which is never wrongly false.
pub(super) fn may_name_secret_file(text: &str) -> bool {
    static PARTS: LazyLock<AhoCorasick> = LazyLock::new(|| {
        let endings = PATH_ENDINGS.iter().filter_map(|ending| ending.split('/').next());
        let parts = [NAMES, EXTENSIONS, WORDS, WORDS_OF_PLAIN_TEXT].into_iter().flatten().copied().chain(endings);
        AhoCorasick::builder().ascii_case_insensitive(true).build(parts).expect("a few short literals fit an automaton")
    });
    PARTS.is_match(text)
}

pub(super) fn is_secret_file(path: &str) -> bool {
    let path = path.to_ascii_lowercase().replace('\\', "/");
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", &path));
    let has_word = |words: &[&str]| name.split(['.', '-', '_']).any(|word| words.contains(&word));
    if has_word(SAMPLES) {
        return false;
    }
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    let is_data = DATA_EXTENSIONS.contains(&extension);
    let is_in_secret_folder = folder.rsplit('/').take(2).any(|folder| FOLDERS.contains(&folder));
    NAMES.contains(&name)
        || EXTENSIONS.contains(&extension)
        || [".env.", ".env-", ".env_"].iter().any(|start| name.starts_with(start))
        || PATH_ENDINGS.iter().any(|ending| path.ends_with(ending))
        || is_in_secret_folder && (is_data || extension.is_empty())
        || is_data && has_word(WORDS)
        || extension == "txt" && has_word(WORDS_OF_PLAIN_TEXT)
}
