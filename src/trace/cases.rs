//! The cases of an evals.json as a trace, and a trace's calls as those that a case expects.

use super::format::{Call, Expectation, Page, Tool};
use super::{Body, Trace, TraceError};
use crate::evals::{self, Case, ExpectedCall};
use crate::json::Payload;
use crate::pace::pause;

impl Trace {
    /// Each case's required calls, on a fresh page of its own.
    pub(crate) fn of_evals(cases: &[Case]) -> Self {
        let mut trace = Self::empty(0.0);
        let body = |value: &serde_json::Value| Body(Payload::of(value));
        for (page, case) in cases.iter().enumerate() {
            trace.pages.push(Page { name: case.title().to_owned(), ..Page::default() });
            for call in case.calls().into_iter().filter(|call| !call.optional) {
                let name = call.function_name.clone();
                trace.tools.entry(name.clone()).or_insert(Tool { name: name.clone(), ..Tool::default() });
                let input = call.arguments.as_ref().map_or(Some(serde_json::json!({})), evals::example);
                trace.calls.push(Call {
                    tool: name,
                    page,
                    input: input.as_ref().map(body),
                    expect: Some(Expectation { result: call.result.as_ref().map(body) }),
                    ..Call::default()
                });
            }
        }
        trace
    }

    /// In their order. One that a tool may have made itself is optional.
    pub(crate) async fn expected_calls(&self) -> Result<Vec<ExpectedCall>, TraceError> {
        let mut expected = Vec::new();
        for (index, (call, outer)) in self.calls_and_outers().enumerate() {
            let arguments = call.input.as_ref().map(|input| input.0.parse()).transpose();
            expected.push(ExpectedCall {
                function_name: self.tools[&call.tool].name.clone(),
                arguments: arguments.map_err(|error| TraceError::Input(index + 1, error))?,
                mock_output: call.result.as_ref().and_then(|result| result.0.parse().ok()),
                optional: outer.is_some(),
                ..ExpectedCall::default()
            });
            pause().await;
        }
        Ok(expected)
    }
}
