//! The inputs, outputs and resources of a module's entry points.

use std::collections::BTreeSet;

use crate::analysis::CallGraph;
use crate::diagnostic::Diagnostic;
use crate::ir::{
    AccessMode, AddressSpace, Binding, Function, Io, Module, Op, Override, Pointer, Position,
    Table, Type, TypeKind, Value,
};

/// One input or output of an entry point: a parameter, the result, or a member of either.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct IoField {
    /// The name of the member or parameter. A bare result has none.
    pub name: Option<String>,
    /// The type.
    pub ty: Type,
    /// The attributes.
    pub io: Io,
    /// The parameter that is, or holds, an input.
    pub param: Option<Value>,
    /// The index in the struct, for a member. It serves as a path for
    /// [`Builder::access`](crate::ir::Builder::access) and
    /// [`Builder::update`](crate::ir::Builder::update).
    pub member: Option<u32>,
}

impl IoField {
    fn is(&self, wanted: Io) -> bool {
        (self.io.builtin, self.io.location) == (wanted.builtin, wanted.location)
    }
}

fn none_named(kind: &str, name: &str, others: impl Iterator<Item = String>) -> Diagnostic {
    let others: Vec<_> = others.map(|other| format!("`{other}`")).collect();
    let others = if others.is_empty() { "none".into() } else { others.join(", ") };
    Diagnostic::new(format!("there is no {kind} `{name}`; the module has {others}"))
}

/// # The interface
impl Module {
    fn flatten(&self, ty: Type, io: Io, param: Option<Value>) -> Vec<IoField> {
        if self.type_kind(ty) != TypeKind::Struct {
            let name = param.and_then(|param| self.name(param)).map(str::to_owned);
            return vec![IoField { name, ty, io, param, member: None }];
        }
        let members = (0..).zip(self.members(ty));
        members
            .map(|(index, member)| IoField {
                name: Some(member.name),
                ty: member.ty,
                io: member.io,
                param,
                member: Some(index),
            })
            .collect()
    }

    /// The parameters of an entry point, with structs flattened. Other functions have no inputs.
    pub fn inputs(&self, entry: Function) -> Vec<IoField> {
        if self.stage(entry).is_none() {
            return Vec::new();
        }
        self.param_slice(entry)
            .iter()
            .flat_map(|&param| self.flatten(self.ty(param), self.attributes(param).io, Some(param)))
            .collect()
    }

    /// The result of an entry point, with a struct flattened. Other functions have no outputs.
    pub fn outputs(&self, entry: Function) -> Vec<IoField> {
        match (self.stage(entry), self.result_type(entry)) {
            (Some(_), Some(ty)) => self.flatten(ty, self.result_io(entry), None),
            _ => Vec::new(),
        }
    }

    /// The input with a [`Builtin`](crate::ir::Builtin) or an [`Io::location`].
    pub fn find_input(&self, entry: Function, wanted: impl Into<Io>) -> Option<IoField> {
        let wanted = wanted.into();
        self.inputs(entry).into_iter().find(|field| field.is(wanted))
    }

    /// The output with a [`Builtin`](crate::ir::Builtin) or an [`Io::location`].
    pub fn find_output(&self, entry: Function, wanted: impl Into<Io>) -> Option<IoField> {
        let wanted = wanted.into();
        self.outputs(entry).into_iter().find(|field| field.is(wanted))
    }

    /// The entry point with this name. The error lists those that there are.
    pub fn find_entry_point(&self, name: &str) -> Result<Function, Diagnostic> {
        let found = self.find_function(name).filter(|&function| self.stage(function).is_some());
        let names = || self.entry_points().into_iter().map(|it| self.function_name(it).to_owned());
        found.ok_or_else(|| none_named("entry point", name, names()))
    }

    /// The override with this name or `@id`. The error lists those that there are.
    pub fn find_override(&self, key: &str) -> Result<Value, Diagnostic> {
        let all = || {
            self.block_iter(self.root()).filter_map(|it| Some(self.view::<Override>(it)?.result))
        };
        let is_named = |&value: &Value| {
            self.name(value) == Some(key)
                || self.attributes(value).override_id().is_some_and(|id| key.parse() == Ok(id))
        };
        all()
            .find(is_named)
            .ok_or_else(|| none_named("override", key, all().map(|it| self.override_key(it))))
    }

    /// The name of an override or, if it has none, its `@id`.
    pub fn override_key(&self, value: Value) -> String {
        self.name(value).map_or_else(
            || self.attributes(value).override_id().unwrap_or(0).to_string(),
            str::to_owned,
        )
    }

    /// The module-scope variables.
    pub fn globals(&self) -> Vec<Value> {
        let vars = self.block_iter(self.root()).filter(|&inst| self.op(inst) == Op::Var);
        vars.filter_map(|inst| self.result(inst)).collect()
    }

    /// Each entry point, with the module-scope variables that pass a test and that it uses, by
    /// itself or through calls. They are in the order of declaration.
    pub fn globals_used_by_entry_points(
        &self,
        test: impl Fn(&Self, Value) -> bool,
    ) -> Vec<(Function, Vec<Value>)> {
        let mut used = Table::<Function, Vec<Value>>::new();
        for var in self.globals().into_iter().filter(|&var| test(self, var)) {
            let users = self.use_iter(var).filter_map(|user| self.function_of(user.inst));
            for function in self.analysis::<CallGraph>().reaching(users) {
                if self.stage(function).is_some() {
                    used[function].push(var);
                }
            }
        }
        self.entry_points()
            .into_iter()
            .map(|entry| (entry, std::mem::take(&mut used[entry])))
            .collect()
    }

    /// Declares a module-scope variable and returns its address. A name that is taken gets a suffix.
    #[track_caller]
    pub fn add_global(&mut self, name: &str, space: AddressSpace, ty: Type) -> Value {
        let pointer = self.pointer_type(space, ty);
        self.declare_global(name, pointer)
    }

    /// Declares a resource at the lowest free binding of a group: a read-write storage buffer for
    /// a data type, a buffer of that space and access for a pointer type, or a texture or sampler.
    #[track_caller]
    pub fn add_resource(&mut self, name: &str, group: u32, mut ty: Type) -> Value {
        let bindings = self.globals().into_iter().filter_map(|var| self.attributes(var).binding);
        let taken: BTreeSet<_> =
            bindings.filter(|at| at.group == group).map(|at| at.binding).collect();
        let binding = (0..).zip(&taken).take_while(|(free, used)| free == *used).count() as u32;
        if !self.is_handle(ty) && self.as_pointer(ty).is_none() {
            let (space, access) = (AddressSpace::Storage, AccessMode::ReadWrite);
            ty = self.intern_type(TypeKind::Pointer(Pointer { space, pointee: ty, access }));
        }
        let var = self.declare_global(name, ty);
        self.edit_attributes(var, |attributes| {
            attributes.binding = Some(Binding { group, binding })
        });
        var
    }

    #[track_caller]
    fn declare_global(&mut self, name: &str, ty: Type) -> Value {
        let root = self.root();
        let var = self.builder(Position::End(root)).value(Op::Var, &[], Some(ty));
        self.values[var].name = Some(self.symbols.declare_fresh(name));
        var
    }
}
