//! The shaders to measure on.

use std::fs;
use std::path::{Path, PathBuf};

use shaderpass::testing::random_module;
use shaderpass::{Format, Module, spirv, wgsl};

use crate::peer;

pub const FIVE_PASSES: &str = "pass_workgroup_id_as_argument, pass_matrix_by_pointer, \
    truncate_interstage_variables(locations=[0, 2]), promote_initializers, shader_io_spirv";

pub struct Shader {
    pub path: PathBuf,
    pub format: Format,
    pub size: usize,
    pub ours: Module,
    pub theirs: naga::Module,
}

impl Shader {
    pub fn is_small(&self) -> bool {
        self.size < 16 << 10
    }
}

/// The files under a folder of `SHADERPASS_BEYOND`, if that is set.
pub fn beyond(folder: &str) -> Option<Vec<PathBuf>> {
    let mut pending = vec![Path::new(&std::env::var_os("SHADERPASS_BEYOND")?).join(folder)];
    let mut files = Vec::new();
    while let Some(path) = pending.pop() {
        match fs::read_dir(&path) {
            Ok(entries) => pending.extend(entries.map(|entry| entry.unwrap().path())),
            Err(_) => files.push(path),
        }
    }
    files.sort();
    Some(files)
}

/// A program of `.ci/setup`, or else the one on the search path.
pub fn tool(name: &str) -> PathBuf {
    let installed = std::env::var_os("SHADERPASS_TOOLS");
    installed.map_or(name.into(), |tools| Path::new(&tools).join("conda/bin").join(name))
}

fn generate(folder: &Path) -> PathBuf {
    let folder = folder.join("shaders");
    fs::create_dir(&folder).unwrap();
    for seed in 0..12 {
        let module = random_module(seed);
        fs::write(folder.join(format!("{seed}.wgsl")), wgsl::write(&module).unwrap()).unwrap();
        fs::write(folder.join(format!("{seed}.spv")), Format::Spirv.write(&module).unwrap())
            .unwrap();
    }
    folder
}

/// The WGSL and SPIR-V files that both sides can translate to SPIR-V.
pub fn load(scratch: &Path) -> Vec<Shader> {
    let folder =
        std::env::var_os("SHADERPASS_BENCH").map_or_else(|| generate(scratch), PathBuf::from);
    let entries =
        fs::read_dir(&folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let load = |path: &PathBuf| {
        let (format, bytes) = (Format::from_path(path)?, fs::read(path).ok()?);
        let (ours, theirs) = (format.read("bench", &bytes).ok()?, peer::read(format, &bytes)?);
        peer::translate(&theirs).zip(spirv::write(&ours).ok())?;
        Some(Shader { path: path.clone(), format, size: bytes.len(), ours, theirs })
    };
    let shaders: Vec<_> = paths.iter().filter_map(load).collect();
    println!("On {} of the {} files of {}", shaders.len(), paths.len(), folder.display());
    shaders
}
