//! What the SPIR-V and GLSL readers share: Vulkan's forms, put into the core IR.
