//! Turns offsets in a text into lines and columns.

use std::cell::Cell;

use crate::stack::SourceLocation;

pub struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
    /// The last offset asked for and its column, so that a minified file's one line is not counted afresh each time.
    last: Cell<(usize, usize)>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut starts = vec![0];
        starts.extend(text.match_indices('\n').map(|(at, _)| at + 1));
        if starts.len() == 1 {
            starts.extend(text.match_indices('\r').map(|(at, _)| at + 1));
        }
        Self { text, starts, last: Cell::default() }
    }

    /// Both count from 1. Columns are in UTF-16 units, as in browsers and SARIF.
    pub fn position(&self, offset: usize) -> (u32, u32) {
        let line = self.starts.partition_point(|start| *start <= offset);
        let start = self.starts[line - 1];
        let units = |from, to| self.text.get(from..to).map_or(0, |part: &str| part.encode_utf16().count());
        let column = match self.last.get() {
            (last, column) if (start..=offset).contains(&last) => column + units(last, offset),
            (last, column) if last > offset && self.starts.get(line).is_none_or(|next| last < *next) => {
                column.saturating_sub(units(offset, last))
            }
            _ => units(start, offset),
        };
        self.last.set((offset, column));
        (line as u32, column as u32 + 1)
    }

    pub fn location(&self, url: &str, offset: usize) -> SourceLocation {
        let (line, column) = self.position(offset);
        SourceLocation { url: url.to_owned(), line, column }
    }
}
