//! Finds WebMCP use in source text.
