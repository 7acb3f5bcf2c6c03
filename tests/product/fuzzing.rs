//! The fuzz targets, briefly and on seeded input, and on each input that once failed.

#[path = "../../fuzz/src/lib.rs"]
pub mod targets;

use std::fs;

pub struct Noise(pub u64);

impl Noise {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }

    /// The text with one stretch replaced by another of its own.
    pub fn splice(&mut self, text: &[u8]) -> Vec<u8> {
        let [gap, patch] = [(); 2].map(|()| {
            let start = self.below(text.len());
            start..text.len().min(start + self.below(12))
        });
        [&text[..gap.start], &text[patch], &text[gap.end..]].concat()
    }
}

#[track_caller]
fn check_both_outcomes(rounds: usize, mut target: impl FnMut(&mut Noise) -> bool) {
    let mut noise = Noise(1);
    let accepted = (0..rounds).filter(|_| target(&mut noise)).count();
    assert!(0 < accepted && accepted < rounds, "{accepted} of {rounds} were accepted");
}

#[test]
fn spoiled_ir_text() {
    check_both_outcomes(600, |noise| {
        targets::sir(&noise.splice(include_bytes!("../format_1/syntax.sir")))
    });
}

#[test]
fn spoiled_pipeline_text() {
    let text = r#"repeat(optimize, max=3), select-entry-point(name="a \"b"), remap_bindings(map={0:1=2:3}),
        shaderpass::truncate_interstage_variables(locations=[0, 2]), substitute_overrides(values={x=-1.5})"#;
    check_both_outcomes(2000, |noise| targets::pipeline(&noise.splice(text.as_bytes())));
}

#[test]
fn damaged_ir() {
    check_both_outcomes(200, |noise| {
        targets::damaged_ir(&[(); 6].map(|()| noise.below(256) as u8))
    });
}

#[test]
fn what_fuzzing_found_is_mended() {
    let mut count = 0;
    for path in fs::read_dir("fuzz/findings").unwrap().map(|entry| entry.unwrap().path()) {
        let target = match path.extension().unwrap().to_str().unwrap() {
            "glsl" => targets::glsl::read,
            "sir" => targets::sir,
            "pipeline" => targets::pipeline,
            _ => targets::damaged_ir,
        };
        target(&fs::read(&path).unwrap());
        count += 1;
    }
    assert!(count > 0);
}
