//! Passes that steer around a particular driver or compiler.

pub mod pass_matrix_by_pointer;
pub mod pass_workgroup_id_as_argument;
