pub mod agent;
pub mod call;
pub mod findings;
pub mod input;
pub mod log;
pub mod replay;
pub mod status;
pub mod tools;
pub mod transfer;

/// What nearly every view needs.
mod prelude {
    pub use std::rc::Rc;

    pub use webmcp_inspector::text::count;
    pub use yew::prelude::*;
    pub use yew_autoprops::autoprops;

    pub use crate::state::secrets::secrets;
    pub use crate::state::signal::{use_shown, use_signal};
    pub use crate::state::store;
    pub use crate::widgets::*;
}
