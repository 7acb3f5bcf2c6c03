//! The layout of a module's resources, as naga sees it.

use naga::{AddressSpace, ArraySize, Handle, Module, Type, TypeInner};

/// A line for each resource, without names.
pub fn resource_layouts(module: &Module) -> Vec<String> {
    let vars = module.global_variables.iter().map(|(_, var)| var);
    let resources =
        vars.filter(|var| var.binding.is_some() || var.space == AddressSpace::Immediate);
    let mut lines: Vec<_> = resources
        .map(|var| format!("{:?} {:?} {}", var.binding, var.space, layout(module, var.ty)))
        .collect();
    lines.sort();
    lines
}

fn layout(module: &Module, ty: Handle<Type>) -> String {
    let length = |size| {
        if let ArraySize::Pending(_) = size { "override".into() } else { format!("{size:?}") }
    };
    match module.types[ty].inner {
        TypeInner::Array { base, size, stride } => {
            format!("[{}; {} by {stride}]", layout(module, base), length(size))
        }
        TypeInner::BindingArray { base, size } => {
            format!("bindings[{}; {}]", layout(module, base), length(size))
        }
        TypeInner::Struct { ref members, span } => {
            let members: Vec<_> = members
                .iter()
                .map(|member| format!("{}: {}", member.offset, layout(module, member.ty)))
                .collect();
            format!("{{{}}} in {span}", members.join(", "))
        }
        ref other => format!("{other:?}"),
    }
}

/// Checks that naga reads and validates our WGSL, and returns what it read.
pub fn read_again(wgsl: &str) -> Result<Module, String> {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let module = naga::front::wgsl::parse_str(wgsl).map_err(|error| error.emit_to_string(wgsl))?;
    Validator::new(ValidationFlags::all(), Capabilities::all())
        .validate(&module)
        .map_err(|error| error.emit_to_string(wgsl))?;
    Ok(module)
}

pub fn check_same_layouts(source: &Module, ours: &Module) -> Result<(), String> {
    let (before, after) = (resource_layouts(source), resource_layouts(ours));
    if before == after {
        Ok(())
    } else {
        Err(format!("the layouts differ:\n{before:#?}\n{after:#?}"))
    }
}
