//! Turns offsets in a text into lines and columns.

use std::cell::OnceCell;

use crate::text::stack::SourceLocation;

const BLOCK: usize = 256;

pub struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
    /// The UTF-16 units before each block of bytes, so that a minified file's one line is not counted afresh each time.
    blocks: OnceCell<Vec<usize>>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut starts = vec![0];
        starts.extend(text.match_indices('\n').map(|(at, _)| at + 1));
        if starts.len() == 1 {
            starts.extend(text.match_indices('\r').map(|(at, _)| at + 1));
        }
        Self { text, starts, blocks: OnceCell::new() }
    }

    /// Both count from 1. Columns are in UTF-16 units, as in browsers and SARIF.
    pub fn position(&self, offset: usize) -> (u32, u32) {
        let line = self.starts.partition_point(|start| *start <= offset);
        let column = self.units_before(offset) - self.units_before(self.starts[line - 1]);
        (line as u32, column as u32 + 1)
    }

    fn units_before(&self, offset: usize) -> usize {
        // A character has one byte that is no continuation, and takes two units if it has four bytes.
        let units = |bytes: &[u8]| -> usize {
            bytes.iter().map(|byte| usize::from(byte & 0xC0 != 0x80) + usize::from(*byte >= 0xF0)).sum()
        };
        let (bytes, offset) = (self.text.as_bytes(), offset.min(self.text.len()));
        let blocks = self.blocks.get_or_init(|| {
            let totals = bytes.chunks(BLOCK).scan(0, |total, block| {
                *total += units(block);
                Some(*total)
            });
            std::iter::once(0).chain(totals).collect()
        });
        blocks[offset / BLOCK] + units(&bytes[offset / BLOCK * BLOCK..offset])
    }

    pub fn location(&self, url: &str, offset: usize) -> SourceLocation {
        let (line, column) = self.position(offset);
        SourceLocation { url: url.to_owned(), line, column }
    }
}
