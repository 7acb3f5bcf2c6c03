//! Local variables, pointers, loads and stores.

use shaderpass_runtime::prelude::*;
use spv::{MemoryAccess, Op as Spv, StorageClass};

use super::Reader;
use super::ids::Item;
use super::types::Kind;
use super::words::{Instruction, Operands};
use crate::vulkan::{Built, Reference};

impl Reader<'_> {
    pub(super) fn local_variable(&mut self, inst: Instruction<'_>) -> Built<()> {
        let (id, class, pointee, initializer) = self.variable_parts(inst.operands())?;
        if class != StorageClass::Function {
            return self.refuse(format!("a variable of a function cannot be in `{class:?}`"));
        }
        let ty = self.value_type(pointee)?;
        let var = self.emit.var(&self.name(id), ty, initializer);
        self.keep_precision(id, var);
        self.define(id, Item::Pointer(Reference::plain(var)), inst.at)
    }

    pub(super) fn access_chain(&mut self, mut operands: Operands<'_>) -> Built<Item> {
        let [id] = operands.take()?;
        if let (Some(whole), &[index]) = (self.plain_pointer(id), operands.words) {
            let index = self.value(index)?;
            return Ok(Item::Pointer(Reference::plain(self.emit.access(whole, index))));
        }
        let (base, path) = (self.item(id)?, self.value_list(operands.words)?);
        Ok(match base {
            Item::Pointer(whole) => Item::Pointer(self.emit.index_all(whole, &path)?),
            Item::Handle(array) => Item::Handle(self.emit.access_all(array, &path)),
            Item::Combined(arrays) => {
                Item::Combined(arrays.map(|array| self.emit.access_all(array, &path)))
            }
            _ => return self.not_a(id, "a pointer"),
        })
    }

    pub(super) fn load(&mut self, ty: u32, mut operands: Operands<'_>) -> Built<Item> {
        let [id] = operands.take()?;
        match self.item(id)? {
            Item::Pointer(from) => {
                self.memory_operands(from, &mut operands)?;
                operands.all::<0>()?;
                let ty = self.value_type(ty)?;
                self.read(from, ty).map(Item::Value)
            }
            // A descriptor never changes, so no operand on the order of memory can matter.
            handle @ (Item::Handle(_) | Item::Combined(_)) => Ok(handle),
            _ => self.not_a(id, "a pointer that can be loaded"),
        }
    }

    fn read(&mut self, from: Reference, ty: Type) -> Built<Value> {
        let before = self.emit.module.last_inst(self.emit.block);
        let value = self.emit.read(from, ty)?;
        self.spend_since(before)?;
        Ok(value)
    }

    /// A copy between layouts may take many instructions.
    #[inline]
    fn spend_since(&mut self, before: Option<Inst>) -> Built<()> {
        let Some(last) = self.emit.module.last_inst(self.emit.block) else { return Ok(()) };
        let built = last.index().saturating_sub(before.map_or(last.index(), Id::index));
        if built > 64 { self.spend(built) } else { Ok(()) }
    }

    /// An `OpStore` or an `OpCopyMemory`.
    pub(super) fn store(&mut self, mut operands: Operands<'_>) -> Built<()> {
        let [to, source] = operands.take()?;
        let to = self.reference(to)?;

        let first_operands = operands;
        self.memory_operands(to, &mut operands)?;
        let value = if operands.op == Spv::Store {
            self.value(source)?
        } else {
            // One set of operands is for both sides.
            if operands.words.is_empty() {
                operands = first_operands;
            }
            let from = self.reference(source)?;
            self.memory_operands(from, &mut operands)?;
            let ty = self.pointee_type(source)?;
            self.read(from, ty)?
        };
        operands.all::<0>()?;
        let before = self.emit.module.last_inst(self.emit.block);
        self.emit.write(to, value)?;
        self.spend_since(before)
    }

    /// The type that the file gives to what a pointer points to.
    fn pointee_type(&mut self, pointer: u32) -> Built<Type> {
        let ty = self.ids.get(pointer).ty;
        match self.kind(ty)? {
            Kind::Pointer { pointee, .. } => self.value_type(pointee),
            _ => self.not_a(pointer, "a pointer"),
        }
    }

    #[inline]
    fn memory_operands(&mut self, place: Reference, operands: &mut Operands<'_>) -> Built<()> {
        let Some(bits) = operands.optional() else { return Ok(()) };
        let mask = MemoryAccess::from_bits_retain(bits);
        let scoped = MemoryAccess::MAKE_POINTER_AVAILABLE | MemoryAccess::MAKE_POINTER_VISIBLE;
        let shared = scoped | MemoryAccess::NON_PRIVATE_POINTER;
        // The last two are hints.
        let unknown = mask
            - shared
            - MemoryAccess::VOLATILE
            - MemoryAccess::ALIGNED
            - MemoryAccess::NONTEMPORAL;
        if !unknown.is_empty() {
            return self.unsupported("memory operand", Some(unknown), bits);
        }
        // An alignment, and scopes, which a coherent buffer covers all of.
        for _ in (mask & (scoped | MemoryAccess::ALIGNED)).iter() {
            operands.take::<1>()?;
        }
        self.strengthen(
            self.emit.root_of(place),
            mask.intersects(shared),
            mask.contains(MemoryAccess::VOLATILE),
        )
    }

    /// What the Vulkan memory model says of one access, the IR says of the whole resource.
    pub(super) fn strengthen(
        &mut self,
        root: Value,
        is_coherent: bool,
        is_volatile: bool,
    ) -> Built<()> {
        let module = &mut self.emit.module;
        if !(is_coherent || is_volatile) || !is_device_memory(module, root) {
            return Ok(());
        }
        // A parameter may be any of them.
        let resources = if module.is_global(root) { vec![root] } else { module.globals() };
        for &var in &resources {
            if is_device_memory(module, var) {
                module.edit_attributes(var, |attributes| {
                    attributes.coherent |= is_coherent;
                    attributes.volatile |= is_volatile;
                });
            }
        }
        self.spend(resources.len())
    }

    pub(super) fn runtime_length(&mut self, operands: Operands<'_>) -> Built<Value> {
        let [block, member] = operands.all()?;
        let (whole, member) = (self.reference(block)?, self.emit.u32(member));
        match self.emit.index(whole, member)?.pointer() {
            Some(array) => Ok(self.emit.builtin(BuiltinFn::ArrayLength, &[array])),
            None => self.refuse("the member is not a runtime array"),
        }
    }
}

fn is_device_memory(module: &Module, value: Value) -> bool {
    match module.type_kind(module.resource_type(module.ty(value))) {
        TypeKind::Pointer(to) => to.space == AddressSpace::Storage,
        TypeKind::Texture(texture) => matches!(texture.class, TextureClass::Storage(..)),
        _ => false,
    }
}
