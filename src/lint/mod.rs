//! Rules that say what is wrong with a page's tools.
