//! Type specifiers, and the definitions of structs.

use rustc_hash::FxHashMap;
use shaderpass_runtime::limits::TYPE_DEPTH;
use shaderpass_runtime::prelude::{self as ir, ArrayLength, Function, Type, TypeKind};

use super::Lowerer;
use super::places::Rights;
use super::qualifiers::{Allowed, Qualifiers};
use super::symbols::{Meaning, Symbol, Wanted};
use crate::glsl::read::fault::{Fault, Result, Span, refuse};
use crate::glsl::read::names::Name;
use crate::glsl::read::resolve::types::{Opaque, Precision, Ty};
use crate::glsl::read::syntax::{Declaration, Declarator, Expr, ExprId, ExprKind, List};

#[derive(Clone, Copy)]
pub struct Member {
    pub name: Name,
    pub span: Span,
    pub ty: Type,
    pub precision: Precision,
    pub rights: Rights,
}

struct Aggregate {
    members: Vec<Member>,
    is_block: bool,
    /// Whether a member is `precise`, at any depth.
    is_precise: bool,
}

/// The structs and blocks. A buffer's block goes by the type of its memory.
#[derive(Default)]
pub struct Aggregates {
    all: FxHashMap<Type, Aggregate>,
    positions: FxHashMap<(Type, Name), u32>,
    /// The functions that `==` calls.
    pub comparers: FxHashMap<Type, Function>,
}

impl Aggregates {
    pub fn members(&self, ty: Type) -> &[Member] {
        self.all.get(&ty).map_or(&[], |aggregate| &aggregate.members)
    }

    #[inline]
    pub fn position(&self, ty: Type, name: Name) -> Option<u32> {
        self.positions.get(&(ty, name)).copied()
    }

    pub fn is_block(&self, ty: Type) -> bool {
        self.all.get(&ty).is_some_and(|aggregate| aggregate.is_block)
    }
}

impl From<Type> for Ty {
    fn from(ty: Type) -> Self {
        Self::Data(ty)
    }
}

impl Lowerer<'_> {
    pub(super) fn spell(&self, ty: impl Into<Ty>) -> String {
        ty.into().name(self.module())
    }

    /// A type with its article, for a message.
    #[cold]
    pub(super) fn a(&self, ty: impl Into<Ty>) -> String {
        let name = self.spell(ty);
        let article =
            if name.starts_with(['a', 'e', 'i', 'o', 'A', 'E', 'I', 'O']) { "an" } else { "a" };
        format!("{article} `{name}`")
    }

    /// The type that a name is, if any.
    pub(super) fn named_type(&mut self, name: Name) -> Option<Ty> {
        match self.scopes.find(name) {
            Some(&Symbol::Struct(ty)) => Some(Ty::Data(ty)),
            Some(_) => None,
            None => match self.meaning(name) {
                Meaning::Type(ty) => Some(ty),
                _ => None,
            },
        }
    }

    /// A length that is left out is [`ArrayLength::Runtime`].
    pub(super) fn specified_type(&mut self, mut id: ExprId) -> Result<Ty> {
        let mut lengths = Vec::new();
        while let ExprKind::Index(element, length) = self.syntax[id].kind {
            lengths.push(length);
            id = element;
        }
        lengths.reverse();
        let Expr { kind, span } = self.syntax[id];
        let element = match kind {
            ExprKind::Name(name) => match self.named_type(name) {
                Some(ty) => ty,
                None => return Err(self.unknown(name, span, Wanted::Type)),
            },
            ExprKind::Struct(name, members) => {
                Ty::Data(self.descend(|this| this.define_struct(name, members, span))?)
            }
            ExprKind::Block(..) => refuse!(span, "a block can only be declared outside functions"),
            _ => refuse!(span, "expected the name of a function or a type"),
        };
        self.with_lengths(element, &lengths)
    }

    /// The type of a declarator, whose own brackets are the outer ones.
    #[inline]
    pub(super) fn declared_type(&mut self, ty: Ty, declarator: &Declarator) -> Result<Ty> {
        self.with_lengths(ty, &self.syntax[declarator.lengths])
    }

    fn with_lengths(&mut self, mut ty: Ty, lengths: &[ExprId]) -> Result<Ty> {
        for &id in lengths.iter().rev() {
            let length = self.array_length(id)?;
            ty = match ty {
                Ty::Data(element) => Ty::Data(self.array_of(element, length)?),
                Ty::Opaque(element) if element.length.is_none() => {
                    Ty::Opaque(Opaque { length: Some(length), ..element })
                }
                Ty::Opaque(_) => {
                    refuse!(self.here(), "Vulkan has no arrays of arrays of resources")
                }
                Ty::Void => refuse!(self.here(), "there are no arrays of `void`"),
            };
        }
        Ok(ty)
    }

    pub(super) fn array_length(&mut self, id: ExprId) -> Result<ArrayLength> {
        if let ExprKind::Unsized = self.syntax[id].kind {
            self.at(self.syntax[id].span);
            return Ok(ArrayLength::Runtime);
        }
        let length = self.value(id)?;
        if length.is_specialized && matches!(length.ty, Type::I32 | Type::U32) {
            self.hoist(length.value);
            return Ok(ArrayLength::Override(length.value));
        }
        match self.module().as_index(length.value) {
            Some(count @ 1..) => Ok(count.into()),
            _ => {
                refuse!(self.here(), "the length of an array must be a constant integer above zero")
            }
        }
    }

    pub(super) fn array_of(&mut self, element: Type, length: ArrayLength) -> Result<Type> {
        let ty = self.emit.module.array_type(element, length);
        self.checked_type(ty)
    }

    fn checked_type(&self, ty: Type) -> Result<Type> {
        if ty == Type::INVALID {
            refuse!(self.here(), "arrays and structs nest deeper than the limit of {TYPE_DEPTH}");
        }
        if self.module().size_of(ty) == u32::MAX {
            refuse!(self.here(), "the type is larger than the limit of 4 GiB");
        }
        Ok(ty)
    }

    /// Refuses an array that leaves out a length.
    pub(super) fn check_sized(&self, ty: Type, span: Span) -> Result<()> {
        let mut inner = ty;
        while let TypeKind::Array { element, length, .. } = self.module().type_kind(inner) {
            if length == ArrayLength::Runtime {
                refuse!(span, "{} needs its length here", self.a(ty));
            }
            inner = element;
        }
        Ok(())
    }

    /// The members of a struct or a block, each with its qualifiers.
    pub(super) fn members(
        &mut self,
        declarations: List<Declaration>,
        allowed: Allowed,
    ) -> Result<Vec<(Member, Qualifiers)>> {
        let mut members = Vec::new();
        for declaration in &self.syntax[declarations] {
            let qualifiers = self.qualifiers(declaration.qualifiers)?;
            self.check_qualifiers(&qualifiers, allowed)?;
            let Some(specifier) = declaration.ty else { continue };
            let base = self.specified_type(specifier)?;
            for declarator in &self.syntax[declaration.declarators] {
                let Declarator { name, span, initializer, .. } = *declarator;
                let Ty::Data(ty) = self.declared_type(base, declarator)? else {
                    refuse!(span, "a struct or a block cannot hold {}", self.a(base));
                };
                if initializer.is_some() {
                    refuse!(span, "a member cannot have an initializer");
                }
                let precision = self.precision_of(ty, qualifiers.precision);
                let member = Member { name, span, ty, precision, rights: qualifiers.rights() };
                members.push((member, qualifiers.clone()));
            }
        }
        Ok(members)
    }

    /// An IR struct with these members.
    pub(super) fn add_struct(
        &mut self,
        name: &str,
        members: &[(Member, Qualifiers)],
        span: Span,
    ) -> Result<Type> {
        let mut plain = Vec::with_capacity(members.len());
        for (member, _) in members {
            self.check_sized(member.ty, member.span)?;
            plain.push(ir::Member::new(self.text(member.name), member.ty));
        }
        let ty = self.emit.module.add_struct(name, plain);
        self.at(span);
        self.checked_type(ty)?;
        self.emit.module.set_struct_origin(ty, span.origin());
        Ok(ty)
    }

    /// Makes the members of a type known by name.
    pub(super) fn register(
        &mut self,
        ty: Type,
        members: &[(Member, Qualifiers)],
        is_block: bool,
    ) -> Result<()> {
        for (index, (member, _)) in (0..).zip(members) {
            if let Some(first) = self.aggregates.positions.insert((ty, member.name), index) {
                let message = format!("two members are called `{}`", self.text(member.name));
                let first = members[first as usize].0.span;
                return Err(Fault::new(member.span, message).and(first, "first declared here"));
            }
        }
        let is_precise =
            members.iter().any(|(it, own)| own.is_precise || self.has_precise_member(it.ty));
        let members = members.iter().map(|&(member, _)| member).collect();
        self.aggregates.all.insert(ty, Aggregate { members, is_block, is_precise });
        Ok(())
    }

    pub(super) fn has_precise_member(&self, mut ty: Type) -> bool {
        if ty.scalar().is_some() {
            return false;
        }
        while let TypeKind::Array { element, .. } = self.module().type_kind(ty) {
            ty = element;
        }
        self.aggregates.all.get(&ty).is_some_and(|aggregate| aggregate.is_precise)
    }

    /// Whether a member or a parameter is of a struct that holds a resource.
    pub(super) fn is_unusable(&self, declaration: &Declaration) -> bool {
        let symbol = self.type_name(declaration).and_then(|name| self.scopes.find(name));
        matches!(symbol, Some(Symbol::UnusableStruct))
    }

    pub(super) fn holds_resource(&mut self, members: List<Declaration>) -> bool {
        self.syntax[members].iter().any(|member| {
            let ty = self.type_name(member).and_then(|name| self.named_type(name));
            matches!(ty, Some(Ty::Opaque(_))) || self.is_unusable(member)
        })
    }

    fn type_name(&self, declaration: &Declaration) -> Option<Name> {
        match self.syntax[declaration.ty?].kind {
            ExprKind::Name(name) => Some(name),
            _ => None,
        }
    }

    fn define_struct(
        &mut self,
        name: Name,
        members: List<Declaration>,
        span: Span,
    ) -> Result<Type> {
        let members = self.members(members, Allowed::STRUCT_MEMBER)?;
        let text = self.text(name);
        let ty = self.add_struct(if text.is_empty() { "Unnamed" } else { text }, &members, span)?;
        self.register(ty, &members, false)?;
        if !text.is_empty() {
            self.declare(name, span, Symbol::Struct(ty))?;
        }
        Ok(ty)
    }
}
