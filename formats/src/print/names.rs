//! Giving everything an identifier: the author's name wherever that is allowed and free.

use std::borrow::Cow;

use shaderpass_runtime::prelude::*;

use super::words::{Space, Word, Words};

/// What a language allows as a name.
pub struct Lexicon {
    /// The nearest thing to a name that is an identifier, and not a keyword. It borrows only a
    /// name that needs no change.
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
#[inline]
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

pub struct Names<'a> {
    module: &'a Module,
    lexicon: &'static Lexicon,
    words: Words<'a>,
    values: Table<Value, Word>,
    functions: Table<Function, Word>,
    pub structs: Table<Type, String>,
    /// The names of a struct's own members, and then of any that the writer adds.
    pub members: Table<Type, Vec<String>>,
    /// The results that have a name, by function.
    named: Table<Function, Vec<Value>>,
    /// The authors' names of the locals of the functions entered so far.
    wishes: Table<Value, Word>,
    /// The locals of the open blocks, oldest first.
    open: Vec<Word>,
}

impl<'a> Names<'a> {
    /// Names the functions and the values of the module, but not its structs.
    pub fn new(module: &'a Module, lexicon: &'static Lexicon) -> Self {
        let mut named = Table::<Function, Vec<Value>>::new();
        let insts = module.find_where(|module, inst| {
            module.result(inst).and_then(|it| module.name(it)).is_some()
        });
        let words = Words::new(lexicon.identifier, insts.len());
        for inst in insts {
            if let Some(function) = module.function_of(inst) {
                named[function].extend(module.result(inst));
            }
        }
        let mut names = Self {
            module,
            lexicon,
            words,
            values: Table::new(),
            functions: Table::new(),
            structs: Table::new(),
            members: Table::new(),
            named,
            wishes: Table::new(),
            open: Vec::new(),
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

        if lexicon.calls_builtins_by_name {
            for call in module.find_all::<BuiltinCall>() {
                names.words.take(Space::Global, call.function.name());
            }
        }
        let wanted = (overrides.iter().chain(&others).filter_map(|&value| module.name(value)))
            .chain(entries.iter().chain(&helpers).map(|&function| module.function_name(function)))
            .chain(module.structs().into_iter().filter_map(|ty| module.struct_name(ty)));
        for name in wanted {
            names.words.want(Space::Global, name);
        }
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
                // A module-scope expression may be spelled inside any function.
                if module.def_as::<Var>(value).is_none()
                    && module.uses(value).iter().any(|user| module.function_of(user.inst).is_none())
                {
                    names.words.never_shadow(names.values[value]);
                }
            }
        }
        names
    }

    /// Empty for a value that is not declared.
    #[inline]
    pub fn value(&self, value: Value) -> &str {
        self.words.text(self.values[value])
    }

    #[cfg(feature = "hlsl")]
    #[inline]
    pub fn is_declared(&self, value: Value) -> bool {
        self.values[value] != Word::default()
    }

    pub fn function(&self, function: Function) -> &str {
        self.words.text(self.functions[function])
    }

    /// A name at module scope that is made from another.
    #[cfg(feature = "hlsl")]
    pub fn derive_global(&mut self, name: String) -> &str {
        let wish = self.words.intern(name);
        let word = self.words.choose(Space::Global, wish, false, |_, _| false);
        self.words.text(word)
    }

    fn claim_global(&mut self, given: Option<&'a str>, fallback: &'a str) -> Word {
        let Lexicon { is_needed, is_needed_globally, .. } = self.lexicon;
        let wish = self.words.intern(given.unwrap_or(fallback));
        self.words.choose(Space::Global, wish, given.is_some(), |words, word| {
            is_needed(words.text(word)) || is_needed_globally(words.text(word))
        })
    }

    pub fn name_struct(&mut self, ty: Type, fallback: &'a str) {
        let word = self.claim_global(self.module.struct_name(ty), fallback);
        self.words.never_shadow(word);
        self.structs[ty] = self.words.text(word).to_owned();
    }

    pub fn name_members(&mut self, ty: Type, names: impl Iterator<Item = String>) {
        let (words, hide_types) = (&mut self.words, self.lexicon.members_hide_types);
        words.reopen(Space::Member);
        let wishes: Vec<_> = names.map(|name| words.want(Space::Member, name)).collect();
        let claim = |wish| {
            let is_barred = |words: &Words<'_>, word| hide_types && words.is_never_shadowed(word);
            let word = words.choose(Space::Member, wish, true, is_barred);
            words.text(word).to_owned()
        };
        self.members[ty] = wishes.into_iter().map(claim).collect();
    }

    /// Starts on a function, whose locals may shadow anything that it does not mention.
    pub fn enter_function(&mut self, function: Function) {
        let module = self.module;
        self.words.reopen(Space::Local);
        self.open.clear();
        let mut may_shadow = false;
        for &local in module.params(function).iter().chain(&self.named[function]) {
            if let Some(name) = module.name(local) {
                let wish = self.words.want(Space::Local, name);
                may_shadow |= self.words.is_global(wish);
                self.wishes[local] = wish;
            }
        }
        if may_shadow {
            self.take_mentioned(function);
        }
    }

    fn take_mentioned(&mut self, function: Function) {
        let module = self.module;
        for inst in module.walk(module.body(function)) {
            match module.op(inst) {
                Op::Call(callee) => {
                    self.words.claim(Space::Local, self.functions[callee]).is_taken = true
                }
                Op::Builtin(builtin) if self.lexicon.calls_builtins_by_name => {
                    self.words.take(Space::Local, builtin.name());
                }
                _ => {}
            }
            // No local has a name yet, and the empty word is never chosen.
            for &value in module.operands(inst) {
                self.words.claim(Space::Local, self.values[value]).is_taken = true;
            }
        }
    }

    fn claim_local(&mut self, given: Option<Word>, fallback: &'a str) -> Word {
        let wish = given.unwrap_or_else(|| self.words.intern(fallback));
        self.words.choose(Space::Local, wish, given.is_some(), |words, word| {
            // Only an author's own name may shadow another.
            words.is_global(word) && given != Some(word)
                || words.is_never_shadowed(word)
                || (self.lexicon.is_needed)(words.text(word))
        })
    }

    /// A name that stays taken to the end of the function.
    pub fn temporary(&mut self, wish: &'a str) -> String {
        let word = self.claim_local(None, wish);
        self.words.text(word).to_owned()
    }

    /// Names a value until its block ends.
    pub fn declare(&mut self, value: Value, fallback: &'a str) -> &str {
        let given = Some(self.wishes[value]).filter(|&wish| wish != Word::default());
        let word = self.claim_local(given, fallback);
        // A generated name is never given out again, since the function's preamble may want one.
        if given == Some(word) {
            self.open.push(word);
        }
        self.values[value] = word;
        self.words.text(word)
    }

    pub fn enter_block(&self) -> usize {
        self.open.len()
    }

    pub fn leave_block(&mut self, mark: usize) {
        for word in self.open.drain(mark..) {
            self.words.claim(Space::Local, word).is_taken = false;
        }
    }
}
