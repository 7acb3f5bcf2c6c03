//! Members, elements and swizzles.
//!
//! A chain such as `lights[i].color.r` becomes one `access` with all its indices.

use shaderpass_runtime::__private::did_you_mean;
use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::ir::{
    Constant, Lanes, Op, Pointer, Predeclared, Scalar, Type, TypeKind, Value,
};
use smallvec::SmallVec;

use super::{Form, Operand};
use crate::wgsl::read::advice::SPLAT;
use crate::wgsl::read::reader::{Read, Reader};
use crate::wgsl::read::text::{Kind, Token};

/// A part that no instruction has fetched yet.
struct Path {
    /// Its type, form and span are those of the part. Its value is the whole.
    part: Operand,
    /// The whole, and then the indices. It is empty if the part is the whole.
    operands: SmallVec<[Value; 8]>,
}

impl Path {
    fn push(&mut self, index: Value, ty: Type) {
        if self.operands.is_empty() {
            self.operands.push(self.part.value);
        }
        self.operands.push(index);
        if self.part.is_reference() {
            self.part.form =
                if self.part.ty.is_vector() { Form::Component } else { Form::Reference };
        }
        self.part.ty = ty;
    }
}

impl Reader<'_> {
    pub(super) fn accesses(&mut self, mut whole: Operand) -> Read<Operand> {
        if whole.form == Form::Value && self.module.as_pointer(whole.ty).is_some() {
            whole = self.dereference(whole, whole.span)?;
        }
        let outer = self.expression.operators;
        let mut path = Path { part: whole, operands: SmallVec::new() };
        while let Kind::Period | Kind::OpenBracket = self.peek() {
            let token = self.advance();
            self.count_operator(token.span())?;
            if token.kind == Kind::Period {
                self.member(&mut path)?;
            } else {
                self.element(&mut path)?;
            }
            path.part.span = self.since(whole.span);
        }
        self.expression.operators = outer;
        self.fetch(&mut path);
        Ok(path.part)
    }

    /// Emits the `access` of a path.
    fn fetch(&mut self, path: &mut Path) {
        let Some(&whole) = path.operands.first() else { return };
        let mut ty = path.part.ty;
        if let Some(pointer) = self.module.target(whole) {
            ty = self.pointer_type(Pointer { pointee: ty, ..pointer });
        }
        path.part.value = self.emit_value(Op::Access, &path.operands, ty, path.part.span);
        path.operands.clear();
    }

    pub fn index_constant(&mut self, index: u32) -> Value {
        match self.expression.indices.get_mut(index as usize) {
            Some(known) => *known.get_or_insert_with(|| self.module.constant(index)),
            None => self.module.constant(index),
        }
    }

    /// Goes on to the part at a position that is known to exist.
    fn step(&mut self, path: &mut Path, index: u32, ty: Type) {
        if path.operands.is_empty() && self.module.is_constant(path.part.value) {
            path.part.value = self.part_of_constant(path.part.value, index, ty);
            path.part.ty = ty;
        } else {
            path.push(self.index_constant(index), ty);
        }
    }

    pub fn part_of_constant(&mut self, whole: Value, index: u32, ty: Type) -> Value {
        if let Some(parts) = self.expression.long_constants.get(&whole) {
            return parts[index as usize];
        }
        match self.module.as_constant(whole) {
            Some(Constant::Splat(all)) => all,
            Some(Constant::Composite(parts)) => {
                let part = parts[index as usize];
                // Otherwise each use of a table would copy it.
                if parts.len() > 16 {
                    self.expression.long_constants.insert(whole, parts);
                }
                part
            }
            _ => self.module.zero(ty),
        }
    }

    fn element(&mut self, path: &mut Path) -> Read<()> {
        let is_target = std::mem::take(&mut self.expression.is_target);
        let index = self.nested(Self::expression)?;
        self.expression.is_target = is_target;
        self.expect(Kind::CloseBracket)?;

        let whole = path.part;
        if self.module.type_kind(whole.ty) == TypeKind::Struct {
            return self.member_by_number(path, index);
        }
        let Some(ty) = self.module.element_type(whole.ty, 0) else {
            let found = self.type_of(whole);
            return self.fail(whole.span, format_args!("`{found}` cannot be indexed"));
        };
        if !matches!(index.ty.as_lanes(), Some((scalar, 1)) if scalar.is_integer()) {
            let found = self.type_of(index);
            return self.fail(
                index.span,
                format_args!("an index must be an integer, but found `{found}`"),
            );
        }
        let Some(position) = self.integer_of(index) else {
            return self.dynamic_element(path, index);
        };
        let count = self.module.element_count(whole.ty);
        let position = match u32::try_from(position) {
            Ok(position) if count.is_none_or(|count| position < count) => position,
            _ if self.expression.is_skipped => 0,
            _ => {
                let name = self.type_of(whole);
                return self.fail(index.span, format_args!("`{name}` has no element {position}"));
            }
        };
        if index.is_abstract() && i32::try_from(position).is_err() {
            self.browser_refuses(index.span, format_args!("{position} does not fit in `i32`"));
        }
        match whole.form {
            Form::Swizzle(lanes) => {
                self.pick_lanes(path, &lanes.as_slice()[position as usize..][..1])?
            }
            _ => self.step(path, position, ty),
        }
        Ok(())
    }

    /// wgpu lets a constant index pick a member.
    #[cold]
    fn member_by_number(&mut self, path: &mut Path, index: Operand) -> Read<()> {
        let whole = path.part;
        let message = format!("`{}` is a struct, and cannot be indexed", self.type_of(whole));
        if let Some(position) = self.module.as_index(index.value)
            && let Some(ty) = self.module.element_type(whole.ty, position)
            && !whole.is_abstract()
        {
            self.browser_refuses(whole.span, message);
            self.step(path, position, ty);
            return Ok(());
        }
        self.fail(whole.span, message)
    }

    fn dynamic_element(&mut self, path: &mut Path, mut index: Operand) -> Read<()> {
        path.part = self.concretize(path.part)?;
        // The index picks among the lanes of the swizzle, and those pick among the vector's.
        if let Form::Swizzle(lanes) = path.part.form {
            let picks: Vec<_> =
                lanes.as_slice().iter().map(|&it| self.index_constant(it.into())).collect();
            let picks =
                self.assemble(Type::vector(Scalar::U32, picks.len() as u32), &picks, index.span);
            index.value = self.emit_value(Op::Access, &[picks, index.value], Type::U32, index.span);
        }
        let ty = self.module.element_type(path.part.ty, 0).unwrap_or(Type::INVALID);
        path.push(index.value, ty);
        Ok(())
    }

    fn member(&mut self, path: &mut Path) -> Read<()> {
        let name = self.identifier("the name of a member")?;
        let whole = path.part;
        if let Some((_, count @ 2..)) = whole.ty.as_lanes() {
            return self.swizzle(path, name, count);
        }
        let Some((index, ty)) = self.find_member(whole.ty, name) else {
            return Err(self.no_member(whole, name));
        };
        self.step(path, index, ty);
        // The IR's struct has an `i32` here, whatever the fraction is.
        if whole.is_abstract()
            && index == 1
            && matches!(self.module.as_predeclared(whole.ty), Some(Predeclared::Frexp(_)))
        {
            path.part.ty = ty.with_scalar(Scalar::I64);
            path.part.value = self.convert_constant(path.part.value, path.part.ty, name.span())?;
        }
        Ok(())
    }

    #[cold]
    fn no_member(&self, whole: Operand, name: Token) -> Diagnostic {
        let (word, members) = (self.spelling(name), self.module.members(whole.ty));
        let advice = did_you_mean(word, members.iter().map(|member| member.name.as_str()));
        let found = self.type_of(whole);
        let error =
            self.error(name.span(), format_args!("`{found}` has no member `{word}`{advice}"));
        if whole.ty.is_scalar() { error.note(SPLAT) } else { error }
    }

    fn swizzle(&mut self, path: &mut Path, name: Token, count: u32) -> Read<()> {
        let letters = self.spelling(name);
        let mut picks = [0; 4];
        let Some(picks) = read_lanes(letters, &mut picks) else {
            let rule = "a swizzle has up to four letters, all of `xyzw` or all of `rgba`";
            return Err(self.no_member(path.part, name).note(rule));
        };
        if picks.iter().any(|&lane| u32::from(lane) >= count) {
            return Err(self
                .no_member(path.part, name)
                .note(format_args!("it has {count} components")));
        }
        if let Form::Swizzle(inner) = path.part.form {
            for pick in picks.iter_mut() {
                *pick = inner.as_slice()[usize::from(*pick)];
            }
        }
        self.pick_lanes(path, picks)
    }

    fn pick_lanes(&mut self, path: &mut Path, picks: &[u8]) -> Read<()> {
        let scalar = path.part.ty.scalar().unwrap_or(Scalar::F32);
        let ty = Type::vector(scalar, picks.len() as u32);
        let Some(lanes) = Lanes::new(picks) else {
            self.step(path, picks[0].into(), ty);
            return Ok(());
        };
        self.fetch(path);
        let span = self.since(path.part.span);
        path.part = if path.part.is_reference() && self.expression.is_target {
            Operand { ty, form: Form::Swizzle(lanes), ..path.part }
        } else {
            let vector = self.load(path.part)?;
            self.compute(Op::Swizzle(lanes), &[vector.value], ty, vector.is_abstract(), span)?
        };
        Ok(())
    }
}

fn read_lanes<'a>(letters: &str, room: &'a mut [u8; 4]) -> Option<&'a mut [u8]> {
    let is_colour = matches!(letters.as_bytes().first(), Some(b'r' | b'g' | b'b' | b'a'));
    let picks = room.get_mut(..letters.len())?;
    for (pick, letter) in picks.iter_mut().zip(letters.bytes()) {
        *pick = match (is_colour, letter) {
            (false, b'x') | (true, b'r') => 0,
            (false, b'y') | (true, b'g') => 1,
            (false, b'z') | (true, b'b') => 2,
            (false, b'w') | (true, b'a') => 3,
            _ => return None,
        };
    }
    Some(picks)
}
