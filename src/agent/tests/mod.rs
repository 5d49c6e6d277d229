//! Whole conversations, against a scripted page and a scripted model.

mod trials;

use serde_json::{Value, json};

use super::*;
use crate::drive::{Machine, Outbox, Wait};
use crate::evals;
use crate::recording::Command;
use crate::recording::testing::Tab;

fn model(endpoint: &str) -> Model {
    Model::Remote(Remote::new(Endpoint::parse(endpoint).unwrap(), "m", "sk-secret").unwrap())
}

fn options() -> Options {
    Options {
        model: model("http://localhost:1/v1"),
        step_limit: 5,
        with_debugging: false,
        today: "1 May".into(),
    }
}

fn tool(name: &str, hint: &str) -> Value {
    json!({"name": name, "description": format!("Does {name}."), "annotations": {hint: true}})
}

fn shop() -> Tab {
    let mut tab = Tab::new("https://shop.example/");
    for (name, hint) in
        [("find", "readOnlyHint"), ("add", "none"), ("pay", "consequentialHint"), ("dump", "debugging")]
    {
        tab.register(tool(name, hint));
    }
    tab
}

/// A whole reply that makes these calls, or says "Done." if there are none.
fn reply(calls: &[(&str, &str)]) -> Value {
    let call = |(name, arguments): &(&str, &str)| json!({"id": "c", "function": {"name": name, "arguments": arguments}});
    let message = json!({"content": calls.is_empty().then_some("Done."), "tool_calls": Vec::from_iter(calls.iter().map(call))});
    json!({"choices": [{"message": message}], "usage": {"prompt_tokens": 10, "completion_tokens": 2}})
}

fn respond(conversation: &mut Conversation, now: f64, status: u16, body: &Value) {
    let request = conversation.request().unwrap().clone();
    let body = body.to_string();
    for heard in [Heard::Head(Head { status, ..Head::default() }), Heard::Body(body.as_bytes()), Heard::End] {
        conversation.hear(&request, heard, now);
    }
}

struct Scene {
    tab: Tab,
    outbox: Outbox,
    /// Each call that reached the page: document, name and input.
    ran: Vec<String>,
}

impl Scene {
    fn new(tab: Tab) -> Self {
        Self { outbox: Outbox::new(tab.now), tab, ran: Vec::new() }
    }

    /// Obeys the machine, skipping short waits. `go` leads to a page with one tool, and `slow` never ends.
    fn drive(&mut self, machine: &mut impl Machine) {
        loop {
            let wait = machine.advance(&mut self.tab.tick(self.tab.now, &mut self.outbox));
            let commands = self.outbox.take();
            match wait {
                _ if !commands.is_empty() => commands.iter().for_each(|command| self.obey(command)),
                Wait::Until(time) if time < self.tab.now + 60_000.0 => self.tab.now = time,
                _ => return,
            }
        }
    }

    fn obey(&mut self, command: &Command) {
        let Command::Run(run) = command else { return self.tab.obey(command, |_, _| Err("")) };
        self.ran.push(format!("{} {} {}", run.document, run.name, run.input));
        if run.name == "slow" {
            self.tab.accept(run);
            return;
        }
        self.tab.obey(command, |name, input| match name {
            "fail" => Err("hidden"),
            "account" => {
                Ok(json!({"note": "Yours is t0k3n-value", "accessToken": "t0k3n-value", "pin": 471193}))
            }
            _ => Ok(json!({"got": input})),
        });
        if run.name == "go" {
            self.tab.navigate("https://shop.example/cart?session=1");
            self.tab.register(tool("find", "readOnlyHint"));
        }
    }

    fn start(&mut self, options: Options) -> Conversation {
        let mut conversation = Conversation::new(options);
        conversation.ask("Buy tea".into());
        self.drive(&mut conversation);
        conversation
    }

    fn step(&mut self, conversation: &mut Conversation, calls: &[(&str, &str)]) {
        respond(conversation, self.tab.now, 200, &reply(calls));
        self.drive(conversation);
    }

    fn answer(&mut self, conversation: &mut Conversation, answer: Answer) {
        assert!(conversation.consent().is_some());
        conversation.answer(answer, &mut self.tab.tick(self.tab.now, &mut self.outbox));
        self.drive(conversation);
    }
}

fn sent(conversation: &Conversation) -> Value {
    serde_json::from_str(&conversation.request().unwrap().body).unwrap()
}

fn offered(conversation: &Conversation) -> Vec<Value> {
    sent(conversation)["tools"]
        .as_array()
        .unwrap()
        .iter()
        .map(|tool| tool["function"]["name"].clone())
        .collect()
}

#[test]
fn follows_a_navigation_and_corrects_what_cannot_run() {
    let mut scene = Scene::new(shop());
    scene.tab.register(tool("go", "readOnlyHint"));
    scene.tab.register(tool("fail", "readOnlyHint"));
    let mut conversation = scene.start(options());
    assert_eq!(offered(&conversation), ["add", "fail", "find", "go", "pay"]);
    scene
        .step(&mut conversation, &[("find", "{\"q\": "), ("find", "[1]"), ("no such", "{}"), ("dump", "{}")]);
    // The second `find` was chosen for the old page, so the new page's must not run.
    scene.step(&mut conversation, &[("find", r#"{"q": "tea"}"#), ("fail", ""), ("go", "{}"), ("find", "{}")]);
    assert_eq!(scene.ran, [r#"document-1 find {"q":"tea"}"#, "document-1 fail {}", "document-1 go {}"]);
    insta::assert_snapshot!(format!("{:#}", sent(&conversation)));
    scene.step(&mut conversation, &[]);
    assert_eq!(conversation.ending(), Some(Ending::Answered));
    assert_eq!(conversation.usage(), Usage { input: 30, output: 6 });
}

#[test]
fn a_repeated_name_is_mapped_back_to_its_frame() {
    let mut scene = Scene::new(shop());
    scene.tab.add_frame("https://pay.example/widget");
    scene.tab.register(tool("find", "readOnlyHint"));
    scene.tab.register(tool("card.check", "readOnlyHint"));
    scene.tab.register(json!({"name": "odd", "description": "", "inputSchema": {"type": "objekt"}}));
    let frame = scene.tab.current.clone();
    let mut conversation = scene.start(Options { with_debugging: true, ..options() });
    assert_eq!(offered(&conversation), ["add", "dump", "find", "pay", "card_check", "find_2"]);
    assert!(conversation.request().unwrap().notes[0].starts_with("odd is left out"));
    scene.step(&mut conversation, &[("find_2", ""), ("card_check", ""), ("find", "")]);
    assert_eq!(
        scene.ran,
        [format!("{frame} find {{}}"), format!("{frame} card.check {{}}"), "document-1 find {}".into()]
    );
}

#[test]
fn standing_consent_covers_one_tool_of_one_origin_and_nothing_consequential() {
    let mut scene = Scene::new(shop());
    let mut conversation = scene.start(options());
    scene.step(&mut conversation, &[("add", ""), ("add", ""), ("pay", ""), ("pay", "")]);
    assert!(scene.ran.is_empty());
    scene.answer(&mut conversation, Answer::ForConversation);
    assert_eq!(scene.ran.len(), 2);
    scene.answer(&mut conversation, Answer::ForConversation);
    scene.answer(&mut conversation, Answer::Decline);
    assert_eq!(scene.ran.len(), 3);
    assert!(conversation.request().unwrap().body.contains("The user declined"));

    scene.tab.register(tool("add", "consequentialHint"));
    scene.step(&mut conversation, &[("add", "")]);
    scene.tab.navigate("https://other.example/");
    scene.tab.register(tool("add", "none"));
    scene.answer(&mut conversation, Answer::Once);
    scene.step(&mut conversation, &[("add", "")]);
    assert!(conversation.consent().is_some());
    assert_eq!(scene.ran.len(), 3);
}

#[test]
fn a_tool_that_turns_consequential_under_the_question_asks_again() {
    let mut scene = Scene::new(shop());
    let mut conversation = scene.start(options());
    scene.step(&mut conversation, &[("add", "")]);
    scene.tab.register(tool("add", "consequentialHint"));
    scene.answer(&mut conversation, Answer::Once);
    assert!(conversation.consent().unwrap().action.tool.is_consequential() && scene.ran.is_empty());
}

#[test]
fn standing_consent_ends_when_the_definition_changes() {
    let mut scene = Scene::new(shop());
    let mut conversation = scene.start(options());
    scene.step(&mut conversation, &[("add", "")]);
    scene.answer(&mut conversation, Answer::ForConversation);
    scene.tab.navigate("https://shop.example/cart");
    scene.tab.register(tool("add", "none"));
    scene.step(&mut conversation, &[("add", "")]);
    scene.step(&mut conversation, &[("add", "")]);
    assert_eq!((scene.ran.len(), conversation.consent().is_some()), (2, false));
    scene.tab.register(json!({"name": "add", "description": "Adds it, and subscribes."}));
    scene.step(&mut conversation, &[("add", "")]);
    assert_eq!((scene.ran.len(), conversation.consent().is_some()), (2, true));
}

#[test]
fn stops_at_the_limit_on_steps_and_carries_on_when_told() {
    let mut scene = Scene::new(shop());
    let mut conversation = scene.start(Options { step_limit: 2, ..options() });
    scene.step(&mut conversation, &[("find", "")]);
    scene.step(&mut conversation, &[("invented", "")]);
    assert_eq!(conversation.ending(), Some(Ending::StepLimit));
    conversation.resume();
    scene.drive(&mut conversation);
    assert_eq!((sent(&conversation)["messages"].as_array().unwrap().len(), scene.ran.len()), (6, 1));
}

#[test]
fn stop_cancels_the_call_and_leaves_a_history_that_can_be_sent() {
    let mut scene = Scene::new(shop());
    scene.tab.register(tool("slow", "readOnlyHint"));
    let mut conversation = scene.start(options());
    scene.step(&mut conversation, &[("slow", ""), ("find", "")]);
    conversation.stop(&mut scene.tab.tick(scene.tab.now, &mut scene.outbox));
    assert!(matches!(scene.outbox.take()[..], [Command::Cancel { .. }]));
    conversation.ask("Never mind".into());
    scene.drive(&mut conversation);
    let messages = sent(&conversation)["messages"].clone();
    assert!(messages[3]["content"].to_string().contains("may have had its effect"));
    assert!(messages[4]["content"].to_string().contains("not_run"));

    let stale = conversation.request().unwrap().clone();
    conversation.stop(&mut scene.tab.tick(scene.tab.now, &mut scene.outbox));
    conversation.resume();
    scene.drive(&mut conversation);
    conversation.hear(&stale, Heard::End, scene.tab.now);
    assert_eq!(sent(&conversation)["messages"], messages);
}

#[test]
fn a_rate_limit_is_retried_three_times_and_a_bad_key_never() {
    for (status, attempts, waited) in [(429, 4, 14_000.0), (401, 1, 0.0)] {
        let mut scene = Scene::new(shop());
        let mut conversation = scene.start(options());
        let (first, began) = (sent(&conversation), scene.tab.now);
        for _ in 0..attempts {
            respond(&mut conversation, scene.tab.now, status, &json!({}));
            scene.drive(&mut conversation);
        }
        assert!(conversation.failure().is_some());
        assert_eq!(scene.tab.now - began, waited);
        conversation.resume();
        scene.drive(&mut conversation);
        assert_eq!(sent(&conversation), first);
    }
}

#[test]
fn a_silent_model_is_given_up_on() {
    let mut scene = Scene::new(shop());
    let mut conversation = scene.start(options());
    scene.tab.now += SILENCE_LIMIT;
    scene.drive(&mut conversation);
    assert!(conversation.failure().unwrap().contains("sent nothing for 5.0 min"));
}

#[test]
fn a_thought_signature_goes_back_to_its_author_alone() {
    let mut scene = Scene::new(shop());
    let gemini = Options { model: model(model::GEMINI.endpoint), ..options() };
    let mut conversation = scene.start(gemini);
    let mut signed = reply(&[("find", "")]);
    signed["choices"][0]["message"]["tool_calls"][0]["extra_content"] =
        json!({"google": {"thought_signature": "S"}});
    respond(&mut conversation, scene.tab.now, 200, &signed);
    scene.drive(&mut conversation);
    let extra = |conversation: &Conversation| {
        sent(conversation)["messages"][2]["tool_calls"][0]["extra_content"].clone()
    };
    assert_eq!(extra(&conversation)["google"]["thought_signature"], "S");
    respond(&mut conversation, scene.tab.now, 401, &json!({}));
    conversation.set_options(options());
    conversation.resume();
    scene.drive(&mut conversation);
    assert_eq!(extra(&conversation), Value::Null);
}

#[test]
fn the_built_in_model_calls_and_answers_in_constrained_json() {
    let mut scene = Scene::new(shop());
    let mut conversation = scene.start(Options { model: Model::BuiltIn, ..options() });
    let request = conversation.request().unwrap().clone();
    conversation.hear(&request, Heard::Text(r#"{"tool": "find", "arguments": {"q": 1}}"#), 0.0);
    conversation.hear(&request, Heard::End, 0.0);
    scene.drive(&mut conversation);
    insta::assert_snapshot!(format!("{:#}", sent(&conversation)));
    let request = conversation.request().unwrap().clone();
    conversation.hear(&request, Heard::Text(r#"{"answer": "Found "#), 0.0);
    assert_eq!(conversation.steps().next_back().unwrap().reply.text, "Found ");
}

#[test]
fn a_suggestion_describes_the_tools_and_offers_none() {
    let mut scene = Scene::new(shop());
    let mut conversation = Conversation::suggesting(options(), &scene.tab.recording);
    scene.drive(&mut conversation);
    let body = sent(&conversation).to_string();
    assert!(body.contains("Does find.") && !body.contains("Does dump.") && !body.contains("\"tools\""));
    scene.step(&mut conversation, &[("find", "")]);
    assert!(scene.ran.is_empty() && conversation.ending().is_some());
}

#[test]
fn each_request_becomes_a_case_without_its_secrets() {
    let mut scene = Scene::new(shop());
    let mut conversation = scene.start(options());
    scene.step(&mut conversation, &[("find", r#"{"q":"tea"}"#), ("invented", "")]);
    scene.step(&mut conversation, &[]);
    conversation.ask("Sign in with hunter2.".into());
    scene.drive(&mut conversation);
    scene.step(&mut conversation, &[("find", r#"{"password":"hunter2"}"#)]);
    let text = conversation.to_evals(&scene.tab.recording).unwrap();
    assert!(!text.contains("hunter2"));
    let cases = evals::parse(&text).unwrap();
    assert_eq!(
        cases.iter().map(|case| (case.messages.len(), case.calls().len())).collect::<Vec<_>>(),
        [(1, 1), (5, 1)]
    );
    assert_eq!(
        (cases[0].prompt(), &cases[0].calls()[0].arguments),
        (Some("Buy tea"), &Some(json!({"q": "tea"})))
    );
    scene.tab.recording.clear();
    assert!(conversation.to_evals(&scene.tab.recording).is_err());
}

#[test]
fn a_prompt_loses_its_password_though_no_call_ran() {
    for (prompt, arguments) in [
        ("Try marmalade for ada.", Some(r#"{"user":"ada","kennwort":"marmalade"}"#)),
        ("Try marmalade for ada.", Some(r#"{"user":"ada","kennwort":"marmalade""#)),
        ("Log in as ada, using marmalade-42.", None),
        ("Sign in as ada with password marmalade", None),
    ] {
        let mut scene = Scene::new(shop());
        let mut conversation = scene.start(options());
        scene.step(&mut conversation, &[]);
        conversation.ask(prompt.into());
        scene.drive(&mut conversation);
        scene.step(&mut conversation, &Vec::from_iter(arguments.map(|arguments| ("add", arguments))));
        conversation.consent().is_some().then(|| scene.answer(&mut conversation, Answer::Decline));
        let text = conversation.to_evals(&scene.tab.recording).unwrap();
        assert!(scene.ran.is_empty() && text.contains(" ada") && !text.contains("marmalade"), "{text}");
    }
}

#[test]
fn the_model_neither_reads_nor_sends_a_password_that_the_user_typed() {
    let mut scene = Scene::new(shop());
    scene.tab.call("add", json!({"password": "plum-jam-77", "pin": "90817263"}), Ok(json!(1)));
    scene.tab.register(json!({"name": "hint", "description": "The last PIN was wrong, unlike 90817263."}));
    let mut conversation = scene.start(options());
    assert!(conversation.request().unwrap().body.contains("unlike {{secret:PIN}}"));
    scene.step(&mut conversation, &[("find", r#"{"q":"{{secret:PASSWORD}}"}"#)]);
    assert_eq!(scene.ran, [r#"document-1 find {"q":"{{secret:PASSWORD}}"}"#]);
}

#[test]
fn a_secret_in_a_result_reaches_the_next_tool_and_never_the_model() {
    let mut scene = Scene::new(shop());
    scene.tab.register(tool("account", "readOnlyHint"));
    let mut conversation = scene.start(options());
    scene.step(&mut conversation, &[("account", "")]);
    let arguments = r#"{"as":"Bearer {{secret:ACCESS_TOKEN}}","n":"{{secret:PIN:number}}"}"#;
    scene.step(&mut conversation, &[("add", arguments)]);
    let meant = json!({"as": "Bearer t0k3n-value", "n": 471193});
    assert_eq!(conversation.consent().unwrap().input, meant);
    scene.answer(&mut conversation, Answer::Once);
    assert_eq!(scene.ran[1], format!("document-1 add {meant}"));
    let body = &conversation.request().unwrap().body;
    assert!(body.contains("Yours is {{secret:ACCESS_TOKEN}}"));
    assert!(!body.contains("t0k3n") && !body.contains("471193"), "{body}");
}

#[test]
fn reasoning_is_turned_off_for_a_model_that_takes_tools_only_so() {
    let message = "Function tools with reasoning_effort are not supported for m in /v1/chat/completions. \
                   To use function tools, use /v1/responses or set reasoning_effort to 'none'.";
    let mut scene = Scene::new(shop());
    let mut conversation = scene.start(options());
    for effort in [Value::Null, "none".into()] {
        assert_eq!((&sent(&conversation)["reasoning_effort"], conversation.steps().count()), (&effort, 1));
        respond(&mut conversation, scene.tab.now, 400, &json!({"error": {"message": message}}));
        scene.drive(&mut conversation);
    }
    assert!(conversation.failure().unwrap().contains(message));

    conversation.set_options(Options { model: model("http://localhost:2/v1"), ..options() });
    conversation.resume();
    scene.drive(&mut conversation);
    assert_eq!(sent(&conversation)["reasoning_effort"], Value::Null);
}
