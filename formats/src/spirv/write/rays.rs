//! Ray queries.

use shaderpass_runtime::prelude::BuiltinFn as F;
use shaderpass_runtime::prelude::*;
use spv::{Capability as Cap, Op as Spv};

use super::Writer;
use super::control::NO_HINT;

// The values of an intersection's `kind`. SPIR-V has the same for a committed one.
const NOTHING: u32 = 0;
const TRIANGLE: u32 = 1;
const BOX: u32 = 3;

/// SPIR-V's type of a candidate that is a triangle.
const CANDIDATE_TRIANGLE: u32 = 0;

/// The intersections for which SPIR-V defines a getter.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Defined {
    OnAnyHit,
    OnTriangles,
}

/// The getter for each member of an intersection after its `kind`.
fn getters(is_committed: bool) -> [(Spv, Defined); 10] {
    use Defined::*;
    [
        (Spv::RayQueryGetIntersectionTKHR, if is_committed { OnAnyHit } else { OnTriangles }),
        (Spv::RayQueryGetIntersectionInstanceCustomIndexKHR, OnAnyHit),
        (Spv::RayQueryGetIntersectionInstanceIdKHR, OnAnyHit),
        (Spv::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR, OnAnyHit),
        (Spv::RayQueryGetIntersectionGeometryIndexKHR, OnAnyHit),
        (Spv::RayQueryGetIntersectionPrimitiveIndexKHR, OnAnyHit),
        (Spv::RayQueryGetIntersectionBarycentricsKHR, OnTriangles),
        (Spv::RayQueryGetIntersectionFrontFaceKHR, OnTriangles),
        (Spv::RayQueryGetIntersectionObjectToWorldKHR, OnAnyHit),
        (Spv::RayQueryGetIntersectionWorldToObjectKHR, OnAnyHit),
    ]
}

/// Whether a builtin is written as more than one block.
pub fn has_branches(function: BuiltinFn) -> bool {
    matches!(function, F::RayQueryGetCommittedIntersection | F::RayQueryGetCandidateIntersection)
}

impl Writer<'_> {
    pub(super) fn ray_query(&mut self, call: &BuiltinCall, ty: Type) -> Option<u32> {
        let mut ids = self.ids(&call.args).to_vec();
        let query = ids[0];
        let op = match call.function {
            F::RayQueryProceed => return Some(self.compute(Spv::RayQueryProceedKHR, ty, &ids)),
            F::RayQueryGetCommittedIntersection => return self.intersection(call, true, ty),
            F::RayQueryGetCandidateIntersection => return self.intersection(call, false, ty),
            F::GetCommittedHitVertexPositions => return Some(self.corners(query, true, ty)),
            F::GetCandidateHitVertexPositions => return Some(self.corners(query, false, ty)),
            F::RayQueryInitialize => {
                let (ray, ray_type) = (ids[2], self.module.ty(call.args[2]));
                ids = vec![query, self.handle(call.args[1])];
                // The flags, the mask, the origin, `tmin`, the direction and `tmax`.
                for member in [0, 1, 4, 2, 5, 3] {
                    let ty = self.module.element_type(ray_type, member)?;
                    ids.push(self.compute(Spv::CompositeExtract, ty, &[ray, member]));
                }
                Spv::RayQueryInitializeKHR
            }
            F::RayQueryGenerateIntersection => Spv::RayQueryGenerateIntersectionKHR,
            F::RayQueryConfirmIntersection => Spv::RayQueryConfirmIntersectionKHR,
            F::RayQueryTerminate => Spv::RayQueryTerminateKHR,
            _ => return None,
        };
        self.code(op, &ids);
        Some(0)
    }

    fn corners(&mut self, query: u32, is_committed: bool, ty: Type) -> u32 {
        self.asm.require(Cap::RayQueryPositionFetchKHR);
        let operands = [query, self.literal(u32::from(is_committed))];
        self.compute(Spv::RayQueryGetIntersectionTriangleVertexPositionsKHR, ty, &operands)
    }

    /// The members that this kind of intersection lacks are zero, and so are those that nothing reads.
    fn intersection(&mut self, call: &BuiltinCall, is_committed: bool, ty: Type) -> Option<u32> {
        let module = self.module;
        let uses = module.uses(module.result(call.inst)?);
        let member_of = |it: &Use| module.as_index(module.view::<Access>(it.inst)?.indices[0]);
        let is_read = |member| uses.iter().any(|it| member_of(it).is_none_or(|it| it == member));
        let operands = [self.id(call.args[0]), self.literal(u32::from(is_committed))];
        let mut kind = self.compute(Spv::RayQueryGetIntersectionTypeKHR, Type::U32, &operands);
        if !is_committed {
            let is_triangle = self.compare(Spv::IEqual, kind, CANDIDATE_TRIANGLE);
            let choice = [is_triangle, self.literal(TRIANGLE), self.literal(BOX)];
            kind = self.compute(Spv::Select, Type::U32, &choice);
        }

        let mut members = vec![kind];
        for (member, (getter, defined)) in (1..).zip(getters(is_committed)) {
            let ty = module.element_type(ty, member)?;
            if !is_read(member) {
                members.push(self.zero(ty));
                continue;
            }
            let condition = match defined {
                Defined::OnAnyHit => self.compare(Spv::INotEqual, kind, NOTHING),
                Defined::OnTriangles => self.compare(Spv::IEqual, kind, TRIANGLE),
            };
            members.push(self.compute_if(condition, getter, ty, &operands));
        }
        Some(self.compute(Spv::CompositeConstruct, ty, &members))
    }

    fn compare(&mut self, op: Spv, id: u32, number: u32) -> u32 {
        let number = self.literal(number);
        self.compute(op, Type::BOOL, &[id, number])
    }

    /// Runs an instruction only if a condition holds, and gives zero if not.
    fn compute_if(&mut self, condition: u32, op: Spv, ty: Type, operands: &[u32]) -> u32 {
        let [then, otherwise, merge] = [(); 3].map(|()| self.asm.id());
        self.code(Spv::SelectionMerge, &[merge, NO_HINT]);
        self.code(Spv::BranchConditional, &[condition, then, otherwise]);
        self.label(then);
        let value = self.compute(op, ty, operands);
        self.code(Spv::Branch, &[merge]);
        self.label(otherwise);
        self.code(Spv::Branch, &[merge]);
        self.label(merge);
        let zero = self.zero(ty);
        self.compute(Spv::Phi, ty, &[value, then, zero, otherwise])
    }
}
