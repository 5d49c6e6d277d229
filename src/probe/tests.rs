use serde_json::{Value, json};

use super::*;
use crate::drive::waits;
use crate::lint::check_probes;
use crate::recording::Command;
use crate::recording::testing::Tab;

fn airport(name: &str) -> Value {
    let properties = json!({ "code": { "type": "string" }, "radius": { "type": "integer" }, "any": {} });
    let schema = json!({ "type": "object", "properties": properties, "required": ["code"] });
    json!({ "name": name, "description": "Details.", "inputSchema": schema, "annotations": { "readOnlyHint": true } })
}

fn prober(tools: &[&str]) -> (Tab, Prober, Outbox) {
    let mut tab = Tab::new("http://localhost/");
    tools.iter().for_each(|name| tab.register(airport(name)));
    let tools: Vec<_> = tools.iter().map(|name| tab.action(name).approve()).collect();
    let outbox = Outbox::new(tab.now);
    (tab, Prober::new(tools, waits::STEP), outbox)
}

fn rules_broken_by(execute: impl Fn(Value) -> Result<Value, &'static str>) -> Vec<&'static str> {
    let (mut tab, mut prober, mut outbox) = prober(&["get_airport"]);
    while prober.advance(&mut tab.tick(tab.now, &mut outbox)) != Wait::Owner {
        outbox.take().iter().for_each(|command| tab.obey(command, |_, input| execute(input)));
    }
    assert!(tab.recording.calls().all(|call| call.caller == Caller::Probe));
    prober.done().iter().flat_map(check_probes).map(|finding| finding.rule.id).collect()
}

#[test]
fn plans_only_inputs_that_are_surely_invalid() {
    let action = prober(&["a"]).0.action("a");
    let aims: Vec<_> = Plan::new(&action).probes.iter().map(|probe| probe.aim.to_string()).collect();
    let expected = ["a valid sample", "`code` missing", "`code` wrongly typed", "`radius` wrongly typed"];
    assert_eq!(aims[..4], expected);
    assert_eq!(aims.len(), 5);
}

#[test]
fn one_mistake_gives_one_finding() {
    let valid = |input: &Value| input["code"].is_string() && !input["radius"].is_string();
    let or = |complaint: Result<Value, &'static str>| {
        rules_broken_by(|input| if valid(&input) { Ok(json!("Oslo")) } else { complaint.clone() })
    };
    assert_eq!(rules_broken_by(|_| Err("broken")), ["valid-input-fails"]);
    assert_eq!(or(Ok(json!({ "name": "Oslo", "error": null }))), ["invalid-input-accepted"]);
    assert_eq!(or(Err("code must be a string")), ["error-hidden"]);
    for complaint in
        [json!("code must be a string"), json!({ "ok": false }), json!("Der Code ist nicht gültig")]
    {
        assert_eq!(or(Ok(complaint)), [""; 0]);
    }
}

#[test]
fn a_tool_that_hangs_is_cancelled_and_one_that_changed_is_not_called() {
    let (mut tab, mut prober, mut outbox) = prober(&["a", "b"]);
    prober.advance(&mut tab.tick(tab.now, &mut outbox));
    assert!(matches!(&outbox.take()[..], [Command::Run(run)] if run.name == "a"));
    tab.register(
        json!({ "name": "b", "description": "Details.", "annotations": { "consequentialHint": true } }),
    );
    let late = tab.now + waits::STEP;
    assert_eq!(prober.advance(&mut tab.tick(late, &mut outbox)), Wait::Until(late + waits::AFTERMATH));
    assert_eq!(prober.advance(&mut tab.tick(late + waits::AFTERMATH, &mut outbox)), Wait::Owner);
    assert!(matches!(outbox.take()[..], [Command::Cancel { .. }]));
    let reasons: Vec<_> = prober.done().iter().map(|probed| probed.cut_short).collect();
    assert_eq!(reasons, [Some("a call did not end in time"), Some("it was removed or changed")]);
}
