//! Reading from WGSL text the few things that naga drops or refuses.

/// The words and punctuation of WGSL text, each with its position, without the comments.
#[inline]
pub fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let (bytes, mut end) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        while let Some(b' ' | b'\n') = bytes.get(end) {
            end += 1;
        }
        if !bytes.get(end).is_some_and(|&byte| byte.is_ascii_graphic() && byte != b'/') {
            end = text.len() - skip_blanks(&text[end..]).len();
        }
        let is_in_word =
            |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_' || !byte.is_ascii();
        let (start, length) = (end, bytes[end..].iter().take_while(is_in_word).count().max(1));
        let token = text.get(start..start + length)?;
        end += length;
        Some((start, token))
    })
}

fn skip_blanks(mut rest: &str) -> &str {
    let mut depth = 0_usize;
    loop {
        rest = rest.trim_start();
        let skipped = match (rest.get(..2), depth) {
            (Some("/*"), _) => (2, depth + 1),
            (Some("*/"), 1..) => (2, depth - 1),
            (Some("//"), 0) => (rest.find(['\n', '\r']).unwrap_or(rest.len()), 0),
            (_, 1..) if !rest.is_empty() => (rest.ceil_char_boundary(1), depth),
            _ => return rest,
        };
        (rest, depth) = (&rest[skipped.0..], skipped.1);
    }
}

#[derive(Clone, Copy, Default)]
pub struct LayoutAttributes {
    pub align: Option<u32>,
    pub size: Option<u32>,
}

/// For each member in the text of a struct, the attributes that are given as plain numbers.
pub fn layout_attributes(declaration: &str) -> Vec<LayoutAttributes> {
    let words: Vec<_> = tokens(declaration).map(|(_, token)| token).collect();
    let (mut members, mut next) = (Vec::new(), LayoutAttributes::default());
    for index in 0..words.len() {
        match words[index..] {
            ["@", "align", "(", number, ")", ..] => next.align = integer(number),
            ["@", "size", "(", number, ")", ..] => next.size = integer(number),
            [":", ..] => members.push(std::mem::take(&mut next)),
            _ => {}
        }
    }
    members
}

fn integer(token: &str) -> Option<u32> {
    let digits = token.trim_end_matches(['i', 'u']);
    digits
        .strip_prefix("0x")
        .map_or_else(|| digits.parse(), |hex| u32::from_str_radix(hex, 16))
        .ok()
}
