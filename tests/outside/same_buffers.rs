//! Corpus compute shaders, from our SPIR-V and by other routes, on the same seeded buffers.

use ash::vk::DescriptorType;
use shaderpass::eval::Inputs;
use shaderpass::prelude::*;
use shaderpass::{hlsl, spirv};

use crate::checkers::{naga_spirv_for, spirv_val};
use crate::corpus::CORPUS;
use crate::lavapipe::{Resource, dispatch, runnable};
use crate::shaders::{Shader, check_all, hlsl_options_for, options_for, tally};
use crate::slang;

/// The length of each runtime-sized array.
const ELEMENTS: u32 = 16;

/// A scalar in a buffer, at an offset.
type Leaf = (usize, Scalar);

fn leaves(module: &Module, ty: Type, offset: u32, found: &mut Vec<Leaf>) {
    let stride = match module.type_kind(ty) {
        TypeKind::Scalar(scalar) | TypeKind::Atomic(scalar) => {
            return found.push((offset as usize, scalar));
        }
        TypeKind::Array { stride, .. } => stride,
        _ => module.stride_of(module.element_type(ty, 0).unwrap()),
    };
    for index in 0..module.element_count(ty).unwrap_or(ELEMENTS) {
        leaves(
            module,
            module.element_type(ty, index).unwrap(),
            offset + module.offset_of(ty, index).unwrap_or(index * stride),
            found,
        );
    }
}

/// Small positive numbers of the right types, or why the entry point cannot be compared.
fn seeded_buffers(module: &Module) -> Result<(Vec<Resource>, Vec<Vec<Leaf>>), &'static str> {
    let (mut resources, mut layouts, mut seed, mut is_written) =
        (Vec::new(), Vec::new(), 1_u32, false);
    for var in module.globals() {
        let to = module.target(var).filter(|to| to.space != AddressSpace::Immediate);
        let to = to
            .filter(|to| !matches!(module.type_kind(to.pointee), TypeKind::BindingArray { .. }))
            .ok_or("use more than buffers")?;
        if module.size_of(to.pointee)
            > if to.space == AddressSpace::Storage { 1 << 22 } else { 1 << 15 }
        {
            return Err("need too much memory");
        }
        let Some(Binding { group, binding }) = module.attributes(var).binding else { continue };
        is_written |= to.access.writes();
        let mut layout = Vec::new();
        leaves(module, to.pointee, 0, &mut layout);
        let end = layout.last().map_or(0, |&(offset, scalar)| offset + scalar.size() as usize);
        let mut bytes = vec![
            0xa5;
            end.next_multiple_of(module.align_of(to.pointee).max(4) as usize)
                .max(module.size_of(to.pointee) as usize)
        ];
        for &(offset, scalar) in &layout {
            seed = seed.wrapping_mul(1664525).wrapping_add(1013904223);
            let number = 1 + (seed >> 24) % 7;
            let literal = Literal::float(scalar, f64::from(number) / 4.0)
                .or(Literal::int(scalar, number.into()))
                .unwrap();
            bytes[offset..][..scalar.size() as usize]
                .copy_from_slice(&literal.to_bits().to_le_bytes()[..scalar.size() as usize]);
        }
        let kind = if to.space == AddressSpace::Uniform {
            DescriptorType::UNIFORM_BUFFER
        } else {
            DescriptorType::STORAGE_BUFFER
        };
        resources.push(Resource { group, binding, kind, bytes });
        layouts.push(layout);
    }
    match resources.iter().any(|resource| resource.group > 7) {
        true => Err("use too many groups"),
        false if is_written => Ok((resources, layouts)),
        false => Err("write no buffer"),
    }
}

/// Floats may differ in their rounding. Padding is not compared, since naga writes to it.
fn difference(ours: &Resource, theirs: &Resource, layout: &[Leaf]) -> Option<String> {
    layout.iter().find_map(|&(offset, scalar)| {
        let read = |resource: &Resource| {
            let bytes = &resource.bytes[offset..][..scalar.size() as usize];
            Literal::from_bits(
                scalar,
                bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)),
            )
        };
        let (a, b, tolerance) =
            (read(ours), read(theirs), if scalar == Scalar::F16 { 2e-3 } else { 1e-4 });
        let is_close = a.as_float().zip(b.as_float()).is_some_and(|(a, b)| {
            a.is_nan() && b.is_nan() || (a - b).abs() <= tolerance * a.abs().max(1.0)
        });
        (a != b && !is_close).then(|| {
            format!(
                "at byte {offset} of binding {}, our SPIR-V leaves {a} and the other {b}",
                ours.binding
            )
        })
    })
}

/// Runs an entry point in another way, or says why it cannot.
type Route = fn(&Shader, &Module, &str, &mut Vec<Resource>) -> Result<Option<&'static str>, String>;

fn compare(
    route: Route,
    shader: &Shader,
    whole: &Module,
    entry: &str,
) -> Result<&'static str, String> {
    let (mut module, mut options) = (whole.clone(), options_for(whole));
    SelectEntryPoint::new().name(entry).run(&mut module).map_err(|error| error.to_string())?;
    let (mut ours, layouts) = match seeded_buffers(&module) {
        Ok(buffers) => buffers,
        Err(reason) => return Ok(reason),
    };
    options.entry = Some(entry.into());
    let code = spirv::write_with(whole, &options).map_err(|error| error.to_string())?;
    spirv_val(&code)?;
    let mut theirs = ours.clone();
    if let Some(reason) = route(shader, whole, entry, &mut theirs)? {
        return Ok(reason);
    }
    dispatch(&code, entry, 1, &mut ours);
    let found = ours
        .iter()
        .zip(&theirs)
        .zip(&layouts)
        .find_map(|((ours, theirs), layout)| difference(ours, theirs, layout));
    found.map_or(Ok("agree"), Err)
}

fn compare_corpus(name: &str, route: Route) {
    let outcomes = check_all(
        &CORPUS,
        |shader| &shader.path,
        |shader| {
            let module = shader.read()?;
            let entries = module
                .entry_points()
                .into_iter()
                .filter(|&entry| module.stage(entry) == Some(Stage::Compute));
            entries
                .map(|entry| compare(route, shader, &module, module.function_name(entry)))
                .collect::<Result<Vec<_>, _>>()
        },
    );
    let counts =
        tally(&format!("compute entry points, against {name},"), outcomes.into_iter().flatten());
    let ran = |outcome: &str| !["use", "write", "need"].iter().any(|it| outcome.starts_with(it));
    let comparable: usize = counts.iter().filter(|(it, _)| ran(it)).map(|(_, count)| count).sum();
    assert!(10 * counts["agree"] > 9 * comparable, "too few were compared");
}

#[test]
#[ignore = "needs the corpus, spirv-tools and lavapipe"]
fn corpus_leaves_the_same_buffers_by_nagas_spirv() {
    compare_corpus("naga", |shader, _, entry, buffers| {
        let code = naga_spirv_for(&shader.read_by_naga()?, Some(entry)).and_then(runnable);
        let ran = code.map(|code| dispatch(&code, entry, 1, buffers));
        Ok(ran.err().map(|_| "have no valid SPIR-V from naga"))
    });
}

#[test]
#[ignore = "needs the corpus, spirv-tools, Slang and lavapipe"]
fn corpus_leaves_the_same_buffers_by_our_hlsl() {
    compare_corpus("HLSL", |shader, module, entry, buffers| {
        let mut options = hlsl_options_for(module);
        options.entry = Some(entry.into());
        let Ok(output) = hlsl::write_with(module, &options) else { return Ok(Some("are refused")) };
        Ok(slang::run(&output, entry, 1, buffers).err().map(|error| {
            println!("{}: {}", shader.path.display(), error.lines().take(2).collect::<String>());
            "are not compiled by Slang"
        }))
    });
}

#[test]
#[ignore = "needs the corpus, spirv-tools and lavapipe"]
fn corpus_leaves_the_same_buffers_in_the_interpreter() {
    compare_corpus("the interpreter", |shader, module, entry, buffers| {
        // Their invocations all write one place, so the result depends on the schedule.
        let races =
            ["atomic_i_add_sub.spv", "atomic_load_and_store.spv", "extensions/subgroups.wgsl"];
        if races.iter().any(|name| shader.path.ends_with(name)) {
            return Ok(Some("race"));
        }
        let at = |buffer: &Resource| Binding { group: buffer.group, binding: buffer.binding };
        let given =
            buffers.iter().fold(Inputs::new(), |all, it| all.bytes(at(it), it.bytes.clone()));
        let given = options_for(module)
            .overrides
            .into_iter()
            .fold(given, |all, (key, value)| all.set_override(key, value));
        let outputs = match given.steps(10_000_000).run(module, entry) {
            Err(error) if error.message().contains("does not end") => {
                return Ok(Some("do not end"));
            }
            outputs => outputs.map_err(|error| error.to_string())?,
        };
        for buffer in buffers {
            outputs.bytes(at(buffer)).into_iter().for_each(|bytes| buffer.bytes = bytes.to_vec());
        }
        Ok(None)
    });
}
