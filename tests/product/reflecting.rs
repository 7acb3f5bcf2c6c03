//! `shaderpass reflect`. Its JSON is a stored format, so `reflected.json` may only gain fields.

use crate::sandbox::Sandbox;

#[test]
fn the_json_has_all_that_a_layout_needs() {
    let sandbox = Sandbox::new();
    sandbox.write("a.wgsl", include_str!("reflected.wgsl"));
    let parse = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    assert_eq!(
        parse(&sandbox.expect(0, "reflect a.wgsl").stdout),
        parse(include_str!("reflected.json"))
    );
}

#[test]
fn a_pipeline_runs_first() {
    let sandbox = Sandbox::new();
    sandbox.write("a.wgsl", include_str!("reflected.wgsl"));
    let json =
        sandbox.expect(0, "reflect a.wgsl -p immediates_to_uniform(at=2:5),shader_io_spirv").stdout;
    let json: serde_json::Value = serde_json::from_str(&json).unwrap();
    let moved = json["resources"].as_array().unwrap().last().unwrap();
    assert_eq!((&moved["name"], &moved["binding"]), (&"tint".into(), &5.into()));
    let paint = json["entry_points"].as_array().unwrap().iter().find(|it| it["name"] == "paint");
    assert_eq!(paint.unwrap()["inputs"][0]["location"], 3);
}
