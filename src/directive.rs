//! Settings in the comments at the top of a file, as reproducers and file tests have them.

/// The value of the line `// key: value`, among the comments that a text starts with.
pub fn directive<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
    let comments = lines
        .filter(|line| !line.is_empty() && !line.starts_with("#version"))
        .map_while(|line| line.strip_prefix("//"));
    comments
        .filter_map(|comment| comment.trim_start().strip_prefix(key)?.strip_prefix(':'))
        .map(str::trim)
        .next()
}
