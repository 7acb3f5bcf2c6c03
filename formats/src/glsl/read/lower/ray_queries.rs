//! The functions of `GL_EXT_ray_query`, as far as the IR has what they ask for.

use shaderpass_runtime::prelude::{
    BinaryOp, BuiltinFn, Op, Predeclared, Scalar, Type, TypeKind, Value,
};

use super::calls::Argument;
use super::{Lowerer, Operand};
use crate::glsl::read::fault::{Result, refuse};
use crate::glsl::read::names::Name;
use crate::glsl::read::resolve::types::{OpaqueKind, Precision, Ty};

#[derive(Clone, Copy)]
pub enum RayFn {
    Initialize,
    Generate,
    /// The IR's function, which takes the query alone.
    Same(BuiltinFn),
    /// This member of the IR's intersection, and its scalar in GLSL.
    Member(u32, Scalar),
}

const KIND: u32 = 0;

pub fn ray_function(name: &str) -> Option<RayFn> {
    Some(match name.strip_prefix("rayQuery")?.strip_suffix("EXT")? {
        "Initialize" => RayFn::Initialize,
        "GenerateIntersection" => RayFn::Generate,
        "Proceed" => RayFn::Same(BuiltinFn::RayQueryProceed),
        "Terminate" => RayFn::Same(BuiltinFn::RayQueryTerminate),
        "ConfirmIntersection" => RayFn::Same(BuiltinFn::RayQueryConfirmIntersection),
        "GetIntersectionType" => RayFn::Member(KIND, Scalar::U32),
        "GetIntersectionT" => RayFn::Member(1, Scalar::F32),
        "GetIntersectionInstanceCustomIndex" => RayFn::Member(2, Scalar::I32),
        "GetIntersectionInstanceId" => RayFn::Member(3, Scalar::I32),
        "GetIntersectionInstanceShaderBindingTableRecordOffset" => RayFn::Member(4, Scalar::U32),
        "GetIntersectionGeometryIndex" => RayFn::Member(5, Scalar::I32),
        "GetIntersectionPrimitiveIndex" => RayFn::Member(6, Scalar::I32),
        "GetIntersectionBarycentrics" => RayFn::Member(7, Scalar::F32),
        "GetIntersectionFrontFace" => RayFn::Member(8, Scalar::Bool),
        "GetIntersectionObjectToWorld" => RayFn::Member(9, Scalar::F32),
        "GetIntersectionWorldToObject" => RayFn::Member(10, Scalar::F32),
        _ => return None,
    })
}

impl Lowerer<'_> {
    pub(super) fn ray_function(
        &mut self,
        name: Name,
        function: RayFn,
        arguments: &[Argument],
    ) -> Result<Operand> {
        let query = match arguments.first().map(|first| first.operand) {
            Some(Operand::Place(place))
                if matches!(self.module().type_kind(place.ty), TypeKind::RayQuery { .. }) =>
            {
                place.reference.pointer()
            }
            _ => None,
        };
        let Some(query) = query else { return Err(self.no_overload(name, arguments)) };
        let (function, operands) = match (function, &arguments[1..]) {
            (RayFn::Initialize, [scene, ray @ ..])
                if let (Operand::Handle(scene), 6) = (scene.operand, ray.len())
                    && (scene.ty.kind, scene.ty.length) == (OpaqueKind::Scene, None) =>
            {
                (BuiltinFn::RayQueryInitialize, vec![query, scene.first, self.ray(ray)?])
            }
            (RayFn::Generate, [distance]) => (
                BuiltinFn::RayQueryGenerateIntersection,
                vec![query, self.argument(distance, Type::F32)?.value],
            ),
            (RayFn::Same(function), []) => (function, vec![query]),
            (RayFn::Member(member, scalar), [which])
                if which.operand.ty() == Ty::Data(Type::BOOL) =>
            {
                let value = self.intersection(query, which, member)?;
                let value = self.emit.convert(value, scalar);
                return Ok(Operand::Value(self.typed(value, Precision::Full)));
            }
            _ => return Err(self.no_overload(name, arguments)),
        };
        if function == BuiltinFn::RayQueryProceed {
            let goes_on = self.emit.builtin(function, &operands);
            return Ok(Operand::Value(self.typed(goes_on, Precision::Any)));
        }
        self.emit.statement(Op::Builtin(function), &operands);
        Ok(Operand::Void)
    }

    /// From the flags, the mask, the origin, the least distance, the direction and the greatest.
    fn ray(&mut self, arguments: &[Argument]) -> Result<Value> {
        let mut given = Vec::new();
        for (argument, ty) in arguments.iter().zip([
            Type::U32,
            Type::U32,
            Type::VEC3F,
            Type::F32,
            Type::VEC3F,
            Type::F32,
        ]) {
            given.push(self.argument(argument, ty)?.value);
        }
        let ty = self.emit.module.predeclared_type(Predeclared::RayDesc);
        Ok(self.emit.construct(ty, &[0, 1, 3, 5, 2, 4].map(|position| given[position])))
    }

    fn intersection(&mut self, query: Value, which: &Argument, member: u32) -> Result<Value> {
        /// What the IR calls the kind of a candidate that is a box.
        const BOX: u32 = 3;
        let which_value = self.argument(which, Type::BOOL)?.value;
        let Some(is_committed) = self.module().as_literal(which_value).and_then(|it| it.as_bool())
        else {
            refuse!(which.span, "which intersection is meant must be a constant");
        };
        let function = if is_committed {
            BuiltinFn::RayQueryGetCommittedIntersection
        } else {
            BuiltinFn::RayQueryGetCandidateIntersection
        };
        let whole = self.emit.builtin(function, &[query]);
        let value = self.emit.part(whole, member);
        if member != KIND || is_committed {
            return Ok(value);
        }
        let kind = self.emit.u32(BOX);
        Ok(self.emit.binary(BinaryOp::Eq, value, kind))
    }
}
