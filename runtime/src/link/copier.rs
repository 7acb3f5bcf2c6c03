//! Copying the parts of a library. It recurses only on types and constants, whose depth is bounded.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Library, Needs, signature};
use crate::ir::{
    ArrayLength, Constant, Function, History, Inst, Module, Op, Origin, Position, Recording, Type,
    TypeKind, Value,
};

pub struct Copier<'a> {
    pub from: &'a Module,
    pub to: &'a mut Module,
    pub known: &'a mut Library,
}

impl Copier<'_> {
    pub fn copy(&mut self, needs: &Needs) {
        if self.known.shift.is_none() {
            self.known.shift = Some(self.add_source());
        }
        for extension in self.from.extensions() {
            self.to.enable_extension(extension);
        }
        for &global in &needs.globals {
            self.global(global);
        }
        // All are declared first, since a function may call one that comes after it.
        for &function in &needs.functions {
            self.declare(function);
        }
        for &function in &needs.functions {
            let copy = self.known.functions[&function];
            let params = self.from.params(function).into_iter().zip(self.to.params(copy));
            let body = self.from.insts(self.from.body(function));
            self.insts(&body, Position::End(self.to.body(copy)), params.collect());
        }
    }

    /// Returns what to add to the library's offsets.
    fn add_source(&mut self) -> u32 {
        match (&mut self.to.source, &self.from.source) {
            (Some(ours), Some(theirs)) => Arc::make_mut(ours).add_source(theirs),
            (ours @ None, theirs) => {
                ours.clone_from(theirs);
                0
            }
            (Some(_), None) => 0,
        }
    }

    fn history(&self, history: History) -> History {
        history.shifted(self.known.shift.unwrap_or(0))
    }

    fn origin(&self, origin: Origin) -> Origin {
        self.history(History::new(origin)).origin()
    }

    fn global(&mut self, global: Value) {
        let def = self.from.def(global);
        let copies =
            self.insts(def.as_slice(), Position::End(self.to.root()), FxHashMap::default());
        self.known.values.insert(global, copies[&global]);
        self.known.global_types.insert(copies[&global], self.to.ty(copies[&global]));
    }

    /// Copies a function but for its body.
    fn declare(&mut self, function: Function) {
        let from = self.from;
        let result = from.result_type(function).map(|ty| self.ty(ty));
        let copy = self.to.add_function(from.function_name(function), result);
        self.to.set_result(copy, result, from.result_io(function));
        self.to.set_stage(copy, from.stage(function));
        self.to.set_early_depth_test(copy, from.early_depth_test(function));
        let size = from.workgroup_size(function).map(|size| size.map(|it| self.shared_value(it)));
        self.to.set_workgroup_size(copy, size);
        self.to.set_function_origin(copy, self.origin(from.function_origin(function)));
        for &param in from.param_slice(function) {
            let ty = self.ty(from.ty(param));
            let new = self.to.add_param(copy, from.name(param).unwrap_or(""), ty);
            self.to.edit_attributes(new, |attributes| *attributes = from.attributes(param));
        }
        // The library's own filters hold in its functions alone, unless one has its own.
        for scope in [None, Some(function)] {
            for filter in from.diagnostic_filters(scope) {
                self.to.add_diagnostic_filter(Some(copy), filter.clone());
            }
        }
        self.known.functions.insert(function, copy);
        self.known.signatures.insert(copy, signature(self.to, copy));
    }

    /// Copies instructions, and adds the copy of each value in them to `values`.
    fn insts(
        &mut self,
        insts: &[Inst],
        to: Position,
        mut values: FxHashMap<Value, Value>,
    ) -> FxHashMap<Value, Value> {
        let mut recording = Recording::new(self.from, insts);
        for inst in &mut recording.0 {
            inst.history = self.history(inst.history);
            if let Op::Call(callee) = &mut inst.op {
                *callee = self.known.functions[callee];
            }
            if let Op::DebugPrintf(format) = &mut inst.op {
                *format = self.to.add_printf_format(self.from.printf_format(*format));
            }
            if let Some(result) = &mut inst.result {
                result.ty = self.ty(result.ty);
            }
            let selectors = inst.blocks.iter().flat_map(|block| &block.selectors);
            for &value in inst.operands.iter().chain(selectors) {
                if self.from.is_constant(value) || self.from.is_global(value) {
                    values.insert(value, self.shared_value(value));
                }
            }
        }
        recording.replay(self.to, to, &mut values);
        values
    }

    /// The copy of a constant, or of a value of the root block that is copied already.
    fn shared_value(&mut self, value: Value) -> Value {
        if let Some(&copy) = self.known.values.get(&value) {
            return copy;
        }
        let ty = self.ty(self.from.ty(value));
        let mut copy = match self.from.as_constant(value) {
            Some(Constant::Literal(literal)) => self.to.constant(literal),
            Some(Constant::Zero) => self.to.zero(ty),
            Some(Constant::Splat(all)) => self.composite(ty, &[all]),
            Some(Constant::Composite(each)) => self.composite(ty, &each),
            None => unreachable!("a valid root block declares a value before its uses"),
        };
        if let Some(name) = self.from.name(value) {
            copy = self.to.add_named_constant(name, copy);
        }
        self.known.values.insert(value, copy);
        copy
    }

    fn composite(&mut self, ty: Type, elements: &[Value]) -> Value {
        let elements: Vec<_> = elements.iter().map(|&it| self.shared_value(it)).collect();
        self.to.composite(ty, &elements).expect("a copied type has the shape of its original")
    }

    fn ty(&mut self, ty: Type) -> Type {
        if let Some(&copy) = self.known.types.get(&ty) {
            return copy;
        }
        let mut kind = self.from.type_kind(ty);
        match &mut kind {
            TypeKind::Array { element, length, .. }
            | TypeKind::BindingArray { element, length } => {
                *element = self.ty(*element);
                if let ArrayLength::Override(value) = length {
                    *value = self.shared_value(*value);
                }
            }
            TypeKind::Pointer(pointer) => pointer.pointee = self.ty(pointer.pointee),
            _ => {}
        }
        let copy = match kind {
            TypeKind::Struct => self.struct_type(ty),
            _ => self.to.intern_type(kind),
        };
        self.known.types.insert(ty, copy);
        copy
    }

    fn struct_type(&mut self, ty: Type) -> Type {
        if let Some(which) = self.from.as_predeclared(ty) {
            return self.to.predeclared_type(which);
        }
        let mut members = self.from.members(ty);
        for member in &mut members {
            member.ty = self.ty(member.ty);
        }
        let copy = self.to.add_struct(self.from.struct_name(ty).unwrap_or(""), members);
        if self.from.is_block(ty) {
            self.to.set_block(copy);
        }
        self.to.set_struct_origin(copy, self.origin(self.from.struct_origin(ty)));
        copy
    }
}
