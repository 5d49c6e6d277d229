//! Tool use with Chrome's built-in model. Its own `tools` option is not in every Chrome that has the model, so the
//! tools go in the prompt and `responseConstraint` holds each reply to a call or an answer.

use serde_json::{Value, json};

use super::failure::{Failure, FailureKind};
use super::offer::Offer;
use super::reader::{RawCall, Reply};
use super::request::{add_user_text, is_history};
use super::transcript::Turn;

pub(super) fn body(instructions: &str, turns: &[Turn], offer: &Offer) -> Value {
    let tools = Value::from_iter(offer.declarations());
    let system = format!(
        "{instructions}\nThe tools: {tools}\nReply with {{\"tool\": name, \"arguments\": {{…}}}} to call a tool, \
         or with {{\"answer\": text}} to answer the user."
    );
    let mut messages = vec![json!({"role": "system", "content": system})];
    let said = |content: Value| json!({"role": "assistant", "content": content.to_string()});
    for turn in turns {
        match turn {
            Turn::User(text) => add_user_text(&mut messages, text),
            Turn::Model(step) if !is_history(step) => {}
            Turn::Model(step) if step.choices.is_empty() => {
                messages.push(said(json!({"answer": step.reply.text})))
            }
            Turn::Model(step) => {
                for choice in &step.choices {
                    let (name, input) = choice.as_history();
                    messages.push(said(json!({"tool": name, "arguments": input})));
                    let answer = choice.answer.as_deref().unwrap_or_default();
                    add_user_text(&mut messages, &format!("Result of {name}: {answer}"));
                }
            }
        }
    }
    // Initial prompts are never evicted, so a history that is too long is an error and not a silent loss.
    let prompt = messages.pop();
    json!({"initialPrompts": messages, "prompt": [prompt], "responseConstraint": constraint(offer)})
}

fn constraint(offer: &Offer) -> Value {
    let object = |properties: Value| {
        let required: Vec<&String> = properties.as_object().into_iter().flat_map(|all| all.keys()).collect();
        json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
    };
    let answer = object(json!({"answer": {"type": "string"}}));
    if offer.tools.is_empty() {
        return answer;
    }
    let names: Vec<&str> = offer.tools.iter().map(|offered| offered.alias.as_str()).collect();
    let call = object(json!({"tool": {"type": "string", "enum": names}, "arguments": {"type": "object"}}));
    json!({"anyOf": [call, answer]})
}

/// Shows an answer while it is still being written.
pub(super) fn read_partial(json: &str, reply: &mut Reply) {
    if let Ok(closed) = serde_json::from_str::<Value>(&format!("{json}\"}}"))
        && let Some(answer) = closed["answer"].as_str()
    {
        answer.clone_into(&mut reply.text);
    }
}

pub(super) fn read_whole(json: &str, reply: &mut Reply) -> Result<(), Failure> {
    let whole: Value = serde_json::from_str(json).unwrap_or_default();
    match (whole["tool"].as_str(), whole["answer"].as_str()) {
        (Some(name), _) => {
            let arguments = whole.get("arguments").map(Value::to_string).unwrap_or_default();
            reply.calls.push(RawCall { name: name.to_owned(), arguments, ..RawCall::default() });
        }
        (None, Some(answer)) => answer.clone_into(&mut reply.text),
        (None, None) => {
            let detail = format!("Its reply is neither a call nor an answer: {json}");
            return Err(Failure::new(FailureKind::BuiltIn, detail));
        }
    }
    Ok(())
}
