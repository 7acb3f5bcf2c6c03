use shaderpass::prelude::*;



fn main() {
    let _ = pipeline!["promote_initializers"];
}
