//! Types.

use shaderpass_runtime::prelude::*;

use super::padding::has_wide_stride;
use super::{Writer, Written};

/// The result structs of builtins that the module needs to name, which WGSL cannot.
pub fn results_to_name(module: &Module) -> Table<Type, bool> {
    let is_nameless = |ty| {
        !matches!(
            module.as_predeclared(ty),
            None | Some(Predeclared::RayDesc | Predeclared::RayIntersection)
        )
    };
    let mut needed = Table::new();
    if !module.types().any(is_nameless) {
        return needed;
    }
    let mut spelled: Vec<_> =
        module.named_constants().into_iter().map(|constant| module.ty(constant)).collect();
    spelled.extend(module.structs());
    for function in module.functions() {
        spelled.extend(
            module
                .params(function)
                .into_iter()
                .map(|param| module.ty(param))
                .chain(module.result_type(function)),
        );
    }
    for inst in module.find_all::<Inst>() {
        let operands = module.operands(inst);
        let is_typed_var = module.op(inst) == Op::Var
            && (operands.is_empty() || module.function_of(inst).is_none());
        let result =
            module.result(inst).filter(|_| is_typed_var || module.op(inst) == Op::Construct);
        let constants = operands.iter().copied().filter(|&operand| module.is_constant(operand));
        spelled.extend(constants.chain(result).map(|value| module.ty(value)));
    }
    let mut seen = Table::<Type, bool>::new();
    while let Some(ty) = spelled.pop() {
        if !std::mem::replace(&mut seen[ty], true) {
            needed[ty] = is_nameless(ty);
            spelled.extend(module.type_parts(ty));
        }
    }
    needed
}

impl Writer<'_> {
    pub(super) fn require_scalar(&mut self, scalar: Scalar) {
        self.enables.extend(match scalar {
            Scalar::F16 => Some("f16"),
            Scalar::F64 => Some("wgpu_f64"),
            Scalar::I16 | Scalar::U16 => Some("wgpu_int16"),
            _ => None,
        });
    }

    pub(super) fn ty(&mut self, ty: Type) -> Written<String> {
        let module = self.module;
        if let Some(scalar) = ty.scalar() {
            self.require_scalar(scalar);
        }
        Ok(match module.type_kind(ty) {
            TypeKind::Array { length, .. } if has_wide_stride(module, ty) => {
                format!("array<{}{}>", self.names.structs[ty].clone(), self.length(length)?)
            }
            TypeKind::Array { element, length, .. } => {
                format!("array<{}{}>", self.ty(element)?, self.length(length)?)
            }
            TypeKind::BindingArray { element, length } => {
                self.enables.insert("wgpu_binding_array");
                format!("binding_array<{}{}>", self.ty(element)?, self.length(length)?)
            }
            TypeKind::Pointer(Pointer { space, pointee, access }) => {
                let access = if access == space.default_access() {
                    String::new()
                } else {
                    format!(", {access}")
                };
                format!("ptr<{space}, {}{access}>", self.ty(pointee)?)
            }
            TypeKind::Struct if !self.names.structs[ty].is_empty() => {
                self.names.structs[ty].clone()
            }
            TypeKind::Struct
            | TypeKind::AccelerationStructure { vertex_return: false }
            | TypeKind::RayQuery { vertex_return: false } => {
                self.enables.insert("wgpu_ray_query");
                module.type_name(ty)
            }
            TypeKind::AccelerationStructure { .. } | TypeKind::RayQuery { .. } => {
                self.enables.extend(["wgpu_ray_query", "wgpu_ray_query_vertex_return"]);
                module.type_name(ty)
            }
            TypeKind::Bytes => {
                return self.refuse("a buffer of `bytes` (ByteBuffers)", Origin::Unknown);
            }
            TypeKind::Texture(texture) if !is_expressible(texture) => {
                return self.refuse(format_args!("a `{texture}`"), Origin::Unknown);
            }
            _ => module.type_name(ty),
        })
    }

    fn length(&mut self, length: ArrayLength) -> Written<String> {
        Ok(match length {
            ArrayLength::Fixed(count) => format!(", {count}"),
            ArrayLength::Override(value) => match self.value(value)?.text {
                text if text.contains(['<', '>']) => format!(", ({text})"),
                text => format!(", {text}"),
            },
            _ => String::new(),
        })
    }
}

fn is_expressible(Texture { dimension, class, arrayed, multisampled, .. }: Texture) -> bool {
    match (dimension, class) {
        (Dimension::D1 | Dimension::D3, TextureClass::Depth)
        | (Dimension::Cube, TextureClass::Storage(..)) => false,
        _ => !(arrayed && (multisampled || dimension == Dimension::D1)),
    }
}
