//! How the runs of one eval case went.

use serde::Serialize;
use serde_json::Value;

use super::conversation::Ending;
use super::reader::Usage;
use super::transcript::Fate;
use super::trial::Trial;
use crate::evals::{ActualCall, Case, Expected, mismatches};
use crate::json::compact;
use crate::recording::Recording;
use crate::secrets::{Fields, Redactor};
use crate::text::shorten;
use crate::trace::Draft;

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Scorecard {
    pub name: Option<String>,
    pub prompt: String,
    pub expected_call: Option<Vec<Expected>>,
    /// The runs that were scored.
    pub runs: u32,
    pub passed: u32,
    /// The runs that chose the right tools, whatever their arguments.
    pub right_tools: u32,
    /// What was chosen in the runs that did not pass, the most frequent first.
    pub instead: Vec<Miss>,
    /// The tools that were chosen and scored, but not run.
    pub not_run: Vec<String>,
    /// Why each of the other runs could not be scored.
    pub errors: Vec<String>,
    pub tokens: Usage,
}

#[derive(Debug, Serialize)]
pub struct Miss {
    pub runs: u32,
    pub calls: Vec<Chosen>,
    pub faults: Vec<String>,
    /// The model's last words in the first such run.
    pub answer: String,
}

#[derive(Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Chosen {
    pub function_name: String,
    pub arguments: Value,
}

impl Scorecard {
    /// A report ends up in CI's log, so it repeats the case without its secrets.
    pub fn new(case: &Case) -> Self {
        let (mut redactor, expected) = (Redactor::default(), compact(&case.expected_call));
        let expected = serde_json::from_str(&redactor.json(&expected, &Fields::default()));
        Self {
            prompt: redactor.prompt(case.prompt().unwrap_or_default()),
            name: case.name.as_ref().map(|name| redactor.prompt(name)),
            expected_call: expected.unwrap_or_default(),
            ..Self::default()
        }
    }

    /// Whether at least this percentage of its runs passed.
    pub(crate) fn meets(&self, percent: u32) -> bool {
        self.passed * 100 >= self.runs * percent
    }

    /// Scores a trial that is over. False when the model failed, which says nothing about the tools.
    pub fn add(&mut self, case: &Case, trial: &Trial, recording: &Recording) -> bool {
        let conversation = &trial.conversation;
        self.tokens = [self.tokens, conversation.usage()].into_iter().sum();
        if let Some(message) = conversation.failure() {
            self.errors.push(message.to_owned());
            return false;
        }
        let mut unusable = Vec::new();
        for choice in trial.choices() {
            match &choice.fate {
                Fate::Pretended if !self.not_run.iter().any(|name| name == choice.name()) => {
                    self.not_run.push(choice.name().to_owned());
                }
                Fate::Corrected(fault) => unusable.push(fault.clone()),
                _ => {}
            }
        }
        let actual = trial.calls(recording);
        let score = case.score(&actual);
        self.runs += 1;
        self.right_tools += u32::from(score.right_tools);
        // An expected call without arguments would otherwise accept one that could not be made.
        if score.passed && unusable.is_empty() {
            self.passed += 1;
            return true;
        }
        let mut faults = [unusable, faults(case, trial, &actual)].concat();
        if conversation.ending() == Some(Ending::StepLimit) {
            faults.push("The limit on steps was reached.".into());
        }
        let answer = conversation.steps().next_back().map_or("", |step| step.reply.text.trim());
        let miss = Miss::without_secrets(case, trial, recording, &actual, &faults, answer);
        match self.instead.iter_mut().find(|earlier| earlier.calls == miss.calls) {
            Some(earlier) => earlier.runs += 1,
            None => self.instead.push(miss),
        }
        self.instead.sort_by_key(|miss| std::cmp::Reverse(miss.runs));
        true
    }
}

impl Miss {
    /// A model repeats what it has read in results.
    fn without_secrets(
        case: &Case,
        trial: &Trial,
        recording: &Recording,
        actual: &[ActualCall],
        faults: &[String],
        answer: &str,
    ) -> Self {
        let (mut redactor, plain) =
            (Draft::of(recording, None).redactor(recording.redactor()), Fields::default());
        redactor.json(&compact(&case.expected_call), &plain);
        for result in actual.iter().filter_map(|call| call.result.as_ref()) {
            redactor.json(&result.to_string(), &plain);
        }
        let calls = trial.choices().zip(actual).map(|(choice, call)| {
            let fields =
                choice.offered.as_ref().map(|it| recording.fields(&it.tool, it.document)).unwrap_or_default();
            let arguments = serde_json::from_str(&redactor.json(&call.arguments.to_string(), &fields));
            Chosen { function_name: call.name.clone(), arguments: arguments.unwrap_or_default() }
        });
        let calls = calls.collect();
        let mut clean = |text: &str| redactor.text(text, &plain).into_owned();
        Self {
            runs: 1,
            calls,
            faults: faults.iter().map(|fault| clean(fault)).collect(),
            answer: clean(answer),
        }
    }
}

fn faults(case: &Case, trial: &Trial, actual: &[ActualCall]) -> Vec<String> {
    let score = case.score(actual);
    let mut extra: Vec<&ActualCall> = score.unexpected.iter().map(|&position| &actual[position]).collect();
    let mut faults = Vec::new();
    for expected in score.missing {
        let name = &expected.function_name;
        let Some(position) = extra.iter().position(|call| call.name == *name) else {
            faults.push(match trial.was_offered(name) {
                true => format!("{name} was not called."),
                false => format!("{name} was never among the tools offered."),
            });
            continue;
        };
        let call = extra.remove(position);
        let parts = [
            ("arguments", expected.arguments.as_ref(), Some(&call.arguments)),
            ("result", expected.result.as_ref(), call.result.as_ref()),
        ];
        for (part, expected, actual) in parts {
            for mismatch in
                expected.zip(actual).into_iter().flat_map(|(expected, actual)| mismatches(expected, actual))
            {
                let got = mismatch.actual.map_or_else(|| "nothing".to_owned(), Value::to_string);
                let (pointer, wanted) = (mismatch.pointer, mismatch.expected);
                faults.push(format!("{name} {part}{pointer}: expected {wanted}, got {}", shorten(&got, 200)));
            }
        }
    }
    faults.extend(extra.iter().map(|call| format!("{} was not expected.", call.name)));
    if faults.is_empty() && !score.passed {
        faults.push("The calls are in the wrong order.".into());
    }
    faults
}
