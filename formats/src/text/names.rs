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
    if name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        || name.chars().all(is_allowed)
    {
        return name.into();
    }
    // Such as glslang's `shade(vf3;`, whose name ends at the bracket.
    let stem = name.split('(').find(|stem| !stem.is_empty()).unwrap_or_default();
    stem.replace(|c| !is_allowed(c), "_").into()
}

/// What a name space knows of a word.
#[derive(Clone, Copy, Default)]
struct Word {
    is_taken: bool,
    /// Whether an author gave it, so that a generated name must leave it.
    is_wanted: bool,
    /// The last suffix that was tried after it.
    suffix: u32,
}

/// One name space.
#[derive(Default)]
struct Scope<'a>(FxHashMap<Cow<'a, str>, Word>);

impl<'a> Scope<'a> {
    fn word(&mut self, word: impl Into<Cow<'a, str>>) -> &mut Word {
        self.0.entry(word.into()).or_default()
    }

    fn want(&mut self, names: impl IntoIterator<Item = &'a str>) {
        names.into_iter().for_each(|name| self.word(name).is_wanted = true);
    }

    fn claim(
        &mut self,
        lexicon: &Lexicon,
        given: Option<&'a str>,
        fallback: &'a str,
        is_barred: impl Fn(&str) -> bool,
    ) -> Cow<'a, str> {
        let base = (lexicon.identifier)(given.unwrap_or(fallback));
        let word = self.word(base.clone());
        if !word.is_taken && (!word.is_wanted || Some(&*base) == given) && !is_barred(&base) {
            word.is_taken = true;
            return base;
        }
        for suffix in word.suffix + 1.. {
            let name =
                [base.trim_end_matches('_'), "_", itoa::Buffer::new().format(suffix)].concat();
            if !self.0.get(&*name).is_some_and(|it| it.is_taken || it.is_wanted)
                && !is_barred(&name)
            {
                self.word(name.clone()).is_taken = true;
                self.word(base).suffix = suffix;
                return name.into();
            }
        }
        base
    }
}

pub struct Names<'a> {
    module: &'a Module,
    lexicon: &'static Lexicon,
    pub values: Table<Value, Cow<'a, str>>,
    pub functions: Table<Function, String>,
    pub structs: Table<Type, String>,
    pub members: Table<Type, Vec<String>>,
    /// The names of structs, and of values that a module-scope expression may spell.
    never_shadowed: FxHashSet<String>,
    globals: Scope<'a>,
    locals: Scope<'a>,
    /// The locals of the open blocks, oldest first.
    open: Vec<&'a str>,
    /// The last function that mentioned each module-scope value.
    mentions: Table<Value, Option<Function>>,
}

impl<'a> Names<'a> {
    /// Names the functions and the values of the module, but not its structs.
    pub fn new(module: &'a Module, lexicon: &'static Lexicon) -> Self {
        let (values, functions, structs, members, never_shadowed, globals, locals, open, mentions) =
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
            mentions,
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
            calls.into_iter().for_each(|call| scope.word(call.function.name()).is_taken = true);
        }
        scope.want(overrides.iter().chain(&others).filter_map(|&value| module.name(value)));
        scope.want(entries.iter().chain(&helpers).map(|&function| module.function_name(function)));
        scope.want(module.structs().into_iter().filter_map(|ty| module.struct_name(ty)));
        // The host knows entry points and overrides by name, so they choose first.
        for (functions, values) in [(entries, overrides), (helpers, others)] {
            for function in functions {
                names.functions[function] =
                    names.claim_global(Some(module.function_name(function)), "f").into();
            }
            for value in values {
                let fallback =
                    if module.def_as::<Let>(value).is_some() { "initial" } else { "global" };
                names.values[value] = names.claim_global(module.name(value), fallback);
                if module.def_as::<Var>(value).is_none()
                    && module.uses(value).iter().any(|user| module.function_of(user.inst).is_none())
                {
                    names.never_shadowed.insert(names.values[value].to_string());
                }
            }
        }
        names
    }

    /// A name at module scope that is made from another.
    #[cfg(feature = "hlsl")]
    pub fn derive_global(&mut self, name: String) -> String {
        let mut candidates =
            (0..).map(|number| if number == 0 { name.clone() } else { format!("{name}_{number}") });
        let free = candidates.find(|it| !self.globals.0.contains_key(&**it)).unwrap_or_default();
        self.globals.word(free.clone()).is_taken = true;
        free
    }

    fn claim_global(&mut self, given: Option<&'a str>, fallback: &'a str) -> Cow<'a, str> {
        let Lexicon { is_needed, is_needed_globally, .. } = self.lexicon;
        self.globals.claim(self.lexicon, given, fallback, |word| {
            is_needed(word) || is_needed_globally(word)
        })
    }

    pub fn name_struct(&mut self, ty: Type, fallback: &'a str) {
        self.structs[ty] = self.claim_global(self.module.struct_name(ty), fallback).into();
        self.never_shadowed.insert(self.structs[ty].clone());
    }

    pub fn name_members(&mut self, ty: Type, members: &[Member]) {
        let mut scope = Scope::default();
        scope.want(members.iter().map(|member| member.name.as_str()));
        let is_barred =
            |word: &str| self.lexicon.members_hide_types && self.never_shadowed.contains(word);
        let claim = |name| scope.claim(self.lexicon, Some(name), "member", is_barred).into_owned();
        self.members[ty] = members.iter().map(|member| member.name.as_str()).map(claim).collect();
    }

    /// Starts on a function, whose locals may shadow anything that it does not mention.
    pub fn enter_function(&mut self, function: Function) {
        let module = self.module;
        self.locals = Scope::default();
        self.open.clear();
        self.locals
            .want(module.params(function).into_iter().filter_map(|param| module.name(param)));
        for inst in module.walk(module.body(function)) {
            self.locals.want(module.result(inst).and_then(|result| module.name(result)));
            match module.op(inst) {
                Op::Call(callee) => {
                    self.locals.word(self.functions[callee].clone()).is_taken = true
                }
                Op::Builtin(builtin) if self.lexicon.calls_builtins_by_name => {
                    self.locals.word(builtin.name()).is_taken = true;
                }
                _ => {}
            }
            // No local has a name yet.
            for &value in module.operands(inst).iter().filter(|&&it| !self.values[it].is_empty()) {
                if self.mentions[value].replace(function) != Some(function) {
                    self.locals.word(self.values[value].clone()).is_taken = true;
                }
            }
        }
    }

    /// A name that stays taken to the end of the function.
    pub fn claim_local(&mut self, given: Option<&'a str>, fallback: &'a str) -> Cow<'a, str> {
        let is_barred =
            |word: &str| (self.lexicon.is_needed)(word) || self.never_shadowed.contains(word);
        self.locals.claim(self.lexicon, given, fallback, is_barred)
    }

    /// Names a value until its block ends.
    pub fn declare(&mut self, value: Value, fallback: &'a str) -> &str {
        let given = self.module.name(value);
        let name = self.claim_local(given, fallback);
        // A generated name is never given out again, since the function's preamble may want one.
        self.open.extend(given.filter(|&given| given == name));
        self.values[value] = name;
        &self.values[value]
    }

    pub fn enter_block(&self) -> usize {
        self.open.len()
    }

    pub fn leave_block(&mut self, mark: usize) {
        self.open.drain(mark..).for_each(|name| self.locals.word(name).is_taken = false);
    }
}
