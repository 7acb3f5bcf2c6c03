//! `Module::evaluate`, against values worked out from the WGSL specification.

use crate::ir;

#[test]
fn pure_instructions_give_wgsls_results() {
    for (instruction, expected) in [
        ("i32 = add 2147483647i, 1i", "-2147483648i"),
        ("u64 = mul 18446744073709551615lu, 18446744073709551615lu", "1lu"),
        ("i32 = div -2147483648i, -1i", "-2147483648i"),
        ("vec2i = rem vec2i(-7i, 7i), vec2i(3i, 0i)", "vec2i(-1i, 0i)"),
        ("i32 = shr -8i, 33u", "-4i"),
        ("u16 = not 1su", "65534su"),
        ("bool = or false, true", "true"),
        ("vec2<bool> = lt vec2f(1.0f, 2.0f), vec2f(2.0f)", "vec2<bool>(true, false)"),
        ("f16 = add 2048.0h, 1.0h", "2048.0h"),
        (
            "vec2f = mul mat2x2f(vec2f(1.0f, 2.0f), vec2f(3.0f, 4.0f)), vec2f(1.0f, 10.0f)",
            "vec2f(31.0f, 42.0f)",
        ),
        (
            "vec2f = mul vec2f(1.0f, 10.0f), mat2x2f(vec2f(1.0f, 2.0f), vec2f(3.0f, 4.0f))",
            "vec2f(21.0f, 43.0f)",
        ),
        (
            "mat2x2f = mul mat2x2f(vec2f(1.0f, 2.0f), vec2f(3.0f, 4.0f)), mat2x2f(vec2f(0.0f, 1.0f), vec2f(1.0f, 0.0f))",
            "mat2x2f(vec2f(3.0f, 4.0f), vec2f(1.0f, 2.0f))",
        ),
        ("vec2u = convert vec2f(-3.0f, 1e20f)", "vec2u(0u, 4294967040u)"),
        ("vec2h = bitcast 1006649344u", "vec2h(2.0h, 1.0h)"),
        ("vec3u = construct vec2u(1u, 2u), 3u", "vec3u(1u, 2u, 3u)"),
        ("vec2u = swizzle vec3u(1u, 2u, 3u), zx", "vec2u(3u, 1u)"),
        ("u32 = access array<vec2u, 2>(vec2u(), vec2u(4u, 5u)), 1u, 1u", "5u"),
        ("vec2i = select vec2i(1i), vec2i(2i), vec2<bool>(true, false)", "vec2i(2i, 1i)"),
        ("bool = all vec2<bool>(true, false)", "false"),
        ("vec2f = round vec2f(2.5f, -3.5f)", "vec2f(2.0f, -4.0f)"),
        ("f32 = smoothstep 1.0f, 0.0f, 0.25f", "0.84375f"),
        ("f32 = ldexp 3.0f, -1i", "1.5f"),
        ("ModfResult<f32> = modf -2.25f", "ModfResult<f32>(-0.25f, -2.0f)"),
        ("FrexpResult<f32> = frexp 6.0f", "FrexpResult<f32>(0.75f, 3i)"),
        ("vec3i = firstLeadingBit vec3i(-1i, -9i, 9i)", "vec3i(-1i, 3i, 3i)"),
        ("u32 = countLeadingZeros 1u", "31u"),
        ("u32 = reverseBits 1u", "2147483648u"),
        ("i32 = extractBits 240i, 4u, 4u", "-1i"),
        ("u32 = insertBits 1u, 255u, 28u, 8u", "4026531841u"),
        ("f32 = distance vec2f(4.0f, 5.0f), vec2f(1.0f)", "5.0f"),
        (
            "vec3f = cross vec3f(1.0f, 0.0f, 0.0f), vec3f(0.0f, 2.0f, 0.0f)",
            "vec3f(0.0f, 0.0f, 2.0f)",
        ),
        ("vec2f = reflect vec2f(1.0f, -1.0f), vec2f(0.0f, 1.0f)", "vec2f(1.0f)"),
        (
            "f32 = determinant mat3x3f(vec3f(1.0f, 2.0f, 3.0f), vec3f(0.0f, 1.0f, 4.0f), vec3f(5.0f, 6.0f, 0.0f))",
            "1.0f",
        ),
        (
            "mat2x2f = inverse mat2x2f(vec2f(1.0f, 2.0f), vec2f(3.0f, 5.0f))",
            "mat2x2f(vec2f(-5.0f, 2.0f), vec2f(3.0f, -1.0f))",
        ),
        ("u32 = pack4x8snorm vec4f(1.0f, -2.0f, 0.0f, 0.5f)", "1073774975u"),
        ("vec2f = unpack2x16float 1006649344u", "vec2f(2.0f, 1.0f)"),
        ("u32 = pack4xI8Clamp vec4i(-200i, 1i, 0i, 0i)", "384u"),
        ("i32 = dot4I8Packed 767u, 771u", "3i"),
    ] {
        let mut module = ir(&format!("const %expected = {expected}\n%x: {instruction}"));
        let actual = module.evaluate(module.insts(module.root())[0]).expect(instruction);
        let expected = module.unnamed_constant(module.named_constants()[0]);
        module.add_named_constant("actual", actual);
        assert_eq!(actual, expected, "{module}");
    }
}

#[test]
fn an_instruction_with_an_unknown_operand_has_no_value() {
    let mut module = ir("%o: u32 = override 1u\n%x: u32 = add %o, 1u");
    assert_eq!(
        module
            .insts(module.root())
            .into_iter()
            .map(|inst| module.evaluate(inst))
            .collect::<Vec<_>>(),
        [None, None]
    );
}
