//! One module a verb, each with its `Args` and its `run`.

pub mod call;
pub mod eval;
pub mod export;
pub mod lint;
pub mod list;
pub mod open;
pub mod probe;
pub mod replay;
pub mod scan;
pub mod unpack;

use webmcp_inspector::drive::Risk;

/// What nearly every verb needs.
mod prelude {
    pub use std::path::{Path, PathBuf};

    pub use anyhow::{Context, Result, anyhow, bail, ensure};
    pub use url::Url;
    pub use webmcp_inspector::Millis;
    pub use webmcp_inspector::lint::Policy;
    pub use webmcp_inspector::secrets::Marks;

    pub use crate::session::{BrowserArgs, Session};
    pub use crate::terminal::formats;
    pub(crate) use crate::{address, files, terminal};
}

/// The most that may run where the user has named the tools.
fn allowed(allow_consequential: bool) -> Risk {
    if allow_consequential { Risk::Consequential } else { Risk::Writes }
}
