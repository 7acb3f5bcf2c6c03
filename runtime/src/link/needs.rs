//! What a function needs that has not been imported yet.

use rustc_hash::FxHashSet;

use super::Library;
use crate::ir::{ArrayLength, Function, Op, Type, TypeKind, Value};

/// Parts of a library, each list in the order of declaration.
pub struct Needs {
    pub functions: Vec<Function>,
    /// Results of the root block.
    pub globals: Vec<Value>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Function(Function),
    Value(Value),
    Type(Type),
}

impl Needs {
    pub fn new(library: &Library, function: Function) -> Self {
        let module = &*library.module;
        let mut missing = FxHashSet::default();
        let mut pending = vec![Part::Function(function)];
        while let Some(part) = pending.pop() {
            let is_there = match part {
                Part::Function(function) => library.functions.contains_key(&function),
                Part::Value(value) => library.values.contains_key(&value),
                Part::Type(ty) => library.types.contains_key(&ty),
            };
            if !is_there && missing.insert(part) {
                push_parts(library, part, &mut pending);
            }
        }
        let mut functions = module.functions();
        functions.retain(|&function| missing.contains(&Part::Function(function)));
        let declared = module.block_iter(module.root()).filter_map(|inst| module.result(inst));
        let globals = declared.filter(|&global| missing.contains(&Part::Value(global))).collect();
        Self { functions, globals }
    }
}

/// Adds what a part names directly.
fn push_parts(library: &Library, part: Part, pending: &mut Vec<Part>) {
    let module = &*library.module;
    match part {
        Part::Function(function) => {
            pending.extend(module.param_slice(function).iter().copied().map(Part::Value));
            pending.extend(module.workgroup_size(function).into_iter().flatten().map(Part::Value));
            pending.extend(module.result_type(function).map(Part::Type));
            for inst in module.walk(module.body(function)) {
                pending.extend(module.operands(inst).iter().copied().map(Part::Value));
                pending.extend(module.result(inst).map(Part::Value));
                if let Op::Call(callee) = module.op(inst) {
                    pending.push(Part::Function(callee));
                }
            }
        }
        Part::Value(value) => {
            pending.push(Part::Type(module.ty(value)));
            if let Some(def) = module.def(value) {
                pending.extend(module.operands(def).iter().copied().map(Part::Value));
            }
        }
        Part::Type(ty) => {
            pending.extend(module.type_parts(ty).map(Part::Type));
            if let TypeKind::Array { length, .. } | TypeKind::BindingArray { length, .. } =
                module.type_kind(ty)
                && let ArrayLength::Override(value) = length
            {
                pending.push(Part::Value(value));
            }
        }
    }
}
