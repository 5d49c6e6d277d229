//! A scripted tab for native tests. It writes the lines that the capture scripts would.

use serde_json::{Value, json};

use super::{CallId, Command, Recording, Run};
use crate::Millis;
use crate::drive::{Outbox, Tick};

pub struct Tab {
    pub recording: Recording,
    pub now: Millis,
    /// The key of the document that events come from.
    pub current: String,
    top: String,
    next_id: u32,
}

/// A value as the capture scripts send it.
pub fn payload(value: &Value) -> Value {
    json!({ "text": value.to_string() })
}

impl Tab {
    pub fn tick<'a>(&'a self, now: Millis, outbox: &'a mut Outbox) -> Tick<'a> {
        Tick { recording: &self.recording, now, outbox }
    }

    pub fn new(url: &str) -> Self {
        let mut tab = Self {
            recording: Recording::default(),
            now: 1_800_000_000_000.0,
            current: String::new(),
            top: String::new(),
            next_id: 0,
        };
        tab.navigate(url);
        tab
    }

    pub fn id(&mut self) -> u32 {
        self.next_id += 1;
        self.next_id
    }

    /// A call of the first tool of this name.
    pub fn action(&self, name: &str) -> crate::drive::Action {
        let (document, tool) = self.recording.tools().find(|(_, tool)| tool.name == name).unwrap();
        crate::drive::Action::new(document, tool, false)
    }

    /// Adds a form tool that waits for a person.
    pub fn add_form(&mut self, name: &str, method: &str) {
        self.relay(
            json!({ "forms": [{ "toolName": name, "toolDescription": "Does it.", "method": method }] }),
        );
        self.list(&[json!({ "name": name, "description": "Does it." })], &[]);
    }

    /// Takes a call of that form, ours or an outside agent's, as far as its wait.
    pub fn fill_form(&mut self, name: &str, run: Option<&Run>) {
        if let Some(run) = run {
            self.link(json!({ "sent": run }));
            self.relay(json!({ "accepted": { "request": run.request, "input": { "text": run.input } } }));
        }
        self.relay(json!({ "activated": { "name": name, "form": form_state() } }));
    }

    /// Submits it, and the page responds with 1.
    pub fn submit_form(&mut self, name: &str, run: Option<&Run>) {
        self.relay(json!({ "formSubmitted": { "name": name, "form": form_state() } }));
        let id = self.id();
        self.hook(json!({ "responding": { "id": id, "name": name } }));
        self.end(id, &Ok(json!(1)));
        if let Some(run) = run {
            self.relay(json!({ "settled": { "request": run.request, "received": { "text": { "text": "1" } }, "aborted": false } }));
        }
    }

    fn line(&mut self, sender: char, event: &Value) {
        self.now += 1.0;
        self.recording.ingest(&format!("@{}\n{sender}[{},{event}]", self.current, self.now));
    }

    pub fn link(&mut self, event: Value) {
        self.line('l', &event);
    }

    pub fn relay(&mut self, event: Value) {
        self.line('r', &event);
    }

    pub fn hook(&mut self, event: Value) {
        self.line('h', &event);
    }

    /// Replaces the page with a loaded one that has no tools yet.
    pub fn navigate(&mut self, url: &str) {
        self.link(json!({ "gone": { "key": self.top } }));
        self.open(url, None, 0);
        self.top = self.current.clone();
    }

    /// Adds a frame to the page and makes it `current`.
    pub fn add_frame(&mut self, url: &str) {
        let frame = self.id();
        self.open(url, Some(self.top.clone()), frame);
    }

    fn open(&mut self, url: &str, parent: Option<String>, frame: u32) {
        self.current = format!("document-{}", self.id());
        let origin = url::Url::parse(url).map(|url| url.origin().ascii_serialization()).unwrap_or_default();
        self.link(json!({ "document": { "key": self.current, "parent": parent, "frame": frame, "url": url, "how": "load" } }));
        self.relay(json!({ "hello": { "origin": origin, "name": "" } }));
        self.hook(json!({ "installed": { "late": false } }));
        self.relay(json!({ "access": "native" }));
        self.list(&[], &[]);
        self.relay(json!({ "ready": { "linkedData": [] } }));
        self.relay(json!({ "loaded": {} }));
    }

    /// A listing that adds or changes these tools, written as for `registerTool`, and removes those names.
    pub fn list(&mut self, changed: &[Value], removed: &[&str]) {
        let changed: Vec<_> = changed.iter().map(wire_tool).collect();
        self.relay(json!({ "listing": {} }));
        self.relay(json!({ "listed": { "whole": false, "changed": changed, "removed": removed } }));
    }

    /// The hook's account of `registerTool(tool)`.
    pub fn attempt(&mut self, tool: &Value) -> Value {
        let keys = |value: &Value| {
            value.as_object().map(|map| map.keys().cloned().collect::<Vec<_>>()).unwrap_or_default()
        };
        let written = json!({
            "members": keys(tool),
            "annotationKeys": keys(&tool["annotations"]),
            "annotations": tool.get("annotations").unwrap_or(&json!({})),
            "outputSchema": tool.get("outputSchema").map(payload),
            "stack": "Error\n    at http://localhost/app.js:7:3",
        });
        json!({ "id": self.id(), "at": self.now + 1.0, "registry": "native", "tool": wire_tool(tool), "written": written })
    }

    /// Registers a script tool, written as for `registerTool`.
    pub fn register(&mut self, tool: Value) {
        let attempt = self.attempt(&tool);
        self.hook(json!({ "registered": attempt }));
        self.list(&[tool], &[]);
    }

    /// Starts `execute`, and gives the hook's id for it.
    pub fn start(&mut self, name: &str, input: &Value) -> u32 {
        let id = self.id();
        self.hook(json!({ "started": { "id": id, "name": name, "input": payload(input) } }));
        self.relay(json!({ "activated": { "name": name } }));
        id
    }

    /// Ends `execute` with a value, or with a thrown `Error` that has this message.
    pub fn end(&mut self, id: u32, result: &Result<Value, &str>) {
        self.hook(match result {
            Ok(value) => json!({ "ended": { "id": id, "ms": 2, "returned": { "json": payload(value) } } }),
            Err(message) => {
                json!({ "ended": { "id": id, "ms": 2, "error": { "name": "Error", "message": message } } })
            }
        });
    }

    /// A whole call by an outside agent.
    pub fn call(&mut self, name: &str, input: Value, result: Result<Value, &str>) -> CallId {
        let id = self.start(name, &input);
        self.end(id, &result);
        self.recording.calls().next_back().map(|call| call.id).unwrap_or_default()
    }

    /// A whole call by the page itself, which gives 1.
    pub fn call_by_page(&mut self, name: &str) {
        let id = self.id();
        self.hook(json!({ "requested": { "id": id, "name": name, "input": { "text": "{}" }, "own": true } }));
        self.call(name, json!({}), Ok(json!(1)));
    }

    /// Takes one of our own calls as far as `execute`, and gives the hook's id for it.
    pub fn accept(&mut self, run: &Run) -> u32 {
        let input: Value = serde_json::from_str(&run.input).unwrap_or_default();
        self.current.clone_from(&run.document);
        self.link(json!({ "sent": run }));
        self.relay(json!({ "accepted": { "request": run.request, "input": payload(&input) } }));
        self.start(&run.name, &input)
    }

    /// Obeys a command. `execute` gets a tool's name and input.
    pub fn obey<'a>(
        &mut self,
        command: &Command,
        execute: impl FnOnce(&str, Value) -> Result<Value, &'a str>,
    ) {
        let error = |name: &str, message: &str| json!({ "error": { "name": name, "message": message } });
        let (request, received, aborted) = match command {
            Command::Run(run) => {
                let id = self.accept(run);
                let result = execute(&run.name, serde_json::from_str(&run.input).unwrap_or_default());
                self.end(id, &result);
                let received = match result {
                    Ok(Value::String(text)) => json!({ "text": { "text": text } }),
                    Ok(value) => json!({ "text": payload(&value) }),
                    Err(_) => error("UnknownError", "Tool was executed but the invocation failed."),
                };
                (run.request, received, false)
            }
            Command::Cancel { request, .. } => {
                (*request, error("AbortError", "signal is aborted without reason"), true)
            }
            Command::Navigate { url } => return self.navigate(url),
            Command::Reload {} => {
                return self.navigate(&self.recording.top().map(|top| top.url.clone()).unwrap_or_default());
            }
            Command::Submit { .. } | Command::Reset { .. } => return,
        };
        self.relay(json!({ "settled": { "request": request, "received": received, "aborted": aborted } }));
    }
}

fn wire_tool(tool: &Value) -> Value {
    let mut wire = tool.clone();
    if let Some(map) = wire.as_object_mut() {
        map.remove("outputSchema");
        if let Some(schema) = map.get_mut("inputSchema") {
            *schema = payload(schema);
        }
    }
    wire
}

fn form_state() -> Value {
    json!({ "values": [], "filled": [], "highlight": { "form": true, "submit": true } })
}
