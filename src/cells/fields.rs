//! The values of fields in a rectangle.

use std::sync::Arc;

use crate::base::{Field, Rect};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct FieldValues {
    pub rect: Rect,
    pub fields: Arc<[Field]>,
    /// For each field, in row order.
    pub values: Vec<Vec<u64>>,
}

impl FieldValues {
    pub fn retain(&mut self, keep: impl Fn(&Field) -> bool) {
        let mut fields = self.fields.iter();
        self.values.retain(|_| fields.next().is_some_and(&keep));
        self.fields = self.fields.iter().filter(|field| keep(field)).cloned().collect();
    }

    pub fn bytes(&self) -> usize {
        self.values.iter().map(|values| 8 * values.len()).sum()
    }
}
