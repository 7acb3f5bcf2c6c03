//! Uniform buffers, storage buffers and push constants, and where their members lie.

use rustc_hash::FxHashMap;
use shaderpass_runtime::prelude::{
    AccessMode, AddressSpace, ArrayLength, Attributes, Op, Pointer, Type, TypeKind,
};

use super::places::{Place, Rights};
use super::qualifiers::{Allowed, Key, Packing, Qualifiers, Storage};
use super::symbols::Symbol;
use super::types::Member;
use super::{Lowerer, Operand};
use crate::glsl::read::fault::{Fault, Result, Span, refuse};
use crate::glsl::read::names::Name;
use crate::glsl::read::resolve::types::Precision;
use crate::glsl::read::syntax::{Declaration, Declarator, List};
use crate::vulkan::{Field, Layout, Shape};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Rules {
    packing: Packing,
    /// Whether the shader names the packing. glslang heeds `align` only then.
    is_stated: bool,
    is_row_major: bool,
}

impl Rules {
    fn implied(packing: Packing) -> Self {
        Self { packing, is_stated: false, is_row_major: false }
    }

    fn with(self, qualifiers: &Qualifiers) -> Self {
        Self {
            packing: qualifiers.packing.unwrap_or(self.packing),
            is_stated: self.is_stated || qualifiers.packing.is_some(),
            is_row_major: qualifiers.is_row_major.unwrap_or(self.is_row_major),
        }
    }

    /// The alignment of an array, a matrix or a struct whose parts have this one.
    fn outer_align(self, align: u32) -> u32 {
        if self.packing == Packing::Std140 { align.max(16) } else { align }
    }

    /// The size and the alignment of a vector.
    fn of_lanes(self, scalar_size: u32, lanes: u32) -> (u32, u32) {
        let aligned_lanes =
            if self.packing == Packing::Scalar { 1 } else { lanes.next_power_of_two() };
        (scalar_size * lanes, scalar_size * aligned_lanes)
    }
}

#[derive(Clone, Copy)]
struct Measured {
    layout: Layout,
    /// It saturates.
    size: u32,
    align: u32,
}

pub struct Buffers {
    uniform_rules: Rules,
    storage_rules: Rules,
    measured: FxHashMap<(Type, Rules), Measured>,
    push_constants: Option<Span>,
}

impl Default for Buffers {
    fn default() -> Self {
        Self {
            uniform_rules: Rules::implied(Packing::Std140),
            storage_rules: Rules::implied(Packing::Std430),
            measured: FxHashMap::default(),
            push_constants: None,
        }
    }
}

fn round_up(offset: u32, align: u32) -> u32 {
    offset.checked_next_multiple_of(align).unwrap_or(u32::MAX)
}

impl Lowerer<'_> {
    /// `layout(std430) uniform;`.
    pub(super) fn set_buffer_defaults(&mut self, qualifiers: &Qualifiers) -> Result<()> {
        self.check_qualifiers(qualifiers, Allowed::BUFFER_DEFAULTS)?;
        if qualifiers.number(Key::Align).is_some() {
            refuse!(self.here(), "`align` does not apply to all buffers");
        }
        let buffers = &mut self.buffers;
        let is_uniform = qualifiers.storage == Some(Storage::Uniform);
        let rules =
            if is_uniform { &mut buffers.uniform_rules } else { &mut buffers.storage_rules };
        *rules = rules.with(qualifiers);
        Ok(())
    }

    pub(super) fn buffer_block(
        &mut self,
        name: Name,
        members: List<Declaration>,
        instance: Option<&Declarator>,
        qualifiers: &Qualifiers,
        span: Span,
    ) -> Result<()> {
        self.check_qualifiers(qualifiers, Allowed::BUFFER)?;
        let mut members = self.members(members, Allowed::BUFFER_MEMBER)?;
        self.at(span);
        let (space, rules, mut attributes) = self.buffer_kind(name, qualifiers)?;
        let is_storage = space == AddressSpace::Storage;
        let sized = members.len() - usize::from(is_storage);
        for (member, _) in &mut members[..sized] {
            self.at(member.span);
            member.ty = self.with_implied_length(member.name, member.ty)?;
        }
        let layout = self.block_layout(name, &members, qualifiers, rules, span)?;
        let block = self.emit.memory_type(layout)?;
        self.register(block, &members, true)?;
        let mut all = members.iter().map(|(_, own)| own).chain([qualifiers]);
        let is_readonly = qualifiers.is_readonly || members.iter().all(|(_, own)| own.is_readonly);
        if is_storage {
            attributes.volatile = all.clone().any(|it| it.is_volatile);
            attributes.coherent = attributes.volatile || all.any(|it| it.is_coherent);
        }
        let access =
            if is_storage && !is_readonly { AccessMode::ReadWrite } else { AccessMode::Read };
        let ty = self.instance_type(block, instance, space)?;
        let pointer =
            self.emit.module.intern_type(TypeKind::Pointer(Pointer { space, pointee: ty, access }));
        self.at(instance.map_or(span, |instance| instance.span));
        let var = self.emit.global(instance.map_or("", |it| self.text(it.name)), pointer, None);
        self.emit.module.edit_attributes(var, |own| *own = attributes);
        if qualifiers.is_precise || self.has_precise_member(block) {
            self.precise.push(var);
        }
        let rights = if is_storage { qualifiers.rights() } else { Rights::Uniform };
        let reference = self.emit.buffer(var, layout)?;
        self.declare_block(
            Place { reference, ty, swizzle: None, precision: Precision::Any, rights },
            instance,
        )
    }

    /// Declares the instance of a block or, if it has none, its members.
    pub(super) fn declare_block(
        &mut self,
        place: Place,
        instance: Option<&Declarator>,
    ) -> Result<()> {
        if let Some(instance) = instance {
            return self.declare(
                instance.name,
                instance.span,
                Symbol::Variable(Operand::Place(place)),
            );
        }
        for index in 0..self.aggregates.members(place.ty).len() {
            let Member { name, span, .. } = self.aggregates.members(place.ty)[index];
            self.declare(name, span, Symbol::Member(place, index as u32))?;
        }
        Ok(())
    }

    fn buffer_kind(
        &mut self,
        name: Name,
        qualifiers: &Qualifiers,
    ) -> Result<(AddressSpace, Rules, Attributes)> {
        let span = self.here();
        let is_uniform = qualifiers.storage == Some(Storage::Uniform);
        if !qualifiers.is_push_constant {
            let attributes = self.bound(self.text(name), qualifiers)?;
            return Ok(if is_uniform {
                (AddressSpace::Uniform, self.buffers.uniform_rules.with(qualifiers), attributes)
            } else {
                (AddressSpace::Storage, self.buffers.storage_rules.with(qualifiers), attributes)
            });
        }
        if !is_uniform || qualifiers.number(Key::Binding).or(qualifiers.number(Key::Set)).is_some()
        {
            refuse!(span, "push constants are a `uniform` block without a set or a binding");
        }
        if let Some(first) = self.buffers.push_constants.replace(span) {
            let fault = Fault::new(span, "a shader has at most one block of push constants");
            return Err(fault.and(first, "the first is here"));
        }
        let rules =
            Rules { packing: Packing::Std430, is_stated: true, ..self.buffers.uniform_rules };
        Ok((AddressSpace::Immediate, rules.with(qualifiers), Attributes::default()))
    }

    fn instance_type(
        &mut self,
        block: Type,
        instance: Option<&Declarator>,
        space: AddressSpace,
    ) -> Result<Type> {
        let Some(instance) = instance else { return Ok(block) };
        let length = match self.syntax[instance.lengths] {
            [] => return Ok(block),
            _ if space == AddressSpace::Immediate => {
                refuse!(instance.span, "push constants cannot be an array")
            }
            [length] => match self.array_length(length)? {
                ArrayLength::Runtime => self.implied.length(instance.name, true),
                length => length,
            },
            _ => refuse!(instance.span, "Vulkan has no arrays of arrays of resources"),
        };
        Ok(self.emit.module.intern_type(TypeKind::BindingArray { element: block, length }))
    }

    fn block_layout(
        &mut self,
        name: Name,
        members: &[(Member, Qualifiers)],
        block: &Qualifiers,
        rules: Rules,
        span: Span,
    ) -> Result<Layout> {
        let mut fields = Vec::with_capacity(members.len());
        let mut end = 0;
        for (member, own) in members {
            self.at(member.span);
            if own.packing.is_some() {
                refuse!(member.span, "only a whole block has `std140`, `std430` or `scalar`");
            }
            if let TypeKind::Array { element, .. } = self.module().type_kind(member.ty) {
                self.check_sized(element, member.span)?;
            }
            let Measured { layout, size, align } = self.measure(member.ty, rules.with(own))?;
            let given = own.number(Key::Offset);
            if given.is_some_and(|offset| offset % align != 0) {
                refuse!(
                    member.span,
                    "the offset must be a multiple of {align}, the member's alignment"
                );
            }
            let mut least = own.number(Key::Align).or(block.number(Key::Align)).unwrap_or(1);
            if !least.is_power_of_two() {
                refuse!(member.span, "`align` must be a power of two");
            }
            if least > align && !rules.is_stated {
                let fault = Fault::new(member.span, "`align` has no effect here, as in glslang");
                self.warnings.push(fault.note("give the block `std140`, `std430` or `scalar`"));
                least = 1;
            }
            let offset = round_up(given.unwrap_or(end), align.max(least));
            end = offset.saturating_add(size);
            if end == u32::MAX {
                refuse!(member.span, "the block is larger than the limit of 4 GiB");
            }
            fields.push(Field { name: self.text(member.name).into(), layout, offset });
        }
        self.at(span);
        let name = self.text(name).into();
        Ok(self.emit.layout(Shape::Struct {
            name,
            fields: fields.into(),
            like: None,
            origin: span.origin(),
        })?)
    }

    fn measure(&mut self, ty: Type, rules: Rules) -> Result<Measured> {
        if let Some(&known) = self.buffers.measured.get(&(ty, rules)) {
            return Ok(known);
        }
        let (shape, size, align) = self.descend(|this| this.shape(ty, rules))?;
        let measured = Measured { layout: self.emit.layout(shape)?, size, align };
        self.buffers.measured.insert((ty, rules), measured);
        Ok(measured)
    }

    /// With its size and its alignment.
    fn shape(&mut self, ty: Type, rules: Rules) -> Result<(Shape, u32, u32)> {
        if let Some((scalar, lanes)) = ty.as_lanes() {
            let (size, align) = rules.of_lanes(scalar.size(), lanes);
            return Ok((Shape::Lanes(ty), size, align));
        }
        Ok(match self.module().type_kind(ty) {
            TypeKind::Matrix(scalar, columns, rows) => {
                let is_row_major = rules.is_row_major;
                let (vectors, lanes) = if is_row_major { (rows, columns) } else { (columns, rows) };
                let (size, align) = rules.of_lanes(scalar.size(), lanes);
                let align = rules.outer_align(align);
                let stride = round_up(size, align);
                (Shape::Matrix { ty, stride, is_row_major }, stride * vectors, align)
            }
            TypeKind::Array { element, length, .. } => {
                let element = self.measure(element, rules)?;
                let align = rules.outer_align(element.align);
                let stride = round_up(element.size, align);
                let last = if rules.packing == Packing::Scalar { element.size } else { stride };
                let size =
                    stride.saturating_mul(self.count_for_layout(length) - 1).saturating_add(last);
                (Shape::Array { element: element.layout, length, stride }, size, align)
            }
            TypeKind::Struct => self.struct_shape(ty, rules)?,
            _ => refuse!(self.here(), "a buffer cannot hold {}", self.a(ty)),
        })
    }

    /// What follows an array stays where it is when the length is specialized. glslang puts it after
    /// the default length of a specialization constant, and after one element if that is computed.
    fn count_for_layout(&self, length: ArrayLength) -> u32 {
        let module = self.module();
        let count = match length {
            ArrayLength::Fixed(count) => Some(count),
            ArrayLength::Override(value) => {
                let def = module.def(value).filter(|&def| module.op(def) == Op::Override);
                def.and_then(|def| module.as_index(*module.operands(def).first()?))
            }
            _ => None,
        };
        count.unwrap_or(1).max(1)
    }

    fn struct_shape(&mut self, ty: Type, rules: Rules) -> Result<(Shape, u32, u32)> {
        let mut fields = Vec::new();
        let (mut end, mut align) = (0, rules.outer_align(1));
        for member in self.aggregates.members(ty).to_vec() {
            let measured = self.measure(member.ty, rules)?;
            let offset = round_up(end, measured.align);
            end = offset.saturating_add(measured.size);
            align = align.max(measured.align);
            fields.push(Field {
                name: self.text(member.name).into(),
                layout: measured.layout,
                offset,
            });
        }
        let size = if rules.packing == Packing::Scalar { end } else { round_up(end, align) };
        let name = self.module().struct_name(ty).unwrap_or_default().into();
        let origin = self.module().struct_origin(ty);
        Ok((Shape::Struct { name, fields: fields.into(), like: Some(ty), origin }, size, align))
    }
}
