//! A census, as text and as JSON.

use std::fmt::Write;

use serde_json::{Map, Value, json};

use super::Search;
use crate::analysis::{Census, Soups, common_name};
use crate::sweep::text_of;

/// In a report, a soup's number also says which series it is from.
const SERIES_SHIFT: u32 = 52;

pub(crate) struct Report {
    pub(super) rule: String,
    pub(super) census: Census,
    series: Vec<Soups>,
    pub(super) names: Map<String, Value>,
    pub(super) command: String,
}

impl Search {
    pub fn report(&self, census: Census) -> Report {
        let names = self.names(&census);
        Report::new(
            self.experiment.rule_label(),
            self.command.clone(),
            names,
            vec![(self.soups.clone(), census)],
        )
    }

    pub(super) fn names(&self, census: &Census) -> Map<String, Value> {
        let rule = self.experiment.universe().rule();
        census
            .objects
            .ranked()
            .filter_map(|(code, _)| Some((code.to_owned(), common_name(rule, code)?.into())))
            .collect()
    }
}

impl Report {
    /// There is at least one part.
    pub(super) fn new(
        rule: String,
        command: String,
        names: Map<String, Value>,
        parts: Vec<(Soups, Census)>,
    ) -> Report {
        let (mut series, mut census) = (Vec::<Soups>::new(), Census::default());
        for (soups, own) in parts {
            if series.last().is_none_or(|last| last.name(0) != soups.name(0)) {
                series.push(soups);
            }
            census = census.merged(own.renumbered(|number| {
                (series.len() as u64 - 1) << SERIES_SHIFT | number & ((1 << SERIES_SHIFT) - 1)
            }));
        }
        Report { rule, census, series, names, command }
    }

    /// Its seed, or its name as a pattern.
    pub(super) fn soup(&self, number: u64) -> Value {
        self.series[(number >> SERIES_SHIFT) as usize].name(number & ((1 << SERIES_SHIFT) - 1))
    }

    pub(super) fn total(&self) -> u64 {
        self.census.objects.count("")
    }

    fn per_soup(&self, count: u64) -> f64 {
        count as f64 / self.census.soups.saturating_sub(self.census.unsettled.count).max(1) as f64
    }

    pub fn to_json(&self) -> Value {
        let Census { soups, objects, unsettled, longest } = &self.census;
        let each = |value: &dyn Fn(&str, u64, u64) -> Option<Value>| -> Map<_, _> {
            objects
                .ranked()
                .filter_map(|(code, found)| {
                    Some((code.to_owned(), value(code, found.count, found.soup)?))
                })
                .collect()
        };
        let (seed, root, symmetry) = match &self.series[0] {
            Soups::Random { seed, .. } => (Some(seed), None, None),
            Soups::Hashed { root, symmetry } => (None, Some(root), Some(symmetry.to_string())),
        };
        let (samples, unsettled_sample) = (
            each(&|_, _, soup| Some(self.soup(soup))),
            (unsettled.count > 0).then(|| self.soup(unsettled.soup)),
        );
        json!({
            "rule": self.rule,
            "seed": seed,
            "soups": soups,
            "unsettled": unsettled.count,
            "objects_per_soup": self.per_soup(self.total()),
            "objects": each(&|_, count, _| Some(count.into())),
            "names": each(&|code, _, _| self.names.get(code).cloned()),
            "first_soup_seed": seed.map(|_| self.soup(0)),
            "soup_seeds": seed.map(|_| &samples),
            "unsettled_soup_seed": seed.and(unsettled_sample.as_ref()),
            "soup_command": super::soups::without_view(&self.command),
            "watch_command": self.command,
            "root": root,
            "symmetry": symmetry,
            "soup_ids": root.map(|_| &samples),
            "unsettled_soup_id": root.and(unsettled_sample.as_ref()),
            "long_lived": Vec::from_iter(longest.iter().map(|&(lifespan, soup)| json!({"lifespan": lifespan, "soup": self.soup(soup)}))),
        })
    }

    pub fn to_text(&self) -> String {
        let (Census { soups, objects, unsettled, longest }, total) = (&self.census, self.total());
        let (origin, heading, blank) = match &self.series[0] {
            Soups::Random { seed, .. } => (format!("from seed {seed}"), "a soup's seed", "SEED"),
            Soups::Hashed { root, symmetry } => {
                (format!("{symmetry}, from root {root}"), "a soup", "SOUP")
            }
        };
        let others = if self.series.len() > 1 { " and others" } else { "" };
        let mut text = format!(
            "{soups} soups of {}, {origin}{others}: {total} objects, {:.2} a soup; {} unsettled\n\n",
            self.rule,
            self.per_soup(total),
            unsettled.count
        );
        let name = |soup: u64| text_of(&self.soup(soup));
        let width = objects.ranked().map(|(_, found)| name(found.soup).len()).fold(16, usize::max);
        let mut row = |count: &str, share: &str, soup: &str, object: &str| {
            _ = writeln!(text, "{count:>10}  {share:>9}  {soup:>width$}  {object}");
        };
        row("count", "per soup", heading, "object");
        for (code, found) in objects.ranked() {
            let common =
                self.names.get(code).map(|name| format!("  {}", text_of(name))).unwrap_or_default();
            row(
                &found.count.to_string(),
                &format!("{:.5}", self.per_soup(found.count)),
                &name(found.soup),
                format!("{code:<16}{common}").trim_end(),
            );
        }
        if unsettled.count > 0 {
            row(&unsettled.count.to_string(), "", &name(unsettled.soup), "(unsettled)");
        }
        longest.iter().for_each(|&(lifespan, soup)| {
            row("", "", &name(soup), &format!("(lives about {lifespan} generations)"))
        });
        text + &format!("\nTo watch a soup: {} {blank}", self.command)
    }
}
