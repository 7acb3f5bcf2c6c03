//! The inputs, outputs and resources of a module's entry points.

use std::collections::BTreeSet;

use crate::analysis::CallGraph;
use crate::diagnostic::Diagnostic;
use crate::ir::{
    AccessMode, AddressSpace, ArrayLength, Binding, Function, Io, Literal, Module, Op, Override,
    Pointer, Position, Stage, Table, Texture, Type, TypeKind, Value,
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
            && (wanted.blend_source.is_none() || wanted.blend_source == self.io.blend_source)
            && (wanted.component.is_none() || wanted.component == self.io.component.or(Some(0)))
    }
}

impl Io {
    /// `@location(0) @blend_src(source)`: one of the two colours of dual-source blending.
    pub const fn blend_source(source: u32) -> Self {
        Self { blend_source: Some(source), ..Self::location(0) }
    }
}

impl Texture {
    /// The same texture as an array of layers.
    #[must_use]
    pub const fn with_layers(self) -> Self {
        Self { arrayed: true, ..self }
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

    /// The entry points of one stage.
    pub fn entry_points_of(&self, stage: Stage) -> Vec<Function> {
        self.function_iter().filter(|&function| self.stage(function) == Some(stage)).collect()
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
        // Most modules have no more, and growing costs more than the rest.
        let mut globals = Vec::with_capacity(32);
        globals.extend(vars.filter_map(|inst| self.result(inst)));
        globals
    }

    /// The module-scope variables of one address space.
    pub fn globals_in(&self, space: AddressSpace) -> Vec<Value> {
        let mut globals = self.globals();
        globals.retain(|&var| self.target(var).is_some_and(|to| to.space == space));
        globals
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
        self.declare(name, Op::Var, &[], pointer)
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
        let var = self.declare(name, Op::Var, &[], ty);
        self.edit_attributes(var, |attributes| {
            attributes.binding = Some(Binding { group, binding })
        });
        var
    }

    /// Declares a uniform buffer at the lowest free binding of a group, and returns its address.
    #[track_caller]
    pub fn add_uniform(&mut self, name: &str, group: u32, ty: Type) -> Value {
        let pointer = self.pointer_type(AddressSpace::Uniform, ty);
        self.add_resource(name, group, pointer)
    }

    /// Declares an override of the type of its default. A name that is taken gets a suffix.
    #[track_caller]
    pub fn add_override(&mut self, name: &str, default: impl Into<Literal>) -> Value {
        let default = self.constant(default);
        self.declare(name, Op::Override, &[default], self.ty(default))
    }

    /// The type of a texture.
    pub fn texture_type(&mut self, texture: Texture) -> Type {
        self.intern_type(TypeKind::Texture(texture))
    }

    /// The type of several resources at one binding.
    pub fn binding_array_type(&mut self, element: Type, length: impl Into<ArrayLength>) -> Type {
        self.intern_type(TypeKind::BindingArray { element, length: length.into() })
    }

    #[track_caller]
    fn declare(&mut self, name: &str, op: Op, operands: &[Value], ty: Type) -> Value {
        let value = self.builder(Position::End(self.root())).value(op, operands, Some(ty));
        self.values[value].name = Some(self.symbols.declare_fresh(name));
        value
    }
}
