//! Small edits of real shaders, each judged by `check` and by Tint.

use shaderpass::wgsl;

use super::corpus_wgsl;
use crate::checkers::tint;
use crate::shaders::is_full;

#[rustfmt::skip]
const SPARE_TOKENS: &[&str] = &[
    "0", "1", "-1", "2u", "33", "1.5", "0.0", "1e38", "true", "i32", "u32", "f32", "bool", "vec2", "vec3f",
    "vec4", "array", "let", "var", "const", "&", "*", "+", "-", "/", "%", "<", ">", "<<", "==", "&&",
    "||", "|", "^", "!", "~", ",", "x", "xy", "private", "workgroup", "uniform", "storage", "read",
    "read_write", "break;", "continue;", "return;", "discard;", "workgroupBarrier();", "_",
];

struct Noise(u64);

impl Noise {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }
}

/// Words, numbers and single marks, with the blanks before each. Line comments are left out.
fn pieces(text: &str) -> Vec<&str> {
    let is_in_word = |it: char| it.is_alphanumeric() || it == '_';
    let mut pieces = Vec::new();
    for mut line in text.lines().map(|line| line.split("//").next().unwrap()) {
        while let Some(start) = line.find(|it: char| !it.is_whitespace()) {
            let rest = &line[start..];
            let length = rest.find(|it| !is_in_word(it)).unwrap_or(rest.len());
            let piece;
            (piece, line) = line.split_at(start + length.max(rest.ceil_char_boundary(1)));
            pieces.push(piece);
        }
        pieces.push("\n");
    }
    pieces
}

/// Most edits put a token in the place of one of its kind, so that the grammar survives.
fn edit(pieces: &[&str], noise: &mut Noise) -> String {
    let kind =
        |piece: &str| piece.trim().chars().next().map(|it| (it.is_alphabetic(), it.is_numeric()));
    let at = noise.below(pieces.len());
    let pool = if noise.below(2) == 0 { pieces } else { SPARE_TOKENS };
    let candidates = std::iter::repeat_with(|| pool[noise.below(pool.len())]).take(20);
    let like =
        candidates.reduce(|best, next| if kind(best) == kind(pieces[at]) { best } else { next });
    let new = match noise.below(8) {
        0 => String::new(),
        1 => format!("{} {}", pieces[at], SPARE_TOKENS[noise.below(SPARE_TOKENS.len())]),
        _ => like.unwrap().to_owned(),
    };
    format!("{} {new} {}", pieces[..at].concat(), pieces[at + 1..].concat())
}

#[test]
#[ignore = "needs the corpus and Tint"]
fn corpus_with_seeded_edits_gets_tints_verdicts() {
    let (mut noise, mut edited) = (Noise(1), Vec::new());
    for shader in corpus_wgsl(400).iter().filter(|it| (40..8000).contains(&it.bytes.len())) {
        let pieces = pieces(shader.text());
        edited.extend((0..if is_full() { 10 } else { 6 }).map(|_| edit(&pieces, &mut noise)));
    }
    let verdicts = tint(&edited.iter().map(String::as_str).collect::<Vec<_>>());
    let mut misses = 0;
    for (text, refusal) in edited.iter().zip(&verdicts) {
        match (wgsl::check("edited.wgsl", text), refusal) {
            (Err(error), None) => println!("Tint accepts this: {error}"),
            (Ok(_), Some(refusal)) => println!("Tint alone says {refusal}\n{text}"),
            _ => continue,
        }
        misses += 1;
    }
    let valid = verdicts.iter().filter(|refusal| refusal.is_none()).count();
    println!("{misses} of {} verdicts differ; Tint accepts {valid}", edited.len());
    assert!(10 * valid > edited.len() && 200 * misses <= edited.len());
}
