//! Giving everything an identifier: the author's name wherever that is allowed and free.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};
use shaderpass_runtime::prelude::*;

/// What a language allows as a name.
pub struct Lexicon {
    /// The nearest thing to a name that is an identifier, and not a keyword.
    pub identifier: fn(&str) -> Cow<'_, str>,
    /// Whether the writer may need a word anywhere, so that nothing may shadow it.
    pub is_needed: fn(&str) -> bool,
    /// Whether it may need a word at module scope.
    pub is_needed_globally: fn(&str) -> bool,
    /// Whether a builtin function is called by its name in the IR, which a declaration can shadow.
    pub calls_builtins_by_name: bool,
    /// Whether a member hides a struct of its name.
    pub members_hide_types: bool,
}

/// A name with an underscore for each character that is not allowed.
pub fn with_only(name: &str, is_allowed: fn(char) -> bool) -> Cow<'_, str> {
    if name.chars().all(is_allowed) {
        return name.into();
    }
    // Such as glslang's `shade(vf3;`, whose name ends at the bracket.
    let stem = name.split('(').find(|stem| !stem.is_empty()).unwrap_or_default();
    stem.replace(|c| !is_allowed(c), "_").into()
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
        lexicon: &Lexicon,
        given: Option<&str>,
        fallback: &str,
        is_barred: impl Fn(&str) -> bool,
    ) -> String {
        let base = (lexicon.identifier)(given.unwrap_or(fallback));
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
    lexicon: &'static Lexicon,
    pub values: Table<Value, String>,
    pub functions: Table<Function, String>,
    pub structs: Table<Type, String>,
    pub members: Table<Type, Vec<String>>,
    /// The names of structs, and of values that a module-scope expression may spell.
    never_shadowed: FxHashSet<String>,
    globals: Scope<'a>,
    locals: Scope<'a>,
    /// The locals of the open blocks, oldest first.
    open: Vec<String>,
}

impl<'a> Names<'a> {
    /// Names the functions and the values of the module, but not its structs.
    pub fn new(module: &'a Module, lexicon: &'static Lexicon) -> Self {
        let (values, functions, structs, members, never_shadowed, globals, locals, open) =
            Default::default();
        let mut names = Self {
            module,
            lexicon,
            values,
            functions,
            structs,
            members,
            never_shadowed,
            globals,
            locals,
            open,
        };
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

        let scope = &mut names.globals;
        if lexicon.calls_builtins_by_name {
            let calls = module.find_all::<BuiltinCall>();
            scope.taken.extend(calls.into_iter().map(|call| call.function.name().to_owned()));
        }
        scope
            .wanted
            .extend(overrides.iter().chain(&others).filter_map(|&value| module.name(value)));
        scope
            .wanted
            .extend(entries.iter().chain(&helpers).map(|&function| module.function_name(function)));
        scope.wanted.extend(module.structs().into_iter().filter_map(|ty| module.struct_name(ty)));
        // The host knows entry points and overrides by name, so they choose first.
        for (functions, values) in [(entries, overrides), (helpers, others)] {
            for function in functions {
                names.functions[function] =
                    names.claim_global(Some(module.function_name(function)), "f");
            }
            for value in values {
                let fallback =
                    if module.def_as::<Let>(value).is_some() { "initial" } else { "global" };
                names.values[value] = names.claim_global(module.name(value), fallback);
                if module.def_as::<Var>(value).is_none()
                    && module.uses(value).iter().any(|user| module.function_of(user.inst).is_none())
                {
                    names.never_shadowed.insert(names.values[value].clone());
                }
            }
        }
        names
    }

    /// A name at module scope.
    pub fn claim_global(&mut self, given: Option<&str>, fallback: &str) -> String {
        let Lexicon { is_needed, is_needed_globally, .. } = self.lexicon;
        self.globals.claim(self.lexicon, given, fallback, |word| {
            is_needed(word) || is_needed_globally(word)
        })
    }

    pub fn name_struct(&mut self, ty: Type, fallback: &str) {
        self.structs[ty] = self.claim_global(self.module.struct_name(ty), fallback);
        self.never_shadowed.insert(self.structs[ty].clone());
    }

    pub fn name_members(&mut self, ty: Type, members: &[Member]) {
        let wanted = members.iter().map(|member| member.name.as_str()).collect();
        let mut scope = Scope { wanted, ..Scope::default() };
        let is_barred =
            |word: &str| self.lexicon.members_hide_types && self.never_shadowed.contains(word);
        let claim =
            |member: &Member| scope.claim(self.lexicon, Some(&member.name), "member", is_barred);
        self.members[ty] = members.iter().map(claim).collect();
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
                Op::Builtin(builtin) if self.lexicon.calls_builtins_by_name => builtin.name(),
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
        let is_barred =
            |word: &str| (self.lexicon.is_needed)(word) || self.never_shadowed.contains(word);
        self.locals.claim(self.lexicon, given, fallback, is_barred)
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
