//! Reading and checking against JSON Schema.
