//! Constructors and initializer lists.

use shaderpass_runtime::prelude::{ArrayLength, Scalar, Type, TypeKind};
use smallvec::SmallVec;

use super::Lowerer;
use super::values::Typed;
use crate::glsl::read::fault::{Result, Span, refuse};
use crate::glsl::read::syntax::{ExprId, ExprKind};

type Parts = SmallVec<[Typed; 4]>;

fn components(ty: Type) -> u32 {
    match (ty.as_lanes(), ty.as_matrix()) {
        (Some((_, lanes)), _) => lanes,
        (_, Some((_, columns, rows))) => columns * rows,
        _ => 0,
    }
}

impl Lowerer<'_> {
    pub(super) fn construct(
        &mut self,
        ty: Type,
        arguments: &[ExprId],
        span: Span,
    ) -> Result<Typed> {
        let Some(scalar) = ty.scalar() else { return self.aggregate(ty, arguments, span) };
        let (wanted, mut given) = (components(ty), 0);
        let mut parts = Parts::new();
        for &argument in arguments {
            let part = self.value(argument)?;
            if part.ty.scalar().is_none() {
                refuse!(self.here(), "{} cannot be made from {}", self.a(ty), self.a(part.ty));
            }
            if given >= wanted {
                refuse!(self.here(), "{} is complete without this argument", self.a(ty));
            }
            given += components(part.ty);
            parts.push(part);
        }
        self.at(span);
        Ok(match parts[..] {
            [only] if only.ty.is_matrix() && ty.is_matrix() => self.resize_matrix(only, ty),
            [only] if only.ty.is_scalar() && ty.is_matrix() => {
                let diagonal = self.convert(only, scalar);
                self.matrix_from(ty, |_, column, row| (column == row).then_some(diagonal))
            }
            [only] if only.ty.is_scalar() => {
                let lane = self.convert(only, scalar);
                self.fill(lane, wanted)
            }
            _ if given < wanted => {
                refuse!(span, "{} needs {wanted} components, but gets {given}", self.a(ty))
            }
            _ => self.made_of_components(ty, scalar, &parts),
        })
    }

    /// Takes the components of the parts in order, as far as they are needed.
    fn made_of_components(&mut self, ty: Type, scalar: Scalar, parts: &[Typed]) -> Typed {
        let (columns, rows) = ty.as_matrix().map_or((1, components(ty)), |it| (it.1, it.2));
        let mut runs = Parts::new();
        for &part in parts {
            match part.ty.as_matrix() {
                Some((_, count, height)) => {
                    let needed = count.min((columns * rows).div_ceil(height));
                    runs.extend((0..needed).map(|index| self.part(part, index)));
                }
                None => runs.push(part),
            }
        }
        let mut finished = Parts::new();
        // The run that is being used up, and how many of its lanes have been.
        let (mut run, mut used) = (0, 0);
        for _ in 0..columns {
            let (mut pieces, mut missing) = (Parts::new(), rows);
            while missing > 0 {
                let count = missing.min(runs[run].lanes() - used);
                let piece = self.pick(runs[run], &[0, 1, 2, 3][used as usize..][..count as usize]);
                pieces.push(self.convert(piece, scalar));
                missing -= count;
                used += count;
                if used == runs[run].lanes() {
                    (run, used) = (run + 1, 0);
                }
            }
            finished.push(self.joined(Type::vector(scalar, rows), &pieces));
        }
        self.joined(ty, &finished)
    }

    fn joined(&mut self, ty: Type, parts: &[Typed]) -> Typed {
        match *parts {
            [only] => only,
            _ => self.compose(ty, parts),
        }
    }

    /// A matrix from a function of the column and the row, which gives `None` for zero.
    fn matrix_from(
        &mut self,
        ty: Type,
        component: impl Fn(&mut Self, u32, u32) -> Option<Typed>,
    ) -> Typed {
        let (scalar, columns, rows) = ty.as_matrix().unwrap_or((Scalar::F32, 0, 0));
        let zero = self.whole(scalar.into(), 0);
        let mut finished = Parts::new();
        for column in 0..columns {
            let lanes: Parts =
                (0..rows).map(|row| component(self, column, row).unwrap_or(zero)).collect();
            finished.push(self.compose(Type::vector(scalar, rows), &lanes));
        }
        self.compose(ty, &finished)
    }

    /// What the old matrix lacks comes from the identity.
    fn resize_matrix(&mut self, old: Typed, ty: Type) -> Typed {
        let (scalar, columns, rows) = ty.as_matrix().unwrap_or((Scalar::F32, 0, 0));
        let old = self.convert(old, scalar);
        let Some((_, old_columns, old_rows)) =
            old.ty.as_matrix().filter(|it| (it.1, it.2) != (columns, rows))
        else {
            return old;
        };
        let mut finished = Parts::new();
        for column in 0..columns {
            let mut pieces = Parts::new();
            let kept = if column < old_columns { rows.min(old_rows) } else { 0 };
            if kept > 0 {
                let whole = self.part(old, column);
                pieces.push(self.first_lanes(whole, kept));
            }
            pieces
                .extend((kept..rows).map(|row| self.whole(scalar.into(), (row == column).into())));
            finished.push(self.joined(Type::vector(scalar, rows), &pieces));
        }
        self.compose(ty, &finished)
    }

    /// The value of an initializer, for a type whose arrays may leave their lengths to it.
    pub(super) fn initial_value(&mut self, id: ExprId, ty: Type) -> Result<Typed> {
        let span = self.syntax[id].span;
        if let ExprKind::Braces(parts) = self.syntax[id].kind {
            return self.descend(|this| this.aggregate(ty, &this.syntax[parts], span));
        }
        let value = self.value(id)?;
        if self.is_open_form_of(ty, value.ty) { Ok(value) } else { self.coerce(value, ty) }
    }

    /// Whether one array type is the other with some lengths left out.
    fn is_open_form_of(&self, mut open: Type, mut sized: Type) -> bool {
        while let TypeKind::Array { element, length, .. } = self.module().type_kind(open)
            && let TypeKind::Array { element: other, length: actual, .. } =
                self.module().type_kind(sized)
            && (length == actual || length == ArrayLength::Runtime)
        {
            (open, sized) = (element, other);
        }
        open == sized
    }

    /// A composite, from one initializer for each of its parts.
    fn aggregate(&mut self, mut ty: Type, arguments: &[ExprId], span: Span) -> Result<Typed> {
        let kind = self.module().type_kind(ty);
        let is_open = matches!(kind, TypeKind::Array { length: ArrayLength::Runtime, .. });
        match self.module().element_count(ty) {
            Some(count) if count as usize != arguments.len() => {
                let given = arguments.len();
                refuse!(span, "{} has {count} parts, but gets {given}", self.a(ty));
            }
            None if !is_open || arguments.is_empty() => {
                refuse!(span, "{} cannot be made from a list like this", self.a(ty));
            }
            _ => {}
        }
        let mut parts = Parts::with_capacity(arguments.len());
        for (index, &argument) in (0..).zip(arguments) {
            // The first element settles any lengths that are left out.
            let part_type = match parts.first() {
                Some(first) if kind != TypeKind::Struct => first.ty,
                _ => self.module().element_type(ty, index).unwrap_or(Type::INVALID),
            };
            parts.push(self.initial_value(argument, part_type)?);
        }
        self.at(span);
        if let TypeKind::Array { .. } = kind {
            ty = self.array_of(parts[0].ty, (parts.len() as u32).into())?;
        }
        Ok(self.compose(ty, &parts))
    }
}
