//! Changes to the trace that follow from a verdict.

use std::collections::HashSet;

use super::Replay;
use super::fresh::Swaps;
use super::links::visit_leaves;
use crate::trace::format::{self, Call, Received};
use crate::trace::{Body, Check, Rule};

impl Replay {
    /// From now on, `path` of every call of this step's tool is ignored, or only has to keep its type.
    pub fn add_check(&mut self, step: usize, path: &str, rule: Rule) {
        let Some(tool) = self.steps.get(step).map(|step| step.tool.name.clone()) else { return };
        self.trace.checks.retain(|check| check.tool != tool || check.path != path);
        self.trace.checks.push(Check { tool: tool.clone(), path: path.to_owned(), rule });
        self.judge_again(&tool);
    }

    pub fn remove_check(&mut self, check: &Check) {
        self.trace.checks.retain(|other| other != check);
        self.judge_again(&check.tool);
    }

    /// Puts the live result and definition of each of these steps into the trace, without secrets. Linked values
    /// and the origin stay as recorded, so that the steps still fit together. Gives the number that changed.
    pub fn accept(&mut self, steps: impl IntoIterator<Item = usize>) -> usize {
        let swaps = self.fresh.values.reversed();
        let (mut names, mut accepted) = (std::collections::BTreeSet::new(), 0);
        for step in steps {
            let report = self.reports.get(step).filter(|report| report.can_accept());
            let Some(live) = report.and_then(|report| report.live.clone()) else { continue };
            let mut call = live.call;
            self.put_back_recorded_values(step, &mut call, &swaps);
            if !self.is_same_tool(step, &live.tool) || self.trace.calls[step].expect.is_some() {
                let id = &self.trace.calls[step].tool;
                self.trace.tools.insert(id.clone(), format::Tool::of(&live.tool));
            }
            let Call { tool, page, caller, at, input, unlinked, .. } =
                std::mem::take(&mut self.trace.calls[step]);
            self.trace.calls[step] = Call { tool, page, caller, at, input, unlinked, ..call };
            names.insert(self.steps[step].tool.name.clone());
            accepted += 1;
        }
        if accepted > 0 {
            self.trace = self.trace.without_secrets(&mut self.redactor);
            self.removed.read_shapes(&self.trace);
            let tools = self.trace.model_tools();
            for (step, call) in self.steps.iter_mut().zip(&self.trace.calls) {
                step.tool = tools[&*call.tool].clone();
            }
            names.iter().for_each(|name| self.judge_again(name));
        }
        accepted
    }

    fn put_back_recorded_values(&self, step: usize, call: &mut Call, swaps: &Swaps) {
        let at_home = |text: &str| match self.origin_swap() {
            Some((recorded, live)) => text.replace(live, recorded),
            None => text.to_owned(),
        };
        let swap_json = |body: &mut Body, kept: &HashSet<String>| {
            body.0.text = at_home(&swaps.apply_to_result(body.text(), "", kept)).into();
        };
        let text = |text: &mut String| *text = at_home(&swaps.apply("", text));
        if let Some(result) = &mut call.result {
            // With a fresh cart id of 2, an item that always had the id 2 keeps it.
            let recorded = self.trace.calls[step].result.as_ref().map(leaves).unwrap_or_default();
            let unchanged = leaves(result).intersection(&recorded).map(|(path, _)| path.clone()).collect();
            swap_json(result, &unchanged);
        }
        if let Some(Received::Text(body)) = &mut call.received {
            body.0.text = at_home(&swaps.apply("result", body.text())).into();
        }
        if let Some(error) = &mut call.error {
            [&mut error.message, &mut error.stack].into_iter().for_each(text);
        }
        if let Some(destination) = &mut call.destination {
            text(&mut destination.url);
            destination.linked_data.iter_mut().for_each(|block| swap_json(block, &HashSet::new()));
        }
    }

    fn judge_again(&mut self, tool: &str) {
        for step in 0..self.reports.len() {
            if self.steps[step].tool.name == tool
                && let Some(live) = self.reports[step].live.take()
            {
                self.reports[step] = self.judge(step, live);
            }
        }
    }
}

/// Each string and number, after its path.
fn leaves(body: &Body) -> HashSet<(String, String)> {
    let mut leaves = HashSet::new();
    visit_leaves(&body.0.parse().unwrap_or_default(), &mut |leaf| {
        leaves.insert((leaf.path.to_owned(), leaf.text.to_owned()));
    });
    leaves
}
