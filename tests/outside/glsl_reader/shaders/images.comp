#version 450
// Storage images and texel buffers.
layout(local_size_x = 2, local_size_y = 2) in;
layout(binding = 0, rgba8) readonly uniform image2D source;
layout(binding = 1, rgba16f) writeonly uniform image2DArray target;
layout(binding = 2, r32ui) coherent uniform uimage2D counts;
layout(binding = 3) uniform samplerBuffer texels;
layout(binding = 4) uniform sampler2D filtered;

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID);
    vec4 color = imageLoad(source, at) + texelFetch(texels, at.x) + texture(filtered, vec2(0.3));
    imageStore(target, ivec3(at, 1), color + imageSize(target).z + textureSize(texels));
    imageAtomicAdd(counts, ivec2(0), 1);
    imageAtomicCompSwap(counts, at + 1, imageLoad(counts, at + 1).x, 9u);
}
