//! Running a trace against a live page.
