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

/// Under the headings of docs/rules.md, in its order.
#[rustfmt::skip]
pub(super) static GROUPS: &[(&str, &[&super::Rule])] = &[
    ("Descriptions", &[
        &tool_description_missing::RULE,
        &parameter_description_missing::RULE,
        &description_uninformative::RULE,
        &description_negative::RULE,
        &description_overlap::RULE,
        &over_budget::RULE,
    ]),
    ("Names and registration", &[
        &name_missing::RULE,
        &name_invalid::RULE,
        &name_duplicate::RULE,
        &name_not_portable::RULE,
        &name_vague::RULE,
        &registration_refused::RULE,
        &member_unknown::RULE,
        &obsolete_api::RULE,
        &event_listener_misplaced::RULE,
        &too_many_tools::RULE,
        &registration_churn::RULE,
    ]),
    ("Schemas", &[
        &schema_invalid::RULE,
        &schema_root_not_object::RULE,
        &schema_keyword_unknown::RULE,
        &required_unknown::RULE,
        &default_invalid::RULE,
        &parameter_untyped::RULE,
        &parameter_format_unstated::RULE,
    ]),
    ("Annotations and safety", &[
        &annotation_unknown::RULE,
        &annotation_dropped::RULE,
        &annotation_conflict::RULE,
        &consequential_hint_missing::RULE,
        &read_only_hint_missing::RULE,
        &untrusted_hint_missing::RULE,
        &debugging_hint::RULE,
        &instruction_in_text::RULE,
        &hidden_characters::RULE,
        &secret_parameter::RULE,
        &definition_changed::RULE,
    ]),
    ("Forms", &[
        &control_unnamed::RULE,
        &control_omitted::RULE,
        &form_cannot_submit::RULE,
        &form_schema_stale::RULE,
        &group_description_misplaced::RULE,
        &autosubmit_sensitive::RULE,
        &form_not_a_tool::RULE,
    ]),
    ("From calls", &[
        &input_invalid::RULE,
        &error_hidden::RULE,
        &respond_with_missing::RULE,
        &result_unusable::RULE,
        &result_over_budget::RULE,
        &result_breaks_schema::RULE,
    ]),
    ("From probes", &[
        &valid_input_fails::RULE,
        &invalid_input_accepted::RULE,
        &cancel_ignored::RULE,
    ]),
];

/// What nearly every rule needs.
mod prelude {
    pub(super) use crate::json::pointer::child;
    pub(super) use crate::lint::calls::{CallSubject, at_throw, describe_problems, thrown};
    pub(super) use crate::lint::history::History;
    pub(super) use crate::lint::intent::Effect;
    pub(super) use crate::lint::linter::Listed;
    pub(super) use crate::lint::subject::{Subject, groups, is_fillable};
    pub(super) use crate::lint::words::*;
    pub(super) use crate::lint::{Check, Finding, Report, Rule, Severity};
    pub(super) use crate::probe::Trial;
    pub(super) use crate::schema::{References, outline};
    pub(super) use crate::source::Use;
    pub(super) use crate::tool::Form;
}
