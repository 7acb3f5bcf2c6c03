//! The instrumenting passes, on lavapipe and under Tint's eye.

use ash::vk::DescriptorType;
use shaderpass::eval::Inputs;
use shaderpass::prelude::*;
use shaderpass::{Format, glsl, spirv, wgsl};

use crate::cases::{cases, expected_words};
use crate::checkers::{glslang, spirv_dis, spirv_val, tint};
use crate::corpus::CORPUS;
use crate::lavapipe::{Resource, dispatch, zeroed_buffer};
use crate::shaders::check_all;

/// What two workgroups leave in a zeroed buffer of this size, with another at group 0, binding 0.
fn run(module: &Module, at: Option<Binding>, size: usize) -> Vec<u8> {
    let (code, at) = (spirv::write(module).unwrap(), at.unwrap());
    spirv_val(&code).unwrap();
    let kind = DescriptorType::STORAGE_BUFFER;
    let own = Resource { group: at.group, binding: at.binding, kind, bytes: vec![0; size] };
    let mut resources = [own, zeroed_buffer()];
    dispatch(&code, "main", 2, &mut resources);
    resources[0].bytes.clone()
}

/// One shader from each language. `body` starts on line 4, and has `i` and a `zero` that is unknown.
fn in_each_language(wgsl_body: &str, glsl_body: &str) -> [Module; 3] {
    let in_wgsl = format!(
        "enable wgpu_debug_printf; @group(0) @binding(0) var<storage, read_write> data: array<f32>;
        @compute @workgroup_size(2) fn main(@builtin(global_invocation_id) id: vec3u) {{
        let i = id.x; let zero = data[9];\n{wgsl_body} }}"
    );
    let in_glsl = format!(
        "#version 450\n#extension GL_EXT_debug_printf : enable
        layout(binding = 0) buffer B {{ float data[]; }}; layout(local_size_x = 2) in; \
        void main() {{ uint i = gl_GlobalInvocationID.x; float zero = data[9];\n{glsl_body} }}"
    );
    let file = tempfile::NamedTempFile::with_suffix(".comp").unwrap();
    std::fs::write(&file, &in_glsl).unwrap();
    let binary = spirv::to_bytes(&glslang(file.path(), &["-g"]).unwrap());
    [wgsl::read(&in_wgsl), glsl::read(&in_glsl, Stage::Compute), spirv::read(&binary)]
        .map(Result::unwrap)
}

#[test]
#[ignore = "needs glslang, spirv-val and lavapipe"]
fn a_planted_nan_is_reported_at_its_line() {
    for (divisor, line) in [("zero", Some(5)), ("(zero + 1.0)", None)] {
        let body = format!(
            "data[i] = zero + 1.0;\nif (i == 3u) {{ data[i] = zero / {divisor}; }}\ndata[i] *= 2.0;"
        );
        for mut module in in_each_language(&body, &body) {
            let sites = CheckNan::new().run(&mut module).unwrap();
            let found = sites.decode(&run(&module, sites.binding, 8)).unwrap();
            assert_eq!(found.map(|site| site.place.as_ref().unwrap().line), line);
        }
    }
}

#[test]
#[ignore = "needs glslang, spirv-val and lavapipe"]
fn coverage_counts_each_line_in_each_language() {
    let body = "if (i == 0u) {\nreturn;\n}\nif (i > 9u) {\ndata[i] = 1.0;\n}\ndata[i] = zero;";
    for mut module in in_each_language(body, body) {
        let map = CountCoverage::new().run(&mut module).unwrap();
        let hits = map.decode(&run(&module, map.binding, 4 * map.counters as usize)).unwrap();
        let lines = hits.values().next().unwrap();
        assert_eq!([4, 5, 7, 8, 10].map(|line| lines[&line]), [4, 1, 3, 0, 3]);
    }
}

#[test]
#[ignore = "needs spirv-val and lavapipe"]
fn coverage_of_each_case_equals_the_interpreters() {
    let mut cases = cases();
    // How many invocations a subgroup has is the device's choice.
    cases.retain(|case| expected_words(case).is_some() && !case.text().contains("subgroup"));
    check_all(
        &cases,
        |case| &case.path,
        |case| {
            let mut module = case.read()?;
            let map = CountCoverage::new().run(&mut module).unwrap();
            let inputs = Inputs::new()
                .workgroups([2, 1, 1])
                .bytes(Binding { group: 0, binding: 0 }, zeroed_buffer().bytes);
            let outputs = inputs.run(&module, "main").map_err(|error| error.to_string())?;
            let expected = outputs.bytes(map.binding.unwrap()).unwrap();
            let found = run(&module, map.binding, expected.len());
            if found == expected { Ok(()) } else { Err(format!("{found:?}, and not {expected:?}")) }
        },
    );
    assert!(cases.len() >= 11);
}

#[test]
#[ignore = "needs glslang, the SPIR-V tools and lavapipe"]
fn printf_gives_the_messages_of_the_interpreter_and_drops_whole_ones() {
    let call = r#"("%u: %.2v2f \"%d\"", i, vec2(zero, 0.5), -7);"#;
    for mut module in
        in_each_language(&format!("debugPrintf{call}"), &format!("debugPrintfEXT{call}"))
    {
        let expected = Inputs::new().workgroups([2, 1, 1]).run(&module, "main").unwrap().messages();
        assert_eq!(expected[3], "3: 0.00, 0.50 \"-7\"");
        let direct = spirv::write(&module).unwrap();
        spirv_val(&direct).unwrap();
        assert!(spirv_dis(&direct).contains("NonSemantic.DebugPrintf"));

        let sites = PrintfToBuffer::new().run(&mut module).unwrap();
        let mut printout = sites.decode(&run(&module, sites.binding, 1024)).unwrap();
        printout.messages.sort();
        assert!(printout.messages.iter().all(|(_, place)| place.as_ref().unwrap().line == 4));
        assert_eq!(Vec::from_iter(printout.messages.into_iter().map(|it| it.0)), expected);
        // A message has five words, so two and a half fit.
        let printout = sites.decode(&run(&module, sites.binding, 8 + 4 * 13)).unwrap();
        assert_eq!((printout.messages.len(), printout.dropped), (2, 2));
        assert!(printout.messages.iter().all(|(text, _)| expected.contains(text)));
    }
}

/// Prints each float that is stored, so that the corpus has something to print.
#[pass(changes_behavior)]
fn print_stores(module: &mut Module) {
    module.rewrite(|b, store: Store| {
        if b.ty(store.value).as_lanes()?.0.is_float() {
            b.debug_printf("%f", [store.value]);
        }
        None
    });
}

#[test]
#[ignore = "needs the corpus, spirv-as and Tint"]
fn tint_accepts_the_corpus_after_each_instrumenting_pass() {
    let shaders: Vec<_> = CORPUS.iter().filter(|shader| shader.format == Format::Wgsl).collect();
    let sources = tint(&shaders.iter().map(|shader| shader.text()).collect::<Vec<_>>());
    let accepted: Vec<_> =
        shaders.into_iter().zip(sources).filter(|it| it.1.is_none()).map(|it| it.0).collect();
    for passes in ["check_nan", "count_coverage", "print_stores, printf_to_buffer"] {
        let write = |module| wgsl::write(&module).map_err(|error| error.to_string());
        let texts = check_all(&accepted, |it| &it.path, |shader| write(shader.after(passes)?));
        let verdicts = tint(&texts.iter().map(String::as_str).collect::<Vec<_>>());
        let judged: Vec<_> = accepted.iter().zip(verdicts).collect();
        check_all(&judged, |(it, _)| &it.path, |(_, error)| error.clone().map_or(Ok(()), Err));
        println!("Tint accepts {} shaders after {passes}", judged.len());
    }
}
