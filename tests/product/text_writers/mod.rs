//! What the WGSL and HLSL writers and the built-in passes must keep or refuse.
