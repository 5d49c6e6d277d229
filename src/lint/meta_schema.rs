//! What the JSON Schema meta-schema asks of each keyword, as a table.
//!
//! Validating against the meta-schema itself says "not valid under any of the schemas" where an author needs
//! "write `integer`". A property test holds this table to the `jsonschema` crate's verdicts.

use std::collections::HashSet;

use serde_json::Value;

use super::words::{nearest, quote};
use crate::json::pointer::child;
use crate::schema::Type;

const TYPES: [&str; 7] = ["string", "number", "integer", "boolean", "object", "array", "null"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dialect {
    Draft4,
    /// Drafts 6, 7 and 2019-09.
    Draft7,
    Draft2020,
}

impl Dialect {
    pub fn of(root: &Value) -> Self {
        match root["$schema"].as_str().unwrap_or_default() {
            uri if uri.contains("draft-04") => Self::Draft4,
            uri if uri.contains("draft-0") || uri.contains("2019-09") => Self::Draft7,
            _ => Self::Draft2020,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Any,
    Text,
    Flag,
    Number,
    Positive,
    Count,
    List,
    Names,
    Types,
    Schema,
    Schemas,
    SchemasByName,
    Object,
}

const SHAPES: &[(Shape, &[&str])] = &[
    (Shape::Types, &["type"]),
    (Shape::Text, &["description", "title", "format", "pattern", "$ref", "$schema", "$id", "$comment"]),
    (Shape::Text, &["$anchor", "$dynamicRef", "$dynamicAnchor", "contentEncoding", "contentMediaType"]),
    (Shape::Any, &["default", "const", "$recursiveRef", "$recursiveAnchor"]),
    (Shape::SchemasByName, &["properties", "patternProperties", "dependentSchemas", "$defs", "definitions"]),
    (Shape::Names, &["required"]),
    (Shape::List, &["enum", "examples"]),
    (Shape::Schemas, &["allOf", "anyOf", "oneOf", "prefixItems"]),
    (
        Shape::Schema,
        &["items", "additionalProperties", "additionalItems", "contains", "propertyNames", "not"],
    ),
    (Shape::Schema, &["if", "then", "else", "unevaluatedItems", "unevaluatedProperties", "contentSchema"]),
    (Shape::Number, &["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"]),
    (Shape::Positive, &["multipleOf"]),
    (Shape::Count, &["minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"]),
    (Shape::Count, &["minContains", "maxContains"]),
    (Shape::Flag, &["uniqueItems", "deprecated", "readOnly", "writeOnly"]),
    (Shape::Object, &["dependencies", "dependentRequired", "$vocabulary"]),
];

pub(crate) fn keywords() -> impl Iterator<Item = &'static str> {
    SHAPES.iter().flat_map(|(_, keywords)| keywords.iter().copied())
}

pub(crate) fn is_keyword(key: &str) -> bool {
    keywords().any(|keyword| keyword == key)
}

pub struct Fault {
    /// The rest of the pointer, when the fault is inside the keyword's value.
    pub below: String,
    pub message: String,
    pub help: String,
    pub code: Option<String>,
}

/// What is wrong with one keyword's value, leaving aside the insides of its subschemas.
pub(crate) fn faults(keyword: &str, value: &Value, dialect: Dialect) -> Vec<Fault> {
    let shape = match keyword {
        "exclusiveMinimum" | "exclusiveMaximum" if dialect == Dialect::Draft4 => Some(Shape::Flag),
        "items" if value.is_array() && dialect < Dialect::Draft2020 => Some(Shape::Schemas),
        "additionalItems" if dialect == Dialect::Draft2020 => None,
        _ => SHAPES.iter().find(|(_, keywords)| keywords.contains(&keyword)).map(|(shape, _)| *shape),
    };
    let is_schema = |value: &Value| value.is_object() || value.is_boolean();
    let (fits, wanted) = match (shape, value) {
        (None | Some(Shape::Any), _) => return Vec::new(),
        (Some(Shape::Types), Value::String(name)) => return type_fault(name).into_iter().collect(),
        (Some(Shape::SchemasByName), Value::Object(schemas)) => {
            let wrong = schemas.iter().filter(|(_, schema)| !is_schema(schema));
            return wrong.map(|(name, schema)| member_fault(name, schema)).collect();
        }
        (Some(Shape::Types), _) => match distinct_names(value).filter(|names| !names.is_empty()) {
            Some(names) => return names.into_iter().find_map(type_fault).into_iter().collect(),
            None => (false, "the name of a type, or a list of different names"),
        },
        (Some(Shape::Text), _) => (value.is_string(), "a string"),
        (Some(Shape::Flag), _) => (value.is_boolean(), "`true` or `false`"),
        (Some(Shape::Number), _) => (value.is_number(), "a number"),
        (Some(Shape::Positive), _) => (value.as_f64().is_some_and(|it| it > 0.0), "a number above 0"),
        (Some(Shape::Count), _) => {
            (value.as_f64().is_some_and(|it| it >= 0.0 && it.fract() == 0.0), "a whole number, 0 or more")
        }
        (Some(Shape::List), _) => (value.is_array(), "a list"),
        (Some(Shape::Names), _) => (distinct_names(value).is_some(), "a list of different property names"),
        (Some(Shape::Schema), _) => (is_schema(value), "a schema"),
        (Some(Shape::Schemas), _) => {
            let fits = value.as_array().is_some_and(|list| !list.is_empty() && list.iter().all(is_schema));
            (fits, "a list of one or more schemas")
        }
        (Some(Shape::SchemasByName | Shape::Object), _) => (value.is_object(), "an object"),
    };
    if fits {
        return Vec::new();
    }
    let number =
        value.as_str().and_then(|text| text.parse::<u32>().ok()).filter(|_| wanted.contains("number"));
    let help = match (keyword, value) {
        ("required", Value::Bool(_)) => {
            "Remove it, and list the property's name in its parent's `required`.".into()
        }
        ("items", Value::Array(_)) => {
            "Use `prefixItems` for a tuple, or `anyOf` for a choice of items.".into()
        }
        (_, Value::Bool(_)) if keyword.starts_with("exclusive") => "Put the bound itself here.".into(),
        _ => format!("Make it {wanted}."),
    };
    let message = format!("`{keyword}` must be {wanted}, not {}.", quote(&value.to_string()));
    vec![Fault { below: String::new(), message, help, code: number.map(|it| format!("{keyword}: {it},")) }]
}

fn distinct_names(value: &Value) -> Option<Vec<&str>> {
    let names: Vec<_> = value.as_array()?.iter().map(Value::as_str).collect::<Option<_>>()?;
    (names.iter().collect::<HashSet<_>>().len() == names.len()).then_some(names)
}

fn type_fault(name: &str) -> Option<Fault> {
    let meant = match name.to_lowercase().as_str() {
        _ if Type::named(name).is_some() => return None,
        "int" | "long" => Some("integer"),
        "float" | "double" | "decimal" => Some("number"),
        "bool" => Some("boolean"),
        "str" | "text" | "date" | "datetime" | "email" | "url" | "enum" => Some("string"),
        "list" => Some("array"),
        "dict" | "map" => Some("object"),
        _ => nearest(name, TYPES),
    };
    let all = || format!("Use one of `{}`.", TYPES.join("`, `"));
    Some(Fault {
        below: String::new(),
        message: format!("{} is not a JSON Schema type.", quote(name)),
        help: meant.map_or_else(all, |meant| format!("Write `{meant}`.")),
        code: meant.map(|meant| format!("type: \"{meant}\",")),
    })
}

fn member_fault(name: &str, value: &Value) -> Fault {
    let kind = value.as_str().filter(|text| Type::named(text).is_some());
    let help = match name {
        "required" if value.is_array() => "Move `required` out of `properties`, to stand beside it.",
        _ => "Describe it with an object that has `type` and `description`.",
    };
    Fault {
        below: child("", name),
        message: format!("{} must be a schema, not {}.", quote(name), quote(&value.to_string())),
        help: help.to_owned(),
        code: kind.map(|kind| format!("{}: {{ type: \"{kind}\" }},", Value::from(name))),
    }
}
