//! Functions and calls.
//!
//! A parameter that is an image or points into a buffer has less in its type than the IR wants:
//! the access and the layout belong to the variable. So such a function is built once for each
//! kind of argument that it gets, which is nearly always once.

use std::ops::Range;

use rustc_hash::FxHashMap;
use shaderpass_runtime::prelude::*;
use smallvec::SmallVec;
use spv::StorageClass;

use super::Reader;
use super::ids::Item;
use super::types::Kind;
use super::words::Operands;
use crate::vulkan::{Built, Passed, Reference};

/// A function as the file has it.
pub struct Definition {
    pub id: u32,
    pub origin: Origin,
    pub result_type: u32,
    /// The type and the id of each.
    pub params: Vec<[u32; 2]>,
    pub blocks: Range<usize>,
    /// The position of its first instance in the queue, once it has one.
    pub first: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Param {
    Value(Type),
    Pointer(Type, Passed),
    Handle(Type),
    Combined([Type; 2]),
}

type Signature = SmallVec<[Param; 2]>;

#[derive(Default)]
pub struct Functions {
    pub definitions: Vec<Definition>,
    /// Those after the first of a definition, by the index of that.
    instances: FxHashMap<(u32, Signature), Function>,
    /// Every instance, oldest first.
    queue: Vec<(u32, Signature, Function)>,
}

impl Functions {
    fn find(&self, key: &(u32, Signature)) -> Option<Function> {
        let (_, signature, first) = &self.queue[self.definitions[key.0 as usize].first?];
        if *signature == key.1 { Some(*first) } else { self.instances.get(key).copied() }
    }
}

impl Reader<'_> {
    pub(super) fn build_functions(&mut self) -> Built<()> {
        let count = self.functions.definitions.len() as u32;
        let mut next = 0;
        // The second round is for those that nothing calls, and so must guess at their arguments.
        for may_guess in [false, true] {
            for index in 0..count {
                let definition = &self.functions.definitions[index as usize];
                self.emit.origin = definition.origin;
                if definition.first.is_none()
                    && let Some(signature) = self.declared_signature(index, may_guess)?
                {
                    self.instance(index, signature)?;
                }
            }
            while let Some((index, signature, function)) = self.functions.queue.get(next).cloned() {
                self.build_function(index, &signature, function)?;
                next += 1;
            }
        }
        self.emit.function = None;
        self.emit.block = self.emit.module.root();
        Ok(())
    }

    fn declared_signature(&mut self, index: u32, may_guess: bool) -> Built<Option<Signature>> {
        use StorageClass::*;
        let mut signature = Signature::new();
        for position in 0..self.functions.definitions[index as usize].params.len() {
            let [ty, _] = self.functions.definitions[index as usize].params[position];
            signature.push(match self.kind(ty)? {
                Kind::Pointer {
                    class: class @ (Function | Private | Input | Output | Workgroup),
                    pointee,
                } => {
                    let space = match class {
                        Function => AddressSpace::Function,
                        Workgroup => AddressSpace::Workgroup,
                        _ => AddressSpace::Private,
                    };
                    let pointee = self.value_type(pointee)?;
                    Param::Pointer(self.emit.module.pointer_type(space, pointee), Passed::PLAIN)
                }
                Kind::Pointer { .. } | Kind::Handle(_) | Kind::Combined(_) if !may_guess => {
                    return Ok(None);
                }
                Kind::Pointer { class: UniformConstant, pointee } => {
                    self.guessed_handle(pointee)?
                }
                Kind::Handle(_) | Kind::Combined(_) => self.guessed_handle(ty)?,
                Kind::Pointer { class, pointee } => {
                    let (ty, layout) = self.buffer_pointer(class, pointee, None, false)?;
                    Param::Pointer(ty, self.emit.passed(layout)?)
                }
                _ => Param::Value(self.value_type(ty)?),
            });
        }
        Ok(Some(signature))
    }

    fn guessed_handle(&mut self, ty: u32) -> Built<Param> {
        let (one, length) = self.one_resource(ty)?;
        let kind = self.kind(one)?;
        let module = &mut self.emit.module;
        let sampler = module.intern_type(TypeKind::Sampler);
        let mut whole = |element| match length {
            Some(length) => module.intern_type(TypeKind::BindingArray { element, length }),
            None => element,
        };
        match kind {
            Kind::Handle(handle) => Ok(Param::Handle(whole(handle))),
            Kind::Combined(image) => Ok(Param::Combined([whole(image), whole(sampler)])),
            _ => self.not_a(one, "an image or a sampler"),
        }
    }

    /// The function for these arguments. If it is new it has its parameters, and its body comes later.
    fn instance(&mut self, index: u32, signature: Signature) -> Built<Function> {
        let key = (index, signature);
        if let Some(known) = self.functions.find(&key) {
            return Ok(known);
        }
        let &Definition { id, origin, result_type, .. } =
            &self.functions.definitions[index as usize];
        let result = match self.kind(result_type)? {
            Kind::Void => None,
            _ => Some(self.value_type(result_type)?),
        };
        // glslang adds the types of the parameters to the name.
        let name = self.name(id);
        let name = name.split('(').next().filter(|name| !name.is_empty()).unwrap_or("function");
        let function = self.emit.module.add_function(name, result);
        self.emit.module.set_function_origin(function, origin);
        for (position, &param) in key.1.iter().enumerate() {
            let [_, id] = self.functions.definitions[index as usize].params[position];
            let name = self.name(id);
            let (Param::Value(ty)
            | Param::Pointer(ty, _)
            | Param::Handle(ty)
            | Param::Combined([ty, _])) = param;
            let value = self.emit.module.add_param(function, &name, ty);
            self.keep_precision(id, value);
            if let Param::Combined([_, sampler]) = param {
                let name = if name.is_empty() { name } else { name + "_sampler" };
                self.emit.module.add_param(function, &name, sampler);
            }
        }
        let Functions { definitions, instances, queue } = &mut self.functions;
        if *definitions[index as usize].first.get_or_insert(queue.len()) != queue.len() {
            instances.insert(key.clone(), function);
        }
        queue.push((index, key.1, function));
        Ok(function)
    }

    fn build_function(&mut self, index: u32, signature: &[Param], function: Function) -> Built<()> {
        let definition = &self.functions.definitions[index as usize];
        let blocks = definition.blocks.clone();
        self.emit.origin = definition.origin;
        if blocks.is_empty() {
            return self.refuse("a function has no body; link the module first");
        }
        self.emit.enter(function);
        self.scope.enter_function(self.emit.block);
        let (params, mut next) = (self.emit.module.params(function), 0);
        for (position, &param) in signature.iter().enumerate() {
            let item = match param {
                Param::Value(_) => Item::Value(params[next]),
                Param::Pointer(_, passed) => {
                    Item::Pointer(Reference::from_parameter(params[next], passed))
                }
                Param::Handle(_) => Item::Handle(params[next]),
                Param::Combined(_) => Item::Combined([params[next], params[next + 1]]),
            };
            next += if matches!(param, Param::Combined(_)) { 2 } else { 1 };
            let [ty, id] = self.functions.definitions[index as usize].params[position];
            self.entry_mut(id)?.ty = ty;
            self.define(id, item, 0)?;
        }
        self.build_body(blocks)
    }

    pub(super) fn entry_function(&mut self, id: u32) -> Built<Function> {
        let Item::Function(index) = self.ids.get(id).item else {
            return self.not_a(id, "a function");
        };
        match self.functions.find(&(index, Signature::new())) {
            Some(function) if self.emit.module.result_type(function).is_none() => Ok(function),
            _ => self.refuse("an entry point has no parameters and no result"),
        }
    }

    pub(super) fn call(&mut self, mut operands: Operands<'_>) -> Built<Option<Value>> {
        let [callee] = operands.take()?;
        let Item::Function(index) = self.ids.get(callee).item else {
            return self.not_a(callee, "a function");
        };
        if operands.words.len() != self.functions.definitions[index as usize].params.len() {
            return self.refuse("the call does not have an argument for each parameter");
        }
        let mut signature = Signature::new();
        let mut args = SmallVec::<[Value; 8]>::new();
        for (position, &id) in operands.words.iter().enumerate() {
            let (param, value) = match self.item(id)? {
                Item::Value(value) => {
                    let [ty, _] = self.functions.definitions[index as usize].params[position];
                    (Param::Value(self.value_type(ty)?), value)
                }
                Item::Handle(handle) => (Param::Handle(self.emit.ty(handle)), handle),
                Item::Combined([image, sampler]) => {
                    args.push(image);
                    (Param::Combined([self.emit.ty(image), self.emit.ty(sampler)]), sampler)
                }
                Item::Pointer(reference) => match reference.as_argument() {
                    Some((pointer, passed)) => {
                        (Param::Pointer(self.emit.ty(pointer), passed), pointer)
                    }
                    None => {
                        return self
                            .refuse("a pointer to this part of a buffer cannot be an argument");
                    }
                },
                _ => return self.not_a(id, "an argument"),
            };
            signature.push(param);
            args.push(value);
        }
        let function = self.instance(index, signature)?;
        Ok(self.emit.call(function, &args))
    }
}
