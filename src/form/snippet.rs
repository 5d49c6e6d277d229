//! Tools and calls as JSON and JavaScript, for the clipboard. A page's text only ever appears as a literal.

use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::json::{Payload, pretty};
use crate::tool::Tool;

/// JSON from a page. What a [`Value`] cannot hold is passed on as written.
#[derive(Serialize)]
#[serde(untagged)]
enum Json {
    Parsed(Value),
    Raw(Box<RawValue>),
}

impl Json {
    /// `None` for text that is cut or is not JSON.
    fn of(payload: &Payload) -> Option<Self> {
        let raw = || RawValue::from_string(payload.text.to_string()).ok().filter(|_| !payload.is_cut());
        payload.parse().map(Self::Parsed).ok().or_else(|| raw().map(Self::Raw))
    }

    /// A JavaScript expression for this value, with `indent` before each line but the first.
    fn expression(&self, indent: &str) -> String {
        let text = pretty(self);
        // In an object literal, and not in JSON, this key sets the prototype.
        let code = if matches!(self, Self::Raw(_)) || text.contains("\"__proto__\"") {
            format!("JSON.parse({})", Value::from(serde_json::to_string(self).unwrap_or_default()))
        } else {
            text.replace('\n', &format!("\n{indent}"))
        };
        // The code may be pasted into an HTML page. `<` occurs only inside strings.
        code.replace("</", "<\\/").replace("<!--", "\\u003c!--")
    }
}

fn literal(text: &str) -> String {
    Json::Parsed(text.into()).expression("")
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Definition<'a> {
    name: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    title: &'a str,
    description: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    input_schema: Option<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output_schema: Option<Json>,
    /// Only the hints that are set.
    #[serde(skip_serializing_if = "Option::is_none")]
    annotations: Option<Json>,
}

impl<'a> Definition<'a> {
    fn of(tool: &'a Tool) -> Self {
        let mut hints = match serde_json::to_value(tool.hints()) {
            Ok(Value::Object(hints)) => hints,
            _ => Map::new(),
        };
        hints.retain(|_, set| *set == true);
        Self {
            name: &tool.name,
            title: &tool.title,
            description: &tool.description,
            input_schema: tool.input_schema.as_ref().and_then(Json::of),
            output_schema: tool.declared_output_schema().and_then(Json::of),
            annotations: (!hints.is_empty()).then(|| Json::Parsed(hints.into())),
        }
    }
}

pub fn tool_json(tool: &Tool) -> String {
    pretty(&Definition::of(tool))
}

/// `{tools: [...]}`, as MCP's `tools/list` has it.
pub fn tools_json<'a>(tools: impl IntoIterator<Item = &'a Tool>) -> String {
    #[derive(Serialize)]
    struct List<'a> {
        tools: Vec<Definition<'a>>,
    }
    pretty(&List { tools: tools.into_iter().map(Definition::of).collect() })
}

/// `{name, arguments}`, as MCP's `tools/call` has it. `None` if the input is cut or is not JSON.
pub fn call_json(name: &str, input: &Payload) -> Option<String> {
    #[derive(Serialize)]
    struct Call<'a> {
        name: &'a str,
        arguments: Json,
    }
    Some(pretty(&Call { name, arguments: Json::of(input)? }))
}

/// Code that makes the call from the console of the tool's own frame.
pub fn execute_tool(name: &str, input: &Payload) -> Option<String> {
    let (name, input) = (literal(name), Json::of(input)?.expression(""));
    Some(format!(
        "const tools = await document.modelContext.getTools();\n\
         const tool = tools.find((tool) => tool.name === {name} && (tool.source ?? tool.window ?? window) === window);\n\
         await document.modelContext.executeTool(tool, {input});\n"
    ))
}

/// Code that registers a tool with this definition.
pub fn register_tool(tool: &Tool) -> String {
    const INDENT: &str = "        ";
    let definition = Definition::of(tool);
    let expression = |json: Option<Json>| json.map(|json| json.expression(INDENT));
    let members = [
        ("name", Some(literal(&tool.name))),
        ("title", (!tool.title.is_empty()).then(|| literal(&tool.title))),
        ("description", Some(literal(&tool.description))),
        ("inputSchema", expression(definition.input_schema)),
        ("outputSchema", expression(definition.output_schema)),
        ("annotations", expression(definition.annotations)),
    ];
    let members: String =
        members.into_iter().filter_map(|(key, code)| Some(format!("{INDENT}{key}: {},\n", code?))).collect();
    format!(
        r#"// Call registration.abort() to remove the tool.
const registration = new AbortController();
if (document.modelContext) {{
  try {{
    await document.modelContext.registerTool(
      {{
{members}        async execute(input, {{ signal }} = {{}}) {{
          // The browser does not check input against the schema. Stop work when signal aborts.
          throw new Error("Not implemented");
        }},
      }},
      {{ signal: registration.signal }},
    );
  }} catch (error) {{
    console.error("The tool was not registered:", error);
  }}
}}
"#
    )
}
