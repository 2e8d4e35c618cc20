//! Choosing among all that can be opened. Folders are listed, and previews made, on other threads.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use crate::base::{Cancel, Result};
use crate::config::Config;
use crate::experiment::Experiment;
use crate::files::library::{Entry, Shelf};
use crate::files::{Location, bundled, golly, objects};
use crate::pattern::Pattern;
use crate::render::Image;
use crate::rule::well_known;
use crate::ui::live::Change;

const PREVIEW_SIDE: u32 = 300;
/// A rule is shown after this many generations, or as many as there is time for.
const PREVIEW_RUN: (u64, Duration) = (150, Duration::from_millis(400));

pub(crate) struct Item {
    pub shelf: Shelf,
    pub name: String,
    pub summary: String,
    pub owner: &'static str,
    /// The path or name that opens it.
    key: String,
}

pub(crate) struct Preview {
    pub image: Image,
    pub caption: String,
    pub comments: Vec<String>,
    /// If it can be put on another board.
    pub pattern: Option<Pattern>,
}

pub(crate) struct Browser {
    items: Arc<OnceLock<Vec<Item>>>,
    pub search: String,
    pub shelf: Option<Shelf>,
    /// The key of the item that is previewed.
    chosen: Option<String>,
    preview: Arc<OnceLock<Result<Preview>>>,
    previewing: Cancel,
}

impl Item {
    fn of(entry: Entry) -> Item {
        let is_a_copy = |path: &PathBuf| {
            bundled::get(path)
                .is_some_and(|own| std::fs::read(path).is_ok_and(|bytes| **own.bytes == bytes))
        };
        let owner = match &entry.location {
            Location::Disk(path) if path.is_absolute() || golly::owns(path) => "Golly",
            Location::Disk(path) if !is_a_copy(path) => "yours",
            _ => "built in",
        };
        Item {
            shelf: entry.shelf,
            key: entry.location.path().display().to_string(),
            name: entry.name,
            summary: entry.summary,
            owner,
        }
    }

    /// What opening it does. A rule or a seeding script keeps the rest of the experiment.
    pub fn opening(&self) -> Change {
        match self.shelf {
            Shelf::Rules if !self.key.ends_with(".lua") => Change::Rule(self.key.clone()),
            Shelf::Seeds => Change::Seeding(self.key.clone()),
            _ => Change::Open(self.key.clone().into()),
        }
    }

    /// For a plugin that can also be the rule of the present board.
    pub fn as_the_rule(&self) -> Option<Change> {
        (self.shelf == Shelf::Rules && self.key.ends_with(".lua"))
            .then(|| Change::Rule(self.key.clone()))
    }
}

fn all_items() -> Vec<Item> {
    let shelves = || Shelf::ALL.into_iter().filter(|&shelf| shelf != Shelf::Hooks);
    let named = |shelf, name: &str, summary: &str| Item {
        shelf,
        name: name.into(),
        summary: summary.into(),
        owner: "by name",
        key: name.into(),
    };
    let mut items = Vec::from_iter(shelves().flat_map(Shelf::entries).map(Item::of));
    items.sort_by_key(|item| item.owner != "yours");
    items.extend(objects::NAMES.iter().map(|(code, name)| named(Shelf::Patterns, name, code)));
    items.extend(well_known().map(|(name, rule)| named(Shelf::Rules, name, rule)));
    items.extend(shelves().flat_map(Shelf::gollys_entries).map(Item::of));
    items
}

impl Browser {
    pub fn open() -> Browser {
        let items = Arc::<OnceLock<_>>::default();
        thread::spawn({
            let items = Arc::clone(&items);
            move || items.get_or_init(all_items).len()
        });
        Browser {
            items,
            search: String::new(),
            shelf: None,
            chosen: None,
            preview: Arc::default(),
            previewing: Cancel::new(),
        }
    }

    /// Those that have every word of the search, with the best names first.
    pub fn matches(&self) -> Vec<&Item> {
        let search = self.search.trim().to_lowercase();
        let has_all = |text: String| search.split_whitespace().all(|word| text.contains(word));
        let mut items = Vec::from_iter(self.items.get().into_iter().flatten().filter(|item| {
            self.shelf.is_none_or(|shelf| shelf == item.shelf)
                && has_all(format!("{} {} {}", item.name, item.summary, item.owner).to_lowercase())
        }));
        items.sort_by_key(|item| {
            (!item.name.to_lowercase().starts_with(&search), !has_all(item.name.to_lowercase()))
        });
        items
    }

    /// The place of the chosen item among the [`matches`](Self::matches).
    pub fn position(&self) -> Option<usize> {
        self.matches().iter().position(|item| Some(&item.key) == self.chosen.as_ref())
    }

    /// Chooses the nearest of them to that place.
    pub fn choose(&mut self, position: usize) {
        let matches = self.matches();
        let item =
            matches.get(position).or(matches.last()).map(|item| (item.shelf, item.key.clone()));
        let Some((shelf, key)) = item.filter(|(_, key)| Some(key) != self.chosen.as_ref()) else {
            return;
        };
        let (slot, cancel) = (Arc::<OnceLock<_>>::default(), Cancel::new());
        std::mem::replace(&mut self.previewing, cancel.clone()).cancel();
        (self.chosen, self.preview) = (Some(key.clone()), Arc::clone(&slot));
        let builder = thread::Builder::new().stack_size(super::simulation::STACK_BYTES);
        drop(builder.spawn(move || drop(slot.set(preview(shelf, &key, &cancel)))));
    }

    /// `None` until it is ready.
    pub fn preview(&self) -> Option<&Result<Preview>> {
        self.preview.get()
    }

    pub fn is_waiting(&self) -> bool {
        self.items.get().is_none() || self.chosen.is_some() && self.preview.get().is_none()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.previewing.cancel();
    }
}

fn preview(shelf: Shelf, key: &str, cancel: &Cancel) -> Result<Preview> {
    let mut config = Config::named(key)?;
    let keys = [
        ("threads", "1"),
        ("max_memory", "512M"),
        ("picture.grid_lines", "true"),
        ("picture.size", "300"),
    ];
    keys.into_iter()
        .chain((shelf == Shelf::Patterns).then_some(("picture.margin", "2")))
        .try_for_each(|(key, value)| config.set(key, value))?;
    let mut experiment = Experiment::load(&config, Arc::new(|_| ()), cancel)?;
    if matches!(shelf, Shelf::Rules | Shelf::Configs) {
        let end = experiment.universe().generation() + &PREVIEW_RUN.0.into();
        experiment.advance_to(&end, &cancel.until(Instant::now() + PREVIEW_RUN.1))?;
    }
    let (universe, extent) = (experiment.universe(), experiment.extent());
    let description = experiment.spec().description.iter();
    Ok(Preview {
        image: experiment.to_image(PREVIEW_SIDE)?,
        caption: format!(
            "{}, {}x{}, {} cells",
            experiment.rule_label(),
            extent.width,
            extent.height,
            super::wording::number(&universe.population())
        ),
        comments: description
            .flat_map(|about| {
                about.name().map(str::to_owned).into_iter().chain(about.comments().iter().cloned())
            })
            .collect(),
        pattern: (shelf == Shelf::Patterns).then(|| {
            universe.to_pattern().with_rule(experiment.rule_label(), universe.rule().states())
        }),
    })
}
