//! Which textures hold depths, and which samplers compare.
//!
//! In Vulkan the operation says so, and in the IR the type. So each use that does not fit its
//! variable gets a twin of the right type at the same binding. A parameter gets a twin too, which
//! each call fills with the twin of its argument. What is then unused goes, and so a variable that
//! has only one role simply changes its type.

use rustc_hash::FxHashMap;
use shaderpass_runtime::prelude::*;
use smallvec::SmallVec;

use super::{Built, Emitter, Refusal};

/// An operand that must become the same resource as another type.
#[derive(Clone, Copy)]
pub(super) struct Miscast {
    inst: Inst,
    operand: usize,
    wanted: Type,
}

impl Emitter {
    /// A call whose texture is the argument at `position`, with any sampler after it.
    pub(super) fn texture_call(
        &mut self,
        function: BuiltinFn,
        args: &[Value],
        position: usize,
        ty: Type,
        compares: bool,
    ) -> Value {
        let result = self.value(Op::Builtin(function), args, ty);
        let Some(inst) = self.module.def(result) else { return result };
        for (operand, &arg) in args.iter().enumerate().skip(position).take(2) {
            let kind = match self.module.type_kind(self.ty(arg)) {
                TypeKind::Texture(mut texture)
                    if (texture.class == TextureClass::Depth) != compares =>
                {
                    texture.class = if compares {
                        TextureClass::Depth
                    } else {
                        TextureClass::Sampled(Scalar::F32)
                    };
                    TypeKind::Texture(texture)
                }
                TypeKind::Sampler if compares => TypeKind::ComparisonSampler,
                TypeKind::ComparisonSampler if !compares => TypeKind::Sampler,
                _ => continue,
            };
            let wanted = self.module.intern_type(kind);
            self.miscast.push(Miscast { inst, operand, wanted });
        }
        result
    }

    /// Calls a function. A texture or a sampler may have another role than its parameter.
    pub fn call(&mut self, callee: Function, args: &[Value]) -> Option<Value> {
        let result = self.module.result_type(callee);
        let inst = self.module.append(self.block, Op::Call(callee), args, result, self.origin);
        if args.iter().any(|&arg| self.module.is_handle(self.ty(arg))) {
            for (operand, (&arg, param)) in args.iter().zip(self.module.params(callee)).enumerate()
            {
                let wanted = self.ty(param);
                if self.ty(arg) != wanted && self.module.is_handle(wanted) {
                    self.miscast.push(Miscast { inst, operand, wanted });
                }
            }
        }
        self.module.result(inst)
    }

    pub(super) fn cast_handles(&mut self) -> Built<()> {
        let module = &mut self.module;
        let mut twins = Twins::default();
        let mut depth_reads = Vec::new();
        for Miscast { inst, operand, wanted } in std::mem::take(&mut self.miscast) {
            if module.is_removed(inst) {
                continue;
            }
            if reads_only_depth(module, inst, operand) {
                depth_reads.push(inst);
                continue;
            }
            let twin = twins.of(module, module.operands(inst)[operand], wanted, inst)?;
            module.set_operand(inst, operand, twin);
        }
        while let Some((function, index, wanted)) = twins.new_params.pop_front() {
            for call in module.calls_to(function) {
                let Some(&arg) = module.operands(call).get(index) else { continue };
                let twin = twins.of(module, arg, wanted, call)?;
                module.push_operand(call, twin);
            }
        }
        for inst in depth_reads {
            read_as_depth(module, inst);
        }
        twins.remove_unused_originals(module);
        Ok(())
    }
}

#[derive(Default)]
struct Twins {
    known: FxHashMap<(Value, Type), Value>,
    /// Each original with a twin of it, oldest first.
    made: Vec<(Value, Value)>,
    /// For each twin of a parameter, in order: the function, the original's index, and the type.
    new_params: std::collections::VecDeque<(Function, usize, Type)>,
}

impl Twins {
    fn of(&mut self, module: &mut Module, value: Value, wanted: Type, user: Inst) -> Built<Value> {
        if module.ty(value) == wanted {
            return Ok(value);
        }
        if let Some(&twin) = self.known.get(&(value, wanted)) {
            return Ok(twin);
        }
        let refusal =
            Refusal::new("a texture or sampler is used as another kind", module.origin(user));
        let twin = match module.def(value) {
            None => {
                let Some(function) = module.function_of(user) else { return Err(refusal) };
                let params = module.params(function);
                let Some(index) = params.iter().position(|&it| it == value) else {
                    return Err(refusal);
                };
                self.new_params.push_back((function, index, wanted));
                module.add_param(function, "", wanted)
            }
            Some(def) => {
                let (op, origin) = (module.op(def), module.origin(def));
                let mut operands = SmallVec::<[Value; 2]>::from_slice(module.operands(def));
                if op == Op::Access {
                    let TypeKind::BindingArray { length, .. } =
                        module.type_kind(module.ty(operands[0]))
                    else {
                        return Err(refusal);
                    };
                    let array =
                        module.intern_type(TypeKind::BindingArray { element: wanted, length });
                    operands[0] = self.of(module, operands[0], array, def)?;
                } else if op != Op::Var {
                    return Err(refusal);
                }
                module.after(def).with_origin(origin).value(op, &operands, Some(wanted))
            }
        };
        let (name, attributes) =
            (module.name(value).unwrap_or_default().to_owned(), module.attributes(value));
        module.set_name(twin, &name);
        module.edit_attributes(twin, |own| *own = attributes);
        self.known.insert((value, wanted), twin);
        self.known.insert((twin, module.ty(value)), value);
        self.made.push((value, twin));
        Ok(twin)
    }

    /// An argument is unused only once its parameter has gone, so this follows calls outward.
    fn remove_unused_originals(&self, module: &mut Module) {
        let mut originals: FxHashMap<Value, bool> =
            self.made.iter().map(|&(it, _)| (it, true)).collect();
        let mut owners = FxHashMap::default();
        if self.made.iter().any(|&(value, _)| module.def(value).is_none()) {
            for function in module.functions() {
                owners.extend(module.params(function).into_iter().map(|param| (param, function)));
            }
        }
        let mut pending: Vec<Value> = self.made.iter().map(|&(original, _)| original).collect();
        while let Some(value) = pending.pop() {
            if module.use_count(value) > 0 || originals.get(&value) != Some(&true) {
                continue;
            }
            originals.insert(value, false);
            if let Some(def) = module.def(value) {
                pending.extend(module.operands(def).first());
                module.remove(def);
            } else if let Some(&function) = owners.get(&value) {
                let index = module.params(function).iter().position(|&it| it == value).unwrap_or(0);
                for call in module.calls_to(function) {
                    pending.extend(module.operands(call).get(index));
                }
                module.remove_param(value);
            }
        }
    }
}

/// Whether a depth texture is read without comparing, and only the depth is used. It then needs no
/// twin, since the IR can read a depth.
fn reads_only_depth(module: &Module, inst: Inst, operand: usize) -> bool {
    let Some(call) = module.view::<BuiltinCall>(inst) else { return false };
    let TypeKind::Texture(texture) = module.type_kind(module.ty(call.args[operand])) else {
        return false;
    };
    let is_first = |index: &Value| module.as_index(*index) == Some(0);
    let takes_first = |user: &Use| {
        user.index == 0
            && module.op(user.inst) == Op::Access
            && is_first(&module.operands(user.inst)[1])
    };
    let only_first = call.result.is_some_and(|result| module.uses(result).iter().all(takes_first));
    texture.class == TextureClass::Depth
        && match call.function {
            BuiltinFn::TextureGather => is_first(&call.args[0]),
            BuiltinFn::TextureSample | BuiltinFn::TextureLoad => only_first,
            BuiltinFn::TextureSampleLevel => only_first && whole_level(module, &call).is_some(),
            _ => false,
        }
}

/// The position of a level that is a whole number, as that of a depth texture must be.
fn whole_level(module: &Module, call: &BuiltinCall) -> Option<usize> {
    let TypeKind::Texture(texture) = module.type_kind(module.ty(call.args[0])) else { return None };
    let position = 3 + usize::from(texture.arrayed);
    let level = *call.args.get(position)?;
    let is_whole = match module.def_as::<Convert>(level) {
        Some(convert) => matches!(module.ty(convert.value), Type::I32 | Type::U32),
        None => module.as_literal(level)?.as_number().fract() == 0.0,
    };
    is_whole.then_some(position)
}

fn read_as_depth(module: &mut Module, inst: Inst) {
    let Some(call) = module.view::<BuiltinCall>(inst) else { return };
    let Some(result) = call.result else { return };
    let mut args = call.args.clone();
    if call.function == BuiltinFn::TextureGather {
        args.remove(0);
    } else if call.function == BuiltinFn::TextureSampleLevel
        && let Some(position) = whole_level(module, &call)
    {
        args[position] = match module.def_as::<Convert>(args[position]) {
            Some(convert) => convert.value,
            None => module
                .constant(module.as_literal(args[position]).map_or(0, |it| it.as_number() as i32)),
        };
    }
    let origin = module.origin(inst);
    let depth =
        module.before(inst).with_origin(origin).value(Op::Builtin(call.function), &args, None);
    if call.function == BuiltinFn::TextureGather {
        module.replace_uses(result, depth);
    } else {
        for Use { inst: access, .. } in module.uses(result) {
            if let Some(channel) = module.result(access) {
                module.replace_uses(channel, depth);
            }
            module.remove(access);
        }
    }
    module.remove(inst);
}
