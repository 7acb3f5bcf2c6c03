//! The WGSL reader against Tint and naga.

mod agreement;
mod recorded;
mod seeded_edits;

use shaderpass::Format;

use crate::shaders::{Shader, corpus_path, sample};

/// A sample of the corpus's WGSL, and the large shaders that the benchmarks use.
fn corpus_wgsl(most: usize) -> Vec<Shader> {
    let is_wgsl = |shader: &Shader| shader.format == Format::Wgsl;
    let mut shaders = Shader::sample_in(&corpus_path("tint-wgsl"), most);
    for folder in ["naga", "bench"] {
        let paths = crate::shaders::shader_paths(&corpus_path(folder));
        let paths = paths.into_iter().filter(|path| Format::from_path(path) == Some(Format::Wgsl));
        shaders.extend(sample(paths.collect(), most / 8).into_iter().map(Shader::load));
    }
    shaders.retain(is_wgsl);
    shaders
}
