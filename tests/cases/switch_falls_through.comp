#version 450
// Cases fall into the next, through the default too, and `continue` leaves the switch for the loop.
// expect: 1011 1010 1100 101000 1100 0

layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Out { uint words[]; };

void main() {
    for (int i = 0; i < 6; i++) {
        uint sum = 0u;
        switch (i) {
            case 0: sum += 1u;
            case 1: sum += 10u; break;
            case 3: sum += 100000u; if (sum > 5u) { break; }
            default: sum += 100u;
            case 9: break;
            case 5: continue;
        }
        words[i] = sum + 1000u;
    }
}
