//! Runs soups until they settle, and counts the objects that they leave.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxHashMap;

use super::ash::course::Course;
use super::ash::{Ash, settle};
use super::budget::{Budget, GaveUp, Halt};
use super::objects::catalog::Catalog;
use super::probe::Probe;
use crate::base::random::derive;
use crate::base::{Cancel, EngineKind, Grid, Rect, Result, Settings};
use crate::engine::Ribbons;
use crate::rule::Rule;

/// An endless, numbered series of soups.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Soups {
    pub seed: u64,
    pub dims: (u64, u64),
    pub density: f64,
}

impl Soups {
    /// The seed from which a run with the same size and density starts with soup `number`. The
    /// seeds count up from one below 2^52, so that every reader of JSON gets them right.
    pub fn seed_of(&self, number: u64) -> u64 {
        (derive(self.seed, &[]) >> 12).wrapping_add(number)
    }
}

/// How often something turned up, and the number of the first soup that gave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Found {
    pub count: u64,
    pub soup: u64,
}

impl Found {
    const NEVER: Found = Found { count: 0, soup: u64::MAX };

    fn add(&mut self, other: Found) {
        *self = Found { count: self.count + other.count, soup: self.soup.min(other.soup) };
    }
}

/// Objects by apgcode.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Tally(FxHashMap<Arc<str>, Found>);

impl Tally {
    /// Adds all of the ash, or none.
    pub(super) fn add(&mut self, ash: &Ash, catalog: &mut Catalog, soup: u64) -> Result<(), Halt> {
        let codes = ash.objects.iter().map(|object| catalog.apgcodes(&object.orbit));
        for code in codes.collect::<Result<Vec<_>, _>>()?.into_iter().flatten() {
            self.0.entry(code.clone()).or_insert(Found::NEVER).add(Found { count: 1, soup });
        }
        Ok(())
    }

    /// Commonest first.
    pub fn ranked(&self) -> impl Iterator<Item = (&str, Found)> {
        let mut all: Vec<_> = self.0.iter().map(|(code, found)| (&**code, *found)).collect();
        all.sort_by_key(|&(code, found)| (u64::MAX - found.count, code));
        all.into_iter()
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Census {
    /// The number that were finished, settled or not.
    pub soups: u64,
    pub objects: Tally,
    pub unsettled: Found,
}

impl Census {
    fn new() -> Census {
        Census { soups: 0, objects: Tally::default(), unsettled: Found::NEVER }
    }

    fn merge(mut self, other: Census) -> Census {
        self.soups += other.soups;
        self.unsettled.add(other.unsettled);
        for (code, found) in other.objects.0 {
            self.objects.0.entry(code).or_insert(Found::NEVER).add(found);
        }
        self
    }
}

/// Counts what the first `count` soups leave, on `settings.threads` threads, calling `progress`
/// after each. Raising `cancel` ends it with the soups that were finished by then.
pub(crate) fn census(
    rule: &Rule,
    soups: &Soups,
    count: u64,
    budget: &Budget,
    settings: Settings,
    cancel: &Cancel,
    progress: impl Fn() + Sync,
) -> Result<Census> {
    let next = AtomicU64::new(0);
    let work = || {
        let probe = Probe::new(rule, Grid::UNBOUNDED, settings, cancel)?;
        let (mut catalog, mut census) = (Catalog::new(probe.twin()?), Census::new());
        let ribbons = Ribbons::new(rule, settings).filter(|_| settings.engine == EngineKind::Auto);
        let mut course = Course::new(probe, ribbons);
        // In the middle of a ribbon, a small soup has the most room before it needs another.
        let (width, height) = soups.dims;
        let area = Rect::new((Ribbons::WIDTH - width as i64) / 2, 0, width, height);
        let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        for soup in numbers.take_while(|&soup| soup < count) {
            course.start_soup(area, soups.density, soups.seed_of(soup))?;
            let ash = settle(&mut course, &mut catalog, budget);
            match ash.and_then(|ash| census.objects.add(&ash, &mut catalog, soup)) {
                Ok(()) => {}
                Err(Halt::GaveUp(GaveUp::Cancelled)) => break,
                Err(Halt::GaveUp(_)) => census.unsettled.add(Found { count: 1, soup }),
                Err(Halt::Failed(error)) => return Err(error),
            }
            census.soups += 1;
            progress();
        }
        Ok(census)
    };
    let shares = super::on_threads(settings.threads, || {
        work().inspect_err(|_| next.store(count, Ordering::Relaxed))
    })?;
    Ok(shares.into_iter().fold(Census::new(), Census::merge))
}
