//! Where a keyword's value breaks the JSON Schema meta-schema, in words for its author.
//!
//! Validating against the meta-schema itself says "not valid under any of the schemas" where an author needs
//! "write `integer`". A property test holds these to the `jsonschema` crate's verdicts.

use serde_json::Value;

use super::words::{nearest, quote};
use crate::json::pointer::child;
use crate::schema::Type;
use crate::schema::keywords::{self, Holds, is_schema};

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

pub struct Fault {
    /// The rest of the pointer, when the fault is inside the keyword's value.
    pub below: String,
    pub message: String,
    pub help: String,
    pub code: Option<String>,
}

/// What is wrong with one keyword's value, leaving aside the insides of its subschemas.
pub(crate) fn faults(keyword: &str, value: &Value, dialect: Dialect) -> Vec<Fault> {
    let holds = match keyword {
        "exclusiveMinimum" | "exclusiveMaximum" if dialect == Dialect::Draft4 => Holds::Flag,
        "items" if value.is_array() && dialect < Dialect::Draft2020 => Holds::Schemas,
        "additionalItems" if dialect == Dialect::Draft2020 => Holds::Any,
        _ => keywords::ALL.get(keyword).copied().unwrap_or(Holds::Any),
    };
    let wanted = match (holds.check(value), holds) {
        ((false, wanted), _) => wanted,
        (_, Holds::Types) => {
            let names = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            return Vec::from_iter(names.iter().filter_map(Value::as_str).find_map(type_fault));
        }
        (_, Holds::SchemasByName) => {
            let wrong = value.as_object().into_iter().flatten().filter(|(_, schema)| !is_schema(schema));
            return wrong.map(|(name, schema)| member_fault(name, schema)).collect();
        }
        _ => return Vec::new(),
    };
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

fn type_fault(name: &str) -> Option<Fault> {
    let meant = match name.to_lowercase().as_str() {
        _ if Type::named(name).is_some() => return None,
        "int" | "long" => Some("integer"),
        "float" | "double" | "decimal" => Some("number"),
        "bool" => Some("boolean"),
        "str" | "text" | "date" | "datetime" | "email" | "url" | "enum" => Some("string"),
        "list" => Some("array"),
        "dict" | "map" => Some("object"),
        _ => nearest(name, Type::ALL.map(Type::name)),
    };
    let all = || format!("Use one of `{}`.", Type::ALL.map(Type::name).join("`, `"));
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
