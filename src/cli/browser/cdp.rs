//! A blocking client for the Chrome DevTools Protocol: JSON messages, each ended by a NUL.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, PipeWriter, Write};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::logins::Logins;
use super::process::Pipes;

const REPLY_TIME: Duration = Duration::from_secs(60);

#[derive(Debug, thiserror::Error)]
#[error("the browser closed")]
pub struct Closed;

#[derive(Debug, thiserror::Error)]
#[error("the page crashed")]
pub struct Crashed;

/// An attached page, or by default the browser itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Target(Option<String>);

/// A reply or an event. Its contents are parsed on demand, so an unreadable one spoils only itself.
#[derive(Default, Deserialize)]
pub struct Message {
    id: Option<u64>,
    #[serde(default)]
    pub method: String,
    #[serde(default, rename = "sessionId")]
    pub target: Target,
    #[serde(alias = "result")]
    params: Option<Box<RawValue>>,
    error: Option<Value>,
}

impl Message {
    /// An event's parameters, or null if they cannot be read.
    pub fn params(&self) -> Value {
        self.parse().unwrap_or_default()
    }

    fn parse(&self) -> serde_json::Result<Value> {
        serde_json::from_str(self.params.as_deref().map_or("null", RawValue::get))
    }
}

pub struct Cdp {
    commands: Arc<PipeWriter>,
    /// `None` once the browser has closed.
    messages: Receiver<Option<Message>>,
    waker: Sender<Option<Message>>,
    is_closed: bool,
    /// Events that came while a reply was awaited.
    events: VecDeque<Message>,
    last_id: u64,
    crashed: Vec<Target>,
    pub logins: Logins,
}

impl Cdp {
    pub fn new(Pipes { commands, replies }: Pipes) -> Self {
        let (waker, messages) = mpsc::channel();
        let sender = waker.clone();
        std::thread::spawn(move || {
            let texts = BufReader::with_capacity(1 << 16, replies).split(0).map_while(Result::ok);
            let messages = texts.filter_map(|text| serde_json::from_slice(&text).ok());
            messages.map(Some).chain([None]).all(|message| sender.send(message).is_ok())
        });
        let (is_closed, events, last_id, crashed, logins) = Default::default();
        Self { commands, messages, waker, is_closed, events, last_id, crashed, logins }
    }

    /// Lets another thread end a wait for an event, with an empty one.
    pub fn waker(&self) -> impl FnOnce() + Send + use<> {
        let waker = self.waker.clone();
        move || _ = waker.send(Some(Message::default()))
    }

    /// Sends a command without waiting for its reply.
    pub fn send(&mut self, target: &Target, method: &str, params: Value) -> Result<u64> {
        self.last_id += 1;
        let mut command = json!({ "id": self.last_id, "method": method, "params": params });
        if let Some(session) = &target.0 {
            command["sessionId"] = json!(session);
        }
        (&*self.commands).write_all(format!("{command}\0").as_bytes()).map_err(|_| Closed)?;
        Ok(self.last_id)
    }

    pub fn call(&mut self, target: &Target, method: &str, params: Value) -> Result<Value> {
        let reply = self.call_until(target, method, params, Some(Instant::now() + REPLY_TIME))?;
        reply.with_context(|| format!("the browser did not answer {method} in {} s", REPLY_TIME.as_secs()))
    }

    /// Gives `None` if the deadline comes before the reply.
    pub fn call_until(
        &mut self,
        target: &Target,
        method: &str,
        params: Value,
        deadline: Option<Instant>,
    ) -> Result<Option<Value>> {
        let id = self.send(target, method, params)?;
        // A page that has crashed never answers.
        while let Some(message) = self.check_alive(target).and_then(|()| self.receive(deadline))? {
            match (message.id, &message.error) {
                (None, _) => self.events.push_back(message),
                (Some(other), _) if other != id => {}
                (_, Some(error)) => bail!("{method} failed: {}", error["message"].as_str().unwrap_or("?")),
                (_, None) => {
                    return message
                        .parse()
                        .map(Some)
                        .with_context(|| format!("cannot read {method}'s reply"));
                }
            }
        }
        Ok(None)
    }

    pub fn check_alive(&self, target: &Target) -> Result<()> {
        if self.crashed.contains(target) { Err(Crashed.into()) } else { Ok(()) }
    }

    /// The next event, or `None` once the deadline has passed and none is waiting.
    pub fn event(&mut self, deadline: Option<Instant>) -> Result<Option<Message>> {
        if let Some(event) = self.events.pop_front() {
            return Ok(Some(event));
        }
        loop {
            match self.receive(deadline)? {
                Some(reply) if reply.id.is_some() => {}
                event => return Ok(event),
            }
        }
    }

    pub fn attach(&mut self, target_id: &Value) -> Result<Target> {
        let params = json!({ "targetId": target_id, "flatten": true });
        let reply = self.call(&Target::default(), "Target.attachToTarget", params)?;
        Ok(Target(Some(reply["sessionId"].as_str().context("the browser gave no session")?.to_owned())))
    }

    /// The value of a JavaScript expression, awaited if it is a promise.
    pub fn evaluate(&mut self, target: &Target, expression: &str) -> Result<Value> {
        let params = json!({ "expression": expression, "awaitPromise": true, "returnByValue": true });
        let mut reply = self.call(target, "Runtime.evaluate", params)?;
        if let Some(thrown) = reply.get("exceptionDetails") {
            bail!("{}", thrown["exception"]["description"].as_str().unwrap_or("a script threw"));
        }
        Ok(reply["result"]["value"].take())
    }

    fn receive(&mut self, deadline: Option<Instant>) -> Result<Option<Message>> {
        let patience = deadline.map_or(Duration::MAX, |at| at.saturating_duration_since(Instant::now()));
        let received = if self.is_closed { Ok(None) } else { self.messages.recv_timeout(patience) };
        let Ok(message) = received else { return Ok(None) };
        self.is_closed = message.is_none();
        let message = message.ok_or(Closed)?;
        // An open dialog blocks its page, and with it any reply that we wait for. Questions get a no.
        if message.method == "Page.javascriptDialogOpening" {
            let is_leaving = message.params()["type"] == "beforeunload";
            self.send(&message.target, "Page.handleJavaScriptDialog", json!({ "accept": is_leaving }))?;
        } else if message.method == "Inspector.targetCrashed" {
            self.crashed.push(message.target.clone());
        } else if let Some((method, params)) = self.logins.answer(&message) {
            self.send(&message.target, method, params)?;
        }
        Ok(Some(message))
    }
}
