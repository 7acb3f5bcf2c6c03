#version 450
// Every loop, and cases that fall through.
#extension GL_EXT_control_flow_attributes : require
layout(local_size_x = 8) in;
layout(binding = 0) buffer Out { uint o[]; };

uint trace = 0u;
void step(uint mark) { trace = trace * 7u + mark; }

void main() {
    uint id = gl_LocalInvocationIndex;
    [[dont_flatten]] switch (int(id)) {
        case 0: step(1);
        case 1: case 2: uint shared_by_cases = 2u; step(shared_by_cases);
            if (id == 1u) break;
        default: step(3);
        case 4: shared_by_cases = 4u; step(shared_by_cases);
        case 5: { step(5); break; }
            step(6);
        case 2 * 3: step(6);
    }
    [[unroll]] for (uint i = 0, j = 9; i < j; i++, j--) {
        switch (i + id) {
            case 2: continue;
            case 3: step(1);
            case 7: if (j > 7) { break; } else { continue; }
        }
        step(i);
    }
    int count = 0;
    while (bool goes_on = count++ < 3) step(uint(goes_on));
    do {
        if (count-- == 2) continue;
        step(2);
    } while (count > 0 && id != 3);
    for (;;) if (++count > int(id)) break;
    do step(uint(count)); while (false);
    o[id] = trace;
}
