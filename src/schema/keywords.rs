//! The keywords of JSON Schema, and what each must hold to be usable.

use std::collections::{BTreeMap, HashSet};
use std::sync::LazyLock;

use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    String,
    Number,
    Integer,
    Boolean,
    Object,
    Array,
    Null,
}

impl Type {
    pub const ALL: [Self; 7] =
        [Self::String, Self::Number, Self::Integer, Self::Boolean, Self::Object, Self::Array, Self::Null];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::String => "string",
            Self::Number => "number",
            Self::Integer => "integer",
            Self::Boolean => "boolean",
            Self::Object => "object",
            Self::Array => "array",
            Self::Null => "null",
        }
    }

    /// As it reads after "must be".
    pub(super) fn phrase(self) -> &'static str {
        match self {
            Self::String => "a string",
            Self::Number => "a number",
            Self::Integer => "a whole number",
            Self::Boolean => "true or false",
            Self::Object => "an object",
            Self::Array => "an array",
            Self::Null => "null",
        }
    }

    pub(crate) fn admits(self, value: &Value) -> bool {
        match self {
            Self::String => value.is_string(),
            Self::Number => value.is_number(),
            Self::Integer => value.as_f64().is_some_and(|number| number.fract() == 0.0),
            Self::Boolean => value.is_boolean(),
            Self::Object => value.is_object(),
            Self::Array => value.is_array(),
            Self::Null => value.is_null(),
        }
    }
}

/// Keywords that describe a value without limiting it.
pub(super) const ANNOTATIONS: &str =
    "title description default examples example deprecated writeOnly contentMediaType contentEncoding";

/// What the meta-schema of draft 2020-12 asks a keyword to hold.
#[derive(Clone, Copy, PartialEq)]
pub enum Holds {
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

const KEYWORDS: &[(Holds, &str)] = &[
    (Holds::Types, "type"),
    (Holds::Text, "description title format pattern $ref $schema $id $comment $anchor $dynamicRef"),
    (Holds::Text, "$dynamicAnchor contentEncoding contentMediaType"),
    (Holds::Any, "default const $recursiveRef $recursiveAnchor"),
    (Holds::SchemasByName, "properties patternProperties dependentSchemas $defs definitions"),
    (Holds::Names, "required"),
    (Holds::List, "enum examples"),
    (Holds::Schemas, "allOf anyOf oneOf prefixItems"),
    (Holds::Schema, "items additionalProperties additionalItems contains propertyNames not if then else"),
    (Holds::Schema, "unevaluatedItems unevaluatedProperties contentSchema"),
    (Holds::Number, "minimum maximum exclusiveMinimum exclusiveMaximum"),
    (Holds::Positive, "multipleOf"),
    (Holds::Count, "minLength maxLength minItems maxItems minProperties maxProperties"),
    (Holds::Count, "minContains maxContains"),
    (Holds::Flag, "uniqueItems deprecated readOnly writeOnly"),
    (Holds::Object, "dependencies dependentRequired $vocabulary"),
];

pub static ALL: LazyLock<BTreeMap<&str, Holds>> = LazyLock::new(|| {
    KEYWORDS.iter().flat_map(|&(holds, names)| names.split(' ').map(move |name| (name, holds))).collect()
});

impl Holds {
    /// Whether `value` is that, leaving aside the insides of its subschemas, and what would be.
    pub fn check(self, value: &Value) -> (bool, &'static str) {
        let (number, items) = (value.as_f64(), value.as_array().map_or(&[][..], Vec::as_slice));
        let are_names =
            || items.iter().filter_map(Value::as_str).collect::<HashSet<_>>().len() == items.len();
        match self {
            Self::Any => (true, "a value"),
            Self::Text => (value.is_string(), "a string"),
            Self::Flag => (value.is_boolean(), "`true` or `false`"),
            Self::Number => (value.is_number(), "a number"),
            Self::Positive => (number.is_some_and(|it| it > 0.0), "a number above 0"),
            Self::Count => (number >= Some(0.0) && Type::Integer.admits(value), "a whole number, 0 or more"),
            Self::List => (value.is_array(), "a list"),
            Self::Names => (value.is_array() && are_names(), "a list of different property names"),
            Self::Types => (
                value.is_string() || !items.is_empty() && are_names(),
                "the name of a type, or a list of different names",
            ),
            Self::Schema => (is_schema(value), "a schema"),
            Self::Schemas => {
                (!items.is_empty() && items.iter().all(is_schema), "a list of one or more schemas")
            }
            Self::SchemasByName | Self::Object => (value.is_object(), "an object"),
        }
    }
}

pub fn is_schema(value: &Value) -> bool {
    value.is_object() || value.is_boolean()
}
