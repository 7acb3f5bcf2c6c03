//! Module-scope variables.

use shaderpass_runtime::prelude::*;
use spv::StorageClass;

use super::Reader;
use super::annotations::Decorations;
use super::ids::Item;
use super::types::Kind;
use super::words::Operands;
use crate::vulkan::{Built, Layout, Marks, Reference, Varying};

impl Reader<'_> {
    /// The id of an `OpVariable`, its storage class, the type that it holds, and its initializer.
    pub(super) fn variable_parts(
        &mut self,
        mut operands: Operands<'_>,
    ) -> Built<(u32, StorageClass, u32, Option<Value>)> {
        let [pointer, id, number] = operands.take()?;
        let Kind::Pointer { class, pointee } = self.kind(pointer)? else {
            return self.not_a(pointer, "a pointer type");
        };
        if class as u32 != number {
            return self.refuse("the variable's storage class is not that of its type");
        }
        self.entry_mut(id)?.ty = pointer;
        let initializer = match operands.words {
            [] => None,
            _ => Some(self.value(operands.all::<1>()?[0])?),
        };
        Ok((id, class, pointee, initializer))
    }

    #[inline(never)]
    pub(super) fn global_variable(&mut self, operands: Operands<'_>) -> Built<()> {
        use StorageClass::*;
        let (id, class, pointee, mut initializer) = self.variable_parts(operands)?;
        // The IR's variables start as zero anyway.
        initializer.take_if(|&mut value| class != Output && self.emit.module.is_zero(value));
        if initializer.is_some() && !matches!(class, Private | Output) {
            return self.refuse(format!("a `{class:?}` variable cannot have this initializer"));
        }
        let item = match class {
            UniformConstant => self.handle_variable(id, pointee)?,
            Uniform | StorageBuffer | PushConstant => self.buffer_variable(id, class, pointee)?,
            Workgroup if self.annotations.of(pointee).is_block => {
                return self.refuse("workgroup memory with an explicit layout is not supported");
            }
            Workgroup | Private | Input | Output => {
                let space = if class == Workgroup {
                    AddressSpace::Workgroup
                } else {
                    AddressSpace::Private
                };
                let ty = self.value_type(pointee)?;
                let ty = self.emit.module.pointer_type(space, ty);
                let var = self.emit.global(&self.name(id), ty, initializer);
                if matches!(class, Input | Output) {
                    self.note_varying(id, var, pointee, class == Output)?;
                } else {
                    self.keep_precision(id, var);
                }
                Item::Pointer(Reference::plain(var))
            }
            _ => return self.refuse(format!("a module-scope variable cannot be in `{class:?}`")),
        };
        self.declare(id, item)
    }

    pub(super) fn keep_precision(&mut self, id: u32, value: Value) {
        if self.ids.get(id).marks.relaxed {
            self.emit.mark(value, Marks { precise: false, relaxed: true });
        }
    }

    fn note_varying(&mut self, id: u32, var: Value, mut ty: u32, is_output: bool) -> Built<()> {
        let own = self.annotations.of(id);
        if own.is_workgroup_size {
            return self.refuse("the builtin `WorkgroupSize` must be a constant");
        }
        let mut io = own.io;
        io.relaxed_precision = self.ids.get(id).marks.relaxed;
        while let Kind::Array { element, .. } = self.kind(ty)? {
            ty = element;
        }
        let mut members = Vec::new();
        if let Kind::Struct { count, .. } = self.kind(ty)? {
            self.spend(count as usize)?;
            for index in 0..count {
                members.push(self.annotations.of_member(ty, index).io);
            }
        }
        self.interface.varyings.insert(id, Varying { var, is_output, io, members });
        Ok(())
    }

    /// The type of one resource, and the length if there is an array of them.
    pub(super) fn one_resource(&self, ty: u32) -> Built<(u32, Option<ArrayLength>)> {
        let Kind::Array { element, length } = self.kind(ty)? else { return Ok((ty, None)) };
        if let Kind::Array { .. } = self.kind(element)? {
            return self.refuse("arrays of arrays of resources are not supported");
        }
        Ok((element, Some(length)))
    }

    fn resource_attributes(&self, own: Decorations) -> Built<Attributes> {
        let (Some(group), Some(binding)) = (own.set, own.binding) else {
            return self.refuse("a resource needs a `DescriptorSet` and a `Binding`");
        };
        let mut attributes = Attributes::default();
        attributes.binding = Some(Binding { group, binding });
        attributes.input_attachment = own.attachment;
        attributes.aliased = own.is_aliased;
        Ok(attributes)
    }

    fn handle_variable(&mut self, id: u32, pointee: u32) -> Built<Item> {
        let (own, name) = (*self.annotations.of(id), self.name(id));
        let (one, length) = self.one_resource(pointee)?;
        let mut ty = match self.kind(one)? {
            Kind::Handle(ty) | Kind::Combined(ty) => ty,
            _ => {
                return self.refuse("a uniform outside a block is for OpenGL, and Vulkan has none");
            }
        };
        let mut attributes = self.resource_attributes(own)?;
        let mut has_sampler = matches!(self.kind(one)?, Kind::Combined(_));
        if let TypeKind::Texture(mut texture) = self.emit.module.type_kind(ty) {
            // A texel buffer's descriptor has no sampler, even where its type does.
            has_sampler &= texture.dimension != Dimension::Buffer;
            if let TextureClass::Storage(format, _) = texture.class {
                texture.class = TextureClass::Storage(format, self.image_access(own, format));
                ty = self.emit.module.intern_type(TypeKind::Texture(texture));
                attributes.coherent = own.is_coherent;
                attributes.volatile = own.is_volatile;
            }
        }
        if has_sampler {
            return Ok(Item::Combined(self.emit.combined_sampler(&name, ty, length, attributes)));
        }
        Ok(Item::Handle(self.emit.handle(&name, ty, length, attributes)))
    }

    /// Reading and writing without a format are two device features, so the image is declared with
    /// only the one that the file asks for.
    fn image_access(&self, own: Decorations, format: TexelFormat) -> AccessMode {
        let asked = (self.interface.reads_unformatted, self.interface.writes_unformatted);
        if own.is_read_only {
            AccessMode::Read
        } else if own.is_write_only || format.is_unknown() && asked == (false, true) {
            AccessMode::Write
        } else if format.is_unknown() && asked == (true, false) {
            AccessMode::Read
        } else {
            AccessMode::ReadWrite
        }
    }

    /// The type of a pointer to a buffer's contents, or to an array of buffers, and their layout.
    pub(super) fn buffer_pointer(
        &mut self,
        class: StorageClass,
        block: u32,
        length: Option<ArrayLength>,
        is_read_only: bool,
    ) -> Built<(Type, Layout)> {
        let layout = self.layout(block, (None, false))?;
        let mut pointee = self.emit.memory_type(layout)?;
        if let Some(length) = length {
            pointee =
                self.emit.module.intern_type(TypeKind::BindingArray { element: pointee, length });
        }
        let space = match class {
            StorageClass::PushConstant => AddressSpace::Immediate,
            StorageClass::Uniform if !self.annotations.of(block).is_buffer_block => {
                AddressSpace::Uniform
            }
            _ => AddressSpace::Storage,
        };
        let is_written = space == AddressSpace::Storage && !is_read_only;
        let access = if is_written { AccessMode::ReadWrite } else { AccessMode::Read };
        Ok((
            self.emit.module.intern_type(TypeKind::Pointer(Pointer { space, pointee, access })),
            layout,
        ))
    }

    fn buffer_variable(&mut self, id: u32, class: StorageClass, pointee: u32) -> Built<Item> {
        let own = *self.annotations.of(id);
        let (block, length) = self.one_resource(pointee)?;
        let declared = *self.declared(block)?;
        let Kind::Struct { count, .. } = declared.kind else {
            return self.not_a(block, "a struct");
        };
        self.spend(count as usize)?;
        let member = |index| self.annotations.of_member(block, index);
        let is_read_only = own.is_read_only || (0..count).all(|index| member(index).is_read_only);
        let (ty, layout) = self.buffer_pointer(class, block, length, is_read_only)?;
        let var = self.emit.global(&self.name(id), ty, None);
        if class != StorageClass::PushConstant {
            let mut attributes = self.resource_attributes(own)?;
            if self.emit.module.target(var).is_some_and(|to| to.space == AddressSpace::Storage) {
                attributes.coherent = own.is_coherent || declared.is_coherent;
                attributes.volatile = own.is_volatile || declared.is_volatile;
            }
            self.emit.module.edit_attributes(var, |it| *it = attributes);
        }
        Ok(Item::Pointer(self.emit.buffer(var, layout)?))
    }
}
