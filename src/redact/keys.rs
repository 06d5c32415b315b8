//! Keys and tokens that their shape gives away.

use super::{Span, run_end, run_start};

struct Shape {
    /// Case matters.
    prefixes: &'static [&'static str],
    /// What the rest may hold besides letters and digits.
    punctuation: &'static [u8],
    min_length: usize,
}

const fn shape(prefixes: &'static [&'static str], punctuation: &'static [u8], min_length: usize) -> Shape {
    Shape { prefixes, punctuation, min_length }
}

const SHAPES: &[Shape] = &[
    shape(&["AKIA", "ASIA", "ABIA", "LTAI", "AKID"], b"", 16), // AWS, Alibaba, Tencent
    shape(&["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"], b"_", 20), // GitHub
    shape(&["glpat-", "glrt-", "gldt-", "glptt-"], b"_-.", 20), // GitLab
    shape(&["sk-"], b"_-", 20),                                // OpenAI, Anthropic, OpenRouter, DeepSeek
    shape(&["gsk_", "xai-", "pplx-", "r8_", "hf_"], b"", 30),  // Groq, xAI, Perplexity, Replicate, Hugging Face
    shape(&["AIza", "GOCSPX-"], b"_-", 24),                    // Google
    shape(&["ya29."], b"_-.", 20),                             // Google OAuth
    shape(&["xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxc-", "xoxe-", "xapp-"], b"-", 10), // Slack
    shape(&["sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"], b"", 16), // Stripe
    shape(&["npm_"], b"", 30),
    shape(&["pypi-"], b"_-", 40),
    shape(&["dckr_pat_"], b"_-", 20),                                      // Docker Hub
    shape(&["dop_v1_", "shpat_", "sbp_"], b"", 30),                        // DigitalOcean, Shopify, Supabase
    shape(&["lin_api_", "ntn_", "dapi"], b"", 32),                         // Linear, Notion, Databricks
    shape(&["SG."], b"_-.", 50),                                           // SendGrid
    shape(&["hvs.", "tskey-", "glsa_"], b"_-", 24),                        // Vault, Tailscale, Grafana
    shape(&["ATATT", "sntrys_"], b"_-=+/", 40),                            // Atlassian, Sentry
    shape(&["sb_secret_", "nfp_", "figd_"], b"_-", 24),                    // Supabase, Netlify, Figma
    shape(&["vcp_", "vck_", "tvly-", "lsv2_", "pcsk_"], b"_-", 24),        // Vercel, Tavily, LangSmith, Pinecone
    shape(&["nvapi-", "sntryu_", "pscale_tkn_", "pscale_pw_"], b"_-", 32), // NVIDIA, Sentry, PlanetScale
    shape(&["dp.st.", "dp.pt.", "dp.sa.", "dp.ct."], b"_-.", 40),          // Doppler
    shape(&["ABSK", "ops_eyJ"], b"_-=+/", 60),                             // Amazon Bedrock, 1Password
    shape(&["AGE-SECRET-KEY-"], b"", 40),
    shape(&[JWT], b"_-.", 24),
];

/// `{"` in base64.
const JWT: &str = "eyJ";
/// A key proves itself within this many bytes; a JWT's header is the longest wait.
const PROOF_BYTES: usize = 512;

pub(super) fn literals() -> impl Iterator<Item = &'static str> {
    SHAPES.iter().flat_map(|shape| shape.prefixes).copied()
}

pub(super) fn provider_key(text: &[u8], prefix: Span) -> Option<Span> {
    if !starts_word(text, prefix.start) {
        return None;
    }
    let found = &text[prefix.clone()];
    let shape = SHAPES.iter().find(|shape| shape.prefixes.iter().any(|prefix| prefix.as_bytes() == found))?;
    let in_key = |byte: u8| byte.is_ascii_alphanumeric() || shape.punctuation.contains(&byte);
    let head = &text[prefix.end..run_end(text, prefix.end, PROOF_BYTES, in_key)];
    let is_other_base64 = found == JWT.as_bytes() && head.len() < PROOF_BYTES && !head.contains(&b'.');
    if head.len() < shape.min_length || is_other_base64 || reads_as_words(head) {
        return None;
    }
    let end = run_end(text, prefix.end, usize::MAX, in_key);
    Some(prefix.start..run_start(text, end, 3, |byte| byte == b'.'))
}

/// Also after an escape such as `\n`, `%3D` or a colour code, whose last letter is no part of the word.
fn starts_word(text: &[u8], at: usize) -> bool {
    match text[..at] {
        [.., b'\\', b'n' | b'r' | b't'] | [.., b'%', _, _] | [.., b'[' | b'0'..=b'9', b'm'] => true,
        [.., last] => !last.is_ascii_alphanumeric(),
        [] => true,
    }
}

/// Such as the rest of the class name `sk-fading-circle-spinner-2`.
fn reads_as_words(body: &[u8]) -> bool {
    let is_word = |part: &[u8]| part.len() <= 14 && part[1..].iter().all(u8::is_ascii_lowercase);
    let is_year = |part: &[u8]| part.len() == 4 && part.iter().all(u8::is_ascii_digit);
    body.split(|byte| b"-_.".contains(byte)).all(|part| part.len() <= 3 || is_word(part) || is_year(part))
}
