//! Adding to the inputs and outputs of an entry point, and changing what it outputs.

use crate::ir::{
    Builder, Call, Construct, Function, Id, Inst, Interpolation, Io, IoField, Member, Module,
    Stage, Type, TypeKind, Value,
};

/// # Inputs and outputs
impl Module {
    /// Replaces one output of an entry point, at each `return`, by what `wrap` builds from it.
    ///
    /// It does nothing to an entry point that lacks that output. One whose type is not what the
    /// function that `wrap` passes it to takes counts as lacking, and gets a remark. A vertex stage
    /// has outputs at locations too: [`entry_points_of`](Self::entry_points_of) picks a stage.
    ///
    /// ```
    /// # use shaderpass_runtime::prelude::*;
    /// let mut module: Module = "sir 1
    ///     @fragment
    ///     fn paint(@location(0) %color: vec4f) -> @location(0) vec4f {
    ///         return %color
    ///     }".parse()?;
    /// for entry in module.entry_points_of(Stage::Fragment) {
    ///     module.wrap_output(entry, Io::location(0), |b, color| b.saturate(color));
    /// }
    /// assert!(module.to_string().contains("%1: vec4f = saturate %color\n  return %1"));
    /// # Ok::<(), shaderpass_runtime::Diagnostic>(())
    /// ```
    #[track_caller]
    pub fn wrap_output(
        &mut self,
        entry: Function,
        wanted: impl Into<Io>,
        mut wrap: impl FnMut(&Builder<'_>, Value) -> Value,
    ) {
        let mut wanted = wanted.into();
        // Of two blend sources at one location, the first is the colour.
        if wanted == Io::location(0) && self.find_output(entry, Io::blend_source(0)).is_some() {
            wanted = Io::blend_source(0);
        }
        let Some(output) = self.find_output(entry, wanted) else { return };
        let index = output.member.unwrap_or(0) as usize;
        for exit in self.returns(entry) {
            let (whole, built_from) = (self.operand(exit, 0), self.insts.len());
            let mut parts = flattened(&self.before(exit), whole);
            let old = parts[index];
            parts[index] = wrap(&self.before(exit), old);
            if let Some(callee) = self.refusing_callee(old, built_from) {
                self.remove_built(entry, built_from);
                let (ty, callee) = (self.type_name(output.ty), self.function_name(callee));
                let text = format!("{}is a `{ty}`, which `{callee}` does not take", output.io);
                return self.remark(entry, text);
            }
            if parts[index] != old {
                self.return_parts(exit, output.member.map(|_| self.ty(whole)), &parts);
            }
            for part in parts {
                if self.def(part).is_some_and(|def| def.index() >= built_from) {
                    self.remove_if_unused(part);
                }
            }
        }
    }

    /// The function that a new call gives this value to, though it takes another type.
    fn refusing_callee(&self, value: Value, built_from: usize) -> Option<Function> {
        let mut new_uses = self.use_iter(value).take_while(|it| it.inst.index() >= built_from);
        new_uses.find_map(|user| {
            let Call { callee, .. } = self.view(user.inst)?;
            let &param = self.param_slice(callee).get(user.index)?;
            (self.ty(param) != self.ty(value)).then_some(callee)
        })
    }

    #[track_caller]
    fn remove_built(&mut self, function: Function, built_from: usize) {
        for inst in (built_from..self.insts.len()).map(Inst::at) {
            if !self.is_removed(inst) && self.function_of(inst) == Some(function) {
                self.remove(inst);
            }
        }
    }

    /// Has a `return` give a struct of these parts or, without a struct, the only part.
    #[track_caller]
    fn return_parts(&mut self, exit: Inst, ty: Option<Type>, parts: &[Value]) {
        let new = match ty {
            Some(ty) => self.before(exit).construct(ty, parts),
            None => parts[0],
        };
        let Some(&old) = self.operands(exit).first() else { return self.push_operand(exit, new) };
        self.set_operand(exit, 0, new);
        self.remove_if_unused(old);
    }

    /// Gives an entry point an input, and returns its value. A builtin that it has already is not
    /// added again. An integer that comes into a fragment stage is made flat.
    #[track_caller]
    pub fn add_input(&mut self, entry: Function, name: &str, ty: Type, io: impl Into<Io>) -> Value {
        let mut io = io.into();
        if io.builtin.is_some()
            && let Some(IoField { param: Some(param), member, .. }) = self.find_input(entry, io)
        {
            return self.at_start(entry).access(param, member);
        }
        if self.stage(entry) == Some(Stage::Fragment) {
            io = flat_if_integer(io, ty);
        }
        let param = self.add_param(entry, name, ty);
        self.set_io(param, io);
        param
    }

    /// Gives an entry point one more output. At each `return`, `value` builds it from what was
    /// returned there, if anything was. The result becomes a new struct. An integer that leaves a
    /// vertex stage is made flat.
    ///
    /// ```
    /// # use shaderpass_runtime::prelude::*;
    /// let mut module: Module = "sir 1\n@fragment\nfn paint() {\nreturn\n}".parse()?;
    /// let paint = module.entry_points()[0];
    /// module.add_output(paint, "depth", Type::F32, Builtin::FragDepth, |b, _| b.operand(0.5));
    /// module.validate()?;
    /// assert!(module.find_output(paint, Builtin::FragDepth).is_some());
    /// # Ok::<(), shaderpass_runtime::Diagnostic>(())
    /// ```
    #[track_caller]
    pub fn add_output(
        &mut self,
        entry: Function,
        name: &str,
        ty: Type,
        io: impl Into<Io>,
        mut value: impl FnMut(&Builder<'_>, Option<Value>) -> Value,
    ) {
        let mut io = io.into();
        if self.stage(entry) == Some(Stage::Vertex) {
            io = flat_if_integer(io, ty);
        }
        let mut members = self.output_members(entry);
        let mut name = name.to_owned();
        while members.iter().any(|member| member.name == name) {
            name.push('_');
        }
        members.push(Member::new(name, ty).with_io(io));
        let result = self.return_new_struct(entry, members);
        for exit in self.returns(entry) {
            let old = self.operands(exit).first().copied();
            let b = self.before(exit);
            let mut parts = old.map_or_else(Vec::new, |old| flattened(&b, old));
            parts.push(value(&b, old));
            self.return_parts(exit, Some(result), &parts);
        }
    }

    /// Changes the attributes of one output of an entry point, if it has that output. Other entry
    /// points that share its struct are not affected.
    #[track_caller]
    pub fn set_output_io(&mut self, entry: Function, wanted: impl Into<Io>, io: Io) {
        let (Some(output), Some(result)) =
            (self.find_output(entry, wanted), self.result_type(entry))
        else {
            return;
        };
        let Some(member) = output.member else { return self.set_result(entry, Some(result), io) };
        let shares_it = |&other: &Function| {
            other != entry && self.result_type(other) == Some(result)
                || self.param_slice(other).iter().any(|&param| self.ty(param) == result)
        };
        if !self.entry_points().iter().any(shares_it) {
            return self.set_member_io(result, member, io);
        }
        let mut members = self.output_members(entry);
        members[member as usize].io = io;
        let result = self.return_new_struct(entry, members);
        for exit in self.returns(entry) {
            let old = self.operand(exit, 0);
            let parts = flattened(&self.before(exit), old);
            self.return_parts(exit, Some(result), &parts);
        }
    }

    fn output_members(&self, entry: Function) -> Vec<Member> {
        let member = |output: IoField| {
            let role = output.io.builtin.map_or("color", |builtin| builtin.name());
            Member::new(output.name.unwrap_or_else(|| role.to_owned()), output.ty)
                .with_io(output.io)
        };
        self.outputs(entry).into_iter().map(member).collect()
    }

    #[track_caller]
    fn return_new_struct(&mut self, entry: Function, members: Vec<Member>) -> Type {
        let ty = self.add_struct("Outputs", members);
        self.set_result(entry, Some(ty), Io::NONE);
        ty
    }
}

/// The members of a struct, or any other value alone.
#[track_caller]
fn flattened(b: &Builder<'_>, value: Value) -> Vec<Value> {
    let ty = b.ty(value);
    if b.type_kind(ty) != TypeKind::Struct {
        return vec![value];
    }
    if let Some(Construct { parts, .. }) = b.def_as(value) {
        return parts;
    }
    let mut parts = Vec::new();
    for member in 0..b.element_count(ty).unwrap_or(0) {
        match b.edit(|module| module.constant_element(value, member)) {
            Some(constant) => parts.push(constant),
            None => parts.push(b.access(value, [member])),
        }
    }
    parts
}

fn flat_if_integer(mut io: Io, ty: Type) -> Io {
    if io.location.is_some() && ty.scalar().is_some_and(|scalar| scalar.is_integer()) {
        io.interpolation.get_or_insert(Interpolation::Flat);
    }
    io
}
