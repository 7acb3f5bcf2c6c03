//! Corpus compute shaders, from our SPIR-V and by other routes, on the same seeded buffers.

use ash::vk::DescriptorType;
use shaderpass::eval::Inputs;
use shaderpass::prelude::*;
use shaderpass::{hlsl, spirv};

use crate::checkers::{naga_spirv_for, spirv_val};
use crate::corpus::{CORPUS, NOT_IN_OUR_HLSL};
use crate::lavapipe::{Resource, dispatch, runnable};
use crate::shaders::{Shader, check_all, hlsl_options_for, known_cause, options_for, tally};
use crate::slang;

/// The length of each runtime-sized array.
const ELEMENTS: u32 = 16;

/// How Slang fails on HLSL that DXC compiles: it crashes on some `select`s of vectors,
/// and writes invalid SPIR-V for some exchanges.
const SLANG_FAULTS: &[(&str, &str)] = &[
    ("/select/", "Slang ended with -11"),
    ("/atomicExchange/", "has not been defined"),
    ("/atomic_exchange.spv", "has not been defined"),
];

/// Their invocations all write one place, so the result depends on the schedule.
const RACES: &[&str] =
    &["atomic_i_add_sub.spv", "atomic_load_and_store.spv", "extensions/subgroups.wgsl"];

/// These loop for ever on the seeded buffers. Lavapipe gives up on such a loop, and goes on.
const ENDLESS: &[&str] = &["decrement/for_loop_initializer.wgsl"];

const AGREE: &str = "agree";

// Why no route can compare an entry point.
const NOT_ONLY_BUFFERS: &str = "use more than buffers";
const TOO_LARGE: &str = "need too much memory or too many groups";
const WRITE_NOTHING: &str = "write no buffer";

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
    let mut resources = Vec::new();
    let mut layouts = Vec::new();
    let mut seed = 1_u32;
    let mut is_written = false;
    for var in module.globals() {
        let Some(to) = module.target(var) else { return Err(NOT_ONLY_BUFFERS) };
        let is_array = matches!(module.type_kind(to.pointee), TypeKind::BindingArray { .. });
        if is_array || to.space == AddressSpace::Immediate {
            return Err(NOT_ONLY_BUFFERS);
        }
        let limit = if to.space == AddressSpace::Storage { 1 << 22 } else { 1 << 15 };
        if module.size_of(to.pointee) > limit {
            return Err(TOO_LARGE);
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
    if resources.iter().any(|resource| resource.group > 7) {
        return Err(TOO_LARGE);
    }
    if !is_written {
        return Err(WRITE_NOTHING);
    }
    Ok((resources, layouts))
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
    found.map_or(Ok(AGREE), Err)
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
    let mut counts =
        tally(&format!("compute entry points, against {name},"), outcomes.into_iter().flatten());
    for reason in [NOT_ONLY_BUFFERS, TOO_LARGE, WRITE_NOTHING] {
        counts.remove(reason);
    }
    let agreeing = counts.remove(AGREE).unwrap_or(0);
    let excused: usize = counts.values().sum();
    assert!(agreeing > 9 * excused, "only {agreeing} were compared, and {excused} were not");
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
        let output = match hlsl::write_with(module, &options) {
            Ok(output) => output,
            Err(error) => return known_cause(error, NOT_IN_OUR_HLSL).map(Some),
        };
        match slang::run(&output, entry, 1, buffers) {
            Ok(()) => Ok(None),
            Err(error) => {
                let path = shader.path.to_string_lossy();
                let known = SLANG_FAULTS.iter().filter(|(place, _)| path.contains(place));
                known_cause(error, &Vec::from_iter(known.map(|&(_, cause)| cause))).map(Some)
            }
        }
    });
}

#[test]
#[ignore = "needs the corpus, spirv-tools and lavapipe"]
fn corpus_leaves_the_same_buffers_in_the_interpreter() {
    compare_corpus("the interpreter", |shader, module, entry, buffers| {
        if shader.is_among(RACES) {
            return Ok(Some("race"));
        }
        let at = |buffer: &Resource| Binding { group: buffer.group, binding: buffer.binding };
        let mut given = Inputs::new();
        for buffer in buffers.iter() {
            given = given.bytes(at(buffer), buffer.bytes.clone());
        }
        for (key, value) in options_for(module).overrides {
            given = given.set_override(key, value);
        }
        let outputs = match given.steps(10_000_000).run(module, entry) {
            Err(error) if shader.is_among(ENDLESS) && error.message().contains("does not end") => {
                return Ok(Some("do not end"));
            }
            outputs => outputs.map_err(|error| error.to_string())?,
        };
        for buffer in buffers {
            if let Some(bytes) = outputs.bytes(at(buffer)) {
                buffer.bytes = bytes.to_vec();
            }
        }
        Ok(None)
    });
}
