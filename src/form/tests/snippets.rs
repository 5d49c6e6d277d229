use super::*;
use crate::tool::Annotations;

#[test]
fn a_tool_as_json_and_code() {
    let tool = Tool {
        description: "Says \"hi\"\n</script>".into(),
        annotations: Annotations { read_only_hint: true, ..Annotations::default() },
        ..tool(&json!({ "type": "object", "properties": { "b": {}, "a": {} } }))
    };
    insta::assert_snapshot!(snippet::register_tool(&tool));
    let list: Value = serde_json::from_str(&snippet::tools_json([&tool])).unwrap();
    assert_eq!(
        list,
        json!({ "tools": [serde_json::from_str::<Value>(&snippet::tool_json(&tool)).unwrap()] })
    );
    assert_eq!(list["tools"][0]["annotations"], json!({ "readOnlyHint": true }));
}

#[test]
fn a_call_is_copied_whole_or_not_at_all() {
    let code = |input: &str| snippet::execute_tool("t", &Payload::whole(input));
    assert!(code(r#"{"__proto__":1}"#).unwrap().contains(r#"(tool, JSON.parse("{\"__proto__\":1}"));"#));
    assert!(code(r#"["\ud800"]"#).unwrap().contains(r#"JSON.parse("[\"\\ud800\"]")"#));
    assert_eq!(code("alert(1)"), None);
    assert_eq!(snippet::call_json("t", &Payload { text: "12".into(), full_length: Some(3) }), None);
}
