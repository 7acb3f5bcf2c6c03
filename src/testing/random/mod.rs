//! Random valid modules.

mod expressions;
mod statements;

use std::cell::{Cell, RefCell};

use crate::ir::*;

const MAT2: Type = Type::matrix(Scalar::F32, 2, 2);

/// A valid module that depends only on the seed and on the version of shaderpass.
///
/// It has an entry point for each stage, helpers that take matrices, structs and pointers, every
/// kind of control flow, buffers, a texture, an override and workgroup memory. Every loop ends.
///
/// ```
/// let module = shaderpass::testing::random_module(7);
/// module.validate()?;
/// assert_eq!(module.entry_points().len(), 3);
/// # Ok::<(), shaderpass::Diagnostic>(())
/// ```
pub fn random_module(seed: u64) -> Module {
    let mut module = Module::new();
    let root = module.root();
    let b = module.at_end(root);
    let list = b.array_type(Type::U32, 3);
    let members = [("weight", Type::F32), ("list", list), ("turn", MAT2)];
    let item = b.add_struct("Item", members.map(|(name, ty)| Member::new(name, ty)));
    let types = vec![
        Type::F32,
        Type::U32,
        Type::I32,
        Type::BOOL,
        Type::VEC2F,
        Type::VEC4F,
        Type::VEC3U,
        MAT2,
        list,
        item,
    ];
    let scope = RefCell::default();
    let helpers = RefCell::default();
    Generator { b, state: Cell::new(seed), types, scope, helpers }.module(item);
    module
}

struct Generator<'m> {
    b: Builder<'m>,
    state: Cell<u64>,
    /// The types that values are made of.
    types: Vec<Type>,
    /// The values and the pointers that can be used here.
    scope: RefCell<Vec<Value>>,
    helpers: RefCell<Vec<Function>>,
}

impl Generator<'_> {
    fn below(&self, bound: usize) -> usize {
        let state =
            self.state.get().wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        self.state.set(state);
        ((state ^ state >> 29) >> 24) as u32 as usize % bound.max(1)
    }

    fn pick<T: Copy>(&self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn offer(&self, value: Value) -> Value {
        self.scope.borrow_mut().push(value);
        value
    }

    /// What `build` offers is gone afterwards.
    fn scoped(&self, build: impl FnOnce()) {
        let mark = self.scope.borrow().len();
        build();
        self.scope.borrow_mut().truncate(mark);
    }

    fn function(&self, name: &str, result: Option<Type>, build: impl FnOnce(Function)) -> Function {
        let function = self.b.add_function(name, result);
        self.b.at(Position::Start(self.b.body(function)), || self.scoped(|| build(function)));
        function
    }

    fn input(&self, entry: Function, name: &str, ty: Type, io: impl Into<Io>) -> Value {
        let param = self.b.add_param(entry, name, ty);
        self.b.set_io(param, io.into());
        param
    }

    fn module(&self, item: Type) {
        let b = &self.b;
        self.offer(b.named("gain", b.value(Op::Override, &[b.operand(1.5)], Some(Type::F32))));
        let members = [
            ("tint", Type::VEC4F),
            ("turn", MAT2),
            ("steps", b.array_type(Type::VEC3U, 2)),
            ("bias", Type::I32),
        ];
        let settings = b.add_struct("Settings", members.map(|(name, ty)| Member::new(name, ty)));
        self.offer(b.add_resource("settings", 0, b.pointer_type(AddressSpace::Uniform, settings)));
        self.offer(b.add_resource(
            "items",
            0,
            b.pointer_type(AddressSpace::Storage, b.array_type(item, ArrayLength::Runtime)),
        ));
        for ty in [item, self.pick(&self.types), self.pick(&self.types)] {
            let var = self.offer(b.add_global("state", AddressSpace::Private, ty));
            if let Some(def) = b.def(var) {
                b.push_operand(def, self.constant(ty));
            }
        }
        for _ in 0..2 + self.below(3) {
            let helper = self.helper();
            self.helpers.borrow_mut().push(helper);
        }
        let results = b.add_resource("results", 1, b.array_type(item, 9));
        self.compute(results);
        self.stages(results);
    }

    fn helper(&self) -> Function {
        let (b, result) = (&self.b, self.pick(&self.types));
        self.function("helper", Some(result), |function| {
            for _ in 0..1 + self.below(3) {
                self.offer(b.add_param(function, "x", self.pick(&self.types)));
            }
            if self.below(2) == 0 {
                self.offer(b.add_param(
                    function,
                    "p",
                    b.pointer_type(AddressSpace::Function, self.pick(&self.types)),
                ));
            }
            self.body(Some(result));
            b.return_value(self.value(result, 2));
        })
    }

    /// It keeps its workgroup id in a private variable, as one that was read from SPIR-V does.
    fn compute(&self, results: Value) {
        let b = &self.b;
        let group = b.add_global("group", AddressSpace::Private, Type::VEC3U);
        let tile = b.add_global("tile", AddressSpace::Workgroup, b.array_type(Type::U32, 4));
        let total = b.add_resource("total", 1, b.atomic_type(Scalar::U32));
        let first = self.function("first_slot", Some(Type::U32), |_| {
            b.return_value(b.mul(b.load(b.access(group, [0])), 4))
        });
        let entry = self.function("main", None, |entry| {
            b.store(group, self.input(entry, "id", Type::VEC3U, Builtin::WorkgroupId));
            let lane =
                self.offer(self.input(entry, "lane", Type::U32, Builtin::LocalInvocationIndex));
            b.store(b.access(tile, [lane]), self.value(Type::U32, 2));
            b.workgroup_barrier();
            self.offer(b.load(b.access(tile, [b.xor(lane, 1)])));
            self.body(None);
            let slot = b.access(results, [b.and(b.add(b.call(first, [0; 0]), lane), 7)]);
            self.store_to(slot);
            b.atomic_add(total, self.value(Type::U32, 2));
            b.return_void();
        });
        b.set_stage(entry, Some(Stage::Compute));
        b.set_workgroup_size(entry, Some([4_u32, 1, 1].map(|extent| b.operand(extent))));
    }

    fn stages(&self, results: Value) {
        let b = &self.b;
        let varyings = [
            Member::new("position", Type::VEC4F).with_io(Builtin::Position.into()),
            Member::new("shade", Type::F32).with_io(Io::location(0)),
            Member::new("uv", Type::VEC2F).with_io(Io::location(1)),
        ];
        let varyings = b.add_struct("Varyings", varyings);
        let vertex = self.function("place", Some(varyings), |entry| {
            self.offer(self.input(entry, "index", Type::U32, Builtin::VertexIndex));
            self.offer(self.input(entry, "corner", Type::VEC4F, Io::location(0)));
            self.body(Some(varyings));
            b.return_value(self.value(varyings, 3));
        });
        b.set_stage(vertex, Some(Stage::Vertex));

        let colours = Texture::new(Dimension::D2, TextureClass::Sampled(Scalar::F32));
        let texture = b.add_resource("colours", 0, b.intern_type(TypeKind::Texture(colours)));
        let sampler = b.add_resource("filtering", 0, b.intern_type(TypeKind::Sampler));
        let fragment = self.function("paint", Some(Type::VEC4F), |entry| {
            let uv = self.offer(self.input(entry, "uv", Type::VEC2F, Io::location(1)));
            b.if_then(b.gt(self.value(Type::F32, 1), 1.75), || b.discard());
            let colour = self.offer(b.texture_sample([
                texture,
                sampler,
                b.add(uv, self.value(Type::VEC2F, 1)),
            ]));
            self.offer(b.dpdx(self.value(Type::F32, 1)));
            self.body(Some(Type::VEC4F));
            self.store_to(b.access(results, [8]));
            b.return_value(b.add(colour, self.value(Type::VEC4F, 2)));
        });
        b.set_result(fragment, Some(Type::VEC4F), Io::location(0));
        b.set_stage(fragment, Some(Stage::Fragment));
    }
}
