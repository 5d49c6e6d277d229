//! The rules, one to a file. A new rule needs a `mod` line and a place in [`GROUPS`].

#[macro_use]
mod examples;

mod annotation_conflict;
mod annotation_dropped;
mod annotation_unknown;
mod autosubmit_sensitive;
mod cancel_ignored;
mod consequential_hint_missing;
mod control_omitted;
mod control_unnamed;
mod debugging_hint;
mod default_invalid;
mod definition_changed;
mod description_negative;
mod description_overlap;
mod description_uninformative;
mod error_hidden;
mod event_listener_misplaced;
mod form_cannot_submit;
mod form_not_a_tool;
mod form_schema_stale;
mod group_description_misplaced;
mod hidden_characters;
mod input_invalid;
mod instruction_in_text;
mod invalid_input_accepted;
mod member_unknown;
mod name_duplicate;
mod name_invalid;
mod name_missing;
mod name_not_portable;
mod name_vague;
mod obsolete_api;
mod over_budget;
mod parameter_description_missing;
mod parameter_format_unstated;
mod parameter_untyped;
mod read_only_hint_missing;
mod registration_churn;
mod registration_refused;
mod required_unknown;
mod respond_with_missing;
mod result_breaks_schema;
mod result_over_budget;
mod result_unusable;
mod schema_invalid;
mod schema_keyword_unknown;
mod schema_root_not_object;
mod secret_parameter;
mod too_many_tools;
mod tool_description_missing;
mod untrusted_hint_missing;
mod valid_input_fails;

pub(super) use self::description_overlap::Gist;

macro_rules! groups {
    ($($heading:literal: $($rule:ident),+;)+) => { &[$(($heading, &[$(&$rule::RULE),+])),+] };
}

/// Under the headings of docs/rules.md, in its order.
pub(super) static GROUPS: &[(&str, &[&super::Rule])] = groups! {
    "Descriptions": tool_description_missing, parameter_description_missing, description_uninformative,
        description_negative, description_overlap, over_budget;
    "Names and registration": name_missing, name_invalid, name_duplicate, name_not_portable, name_vague,
        registration_refused, member_unknown, obsolete_api, event_listener_misplaced, too_many_tools,
        registration_churn;
    "Schemas": schema_invalid, schema_root_not_object, schema_keyword_unknown, required_unknown,
        default_invalid, parameter_untyped, parameter_format_unstated;
    "Annotations and safety": annotation_unknown, annotation_dropped, annotation_conflict,
        consequential_hint_missing, read_only_hint_missing, untrusted_hint_missing, debugging_hint,
        instruction_in_text, hidden_characters, secret_parameter, definition_changed;
    "Forms": control_unnamed, control_omitted, form_cannot_submit, form_schema_stale,
        group_description_misplaced, autosubmit_sensitive, form_not_a_tool;
    "From calls": input_invalid, error_hidden, respond_with_missing, result_unusable, result_over_budget,
        result_breaks_schema;
    "From probes": valid_input_fails, invalid_input_accepted, cancel_ignored;
};

/// What nearly every rule needs.
mod prelude {
    pub(super) use std::collections::HashSet;

    pub(super) use serde_json::Value;

    pub(super) use crate::json::pointer::child;
    pub(super) use crate::lint::calls::{CallSubject, at_throw, describe_problems, thrown};
    pub(super) use crate::lint::history::History;
    pub(super) use crate::lint::linter::Listed;
    pub(super) use crate::lint::rule::{Check, Grade, Report};
    pub(super) use crate::lint::subject::{Subject, groups, is_fillable};
    pub(super) use crate::lint::words::*;
    pub(super) use crate::lint::{Finding, Rule, Severity};
    pub(super) use crate::probe::{Aim, Trial};
    pub(super) use crate::recording::{Call, Caller, Outcome, Received, Returned, StepKind};
    pub(super) use crate::schema::{References, outline};
    pub(super) use crate::source::Use;
    pub(super) use crate::tool::Effect;
    pub(super) use crate::tool::{Cause, Form};
}
