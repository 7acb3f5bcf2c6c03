//! What the IR has for Vulkan shaders: its rules, its text and its SPIR-V.
