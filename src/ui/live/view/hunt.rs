//! A census of the present rule, taken in the background.

use std::sync::Arc;
use std::thread;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::analysis::{Budget, Census, Portrait, Searcher, Soups, common_name, object_of};
use crate::base::{Cancel, Error, Result, Settings};
use crate::cells::Cells;
use crate::experiment::fresh_seed;
use crate::pattern::Symmetry;
use crate::rule::Rule;

const LARGEST_BATCH: u64 = 500;
/// What moves or grows comes first.
const KINDS: [&str; 4] = ["xq", "yl", "xp", "zz"];

#[derive(Clone)]
pub(crate) struct Find {
    pub code: String,
    pub title: String,
    /// Such as "c/4 diagonal, p4".
    pub motion: String,
    pub count: u64,
    /// The object, or else a soup that makes it.
    pub cells: Arc<Cells>,
}

#[derive(Clone, Default)]
pub(crate) struct Progress {
    pub soups: u64,
    pub finds: Arc<[Find]>,
    pub error: Option<Error>,
}

/// It ends when it is dropped.
pub(crate) struct Hunt {
    pub rule: Rule,
    progress: Arc<Mutex<Progress>>,
    cancel: Cancel,
}

impl Hunt {
    pub fn start(rule: &Rule, symmetry: Option<Symmetry>) -> Hunt {
        let hunt = Hunt { rule: rule.clone(), progress: Arc::default(), cancel: Cancel::new() };
        let (rule, progress, cancel) =
            (rule.clone(), Arc::clone(&hunt.progress), hunt.cancel.clone());
        thread::spawn(move || {
            let error = search(&rule, &Soups::of(fresh_seed(), symmetry), &progress, &cancel).err();
            progress.lock().error = error;
            cancel.cancel();
        });
        hunt
    }

    pub fn progress(&self) -> Progress {
        self.progress.lock().clone()
    }

    pub fn is_running(&self) -> bool {
        !self.cancel.is_cancelled()
    }

    pub fn stop(&self) {
        self.cancel.cancel();
    }
}

impl Drop for Hunt {
    fn drop(&mut self) {
        self.stop();
    }
}

fn search(rule: &Rule, soups: &Soups, progress: &Mutex<Progress>, cancel: &Cancel) -> Result<()> {
    // One core is left for the window and its run.
    let threads = thread::available_parallelism().map_or(1, |cores| cores.get() - 1).max(1);
    let searcher =
        Searcher::new(rule, Budget::CENSUS, Settings { threads, ..Settings::default() }, cancel)?;
    let (mut census, mut known) = (Census::default(), FxHashMap::<String, Find>::default());
    while !cancel.is_cancelled() {
        let batch = census.soups..census.soups + (1 + census.soups / 4).min(LARGEST_BATCH);
        census = census.merged(searcher.census(batch, |number| Ok(soups.cells(number)), || ())?);
        let mut finds = Vec::new();
        for (code, found) in census.objects.ranked() {
            if !known.contains_key(code) {
                known.insert(code.to_owned(), describe(rule, code, soups.cells(found.soup))?);
            }
            finds.push(Find { count: found.count, ..known[code].clone() });
        }
        finds.sort_by_key(|find| {
            (
                KINDS.iter().position(|kind| find.code.starts_with(kind)).unwrap_or(KINDS.len()),
                find.count,
            )
        });
        *progress.lock() = Progress { soups: census.soups, finds: finds.into(), error: None };
    }
    Ok(())
}

fn describe(rule: &Rule, code: &str, soup: Cells) -> Result<Find> {
    let object = object_of(rule, code);
    let motion = match object
        .is_some()
        .then(|| Portrait::new(rule, code, || Ok(Cells::default())))
        .transpose()?
    {
        Some(Portrait { speed: Some(speed), period: Some(period), .. }) => {
            format!("{speed}, p{period}")
        }
        Some(Portrait { period: Some(period @ 2..), .. }) => format!("oscillator, p{period}"),
        Some(_) => "still life".to_owned(),
        None => "from this soup".to_owned(),
    };
    let title = common_name(rule, code).unwrap_or(code).to_owned();
    Ok(Find {
        code: code.to_owned(),
        title,
        motion,
        count: 0,
        cells: Arc::new(object.unwrap_or(soup)),
    })
}
