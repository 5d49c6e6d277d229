//! Generated schemas, well formed or not, with generated values and edits.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use serde_json::Map;

use super::*;
use crate::json::pointer;
use crate::schema::Validator;

fn key() -> impl Strategy<Value = String> {
    select(&["a", "b", "0", "", "a/b", "~1", "key"][..]).prop_map(String::from)
}

fn value() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        (-2..5i64).prop_map(Value::from),
        any::<f64>().prop_map(Value::from),
        any::<u64>().prop_map(Value::from),
        select(&["", "a", "1", "null", " 7 ", "a\nb", "\r\n", "😀"][..]).prop_map(Value::from),
    ];
    leaf.prop_recursive(3, 16, 4, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..4).prop_map(Value::from),
            vec((key(), inner), 0..4).prop_map(Value::from_iter)
        ]
    })
}

fn object(members: impl Strategy<Value = (&'static str, Value)>) -> impl Strategy<Value = Value> {
    vec(members, 0..4).prop_map(Value::from_iter)
}

fn schema() -> impl Strategy<Value = Value> {
    let one_of = |names: &'static [&'static str]| select(names);
    let text = move |texts| one_of(texts).prop_map(Value::from);
    let types = move || text(&["string", "number", "integer", "boolean", "object", "array", "null"]);
    let assertion = prop_oneof![
        4 => (Just("type"), types()),
        1 => (Just("type"), vec(types(), 0..4).prop_map(Value::from)),
        1 => (Just("enum"), vec(value(), 0..4).prop_map(Value::from)),
        1 => (Just("required"), vec(key(), 0..3).prop_map(Value::from)),
        1 => (Just("$ref"), text(&["#", "#/properties/a", "#/anyOf/0", "#/items", "#/gone", "other.json"])),
        1 => (one_of(&["pattern", "format"]), text(&["^a+$", "(", "[\\w-.]{2}", "date", "email"])),
        1 => (Just("uniqueItems"), Just(Value::from(true))),
        2 => (
            one_of(&["const", "default", "minimum", "maximum", "multipleOf", "minLength", "minItems", "maxItems", "type", "required"]),
            value()
        ),
    ]
    .boxed();
    let leaf = prop_oneof![8 => object(assertion.clone()), 1 => value()];
    leaf.prop_recursive(4, 24, 4, move |inner| {
        let named = || vec((key(), inner.clone()), 0..4).prop_map(Value::from_iter);
        object(prop_oneof![
            3 => assertion.clone(),
            4 => (Just("properties"), named()),
            1 => (one_of(&["patternProperties", "dependencies"]), named()),
            2 => (one_of(&["anyOf", "oneOf", "allOf", "prefixItems", "items"]), vec(inner.clone(), 0..4).prop_map(Value::from)),
            3 => (one_of(&["items", "additionalProperties", "propertyNames", "contains", "not", "if", "then", "else"]), inner.clone()),
        ])
    })
}

/// The value that someone would read off the rows, with no knowledge of the editor.
fn read_off(rows: &[std::rc::Rc<Row>]) -> Value {
    let mut whole = Value::Null;
    for row in rows.iter().filter(|row| row.presence != Presence::Absent) {
        let value = match &row.control {
            _ if row.presence == Presence::Null => Value::Null,
            Control::Text { text, .. } => text.as_str().into(),
            Control::Number { text } => serde_json::from_str(text).unwrap_or_else(|_| text.as_str().into()),
            Control::Json { text } | Control::Choice { selected: Selected::Other(text), .. } => {
                serde_json::from_str(text).unwrap()
            }
            Control::Boolean { checked } => (*checked).into(),
            Control::Choice { choices, selected: Selected::Listed(index) } => choices[*index].value.clone(),
            Control::Set { choices, chosen } => {
                chosen.iter().map(|&index| choices[index].value.clone()).collect()
            }
            Control::Group { is_array: true, .. } => json!([]),
            Control::Group { is_array: false, .. } => Map::new().into(),
            control => panic!("{control:?} shows no value"),
        };
        match pointer::split(&row.pointer).map(|(parent, key)| (whole.pointer_mut(parent).unwrap(), key)) {
            Some((Value::Array(items), _)) => items.push(value),
            Some((members, key)) => members[&*key] = value,
            None => whole = value,
        }
    }
    whole
}

/// Each edit that the view offers on a row.
fn offered(row: &Row, key: String, typed: Value) -> Vec<Edit> {
    let mut edits = vec![match &row.control {
        Control::Text { .. } => Edit::Set(key.clone().into()),
        Control::Number { .. } => Edit::TypeNumber(key.clone()),
        Control::Boolean { checked } => Edit::Set((!checked).into()),
        Control::Choice { choices, .. } => {
            choices.last().map_or(Edit::Remove, |choice| Edit::Set(choice.value.clone()))
        }
        Control::Set { choices, .. } => {
            choices.last().map_or(Edit::Create, |choice| Edit::Toggle(choice.value.clone()))
        }
        Control::Json { .. } => Edit::TypeJson(typed.to_string()),
        Control::Group { .. } => Edit::Create,
        Control::Add { .. } => return vec![Edit::Append],
    }];
    edits.extend((0..row.picker.as_ref().map_or(0, |picker| picker.labels.len())).map(Edit::Pick));
    edits.extend(row.nullable.then_some(Edit::Set(Value::Null)));
    edits.extend(row.about.default.clone().map(Edit::Set));
    edits.push(Edit::Remove);
    match row.label {
        Label::Key(_) => edits.push(Edit::Rename(key)),
        Label::Item { index, can_move_up: true, .. } => edits.push(Edit::MoveTo(index - 1)),
        _ => {}
    }
    edits
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_value_passes_through_any_form_unchanged(schema in schema(), value in value()) {
        let mut form = editor(schema);
        form.load(&value.to_string());
        prop_assert_eq!(&read_off(&form.checked().rows), &value);
        form.type_json(&form.json());
        prop_assert_eq!(form.sent(), value.to_string());
    }

    #[test]
    fn after_any_edits_the_form_shows_what_it_sends(
        schema in schema(),
        start in proptest::option::of(value()),
        steps in vec((any::<Index>(), any::<Index>(), key(), value()), 1..12),
    ) {
        let mut form = editor(schema);
        start.into_iter().for_each(|value| form.replace(value));
        for (row, edit, key, typed) in steps {
            let row = row.get(&form.sheet(1000).rows).clone();
            form.edit(&row.pointer, edit.get(&offered(&row, key, typed)).clone());
            let rows = form.checked().rows;
            prop_assert_eq!(&read_off(&rows), form.value());
            // Whatever stops the call is on screen.
            if let Some(Blocked::Field { pointer, message }) = form.blocked() {
                prop_assert!(rows.iter().any(|row| row.pointer == pointer && row.problems.contains(&message)));
            }
        }
    }

    #[test]
    fn every_schema_compiles_and_a_sample_is_valid(schema in schema()) {
        let schema = json!({ "properties": { "a": schema }, "required": ["a"] });
        let validator = Validator::new(&schema).unwrap();
        prop_assert!(sample(&schema).is_none_or(|sample| validator.accepts(&sample)));
    }
}
