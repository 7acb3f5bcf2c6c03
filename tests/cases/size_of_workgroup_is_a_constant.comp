#version 450
// naga reads gl_WorkGroupSize as an input, which no API provides.
// expect: 3 2

layout(local_size_x = 3, local_size_y = 2) in;
layout(set = 0, binding = 0) buffer Out { uint words[]; };

void main() {
    words[gl_LocalInvocationID.y] = gl_WorkGroupSize[gl_LocalInvocationID.y];
}
