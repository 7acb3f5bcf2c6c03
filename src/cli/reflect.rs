//! `shaderpass reflect`.

use super::arguments::Reflect;
use super::messages::Warnings;
use super::{Failure, files, input};
use crate::reflect::Reflection;

pub fn run(arguments: &Reflect) -> Result<(), Failure> {
    let warnings = Warnings::new(arguments.reading.deny_warnings);
    let module =
        input::transformed(&arguments.shader, &arguments.reading, &arguments.pipeline, &warnings)?;
    warnings.check(&input::name_of(&arguments.shader))?;
    let json = serde_json::to_string_pretty(&Reflection::of(&module)).map_err(Failure::failed)?;
    files::print(format!("{json}\n").as_bytes())
}
