//! Functions and entry points.

use std::panic::Location;

use super::module::{BlockData, Def, FunctionData, ValueData};
use crate::ir::{
    Block, EarlyDepthTest, Function, Inst, Io, Module, Op, Origin, Stage, Type, Value,
};

/// # Functions
impl Module {
    /// Every function, entry points included.
    pub fn functions(&self) -> Vec<Function> {
        self.function_iter().collect()
    }

    pub(crate) fn function_iter(&self) -> impl Iterator<Item = Function> {
        let all = (0..self.functions.len()).map(|index| self.function_at(index));
        all.filter(|&function| !self.functions[function].removed)
    }

    /// The functions that have a stage.
    pub fn entry_points(&self) -> Vec<Function> {
        self.function_iter().filter(|&function| self.stage(function).is_some()).collect()
    }

    /// The function with this name. An entry point wins over another function.
    #[inline]
    pub fn find_function(&self, name: &str) -> Option<Function> {
        let name = self.symbols.find(name)?;
        let named = self.function_iter().filter(|&function| self.functions[function].name == name);
        named.min_by_key(|&function| self.stage(function).is_none())
    }

    /// The name of a function.
    #[inline]
    pub fn function_name(&self, function: Function) -> &str {
        self.symbols.get(self.functions[function].name)
    }

    /// The parameters of a function.
    pub fn params(&self, function: Function) -> Vec<Value> {
        self.param_slice(function).to_vec()
    }

    #[inline]
    pub(crate) fn param_slice(&self, function: Function) -> &[Value] {
        &self.value_lists[self.functions[function].params.range()]
    }

    /// What a function returns.
    #[inline]
    pub fn result_type(&self, function: Function) -> Option<Type> {
        self.functions[function].result
    }

    /// The attributes of an entry point's result, where that is not a struct.
    #[inline]
    pub fn result_io(&self, function: Function) -> Io {
        self.functions[function].result_io
    }

    /// The outermost block of a function.
    #[inline]
    pub fn body(&self, function: Function) -> Block {
        self.functions[function].body
    }

    /// The stage of an entry point.
    #[inline]
    pub fn stage(&self, function: Function) -> Option<Stage> {
        self.functions[function].stage
    }

    /// The workgroup size of a compute entry point: constants, or values of the root block.
    #[inline]
    pub fn workgroup_size(&self, function: Function) -> Option<[Value; 3]> {
        self.functions[function].workgroup_size
    }

    /// The early depth test that a fragment entry point asks for.
    #[inline]
    pub fn early_depth_test(&self, function: Function) -> Option<EarlyDepthTest> {
        self.functions[function].early_depth_test
    }

    /// Where a function came from.
    #[inline]
    pub fn function_origin(&self, function: Function) -> Origin {
        self.functions[function].origin
    }

    /// The calls to a function, oldest first.
    pub fn calls_to(&self, function: Function) -> Vec<Inst> {
        let mut calls: Vec<_> = self.call_iter(function).collect();
        calls.reverse();
        calls
    }

    /// Newest first.
    pub(crate) fn call_iter(&self, function: Function) -> impl Iterator<Item = Inst> {
        let site = |position: Option<u32>| Some(self.call_sites[position? as usize]);
        let sites =
            std::iter::successors(site(self.functions[function].last_call), move |s| site(s.1));
        sites.map(|s| s.0).filter(|&call| !self.is_removed(call))
    }

    /// The `return` instructions of a function.
    pub fn returns(&self, function: Function) -> Vec<Inst> {
        self.walk(self.body(function)).filter(|&inst| self.op(inst) == Op::Return).collect()
    }

    /// Adds a function with no parameters and an empty body. A name that is taken gets a suffix.
    #[track_caller]
    pub fn add_function(&mut self, name: &str, result: Option<Type>) -> Function {
        self.revision.touch();
        let function = self.function_at(self.functions.len());
        let body = BlockData { function: Some(function), ..BlockData::default() };
        let (name, body) = (self.symbols.declare_fresh(name), Block::at(self.blocks.push(body)));
        let origin = Origin::Rust(Location::caller());
        self.functions.push(FunctionData { result, ..FunctionData::new(name, body, origin) });
        function
    }

    /// Removes a function and its body. The validator reports any call that is left.
    #[track_caller]
    pub fn remove_function(&mut self, function: Function) {
        self.check_function(function);
        while let Some(last) = self.blocks[self.body(function)].last {
            self.remove(last);
        }
        self.revision.set(&mut self.functions[function].removed, true);
    }

    /// Gives a function exactly this name.
    #[track_caller]
    pub fn rename_function(&mut self, function: Function, name: &str) {
        self.check_function(function);
        self.revision.set(&mut self.functions[function].name, self.symbols.declare(name));
    }

    /// Adds a parameter after the others. Each call then needs
    /// [`push_operand`](Self::push_operand). An empty name is none.
    #[track_caller]
    pub fn add_param(&mut self, function: Function, name: &str, ty: Type) -> Value {
        self.check_function(function);
        self.revision.touch();
        let param = Value::at(self.values.push(ValueData::new(ty, Def::Param(function))));
        self.set_name(param, name);
        let params = &mut self.functions[function].params;
        if params.range().end != self.value_lists.len() {
            let old = params.range();
            params.start = self.value_lists.len() as u32;
            self.value_lists.extend_from_within(old);
        }
        self.value_lists.push(param);
        params.len += 1;
        param
    }

    /// Removes a parameter, and its argument from each call. The validator reports any use of it
    /// that is left.
    ///
    /// # Panics
    /// If the value is not a parameter.
    #[track_caller]
    pub fn remove_param(&mut self, param: Value) {
        let Def::Param(function) = self.values[param].def else {
            panic!("{param:?} is not a parameter")
        };
        self.check_function(function);
        let Some(index) = self.param_slice(function).iter().position(|&own| own == param) else {
            panic!("{param:?} was removed")
        };
        self.revision.touch();
        let params = &mut self.functions[function].params;
        self.value_lists[params.range()][index..].rotate_left(1);
        params.len -= 1;
        for call in self.calls_to(function) {
            self.remove_operand(call, index);
        }
    }

    /// Changes the type of a parameter. Its uses and the calls are the caller's to mend.
    ///
    /// # Panics
    /// If the value is not a parameter.
    #[track_caller]
    pub fn set_param_type(&mut self, param: Value, ty: Type) {
        assert!(matches!(self.values[param].def, Def::Param(_)), "{param:?} is not a parameter");
        self.retype(param, ty);
    }

    /// Changes what a function returns, and the attributes of that result.
    #[track_caller]
    pub fn set_result(&mut self, function: Function, ty: Option<Type>, io: Io) {
        self.check_function(function);
        self.revision.set(&mut self.functions[function].result, ty);
        self.revision.set(&mut self.functions[function].result_io, io);
    }

    /// Makes a function an entry point, or with `None`, an ordinary function.
    #[track_caller]
    pub fn set_stage(&mut self, function: Function, stage: Option<Stage>) {
        self.check_function(function);
        self.revision.set(&mut self.functions[function].stage, stage);
    }

    /// Sets the workgroup size of a compute entry point.
    #[track_caller]
    pub fn set_workgroup_size(&mut self, function: Function, size: Option<[Value; 3]>) {
        self.check_function(function);
        self.pinned.extend(size.iter().flatten());
        self.revision.set(&mut self.functions[function].workgroup_size, size);
    }

    /// Sets the early depth test of a fragment entry point.
    #[track_caller]
    pub fn set_early_depth_test(&mut self, function: Function, test: Option<EarlyDepthTest>) {
        self.check_function(function);
        self.revision.set(&mut self.functions[function].early_depth_test, test);
    }

    /// Says where a function came from. This is no edit.
    pub fn set_function_origin(&mut self, function: Function, origin: Origin) {
        self.functions[function].origin = origin;
    }

    #[track_caller]
    #[inline]
    pub(in crate::ir) fn check_function(&self, function: Function) {
        self.check_is_own(function);
        let removed = self.functions[function].removed;
        assert!(!removed, "cannot edit `{}`, which was removed", self.function_name(function));
    }
}
