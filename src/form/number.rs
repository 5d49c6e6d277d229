//! Numbers as people type them, and as a page receives them.

use serde_json::Value;

const EXACT_INTEGERS: f64 = 9_007_199_254_740_992.0;

/// A whole number is written without a fraction.
pub(super) fn value(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() <= EXACT_INTEGERS {
        (number as i64).into()
    } else {
        number.into()
    }
}

/// Only one spelling has a meaning: `1,5` is neither 1.5 nor 15.
pub(super) fn parse(text: &str) -> Option<Value> {
    let text = text.trim();
    let number = text.parse::<f64>().ok().filter(|number| number.is_finite())?;
    let exact = text.parse::<i64>().map(Value::from).or_else(|_| text.parse::<u64>().map(Value::from));
    Some(exact.unwrap_or_else(|_| value(number)))
}

/// A warning, if JavaScript cannot hold the number that `text` spells.
pub(super) fn rounding(text: &str) -> Option<String> {
    let digits = |text: &str| {
        let mantissa = text.split(['e', 'E']).next().unwrap_or_default();
        mantissa.replace(|letter: char| !letter.is_ascii_digit(), "").trim_matches('0').to_owned()
    };
    let text = text.trim();
    let number = text.parse::<f64>().ok().filter(|number| number.is_finite())?;
    let scientific = format!("{number:e}");
    (digits(text) != digits(&scientific)).then(|| {
        let received = if number == 0.0 || (1e-6..1e21).contains(&number.abs()) {
            number.to_string()
        } else {
            scientific
        };
        format!("The page will get {received}: JavaScript cannot hold {}", crate::text::shorten(text, 40))
    })
}
