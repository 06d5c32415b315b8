use std::borrow::Cow;

use super::{MASK, redact};

/// Made here, so that no secret scanner finds a key in the repository.
fn fake(length: usize) -> String {
    "Qm7Xw2Lp9Zk4Rt".chars().cycle().take(length).collect()
}

fn pem(edge: &str) -> String {
    format!("-----{edge} RSA {} KEY-----", "PRIVATE")
}

/// In each template, `§` is the secret and all else must stay.
fn check_hidden(secret: &str, templates: &[&str]) {
    let results = templates.iter().map(|template| (template, redact(&template.replace('§', secret)).into_owned()));
    let wrong: Vec<_> = results.filter(|(template, result)| *result != template.replace('§', MASK)).collect();
    assert!(wrong.is_empty(), "{secret}: {wrong:#?}");
}

#[test]
fn providers_keys_are_hidden_anywhere() {
    let shapes = [
        ("ghp_", 36),
        ("github_pat_", 82),
        ("glpat-", 20),
        ("sk-", 48),
        ("sk-proj-", 120),
        ("sk-ant-api03-", 95),
        ("AIza", 35),
        ("xoxb-12-", 30),
        ("sk_live_", 24),
        ("npm_", 36),
        ("pypi-", 150),
        ("hf_", 34),
        ("ya29.", 700),
        ("sb_secret_", 31),
        ("tvly-dev-", 32),
        ("dp.st.prd.", 44),
        ("ABSK", 120),
    ];
    let mut keys: Vec<_> = shapes.iter().map(|(prefix, length)| format!("{prefix}{}", fake(*length))).collect();
    keys.push(format!("AKIA{}", fake(16).to_uppercase()));
    keys.push(format!("ghp_{}", "a".repeat(36)));
    keys.push(format!("eyJ{}.eyJ{}.{}", fake(20), fake(40), fake(43)));
    for key in keys {
        check_hidden(&key, &["§", "use §.", "密钥§。", "(\"§\", 1)", r"a\n§\n", "X=§ make", "\x1b[1m§\x1b[0m"]);
    }
}

#[test]
fn named_values_are_hidden() {
    let templates = [
        "export DB_PASSWORD=§ && run",
        "PGPASSWORD='§' psql",
        r#"{"password": "§", "user": "a"}"#,
        r#"{\"client_secret\":\"§\"}"#,
        "db:\n  password: §\n  port: 1",
        "POSTGRES_PASSWORD: §",
        "password = \"§\"",
        "const SECRET: &str = \"§\";",
        "API_TOKEN=§",
        "env['DB_PASSWORD'] = '§'",
        ":password => '§'",
        "<password>§</password>",
        "login --password § --yes",
        "tool --api-key=§",
        "Server=a;Password=§;Port=1",
        "/in?password=§&next=1",
        "SECRET_KEY=§",
        "postgres://app:§@db:5432/shop",
        "redis://:§@cache",
        "curl -s -u me:§ localhost",
        "curl \\\n  --user 'me:§' localhost",
        "mysql -u root -p§ shop",
        "sshpass -p § ssh -p 22 host",
        "docker login -u me -p §",
        "redis-cli -a § ping",
        "Authorization: Basic §",
        r#"-H "Authorization: Bearer §" -v"#,
    ];
    for secret in ["swordfish", "tr0ub4dor", "P@ss!w0rd", &fake(300)] {
        check_hidden(secret, &templates);
    }
    check_hidden(
        "tr0ub4dor",
        &["my password is §, ok", "密码：§。", "**Password:** `§`", "token = §", "X-Api-Key: §", "apiKey: '§',"],
    );
    for secret in ["correct.horse", "MySecretKey", "Abc(123", "$up3r!x"] {
        check_hidden(secret, &["DB_PASSWORD=§ run", "--password §"]);
    }
    check_hidden("correct horse \\\" staple", &["passphrase=\"§\" next"]);
    let generated = [
        "MAPS_KEY=§",
        "?key=§&q=1",
        "\"auth\": \"§\"",
        "https://§@example.com/a.git",
        "sent Bearer § twice",
        "TOKEN_FOR_CI=§",
    ];
    check_hidden(&fake(32), &generated);
    check_hidden(
        &format!("T1/B2/{}", fake(24)),
        &["post to https://hooks.slack.com/services/§ now", "aws_secret_access_key = §", "s3://id:§@bucket"],
    );
    check_hidden(
        "sid=a1; theme=dark",
        &["Cookie: §\nHost: a", "-H 'cookie: §' -v", r#"{"Set-Cookie": "§"}"#, "curl -b '§' localhost"],
    );
}

#[test]
fn named_values_are_hidden_in_lists_settings_and_statements() {
    let templates = [
        r#""args": ["serve", "--api-key", "§", "-v"]"#,
        "[\n  '--password',\n  '§'\n]",
        "deploy --token \\\n    § --yes",
        "DB_PASSWORD=$'§' make",
        r"ssh box 'DB_PASSWORD='\''§'\'' make'",
        r#"{\\\"password\\\":\\\"§\\\"}"#,
        "- name: SMTP_PASSWORD\n  value: §\n- name: PORT",
        "+  - name: API_TOKEN\n+    value: '§'",
        r#"{"name":"DB_PASSWORD","value":"§"}"#,
        r#"<add key="ClientSecret" value="§"/>"#,
        "ParameterKey=DbPassword,ParameterValue=§ --yes",
        "ENV DB_PASSWORD §\nRUN make",
        "npm config set _authToken §",
        "git config set smtp.password §",
        "gh secret set DEPLOY_TOKEN --body '§'",
        "set -gx API_KEY §",
        "CREATE ROLE shop LOGIN PASSWORD '§';",
        "create user shop with password '§';",
        "ALTER USER 'a'@'%' IDENTIFIED WITH caching_sha2_password BY '§';",
        "getenv('DB_PASSWORD', '§')",
        r#"env("API_KEY", default="§")"#,
        "const key = process.env.API_KEY ?? '§';",
        r#"os.environ.get("DB_PASSWORD") or "§""#,
        "run ${DB_PASSWORD:-§}",
        "const clientSecret =\n    '§';",
        "password: >-\n  §\nport: 1",
        "machine example.com\n  login me\n  password §",
        "shop:§@tcp(db:3306)/shop",
        "echo '§' | docker login -u me --password-stdin",
        "DB_PW=§",
        "db.setPassword(\"§\");",
        "#define WIFI_PASSWORD \"§\"",
        "keytool -list -storepass § -v",
        "ssh-keygen -N '§' -f id",
        "sqlcmd -U sa -P §",
        "GITHUB_PAT=§",
        "config/.env.local:3:MAILER=§",
        "Пароль: §",
        "mot de passe : §",
        "Passwort: §",
        "パスワード：§。",
    ];
    for secret in ["tr0ub4dor", &fake(40)] {
        check_hidden(secret, &templates);
    }
    check_hidden("swordfish", &["    12→  password: §\n", "     7\tpassword: §", "ENV DB_PASSWORD §"]);
    check_hidden("abcd efgh ijkl mnop", &["SMTP_PASS=\"§\""]);
    check_hidden(&"0a1b2c3d".repeat(4), &["API key: §", "the secret key is §.", "API_KEY= §", "use token § here"]);
}

#[test]
fn a_random_word_soon_after_a_word_for_a_secret_is_hidden() {
    let templates = [
        "the password for staging is §.",
        "| API key | § |",
        "var(\"API_KEY\").unwrap_or(\"§\".into())",
        "args:\n  - --token\n  - §",
        "<key>password</key>\n<string>§</string>",
        "smtp.login(me, '§')",
        "数据库密码§。",
    ];
    check_hidden(&fake(12), &templates);
}

#[test]
fn a_value_beside_its_name_in_a_table_is_hidden() {
    check_hidden("tableWord991x", &["| DB_PASSWORD | § |", "| Shop | `API_TOKEN`   | `§` | yes |"]);
    for row in ["| password | required |", "| token | base64 |", "| `API_TOKEN` | OAuth2.0 token of the shop |"] {
        assert_eq!(redact(row), row);
    }
}

#[test]
fn a_password_may_hold_any_symbol() {
    for secret in ["[x9Kq2w", "{x9Kq2w", "<x9Kq2w", "Größe", "пароль1", "$x9Kq2w7"] {
        check_hidden(secret, &["DB_PASSWORD='§' run"]);
    }
    check_hidden("Größe42", &["PASSWORD=§ run"]);
    for secret in ["a-b/c9d", "12/x9K", "$x9K!", "{x9K", "*x9K"] {
        check_hidden(secret, &["postgres://app:§@db:5432/shop"]);
    }
}

#[test]
fn files_are_secret_by_name() {
    use super::files::{is_secret_file, may_name_secret_file};
    let secret = ".env a/.env.local prod.env secrets/db deploy/secrets/prod/a.yaml db_password.txt tls.key C:\\me\\.kube\\config \
                  client_secret_1.json .aws/credentials .ssh/id_ed25519 .dev.vars";
    for path in secret.split_whitespace() {
        assert!(is_secret_file(path) && may_name_secret_file(path), "{path}");
    }
    for path in ".env.example secrets/store.go secrets.py docs/secrets.md id_rsa.pub tokens.json env.ts".split(' ') {
        assert!(!is_secret_file(path), "{path}");
    }
}

#[test]
fn blocks_are_hidden_whole() {
    let begin = pem("BEGIN");
    let end = pem("END");
    let body = fake(64);
    check_hidden(&format!("{begin}\n{body}\n{end}"), &["a\n§\nb", "§ and §", "PRIVATE_KEY=\"§\"\nnext"]);
    check_hidden(&format!(r"{begin}\n{body}\n{end}"), &[r#"{"pem": "§"}"#]);
    check_hidden(&format!("{begin}\n{body}"), &["cut: §"]);
    check_hidden(&format!("{body}\n{end}"), &["…§ done"]);
    check_hidden("<private>a\n<private>b</private> c</PRIVATE>", &["x § y", "§ §"]);
    check_hidden("<private>never closed", &["x §"]);
    assert_eq!(redact("PASSWORD=12ab<private>b c</private> d"), "PASSWORD=[REDACTED] d");
}

#[test]
fn ordinary_text_stays() {
    let mention = format!("grep '{}' *.pem", pem("BEGIN"));
    let examples = [
        "commit 3f786850e387550fdab836ed7e6dc881de23001b",
        "key: 123e4567-e89b-12d3-a456-426614174000",
        "ses_4a1b2c3d4e5fAbCdEf12345678",
        "cache_key = \"3f786850e387550fdab836ed7e6dc881de23001b\"",
        "token = get_token()",
        "max_tokens=100",
        "input_tokens: 123456",
        "password: string",
        "password: String,",
        "pub token: Option<String>,",
        "secret: Uint8Array",
        "echo $TOKEN",
        "def f(secret=None):",
        "eq_token: Token![=],",
        "token: node.colon2_token,",
        "API_KEY=os.getenv('K')",
        "TOKEN=$TOKEN",
        "TOKEN=\"${GH_TOKEN}\"",
        "token: ${{ secrets.CI }}",
        "key: value",
        "connect(password=password, token=tok)",
        "self.password = password",
        "apiKey: process.env.API_KEY,",
        "api_key = os.environ[\"API_KEY\"]",
        "if password == other:",
        "Token::Ident",
        "token: \"comma\"",
        "PWD=/srv/app",
        "--- PASS: TestParse2Files",
        "bypass=always1",
        "author: dev2024x",
        "docker login --password-stdin",
        "the --password flag",
        "--token-file ./t1.txt",
        "mysql -u root -p shop",
        "mysql -P3306",
        "mkdir -p a/b",
        "docker run -u 1000:1000 a",
        "git push -u origin a:b",
        "http://localhost:8080/@scope/a",
        "ssh://git@example.com:22/a",
        "postgres://app:${PW}@db",
        "Authorization: Bearer $TOKEN",
        "Authorization: Bearer <token>",
        "a bearer token",
        "cookie = jar.get()",
        "PKey<Private>",
        "task-0123456789abcdefghijklmn",
        "sk-fading-circle-spinner-large",
        "\"password\": \"Enter your password\"",
        "API_KEY=\nNEXT=1",
        "id-token: write",
        "the password is required",
        "error: invalid password: try again",
        "密码是必填项",
        r#"fields = ["password", "username"]"#,
        r#"["--token", "--verbose"]"#,
        r#"t("password", "Password")"#,
        "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef: db",
        "set the password to something long",
        "password:\n  min_length: 12",
        "\"password\":\n  \"minimum1\": 1",
        "a user is identified by 'email'",
        "echo \"$TOKEN\" | docker login --password-stdin",
        "RELEASE_FORCE_TOKEN=gitlab",
        "SETTING_API_KEY = \"editor.cloud.apiKey\"",
        "  --proxy-token     proxy access token",
        "look for `password=`, `secret=`",
        "the signingKey is 32-byte",
        "cd sk-learn-trials-2025-Q3-draft",
        "file_path=src/a1.rs",
        "the token is signed by userSecp256k1PrivateKey",
        "login failed in req_01Xw2Lp9Zk4RtQm7",
        "token cache at /tmp/Qm7Xw2Lp9Zk4/a",
        "openssl req -key a1.pem -keyout b1.pem",
        "http://localhost:3000/users/me@example.com",
        &mention,
    ];
    let wrong: Vec<_> = examples.iter().map(|text| redact(text)).filter(|text| matches!(text, Cow::Owned(_))).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn noise_is_redacted_once_and_for_all() {
    let key = format!("ghp_{}", fake(36));
    let begin = pem("BEGIN");
    let end = pem("END");
    let pieces = [
        "password",
        "TOKEN",
        "key",
        "--secret ",
        "=",
        ": ",
        " = ",
        "\"",
        "'",
        "\\",
        " ",
        "\n",
        "é",
        "密码",
        "пароль",
        "name: ",
        "value",
        "ENV ",
        "@tcp(",
        "echo ",
        "|",
        "$",
        "：",
        "a://",
        "@",
        ":",
        "/",
        "curl -u ",
        "mysql -p",
        " -b ",
        "Cookie: ",
        "a=1",
        "; ",
        "Authorization: ",
        "Bearer ",
        "<private>",
        "</private>",
        "<",
        ">",
        "?",
        "&",
        "tr0ub4dor",
        MASK,
        ".",
        ",",
        "(",
        "]",
        "sk-",
        &key,
        &begin,
        &end,
        &fake(20),
    ];
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..30_000 {
        let text: String = (0..random.usize(..12)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let text = format!("{text} {key}");
        let once = redact(&text);
        assert!(!once.ends_with(&key), "{text:?}");
        assert_eq!(redact(&once), once, "{text:?}");
    }
}
