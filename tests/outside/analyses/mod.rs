//! The analyses, against Tint.

mod uniformity;
