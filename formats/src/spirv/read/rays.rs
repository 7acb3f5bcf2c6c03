//! Ray queries.

use shaderpass_runtime::prelude::BuiltinFn as F;
use shaderpass_runtime::prelude::*;
use spv::Op as Spv;

use super::Reader;
use super::words::Operands;
use crate::vulkan::Built;

const CORNERS: Spv = Spv::RayQueryGetIntersectionTriangleVertexPositionsKHR;

/// The member of the IR's `RayIntersection` that an instruction asks for.
fn member(op: Spv) -> Option<&'static str> {
    use Spv::*;
    Some(match op {
        RayQueryGetIntersectionTypeKHR => "kind",
        RayQueryGetIntersectionTKHR => "t",
        RayQueryGetIntersectionInstanceCustomIndexKHR => "instance_custom_data",
        RayQueryGetIntersectionInstanceIdKHR => "instance_index",
        RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR => "sbt_record_offset",
        RayQueryGetIntersectionGeometryIndexKHR => "geometry_index",
        RayQueryGetIntersectionPrimitiveIndexKHR => "primitive_index",
        RayQueryGetIntersectionBarycentricsKHR => "barycentrics",
        RayQueryGetIntersectionFrontFaceKHR => "front_face",
        RayQueryGetIntersectionObjectToWorldKHR => "object_to_world",
        RayQueryGetIntersectionWorldToObjectKHR => "world_to_object",
        _ => return None,
    })
}

pub fn is_question(op: Spv) -> bool {
    matches!(op, Spv::RayQueryProceedKHR | CORNERS) || member(op).is_some()
}

impl Reader<'_> {
    fn ray_query(&mut self, operands: &mut Operands<'_>) -> Built<Value> {
        let [id] = operands.take()?;
        self.reference(id)?.pointer().map_or_else(|| self.not_a(id, "a ray query"), Ok)
    }

    pub(super) fn ray_query_statement(&mut self, mut operands: Operands<'_>) -> Built<()> {
        let mut args = vec![self.ray_query(&mut operands)?];
        let function = match operands.op {
            Spv::RayQueryInitializeKHR => {
                args.push(self.image(operands.take::<1>()?[0])?);
                let [flags, mask, origin, near, direction, far] = self.values(operands)?;
                let parts = [self.as_u32(flags), self.as_u32(mask), near, far, origin, direction];
                let ray = self.emit.module.predeclared_type(Predeclared::RayDesc);
                args.push(self.emit.construct(ray, &parts));
                F::RayQueryInitialize
            }
            op => {
                args.extend(self.value_list(operands.words)?);
                match op {
                    Spv::RayQueryTerminateKHR => F::RayQueryTerminate,
                    Spv::RayQueryGenerateIntersectionKHR => F::RayQueryGenerateIntersection,
                    Spv::RayQueryConfirmIntersectionKHR => F::RayQueryConfirmIntersection,
                    _ => return self.unsupported_instruction(op),
                }
            }
        };
        self.emit.statement(Op::Builtin(function), &args);
        Ok(())
    }

    pub(super) fn ray_query_question(&mut self, mut operands: Operands<'_>) -> Built<Value> {
        let query = self.ray_query(&mut operands)?;
        if operands.op == Spv::RayQueryProceedKHR {
            operands.all::<0>()?;
            return Ok(self.emit.builtin(F::RayQueryProceed, &[query]));
        }
        let is_committed = self.known_number(operands.all::<1>()?[0])? != 0;
        let Some(name) = member(operands.op) else {
            let function = if is_committed {
                F::GetCommittedHitVertexPositions
            } else {
                F::GetCandidateHitVertexPositions
            };
            return Ok(self.emit.builtin(function, &[query]));
        };
        let function = if is_committed {
            F::RayQueryGetCommittedIntersection
        } else {
            F::RayQueryGetCandidateIntersection
        };
        let hit = self.emit.builtin(function, &[query]);
        let members = self.emit.module.members(self.emit.ty(hit));
        let index = members.iter().position(|member| member.name == name).unwrap_or(0);
        let part = self.emit.part(hit, index as u32);
        if is_committed || operands.op != Spv::RayQueryGetIntersectionTypeKHR {
            return Ok(part);
        }
        // A candidate is a triangle or a box: 0 or 1 here, and 1 or 3 in the IR.
        let one = self.emit.u32(1);
        Ok(self.emit.binary(BinaryOp::Shr, part, one))
    }
}
