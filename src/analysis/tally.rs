//! What a census has counted. The order in which soups are added makes no difference.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::budget::Halt;
use super::objects::catalog::{Catalog, Object};

const LONGEST_LISTED: usize = 5;

/// How often something turned up, and the number of the first soup that gave it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Found {
    pub count: u64,
    pub soup: u64,
}

impl Found {
    pub(super) fn once(soup: u64) -> Found {
        Found { count: 1, soup }
    }

    pub(super) fn add(&mut self, other: Found) {
        if other.count > 0 {
            let soup = if self.count == 0 { other.soup } else { self.soup.min(other.soup) };
            *self = Found { count: self.count.saturating_add(other.count), soup };
        }
    }
}

/// Objects by apgcode.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Tally(FxHashMap<String, Found>);

impl Tally {
    /// Adds all of the objects, or none.
    pub(super) fn add(
        &mut self,
        objects: &[Object],
        catalog: &mut Catalog,
        soup: u64,
    ) -> Result<(), Halt> {
        let codes = objects.iter().map(|object| catalog.apgcodes(&object.orbit));
        codes
            .collect::<Result<Vec<_>, _>>()?
            .into_iter()
            .flatten()
            .for_each(|code| self.add_one(code, soup));
        Ok(())
    }

    pub(super) fn add_one(&mut self, code: &str, soup: u64) {
        match self.0.get_mut(code) {
            Some(found) => found.add(Found::once(soup)),
            None => drop(self.0.insert(code.to_owned(), Found::once(soup))),
        }
    }

    /// Commonest first.
    pub fn ranked(&self) -> impl Iterator<Item = (&str, Found)> {
        let mut all: Vec<_> = self.0.iter().map(|(code, found)| (&**code, *found)).collect();
        all.sort_by_key(|&(code, found)| (Reverse(found.count), code));
        all.into_iter()
    }

    /// How often one whose code starts so has turned up.
    pub fn count(&self, prefix: &str) -> u64 {
        self.0
            .iter()
            .filter(|(code, _)| code.starts_with(prefix))
            .map(|(_, found)| found.count)
            .sum()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Census {
    /// The number that were finished, settled or not.
    pub soups: u64,
    pub objects: Tally,
    pub unsettled: Found,
    /// The longest lifespans, each with its soup.
    pub longest: Vec<(u64, u64)>,
}

impl Census {
    pub(super) fn note_lifespan(&mut self, lifespan: u64, soup: u64) {
        let place = self.longest.partition_point(|&(other, its_soup)| {
            (Reverse(other), its_soup) < (Reverse(lifespan), soup)
        });
        if place < LONGEST_LISTED && lifespan > 0 {
            self.longest.insert(place, (lifespan, soup));
            self.longest.truncate(LONGEST_LISTED);
        }
    }

    pub fn merged(mut self, other: Census) -> Census {
        self.soups = self.soups.saturating_add(other.soups);
        self.unsettled.add(other.unsettled);
        other.longest.into_iter().for_each(|(lifespan, soup)| self.note_lifespan(lifespan, soup));
        other
            .objects
            .0
            .into_iter()
            .for_each(|(code, found)| self.objects.0.entry(code).or_default().add(found));
        self
    }

    /// With other numbers for its soups, in the same order.
    pub fn renumbered(mut self, number: impl Fn(u64) -> u64) -> Census {
        let found =
            self.objects.0.values_mut().chain([&mut self.unsettled]).map(|found| &mut found.soup);
        found
            .chain(self.longest.iter_mut().map(|(_, soup)| soup))
            .for_each(|soup| *soup = number(*soup));
        self
    }
}
