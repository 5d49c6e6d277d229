//! The JSON tab.

use by_address::ByAddress;
use web_sys::HtmlTextAreaElement;
use webmcp_inspector::form::{Blocked, Sheet, SyntaxError};

use crate::state::inputs::Handle;
use crate::views::prelude::*;

#[autoprops]
#[component]
pub fn JsonEditor(input: &Handle, sheet: &ByAddress<Rc<Sheet>>) -> Html {
    let area = use_node_ref();
    use_effect({
        let (input, area) = (input.clone(), area.clone());
        move || {
            if input.focus.take().is_some() {
                area.cast::<HtmlTextAreaElement>().map(|area| area.focus());
            }
        }
    });
    let editor = input.editor();
    let (text, warning) = (editor.json(), editor.json_warning());
    let syntax = match editor.blocked() {
        Some(Blocked::Syntax(error)) => Some(error),
        _ => None,
    };
    let has_problems = syntax.is_some() || !sheet.problems.is_empty();
    html! { <>
        <div class="input-json-box">
            <textarea class="input-json" data-testid="json" ref={area.clone()} value={AttrValue::from(text)} spellcheck="false"
                aria-label="Input, as JSON" aria-invalid={has_problems.then_some("true")} aria-describedby="json-messages"
                oninput={with(input, |input, event| input.change(|it| it.type_json(&control(&event).value())))} />
            if let Some(masked) = editor.masked_json().filter(|_| secrets().are_shown() != Some(true)) {
                <pre class="input-json" data-testid="json-masked" aria-hidden="true" title="Click to edit, which shows its secrets"
                    onclick={with(&area, |area, _| _ = area.cast::<HtmlTextAreaElement>().map(|area| area.focus()))}>{ masked }</pre>
            }
        </div>
        <div class="input-messages" id="json-messages" data-testid="json-messages" tabindex="0"
            hidden={!has_problems && sheet.unfilled.is_empty() && warning.is_none()}>
            if let Some(error) = syntax {
                <button type="button" class="link bad" title="Go there"
                    onclick={let error = error.clone(); move |_| go_to(&area, &error)}>{ error.to_string() }</button>
            }
            for problem in &sheet.problems { <div class="bad">{ problem.to_string() }</div> }
            for problem in sheet.unfilled.iter().take(200) { <div class="muted">{ problem.to_string() }</div> }
            if let Some(warning) = warning { <div class="warn">{ warning }</div> }
        </div>
    </> }
}

fn go_to(area: &NodeRef, error: &SyntaxError) {
    let Some(area) = area.cast::<HtmlTextAreaElement>() else { return };
    let text = area.value();
    let mut lines = text.split_inclusive('\n');
    let above: usize = lines.by_ref().take(error.line - 1).map(|line| line.encode_utf16().count()).sum();
    let before: usize =
        lines.next().unwrap_or_default().chars().take(error.column - 1).map(char::len_utf16).sum();
    let offset = (above + before) as u32;
    area.set_selection_range(offset, offset + 1).ok();
    area.focus().ok();
}
