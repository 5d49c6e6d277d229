//! Finds secrets and takes them out.
