//! What rules and linked helpers make of real shaders.
