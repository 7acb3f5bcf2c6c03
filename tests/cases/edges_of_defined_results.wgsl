// WGSL defines each of these, and SPIR-V does not. The overrides reach the same values when the
// shader is written.
// needs our writer
// expect: 4294967295 2147483520 4294967040 2147483648 15 4026531840 3 0 844 4294967295 2147483520 3 15

@group(0) @binding(0) var<storage, read_write> out: array<u32>;

override seven = 7;
override huge = 1e20;
override remainder = -seven % 3;
override saturated = i32(huge);
override crossed = clamp(seven, seven - 2, seven - 4);
override field = extractBits(0xf0000000u, 28u, u32(seven));

@compute @workgroup_size(1)
fn main(@builtin(local_invocation_index) zero: u32) {
    let signed = i32(zero);
    let float = f32(zero);
    out[0] = u32((signed - 7) % 3);
    out[1] = u32(i32(float + 1e20));
    out[2] = u32(float + 1e20);
    out[3] = u32(i32(float - 1e20));
    out[4] = extractBits(0xf0000000u + zero, 28u, 7u + zero);
    out[5] = insertBits(zero, 0xffu, 28u, 8u + zero);
    out[6] = u32(clamp(signed, signed + 5, 3));
    out[7] = u32((signed - 2147483647 - 1) % (signed - 1));
    out[8] = u32(round(1000.0 * smoothstep(float + 1.0, 0.0, 0.25)));
    out[9] = u32(remainder);
    out[10] = u32(saturated);
    out[11] = u32(crossed);
    out[12] = field;
}
