//! Mending the slips of naga 31's GLSL. They involve reserved words, which no name can hold.

pub fn mend(text: &str) -> String {
    let mut mended = String::with_capacity(text.len());
    for line in text.lines() {
        let mut line = line.to_owned();
        // These are signed, and the masks are arrays.
        for (word, unsigned) in
            [("gl_SampleID", "uint(gl_SampleID)"), ("gl_SampleMaskIn", "uint(gl_SampleMaskIn[0])")]
        {
            if let Some(&at) = positions_of(&line, word).first() {
                line.replace_range(at..at + word.len(), unsigned);
            }
        }
        if let Some(value) = line.trim_start().strip_prefix("gl_SampleMask = ") {
            let indent = &line[..line.len() - line.trim_start().len()];
            line = format!("{indent}gl_SampleMask[0] = int({});", value.trim_end_matches(';'));
        }
        // An image has no levels.
        for at in positions_of(&line, "imageSize(").into_iter().rev() {
            let close = line[at..].find(')').map_or(at, |length| at + length);
            if line[..close].ends_with(", 0") {
                line.replace_range(close - 3..close, "");
            }
        }
        // A gather has no gradients.
        for name in ["textureGather(", "textureGatherOffset("] {
            for at in positions_of(&line, name).into_iter().rev() {
                remove_zero_gradients(&mut line, at + name.len());
            }
        }
        mended += &line;
        mended.push('\n');
    }
    let extension = "#extension GL_OES_sample_variables : require\n";
    if let Some(rest) = mended.strip_prefix("#version 310 es\n")
        && rest.contains("gl_SampleMask")
        && !rest.contains(extension)
    {
        return format!("#version 310 es\n{extension}{rest}");
    }
    mended
}

/// Removes them from the arguments that start at an offset.
fn remove_zero_gradients(line: &mut String, arguments: usize) {
    let mut depth = 0;
    for at in arguments..line.len() {
        match line.as_bytes()[at] {
            b'(' => depth += 1,
            b')' if depth == 0 => return,
            b')' => depth -= 1,
            b',' if depth == 0 => {
                let forms = [", vec2(0.0), vec2(0.0)", ", vec3(0.0), vec3(0.0)"];
                if let Some(zeros) = forms.iter().find(|zeros| line[at..].starts_with(**zeros)) {
                    return line.replace_range(at..at + zeros.len(), "");
                }
            }
            _ => {}
        }
    }
}

/// Where a word stands, other than at the end of a longer one.
fn positions_of(line: &str, word: &str) -> Vec<usize> {
    let in_word = |character: char| character.is_ascii_alphanumeric() || character == '_';
    line.match_indices(word)
        .map(|(at, _)| at)
        .filter(|&at| !line[..at].ends_with(in_word))
        .collect()
}
