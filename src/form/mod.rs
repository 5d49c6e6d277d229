//! The model behind a schema-driven form.
