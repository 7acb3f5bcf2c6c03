use std::collections::BTreeMap;

use shaderpass::prelude::*;

use crate::optimize::interface::is_mention;
use crate::{EliminateDeadCode, FoldConstants, ForwardStores, SubstituteOverrides};

/// How often a constant is taken through memory into one more branch.
const MOST_ROUNDS: usize = 16;

/// Sets overrides, and removes the branches and the resources that their values leave unused.
///
/// The other overrides stay, and so does a resource that was unused already. `shaderpass run` adds
/// this pass after a pipeline that optimizes, for the values of `--override`.
///
/// With `values={FOG=0}`, nothing is left of
///
/// ```wgsl
/// override FOG: bool;
/// @group(0) @binding(0) var mist: texture_2d<f32>;
/// ... if FOG { color *= textureLoad(mist, at, 0); }
/// ```
#[pass(allows(any), changes_behavior)]
pub fn fold_overrides(
    module: &mut Module,
    /// The value of each override, by its name or its `@id`. For a `bool`, 0 is false.
    #[option(default)]
    values: BTreeMap<String, f64>,
) -> PassResult {
    let mut in_use = module.globals();
    in_use.retain(|&var| {
        module.attributes(var).binding.is_some()
            && module.use_count(var) > 0
            && mentions(module, var).is_empty()
    });

    SubstituteOverrides::new().values(values).keep_others(true).run(module)?;
    for _ in 0..MOST_ROUNDS {
        let before = module.revision();
        ForwardStores::new().run(module)?;
        FoldConstants::new().run(module)?;
        EliminateDeadCode::new().run(module)?;
        if module.revision() == before {
            break;
        }
    }

    // Those passes keep the interface, by mentioning what they leave unused.
    for var in in_use {
        for mention in mentions(module, var) {
            module.remove(mention);
        }
        if let (0, Some(def)) = (module.use_count(var), module.def(var)) {
            module.remove(def);
        }
    }
    Ok(())
}

fn mentions(module: &Module, var: Value) -> Vec<Inst> {
    let users = module.uses(var).into_iter().map(|user| user.inst);
    users.filter(|&inst| is_mention(module, inst)).collect()
}
