//! The evals.json format and its matchers.
