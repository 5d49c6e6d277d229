//! A definition made ready for the rules: parsed and walked once for all of them.

use std::rc::Rc;

use serde_json::Value;

use super::words::quote;
use super::{Check, Finding, Place, Rule};
use crate::pace::pause;
use crate::schema::outline::{self, Node};
use crate::schema::{Parameter, parameters};
use crate::tool::Intent;
use crate::tool::{Cause, Control, Form, Refusal, Tool};

pub(crate) struct Subject<'a> {
    pub tool: &'a Tool,
    pub refusal: Option<&'a Refusal>,
    /// The tool that had this one's name first.
    pub rival: Option<&'a Place>,
    /// From a tool list, which may be an MCP server's, instead of from a page.
    pub from_list: bool,
    /// The input schema, when there is one that can be read.
    pub schema: Option<&'a Value>,
    /// The input and output schemas, each with its subschemas. Empty for a form, as is `parameters`.
    pub schemas: Vec<(&'a Value, Vec<Node<'a>>)>,
    pub parameters: Vec<Parameter<'a>>,
    pub texts: Vec<Text<'a>>,
    pub intent: Option<Intent>,
}

/// Prose that an agent reads.
pub struct Text<'a> {
    /// To open a sentence with: "The description".
    pub label: String,
    pub text: &'a str,
    pointer: String,
    control: Option<&'a Control>,
}

impl Text<'_> {
    pub(crate) fn locate(&self, finding: &mut Finding) {
        match self.control {
            Some(control) => finding.on(control),
            None => finding.at(self.pointer.clone()),
        };
    }
}

/// Checking a definition whose schemas have more bytes than this pauses after each step.
const LARGE: usize = 20_000;

pub(super) async fn check(
    place: Place,
    tool: Rc<Tool>,
    refusal: Option<Rc<Refusal>>,
    rival: Option<Place>,
    from_list: bool,
) -> Vec<Finding> {
    let (input, output) = (tool.input_schema.as_ref(), tool.declared_output_schema());
    let is_large = input.into_iter().chain(output).map(|schema| schema.text.len()).sum::<usize>() > LARGE;
    let pause = async || {
        if is_large {
            pause().await;
        }
    };
    let [input, output] = [input, output].map(|schema| schema?.parse().ok());
    pause().await;
    let written = |schema| Option::filter(schema, |_| tool.form.is_none());
    let schemas = [(written(input.as_ref()), "/inputSchema"), (written(output.as_ref()), "/outputSchema")];
    let mut parameters = schemas[0].0.map(|root| parameters(root, "/inputSchema")).unwrap_or_default();
    parameters.retain(|parameter| !parameter.is_repeat && parameter.schema.is_object());
    pause().await;
    let mut subject = Subject {
        tool: &tool,
        refusal: refusal.as_deref(),
        rival: rival.as_ref(),
        from_list,
        schema: input.as_ref(),
        parameters,
        schemas: schemas.iter().filter_map(|&(root, at)| Some((root?, outline::nodes(root?, at)))).collect(),
        texts: Vec::new(),
        intent: Intent::of(&tool),
    };
    pause().await;
    subject.texts = subject.gather_texts();
    let mut findings = Vec::new();
    for rule in Rule::all() {
        pause().await;
        rule.run(&place, &mut findings, |check, report| match (check, &tool.form) {
            (Check::Tool(check), _) | (Check::Script(check), None) => check(&subject, report),
            (Check::Form(check), Some(form)) => check(&subject, form, report),
            _ => {}
        });
    }
    // A definition that was registered twice has had its other faults reported the first time.
    let first = subject.rival.and_then(|rival| rival.tool.as_ref());
    if first.is_some_and(|rival| rival.description == tool.description) {
        findings.retain(|finding| finding.rule.id == "name-duplicate");
    }
    if subject.refusal.is_some_and(Refusal::is_of_a_frame) {
        findings.retain(|finding| finding.rule.id == "registration-refused");
    }
    findings
}

impl<'a> Subject<'a> {
    pub(crate) fn refused_for(&self, cause: Cause) -> bool {
        self.refusal.is_some_and(|refusal| refusal.cause == cause)
    }

    pub fn members(&self) -> &'a [String] {
        self.tool.written.as_ref().map_or(&[], |written| &written.members)
    }

    pub(crate) fn annotation_keys(&self) -> &'a [String] {
        self.tool.written.as_ref().map_or(&[], |written| &written.annotation_keys)
    }

    /// Each subschema with the schema that it is a part of.
    pub(crate) fn nodes(&self) -> impl Iterator<Item = (&'a Value, &Node<'a>)> {
        self.schemas.iter().flat_map(|(root, nodes)| nodes.iter().map(move |node| (*root, node)))
    }

    /// What Chrome made of the controls with this name.
    pub(crate) fn property(&self, name: &str) -> Option<&'a Value> {
        self.schema?.get("properties")?.get(name)
    }

    /// Whether the schema that Chrome made is at hand. A refused form has none.
    pub(crate) fn has_form_schema(&self) -> bool {
        self.refusal.is_none() && self.schema.is_some()
    }

    fn gather_texts(&self) -> Vec<Text<'a>> {
        let own = |label: &str, text, pointer: &str| Text {
            label: label.to_owned(),
            text,
            pointer: pointer.to_owned(),
            control: None,
        };
        let mut texts = vec![
            own("The description", &self.tool.description, "/description"),
            own("The title", &self.tool.title, "/title"),
        ];
        for (_, node) in self.nodes() {
            for keyword in ["description", "title"] {
                let pointer = || format!("{}/{keyword}", node.pointer);
                let text = outline::text(node.keywords, keyword);
                texts.extend(text.map(|text| own(&format!("A {keyword} in the schema"), text, &pointer())));
            }
        }
        for parameter in &self.parameters {
            texts.push(own("A parameter's name", parameter.name, &parameter.pointer));
        }
        for group in self.tool.form.iter().flat_map(|form| groups(form)) {
            let control = group[0];
            let text = self.property(&control.name).and_then(|schema| schema.get("description")?.as_str());
            let label = format!("The description of {}", quote(&control.name));
            texts.extend(text.map(|text| Text { control: Some(control), ..own(&label, text, "") }));
        }
        texts
    }
}

/// Whether an agent could be expected to fill the control.
pub(crate) fn is_fillable(control: &Control) -> bool {
    let fixed = control.read_only && control.kind != "checkbox";
    let bookkeeping = control.kind == "hidden" && control.description.is_none();
    !control.disabled && !fixed && !bookkeeping
}

/// The enabled controls that the form owns, by name, in order of appearance. No group is empty.
pub(crate) fn groups(form: &Form) -> Vec<Vec<&Control>> {
    let mut groups = indexmap::IndexMap::<&str, Vec<&Control>>::new();
    for control in form.controls.iter().filter(|c| !c.name.is_empty() && !c.disabled && !c.in_shadow_root) {
        groups.entry(&control.name).or_default().push(control);
    }
    groups.into_values().collect()
}

/// What a definition takes of an agent's context, in characters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cost {
    /// With the title.
    pub name: u64,
    pub description: u64,
    /// Input and output, as JSON.
    pub schemas: u64,
}

impl Cost {
    pub fn of(tool: &Tool) -> Self {
        let length = |text: &str| text.chars().count() as u64;
        Self {
            name: length(&tool.name) + length(&tool.title),
            description: length(&tool.description),
            schemas: tool.input_schema.iter().chain(&tool.output_schema).map(|schema| schema.length()).sum(),
        }
    }

    pub fn total(self) -> u64 {
        self.name + self.description + self.schemas
    }
}
