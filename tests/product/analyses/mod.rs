//! The analyses that passes ask for.
