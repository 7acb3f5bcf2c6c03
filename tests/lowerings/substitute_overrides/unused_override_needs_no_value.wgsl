// pipeline: substitute_overrides
override spare: u32;
override twice = spare * 2;
