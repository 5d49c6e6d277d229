//! The value that a field starts with. It is empty wherever the type has an empty value, and never a default.

use std::rc::Rc;

use serde_json::{Map, Value};

use super::catalog::Catalog;
use super::number;
use super::shape::{Kind, Shape};

/// Values below the first level. A few `$ref`s can require millions.
const MAX_NESTED: usize = 300;
const MAX_DEPTH: usize = 16;

/// `None` where the user has to choose: a number, one of several options, or any JSON.
pub(super) fn blank(catalog: &Catalog, shape: &Rc<Shape>) -> Option<Value> {
    Blank { catalog, ancestors: Vec::new(), left: MAX_NESTED }.value(shape)
}

/// For a place that cannot be left out, such as an item of an array.
pub(super) fn filler(catalog: &Catalog, shape: &Rc<Shape>) -> Value {
    blank(catalog, shape).unwrap_or_else(|| stand_in(catalog, shape))
}

fn stand_in(catalog: &Catalog, shape: &Shape) -> Value {
    match &shape.kind {
        Kind::Number { .. } => number::value(catalog.bound(shape, "minimum").unwrap_or(0.0).max(0.0)),
        Kind::Choice(choices) => choices.first().map_or(Value::Null, |choice| choice.value.clone()),
        Kind::Object => Map::new().into(),
        Kind::Array => Value::Array(Vec::new()),
        Kind::Text | Kind::Boolean | Kind::Any => Value::Null,
    }
}

struct Blank<'a> {
    catalog: &'a Catalog,
    ancestors: Vec<Rc<Shape>>,
    left: usize,
}

impl Blank<'_> {
    fn value(&mut self, shape: &Rc<Shape>) -> Option<Value> {
        if self.ancestors.len() > 1 {
            self.left = self.left.checked_sub(1)?;
        }
        match &shape.kind {
            Kind::Text => Some("".into()),
            Kind::Boolean => Some(false.into()),
            Kind::Choice(choices) if choices.len() == 1 => Some(choices[0].value.clone()),
            Kind::Choice(_) | Kind::Number { .. } | Kind::Any => None,
            Kind::Object | Kind::Array => {
                let recurs = self.ancestors.iter().any(|ancestor| Rc::ptr_eq(ancestor, shape));
                if recurs || self.ancestors.len() >= MAX_DEPTH {
                    return None;
                }
                self.ancestors.push(shape.clone());
                let value = if shape.kind == Kind::Object { self.object(shape) } else { self.tuple(shape) };
                self.ancestors.pop();
                Some(value)
            }
        }
    }

    fn object(&mut self, shape: &Shape) -> Value {
        let members = shape.properties.keys().filter_map(|key| {
            // A tag is what makes a branch that branch, so it is there even if Pydantic calls it optional.
            let is_tag = !shape.branches.is_empty() && shape.tags.get(key).is_some_and(|tag| tag.len() == 1);
            if !is_tag && !shape.required.contains(key) {
                return None;
            }
            let slot = self.catalog.member(shape, key);
            let first = &slot.variants[0];
            let needs_a_pick = slot.variants.len() > 1 && first.kind.is_container();
            Some((key.clone(), if needs_a_pick { return None } else { self.value(first)? }))
        });
        members.collect()
    }

    fn tuple(&mut self, shape: &Shape) -> Value {
        let items = (0..self.catalog.tuple_length(shape).min(self.left)).map(|index| {
            let item = self.catalog.item(shape, index).variants[0].clone();
            self.value(&item).unwrap_or_else(|| stand_in(self.catalog, &item))
        });
        items.collect()
    }
}
