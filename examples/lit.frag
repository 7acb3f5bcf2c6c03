#version 450

layout(set = 0, binding = 0) uniform sampler2D albedo;
layout(push_constant) uniform Light { vec3 direction; float ambient; } light;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec4 color;

void main() {
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 3; i++) {
        sum += texture(albedo, uv + vec2(i, 0) / 512.0);
    }
    float lit = max(dot(normalize(normal), light.direction), light.ambient);
    color = lit * sum / 3.0;
}
