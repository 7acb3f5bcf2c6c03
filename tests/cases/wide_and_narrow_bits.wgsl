// Vulkan has the bit builtins for 32 bits only. naga's SPIR-V for these is invalid.
// needs our writer
// expect: 3 23 4 40 4294967295 1 1 4294967295 17 2 3 3 12 4104 4294967288

enable wgpu_int16;

@group(0) @binding(0) var<storage, read_write> out: array<u32>;

@compute @workgroup_size(1)
fn main(@builtin(local_invocation_index) zero: u32) {
    let wide = 0x10100000010lu + u64(zero);
    out[0] = u32(countOneBits(wide));
    out[1] = u32(countLeadingZeros(wide));
    out[2] = u32(countTrailingZeros(wide));
    out[3] = u32(firstLeadingBit(~i64(wide)));
    out[4] = u32(firstTrailingBit(u64(zero)) >> 32u);
    out[5] = u32(reverseBits(wide) >> 59u);
    out[6] = u32(extractBits(wide, 40u, 60u + zero));
    out[7] = u32(extractBits(i64(wide), 32u, 1u));
    out[8] = u32(insertBits(wide, 1lu, 36u, 8u) >> 32u);
    let narrow = u16(0x1008) + u16(zero);
    out[9] = u32(countOneBits(narrow));
    out[10] = u32(countLeadingZeros(narrow));
    out[11] = u32(firstTrailingBit(narrow));
    out[12] = u32(firstLeadingBit(narrow));
    out[13] = u32(reverseBits(narrow));
    out[14] = u32(i32(extractBits(i16(narrow), 0u, 4u)));
}
