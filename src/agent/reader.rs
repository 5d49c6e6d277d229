//! Reads a chat-completions response as it arrives.

use serde_json::Value;

use super::failure::{Failure, FailureKind, error_message};

/// A streamed token costs some 300 bytes, so this holds 100,000 of them.
pub(super) const BYTE_LIMIT: usize = 32 << 20;
/// Far more than a model means to make at once; a looping one is cut off.
const CALL_LIMIT: usize = 128;

/// What a model has said so far.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reply {
    pub text: String,
    pub reasoning: String,
    pub calls: Vec<RawCall>,
    pub usage: Option<Usage>,
    pub finish_reason: Option<String>,
    /// Servers that stream `reasoning_content` want it back with the calls that it led to.
    pub(super) returns_reasoning: bool,
}

/// A call as the model wrote it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RawCall {
    pub id: String,
    pub name: String,
    pub arguments: String,
    /// `extra_content`, which holds the thought signature that Gemini wants back.
    pub(super) extra: Option<Value>,
    pub(super) index: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Usage {
    pub input: u64,
    pub output: u64,
}

/// The part of a response that comes before its body.
#[derive(Clone, Debug, Default)]
pub struct Head {
    pub status: u16,
    pub content_type: String,
    pub retry_after: Option<String>,
}

#[derive(Debug, Default)]
pub(super) struct Reader {
    head: Head,
    /// The unfinished line of a stream, or all of another body.
    pending: Vec<u8>,
    /// The `data` of the unfinished event.
    data: String,
    after_return: bool,
    bytes: usize,
    done: bool,
}

impl Reader {
    pub fn new(head: Head) -> Self {
        Self { head, ..Self::default() }
    }

    /// Whether `[DONE]` has come, after which a server may leave the connection open.
    pub(crate) fn is_done(&self) -> bool {
        self.done
    }

    fn succeeded(&self) -> bool {
        (200..300).contains(&self.head.status)
    }

    fn is_stream(&self) -> bool {
        self.succeeded() && self.head.content_type.to_ascii_lowercase().starts_with("text/event-stream")
    }

    pub fn push(&mut self, bytes: &[u8], reply: &mut Reply) -> Result<(), Failure> {
        self.bytes += bytes.len();
        if self.bytes > BYTE_LIMIT {
            return Err(Failure::new(FailureKind::TooLong, ""));
        }
        if !self.is_stream() {
            self.pending.extend_from_slice(bytes);
            return Ok(());
        }
        for &byte in bytes {
            match (byte, std::mem::replace(&mut self.after_return, byte == b'\r')) {
                (b'\n', true) => {}
                (b'\n' | b'\r', _) => self.end_line(reply)?,
                _ => self.pending.push(byte),
            }
        }
        Ok(())
    }

    pub fn finish(&mut self, reply: &mut Reply) -> Result<(), Failure> {
        if self.is_stream() {
            // The last event may lack its blank line.
            self.end_line(reply)?;
            self.end_line(reply)?;
            let whole = self.done || reply.finish_reason.is_some();
            return if whole { Ok(()) } else { Err(Failure::new(FailureKind::BrokenStream, "")) };
        }
        let body = String::from_utf8_lossy(&self.pending);
        if !self.succeeded() {
            return Err(Failure::of_response(self.head.status, self.head.retry_after.as_deref(), &body));
        }
        // Some servers ignore `stream`.
        match serde_json::from_str::<Value>(&body) {
            Ok(whole) if whole["choices"][0]["message"].is_object() || !whole["error"].is_null() => {
                reply.add(&whole, "message")
            }
            _ => Err(Failure::new(FailureKind::NotCompletions, body)),
        }
    }

    fn end_line(&mut self, reply: &mut Reply) -> Result<(), Failure> {
        let line = std::mem::take(&mut self.pending);
        let line = String::from_utf8_lossy(&line);
        if let Some(data) = line.trim_start_matches('\u{feff}').strip_prefix("data:") {
            self.data.push_str(data);
            self.data.push('\n');
        }
        if !line.is_empty() || self.done {
            return Ok(());
        }
        match std::mem::take(&mut self.data).trim() {
            "" => {}
            "[DONE]" => self.done = true,
            data => match serde_json::from_str(data) {
                Ok(chunk) => reply.add(&chunk, "delta")?,
                Err(error) => {
                    return Err(Failure::new(
                        FailureKind::BrokenStream,
                        format!("An event is not JSON: {error}"),
                    ));
                }
            },
        }
        Ok(())
    }
}

impl Reply {
    fn add(&mut self, chunk: &Value, part: &str) -> Result<(), Failure> {
        let error = &chunk["error"];
        if !error.is_null() {
            let detail = error_message(error).map_or_else(|| error.to_string(), str::to_owned);
            return Err(Failure::new(FailureKind::Reported, detail));
        }
        let (choice, usage) = (&chunk["choices"][0], &chunk["usage"]);
        let delta = &choice[part];
        let text = |key: &str| delta[key].as_str();
        self.text.extend(text("content").into_iter().chain(text("refusal")));
        self.reasoning.extend(text("reasoning_content").or(text("reasoning")));
        self.returns_reasoning |= text("reasoning_content").is_some();
        for (position, call) in (0..).zip(delta["tool_calls"].as_array().into_iter().flatten()) {
            self.add_call(call, if part == "message" { Some(position) } else { call["index"].as_u64() })?;
        }
        if let Some(reason) = choice["finish_reason"].as_str().filter(|reason| !reason.is_empty()) {
            self.finish_reason = Some(reason.to_owned());
        }
        if let Some(input) = usage["prompt_tokens"].as_u64() {
            // Gemini counts thinking in the total alone.
            let rest = usage["total_tokens"].as_u64().unwrap_or(0).saturating_sub(input);
            self.usage =
                Some(Usage { input, output: rest.max(usage["completion_tokens"].as_u64().unwrap_or(0)) });
        }
        Ok(())
    }

    /// OpenAI numbers the pieces of a call. Gemini leaves `index` out, and some servers always send 0.
    fn add_call(&mut self, piece: &Value, index: Option<u64>) -> Result<(), Failure> {
        let id = piece["id"].as_str().unwrap_or_default();
        let name = piece["function"]["name"].as_str().unwrap_or_default();
        let latest = self.calls.iter().rposition(|call| index.is_none() || call.index == index);
        let continued = latest.filter(|&position| {
            let call = &self.calls[position];
            if id.is_empty() || call.id.is_empty() {
                index.is_some() || name.is_empty() || call.name.is_empty()
            } else {
                id == call.id
            }
        });
        let position = continued.unwrap_or(self.calls.len());
        if position == CALL_LIMIT {
            return Err(Failure::new(FailureKind::BrokenStream, format!("It has over {CALL_LIMIT} calls.")));
        }
        if continued.is_none() {
            self.calls.push(RawCall { index, ..RawCall::default() });
        }
        let call = &mut self.calls[position];
        for (kept, given) in [(&mut call.id, id), (&mut call.name, name)] {
            if kept.is_empty() {
                kept.push_str(given);
            }
        }
        match &piece["function"]["arguments"] {
            Value::Null => {}
            Value::String(text) => call.arguments.push_str(text),
            value => call.arguments = value.to_string(),
        }
        if piece["extra_content"].is_object() {
            call.extra = Some(piece["extra_content"].clone());
        }
        Ok(())
    }
}

impl std::iter::Sum for Usage {
    fn sum<I: Iterator<Item = Self>>(usages: I) -> Self {
        usages.fold(Self::default(), |sum, usage| Self {
            input: sum.input.saturating_add(usage.input),
            output: sum.output.saturating_add(usage.output),
        })
    }
}

impl std::fmt::Display for Usage {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.output {
            // The built-in model gives one count for both directions.
            0 => write!(f, "{} tokens", self.input),
            output => write!(f, "{} tokens in, {output} out", self.input),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STREAM: &str = concat!(
        ": keep-alive\r\n\r\n",
        r#"data: {"choices":[{"delta":{"role":"assistant","content":"Grüß "}}],"usage":null}"#,
        "\r\n\r\nevent: message\r\ndata: {\"choices\":\r\ndata: [{\"delta\":{\"content\":\"dich\"}}]}\r\n\r\n",
        r#"data:{"choices":[{"delta":{"tool_calls":[{"index":0,"id":"a","function":{"name":"f","arguments":"{\"x\""}}]}}]}"#,
        "\n\n",
        r#"data: {"choices":[{"delta":{"tool_calls":[{"index":1,"id":"b","function":{"name":"g"}},{"index":0,"function":{"arguments":":1}"}}]}}]}"#,
        "\r\r",
        r#"data: {"choices":[{"delta":{},"finish_reason":"tool_calls"}]}"#,
        "\n\n",
        r#"data: {"choices":[],"usage":{"prompt_tokens":9,"completion_tokens":4,"total_tokens":13}}"#,
        "\n\ndata: [DONE]\n\n",
    );

    fn read(content_type: &str, body: &[u8], chunk: usize) -> Result<Reply, FailureKind> {
        let mut reader =
            Reader::new(Head { status: 200, content_type: content_type.into(), retry_after: None });
        let mut reply = Reply::default();
        let pushed = body.chunks(chunk).try_for_each(|bytes| reader.push(bytes, &mut reply));
        pushed.and_then(|()| reader.finish(&mut reply)).map_err(|failure| failure.kind)?;
        Ok(reply)
    }

    fn calls(reply: &Reply) -> Vec<String> {
        reply.calls.iter().map(|call| format!("{}({})", call.name, call.arguments)).collect()
    }

    #[test]
    fn a_stream_reads_the_same_however_it_is_split() {
        for chunk in 1..=64 {
            let reply = read("text/event-stream; charset=utf-8", STREAM.as_bytes(), chunk).unwrap();
            assert_eq!(reply.text, "Grüß dich");
            assert_eq!(calls(&reply), [r#"f({"x":1})"#, "g()"]);
            assert_eq!(reply.usage, Some(Usage { input: 9, output: 4 }));
        }
    }

    #[test]
    fn a_stream_cut_anywhere_before_its_end_is_broken() {
        for length in 0..STREAM.find("finish_reason").unwrap() {
            let cut = &STREAM.as_bytes()[..length];
            assert_eq!(read("text/event-stream", cut, 50), Err(FailureKind::BrokenStream), "{length}");
        }
    }

    #[test]
    fn calls_without_distinct_indexes_stay_apart() {
        for first in [r#""id":"1""#, r#""id":"""#, r#""id":"1","index":0"#] {
            let second = first.replace('1', "2");
            let stream = format!(
                r#"data: {{"choices":[{{"finish_reason":"stop","delta":{{"tool_calls":[
data: {{{first},"function":{{"name":"f","arguments":"{{"}}}}, {{"function":{{"arguments":"}}"}}}},
data: {{"extra_content":{{"google":{{}}}}}}, {{{second},"function":{{"name":"f","arguments":{{"a":1}}}}}}]}}}}]}}"#
            );
            let reply = read("text/event-stream", stream.as_bytes(), 999).unwrap();
            assert_eq!(calls(&reply), ["f({})", r#"f({"a":1})"#]);
            assert!(reply.calls[0].extra.is_some());
        }
    }

    #[test]
    fn other_bodies_are_read_or_named() {
        let whole = br#"{"choices":[{"message":{"content":"hi"},"finish_reason":"stop"}]}"#;
        assert_eq!(read("application/json", whole, 9).unwrap().text, "hi");
        assert_eq!(read("text/html", b"<!doctype html>", 9), Err(FailureKind::NotCompletions));
        let error = b"data: {\"error\":{\"message\":\"Overloaded\"}}\n\n";
        assert_eq!(read("text/event-stream", error, 9), Err(FailureKind::Reported));
        assert_eq!(
            read("text/event-stream", &vec![b'x'; BYTE_LIMIT + 1], usize::MAX),
            Err(FailureKind::TooLong)
        );
    }
}
