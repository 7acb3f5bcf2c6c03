//! Mistakes that show once both the arguments and the signature are known.

use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{Error, Ident, Path, Result};

use crate::pass::arguments::{Arguments, nearest};
use crate::pass::signature::{Presence, Shape};

/// The name in pipelines.
pub fn name(arguments: &Arguments, function: &Ident) -> Result<String> {
    let (name, span) = match &arguments.name {
        Some(given) => (given.value().replace('-', "_"), given.span()),
        None => (function.unraw().to_string(), function.span()),
    };
    if !name.starts_with(|c: char| !c.is_numeric())
        || !name.chars().all(|c| c.is_alphanumeric() || c == '_')
    {
        return Err(Error::new(
            span,
            "a name is made of letters, digits, `_` and `-`, and does not start with a digit",
        ));
    }
    if name == "repeat" {
        return Err(Error::new(span, "`repeat` is a word of pipeline text; choose another name"));
    }
    Ok(name)
}

/// `my_pass` as `MyPass`.
pub fn type_name(function: &Ident) -> Result<Ident> {
    let capitalize = |word: &str| {
        let mut chars = word.chars();
        chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect::<String>()
    };
    let name: String = function.unraw().to_string().split('_').map(capitalize).collect();
    match syn::parse_str::<Ident>(&name) {
        Ok(ident) if ident != *function => Ok(Ident::new(&name, function.span())),
        _ => Err(Error::new(
            function.span(),
            "a pass needs a snake_case name, since its type gets the PascalCase one",
        )),
    }
}

pub fn declarations(arguments: &Arguments, shape: &Shape, own_type: &Ident) -> Result<()> {
    capabilities(arguments)?;
    other_passes("after", &arguments.after, own_type)?;
    other_passes("before", &arguments.before, own_type)?;
    let spelling = |path: &Path| path.to_token_stream().to_string();
    for later in &arguments.before {
        if arguments.after.iter().any(|earlier| spelling(earlier) == spelling(later)) {
            let message = "a pass cannot run both after and before another; remove one";
            return Err(Error::new_spanned(later, message));
        }
    }
    for (span, group) in &arguments.one_of {
        if group.len() == 1 {
            return Err(Error::new(
                *span,
                "`one_of` needs two options or more; to require this one, remove its `Option`",
            ));
        }
        one_of(group, shape)?;
    }
    Ok(())
}

/// Checks the list of `after` or `before`.
fn other_passes(key: &str, passes: &[Path], own_type: &Ident) -> Result<()> {
    for path in passes {
        if path.is_ident(own_type) {
            return Err(Error::new_spanned(path, format!("a pass cannot run {key} itself")));
        }
        let Some(last) = path.segments.last().map(|segment| &segment.ident) else { continue };
        if let Ok(typed) = type_name(last)
            && last.to_string().starts_with(char::is_lowercase)
        {
            return Err(Error::new(
                last.span(),
                format!("`{key}` takes the type of a pass: `{typed}`"),
            ));
        }
    }
    Ok(())
}

fn capabilities(arguments: &Arguments) -> Result<()> {
    let lists =
        [("allows", &arguments.allows), ("adds", &arguments.adds), ("removes", &arguments.removes)];
    let mut seen: Vec<(&str, &Ident)> = Vec::new();
    for (key, list) in lists {
        for capability in list {
            let message = match seen.iter().find(|(_, earlier)| *earlier == capability) {
                _ if capability == "any" && key != "allows" => {
                    format!("`{key}` needs its capabilities by name")
                }
                _ if capability == "any" && list.len() > 1 => {
                    "`any` covers the others; write `allows(any)`".into()
                }
                Some((earlier, _)) if *earlier == key => {
                    format!("`{capability}` is listed twice; remove one")
                }
                Some(("adds", _)) => format!(
                    "a pass cannot both add and remove `{capability}`; keep the one that holds of its output"
                ),
                _ => {
                    seen.insert(0, (key, capability));
                    continue;
                }
            };
            return Err(Error::new(capability.span(), message));
        }
    }
    Ok(())
}

fn one_of(group: &[Ident], shape: &Shape) -> Result<()> {
    for (index, member) in group.iter().enumerate() {
        let name = member.unraw().to_string();
        let message = match shape.options().find(|option| option.name == name) {
            _ if group[..index].contains(member) => format!("`{name}` is listed twice; remove one"),
            Some(option) if matches!(option.presence, Presence::Optional) => continue,
            Some(_) => format!("`{name}` may be left out, so its type must be an `Option`"),
            None => {
                let hint = nearest(&name, shape.options().map(|option| option.name.as_str()));
                format!(
                    "this pass has no option `{name}`; {}",
                    hint.unwrap_or("add it as a parameter".into())
                )
            }
        };
        return Err(Error::new(member.span(), message));
    }
    Ok(())
}
