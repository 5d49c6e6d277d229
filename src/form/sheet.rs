//! Lays the input out as rows, and puts each problem beside its value.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use serde_json::Value;

use super::about::TextKind;
use super::editor::{Draft, Editor, Local};
use super::row::{Control, Label, Picker, Presence, Row, Selected};
use super::shape::{Kind, Shape, Slot};
use super::withheld::is_withheld;
use super::{json_text, number};
use crate::json::pointer;
use crate::schema::{Gap, NodeId, Problem};
use crate::secrets::placeholder;

/// Deeper values get a JSON box.
const MAX_DEPTH: usize = 24;
/// A longer set of choices is a list of dropdowns.
const MAX_CHECKBOXES: usize = 60;
const LONG_TEXT_NAMES: [&str; 8] =
    ["body", "content", "contents", "html", "markdown", "script", "sql", "yaml"];

#[derive(Debug, Default)]
pub struct Sheet {
    pub rows: Vec<Rc<Row>>,
    /// Whether the limit left rows out.
    pub has_more: bool,
    /// Every problem to show as an error, whether or not its row is among `rows`.
    pub problems: Vec<Problem>,
    /// The problems of empty values that the user has not got to yet. No row shows them.
    pub unfilled: Vec<Problem>,
    /// What was not checked, and why.
    pub unchecked: Vec<String>,
    /// The shape in use at each union.
    picked: HashMap<String, Rc<Shape>>,
}

impl Sheet {
    pub fn is_invalid(&self) -> bool {
        !self.problems.is_empty() || !self.unfilled.is_empty()
    }

    /// How many values have an error.
    pub fn faulty_values(&self) -> usize {
        values_in(&self.problems)
    }

    pub fn unfilled_values(&self) -> usize {
        values_in(&self.unfilled)
    }

    /// The pointer of the topmost error, or else of the topmost value to fill in.
    pub fn first_to_fix(&self) -> Option<&String> {
        let problems = if self.problems.is_empty() { &self.unfilled } else { &self.problems };
        let pointers: HashSet<_> = problems.iter().map(|problem| &problem.pointer).collect();
        let shown = self.rows.iter().map(|row| &row.pointer).find(|pointer| pointers.contains(pointer));
        shown.or(problems.first().map(|problem| &problem.pointer))
    }

    /// The row of a value, or else of the nearest value that holds it.
    pub fn row_for(&self, target: &str) -> Option<usize> {
        let holders = self.rows.iter().enumerate();
        let holders = holders
            .filter(|(_, row)| row.label != Label::End && pointer::within(target, &row.pointer).is_some());
        holders.max_by_key(|(_, row)| row.pointer.len()).map(|(index, _)| index)
    }

    fn add_problem(&mut self, problem: Problem) {
        if let Some(index) = self.row_for(&problem.pointer) {
            let row = Rc::make_mut(&mut self.rows[index]);
            let rest = problem.pointer[row.pointer.len()..].to_owned();
            row.problems.push(Problem { pointer: rest, message: problem.message.clone() }.to_string());
        }
        self.problems.push(problem);
    }
}

fn values_in(problems: &[Problem]) -> usize {
    problems.iter().map(|problem| &problem.pointer).collect::<HashSet<_>>().len()
}

impl Editor {
    /// The form's first `limit` rows. The first is the input as a whole. Nothing is checked yet.
    pub fn sheet(&self, limit: usize) -> Sheet {
        let mut layout = Layout { editor: self, limit, sheet: Sheet::default() };
        if self.has_form() {
            let root = Entry {
                id: String::new(),
                pointer: String::new(),
                depth: 0,
                label: Label::Root,
                required: true,
            };
            layout.add(root, &self.catalog.root, Some(&self.value));
        }
        layout.sheet
    }

    /// Adds what the validator finds. The first call compiles the schema.
    pub fn check(&self, sheet: &mut Sheet) {
        if let Some(reason) = &self.unreadable {
            return sheet.unchecked.push(format!("the whole schema, because {reason}"));
        }
        if !self.has_form() {
            let opaque = "this input, because it has a lone surrogate, a huge number or over 127 levels";
            return sheet.unchecked.extend(self.blocked().is_none().then(|| opaque.into()));
        }
        let checked = self.catalog.validator(NodeId::ROOT).and_then(|validator| {
            sheet.unchecked.extend(validator.gaps().iter().take(50).map(Gap::to_string));
            let is_chosen =
                |at: &str, branch| sheet.picked.get(at).is_some_and(|shape| shape.branches.contains(&branch));
            validator.check_branches(&self.value, &is_chosen)
        });
        match checked {
            Ok(mut problems) => {
                // What a field says of its own text is more to the point.
                problems.retain(|problem| !sheet.problems.iter().any(|own| own.pointer == problem.pointer));
                let is_withheld = |at: &str| self.value.pointer(at).is_some_and(is_withheld);
                problems.retain(|problem| !is_withheld(&problem.pointer));
                let (unfilled, errors): (Vec<_>, _) =
                    problems.into_iter().partition(|problem| self.is_unfilled(&problem.pointer));
                sheet.unfilled = unfilled;
                errors.into_iter().take(200).for_each(|problem| sheet.add_problem(problem));
            }
            Err(reason) => sheet.unchecked.insert(0, format!("this input, because {reason}")),
        }
    }
}

/// A value's place in its parent.
struct Entry {
    id: String,
    pointer: String,
    depth: usize,
    label: Label,
    required: bool,
}

struct Layout<'a> {
    editor: &'a Editor,
    limit: usize,
    sheet: Sheet,
}

impl Layout<'_> {
    fn is_full(&mut self) -> bool {
        self.sheet.has_more |= self.sheet.rows.len() >= self.limit;
        self.sheet.has_more
    }

    fn add(&mut self, entry: Entry, slot: &Slot, value: Option<&Value>) {
        let local = self.editor.locals.get(&entry.pointer);
        let variant = self.editor.variant(&entry.pointer, slot, value);
        let shape = &slot.variants[variant.unwrap_or(0)];
        let presence = match value {
            None => Presence::Absent,
            Some(Value::Null) if slot.nullable => Presence::Null,
            Some(value) if is_withheld(value) => Presence::Withheld,
            Some(_) => Presence::Present,
        };
        let shown = value.filter(|_| presence == Presence::Present);
        let control = match local.and_then(|local| local.draft.as_ref()) {
            Some(Draft::Json { text, .. }) => Control::Json { text: text.clone() },
            Some(Draft::Number(text)) => Control::Number { text: text.clone() },
            None if variant.is_none() || entry.depth >= MAX_DEPTH => json_box(value),
            None => self.control(&entry, shape, shown),
        };
        let is_secret = presence == Presence::Withheld
            || match &control {
                Control::Text { text, .. } | Control::Number { text } => {
                    self.editor.secrets.borrow_mut().hides(&entry.pointer, text)
                }
                _ => false,
            };
        let control = match control {
            // A one-line control would drop the line breaks.
            Control::Text { text, .. } if is_secret && !text.contains('\n') => {
                Control::Text { text, kind: TextKind::Secret }
            }
            Control::Text { text, kind: TextKind::Secret } => Control::Text { text, kind: TextKind::Line },
            other => other,
        };
        if variant.is_some() && shown.is_some() && !shape.branches.is_empty() {
            self.sheet.picked.insert(entry.pointer.clone(), shape.clone());
        }
        let awaits_pick = shown.is_none() && shape.kind.is_container();
        let picker = (slot.variants.len() > 1)
            .then(|| Picker { labels: slot.labels.clone(), picked: variant.filter(|_| !awaits_pick) });
        let problem = local.and_then(own_problem);
        self.sheet
            .problems
            .extend(problem.clone().map(|message| Problem { pointer: entry.pointer.clone(), message }));
        let form = self.editor.form.as_ref().zip(parameter(&entry));
        let has_entries = matches!(control, Control::Group { .. });
        self.sheet.rows.push(Rc::new(Row {
            id: entry.id.clone(),
            pointer: entry.pointer.clone(),
            depth: entry.depth,
            label: entry.label.clone(),
            required: entry.required,
            nullable: slot.nullable,
            presence,
            is_secret,
            picker,
            warning: match &control {
                _ if value.and_then(Value::as_str).is_some_and(placeholder::occurs_in) => {
                    Some("A secret here was not kept. Enter it again.".into())
                }
                Control::Number { text } => number::rounding(text),
                Control::Json { text } => json_text::warning(text),
                _ => None,
            },
            control,
            about: shape.about.clone(),
            description_source: form.and_then(|(form, name)| Some(form.description_source(name)?.label())),
            keeps_page_value: form.is_some() && value.is_none(),
            problems: problem.into_iter().collect(),
        }));
        match shown.filter(|_| has_entries) {
            Some(Value::Array(items)) => self.add_items(&entry, shape, items),
            Some(object) => self.add_members(&entry, &self.editor.catalog.refine(shape, object), object),
            None => {}
        }
    }

    fn control(&self, entry: &Entry, shape: &Shape, value: Option<&Value>) -> Control {
        match &shape.kind {
            Kind::Text => {
                let text = value.and_then(Value::as_str).unwrap_or_default();
                Control::Text { text: text.into(), kind: self.text_kind(entry, shape, text) }
            }
            Kind::Number { .. } => Control::Number { text: value.map(Value::to_string).unwrap_or_default() },
            Kind::Boolean => Control::Boolean { checked: value == Some(&Value::Bool(true)) },
            Kind::Choice(choices) => {
                let selected = value.map_or(Selected::Nothing, |value| {
                    let index = choices.iter().position(|choice| choice.value == *value);
                    index.map_or_else(|| Selected::Other(value.to_string()), Selected::Listed)
                });
                Control::Choice { choices: choices.clone(), selected }
            }
            Kind::Object => Control::Group {
                is_array: false,
                entries: value.and_then(Value::as_object).map_or(0, |map| map.len()),
            },
            Kind::Array => {
                let items = value.and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
                self.set_of_choices(shape, items)
                    .unwrap_or(Control::Group { is_array: true, entries: items.len() })
            }
            Kind::Any => json_box(value),
        }
    }

    fn text_kind(&self, entry: &Entry, shape: &Shape, text: &str) -> TextKind {
        let name = match &entry.label {
            Label::Name(name) | Label::Key(name) => name.as_str(),
            _ => "",
        };
        let form = self.editor.form.as_ref().zip(parameter(entry));
        let control = form.and_then(|(form, name)| form.controls_named(name).next());
        match shape.about.text_kind {
            // A one-line control would drop the line breaks.
            _ if text.contains('\n') => TextKind::Long,
            TextKind::Line => {
                let is_long =
                    control.map_or(LONG_TEXT_NAMES.contains(&name), |control| control.kind == "textarea");
                if is_long { TextKind::Long } else { TextKind::Line }
            }
            kind => kind,
        }
    }

    /// Checkboxes, if the array is a set of choices and `items` holds nothing that they cannot show.
    fn set_of_choices(&self, shape: &Shape, items: &[Value]) -> Option<Control> {
        let catalog = &self.editor.catalog;
        if catalog.keyword(shape, "uniqueItems") != Some(&Value::Bool(true))
            || catalog.tuple_length(shape) > 0
        {
            return None;
        }
        let slot = catalog.item(shape, 0);
        let [only] = &slot.variants[..] else { return None };
        let Kind::Choice(choices) = &only.kind else { return None };
        if slot.nullable || choices.len() > MAX_CHECKBOXES {
            return None;
        }
        let mut chosen = Vec::new();
        for item in items {
            chosen.push(
                choices
                    .iter()
                    .position(|choice| choice.value == *item)
                    .filter(|index| !chosen.contains(index))?,
            );
        }
        Some(Control::Set { choices: choices.clone(), chosen })
    }

    fn add_members(&mut self, parent: &Entry, shape: &Shape, object: &Value) {
        let catalog = &self.editor.catalog;
        let declared = shape.properties.keys().map(|key| (key, None));
        let own = object.as_object().into_iter().flat_map(|members| members.keys());
        let own = own.filter(|key| !shape.properties.contains_key(*key)).zip((0usize..).map(Some));
        for (key, own_index) in declared.chain(own) {
            if self.is_full() {
                return;
            }
            let pointer = pointer::child(&parent.pointer, key);
            let (id, label) = match own_index {
                None => (pointer::child(&parent.id, key), Label::Name(key.clone())),
                Some(index) => {
                    let typed = self.editor.locals.get(&pointer).and_then(|local| local.taken_key.as_ref());
                    (format!("{}/~#{index}", parent.id), Label::Key(typed.unwrap_or(key).clone()))
                }
            };
            let required = catalog.requires(shape, object, key);
            let entry = Entry { id, pointer, depth: parent.depth + 1, label, required };
            self.add(entry, &catalog.member(shape, key), object.get(key));
        }
        if catalog.is_map(shape) {
            self.add_end(parent, false);
        }
    }

    fn add_items(&mut self, parent: &Entry, shape: &Shape, items: &[Value]) {
        let catalog = &self.editor.catalog;
        let fixed = catalog.tuple_length(shape);
        for (index, item) in items.iter().enumerate() {
            if self.is_full() {
                return;
            }
            let entry = Entry {
                id: format!("{}/{index}", parent.id),
                pointer: format!("{}/{index}", parent.pointer),
                depth: parent.depth + 1,
                label: Label::Item {
                    index,
                    can_move_up: index > fixed,
                    can_move_down: index >= fixed && index + 1 < items.len(),
                },
                required: false,
            };
            self.add(entry, &catalog.item(shape, index), Some(item));
        }
        if items.len() < catalog.max_items(shape) {
            self.add_end(parent, true);
        }
    }

    fn add_end(&mut self, parent: &Entry, is_array: bool) {
        if self.is_full() {
            return;
        }
        self.sheet.rows.push(Rc::new(Row {
            id: format!("{}/~+", parent.id),
            pointer: parent.pointer.clone(),
            depth: parent.depth + 1,
            label: Label::End,
            required: false,
            nullable: false,
            presence: Presence::Absent,
            is_secret: false,
            picker: None,
            control: Control::Add { is_array },
            about: Rc::default(),
            description_source: None,
            keeps_page_value: false,
            problems: Vec::new(),
            warning: None,
        }));
    }
}

/// The name of a top-level parameter.
fn parameter(entry: &Entry) -> Option<&str> {
    match &entry.label {
        Label::Name(name) if entry.depth == 1 => Some(name),
        _ => None,
    }
}

fn json_box(value: Option<&Value>) -> Control {
    Control::Json { text: value.map(crate::json::pretty).unwrap_or_default() }
}

fn own_problem(local: &Local) -> Option<String> {
    local.obstacle().or_else(|| match &local.draft {
        Some(Draft::Number(text)) if !text.trim().is_empty() && number::parse(text).is_none() => {
            Some("Not a number such as 1500 or 1.5, so it would be sent as text".into())
        }
        _ => None,
    })
}
