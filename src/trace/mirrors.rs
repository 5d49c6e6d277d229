//! The parts of the file that copy a type of the in-memory model. Each pins the names on disk, so that the model
//! can change while old files still open.

use serde::{Deserialize, Serialize};

use super::format::{Moment, is_default};
use crate::recording::{self, StepKind};
use crate::tool;

/// The first variant is the default.
macro_rules! mirror_enum {
    ($module:ident::$name:ident: $($variant:ident),+) => {
        mirror_enum!(@declare $name: $($variant),+);

        impl From<$module::$name> for $name {
            fn from(model: $module::$name) -> Self {
                match model {
                    $($module::$name::$variant => Self::$variant),+
                }
            }
        }

        impl From<$name> for $module::$name {
            fn from(stored: $name) -> Self {
                match stored {
                    $($name::$variant => Self::$variant),+
                }
            }
        }
    };
    (@declare $name:ident: $first:ident, $($variant:ident),+) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        #[allow(clippy::enum_variant_names, reason = "the names are the model's")]
        pub enum $name {
            #[default]
            $first,
            $($variant),+
        }
    };
}

macro_rules! mirror_struct {
    ($module:ident::$name:ident { $($field:ident: $type:ty),+ $(,)? }) => {
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub struct $name {
            $(#[serde(skip_serializing_if = "is_default")] pub $field: $type),+
        }

        impl Convert<$name> for $module::$name {
            fn convert(&self) -> $name {
                $name { $($field: self.$field.convert()),+ }
            }
        }

        impl Convert<$module::$name> for $name {
            fn convert(&self) -> $module::$name {
                let mut model = $module::$name::default();
                $(model.$field = self.$field.convert();)+
                model
            }
        }
    };
}

/// From the model's type to the file's, or back.
pub(crate) trait Convert<To> {
    fn convert(&self) -> To;
}

macro_rules! same_in_both {
    ($($type:ty),+) => {
        $(impl Convert<$type> for $type {
            fn convert(&self) -> $type {
                self.to_owned()
            }
        })+
    };
}

same_in_both!(bool, String, Option<String>);

impl<From: Convert<To>, To> Convert<Vec<To>> for Vec<From> {
    fn convert(&self) -> Vec<To> {
        self.iter().map(Convert::convert).collect()
    }
}

impl Convert<u32> for tool::ElementId {
    fn convert(&self) -> u32 {
        self.0
    }
}

impl Convert<tool::ElementId> for u32 {
    fn convert(&self) -> tool::ElementId {
        tool::ElementId(*self)
    }
}

mirror_enum!(recording::Access: Native, Connecting, FlagOff, Insecure, Policy, DocumentDomain, Unreadable, FileAccess,
    LoadFailed, Crashed);
mirror_enum!(recording::Caller: External, You, Replay, Probe, Agent, Page);
mirror_enum!(recording::Caveat: InputRebuilt, NotHooked, RefusalInferred, AnswerNotDelivered, TakenOver, EventsDropped,
    UnknownTool);
mirror_enum!(recording::Navigation: Load, Present, Restore, SameDocument);
mirror_enum!(recording::Outcome: Completed, Running, WaitingForSubmit, ReportedFailure, Threw, Refused, Cancelled,
    Interrupted, Unobserved);
mirror_enum!(tool::Cause: Other, NameMissing, NameInvalid, NameDuplicate, DescriptionMissing, ExecuteMissing,
    SchemaCircular, SchemaNotObject, SignalAborted, ExposedTo, Policy, FrameNotAllowed, DocumentDomain, ApiMissing);
mirror_enum!(tool::Registry: Native, Polyfill, Legacy);

mirror_struct!(recording::Highlight { form: bool, submit: bool });
mirror_struct!(recording::Thrown { name: String, message: String, stack: String });
mirror_struct!(tool::Obstacle { reason: String, fix: String, selector: String });
mirror_struct!(tool::Annotations {
    read_only_hint: bool,
    untrusted_content_hint: bool,
    consequential_hint: bool,
    debugging: bool,
});
mirror_struct!(tool::Form {
    element: u32,
    selector: String,
    tool_name: Option<String>,
    tool_description: Option<String>,
    tool_title: Option<String>,
    autosubmit: bool,
    method: String,
    action: String,
    has_submit_button: bool,
    submit_label: String,
    in_shadow_root: bool,
    controls: Vec<Control>,
});
mirror_struct!(tool::Control {
    element: u32,
    selector: String,
    name: String,
    kind: String,
    required: bool,
    disabled: bool,
    read_only: bool,
    autocomplete: String,
    description: Option<String>,
    param_title: Option<String>,
    fieldset_description: Option<String>,
    label: String,
    aria_description: String,
    ignored_label: String,
    options: Vec<String>,
    in_shadow_root: bool,
});

/// The steps that are listed here hold nothing, and have the same name on both sides.
macro_rules! mirror_steps {
    ($($plain:ident),+) => {
        impl Convert<Moment> for StepKind {
            fn convert(&self) -> Moment {
                match self {
                    Self::Filled(names) => Moment::Filled(names.to_vec()),
                    Self::Invalid(faults) => Moment::Invalid(faults.to_vec()),
                    Self::Activated(None) => Moment::Activated,
                    Self::Activated(Some(highlight)) => Moment::FormActivated(highlight.convert()),
                    Self::Submitted(highlight) => Moment::Submitted(highlight.convert()),
                    $(Self::$plain => Moment::$plain),+
                }
            }
        }

        impl Convert<StepKind> for Moment {
            fn convert(&self) -> StepKind {
                match self {
                    Self::Filled(names) => StepKind::Filled(names.as_slice().into()),
                    Self::Invalid(faults) => StepKind::Invalid(faults.as_slice().into()),
                    Self::Activated => StepKind::Activated(None),
                    Self::FormActivated(highlight) => StepKind::Activated(Some(highlight.convert())),
                    Self::Submitted(highlight) => StepKind::Submitted(highlight.convert()),
                    $(Self::$plain => StepKind::$plain),+
                }
            }
        }
    };
}

mirror_steps! {
    Execute, RespondWith, RespondWithRefused, PreventedWithoutResponse, Returned, Threw, Reset, Redefined,
    Aborted, Cancelled, Navigated
}
