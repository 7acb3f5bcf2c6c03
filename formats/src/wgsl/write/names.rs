//! What WGSL allows as a name.

use std::borrow::Cow;
use std::sync::LazyLock;

use rustc_hash::FxHashSet;
use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::prelude::*;

use super::padding::{has_wide_stride, written_members};
use crate::print::names::{Lexicon, Names, with_only};
use crate::wgsl::read::is_reserved;

const WGSL: Lexicon = Lexicon {
    identifier,
    is_needed: is_type_word,
    is_needed_globally: is_enumerant,
    calls_builtins_by_name: true,
    members_hide_types: false,
};

/// The names of the types that are neither scalars nor have a shape in their name.
static TYPE_WORDS: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| include_str!("type_words.txt").split_whitespace().collect());

/// `renamed_results` marks the results of builtins that need a struct of their own.
pub fn choose<'a>(module: &'a Module, renamed_results: &Table<Type, bool>) -> Names<'a> {
    let mut names = Names::new(module, &WGSL);
    let is_struct =
        |&ty: &Type| module.type_kind(ty) == TypeKind::Struct || has_wide_stride(module, ty);
    for ty in module.types().filter(is_struct) {
        if module.as_predeclared(ty).is_none() || renamed_results[ty] {
            names.name_struct(ty, "Padded");
        }
        names.name_members(ty, written_members(module, ty).into_iter().map(|it| it.name));
    }
    names
}

/// Whether the writer may use a word for a type anywhere, so that nothing may shadow it.
pub fn is_type_word(word: &str) -> bool {
    let is_shaped = matches!(
        word.strip_suffix(['i', 'u', 'f', 'h']).unwrap_or(word).as_bytes(),
        [b'v', b'e', b'c', b'2'..=b'4'] | [b'm', b'a', b't', b'2'..=b'4', b'x', b'2'..=b'4']
    );
    is_shaped || Scalar::from_name(word).is_some() || TYPE_WORDS.contains(word)
}

/// Whether the writer may use a word in a type at module scope.
fn is_enumerant(word: &str) -> bool {
    AccessMode::from_name(word).is_some()
        || TexelFormat::from_name(word).is_some_and(|format| !format.is_unknown())
        || AddressSpace::from_name(word)
            .is_some_and(|space| !matches!(space, AddressSpace::Input | AddressSpace::Output))
}

/// The nearest thing to a name that WGSL takes as an identifier.
fn identifier(name: &str) -> Cow<'_, str> {
    let starts_well = |name: &str| {
        let rest = name.strip_prefix('_');
        name.starts_with(unicode_ident::is_xid_start)
            || rest.is_some_and(|rest| !rest.is_empty() && !rest.starts_with('_'))
    };
    let mut name = with_only(name, unicode_ident::is_xid_continue);
    if !starts_well(&name) {
        name = format!("v{name}").into();
    }
    if is_reserved(&name) {
        name.to_mut().push('_');
    }
    name
}

/// Text from the module that must be one word as it is, so that it cannot be taken for code.
pub fn checked_word<'t>(module: &Module, word: &'t str) -> Result<&'t str, Diagnostic> {
    if word.starts_with(|c| c == '_' || unicode_ident::is_xid_start(c))
        && word.chars().all(unicode_ident::is_xid_continue)
    {
        return Ok(word);
    }
    Err(Diagnostic::new(format!("{word:?} is not a word of WGSL")).at(
        module.source(),
        Origin::Unknown,
        "",
    ))
}
