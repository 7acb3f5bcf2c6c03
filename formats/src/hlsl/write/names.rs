//! What HLSL allows as a name.

use std::borrow::Cow;
use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::print::names::{Lexicon, with_only};

pub const HLSL: Lexicon = Lexicon {
    identifier,
    is_needed: |_| false,
    is_needed_globally: |_| false,
    calls_builtins_by_name: false,
    members_hide_types: true,
};

/// Keywords, types and intrinsic functions, but for the families that `is_reserved` knows.
static RESERVED: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| include_str!("reserved.txt").split_whitespace().collect());

const SCALARS: &[&str] = &[
    "bool",
    "double",
    "dword",
    "float",
    "float16_t",
    "float32_t",
    "float64_t",
    "half",
    "int",
    "int16_t",
    "int32_t",
    "int64_t",
    "min10float",
    "min12int",
    "min16float",
    "min16int",
    "min16uint",
    "uint",
    "uint16_t",
    "uint32_t",
    "uint64_t",
];

/// How the names of the constants of ray tracing and sampler feedback start.
const FAMILIES: &[&str] = &[
    "CANDIDATE_",
    "COMMITTED_",
    "HIT_KIND_",
    "RAY_FLAG",
    "RAYQUERY_FLAG",
    "RAYTRACING_PIPELINE_FLAG",
    "SAMPLER_FEEDBACK_",
];

fn is_reserved(word: &str) -> bool {
    let shape = match word.as_bytes() {
        [.., b'1'..=b'4', b'x', b'1'..=b'4'] => 3,
        [.., b'1'..=b'4'] => 1,
        _ => 0,
    };
    // The words of the effects framework count in any case.
    let is_effect = |known: &&str| word.eq_ignore_ascii_case(known);
    // Compilers give their temporaries names that end so, and HLSL has none.
    let is_numbered = word.bytes().rfind(|byte| !byte.is_ascii_digit()) == Some(b'_');
    !is_numbered
        && (RESERVED.contains(word)
            || SCALARS.contains(&&word[..word.len() - shape])
            || word.starts_with(|it: char| it.is_ascii_uppercase())
                && FAMILIES.iter().any(|prefix| word.starts_with(prefix))
            || ["asm", "decl", "pass", "technique"].iter().any(is_effect))
}

fn identifier(name: &str) -> Cow<'_, str> {
    let mut name = with_only(name, |c| c.is_ascii_alphanumeric() || c == '_');
    if matches!(name.as_bytes(), [] | [b'0'..=b'9', ..] | [b'_', b'_', ..]) {
        name = format!("v{name}").into();
    }
    if is_reserved(&name) {
        name.to_mut().push('_');
    }
    name
}
