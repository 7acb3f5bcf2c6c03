//! Comparing what two runs of a trial left in memory.

use std::collections::BTreeSet;

use super::declarations::{Kind, Number};
use super::made_up::SIDE;
use super::trial::{Trial, Watched};

/// Rounding can tip a comparison, and so change a few pixels altogether.
const MOST_STRAY_PIXELS: usize = (SIDE * SIDE / 50) as usize;

/// The first difference that rounding does not explain.
pub fn difference(trial: &Trial, original: &[Vec<u8>], other: &[Vec<u8>]) -> Option<String> {
    for (index, watched) in trial.watched.iter().enumerate() {
        if let Some(watched) = watched
            && original[index] != other[index]
            && let Some(found) = difference_in(watched, &original[index], &other[index])
        {
            return Some(found);
        }
    }
    None
}

fn difference_in(watched: &Watched, original: &[u8], other: &[u8]) -> Option<String> {
    let name = &watched.name;
    let mut wrong = Vec::new();
    let mut is_padding = vec![true; original.len()];
    for &(offset, number) in &watched.scalars {
        let range = offset as usize..(offset + number.bytes) as usize;
        is_padding[range.clone()].fill(false);
        let (wanted, got) =
            (value(&original[range.clone()], number), value(&other[range.clone()], number));
        if original[range.clone()] != other[range] && !is_close(wanted, got, number) {
            wrong.push((offset, format!("{got} where the original has {wanted}")));
        }
    }
    let Some(size) = watched.pixel_size else {
        if let Some((offset, found)) = wrong.first() {
            return Some(format!("byte {offset} of {name} holds {found}"));
        }
        let changed = (0..original.len()).find(|&at| is_padding[at] && original[at] != other[at]);
        return changed
            .map(|offset| format!("byte {offset} of {name} is padding, and has changed"));
    };
    let pixels: BTreeSet<_> = wrong.iter().map(|(offset, _)| offset / size).collect();
    if pixels.len() <= MOST_STRAY_PIXELS {
        return None;
    }
    let (offset, found) = &wrong[0];
    let (x, y, lane) = (offset / size % SIDE, offset / size / SIDE, offset % size / 4);
    Some(format!(
        "{} pixels of {name} differ: lane {lane} at ({x}, {y}) holds {found}",
        pixels.len()
    ))
}

fn value(bytes: &[u8], number: Number) -> f64 {
    let bits = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
    match (number.kind, number.bytes) {
        (Kind::Float, 2) => half::f16::from_bits(bits as u16).into(),
        (Kind::Float, 4) => f32::from_bits(bits as u32).into(),
        (Kind::Float, _) => f64::from_bits(bits),
        _ => bits as f64,
    }
}

/// Vulkan does not promise infinities and NaNs, so any value will do for one.
fn is_close(wanted: f64, got: f64, number: Number) -> bool {
    let tolerance = if number.bytes == 2 { 4e-3 } else { 1e-3 };
    number.kind == Kind::Float
        && (!wanted.is_finite() || (wanted - got).abs() <= tolerance * wanted.abs().max(1.0))
}
