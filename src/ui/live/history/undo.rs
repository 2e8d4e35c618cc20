//! Undo and redo, within a memory budget.

use crate::base::Result;

/// How many states of each kind are kept.
const MAX_DRAWINGS: usize = 200;
const MAX_OTHERS: usize = 32;

/// What the stacks need to know of a state.
pub(in crate::ui::live) trait Remembered {
    fn bytes(&self) -> usize;

    /// Whether it holds, or leads back through, work done by hand, which is the last to go.
    fn is_precious(&self) -> bool;
}

pub(in crate::ui::live) struct Undo<T> {
    past: Vec<T>,
    future: Vec<T>,
    budget: usize,
}

impl<T: Remembered> Undo<T> {
    pub fn new(budget: usize) -> Self {
        Undo { past: Vec::new(), future: Vec::new(), budget }
    }

    /// Whether there is anything to undo, and to redo.
    pub fn available(&self) -> [bool; 2] {
        [!self.past.is_empty(), !self.future.is_empty()]
    }

    /// Keeps the state from before a change. The newest is kept whatever its size.
    pub fn push(&mut self, state: T) {
        self.future.clear();
        self.past.push(state);
        while self.past.len() > 1 {
            let precious = self.past.iter().filter(|state| state.is_precious()).count();
            let too_large = self.past.iter().map(T::bytes).sum::<usize>() > self.budget;
            let older = &self.past[..self.past.len() - 1];
            let oldest = |precious| older.iter().position(|state| state.is_precious() == precious);
            let dropped = match oldest(false) {
                Some(index) if too_large || self.past.len() - precious > MAX_OTHERS => index,
                _ if too_large || precious > MAX_DRAWINGS => oldest(true).unwrap_or(0),
                _ => break,
            };
            self.past.remove(dropped);
        }
    }

    /// Goes one state back, or forward. `swap` makes that state the present, and returns the one
    /// that it replaces. False if there is none to go to.
    pub fn travel(&mut self, back: bool, swap: impl FnOnce(&T) -> Result<T>) -> Result<bool> {
        let (from, to) = match back {
            true => (&mut self.past, &mut self.future),
            false => (&mut self.future, &mut self.past),
        };
        let Some(state) = from.last() else { return Ok(false) };
        to.push(swap(state)?);
        from.pop();
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Negative numbers stand for drawings.
    impl Remembered for i32 {
        fn bytes(&self) -> usize {
            1
        }

        fn is_precious(&self) -> bool {
            *self < 0
        }
    }

    #[test]
    fn undo_and_redo_retrace_each_other_until_the_next_change() {
        let (mut undo, mut present) = (Undo::new(100), 3);
        undo.push(1);
        undo.push(2);
        let mut travel = |undo: &mut Undo<i32>, back| {
            let moved = undo.travel(back, |&state| Ok(std::mem::replace(&mut present, state)));
            moved.unwrap().then_some(present)
        };
        let seen = [true, true, true, false].map(|back| travel(&mut undo, back));
        assert_eq!(seen, [Some(2), Some(1), None, Some(2)]);
        undo.push(2);
        assert_eq!(travel(&mut undo, false), None);
    }

    #[test]
    fn no_number_of_reloads_pushes_a_drawing_out() {
        for budget in [3, 1000] {
            let mut undo = Undo::new(budget);
            (-1..500).for_each(|state| undo.push(state));
            assert_eq!(undo.past.len(), budget.min(MAX_OTHERS + 1));
            assert_eq!([undo.past.first(), undo.past.last()], [Some(&-1), Some(&499)]);
        }
    }
}
