//! Import and Export, at the right of the tab bar, and the whole panel as a drop target.

mod export;
mod import;
pub mod kept;

pub use self::import::ImportButton;
use crate::views::prelude::*;

#[component]
pub fn Transfer() -> Html {
    html! {
        <span class="end">
            <ImportButton label="Import" class="link" testid="import" />
            <export::ExportMenu />
            <import::DropTarget />
        </span>
    }
}
