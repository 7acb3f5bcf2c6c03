//! The module's own methods, offered by the builder. What the module lends, the builder copies.
//!
//! A test compares the list for reading with the module's methods, so that none is left out.

use std::sync::Arc;

use super::Builder;
use crate::Diagnostic;
use crate::analysis::Analysis;
use crate::ir::*;
use crate::pass::Subject;

macro_rules! forward {
    ($borrow:ident; $(
        fn $name:ident $(<$generic:ident: $bound:ident>)? ($($arg:ident: $ty:ty),*)
        $(-> $result:ty)? $(=> $own:expr)?;
    )*) => {$(
        #[doc = concat!("See [`Module::", stringify!($name), "`].")]
        #[inline]
        #[track_caller]
        pub fn $name $(<$generic: $bound>)? (&self, $($arg: $ty),*) $(-> $result)? {
            $(($own))? (self.module.$borrow().$name($($arg),*))
        }
    )*};
}

fn owned(name: Option<&str>) -> Option<String> {
    name.map(str::to_owned)
}

/// # Reading
impl Builder<'_> {
    /// Lends the whole module to a function that reads it.
    ///
    /// # Panics
    /// If that function builds or edits through this builder.
    pub fn read<R>(&self, read: impl FnOnce(&Module) -> R) -> R {
        read(&self.module.borrow())
    }

    /// Lends the module to code of our own that calls nothing of this builder.
    pub(crate) fn edit<R>(&self, edit: impl FnOnce(&mut Module) -> R) -> R {
        edit(&mut self.module.borrow_mut())
    }

    forward! { borrow;
        fn ty(value: Value) -> Type;
        fn name(value: Value) -> Option<String> => owned;
        fn attributes(value: Value) -> Attributes;
        fn def(value: Value) -> Option<Inst>;
        fn def_as<V: View>(value: Value) -> Option<V>;
        fn is_global(value: Value) -> bool;
        fn access_path(value: Value) -> (Value, Vec<Value>);
        fn target(pointer: Value) -> Option<Pointer>;
        fn uses(value: Value) -> Vec<Use>;
        fn use_count(value: Value) -> usize;
        fn used_values() -> Vec<Value> => Vec::from_iter;
        fn is_precise(value: Value) -> bool;

        fn op(inst: Inst) -> Op;
        fn printf_format(format: PrintfFormat) -> String => str::to_owned;
        fn operands(inst: Inst) -> Vec<Value> => <[Value]>::to_vec;
        fn result(inst: Inst) -> Option<Value>;
        fn view<V: View>(inst: Inst) -> Option<V>;
        fn argument(call: &BuiltinCall, name: &str) -> Option<Value>;
        fn origin(inst: Inst) -> Origin;
        fn place(inst: Inst) -> Option<Place>;
        fn is_removed(inst: Inst) -> bool;
        fn block_of(inst: Inst) -> Block;
        fn function_of(inst: Inst) -> Option<Function>;
        fn previous(inst: Inst) -> Option<Inst>;
        fn next(inst: Inst) -> Option<Inst>;
        fn blocks(inst: Inst) -> Vec<Block>;
        fn root() -> Block;
        fn owner(block: Block) -> Option<Inst>;
        fn insts(block: Block) -> Vec<Inst>;
        fn terminator(block: Block) -> Option<Inst>;
        fn is_empty(block: Block) -> bool;
        fn case_selectors(case: Block) -> Vec<Value> => <[Value]>::to_vec;
        fn is_default_case(case: Block) -> bool;
        fn next_block(block: Block) -> Option<Block>;
        fn owners(inst: Inst) -> Vec<Inst> => Vec::from_iter;
        fn is_inside(inst: Inst, block: Block) -> bool;
        fn break_target(inst: Inst) -> Option<Inst>;
        fn walk(block: Block) -> Vec<Inst> => Vec::from_iter;
        fn find_all<V: View>() -> Vec<V>;
        fn find_where(test: impl Fn(&Module, Inst) -> bool) -> Vec<Inst>;
        fn loops() -> Vec<Loop>;
        fn inst_count() -> usize;

        fn functions() -> Vec<Function>;
        fn entry_points() -> Vec<Function>;
        fn entry_points_of(stage: Stage) -> Vec<Function>;
        fn find_entry_point(name: &str) -> Result<Function, Diagnostic>;
        fn find_function(name: &str) -> Option<Function>;
        fn function_name(function: Function) -> String => str::to_owned;
        fn params(function: Function) -> Vec<Value>;
        fn result_type(function: Function) -> Option<Type>;
        fn result_io(function: Function) -> Io;
        fn body(function: Function) -> Block;
        fn all_blocks(function: Function) -> Vec<Block>;
        fn stage(function: Function) -> Option<Stage>;
        fn workgroup_size(function: Function) -> Option<[Value; 3]>;
        fn early_depth_test(function: Function) -> Option<EarlyDepthTest>;
        fn function_origin(function: Function) -> Origin;
        fn calls_to(function: Function) -> Vec<Inst>;
        fn returns(function: Function) -> Vec<Inst>;
        fn inputs(entry: Function) -> Vec<IoField>;
        fn outputs(entry: Function) -> Vec<IoField>;
        fn capabilities() -> Capabilities;
        fn globals() -> Vec<Value>;
        fn globals_in(space: AddressSpace) -> Vec<Value>;
        fn globals_used_by_entry_points(test: impl Fn(&Module, Value) -> bool) -> Vec<(Function, Vec<Value>)>;
        fn find_override(key: &str) -> Result<Value, Diagnostic>;
        fn override_key(value: Value) -> String;

        fn type_kind(ty: Type) -> TypeKind;
        fn type_name(ty: Type) -> String;
        fn as_pointer(ty: Type) -> Option<Pointer>;
        fn size_of(ty: Type) -> u32;
        fn align_of(ty: Type) -> u32;
        fn is_constructible(ty: Type) -> bool;
        fn is_aggregate(ty: Type) -> bool;
        fn is_handle(ty: Type) -> bool;
        fn element_count(ty: Type) -> Option<u32>;
        fn element_type(ty: Type, index: u32) -> Option<Type>;
        fn element_offset(ty: Type, index: u32) -> Option<u32>;
        fn resource_type(ty: Type) -> Type;
        fn struct_name(ty: Type) -> Option<String> => owned;
        fn members(ty: Type) -> Vec<Member>;
        fn offset_of(ty: Type, member: u32) -> Option<u32>;
        fn stride_of(element: Type) -> u32;
        fn types() -> Vec<Type> => Vec::from_iter;
        fn type_parts(ty: Type) -> Vec<Type> => Vec::from_iter;
        fn types_holding(test: impl Fn(Type) -> bool) -> Table<Type, bool>;
        fn used_types() -> Table<Type, bool>;
        fn structs() -> Vec<Type>;
        fn as_predeclared(ty: Type) -> Option<Predeclared>;
        fn is_block(ty: Type) -> bool;
        fn struct_origin(ty: Type) -> Origin;

        fn is_constant(value: Value) -> bool;
        fn is_zero(value: Value) -> bool;
        fn unnamed_constant(value: Value) -> Value;
        fn as_constant(value: Value) -> Option<Constant>;
        fn constant_lanes(value: Value) -> Option<Vec<Literal>>;
        fn as_literal(value: Value) -> Option<Literal>;
        fn as_index(value: Value) -> Option<u32>;
        fn named_constants() -> Vec<Value>;

        fn analysis<A: Analysis>() -> Arc<A>;
        fn revision() -> Revision;
        fn source() -> Option<Source> => Option::<&Source>::cloned;
        fn extensions() -> Vec<String> => <[String]>::to_vec;
        fn diagnostic_filters(scope: Option<Function>) -> Vec<DiagnosticFilter> => <[_]>::to_vec;
        fn validate() -> Result<(), Diagnostic>;
        fn validate_with(allowed: Capabilities) -> Result<(), Diagnostic>;
        fn diagnose(inst: Inst, message: impl Into<String>) -> Diagnostic;
    }
}

/// # Editing
impl Builder<'_> {
    forward! { borrow_mut;
        fn remove(inst: Inst);
        fn remove_if_unused(value: Value);
        fn move_to(inst: Inst, position: Position);
        fn set_operand(inst: Inst, index: usize, value: Value);
        fn push_operand(inst: Inst, value: Value);
        fn replace_uses(old: Value, new: Value);
        fn substitute(old: Value, new: Value);
        fn set_argument(call: Inst, name: &str, value: Value) -> bool;
        fn set_variable_type(variable: Value, ty: Type);
        fn copy_insts(insts: &[Inst], to: Position) -> Vec<Inst>;
        fn copy_block(block: Block, to: Position) -> Vec<Inst>;
        fn set_name(value: Value, name: &str);
        fn set_io(value: Value, io: Io);
        fn move_name(from: Value, to: Value);
        fn add_case(switch: Inst, selectors: &[Value], is_default: bool) -> Block;
        fn add_function(name: &str, result: Option<Type>) -> Function;
        fn add_param(function: Function, name: &str, ty: Type) -> Value;
        fn set_result(function: Function, ty: Option<Type>, io: Io);
        fn set_stage(function: Function, stage: Option<Stage>);
        fn set_workgroup_size(function: Function, size: Option<[Value; 3]>);
        fn add_global(name: &str, space: AddressSpace, ty: Type) -> Value;
        fn add_resource(name: &str, group: u32, ty: Type) -> Value;
        fn add_uniform(name: &str, group: u32, ty: Type) -> Value;
        fn import(library: &Module, name: &str) -> Result<Function, Diagnostic>;
        fn intern_type(kind: TypeKind) -> Type;
        fn atomic_type(scalar: Scalar) -> Type;
        fn texture_type(texture: Texture) -> Type;
        fn pointer_type(space: AddressSpace, pointee: Type) -> Type;
        fn zero(ty: Type) -> Value;
        fn composite(ty: Type, elements: &[Value]) -> Option<Value>;
        fn evaluate(inst: Inst) -> Option<Value>;
        fn count(counter: &str, amount: u64);
    }
}

// These convert their arguments before they borrow the module, since a conversion is the caller's code.
impl Builder<'_> {
    /// See [`Module::find_input`].
    pub fn find_input(&self, entry: Function, wanted: impl Into<Io>) -> Option<IoField> {
        let wanted = wanted.into();
        self.module.borrow().find_input(entry, wanted)
    }

    /// See [`Module::find_output`].
    pub fn find_output(&self, entry: Function, wanted: impl Into<Io>) -> Option<IoField> {
        let wanted = wanted.into();
        self.module.borrow().find_output(entry, wanted)
    }

    /// See [`Module::array_type`].
    pub fn array_type(&self, element: Type, length: impl Into<ArrayLength>) -> Type {
        let length = length.into();
        self.module.borrow_mut().array_type(element, length)
    }

    /// See [`Module::add_override`].
    #[track_caller]
    pub fn add_override(&self, name: &str, default: impl Into<Literal>) -> Value {
        let default = default.into();
        self.module.borrow_mut().add_override(name, default)
    }

    /// See [`Module::add_input`].
    #[track_caller]
    pub fn add_input(&self, entry: Function, name: &str, ty: Type, io: impl Into<Io>) -> Value {
        let io = io.into();
        self.module.borrow_mut().add_input(entry, name, ty, io)
    }

    /// See [`Module::add_struct`].
    #[track_caller]
    pub fn add_struct(&self, name: &str, members: impl IntoIterator<Item = Member>) -> Type {
        let members: Vec<_> = members.into_iter().collect();
        self.module.borrow_mut().add_struct(name, members)
    }

    /// See [`Module::warn`].
    pub fn warn(&self, at: impl Into<Subject>, text: impl Into<String>) {
        let (at, text) = (at.into(), text.into());
        self.module.borrow_mut().warn(at, text);
    }

    /// See [`Module::remark`].
    pub fn remark(&self, at: impl Into<Subject>, text: impl Into<String>) {
        let (at, text) = (at.into(), text.into());
        self.module.borrow_mut().remark(at, text);
    }
}
