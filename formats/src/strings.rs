//! The string literals of `debugPrintf`, which WGSL and GLSL spell alike.

/// The letter after a backslash, and what the two stand for.
const ESCAPES: [(char, char); 5] =
    [('"', '"'), ('\\', '\\'), ('n', '\n'), ('r', '\r'), ('t', '\t')];

/// The length of the string that these bytes start with, if its line closes it.
pub fn quoted_length(bytes: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        match bytes.get(at..)? {
            [b'"', ..] => return Some(at + 1),
            [b'\\', b'"' | b'\\', ..] => at += 2,
            [] | [b'\n' | b'\r', ..] => return None,
            _ => at += 1,
        }
    }
}

/// The text of a literal. A backslash that starts no escape stays.
pub fn unquoted(literal: &str) -> String {
    let inside = literal.strip_prefix('"').and_then(|it| it.strip_suffix('"')).unwrap_or(literal);
    let (mut text, mut characters) = (String::new(), inside.chars().peekable());
    while let Some(character) = characters.next() {
        match ESCAPES.iter().find(|(letter, _)| characters.peek() == Some(letter)) {
            Some(&(_, meant)) if character == '\\' => {
                text.push(meant);
                characters.next();
            }
            _ => text.push(character),
        }
    }
    text
}

#[cfg(feature = "wgsl")]
pub fn quoted(text: &str) -> String {
    let mut literal = String::from('"');
    for character in text.chars() {
        match ESCAPES.iter().find(|&&(_, meant)| meant == character) {
            Some(&(letter, _)) => literal.extend(['\\', letter]),
            None => literal.push(character),
        }
    }
    literal + "\""
}
