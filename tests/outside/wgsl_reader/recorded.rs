//! Tint's recorded verdicts and constants.

use serde_json::Value as Json;
use shaderpass::prelude::*;
use shaderpass::wgsl;

use crate::shaders::beyond_path;

fn records(file: &str) -> Vec<Json> {
    let text = std::fs::read_to_string(beyond_path(file)).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Fails unless `check` passes for 99.5% of the records.
fn check_nearly_all(what: &str, records: &[Json], check: impl Fn(&Json) -> Result<(), String>) {
    let mut misses = 0;
    for record in records {
        if let Err(cause) = check(record) {
            println!("{}: {cause}", record["test"]);
            misses += 1;
        }
    }
    println!("{} of {} {what} agree", records.len() - misses, records.len());
    assert!(!records.is_empty() && 200 * misses <= records.len());
}

#[test]
#[ignore = "needs the shaders beyond the corpus"]
fn beyond_verdicts_are_tints() {
    check_nearly_all("verdicts", &records("wgsl-verdicts.jsonl"), |record| {
        let verdict = wgsl::check("test.wgsl", record["code"].as_str().unwrap());
        match (verdict, record["valid"].as_bool().unwrap()) {
            (Err(error), true) => Err(format!("refused: {}", error.message())),
            (Ok(_), false) => Err(format!("accepted, despite {}", record["error"])),
            _ => Ok(()),
        }
    });
}

fn scalars(module: &Module, constant: Value) -> Vec<Literal> {
    if let Some(lanes) = module.constant_lanes(constant) {
        return lanes;
    }
    let (scalar, columns, rows) = module.ty(constant).as_matrix().unwrap();
    match module.as_constant(constant).unwrap() {
        Constant::Composite(each) => each.iter().flat_map(|&it| scalars(module, it)).collect(),
        Constant::Splat(all) => scalars(module, all).repeat(columns as usize),
        _ => vec![Literal::zero(scalar); (columns * rows) as usize],
    }
}

fn is_near(ours: Literal, theirs: &Json) -> bool {
    let Some(ours_real) = ours.as_float() else {
        let whole = theirs.as_i64().map(i128::from).or(theirs.as_u64().map(i128::from));
        return ours.as_int() == whole && ours.as_bool() == theirs.as_bool();
    };
    let (theirs, tolerance) =
        (theirs.as_f64().unwrap(), if ours.scalar() == Scalar::F16 { 2e-3 } else { 1e-6 });
    (ours_real - theirs).abs() <= tolerance * theirs.abs().max(1e-2)
}

fn check_constant(record: &Json) -> Result<(), String> {
    let [expression, ty] = ["expr", "type"].map(|key| record[key].as_str().unwrap());
    let head = format!("enable f16; const C = {expression};");
    let read =
        |rest: &str| wgsl::read(&format!("{head} {rest}")).map_err(|it| it.message().to_owned());
    // An abstract constant leaves no trace in the IR, but 64 bits hold it exactly.
    let wide = ty.replace("abstract-int", "i64").replace("abstract-float", "f64");
    let module = read(&format!("const D: {wide} = C;"))?;
    let named = module.named_constants();
    let has_type = if wide == ty {
        named.len() == 2
    } else {
        let spelled =
            ty.replace("abstract-int", "AbstractInt").replace("abstract-float", "AbstractFloat");
        read("const_assert C;").is_err_and(|message| message.ends_with(&format!("`{spelled}`")))
    };
    let (ours, theirs) =
        (scalars(&module, named[named.len() - 1]), record["value"].as_array().unwrap());
    if has_type
        && ours.len() == theirs.len()
        && ours.iter().zip(theirs).all(|(&a, b)| is_near(a, b))
    {
        return Ok(());
    }
    let ours: Vec<_> = ours.iter().map(Literal::to_string).collect();
    Err(format!("{expression} is {ours:?}, and not the {ty} {}", record["value"]))
}

#[test]
#[ignore = "needs the shaders beyond the corpus"]
fn beyond_constants_have_tints_types_and_values() {
    check_nearly_all("constants", &records("wgsl-constants.jsonl"), check_constant);
}
