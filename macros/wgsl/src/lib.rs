//! The `wgsl!` macro of shaderpass. Depend on the `shaderpass` crate, with its feature `wgsl-macro`.
//!
//! The tokens are laid out as text again, and read once here so that a mistake is a compile error.
//! The expansion holds that text, and reads it the first time that it runs.

mod layout;

use proc_macro::{Delimiter, Group, Ident, Literal, Punct, Spacing, Span, TokenStream, TokenTree};
use shaderpass_formats::wgsl;
use shaderpass_runtime::Diagnostic;
use shaderpass_runtime::ir::Origin;

use layout::Layout;

/// Expands to the pair of a file's name and valid WGSL.
#[doc(hidden)]
#[proc_macro]
pub fn checked_wgsl(input: TokenStream) -> TokenStream {
    let file = input.clone().into_iter().next().map_or_else(Span::call_site, |it| it.span()).file();
    let layout = Layout::new(input);
    if let Err(fault) = wgsl::read_named(&file, layout.text()) {
        let spans = match fault.origin() {
            Origin::Shader { start, end } => layout.spans(start as usize..end as usize),
            _ => None,
        };
        return compile_error(&explanation(&fault), spans.unwrap_or([Span::call_site(); 2]));
    }
    let pair: [TokenTree; 3] = [
        Literal::string(&file).into(),
        Punct::new(',', Spacing::Alone).into(),
        Literal::string(layout.text()).into(),
    ];
    TokenTree::from(Group::new(Delimiter::Parenthesis, pair.into_iter().collect())).into()
}

/// The cause and the notes. The compiler shows the place itself.
fn explanation(fault: &Diagnostic) -> String {
    let whole = fault.to_string();
    let notes = whole.lines().filter_map(|line| line.strip_prefix("  = "));
    let lines: Vec<_> = std::iter::once(fault.message()).chain(notes).collect();
    lines.join("\n")
}

/// The compiler underlines from the span of a macro's name to that of its arguments.
fn compile_error(message: &str, [first, last]: [Span; 2]) -> TokenStream {
    let mut bang = Punct::new('!', Spacing::Alone);
    bang.set_span(first);
    let mut message = Literal::string(message);
    message.set_span(last);
    let mut arguments = Group::new(Delimiter::Parenthesis, TokenTree::from(message).into());
    arguments.set_span(last);
    let call: [TokenTree; 3] =
        [Ident::new("compile_error", first).into(), bang.into(), arguments.into()];
    call.into_iter().collect()
}
