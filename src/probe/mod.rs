//! Calls that test how tools behave.
