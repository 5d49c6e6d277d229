//! Saved inputs, and copying.

use web_sys::HtmlInputElement;
use webmcp_inspector::form::{Blocked, snippet};
use webmcp_inspector::json::Payload;

use crate::state::inputs::{Handle, Input};
use crate::views::prelude::*;

#[autoprops]
#[component]
pub fn SavedMenu(input: &Handle) -> Html {
    let name = use_node_ref();
    let onopen = use_memo((), |()| with(input, |input, ()| input.refresh_saved()));
    let onsubmit = with(input, {
        let name = name.clone();
        move |input, event: SubmitEvent| {
            event.prevent_default();
            if let Some(name) = name.cast::<HtmlInputElement>() {
                input.set_saved(name.value().trim().into(), Some(input.editor().stored()));
                name.set_value("");
            }
        }
    });
    let entry = |name: &str| {
        let (to_load, to_delete) = (name.to_owned(), name.to_owned());
        let load = with(input, move |input, _| {
            let saved = input.stored().named(&to_load).cloned();
            saved.inspect(|saved| input.change(|it| it.load_saved(saved)));
        });
        html! {
            <div class="saved-input" key={name}>
                <button type="button" class="clip" data-testid="saved-input" data-name={name.to_owned()} onclick={load}>{ name }</button>
                <button type="button" class="icon" aria-label={format!("Delete {name}")} title="Delete"
                    onclick={with(input, move |input, _| input.set_saved(to_delete.clone(), None))}>{ "×" }</button>
            </div>
        }
    };
    let can_save = input.editor().has_form()
        && matches!(input.editor().blocked(), None | Some(Blocked::Withheld { .. }));
    html! {
        <Menu label="Saved" testid="saved-inputs" onopen={(*onopen).clone()}>
            <div>{ for input.stored().names().map(entry) }</div>
            <form class="save-input" {onsubmit}>
                <input type="text" ref={name} required=true pattern=".*\\S.*" maxlength="80" placeholder="Name for this input"
                    aria-label="Name for this input" data-testid="save-input-name" />
                <button type="submit" data-testid="save-input" disabled={!can_save}>{ "Save" }</button>
                <small class="muted">{ "Passwords and other secrets have to be entered again." }</small>
            </form>
        </Menu>
    }
}

#[autoprops]
#[component]
pub fn CopyMenu(input: &Handle) -> Html {
    type Write = fn(&Rc<Input>) -> Option<String>;
    let is_blocked = input.editor().blocked().is_some();
    let item = |label: &'static str, testid: &'static str, disabled: bool, write: Write| {
        let onclick = with(input, move |input, _| _ = write(input).map(|text| store().copy(&text)));
        html! { <button type="button" data-testid={testid} {disabled} {onclick}>{ label }</button> }
    };
    html! {
        <Menu label="Copy" testid="copy-menu">
            { item("Call as JSON", "copy-call-json", is_blocked, |input| call(input, snippet::call_json)) }
            { item("Call as executeTool code", "copy-call-code", is_blocked, |input| call(input, snippet::execute_tool)) }
            <hr />
            { item("Tool as JSON", "copy-tool-json", false, |input| Some(snippet::tool_json(input.workspace().tool()))) }
            { item("Tool as registerTool code", "copy-tool-code", false, |input| Some(snippet::register_tool(input.workspace().tool()))) }
            <hr />
            { item("All tools as JSON", "copy-tools-json", false, |_| {
                Some(snippet::tools_json(store().recording().tools().map(|(_, tool)| &**tool)))
            }) }
        </Menu>
    }
}

fn call(input: &Input, write: fn(&str, &Payload) -> Option<String>) -> Option<String> {
    write(&input.workspace().tool().name, &input.editor().input().ok()?)
}
