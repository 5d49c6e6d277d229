use std::rc::Rc;

use webmcp_inspector::recording::{CallId, DocumentId};
use webmcp_inspector::tool::Tool;
use yew::prelude::*;

#[component]
pub fn FindingsView() -> Html {
    Html::default()
}

/// The counts on the Findings tab. It is mounted from the start.
#[component]
pub fn FindingsCount() -> Html {
    Html::default()
}

#[derive(PartialEq, Properties)]
pub struct ToolProps {
    pub document: DocumentId,
    pub tool: Rc<Tool>,
}

/// At the right of a tool's row.
#[component]
pub fn ToolMarker(_: &ToolProps) -> Html {
    Html::default()
}

/// Under a tool's description: its findings and its cost.
#[component]
pub fn ToolFindings(_: &ToolProps) -> Html {
    Html::default()
}

#[derive(PartialEq, Properties)]
pub struct CallProps {
    pub call: CallId,
}

/// In a call's details.
#[component]
pub fn CallFindings(_: &CallProps) -> Html {
    Html::default()
}

/// Under the diagnosis of a loaded page that has WebMCP and no tools.
#[component]
pub fn EmptyPageScan() -> Html {
    Html::default()
}
