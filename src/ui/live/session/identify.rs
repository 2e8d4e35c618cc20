//! Finding out what the selection is, in the background.

use std::sync::Arc;
use std::thread;

use super::Session;
use crate::analysis::{Budget, Identity, identify};
use crate::base::{Cancel, Rect, Result};
use crate::ui::live::{Event, Flight, wording};

const LONGEST_CHASED_PERIOD: u64 = 2000;

impl Session {
    pub(super) fn identify(&mut self, selection: Option<Rect>) -> Result<()> {
        let waiting = Event::Identified(vec![("identifying".to_owned(), "…".to_owned())], None);
        self.examine(selection, Budget::default(), Some(waiting), |identity, flight| {
            let facts = match identity {
                Ok(identity) => identity
                    .facts()
                    .into_iter()
                    .map(|(name, value)| (name.to_owned(), value))
                    .collect(),
                Err(error) => vec![("not identified".to_owned(), wording::complaint(&error))],
            };
            Some(Event::Identified(facts, flight))
        })
    }

    pub(super) fn chase(&mut self, selection: Rect) -> Result<()> {
        let budget = Budget { generations: LONGEST_CHASED_PERIOD, population: None };
        self.examine(Some(selection), budget, None, |_, flight| flight.map(Event::Flying))
    }

    /// It may take seconds, so it has a thread of its own. Asking again gives up the last one.
    fn examine(
        &mut self,
        selection: Option<Rect>,
        budget: Budget,
        waiting: Option<Event>,
        answer: fn(Result<Identity>, Option<Flight>) -> Option<Event>,
    ) -> Result<()> {
        let (cells, universe) = (self.selected(selection)?, self.run.universe());
        let rule = universe.rule().starting_at(universe.generation().wrapping_u64());
        let (link, cancel) = (Arc::clone(&self.link), Cancel::new());
        std::mem::replace(&mut self.identifying, cancel.clone()).cancel();
        waiting.into_iter().for_each(|event| link.tell(event));
        let (since, bbox) = (universe.generation().to_f64(), cells.bbox().unwrap_or_default());
        let cell = [bbox.x + (bbox.width / 2) as i64, bbox.y + (bbox.height / 2) as i64];
        thread::spawn(move || {
            let identity = identify(&rule, &cells, &budget, &cancel);
            let motion =
                identity.as_ref().ok().and_then(Identity::motion).filter(|motion| motion.moves());
            let flight = motion.map(|motion| Flight {
                cell,
                since,
                velocity: motion.displacement.map(|step| step as f64 / motion.period as f64),
            });
            if let Some(event) = answer(identity, flight).filter(|_| !cancel.is_cancelled()) {
                link.tell(event);
            }
        });
        Ok(())
    }
}
