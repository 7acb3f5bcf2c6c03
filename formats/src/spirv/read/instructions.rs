//! Sending each instruction of a block to the file that reads its kind.

use shaderpass_runtime::prelude::*;
use spv::Op as Spv;

use super::Reader;
use super::ids::{InstructionSet, Item};
use super::words::{Instruction, Operands};
use crate::vulkan::{Built, Marks};

impl Reader<'_> {
    #[inline(always)]
    pub(super) fn instruction(&mut self, inst: Instruction<'_>) -> Built<()> {
        if self.common_instruction(inst)? { Ok(()) } else { self.any_instruction(inst) }
    }

    /// A short way for what most of a shader consists of, where it has no name and no decoration.
    /// Says whether it has read the instruction.
    #[inline(always)]
    fn common_instruction(&mut self, inst: Instruction<'_>) -> Built<bool> {
        let &[first, second, ref rest @ ..] = inst.args else { return Ok(false) };
        if inst.op == Spv::Store && rest.is_empty() {
            let Some(pointer) = self.plain_pointer(first) else { return Ok(false) };
            let value = self.value(second)?;
            self.emit.store(pointer, value);
            return Ok(true);
        }
        let entry = self.ids.get(second);
        if entry.name != 0 || entry.marks != Marks::default() {
            return Ok(false);
        }
        let ty = match self.ids.get(first).item {
            Item::Type(_, Some(ty)) => ty,
            Item::Type(..) if inst.op == Spv::AccessChain => {
                let item = self.access_chain(inst.with_args(rest))?;
                self.define(second, item, inst.at)?;
                self.entry_mut(second)?.ty = first;
                return Ok(true);
            }
            _ => return Ok(false),
        };
        let Some(mut value) = self.common_value(ty, inst.with_args(rest))? else {
            return Ok(false);
        };
        if self.emit.ty(value) != ty {
            value = self.as_declared(value, ty)?;
        }
        self.define_value(second, value, inst.at)?;
        Ok(true)
    }

    #[inline(never)]
    fn any_instruction(&mut self, inst: Instruction<'_>) -> Built<()> {
        use Spv::*;
        let mut operands = inst.operands();
        match inst.op {
            // The scan has read the lines. An assumption only permits optimizations.
            Nop | Line | NoLine | AssumeTrueKHR => return Ok(()),
            Store | CopyMemory => return self.store(operands),
            Variable => return self.local_variable(inst),
            ImageWrite => return self.image_write(operands),
            AtomicStore => return self.atomic(operands).map(drop),
            ControlBarrier | MemoryBarrier => return self.barrier(operands),
            DemoteToHelperInvocation => {
                self.interface.demotions.push(self.emit.statement(Op::Discard, &[]));
                return Ok(());
            }
            RayQueryInitializeKHR
            | RayQueryTerminateKHR
            | RayQueryGenerateIntersectionKHR
            | RayQueryConfirmIntersectionKHR => return self.ray_query_statement(operands),
            _ => {}
        }
        // One that we do not know may have no result, so its name matters more than its operands.
        let declared = operands.take().map(|[ty, id]| (ty, id, &self.ids.get(ty).item));
        let Ok((ty, id, Item::Type(..))) = declared else {
            return self
                .refuse(format!("`Op{:?}` is not supported, or its result has no type", inst.op));
        };
        let entry = self.ids.get(id);
        let (marks, is_named) = (entry.marks, entry.name != 0);

        let before = self.emit.module.last_inst(self.emit.block);
        // Only the result is relaxed, and not the steps that an expansion takes to it.
        self.emit.marks = Marks { relaxed: false, ..marks };
        let mut item = self.result(ty, id, operands)?;
        if let Item::Value(value) = item {
            let ty = self.value_type(ty)?;
            let value = self.as_declared(value, ty)?;
            if (marks.relaxed || is_named)
                && self.emit.module.def(value) > before
                && !self.emit.module.is_global(value)
            {
                self.keep_precision(id, value);
                let name = self.name(id);
                self.emit.module.set_name(value, &name);
            }
            item = Item::Value(value);
        }
        self.emit.marks = Marks::default();
        if let Item::Pointer(_) = item {
            self.entry_mut(id)?.ty = ty;
        }
        match item {
            // The scan has declared those of debug information that it needs.
            Item::Undefined => Ok(()),
            _ => self.define(id, item, inst.at),
        }
    }

    /// Gives `None` for an instruction of another kind.
    #[inline(always)]
    fn common_value(&mut self, ty: Type, operands: Operands<'_>) -> Built<Option<Value>> {
        match (operands.op, operands.words) {
            (Spv::Load, &[pointer]) => Ok(self.plain_pointer(pointer).map(|it| self.emit.load(it))),
            (Spv::ExtInst, &[set, number, ref rest @ ..]) => match self.ids.get(set).item {
                Item::Set(InstructionSet::Glsl) => {
                    self.extended(ty, number, Operands { words: rest, ..operands }).map(Some)
                }
                _ => Ok(None),
            },
            (Spv::CompositeExtract, _) => self.composite_part(operands).map(Some),
            (Spv::CompositeConstruct, _) => self.construct(ty, operands).map(Some),
            (Spv::VectorShuffle, _) => self.shuffle(ty, operands).map(Some),
            _ => self.binary_operation(operands),
        }
    }

    fn result(&mut self, type_id: u32, id: u32, mut operands: Operands<'_>) -> Built<Item> {
        use Spv::*;
        match operands.op {
            Load => self.load(type_id, operands),
            AccessChain | InBoundsAccessChain => self.access_chain(operands),
            Phi => self.phi(type_id, id, operands),
            CopyObject => self.item(operands.all::<1>()?[0]),
            ExpectKHR => self.item(operands.all::<2>()?[0]),
            FunctionCall => Ok(self.call(operands)?.map_or(Item::Other, Item::Value)),
            SampledImage | Image | ImageTexelPointer => self.image_handle(operands),
            PtrAccessChain | PtrEqual | PtrNotEqual | PtrDiff => {
                self.refuse("variable pointers, which are computed at run time, are not supported")
            }
            ExtInst | ExtInstWithForwardRefsKHR => {
                let [set, number] = operands.take()?;
                match self.ids.get(set).item {
                    Item::Set(InstructionSet::Glsl) => {
                        let ty = self.value_type(type_id)?;
                        self.extended(ty, number, operands).map(Item::Value)
                    }
                    Item::Set(InstructionSet::Printf) => self.debug_printf(number, operands),
                    _ => Ok(Item::Undefined),
                }
            }
            Undef => Ok(match self.value_type(type_id) {
                Ok(ty) => Item::Value(self.emit.module.zero(ty)),
                Err(_) => Item::Other,
            }),
            _ => {
                let ty = self.value_type(type_id)?;
                self.computed_value(ty, operands).map(Item::Value)
            }
        }
    }

    fn computed_value(&mut self, ty: Type, operands: Operands<'_>) -> Built<Value> {
        use Spv::*;
        const IMAGES: std::ops::RangeInclusive<u32> =
            ImageSampleImplicitLod as u32..=ImageQuerySamples as u32;
        const ATOMICS: std::ops::RangeInclusive<u32> = AtomicLoad as u32..=AtomicXor as u32;
        const SUBGROUPS: std::ops::RangeInclusive<u32> =
            GroupNonUniformElect as u32..=GroupNonUniformQuadSwap as u32;
        if let Some(value) = self.composite_operation(ty, operands)? {
            return Ok(value);
        }
        match operands.op {
            op if IMAGES.contains(&(op as u32)) => self.image_operation(ty, operands),
            op if ATOMICS.contains(&(op as u32)) || op == AtomicFAddEXT => {
                self.atomic(operands)?.map_or_else(|| self.unsupported_instruction(op), Ok)
            }
            op if SUBGROUPS.contains(&(op as u32)) => self.subgroup_operation(operands),
            SubgroupBallotKHR
            | SubgroupFirstInvocationKHR
            | SubgroupReadInvocationKHR
            | SubgroupAllKHR
            | SubgroupAnyKHR
            | SubgroupAllEqualKHR => self.early_subgroup_operation(operands),
            ArrayLength => self.runtime_length(operands),
            IsHelperInvocationEXT => {
                let flag = self.helper_flag();
                Ok(self.emit.load(flag))
            }
            op if super::rays::is_question(op) => self.ray_query_question(operands),
            _ => self.arithmetic(ty, operands),
        }
    }

    /// An operation on integers decides their sign by itself, so its result may be declared with
    /// the other.
    #[inline]
    pub(super) fn as_declared(&mut self, value: Value, ty: Type) -> Built<Value> {
        let own = self.emit.ty(value);
        if own == ty {
            return Ok(value);
        }
        if let (Some((from, _)), Some((to, _))) = (own.as_lanes(), ty.as_lanes())
            && from.is_integer()
            && to.is_integer()
            && own.with_scalar(to) == ty
        {
            if from.size() == to.size() {
                return Ok(self.emit.bitcast(value, ty));
            }
            return Ok(self.emit.convert(value, to));
        }
        let module = &self.emit.module;
        if own == Type::INVALID {
            return self.refuse("the operands do not have the types that the instruction needs");
        }
        self.refuse(format!(
            "it gives a `{}`, but is declared with a `{}`",
            module.type_name(own),
            module.type_name(ty)
        ))
    }
}
