//! Timing two things by turns, and printing their ratio.

use std::hint::black_box;
use std::time::{Duration, Instant};

pub fn time<T>(work: impl FnOnce() -> T) -> Duration {
    let start = Instant::now();
    black_box(work());
    start.elapsed()
}

/// The best time of each in milliseconds, of at least five rounds and a quarter of a second.
pub fn race(mut ours: impl FnMut() -> Duration, mut theirs: impl FnMut() -> Duration) -> [f64; 2] {
    let (start, mut best, mut rounds) = (Instant::now(), [Duration::MAX; 2], 0);
    while rounds < 5 || start.elapsed() < Duration::from_millis(250) {
        (best, rounds) = ([best[0].min(ours()), best[1].min(theirs())], rounds + 1);
    }
    best.map(|time| time.as_secs_f64() * 1e3)
}

pub struct Table {
    filter: String,
}

impl Table {
    pub fn new(filter: Option<String>) -> Self {
        println!("{:58} {:>10} {:>10} {:>6} {:>6}", "", "ours", "peer", "ratio", "goal");
        Self { filter: filter.unwrap_or_default() }
    }

    /// Sums pairs of our figure and the peer's.
    pub fn row(&self, name: &str, goal: f64, pairs: impl IntoIterator<Item = [f64; 2]>) {
        if !name.contains(&self.filter) {
            return;
        }
        let Some([ours, theirs]) = pairs.into_iter().reduce(|a, b| [a[0] + b[0], a[1] + b[1]])
        else {
            return println!("{name:58} not measured");
        };
        let mark = if ours / theirs > goal { "  missed" } else { "" };
        println!("{name:58} {ours:10.2} {theirs:10.2} {:6.2} {goal:6.2}{mark}", ours / theirs);
    }
}
