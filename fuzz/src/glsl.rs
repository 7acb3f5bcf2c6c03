//! The target for the GLSL reader.

use shaderpass::ir::Stage;
use shaderpass::{Includes, ReadOptions, glsl};

/// Text is refused with a message, or is a module that everything else can take.
///
/// It is tried as each stage, and whatever it includes is itself.
pub fn read(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes).into_owned();
    let mut options = ReadOptions::default();
    let included = text.clone();
    options.includes = Some(Includes::new(move |path, _| Ok((path.into(), included.clone()))));
    for stage in [Stage::Compute, Stage::Fragment, Stage::Vertex] {
        options.stage = Some(stage);
        match glsl::read_with("fuzz", &text, &options) {
            Ok((module, _)) => {
                super::use_valid(&module);
                return true;
            }
            Err(error) => assert!(error.to_string().contains('\n'), "it has no place: {error}"),
        }
    }
    false
}
