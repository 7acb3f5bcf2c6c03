//! The SPIR-V of each builtin, and of the IR's forms for Vulkan.
