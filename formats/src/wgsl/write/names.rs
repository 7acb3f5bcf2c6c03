//! Giving everything a WGSL identifier: the author's name wherever that is allowed and free.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};
use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::prelude::*;

use super::padding::{has_wide_stride, written_members};

/// Whether the writer may use a word for a type anywhere, so that nothing may shadow it.
fn is_type_word(word: &str) -> bool {
    const WORDS: &[&str] = &[
        "array",
        "atomic",
        "bitcast",
        "ptr",
        "sampler",
        "sampler_comparison",
        "binding_array",
        "acceleration_structure",
        "ray_query",
        "RayDesc",
        "RayIntersection",
    ];
    let stem = word
        .strip_suffix(['i', 'u', 'f', 'h'])
        .filter(|stem| stem.ends_with(['2', '3', '4']))
        .unwrap_or(word);
    let is_family = ["vec", "mat", "texture_"].iter().any(|prefix| word.starts_with(prefix));
    Scalar::from_name(word).is_some()
        || WORDS.contains(&word)
        || is_family && naga::keywords::wgsl::BUILTIN_IDENTIFIER_SET.contains(stem)
}

/// Whether the writer may use a word in a type at module scope.
fn is_enumerant(word: &str) -> bool {
    AccessMode::from_name(word).is_some()
        || TexelFormat::from_name(word).is_some()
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
    let mut name = Cow::Borrowed(name);
    if !name.chars().all(unicode_ident::is_xid_continue) {
        // Such as glslang's `shade(vf3;`, whose name ends at the bracket.
        let stem = name.split('(').find(|stem| !stem.is_empty()).unwrap_or_default();
        name = stem.replace(|c| !unicode_ident::is_xid_continue(c), "_").into();
    }
    if !starts_well(&name) {
        name = format!("v{name}").into();
    }
    if naga::keywords::wgsl::RESERVED_SET.contains(&name) {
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

/// One name space.
#[derive(Default)]
struct Scope<'a> {
    taken: FxHashSet<String>,
    /// The names that authors gave, which a generated one must leave for them.
    wanted: FxHashSet<&'a str>,
    /// The last suffix tried for each name.
    suffixes: FxHashMap<String, u32>,
}

impl Scope<'_> {
    fn claim(
        &mut self,
        given: Option<&str>,
        fallback: &str,
        is_barred: impl Fn(&str) -> bool,
    ) -> String {
        let base = identifier(given.unwrap_or(fallback));
        let is_free = |name: &str| {
            !self.taken.contains(name)
                && !is_barred(name)
                && (Some(name) == given || !self.wanted.contains(name))
        };
        let mut name = base.to_string();
        if !is_free(&name) {
            let suffix = self.suffixes.entry(name.clone()).or_default();
            while !is_free(&name) {
                *suffix += 1;
                name = format!("{}_{suffix}", base.trim_end_matches('_'));
            }
        }
        self.taken.insert(name.clone());
        name
    }
}

pub struct Names<'a> {
    module: &'a Module,
    pub values: Table<Value, String>,
    pub functions: Table<Function, String>,
    pub structs: Table<Type, String>,
    pub members: Table<Type, Vec<String>>,
    /// The names of structs, and of values that a module-scope expression may spell.
    never_shadowed: FxHashSet<String>,
    locals: Scope<'a>,
    /// The locals of the open blocks, oldest first.
    open: Vec<String>,
}

impl<'a> Names<'a> {
    pub fn new(module: &'a Module, renamed_results: &Table<Type, bool>) -> Self {
        let (values, functions, structs, members, never_shadowed, locals, open) =
            Default::default();
        let mut names =
            Self { module, values, functions, structs, members, never_shadowed, locals, open };
        let is_declared = |&value: &Value| {
            module
                .def(value)
                .is_none_or(|def| matches!(module.op(def), Op::Var | Op::Override | Op::Let))
        };
        let results =
            module.insts(module.root()).into_iter().filter_map(|inst| module.result(inst));
        let globals = module.named_constants().into_iter().chain(results).filter(is_declared);
        let (overrides, others): (Vec<_>, Vec<_>) =
            globals.partition(|&value| module.def_as::<Override>(value).is_some());
        let (entries, helpers): (Vec<_>, Vec<_>) =
            module.functions().into_iter().partition(|&f| module.stage(f).is_some());

        let mut scope = Scope::default();
        scope.taken.extend(
            module
                .find_all::<BuiltinCall>()
                .into_iter()
                .map(|call| call.function.name().to_owned()),
        );
        scope
            .wanted
            .extend(overrides.iter().chain(&others).filter_map(|&value| module.name(value)));
        scope
            .wanted
            .extend(entries.iter().chain(&helpers).map(|&function| module.function_name(function)));
        scope.wanted.extend(module.structs().into_iter().filter_map(|ty| module.struct_name(ty)));
        let mut claim = |given, fallback| {
            scope.claim(given, fallback, |word| is_type_word(word) || is_enumerant(word))
        };
        // The host knows entry points and overrides by name, so they choose first.
        for (functions, values) in [(entries, overrides), (helpers, others)] {
            functions
                .into_iter()
                .for_each(|f| names.functions[f] = claim(Some(module.function_name(f)), "f"));
            for value in values {
                let fallback =
                    if module.def_as::<Let>(value).is_some() { "initial" } else { "global" };
                names.values[value] = claim(module.name(value), fallback);
                if module.def_as::<Var>(value).is_none()
                    && module.uses(value).iter().any(|user| module.function_of(user.inst).is_none())
                {
                    names.never_shadowed.insert(names.values[value].clone());
                }
            }
        }
        for ty in module
            .types()
            .filter(|&ty| module.type_kind(ty) == TypeKind::Struct || has_wide_stride(module, ty))
        {
            if module.as_predeclared(ty).is_none() || renamed_results[ty] {
                names.structs[ty] = claim(module.struct_name(ty), "Padded");
                names.never_shadowed.insert(names.structs[ty].clone());
            }
            let members = written_members(module, ty);
            let mut scope = Scope {
                wanted: members.iter().map(|member| member.name.as_str()).collect(),
                ..Scope::default()
            };
            names.members[ty] = members
                .iter()
                .map(|member| scope.claim(Some(&member.name), "member", |_| false))
                .collect();
        }
        names
    }

    /// Starts on a function, whose locals may shadow anything that it does not mention.
    pub fn enter_function(&mut self, function: Function) {
        let module = self.module;
        self.locals = Scope::default();
        self.open.clear();
        self.locals
            .wanted
            .extend(module.params(function).into_iter().filter_map(|param| module.name(param)));
        for inst in module.walk(module.body(function)) {
            self.locals.wanted.extend(module.result(inst).and_then(|result| module.name(result)));
            let callee = match module.op(inst) {
                Op::Call(callee) => self.functions[callee].as_str(),
                Op::Builtin(builtin) => builtin.name(),
                _ => "",
            };
            let globals = module
                .operands(inst)
                .iter()
                .filter(|&&value| module.is_global(value) || module.is_constant(value));
            for name in globals.map(|&value| self.values[value].as_str()).chain([callee]) {
                if !name.is_empty() && !self.locals.taken.contains(name) {
                    self.locals.taken.insert(name.to_owned());
                }
            }
        }
    }

    /// A name that stays taken to the end of the function.
    pub fn claim_local(&mut self, given: Option<&str>, fallback: &str) -> String {
        self.locals
            .claim(given, fallback, |word| is_type_word(word) || self.never_shadowed.contains(word))
    }

    /// Names a value until its block ends.
    pub fn declare(&mut self, value: Value, fallback: &str) -> String {
        let name = self.claim_local(self.module.name(value), fallback);
        // A generated name is never given out again, since the function's preamble may want one.
        if self.module.name(value) == Some(&name) {
            self.open.push(name.clone());
        }
        self.values[value] = name.clone();
        name
    }

    pub fn enter_block(&self) -> usize {
        self.open.len()
    }

    pub fn leave_block(&mut self, mark: usize) {
        for name in self.open.drain(mark..) {
            self.locals.taken.remove(&name);
        }
    }
}
