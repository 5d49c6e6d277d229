//! Components that more than one view uses.

mod ask;
mod consent;
mod events;
pub mod focus;
mod json;
mod labels;
mod list;
mod menu;
mod run_bar;
mod split;
mod tabs;
mod text;

pub use self::ask::Ask;
pub use self::consent::{Confirm, use_consent};
pub use self::events::{changing, control, is_first_click, is_plain, takes_escape, with};
pub use self::json::JsonTree;
pub use self::labels::{ElementLink, SourceLink, badges, outcome_class, outcome_label};
pub use self::list::{RowTops, VirtualList};
pub use self::menu::Menu;
pub use self::run_bar::{CancelButton, RunBar};
pub use self::split::Split;
pub use self::tabs::{Tab, Tabs};
pub use self::text::{CopyButton, Filter, LongText, clipped, prose};
