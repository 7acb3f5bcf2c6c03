//! Variables, accesses, loads and stores, and the choice of what writes each other instruction.

use shaderpass_runtime::prelude::*;
use smallvec::{SmallVec, smallvec};
use spv::{Capability as Cap, Decoration, Op as Spv, StorageClass};

use super::assembler::Section;
use super::{Writer, Written};

impl Writer<'_> {
    pub(super) fn instruction(&mut self, inst: Inst) -> Written<()> {
        if self.is_compact && self.promoted(inst) {
            return Ok(());
        }
        let module = self.module;
        let (op, operands, result) = (module.op(inst), module.operands(inst), module.result(inst));
        let ty = result.map_or(Type::INVALID, |result| module.ty(result));
        let id = match op {
            Op::Builtin(function) => match self.plain_builtin(function, operands, ty) {
                Some(id) => id,
                None => module.view(inst).map_or(Ok(0), |call| self.builtin(&call, ty))?,
            },
            Op::Var => self.local(inst, ty),
            Op::DebugPrintf(format) => self.debug_printf(format, operands),
            Op::Access if module.is_constructible(ty) => self.extract(operands[0], &operands[1..]),
            Op::Access => self.access_chain(operands[0], &operands[1..], ty),
            Op::Binary(operator) => self.binary(inst, operator, ty)?,
            Op::Load => {
                let pointer = self.id(operands[0]);
                self.compute(Spv::Load, ty, &[pointer])
            }
            Op::Store => {
                let ids = [self.id(operands[0]), self.id(operands[1])];
                self.code(Spv::Store, &ids);
                return Ok(());
            }
            Op::Call(callee) => {
                let (ty, mut ids) =
                    (self.result_type(module.result_type(callee)), self.ids(operands));
                ids.insert(0, self.functions[callee]);
                self.compute_as(Spv::FunctionCall, ty, &ids)
            }
            _ => self.operator(inst, ty)?,
        };
        if let Some(result) = result {
            self.values[result] = id;
            // An id that only passes on another's keeps that one's name.
            if (self.debug_names || self.has_precision)
                && operands.iter().all(|&operand| self.values[operand] != id)
            {
                self.describe(id, result);
            }
        }
        Ok(())
    }

    /// SPIR-V declares a variable at the top of its function, so a store sets it where it stands.
    fn local(&mut self, inst: Inst, pointer: Type) -> u32 {
        let module = self.module;
        let held = module.as_pointer(pointer).map_or(Type::INVALID, |to| to.pointee);
        let (ty, id) = (self.ty(pointer), self.asm.id());
        self.asm.write(
            Section::Functions,
            Spv::Variable,
            &[ty, id, StorageClass::Function as u32],
            &[],
        );
        let value = match module.operands(inst) {
            &[initializer] => self.id(initializer),
            _ if matches!(module.type_kind(held), TypeKind::RayQuery { .. }) => return id,
            _ => self.zero(held),
        };
        self.code(Spv::Store, &[id, value]);
        id
    }

    /// Only the last index, into a vector, can be other than a constant.
    fn extract(&mut self, base: Value, indices: &[Value]) -> u32 {
        let module = self.module;
        let (mut id, mut ty) = (self.id(base), module.ty(base));
        let mut operands: SmallVec<[u32; 8]> = smallvec![id];
        for index in indices.iter().map_while(|&index| module.as_index(index)) {
            operands.push(index);
            ty = module.element_type(ty, index).unwrap_or(ty);
        }
        if operands.len() > 1 {
            id = self.compute(Spv::CompositeExtract, ty, &operands);
        }
        match (indices.get(operands.len() - 1), ty.scalar()) {
            (Some(&lane), Some(scalar)) => {
                let lane = self.id(lane);
                self.compute(Spv::VectorExtractDynamic, scalar.into(), &[id, lane])
            }
            _ => id,
        }
    }

    fn access_chain(&mut self, base: Value, indices: &[Value], result: Type) -> u32 {
        let module = self.module;
        let (pointer, mut type_id) = (module.target(base), self.ty(result));
        let mut ids: SmallVec<[u32; 8]> = smallvec![self.id(base)];
        if pointer.is_none() {
            type_id = self.pointer_to(StorageClass::UniformConstant, type_id);
        }
        // A member's index must have 32 bits.
        for &index in indices {
            let known = if module.ty(index) == Type::U32 { None } else { module.as_index(index) };
            ids.push(match known {
                Some(known) => self.literal(known),
                None => self.id(index),
            });
        }
        let id = self.compute_as(Spv::AccessChain, type_id, &ids);
        let whole = module.type_kind(pointer.map_or(module.ty(base), |to| to.pointee));
        // A specialization constant is the same for all invocations.
        if let TypeKind::BindingArray { element, .. } = whole
            && !module.is_constant(indices[0])
            && !module.is_global(indices[0])
        {
            let space = pointer.map(|to| to.space);
            self.asm.require(non_uniform_indexing(space, module.type_kind(element)));
            self.mark_non_uniform(id);
        }
        self.inherit_non_uniform(id, &ids[..1])
    }

    fn mark_non_uniform(&mut self, id: u32) {
        if self.non_uniform.insert(id) {
            self.asm.require(Cap::ShaderNonUniform);
            self.asm.decorate(id, None, Decoration::NonUniform, &[]);
        }
    }

    /// Vulkan wants the decoration on the operand that finally names the resource.
    pub(super) fn inherit_non_uniform(&mut self, id: u32, sources: &[u32]) -> u32 {
        if !self.non_uniform.is_empty()
            && sources.iter().any(|source| self.non_uniform.contains(source))
        {
            self.mark_non_uniform(id);
        }
        id
    }

    /// The lowering leaves a runtime-sized array as the last member of a block.
    pub(super) fn array_length(&mut self, array: Value) -> u32 {
        let module = self.module;
        let (var, mut path) = module.access_path(array);
        let member = path.pop().and_then(|index| module.as_index(index)).unwrap_or(0);
        let mut block = self.id(var);
        if let (&[index], Some(to)) = (&path[..], module.target(var)) {
            let element = module.element_type(to.pointee, 0).unwrap_or(Type::INVALID);
            let (ty, index) =
                (self.pointer_type(Pointer { pointee: element, ..to }), self.id(index));
            block = self.compute_as(Spv::AccessChain, ty, &[block, index]);
            self.inherit_non_uniform(block, &[self.values[array]]);
        }
        self.compute(Spv::ArrayLength, Type::U32, &[block, member])
    }
}

/// What indexing a binding array by a non-uniform value needs.
fn non_uniform_indexing(space: Option<AddressSpace>, element: TypeKind) -> Cap {
    let texture = match (space, element) {
        (Some(AddressSpace::Uniform), _) => return Cap::UniformBufferArrayNonUniformIndexing,
        (Some(_), _) => return Cap::StorageBufferArrayNonUniformIndexing,
        (None, TypeKind::AccelerationStructure { .. }) => return Cap::ShaderNonUniform,
        (None, TypeKind::Texture(texture)) => texture,
        (None, _) => return Cap::SampledImageArrayNonUniformIndexing,
    };
    match (texture.dimension, matches!(texture.class, TextureClass::Storage(..))) {
        (Dimension::Attachment, _) => Cap::InputAttachmentArrayNonUniformIndexing,
        (Dimension::Buffer, true) => Cap::StorageTexelBufferArrayNonUniformIndexing,
        (Dimension::Buffer, false) => Cap::UniformTexelBufferArrayNonUniformIndexing,
        (_, true) => Cap::StorageImageArrayNonUniformIndexing,
        (_, false) => Cap::SampledImageArrayNonUniformIndexing,
    }
}
