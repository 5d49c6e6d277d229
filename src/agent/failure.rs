//! Why a model gave no reply, in words that name the next step.

use serde_json::Value;

use super::model::{Model, OLLAMA};
use crate::Millis;
use crate::text::shorten;

#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub kind: FailureKind,
    /// What the server or the browser said.
    pub detail: String,
    /// How long the server asked us to wait.
    pub retry_after: Option<Millis>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    Unreachable,
    Untrusted,
    Redirected,
    BadKey,
    Forbidden,
    NotFound,
    RateLimited,
    OutOfQuota,
    /// In this format, OpenAI's models since GPT-5.6 take tools only when told not to reason.
    ToolsWithReasoning,
    /// Another 4xx status.
    Refused(u16),
    /// A 5xx status.
    Unavailable(u16),
    /// An error in place of the rest of a reply.
    Reported,
    BrokenStream,
    NotCompletions,
    TooLong,
    TimedOut,
    BuiltIn,
}

impl Failure {
    pub fn new(kind: FailureKind, detail: impl Into<String>) -> Self {
        Self { kind, detail: detail.into(), retry_after: None }
    }

    /// Reads a response whose status is not a success.
    pub(super) fn of_response(status: u16, retry_after: Option<&str>, body: &str) -> Self {
        let json: Value = serde_json::from_str(body).unwrap_or_default();
        // Gemini wraps its error in an array.
        let error = &json.get(0).unwrap_or(&json)["error"];
        let says = |words: &[&str]| words.iter().any(|word| body.contains(word));
        let kind = match status {
            // A browser reports a redirect that it did not follow as status 0.
            0 | 300..400 => FailureKind::Redirected,
            401 => FailureKind::BadKey,
            400 if says(&["API_KEY_INVALID", "API key not valid", "valid API key"]) => FailureKind::BadKey,
            400 if says(&["set reasoning_effort to 'none'"]) => FailureKind::ToolsWithReasoning,
            402 => FailureKind::OutOfQuota,
            403 => FailureKind::Forbidden,
            404 | 405 => FailureKind::NotFound,
            429 if says(&["insufficient_quota", "spend_limit"]) => FailureKind::OutOfQuota,
            429 => FailureKind::RateLimited,
            500.. => FailureKind::Unavailable(status),
            _ => FailureKind::Refused(status),
        };
        let mut details = error["details"].as_array().into_iter().flatten();
        let delay = details.find_map(|detail| detail["retryDelay"].as_str()?.strip_suffix('s'));
        let seconds = retry_after.or(delay).and_then(|seconds| seconds.trim().parse::<f64>().ok());
        Self {
            kind,
            detail: error_message(error).unwrap_or(body).to_owned(),
            retry_after: seconds
                .filter(|seconds| (0.0..1e9).contains(seconds))
                .map(|seconds| seconds * 1000.0),
        }
    }

    /// Whether the same request may work a little later.
    pub(super) fn may_pass(&self) -> bool {
        matches!(self.kind, FailureKind::RateLimited | FailureKind::Unavailable(502..=504 | 529))
    }

    /// The message for the user, without the key.
    pub(super) fn explain(&self, model: &Model) -> String {
        let remote = model.remote();
        let place = remote.map_or_else(|| model.to_string(), |remote| remote.endpoint().origin());
        let mut message = match self.kind {
            FailureKind::Unreachable => {
                format!("Could not reach {place}. Check the address, and that the server is running.")
            }
            FailureKind::Untrusted => format!("This system does not trust the certificate of {place}."),
            FailureKind::Redirected => {
                format!("{place} answered with a redirect, which is never followed. Use the final address.")
            }
            FailureKind::BadKey if remote.is_some_and(|remote| !remote.has_key()) => {
                format!("{place} needs an API key, and none was given.")
            }
            FailureKind::BadKey => format!("{place} did not accept the API key. Check the key."),
            FailureKind::Forbidden if self.detail.is_empty() && remote.is_some_and(may_be_ollama) => format!(
                "{place} refused the request (403). Ollama does that to extensions until it is started with \
                 OLLAMA_ORIGINS=chrome-extension://*."
            ),
            FailureKind::Forbidden => {
                format!("{place} refused the request (403). Check what the key may use.")
            }
            FailureKind::NotFound => format!(
                "{place} has no such model or path. Check the model's name, and the endpoint, which usually ends \
                 in /v1."
            ),
            FailureKind::RateLimited => format!("{place} is limiting the rate of requests (429)."),
            FailureKind::OutOfQuota => format!("The account at {place} is out of credit or quota."),
            FailureKind::ToolsWithReasoning => format!("{place} does not let this model use tools."),
            FailureKind::Refused(status) => format!("{place} refused the request ({status})."),
            FailureKind::Unavailable(status) => format!("{place} failed or is overloaded ({status})."),
            FailureKind::Reported => format!("{place} reported an error instead of finishing its reply."),
            FailureKind::BrokenStream => {
                "The reply broke off before its end, so none of it was acted on.".into()
            }
            FailureKind::NotCompletions => {
                format!("{place} did not answer in the chat-completions format. Check the endpoint.")
            }
            FailureKind::TooLong => {
                format!("The reply is longer than {} MiB.", super::reader::BYTE_LIMIT >> 20)
            }
            FailureKind::TimedOut => format!("{place} took too long."),
            FailureKind::BuiltIn => format!("{place} failed."),
        };
        if let Some(wait) = self.retry_after.filter(|&wait| wait > 0.0) {
            message += &format!(" It asks for a wait of {}.", crate::text::duration(wait));
        }
        // Hidden before it is shortened, or the start of the key could be left.
        let detail = remote.map_or_else(|| self.detail.clone(), |remote| remote.hide_key(&self.detail));
        if !detail.trim().is_empty() {
            message += &format!("\n{}", shorten(detail.trim(), 600));
        }
        message
    }
}

fn may_be_ollama(remote: &super::Remote) -> bool {
    remote.endpoint().is_local() && remote.endpoint().preset().is_none_or(|preset| preset == OLLAMA)
}

/// Most servers send `{"message": …}`; some send the message alone.
pub(super) fn error_message(error: &Value) -> Option<&str> {
    error["message"].as_str().or(error.as_str())
}

#[cfg(test)]
mod tests {
    use super::super::{Endpoint, Remote};
    use super::*;

    #[test]
    fn a_key_that_was_never_given_is_not_blamed() {
        let model = Model::Remote(Remote::new(Endpoint::parse("http://h/v1").unwrap(), "m", "").unwrap());
        let message = Failure::of_response(401, None, "").explain(&model);
        assert_eq!(message, "http://h needs an API key, and none was given.");
    }

    #[test]
    fn each_providers_errors_are_explained() {
        let endpoint = Endpoint::parse(OLLAMA.endpoint).unwrap();
        let model = Model::Remote(Remote::new(endpoint, "m", "sk-secret").unwrap());
        let responses = [
            (401, None, r#"{"error":{"message":"Incorrect API key provided: sk-secret"}}"#),
            (
                400,
                None,
                r#"[{"error":{"code":400,"message":"API key not valid.","status":"INVALID_ARGUMENT"}}]"#,
            ),
            (400, None, r#"{"error":"this model does not support tools"}"#),
            (403, None, ""),
            (404, None, "404 page not found"),
            (307, None, ""),
            (429, Some("7"), r#"{"error":{"message":"Slow down.","type":"rate_limit_error"}}"#),
            (429, None, r#"[{"error":{"message":"Exhausted.","details":[{},{"retryDelay":"34s"}]}}]"#),
            (429, None, r#"{"error":{"message":"No credit.","type":"insufficient_quota"}}"#),
            (
                529,
                Some("NaN"),
                r#"{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}"#,
            ),
        ];
        let explained = responses.map(|(status, wait, body)| {
            let failure = Failure::of_response(status, wait, body);
            format!("{status}, retried: {}\n{}", failure.may_pass(), failure.explain(&model))
        });
        insta::assert_snapshot!(explained.join("\n\n"));
    }
}
