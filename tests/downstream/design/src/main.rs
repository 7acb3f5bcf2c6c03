//! A program that uses the names which are a contract. `example.rs` must compile as it is.

#![deny(warnings)]
#![allow(dead_code, reason = "only the test calls `as_library`")]

include!("example.rs");

#[test]
fn the_library_route_transforms_a_shader() {
    let result = as_library("fn f(m: mat2x2f) -> bool { return m[0].x > 1.0; }").unwrap();
    assert_eq!(
        result,
        "fn f(m: ptr<function, mat2x2f>) -> bool {\n    return 1.0 < (*m)[0].x;\n}\n"
    );
}
