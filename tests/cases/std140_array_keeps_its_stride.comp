#version 450
// Under std140 each element of a scalar array takes 16 bytes, which WGSL reaches only by padding.
// padded
// expect: 5 0 0 0 6 0 0 0 12 0 0 0 3

layout(local_size_x = 1) in;
layout(std140, set = 0, binding = 0) buffer Out { uint spaced[3]; uint after; };

void main() {
    for (uint i = 0u; i < 2u; i++) {
        spaced[i] = 5u + i;
    }
    spaced[2] = 2u * spaced[1];
    after = 3u;
}
