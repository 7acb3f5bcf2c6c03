//! Calls to builtin functions. Their overloads are those of the runtime's table.

use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::internals::{Bound, Family, Pattern};
use shaderpass_runtime::ir::{BuiltinFn, Op, Scalar, TextureClass, Type, TypeKind};

use super::Operand;
use super::calls::{Arguments, Values};
use super::conversions::Leaf;
use crate::wgsl::read::advice::SPLAT;
use crate::wgsl::read::reader::{Read, Reader};
use crate::wgsl::read::text::Span;

/// What an abstract `T` may become, the cheapest conversion first.
const CANDIDATES: [Leaf; 4] = [
    Leaf::ABSTRACT_INT,
    Leaf::ABSTRACT_FLOAT,
    Leaf::concrete(Scalar::I32),
    Leaf::concrete(Scalar::F32),
];

impl Reader<'_> {
    pub(super) fn call_builtin(
        &mut self,
        function: BuiltinFn,
        args: &mut Arguments,
        span: Span,
    ) -> Read<Option<Operand>> {
        self.adapt_wgpus_forms(function, args, span);
        let mut values: Values = args.iter().map(|arg| arg.value).collect();
        let mut is_abstract = false;
        if args.iter().any(|arg| arg.is_abstract()) {
            is_abstract = self.convert_arguments(function, args, &mut values, span)?;
        }
        let Ok(result) = self.module.type_of_call(function, &values) else {
            return Err(self.no_overload(function, args, &values, span));
        };
        self.check_builtin_call(function, args, &values, is_abstract, span)?;
        let op = Op::Builtin(function);
        Ok(match result {
            Some(ty) if function.is_constant() => {
                Some(self.compute(op, &values, ty, is_abstract, span)?)
            }
            Some(ty) => Some(Operand::new(self.emit_value(op, &values, ty, span), ty, span)),
            None => {
                self.emit(op, &values, span);
                None
            }
        })
    }

    /// Turns the two calls that only wgpu allows into WGSL's.
    #[inline]
    fn adapt_wgpus_forms(&mut self, function: BuiltinFn, args: &mut Arguments, span: Span) {
        match (function, &args[..]) {
            (BuiltinFn::SubgroupBallot, []) => {
                self.needs_wgpu(span, "`subgroupBallot` without an argument");
                args.push(Operand::new(self.module.constant(true), Type::BOOL, span));
            }
            (BuiltinFn::TextureGather, &[component, texture, ..])
                if self.integer_of(component) == Some(0) && self.is_depth_texture(texture.ty) =>
            {
                self.browser_refuses(component.span, "a depth texture has no component to choose");
                args.remove(0);
            }
            _ => {}
        }
    }

    fn is_depth_texture(&self, ty: Type) -> bool {
        matches!(self.module.type_kind(ty), TypeKind::Texture(it) if it.class == TextureClass::Depth)
    }

    /// Gives each abstract argument its parameter's type, and says whether `T` is abstract.
    fn convert_arguments(
        &mut self,
        function: BuiltinFn,
        args: &[Operand],
        values: &mut Values,
        span: Span,
    ) -> Read<bool> {
        let Some((t, is_abstract)) = self.choose_t(function, args) else {
            return Err(self.no_overload(function, args, values, span));
        };
        for (index, ((_, pattern), &arg)) in function.signature().present(t).zip(args).enumerate() {
            if !arg.is_abstract() {
                continue;
            }
            let mut choices = pattern.types(t).unwrap_or([Type::INVALID; 2]);
            // An integer is an `i32` where it may be either. A lane's number is best a `u32`.
            if choices == [Type::U32, Type::I32] && pattern != Pattern::Index {
                choices.reverse();
            }
            match choices.into_iter().find(|&ty| self.fits(arg, ty)) {
                Some(ty) => values[index] = self.value_as(arg, ty)?,
                None => return Err(self.no_overload(function, args, values, span)),
            }
        }
        Ok(is_abstract)
    }

    /// The `T` that some arguments ask for, and whether it is abstract.
    fn choose_t(&self, function: BuiltinFn, args: &[Operand]) -> Option<(Bound, bool)> {
        let signature = function.signature();
        // `textureGather` has no component before a depth texture.
        let lacks_first = matches!(signature.params.first(), Some((_, Pattern::Component)))
            && args.first().is_some_and(|arg| self.module.is_handle(arg.ty));
        let patterns =
            signature.params[usize::from(lacks_first)..].iter().map(|&(_, pattern)| pattern);
        let pairs = patterns.zip(args.iter().copied());
        let Some((pattern, deciding)) = pairs.clone().find(|(pattern, _)| pattern.binds_t()) else {
            return Some((Bound::new(&self.module, Type::INVALID), false));
        };
        let ty = pattern.implied_t(&self.module, deciding.ty)?;
        if !deciding.is_abstract() {
            return signature
                .class
                .admits(&self.module, ty)
                .then(|| (Bound::new(&self.module, ty), false));
        }
        let shares_scalar = |&(pattern, _): &(Pattern, Operand)| {
            matches!(pattern, Pattern::T | Pattern::TOrScalar | Pattern::ScalarOfT)
        };
        let common = self.common_leaf(pairs.filter(shares_scalar).map(|(_, arg)| arg))?;
        // What counts or moves bits needs to know how many there are.
        let can_stay_abstract = function.is_constant()
            && function.family() != Family::Bits
            && args.iter().all(|arg| self.module.is_constant(arg.value));
        let suits = |leaf: &Leaf| {
            common.converts_to(*leaf)
                && (can_stay_abstract || !leaf.is_abstract)
                && signature.class.admits(&self.module, ty.with_scalar(leaf.scalar))
        };
        let leaf = std::iter::once(common).chain(CANDIDATES).find(suits)?;
        Some((Bound::new(&self.module, ty.with_scalar(leaf.scalar)), leaf.is_abstract))
    }

    #[cold]
    pub(super) fn no_overload(
        &mut self,
        function: BuiltinFn,
        args: &[Operand],
        values: &Values,
        span: Span,
    ) -> Diagnostic {
        let found = self.types_of(&args[..args.len().min(12)]);
        let mut error =
            self.error(span, format_args!("`{function}` cannot be called with {found}"));
        let signature = function.signature();
        let t = self.choose_t(function, args).map(|(t, _)| t);
        // The parameters of a texture function depend on the texture, so that one is spelled out.
        if let Some(t) = t.filter(|t| t.texture.is_some()) {
            let parameters: Vec<_> =
                signature.present(t).map(|it| self.parameter(it, Some(t))).collect();
            error = error.note(format_args!(
                "for this texture it is `{function}({})`",
                parameters.join(", ")
            ));
        } else {
            let parameters: Vec<_> =
                signature.params.iter().map(|&it| self.parameter(it, None)).collect();
            let has_t = signature.params.iter().any(|(_, pattern)| pattern.binds_t());
            let class = if has_t {
                // The table also speaks of two types that WGSL lacks.
                let words = signature.class.words().trim_end_matches(", or `bytes`");
                format!(", where T is {}", words.trim_end_matches(", and no attachment"))
            } else {
                String::new()
            };
            error =
                error.note(format_args!("it is `{function}({})`{class}", parameters.join(", ")));
        }
        let Some(t) = t else { return error };
        for (((name, pattern), &arg), &value) in signature.present(t).zip(args).zip(values) {
            if pattern == Pattern::T && t.ty.is_vector() && arg.ty.is_scalar() {
                return error.note(SPLAT);
            }
            if pattern == Pattern::AtomicT
                && self.module.target(value).is_some_and(|it| !it.access.writes())
            {
                return error.note("a buffer with atomics needs `var<storage, read_write>`");
            }
            let has_right_type =
                pattern.types(t).is_some_and(|types| types.contains(&self.module.ty(value)));
            if has_right_type && let Some(wanted) = pattern.mismatch(&self.module, t, value) {
                return self.error(
                    arg.span,
                    format_args!("the `{name}` of `{function}` must be {wanted}"),
                );
            }
        }
        error
    }

    /// A parameter as a signature shows it.
    fn parameter(&self, (name, pattern): (&str, Pattern), t: Option<Bound>) -> String {
        let type_name = |ty| self.type_name(ty);
        let types = match (t.and_then(|t| pattern.types(t)), pattern) {
            (Some([a, b]), _) if a != b => format!("{} or {}", type_name(a), type_name(b)),
            (Some([only, _]), _) | (_, Pattern::Is(only)) => type_name(only),
            (_, Pattern::T) => "T".into(),
            (_, Pattern::PointerToT) => "ptr<T>".into(),
            (_, Pattern::AtomicT) => "ptr<atomic<T>>".into(),
            (_, Pattern::SharedT) => "ptr<workgroup, T>".into(),
            (_, Pattern::Index) => "u32 or i32".into(),
            (_, Pattern::ScalarOfT) => "T's scalar".into(),
            (_, Pattern::TOrScalar) => "T or its scalar".into(),
            (_, Pattern::BoolOrBools) => "bool, or one for each component".into(),
            (_, Pattern::Exponents) => "an i32 for each component".into(),
            (_, Pattern::Sampler) => "sampler".into(),
            (_, Pattern::ComparisonSampler) => "sampler_comparison".into(),
            _ => return name.into(),
        };
        if pattern.is_optional() {
            format!("[{name}: {types}]")
        } else {
            format!("{name}: {types}")
        }
    }

    /// The texture among some arguments.
    pub(super) fn texture_among(&self, args: &[Operand]) -> Option<Bound> {
        let is_texture =
            |arg: &&Operand| matches!(self.module.type_kind(arg.ty), TypeKind::Texture(_));
        args.iter().find(is_texture).map(|arg| Bound::new(&self.module, arg.ty))
    }
}
