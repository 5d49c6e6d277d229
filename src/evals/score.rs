//! Whether a run of calls is what a case expects.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value;

use super::{Case, Expected, ExpectedCall, matches};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ActualCall {
    pub name: String,
    pub arguments: Value,
    /// `None` when the call was not run: an expected `result` is then not checked.
    pub result: Option<Value>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Score<'a> {
    /// The right tools, with the right arguments and results, in an allowed order, and no others.
    pub passed: bool,
    /// The same, judging by the tools' names alone.
    pub right_tools: bool,
    /// The required calls that nothing matched.
    pub missing: Vec<&'a ExpectedCall>,
    /// The positions of the actual calls that matched nothing. A failure with neither list is one of order.
    pub unexpected: Vec<usize>,
}

impl ExpectedCall {
    pub(crate) fn accepts(&self, actual: &ActualCall) -> bool {
        self.function_name == actual.name
            && self.arguments.as_ref().is_none_or(|arguments| matches(arguments, &actual.arguments))
            && self
                .result
                .as_ref()
                .zip(actual.result.as_ref())
                .is_none_or(|(result, actual)| matches(result, actual))
    }
}

impl Case {
    pub(crate) fn score(&self, actual: &[ActualCall]) -> Score<'_> {
        let expected = self.expected_call.as_deref().unwrap_or_default();
        let by_value = Run { actual, accepts: ExpectedCall::accepts };
        let by_name = Run { actual, accepts: |expected, actual| expected.function_name == actual.name };
        let passed = by_value.sequence(expected, 0).contains(&actual.len());
        let calls = self.calls();
        let owners = by_value.pair(&calls, actual);
        let unmatched = |at: &usize| !calls[*at].optional && !owners.contains(&Some(*at));
        Score {
            passed,
            right_tools: by_name.sequence(expected, 0).contains(&actual.len()),
            missing: (0..calls.len()).filter(unmatched).map(|at| calls[at]).collect(),
            unexpected: (0..actual.len()).filter(|at| owners[*at].is_none()).collect(),
        }
    }
}

struct Run<'a> {
    actual: &'a [ActualCall],
    accepts: fn(&ExpectedCall, &ActualCall) -> bool,
}

/// The positions at which a match that begins at some position can end.
type Ends = BTreeSet<usize>;

impl Run<'_> {
    fn sequence(&self, members: &[Expected], start: usize) -> Ends {
        members.iter().fold([start].into(), |starts: Ends, member| {
            starts.into_iter().flat_map(|start| self.member(member, start)).collect()
        })
    }

    fn member(&self, member: &Expected, start: usize) -> Ends {
        match member {
            Expected::Call(call) => {
                let made = self.actual.get(start).is_some_and(|actual| (self.accepts)(call, actual));
                made.then_some(start + 1).into_iter().chain(call.optional.then_some(start)).collect()
            }
            Expected::Ordered { ordered } => self.sequence(ordered, start),
            Expected::Unordered { unordered } => {
                match unordered.iter().map(Expected::as_call).collect::<Option<Vec<_>>>() {
                    Some(calls) => self.any_order_of_calls(&calls, start),
                    None => self.any_order_of_groups(unordered, start),
                }
            }
        }
    }

    fn any_order_of_calls(&self, calls: &[&ExpectedCall], start: usize) -> Ends {
        let required = calls.iter().filter(|call| !call.optional).count();
        let fits = |end: &usize| {
            let owners = self.pair(calls, &self.actual[start..*end]);
            owners.iter().all(Option::is_some)
                && owners.iter().flatten().filter(|owner| !calls[**owner].optional).count() == required
        };
        (start + required..=self.actual.len().min(start + calls.len())).filter(fits).collect()
    }

    /// Tries each set of members that can have been matched so far, which is far fewer than each order.
    fn any_order_of_groups(&self, members: &[Expected], start: usize) -> Ends {
        let mut known = HashMap::new();
        let mut states = BTreeSet::from([(BTreeSet::new(), start)]);
        for _ in members {
            for (used, at) in std::mem::take(&mut states) {
                for index in (0..members.len()).filter(|index| !used.contains(index)) {
                    let ends = known.entry((index, at)).or_insert_with(|| self.member(&members[index], at));
                    states.extend(ends.iter().map(|end| (&used | &[index].into(), *end)));
                }
            }
        }
        states.into_iter().map(|(_, end)| end).collect()
    }

    /// For each actual call, the expected one that it stands for, in a largest pairing. Required ones choose first.
    fn pair(&self, calls: &[&ExpectedCall], actual: &[ActualCall]) -> Vec<Option<usize>> {
        let choices: Vec<Vec<_>> = calls
            .iter()
            .map(|call| (0..actual.len()).filter(|at| (self.accepts)(call, &actual[*at])).collect())
            .collect();
        let mut order: Vec<_> = (0..calls.len()).collect();
        order.sort_by_key(|index| calls[*index].optional);
        let mut owners = vec![None; actual.len()];
        for index in order {
            claim(index, &choices, &mut owners, &mut vec![false; actual.len()]);
        }
        owners
    }
}

/// Gives `index` one of its choices, moving that choice's owner on to another if need be.
fn claim(index: usize, choices: &[Vec<usize>], owners: &mut [Option<usize>], tried: &mut [bool]) -> bool {
    choices[index].iter().any(|&choice| {
        let free = !std::mem::replace(&mut tried[choice], true)
            && owners[choice].is_none_or(|owner| claim(owner, choices, owners, tried));
        if free {
            owners[choice] = Some(index);
        }
        free
    })
}
