use tidy_shaders as _;

#[test]
fn passes_give_the_expected_output() {
    shaderpass::testing::FileTests::new("tests/filetests").idempotent().run();
}
