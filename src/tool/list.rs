//! Tool definitions from a file: MCP's `tools/list`, webmcp-evals, or a copy from Google's inspector.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use serde_json::Value;
use serde_json::value::RawValue;

use super::{Annotations, Tool, Written};
use crate::json::pointer::child;
use crate::json::{Payload, syntax_fault};
use crate::text::Lines;
use crate::text::stack::SourceLocation;

type Members<'a> = BTreeMap<String, &'a RawValue>;

#[derive(Debug, thiserror::Error)]
pub enum ToolListError {
    #[error("it is empty")]
    Empty,
    #[error("it is not valid JSON: {0}")]
    Json(String),
    #[error("it is JSON, but not a tool list: expected an array of tools, or an object with \"tools\"")]
    NotAList,
    #[error("the tool at line {line} {problem}")]
    Tool { line: u32, problem: String },
}

pub struct ToolList<'a> {
    text: &'a str,
    lines: Lines<'a>,
    /// Each with its part of `text`.
    tools: Vec<(Rc<Tool>, &'a str)>,
}

impl<'a> ToolList<'a> {
    pub fn parse(text: &'a str) -> Result<Self, ToolListError> {
        let mut list = Self { text, lines: Lines::new(text), tools: Vec::new() };
        match text.trim_start() {
            "" => return Err(ToolListError::Empty),
            blocks if blocks.starts_with("script_tools") => list.read_blocks(blocks)?,
            _ => list.read_json()?,
        }
        Ok(list)
    }

    pub fn tools(&self) -> impl ExactSizeIterator<Item = &Rc<Tool>> {
        self.tools.iter().map(|(tool, _)| tool)
    }

    fn read_json(&mut self) -> Result<(), ToolListError> {
        let members = |json: &'a RawValue| serde_json::from_str::<Members>(json.get()).ok();
        let member = |json, name: &str| members(json)?.get(name).copied();
        let root: &RawValue = serde_json::from_str(self.text)
            .map_err(|error| ToolListError::Json(syntax_fault(self.text, &error)))?;
        let array =
            member(root, "tools").or_else(|| member(member(root, "result")?, "tools")).unwrap_or(root);
        let items: Vec<&RawValue> = serde_json::from_str(array.get()).map_err(|_| ToolListError::NotAList)?;
        for item in items {
            let members = members(item).ok_or_else(|| self.error(item.get(), "is not an object"))?;
            self.add(&members, item.get())?;
        }
        // An evals file is an array of objects too.
        let is_tool = |written: &Rc<Written>| {
            written.members == ["name"]
                || written.members.iter().any(|key| key == "description" || key == "inputSchema")
        };
        if std::ptr::eq(array, root)
            && !self.tools.is_empty()
            && !self.tools().flat_map(|it| &it.written).any(is_tool)
        {
            return Err(ToolListError::NotAList);
        }
        Ok(())
    }

    /// `script_tools { name: "…" description: "…" input_schema: "…" }`, each value being JSON.
    fn read_blocks(&mut self, mut rest: &'a str) -> Result<(), ToolListError> {
        while !rest.is_empty() {
            let block = rest;
            let malformed = || self.error(block, "is not a whole script_tools { … } block");
            let opened =
                block.strip_prefix("script_tools").and_then(|rest| rest.trim_start().strip_prefix('{'));
            rest = opened.ok_or_else(malformed)?.trim_start();
            let mut members = Members::new();
            while !rest.starts_with('}') {
                let (key, after) = rest.split_once(':').ok_or_else(malformed)?;
                let mut values = serde_json::Deserializer::from_str(after).into_iter::<&RawValue>();
                let value = values.next().and_then(Result::ok).ok_or_else(malformed)?;
                members.insert(key.trim().replace("input_schema", "inputSchema"), value);
                rest = after[values.byte_offset()..].trim_start();
            }
            rest = rest[1..].trim_start_matches(|c: char| c == ',' || c.is_whitespace());
            self.add(&members, block)?;
        }
        Ok(())
    }

    fn add(&mut self, members: &Members, source: &'a str) -> Result<(), ToolListError> {
        let present = |name: &str| members.get(name).map(|json| json.get()).filter(|json| *json != "null");
        let text = |name: &str| {
            let read = present(name).map_or(Ok(String::new()), serde_json::from_str);
            read.map_err(|_| self.error(source, &format!("has a {name} that is not a string")))
        };
        // Chromium 150 and the text blocks give a schema as JSON inside a string.
        let schema = |name: &str| {
            let json = present(name)?;
            let inner = serde_json::from_str::<String>(json).unwrap_or_else(|_| json.to_owned());
            (!matches!(inner.as_str(), "" | "null")).then(|| Payload::whole(inner))
        };
        let hints = present("annotations").map_or(Ok(Default::default()), serde_json::from_str);
        let hints: serde_json::Map<String, Value> =
            hints.map_err(|_| self.error(source, "has annotations that are not an object"))?;
        let set = |name: &str| hints.get(name) == Some(&Value::Bool(true));
        let annotations = Annotations {
            read_only_hint: set("readOnlyHint"),
            untrusted_content_hint: set("untrustedContentHint"),
            consequential_hint: set("consequentialHint"),
            debugging: set("debugging"),
        };
        let written = Written {
            members: members.keys().cloned().collect(),
            annotation_keys: hints.keys().cloned().collect(),
            annotations,
            ..Written::default()
        };
        let tool = Tool {
            name: text("name")?,
            title: text("title")?,
            description: text("description")?,
            input_schema: schema("inputSchema"),
            output_schema: schema("outputSchema"),
            annotations,
            written: Some(Rc::new(written)),
            ..Tool::default()
        };
        self.tools.push((Rc::new(tool), source));
        Ok(())
    }

    fn error(&self, source: &str, problem: &str) -> ToolListError {
        ToolListError::Tool { line: self.lines.position(self.offset(source)).0, problem: problem.to_owned() }
    }

    /// Where a slice of `text` starts.
    fn offset(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.text.as_ptr().addr()
    }

    /// Gives the place in `file` of one of these tools' parts, by its JSON Pointer.
    pub(crate) fn locator(&self, file: &str) -> impl FnMut(Option<&Rc<Tool>>, &str) -> SourceLocation {
        let mut sources: HashMap<_, _> =
            self.tools.iter().map(|(tool, source)| (Rc::as_ptr(tool), Source::new(source))).collect();
        move |tool, pointer| {
            let part = tool.and_then(|tool| sources.get_mut(&Rc::as_ptr(tool))).map(|it| it.find(pointer));
            self.lines.location(file, part.map_or(0, |part| self.offset(part)))
        }
    }
}

/// The text of one definition, by JSON Pointer. Only the objects that a finding leads through are read.
struct Source<'a> {
    /// With whether its members are in here too.
    parts: HashMap<String, (&'a str, bool)>,
}

impl<'a> Source<'a> {
    fn new(text: &'a str) -> Self {
        Self { parts: HashMap::from([(String::new(), (text, false))]) }
    }

    /// The value at `pointer`, or the nearest one above it.
    fn find(&mut self, pointer: &str) -> &'a str {
        let mut nearest = "";
        for end in pointer.match_indices('/').map(|(index, _)| index).chain([pointer.len()]) {
            let here = &pointer[..end];
            let Some((text, opened)) = self.parts.get_mut(here) else { break };
            nearest = *text;
            if end < pointer.len() && !std::mem::replace(opened, true) {
                let members = serde_json::from_str::<Members>(nearest).unwrap_or_default();
                let items = serde_json::from_str::<Vec<&RawValue>>(nearest).unwrap_or_default();
                let items = items.into_iter().enumerate().map(|(index, item)| (index.to_string(), item));
                let parts = members.into_iter().chain(items);
                self.parts.extend(parts.map(|(key, value)| (child(here, &key), (value.get(), false))));
            }
        }
        nearest
    }
}
