//! What forms that only SPIR-V has compute, once they are read.

use shaderpass::eval::Inputs;
use shaderpass::prelude::*;
use shaderpass::spirv;
use shaderpass::testing::random_module;

use super::assembler::compute;
use super::read;
use crate::assert_has;

/// What a shader leaves in word 0, for each value that it finds there.
#[track_caller]
fn results<const N: usize>(declarations: &str, body: &str, given: [u32; N]) -> [u32; N] {
    let module = read(&compute(declarations, body)).unwrap();
    let at = Binding { group: 0, binding: 0 };
    given.map(|word| {
        let outputs = Inputs::new().bytes(at, word.to_le_bytes()).run(&module, "main").unwrap();
        u32::from_le_bytes(outputs.bytes(at).unwrap().try_into().unwrap())
    })
}

#[test]
fn phis_that_swap_take_the_values_from_before_the_branch() {
    let body = "Branch %head
        Label %head
        Phi %u32 %a 1u %start %b %head
        Phi %u32 %b 2u %start %a %head
        Phi %u32 %i 0u %start %next %head
        IAdd %u32 %next %i 1u
        ULessThan %bool %again %i %x
        LoopMerge %done %head 0
        BranchConditional %again %head %done
        Label %done
        IMul %u32 %tens %a 10u
        IAdd %u32 %both %tens %b
        Store %first %both
        Return";
    assert_eq!(results("", body, [0, 1, 2]), [12, 21, 12]);
}

#[test]
fn a_case_falls_into_the_default_and_that_into_another_case() {
    let body = "SelectionMerge %done 0
        Switch %x %other 1 %one 2 %two
        Label %one
        Branch %other
        Label %other
        Phi %u32 %a 100u %one 0u %start
        IAdd %u32 %b %a 20u
        Branch %two
        Label %two
        Phi %u32 %c %b %other 0u %start
        IAdd %u32 %d %c 3u
        Branch %done
        Label %done
        Store %first %d
        Return";
    assert_eq!(results("", body, [1, 7, 2]), [123, 23, 3]);
}

#[test]
fn a_branch_leaves_a_loop_from_inside_a_switch() {
    let body = "Branch %head
        Label %head
        Phi %u32 %i 0u %start %next %again
        LoopMerge %done %again 0
        Branch %body
        Label %body
        IAdd %u32 %sum %i %x
        SelectionMerge %after 0
        Switch %sum %after 5 %found
        Label %found
        Branch %done
        Label %after
        Branch %again
        Label %again
        IAdd %u32 %next %i 1u
        Branch %head
        Label %done
        Store %first %i
        Return";
    assert_eq!(results("", body, [5, 1]), [0, 4]);
}

#[test]
fn a_branch_leaves_an_if_early() {
    let body = "UGreaterThan %bool %some %x 0u
        SelectionMerge %done 0
        BranchConditional %some %then %done
        Label %then
        IEqual %bool %one %x 1u
        BranchConditional %one %done %rest
        Label %rest
        Branch %done
        Label %done
        Phi %u32 %way 10u %start 20u %then 30u %rest
        Store %first %way
        Return";
    assert_eq!(results("", body, [0, 1, 2]), [10, 20, 30]);
}

#[test]
fn the_opcode_decides_the_sign() {
    let minus_seven = 7_u32.wrapping_neg();
    for (operation, wanted) in [
        ("SDiv %u32 %y %x 2u", -3),
        ("SRem %u32 %y %x 4u", -3),
        ("SMod %u32 %y %x 4u", 1),
        ("ShiftRightArithmetic %u32 %y %x 1u", -4),
        ("BitFieldSExtract %u32 %y %x 2u 2u", -2),
    ] {
        let body = format!("{operation}\nStore %first %y\nReturn");
        assert_eq!(results("", &body, [minus_seven]), [wanted as u32], "{operation}");
    }
}

#[test]
fn a_specialization_constant_is_an_override_with_an_id_of_32_bits() {
    let declarations = "Decorate %n SpecId 70000
        SpecConstant %u32 %n 3
        SpecConstantOp %u32 %square 132 %n %n";
    let module = read(&compute(declarations, "Store %first %square\nReturn")).unwrap();
    let at = Binding { group: 0, binding: 0 };
    let inputs = Inputs::new().bytes(at, [0; 4]);
    assert_eq!(inputs.run(&module, "main").unwrap().buffer(at), Some(vec![9.0]));
    let outputs = inputs.set_override("70000", 5).run(&module, "main").unwrap();
    assert_eq!(outputs.buffer(at), Some(vec![25.0]));
}

#[test]
fn a_line_is_the_place_of_what_follows_it() {
    let words = compute(r#"String %file "blur.comp""#, "Line %file 12 5\nStore %first 1u\nReturn");
    let module = read(&words).unwrap();
    let place = module.place(module.find_all::<Store>()[0].inst).unwrap();
    assert_eq!((&*place.file, place.line, place.column), ("blur.comp", 12, 5));
}

#[test]
fn what_the_ir_lacks_is_refused_by_name() {
    for (declarations, body, name) in [
        ("TypeInt %byte 8 0", "", "8-bit integers"),
        ("TypePointer %far PhysicalStorageBuffer %u32", "", "buffer device addresses"),
        ("Decorate %words XfbBuffer 0", "", "`XfbBuffer`"),
        ("Decorate %words 99999", "", "the decoration 99999 is unknown"),
        ("ExecutionMode %main 4459 32", "", "`DenormPreserve`"),
        (r#"ExtInstImport %set "SPV_AMD_gcn_shader""#, "", "`SPV_AMD_gcn_shader`"),
        ("", "EmitVertex", "`OpEmitVertex`"),
        ("", "ReadClockKHR %u32 %now 3u", "`OpReadClockKHR`"),
        ("", "Load %u32 %y %first 65536", "memory operand"),
    ] {
        let refusal = read(&compute(declarations, &format!("{body}\nReturn"))).unwrap_err();
        assert_has(refusal, &["in.spv", name]);
    }
}

#[test]
fn our_own_spirv_reads_back_with_the_same_results() {
    for seed in 0..8 {
        let mut module = random_module(seed);
        SubstituteOverrides::new().run(&mut module).unwrap();
        let again = read(&spirv::write(&module).unwrap()).unwrap();
        Verifier::new().runs(2).compare(&module, &again).unwrap();
    }
}
