//! Runs soups until they settle, and counts the objects that they leave.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;

use super::ash::course::Course;
use super::ash::settle;
use super::budget::{Budget, GaveUp, Halt};
use super::growth::names::unproved;
use super::objects::catalog::Catalog;
use super::probe::Probe;
use super::tally::{Census, Found};
use crate::base::{Cancel, EngineKind, Grid, Result, Settings};
use crate::cells::Cells;
use crate::engine::Ribbons;
use crate::rule::Rule;

/// Takes censuses of one rule, and remembers its objects from one to the next.
pub(crate) struct Searcher {
    rule: Rule,
    budget: Budget,
    settings: Settings,
    cancel: Cancel,
    idle: Mutex<Vec<(Course, Catalog)>>,
}

impl Searcher {
    /// Raising `cancel` ends a census with the soups that were finished by then.
    pub fn new(
        rule: &Rule,
        budget: Budget,
        settings: Settings,
        cancel: &Cancel,
    ) -> Result<Searcher> {
        let mut searcher = Searcher {
            rule: rule.clone(),
            budget,
            settings,
            cancel: cancel.clone(),
            idle: Mutex::default(),
        };
        searcher.idle = Mutex::new(vec![searcher.tools()?]);
        Ok(searcher)
    }

    fn tools(&self) -> Result<(Course, Catalog)> {
        if let Some(known) = self.idle.lock().pop() {
            return Ok(known);
        }
        let probe = Probe::new(&self.rule, Grid::UNBOUNDED, self.settings, &self.cancel)?;
        let ribbons = Ribbons::new(&self.rule, self.settings)
            .filter(|_| self.settings.engine == EngineKind::Auto);
        let catalog = Catalog::new(probe.twin()?);
        Ok((Course::new(probe, ribbons), catalog))
    }

    /// Counts what the soups of these `numbers` leave, calling `progress` after each.
    pub fn census(
        &self,
        numbers: Range<u64>,
        soup: impl Fn(u64) -> Result<Cells> + Sync,
        progress: impl Fn() + Sync,
    ) -> Result<Census> {
        let next = AtomicU64::new(numbers.start);
        let work = || {
            let ((mut course, mut catalog), mut census) = (self.tools()?, Census::default());
            let claims = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            for number in claims.take_while(|number| numbers.contains(number)) {
                match self.count(&mut course, &mut catalog, &soup(number)?, number, &mut census) {
                    Ok(()) => census.soups += 1,
                    Err(Halt::GaveUp(_)) => break,
                    Err(Halt::Failed(error)) => return Err(error),
                }
                progress();
            }
            self.idle.lock().push((course, catalog));
            Ok(census)
        };
        let shares = super::on_threads(self.settings.threads, || {
            work().inspect_err(|_| next.store(numbers.end, Ordering::Relaxed))
        })?;
        Ok(shares.into_iter().fold(Census::default(), Census::merged))
    }

    /// It gives up only if it is cancelled, and then adds nothing.
    fn count(
        &self,
        course: &mut Course,
        catalog: &mut Catalog,
        soup: &Cells,
        number: u64,
        census: &mut Census,
    ) -> Result<(), Halt> {
        catalog.trim();
        course.start(soup)?;
        match settle(course, catalog, &self.budget) {
            Ok(ash) => {
                let names: Vec<_> = ash
                    .emitters
                    .iter()
                    .map(|emitter| emitter.apgcode(&mut course.probe))
                    .collect::<Result<_, _>>()?;
                census.objects.add(&ash.objects, catalog, number)?;
                names.iter().for_each(|name| census.objects.add_one(name, number));
                census.note_lifespan(ash.quiet_since, number);
            }
            Err(Halt::GaveUp(why)) if why != GaveUp::Cancelled => match unproved(course)? {
                Some(name) => census.objects.add_one(&name, number),
                None => census.unsettled.add(Found::once(number)),
            },
            Err(other) => return Err(other),
        }
        Ok(())
    }
}
