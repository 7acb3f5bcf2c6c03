//! Whether two modules ask the same of the host and of the neighbouring stages.
//!
//! Each must declare what the other uses. What neither uses may come and go.

use std::collections::BTreeSet;

use spv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, StorageClass};

use super::declarations::{Declarations, EntryPoint, ImageType, Kind, Type, Variable};
use super::layout::{Place, Slot};

/// Enough elements of a runtime array to show its stride.
const RUNTIME_LENGTH: u32 = 3;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Fact {
    Buffer { place: Place, class: StorageClass, count: Option<u32> },
    Image { place: Place, ty: ImageType, count: Option<u32>, attachment: Option<u32> },
    Sampler { place: Place, count: Option<u32> },
    Input(Slot),
    Output(Slot),
    BuiltinOutput(BuiltIn),
    Invariant(BuiltIn),
    EarlyFragmentTests,
    WorkgroupSize(Vec<u32>),
    Scalar { place: Place, offset: u32, bytes: u32, is_float: bool },
}

impl Fact {
    /// A replacement may add padding, an invariance, and a position, which it needs to be valid in
    /// other languages.
    fn may_be_added(&self) -> bool {
        matches!(
            self,
            Self::Scalar { .. } | Self::Invariant(_) | Self::BuiltinOutput(BuiltIn::Position)
        )
    }

    /// A combined sampler that is only fetched from needs no sampler.
    fn may_be_lost(&self) -> bool {
        matches!(self, Self::Sampler { .. })
    }
}

#[derive(Default)]
struct Interface {
    declared: BTreeSet<Fact>,
    used: BTreeSet<Fact>,
}

impl Interface {
    fn of(module: &Declarations, entry: &EntryPoint) -> Self {
        let mut interface = Self::default();
        let mentioned = module.mentioned_by(entry);
        let mentioned_ids: BTreeSet<_> = mentioned.iter().map(|&(id, _)| id).collect();
        for variable in &module.variables {
            let is_used = mentioned_ids.contains(&variable.id);
            match variable.class {
                StorageClass::Input | StorageClass::Output
                    if !entry.listed.contains(&variable.id) => {}
                StorageClass::Input => {
                    interface.add(is_used, module.slots(variable).into_iter().map(Fact::Input));
                }
                StorageClass::Output => {
                    // The next stage may declare an output that this one never writes.
                    let is_needed = is_used || entry.model == ExecutionModel::Vertex;
                    interface.add(is_needed, module.slots(variable).into_iter().map(output));
                    for (member, marks) in module.builtins(variable) {
                        let builtin = BuiltIn::from_u32(marks[&Decoration::BuiltIn]).unwrap();
                        let is_written = member.is_none() && is_used
                            || mentioned.contains(&(variable.id, None))
                            || mentioned.contains(&(variable.id, member));
                        interface.add(is_written, [Fact::BuiltinOutput(builtin)]);
                        if marks.contains_key(&Decoration::Invariant) {
                            interface.add(is_written, [Fact::Invariant(builtin)]);
                        }
                    }
                }
                _ => interface.add(is_used, resource_facts(module, variable)),
            }
        }
        if module.has_mode(entry, ExecutionMode::EarlyFragmentTests) {
            interface.add(true, [Fact::EarlyFragmentTests]);
        }
        interface
    }

    fn add(&mut self, is_used: bool, facts: impl IntoIterator<Item = Fact>) {
        for fact in facts {
            if is_used {
                self.used.insert(fact.clone());
            }
            self.declared.insert(fact);
        }
    }
}

/// An integer is never interpolated, whether or not the output says so.
fn output(mut slot: Slot) -> Fact {
    if slot.number.kind != Kind::Float {
        slot.interpolation.clear();
    }
    Fact::Output(slot)
}

fn resource_facts(module: &Declarations, variable: &Variable) -> Vec<Fact> {
    let Some(resource) = module.resource(variable) else { return Vec::new() };
    let (place, count) = (resource.place, resource.count);
    let attachment = module.marks(variable.id).get(&Decoration::InputAttachmentIndex).copied();
    let image = |ty| Fact::Image { place, ty, count, attachment };
    match *module.ty(resource.ty) {
        Type::Image(ty) => vec![image(ty)],
        Type::Sampler => vec![Fact::Sampler { place, count }],
        // There is no sampler in the descriptor of a texel buffer.
        Type::Combined(ty) if ty.dim == spv::Dim::DimBuffer => vec![image(ty)],
        Type::Combined(ty) => vec![image(ty), Fact::Sampler { place, count }],
        _ => {
            let mut facts = vec![Fact::Buffer { place, class: resource.class, count }];
            for (offset, number) in module.scalars(resource.ty, RUNTIME_LENGTH) {
                let is_float = number.kind == Kind::Float;
                facts.push(Fact::Scalar { place, offset, bytes: number.bytes, is_float });
            }
            facts
        }
    }
}

pub fn check_same_interface(original: &Declarations, ours: &Declarations) -> Result<(), String> {
    for entry in &original.entry_points {
        let name = &entry.name;
        let is_same = |other: &&EntryPoint| (&other.name, other.model) == (name, entry.model);
        let Some(our_entry) = ours.entry_points.iter().find(is_same) else {
            return Err(format!("the interface lacks the {:?} entry point `{name}`", entry.model));
        };
        let (mut before, mut after) =
            (Interface::of(original, entry), Interface::of(ours, our_entry));
        if let Some(size) = original.workgroup_size(entry) {
            before.add(true, [Fact::WorkgroupSize(size)]);
            after.add(false, ours.workgroup_size(our_entry).map(Fact::WorkgroupSize));
        }
        let lost = before.used.difference(&after.declared).filter(|fact| !fact.may_be_lost());
        let added = after.used.difference(&before.declared).filter(|fact| !fact.may_be_added());
        let mut changes: Vec<_> = lost.take(3).map(|fact| format!("lacks {fact:?}")).collect();
        changes.extend(added.take(3).map(|fact| format!("adds {fact:?}")));
        if !changes.is_empty() {
            return Err(format!("the interface of `{name}` {}", changes.join(",\n  ")));
        }
    }
    Ok(())
}
