//! Copying a function from one module into another, with all that it needs.
//!
//! First `needs` finds what is missing, and whatever would clash is refused. Only then does
//! `copier` edit, so a refusal leaves the module as it was.

mod copier;
mod needs;

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::diagnostic::{Diagnostic, did_you_mean};
use crate::ir::{AddressSpace, Function, Module, Type, Value};
use copier::Copier;
use needs::Needs;

/// What a module has imported so far.
#[derive(Clone, Default)]
pub(crate) struct Imports(Vec<Library>);

/// A module that was imported from, and the copies of its parts.
#[derive(Clone)]
struct Library {
    /// The ids below are this copy's, so they hold for a library that was read a second time.
    module: Arc<Module>,
    /// What to add to an offset in its source, once that is part of ours.
    shift: Option<u32>,
    functions: FxHashMap<Function, Function>,
    /// For constants and the values of the root block.
    values: FxHashMap<Value, Value>,
    types: FxHashMap<Type, Type>,
    /// The types that each copied function and global had, to tell whether a pass has changed them.
    signatures: FxHashMap<Function, Vec<Option<Type>>>,
    global_types: FxHashMap<Value, Type>,
}

fn signature(module: &Module, function: Function) -> Vec<Option<Type>> {
    let params = module.param_slice(function).iter().map(|&param| Some(module.ty(param)));
    params.chain([module.result_type(function)]).collect()
}

impl Library {
    fn new(module: &Module) -> Self {
        Self {
            module: Arc::new(module.clone()),
            shift: None,
            functions: FxHashMap::default(),
            values: FxHashMap::default(),
            types: FxHashMap::default(),
            signatures: FxHashMap::default(),
            global_types: FxHashMap::default(),
        }
    }

    /// Forgets the copies that passes have since removed, or given another type.
    fn forget_changed(&mut self, home: &Module) {
        self.functions.retain(|_, copy| {
            !home.functions[*copy].removed && self.signatures[copy] == signature(home, *copy)
        });
        let count = self.values.len();
        self.values.retain(|_, copy| match home.def(*copy) {
            Some(def) => !home.is_removed(def) && self.global_types[copy] == home.ty(*copy),
            None => true,
        });
        if self.values.len() < count {
            self.types.retain(|_, copy| !home.is_sized_by_override(*copy));
        }
    }
}

impl Imports {
    /// The position of a library with the same contents.
    fn find(&self, library: &Module) -> Option<usize> {
        if self.0.is_empty() {
            return None;
        }
        self.0.iter().position(|it| it.module.revision() == library.revision()).or_else(|| {
            let text = library.to_string();
            self.0.iter().position(|it| it.module.to_string() == text)
        })
    }
}

/// # Linking
impl Module {
    /// Copies the function of this name from another module, with the functions, structs,
    /// constants, overrides and variables that it needs, and returns the copy.
    ///
    /// The copies keep their places in the library's source. A name that is taken gets a suffix.
    /// What an earlier call brought from a library with the same contents is used again. A binding,
    /// an override's `@id` or the immediate data that is taken is an error, and then nothing is
    /// copied.
    ///
    /// ```
    /// # use shaderpass_runtime::prelude::*;
    /// let library: Module = "sir 1
    ///     fn twice(%x: f32) -> f32 {
    ///         %1: f32 = add %x, %x
    ///         return %1
    ///     }".parse()?;
    /// let mut module = Module::new();
    /// let twice = module.import(&library, "twice")?;
    /// assert_eq!(module.import(&library, "twice")?, twice);
    /// # Ok::<(), shaderpass_runtime::Diagnostic>(())
    /// ```
    #[track_caller]
    pub fn import(&mut self, library: &Module, name: &str) -> Result<Function, Diagnostic> {
        library.validate().map_err(|fault| fault.prefixed("the library is invalid: "))?;
        let position = self.imports.find(library);
        let mut known = match position {
            Some(position) => self.imports.0[position].clone(),
            None => Library::new(library),
        };
        known.forget_changed(self);
        let library = Arc::clone(&known.module);
        let function = library.find_function(name).ok_or_else(|| no_function(&library, name))?;
        let needs = Needs::new(&known, function);
        self.refuse_clashes(&library, name, &needs.globals)?;
        Copier { from: &library, to: self, known: &mut known }.copy(&needs);
        let copy = known.functions[&function];
        match position {
            Some(position) => self.imports.0[position] = known,
            None => self.imports.0.push(known),
        }
        Ok(copy)
    }

    fn refuse_clashes(
        &self,
        library: &Module,
        function: &str,
        globals: &[Value],
    ) -> Result<(), Diagnostic> {
        let mut taken = FxHashMap::default();
        for ours in self.block_iter(self.root()).filter_map(|inst| self.result(inst)) {
            taken.extend(host_slot(self, ours).map(|slot| (slot, ours)));
        }
        for &theirs in globals {
            let clash = host_slot(library, theirs).and_then(|slot| taken.get_key_value(&slot));
            let Some((slot, &ours)) = clash else { continue };
            let [wanted, holder] =
                [library.name(theirs), self.name(ours)].map(|it| it.unwrap_or("_"));
            let message = format!(
                "cannot import `{function}`: `{wanted}` needs {slot}, which `{holder}` has taken"
            );
            return Err(Diagnostic::new(message)
                .at(library.source(), library.origin_of(theirs), "needed here")
                .at(self.source(), self.origin_of(ours), "taken here"));
        }
        Ok(())
    }
}

/// What the host knows a resource or an override by.
fn host_slot(module: &Module, global: Value) -> Option<String> {
    if module.target(global).is_some_and(|to| to.space == AddressSpace::Immediate) {
        return Some("the immediate data".into());
    }
    let attributes = module.attributes(global);
    match attributes.binding {
        Some(at) => Some(format!("`@group({}) @binding({})`", at.group, at.binding)),
        None => attributes.override_id().map(|id| format!("`@id({id})`")),
    }
}

fn no_function(library: &Module, name: &str) -> Diagnostic {
    let names = library.function_iter().map(|function| library.function_name(function));
    Diagnostic::new(format!("the library has no function `{name}`{}", did_you_mean(name, names)))
}
