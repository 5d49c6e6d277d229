use std::rc::Rc;

use web_sys::HtmlTextAreaElement;
use webmcp_inspector::recording::ToolKey;
use webmcp_inspector::tool::Tool;
use yew::prelude::*;

use crate::widgets::RunBar;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub tool: Rc<Tool>,
    pub origin: AttrValue,
    /// Absent while the tool cannot be run: it is not registered now, or a trace is shown.
    pub target: Option<ToolKey>,
}

#[component]
pub fn InputEditor(props: &Props) -> Html {
    let editor = use_node_ref();
    let input = {
        let editor = editor.clone();
        move |()| editor.cast::<HtmlTextAreaElement>().map(|editor| editor.value())
    };
    html! {
        <>
            <textarea class="grow" data-testid="json" aria-label="Input" ref={editor} defaultvalue="{}" />
            <RunBar target={props.target.clone()} {input} />
        </>
    }
}
