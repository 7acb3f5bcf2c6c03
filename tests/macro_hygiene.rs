//! `#[pass]` in surroundings that are strict or strange. `tests/downstream` renames the dependency.

#![forbid(unsafe_code)]
#![deny(
    warnings,
    missing_docs,
    missing_debug_implementations,
    unreachable_pub,
    unused_qualifications
)]
#![deny(clippy::pedantic)]

use shaderpass::{Module, Pipeline};

/// Public, so that `missing_docs` sees all that is generated.
pub mod documented {
    use shaderpass::prelude::*;

    /// Has an option of each kind, none with a doc comment.
    #[pass]
    pub fn public_pass(
        module: &mut Module,
        name: String,
        #[option(default = 1)] copies: u32,
        r#type: Option<bool>,
    ) {
        for _ in 0..copies {
            module.add_global(
                &name,
                AddressSpace::Private,
                r#type.map_or(Type::U32, |_| Type::BOOL),
            );
        }
    }
}

mod outer {
    mod inner {
        #[shaderpass::pass]
        fn never_named_in_rust(_: &mut shaderpass::Module) {}
    }
}

#[no_implicit_prelude]
#[allow(dead_code, non_camel_case_types, unused_macros)]
mod shadowed {
    struct Option;
    struct Result;
    struct String;
    struct Vec;
    struct str;
    struct Some;
    struct None;
    struct Ok;
    trait Clone {}
    trait Default {}
    mod core {}
    mod std {}
    mod shaderpass {}
    macro_rules! concat {
        () => {};
    }
    macro_rules! vec {
        () => {};
    }

    #[derive(::core::clone::Clone, ::shaderpass::pass::OptionValue)]
    enum Mode {
        Fast,
    }

    #[::shaderpass::pass]
    fn returns_a_number(_: &mut ::shaderpass::Module) -> ::std::io::Result<u32> {
        "1".parse().map_err(::std::io::Error::other)
    }

    #[::shaderpass::pass(before(ReturnsANumber))]
    fn returns_no_json(_: &mut ::shaderpass::Module) -> ::shaderpass::PassResult<Mode> {
        "1".parse::<u32>()?;
        ::core::result::Result::Ok(Mode::Fast)
    }

    /// Its options have the names of the generated code's own variables.
    #[::shaderpass::pass]
    fn among_shadows(
        target: &mut ::shaderpass::Module,
        module: u32,
        #[option(default = 2)] settings: u32,
        #[option(default = Mode::Fast)] mode: Mode,
        info: ::core::option::Option<u32>,
    ) {
        let Mode::Fast = mode;
        target.count(
            "sum",
            <u64 as ::core::convert::From<u32>>::from(module + settings + info.unwrap_or(0)),
        );
    }
}

#[cfg(any())]
#[shaderpass::pass]
fn off_before(_: &mut Module, _: NoSuchType) {}

#[shaderpass::pass]
#[cfg(any())]
fn off_after(_: &mut Module, _: NoSuchType) {}

#[cfg_attr(test, shaderpass::pass(name = "on-by-cfg"))]
#[cfg(test)]
fn switched_on(_: &mut Module) {}

macro_rules! counting_pass {
    ($name:ident, $ty:ty) => {
        #[shaderpass::pass]
        fn $name(module: &mut Module, amount: $ty) {
            module.count("sum", amount.unwrap_or(0));
        }
    };
}
counting_pass!(from_a_macro, Option<u64>);

fn sum(text: &str) -> u64 {
    let report = text.parse::<Pipeline>().unwrap().run(&mut Module::new()).unwrap();
    report.passes()[0].counters[0].1
}

#[test]
fn a_public_pass_needs_only_its_own_doc_comment() {
    let mut module = Module::new();
    "public_pass(name=flag, copies=2, type=true)"
        .parse::<Pipeline>()
        .unwrap()
        .run(&mut module)
        .unwrap();
    assert!(module.to_string().contains("%flag_1: ptr<private, bool> = var"));
}

#[test]
fn a_private_pass_in_a_module_is_found() {
    assert_eq!(
        "never_named_in_rust".parse::<Pipeline>().unwrap().to_string(),
        "never_named_in_rust"
    );
}

#[test]
fn shadowed_names_do_not_reach_generated_code() {
    assert_eq!(sum("among_shadows(module=1, info=4, mode=fast)"), 7);
}

#[test]
fn a_result_is_json_only_if_its_type_can_be_serialized() {
    let pipeline: Pipeline = "returns_no_json, returns_a_number".parse().unwrap();
    let report = pipeline.run(&mut Module::new()).unwrap();
    assert_eq!(report.passes()[0].result_as_json(), None);
    assert_eq!(report.passes()[1].result_as_json(), Some(Ok(1.into())));
}

#[test]
fn cfg_decides_whether_a_pass_exists() {
    let exists = |name: &str| name.parse::<Pipeline>().is_ok();
    assert_eq!(
        ["off_before", "off_after", "on_by_cfg", "switched_on"].map(exists),
        [false, false, true, false]
    );
}

#[test]
fn a_declarative_macro_can_make_a_pass() {
    assert_eq!([sum("from_a_macro"), sum("from_a_macro(amount=5)")], [0, 5]);
}
