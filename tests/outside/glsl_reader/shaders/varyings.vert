#version 460
// Inputs and outputs of every shape, and the builtin ones.
struct Light { vec3 direction; float weights[2]; };
layout(location = 0) in vec4 position;
layout(location = 1) in mat2 turn;
layout(location = 3) in ivec2 ids[2];
layout(location = 0) out Light light;
layout(location = 3) out Block { noperspective vec2 uv; flat int id; centroid vec3 normal; } block;
out Placed { layout(location = 7) float first; layout(location = 7, component = 2) vec2 second; };
layout(location = 8) out vec4 never_written;
invariant gl_Position;

void never_called() { gl_PointSize = 2; }
void place() { gl_Position = position + gl_VertexIndex + gl_InstanceIndex; }

void main() {
    place();
    gl_ClipDistance[1] = gl_Position.w + 100;
    gl_ClipDistance[0] = 1;
    light = Light(position.xyz, float[](turn[0].y, turn[1].x));
    block.uv = turn * position.xy;
    block.id = ids[1].y;
    block.normal = light.direction.zyx;
    first = 1;
    second = block.uv;
}
