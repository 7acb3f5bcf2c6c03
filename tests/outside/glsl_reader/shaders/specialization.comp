#version 450
// Specialization constants, and what is computed from them.
layout(local_size_x = 2, local_size_x_id = 7, local_size_y = 1) in;
layout(constant_id = 0) const int TAPS = 3;
layout(constant_id = 1) const bool IS_WIDE = false;
layout(constant_id = 70000) const float GAIN = 1.5;
const int WIDTH = IS_WIDE && TAPS > 2 ? TAPS * 2 + 1 : TAPS;
const ivec2 BOTH = ivec2(TAPS, WIDTH);
layout(binding = 0) buffer Out { float o[]; };
shared float row[gl_WorkGroupSize.x];
float gain = GAIN * 2;

void main() {
    const int HALF = BOTH.y / 2 + 1;
    float weights[WIDTH], fewer[HALF];
    for (int i = 0; i < weights.length(); i++) weights[i] = i * gain;
    fewer[HALF - 1] = weights[WIDTH - 1];
    row[gl_LocalInvocationID.x] = fewer[fewer.length() - 1] + gl_LocalInvocationID.x;
    barrier();
    o[gl_GlobalInvocationID.x] = row[gl_WorkGroupSize.x - 1 - gl_LocalInvocationID.x];
}
