//! The analyses, against Tint.
