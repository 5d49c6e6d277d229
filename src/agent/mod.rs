//! A model working through a page's tools.
