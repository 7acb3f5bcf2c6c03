use std::collections::{BTreeMap, BTreeSet};

use shaderpass::Diagnostic;
use shaderpass::prelude::*;

use super::stages::sites_outside_vertex_stages;
use super::{add_buffer, foreign_buffer, words_of};

/// Something for each line of each file.
type ByLine<T> = BTreeMap<String, BTreeMap<u32, T>>;

/// The counters that [`CountCoverage`] added, and the key to their buffer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct CoverageMap {
    /// Where the buffer is bound. There is none if nothing is counted.
    pub binding: Option<Binding>,
    /// How many `u32` the buffer has.
    pub counters: u32,
    /// By file and line: the counters of the code on that line.
    pub files: ByLine<BTreeSet<u32>>,
}

impl CoverageMap {
    /// By file and line, how often the most used code of that line ran, from the bytes of the
    /// buffer after a run.
    pub fn decode(&self, bytes: &[u8]) -> Result<ByLine<u32>, Diagnostic> {
        let (words, mut hits) = (words_of(bytes, self.counters as usize)?, ByLine::new());
        for (file, lines) in &self.files {
            let own = hits.entry(file.clone()).or_default();
            for (&line, counters) in lines {
                let most = counters.iter().map(|&counter| words.get(counter as usize)).max();
                own.insert(line, *most.flatten().ok_or_else(foreign_buffer)?);
            }
        }
        Ok(hits)
    }

    /// [`decode`](Self::decode), as a tracefile of lcov.
    pub fn lcov(&self, bytes: &[u8]) -> Result<String, Diagnostic> {
        let mut text = String::new();
        for (file, lines) in self.decode(bytes)? {
            text += &format!("SF:{}\n", file.replace(char::is_control, " "));
            for (line, hits) in &lines {
                text += &format!("DA:{line},{hits}\n");
            }
            let hit = lines.values().filter(|&&hits| hits > 0).count();
            text += &format!("LF:{}\nLH:{hit}\nend_of_record\n", lines.len());
        }
        Ok(text)
    }
}

/// Counts how often each line runs, and returns the key to the counters.
///
/// Each stretch of code without a branch has one `u32` in the buffer. Helper invocations, and those
/// that are discarded, count nothing. SPIR-V has lines only with debug information.
#[pass(changes_behavior)]
pub fn count_coverage(
    module: &mut Module,
    /// The group whose lowest free binding the buffer gets.
    #[option(default = 3)]
    group: u32,
) -> PassResult<CoverageMap> {
    let (mut map, mut starts) = (CoverageMap::default(), Vec::new());
    let mut counters = Table::<Inst, Option<u32>>::new();
    for inst in sites_outside_vertex_stages(module, does_something) {
        let Some(Place { file, line, .. }) = module.place(inst) else { continue };
        let counter = counter_before(module, &counters, inst).unwrap_or_else(|| {
            starts.push(inst);
            starts.len() as u32 - 1
        });
        counters[inst] = Some(counter);
        map.files.entry(file).or_default().entry(line).or_default().insert(counter);
    }
    if starts.is_empty() {
        for entry in module.entry_points().into_iter().take(1) {
            module.remark(entry, "there is no line to count outside a vertex stage");
        }
        return Ok(map);
    }
    let word = module.atomic_type(Scalar::U32);
    let words = module.array_type(word, starts.len() as u32);
    let (buffer, binding) = add_buffer(module, "coverage", group, words)?;
    (map.binding, map.counters) = (Some(binding), starts.len() as u32);
    for (counter, inst) in (0_u32..).zip(starts) {
        let b = module.before(inst);
        b.atomic_add(b.access(buffer, [counter]), 1);
    }
    Ok(map)
}

/// A variable without a first value may be declared far from its line.
fn does_something(module: &Module, inst: Inst) -> bool {
    match module.op(inst) {
        Op::Exit | Op::Unreachable => false,
        Op::Var => !module.operands(inst).is_empty(),
        _ => true,
    }
}

/// The counter of an earlier instruction that runs just as often.
fn counter_before(module: &Module, counters: &Table<Inst, Option<u32>>, inst: Inst) -> Option<u32> {
    let mut earlier = module.previous(inst)?;
    loop {
        let op = module.op(earlier);
        if op.is_control() || matches!(op, Op::Call(_) | Op::Discard) {
            return None;
        }
        if counters[earlier].is_some() {
            return counters[earlier];
        }
        earlier = module.previous(earlier)?;
    }
}
