//! Sample numbers.

use serde_json::Value;

use super::{Context, words};
use crate::form::catalog::Catalog;
use crate::form::number;
use crate::form::shape::Shape;

/// Usual values, by a word in the parameter's name.
const BY_NAME: [(&[&str], f64); 11] = [
    (&["offset", "skip", "index"], 0.0),
    (&["lat", "latitude"], 51.5),
    (&["lon", "lng", "longitude"], -0.12),
    (&["year"], 2030.0),
    (&["age"], 30.0),
    (&["port"], 8080.0),
    (&["timeout", "ms"], 1000.0),
    (&["width", "height"], 800.0),
    (&["price", "amount", "cost", "budget"], 100.0),
    (&["limit", "size", "max", "results"], 10.0),
    (&["guests", "adults", "passengers", "people"], 2.0),
];

/// Numbers within the bounds, nearest to the usual one first.
pub(super) fn candidates(catalog: &Catalog, shape: &Shape, whole: bool, context: Context) -> Vec<Value> {
    let bound = |keyword| catalog.bound(shape, keyword);
    let is_allowed = |number: &f64| {
        number.is_finite()
            && (!whole || number.fract() == 0.0)
            && bound("minimum").is_none_or(|least| *number >= least)
            && bound("maximum").is_none_or(|most| *number <= most)
            && bound("exclusiveMinimum").is_none_or(|least| *number > least)
            && bound("exclusiveMaximum").is_none_or(|most| *number < most)
    };
    let least = bound("minimum").into_iter().chain(bound("exclusiveMinimum")).fold(f64::MIN, f64::max);
    let most = bound("maximum").into_iter().chain(bound("exclusiveMaximum")).fold(f64::MAX, f64::min);
    let usual = words::by_name(&BY_NAME, context.name).unwrap_or(1.0).max(least).min(most);

    let multiple = bound("multipleOf").or(whole.then_some(1.0));
    let step = multiple.unwrap_or(if most - least > 2.0 { 1.0 } else { (most - least) / 4.0 });
    let start = if multiple.is_some() { (usual / step).round() * step } else { usual };
    let steps = (0..context.nth + 12).flat_map(|count| [count as f64, -(count as f64) - 1.0]);
    // Rounding takes off what binary fractions add, as in 0.30000000000000004.
    let tidy = |number: f64| format!("{number:.14e}").parse().unwrap_or(number);
    let numbers: Vec<f64> =
        steps.map(|count| tidy(start + count * step)).chain([usual]).filter(is_allowed).collect();
    let skipped = context.nth.min(numbers.len().saturating_sub(1));
    // Only a fraction tells a `oneOf`'s number from its integer.
    let fraction = Some(usual + 0.5).filter(is_allowed);
    numbers.into_iter().skip(skipped).take(6).chain(fraction).map(number::value).collect()
}
