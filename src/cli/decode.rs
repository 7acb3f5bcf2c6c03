//! `shaderpass decode`: what an instrumented shader left in its buffer.

use serde_json::{Value, from_value};

use super::arguments::Decode;
use super::input::name_of;
use super::{Failure, files, messages};
use crate::passes::{CoverageMap, NanSites, PrintfSites, Printout};

pub const PASSES: [&str; 3] = ["check_nan", "count_coverage", "printf_to_buffer"];

pub fn run(arguments: &Decode) -> Result<(), Failure> {
    let (results, buffer) = (name_of(&arguments.results), name_of(&arguments.buffer));
    let damaged = |error| Failure::failed(format!("{results} is not a file of --results: {error}"));
    let unfit = |error| Failure::failed(format!("cannot decode {buffer}: {error}"));
    let document = serde_json::from_slice(&files::read(&arguments.results)?).map_err(damaged)?;
    let pass = chosen_pass(&document, arguments)?;
    let (key, bytes) = (pass["result"].clone(), files::read(&arguments.buffer)?);
    let text = if pass["name"] == "check_nan" {
        match from_value::<NanSites>(key).map_err(damaged)?.decode(&bytes).map_err(unfit)? {
            Some(site) => format!("the first NaN or infinity came from {site}\n"),
            None => "there was no NaN and no infinity\n".to_owned(),
        }
    } else if pass["name"] == "count_coverage" {
        from_value::<CoverageMap>(key).map_err(damaged)?.lcov(&bytes).map_err(unfit)?
    } else {
        let sites = from_value::<PrintfSites>(key).map_err(damaged)?;
        lines_of(sites.decode(&bytes).map_err(unfit)?, arguments.places)
    };
    files::print(text.as_bytes())
}

fn chosen_pass<'a>(document: &'a Value, arguments: &Decode) -> Result<&'a Value, Failure> {
    let items = |list: &'a Value| list.as_array().into_iter().flatten();
    let is_chosen =
        |value: &Value, choice: &Option<String>| choice.as_ref().is_none_or(|it| value == it);
    let mut found = Vec::new();
    for input in items(&document["inputs"]).filter(|it| is_chosen(&it["input"], &arguments.input)) {
        for pass in items(&input["passes"]) {
            if PASSES.iter().any(|&it| pass["name"] == it)
                && is_chosen(&pass["name"], &arguments.pass)
            {
                found.push(pass);
            }
        }
    }
    let file = name_of(&arguments.results);
    match found[..] {
        [only] => Ok(only),
        [] => Err(Failure::failed(format!("{file} has no such run of `{}`", PASSES.join("`, `")))),
        _ => Err(Failure::usage(format!("{file} has several keys; choose with --pass or --input"))),
    }
}

fn lines_of(printout: Printout, has_places: bool) -> String {
    let mut text = String::new();
    for (message, place) in printout.messages {
        if let (Some(place), true) = (place, has_places) {
            text += &format!("{place}: ");
        }
        text += message.strip_suffix('\n').unwrap_or(&message);
        text.push('\n');
    }
    if printout.dropped > 0 {
        messages::note(format_args!(
            "{} more messages did not fit in the buffer",
            printout.dropped
        ));
    }
    text
}
