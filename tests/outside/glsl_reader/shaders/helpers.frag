#version 450
// Demoting, interpolating, and the depth.
#extension GL_EXT_demote_to_helper_invocation : require
layout(location = 0) in vec4 shade;
layout(location = 0) out vec4 color;
layout(depth_greater) out float gl_FragDepth;

vec2 nearby() { return interpolateAtOffset(shade, vec2(0.25)).zx; }

void main() {
    if (gl_FragCoord.x < 3) demote;
    color = vec4(nearby(), interpolateAtCentroid(shade.y), dFdx(float(helperInvocationEXT())));
    gl_FragDepth = gl_FragCoord.z + 0.125;
}
