//! Saved inputs, and copying.

use std::rc::Rc;

use web_sys::HtmlInputElement;
use webmcp_inspector::form::snippet;
use webmcp_inspector::json::Payload;
use yew::prelude::*;

use super::workspace::{Handle, Workspace};
use crate::browser::copy;
use crate::store::store;
use crate::widgets::Menu;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub workspace: Handle,
}

#[component]
pub fn SavedMenu(Props { workspace }: &Props) -> Html {
    let name = use_node_ref();
    let onopen = use_memo((), |()| workspace.callback(|workspace, ()| workspace.read_stored()));
    let onsubmit = workspace.callback({
        let name = name.clone();
        move |workspace, event: SubmitEvent| {
            event.prevent_default();
            if let Some(name) = name.cast::<HtmlInputElement>() {
                workspace.save_as(name.value().trim().into());
                name.set_value("");
            }
        }
    });
    let entry = |name: &str| {
        let (to_load, to_delete) = (name.to_owned(), name.to_owned());
        let load = workspace.callback(move |workspace, _| {
            let text = workspace.stored().named(&to_load).map(String::from);
            text.inspect(|text| workspace.load(text));
        });
        html! {
            <div class="saved-input" key={name}>
                <button type="button" class="clip" data-testid="saved-input" data-name={name.to_owned()} onclick={load}>{ name }</button>
                <button type="button" class="icon" aria-label={format!("Delete {name}")} title="Delete"
                    onclick={workspace.callback(move |workspace, _| workspace.delete_saved(to_delete.clone()))}>{ "×" }</button>
            </div>
        }
    };
    let can_save = workspace.editor().has_form() && workspace.editor().blocked().is_none();
    html! {
        <Menu label="Saved" testid="saved-inputs" onopen={(*onopen).clone()}>
            <div>{ for workspace.stored().names().map(entry) }</div>
            <form class="save-input" {onsubmit}>
                <input type="text" ref={name} required=true pattern=".*\\S.*" maxlength="80" placeholder="Name for this input"
                    aria-label="Name for this input" data-testid="save-input-name" />
                <button type="submit" data-testid="save-input" disabled={!can_save}>{ "Save" }</button>
                <small class="muted">{ "Passwords and other secrets are left out." }</small>
            </form>
        </Menu>
    }
}

#[component]
pub fn CopyMenu(Props { workspace }: &Props) -> Html {
    type Write = fn(&Rc<Workspace>) -> Option<String>;
    let is_blocked = workspace.editor().blocked().is_some();
    let item = |label: &'static str, testid: &'static str, disabled: bool, write: Write| {
        let onclick =
            workspace.callback(move |workspace, _| write(workspace).iter().for_each(|text| copy(text)));
        html! { <button type="button" data-testid={testid} {disabled} {onclick}>{ label }</button> }
    };
    html! {
        <Menu label="Copy" testid="copy-menu">
            { item("Call as JSON", "copy-call-json", is_blocked, |workspace| call(workspace, snippet::call_json)) }
            { item("Call as executeTool code", "copy-call-code", is_blocked, |workspace| call(workspace, snippet::execute_tool)) }
            <hr />
            { item("Tool as JSON", "copy-tool-json", false, |workspace| Some(snippet::tool_json(&workspace.tool()))) }
            { item("Tool as registerTool code", "copy-tool-code", false, |workspace| Some(snippet::register_tool(&workspace.tool()))) }
            <hr />
            { item("All tools as JSON", "copy-tools-json", false, |_| {
                Some(snippet::tools_json(store().recording().tools().map(|(_, tool)| &**tool)))
            }) }
        </Menu>
    }
}

fn call(workspace: &Workspace, write: fn(&str, &Payload) -> Option<String>) -> Option<String> {
    write(&workspace.tool().name, &workspace.editor().input().ok()?)
}
