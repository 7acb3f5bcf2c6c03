//! Barriers and fences, each as those of the IR that are at least as strong.

use shaderpass_runtime::prelude::*;

use super::Emitter;

/// Which invocations take part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Subgroup,
    Workgroup,
    Device,
}

/// Which memory is ordered, and for whom.
#[derive(Clone, Copy, Debug)]
pub struct Memory {
    pub scope: Scope,
    pub workgroup: bool,
    pub buffers: bool,
    pub images: bool,
}

impl Emitter {
    /// Orders memory, and makes no invocation wait.
    pub fn fence(&mut self, memory: Memory) {
        if memory.scope == Scope::Subgroup {
            self.call_if(memory.workgroup || memory.buffers, BuiltinFn::SubgroupFence);
        } else {
            self.call_if(memory.workgroup, BuiltinFn::WorkgroupFence);
            self.call_if(memory.buffers, BuiltinFn::StorageFence);
        }
        self.call_if(memory.images, BuiltinFn::TextureFence);
    }

    /// Makes a subgroup or a workgroup wait, and orders memory.
    pub fn barrier(&mut self, waiting: Scope, memory: Memory) {
        // The IR's barriers order memory only among those that wait. Fences on both sides do the rest.
        let mut rest = Memory { workgroup: false, buffers: false, images: false, ..memory };
        if memory.scope > waiting {
            rest = Memory { workgroup: memory.workgroup && waiting == Scope::Subgroup, ..memory };
        }
        if waiting == Scope::Subgroup {
            rest.images = memory.images;
        }
        self.fence(rest);
        if waiting == Scope::Subgroup {
            self.call_if(true, BuiltinFn::SubgroupBarrier);
        } else {
            let only_waits = !memory.buffers && !memory.images;
            self.call_if(memory.buffers, BuiltinFn::StorageBarrier);
            self.call_if(memory.workgroup || only_waits, BuiltinFn::WorkgroupBarrier);
            self.call_if(memory.images, BuiltinFn::TextureBarrier);
        }
        self.fence(rest);
    }

    fn call_if(&mut self, is_needed: bool, function: BuiltinFn) {
        if is_needed {
            self.statement(Op::Builtin(function), &[]);
        }
    }
}
