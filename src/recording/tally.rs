//! How many calls have each outcome.

use super::Outcome;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally([u32; Outcome::ALL.len()]);

impl Tally {
    pub fn of(&self, outcome: Outcome) -> usize {
        self.0[outcome as usize] as usize
    }

    pub fn total(&self) -> usize {
        self.count(|_| true)
    }

    pub fn finished(&self) -> usize {
        self.count(|outcome| !outcome.is_pending())
    }

    pub fn failed(&self) -> usize {
        self.count(Outcome::is_failure)
    }

    fn count(&self, wanted: impl Fn(Outcome) -> bool) -> usize {
        Outcome::ALL.into_iter().filter(|outcome| wanted(*outcome)).map(|outcome| self.of(outcome)).sum()
    }

    pub(super) fn add(&mut self, outcome: Outcome) {
        self.0[outcome as usize] += 1;
    }

    pub(super) fn remove(&mut self, outcome: Outcome) {
        self.0[outcome as usize] -= 1;
    }
}

impl std::iter::Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |sum, tally| Self(std::array::from_fn(|at| sum.0[at] + tally.0[at])))
    }
}
