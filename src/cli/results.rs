//! `--results`: what the reader and each pass had to say of each input, as JSON.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::{Failure, files, input};
use crate::ir::Place;
use crate::pass::{PassInfo, Remark};
use crate::pipeline::PassRecord;
use crate::{Diagnostic, Module, PassError};

/// What is known so far of the run on one input.
pub struct Record {
    input: String,
    output: Option<String>,
    reader_warnings: Vec<Value>,
    passes: Vec<Value>,
    /// Why the result of a pass is missing.
    unserialized: Option<String>,
}

impl Record {
    pub fn new(input: &Path, output: Option<&Path>) -> Self {
        let output = output.filter(|path| !files::is_standard_stream(path));
        Self {
            input: input::name_of(input),
            output: output.map(|path| path.display().to_string()),
            reader_warnings: Vec::new(),
            passes: Vec::new(),
            unserialized: None,
        }
    }

    pub fn add_reader_warnings(&mut self, module: &Module, warnings: &[Diagnostic]) {
        for warning in warnings {
            let place = module.source().and_then(|source| source.place(warning.origin()));
            self.reader_warnings.push(message(warning.message(), place));
        }
    }

    pub fn add_pass(&mut self, record: &PassRecord) {
        let mut pass = said_by(record.info, &record.remarks);
        pass["changed"] = json!(record.changed);
        let counters = record.counters.iter().map(|(name, total)| (name.clone(), json!(total)));
        pass["counters"] = Map::from_iter(counters).into();
        if let Some(verdict) = &record.verdict {
            pass["verdict"] = json!(verdict.to_string());
        }
        match record.result_as_json() {
            Some(Ok(result)) => pass["result"] = result,
            Some(Err(cause)) => {
                let name = record.info.name();
                self.unserialized = Some(format!("what `{name}` returned has no JSON: {cause}"));
            }
            None => {}
        }
        self.passes.push(pass);
    }

    pub fn add_failed_pass(&mut self, info: &PassInfo, error: &PassError) {
        let mut pass = said_by(info, error.remarks());
        pass["error"] = json!(error.message());
        self.passes.push(pass);
    }

    /// Fails if a result is missing.
    pub fn check(&self) -> Result<(), Failure> {
        match &self.unserialized {
            Some(cause) => Err(Failure::failed(cause)),
            None => Ok(()),
        }
    }

    pub fn to_json(&self, failure: Option<&Failure>) -> Value {
        let mut object =
            json!({ "input": self.input, "warnings": self.reader_warnings, "passes": self.passes });
        if let Some(failure) = failure {
            object["error"] = json!(failure.message.lines().next());
        } else if let Some(output) = &self.output {
            object["output"] = json!(output);
        }
        object
    }
}

fn said_by(info: &PassInfo, said: &[Remark]) -> Value {
    let (mut remarks, mut warnings) = (Vec::new(), Vec::new());
    for remark in said {
        let list = if remark.is_warning() { &mut warnings } else { &mut remarks };
        list.push(message(remark.text(), remark.place()));
    }
    json!({ "name": info.name(), "remarks": remarks, "warnings": warnings })
}

fn message(text: &str, place: Option<Place>) -> Value {
    json!({ "text": text, "place": place })
}

pub fn document(inputs: Vec<Value>) -> String {
    format!("{:#}\n", Value::from_iter([("inputs", inputs)]))
}
