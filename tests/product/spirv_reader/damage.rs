//! A damaged file gets an error with the instruction and its offset.

use shaderpass::{spirv, wgsl};
use spv::Op;

use super::assembler::compute;
use super::read;
use crate::assert_has;
use crate::fuzzing::{Noise, targets};

const SOUND: &str = "IAdd %u32 %y %x 1u\nStore %first %y\nReturn";

/// The position of the first instruction with an opcode.
fn find(words: &[u32], op: Op) -> usize {
    let mut at = 5;
    while words[at] & 0xffff != op as u32 {
        at += (words[at] >> 16) as usize;
    }
    at
}

#[track_caller]
fn assert_refused_at(words: &[u32], at: usize, parts: &[&str]) {
    let error = read(words).unwrap_err();
    assert_has(&error, &["in.spv", &format!("byte {}", 4 * at)]);
    assert_has(&error, parts);
}

#[test]
fn a_file_that_is_cut_short_anywhere() {
    let bytes = spirv::to_bytes(&compute("", SOUND));
    assert!(spirv::read(&bytes).is_ok());
    for length in 0..bytes.len() {
        assert_has(spirv::read_named("in.spv", &bytes[..length]).unwrap_err(), &["in.spv"]);
    }
}

#[test]
fn a_wild_id() {
    let mut words = compute("", SOUND);
    let at = find(&words, Op::IAdd);
    words[at + 3] = 4_000_000_000;
    assert_refused_at(&words, at, &["%4000000000 is not defined", "`OpIAdd`"]);
    words[at + 3] = words[at + 4];
    words[at + 2] = 4_000_000_000;
    assert_refused_at(&words, at, &["outside the bound", "`OpIAdd`"]);
}

#[test]
fn a_wild_word_count() {
    for (count, cause) in [(0, "a word count of 0"), (60_000, "an instruction of 60000 words")] {
        let mut words = compute("", SOUND);
        let at = find(&words, Op::IAdd);
        words[at] = count << 16 | Op::IAdd as u32;
        assert_refused_at(&words, at, &[cause, "`OpIAdd`"]);
    }
}

#[test]
fn an_id_bound_of_four_billion() {
    let mut words = compute("", SOUND);
    words[3] = 4_000_000_000;
    assert_refused_at(&words, 3, &["4000000000", "the limit is 4194303"]);
}

#[test]
fn a_cycle_of_types() {
    let words = compute("TypeArray %outer %inner 2u\nTypeArray %inner %outer 2u", SOUND);
    assert_refused_at(&words, find(&words, Op::TypeArray), &["not defined", "`OpTypeArray`"]);
}

#[test]
fn unstructured_control_flow() {
    let unmerged = "IEqual %bool %c %x 0u
        BranchConditional %c %left %right
        Label %left
        Branch %right
        Label %right
        Branch %left";
    let words = compute("", unmerged);
    let parts = ["not structured", "`OpBranchConditional`"];
    assert_refused_at(&words, find(&words, Op::BranchConditional), &parts);
    let words = compute("", "Branch %again\nLabel %again\nBranch %again");
    assert_has(read(&words).unwrap_err(), &["heads no loop", "`OpBranch`"]);
}

#[test]
fn recursion() {
    let words = compute("", "FunctionCall %void %call %main\nReturn");
    assert_has(read(&words).unwrap_err(), &["in.spv", "`OpFunctionCall`"]);
}

fn nested_ifs(depth: usize) -> Vec<u32> {
    let mut body = String::from("IEqual %bool %c %x 0u\n");
    for i in 0..depth {
        body += &format!("SelectionMerge %m{i} 0\nBranchConditional %c %t{i} %m{i}\nLabel %t{i}\n");
    }
    for i in (0..depth).rev() {
        body += &format!("Branch %m{i}\nLabel %m{i}\n");
    }
    compute("", &(body + "Return"))
}

#[test]
fn nesting_is_read_up_to_the_limit_and_refused_past_it() {
    assert!(read(&nested_ifs(4000)).is_ok());
    assert_has(read(&nested_ifs(5000)).unwrap_err(), &["in.spv", "the limit of 4096"]);
}

#[test]
fn spoiled_words() {
    let module = wgsl::read(include_str!("sample.wgsl")).unwrap();
    let sound = spirv::write(&module).unwrap();
    let (mut noise, mut accepted, rounds) = (Noise(1), 0, 600);
    for _ in 0..rounds {
        let mut words = sound.clone();
        let at = noise.below(words.len());
        words[at] = match noise.below(3) {
            0 => words[noise.below(words.len())],
            1 => noise.below(sound[3] as usize) as u32,
            _ => words[at] ^ 1 << noise.below(32),
        };
        accepted += usize::from(targets::spirv::read(&spirv::to_bytes(&words)));
    }
    assert!(0 < accepted && accepted < rounds, "{accepted} of {rounds} were accepted");
}
