//! Where WGSL allows less of a builtin function than the IR does.

use shaderpass_runtime::internals::{Dialect, Family, Pattern};
use shaderpass_runtime::ir::{
    BuiltinFn, Dimension, Op, Scalar, Severity, TextureClass, Type, Value,
};

use super::{Operand, arithmetic};
use crate::wgsl::read::declarations::Extension;
use crate::wgsl::read::reader::{Read, Reader};
use crate::wgsl::read::text::Span;

impl Reader<'_> {
    /// Checks a call that the IR's table admits.
    pub(super) fn check_builtin_call(
        &mut self,
        function: BuiltinFn,
        args: &[Operand],
        values: &[Value],
        is_abstract: bool,
        span: Span,
    ) -> Read<()> {
        if function.family().is_texture() {
            self.check_texture_call(function, args, values, span)?;
        }
        if !self.findings.wants(Severity::Error) {
            return Ok(());
        }
        if function.dialect() == Dialect::Wgpu {
            self.needs_wgpu(span, format_args!("`{function}`"));
        }
        match function.family() {
            Family::Subgroup => self.check_subgroup_call(function, args, values, span),
            Family::Derivative if self.module.ty(values[0]).scalar() != Some(Scalar::F32) => {
                self.browser_refuses(
                    span,
                    format_args!("`{function}` takes only `f32` and its vectors"),
                );
            }
            _ if self.expression.is_skipped => {}
            _ => {
                let op = Op::Builtin(function);
                if let Some(cause) = arithmetic::refusal(&self.module, op, values, is_abstract) {
                    self.browser_refuses(span, cause);
                }
            }
        }
        Ok(())
    }

    fn check_texture_call(
        &mut self,
        function: BuiltinFn,
        args: &[Operand],
        values: &[Value],
        span: Span,
    ) -> Read<()> {
        use BuiltinFn::{TextureGather, TextureLoad, TextureSampleBias, TextureSampleGrad};
        let Some(t) = self.texture_among(args) else { return Ok(()) };
        let Some(texture) = t.texture else { return Ok(()) };
        let (is_cube, is_line) =
            (texture.dimension == Dimension::Cube, texture.dimension == Dimension::D1);
        let filters = function.family() == Family::TextureSample && function != TextureGather;
        if filters && texture.scalar() != Scalar::F32 || function == TextureLoad && is_cube {
            let error = self.error(span, format_args!("`{function}` cannot read a `{texture}`"));
            return Err(if filters && !is_cube {
                error.note("`textureLoad` reads integers")
            } else {
                error
            });
        }
        if matches!(function, TextureSampleBias | TextureSampleGrad)
            && (is_line || texture.class == TextureClass::Depth)
        {
            self.browser_refuses(span, format_args!("`{function}` cannot read a `{texture}`"));
        }
        for (((_, pattern), &arg), &value) in function.signature().present(t).zip(args).zip(values)
        {
            if !matches!(pattern, Pattern::Offset | Pattern::AnyOffset) {
                continue;
            }
            self.require_constant(arg, "an offset")?;
            let lanes = self.module.constant_lanes(value).unwrap_or_default();
            if is_cube {
                return self.fail(arg.span, format_args!("a `{texture}` takes no offset"));
            } else if is_line {
                self.browser_refuses(arg.span, format_args!("a `{texture}` takes no offset"));
            } else if lanes.iter().any(|lane| !(-8.0..=7.0).contains(&lane.as_number())) {
                self.browser_refuses(arg.span, "each component of an offset must be from -8 to 7");
            }
        }
        Ok(())
    }

    fn check_subgroup_call(
        &mut self,
        function: BuiltinFn,
        args: &[Operand],
        values: &[Value],
        span: Span,
    ) {
        use BuiltinFn::*;
        self.browser_requires(Extension::Subgroups, span, "a subgroup function");
        let Some(ty) = values.first().map(|&value| self.module.ty(value)) else { return };
        let takes_bool = matches!(function, SubgroupAll | SubgroupAny | SubgroupBallot);
        if ty.scalar() == Some(Scalar::Bool) && !(takes_bool && ty.is_scalar()) {
            let name = self.type_name(ty);
            self.browser_refuses(args[0].span, format_args!("`{function}` does not take `{name}`"));
        }
        let Some(&lane) = args.get(1) else { return };
        let is_relative =
            matches!(function, SubgroupShuffleUp | SubgroupShuffleDown | SubgroupShuffleXor);
        let count = if function == QuadBroadcast { 4 } else { 128 };
        let rule = match self.integer_of(lane) {
            _ if is_relative && self.module.ty(values[1]) != Type::U32 => "a `u32`".to_owned(),
            None if matches!(function, SubgroupBroadcast | QuadBroadcast) => {
                "a constant expression".into()
            }
            Some(number) if !(0..count).contains(&number) => format!("from 0 to {}", count - 1),
            _ => return,
        };
        self.browser_refuses(
            lane.span,
            format_args!("the second argument of `{function}` must be {rule}"),
        );
    }
}
