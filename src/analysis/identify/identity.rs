//! What is known about a pattern, as text and as JSON.

use std::fmt;

use serde_json::{Value, json};

use crate::analysis::objects::names::common_name;
use crate::analysis::probe::Motion;
use crate::base::{Grid, Rect};
use crate::cells::Cells;
use crate::rule::Rule;

/// The most kinds of object that the text lists.
const LISTED_OBJECTS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    StillLife,
    Oscillator,
    Spaceship,
    Dies,
    Stabilizes,
    Gun,
    Puffer,
    Replicator,
    Unknown,
}

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Kind::StillLife => "still_life",
            Kind::Oscillator => "oscillator",
            Kind::Spaceship => "spaceship",
            Kind::Dies => "dies",
            Kind::Stabilizes => "stabilizes",
            Kind::Gun => "gun",
            Kind::Puffer => "puffer",
            Kind::Replicator => "replicator",
            Kind::Unknown => "unknown",
        }
    }
}

/// What does not apply to a pattern of its kind is `None`.
#[derive(Clone, Debug)]
pub(crate) struct Identity {
    pub(super) rule: Rule,
    pub(super) grid: Grid,
    pub(super) kind: Kind,
    /// Why the kind is unknown.
    pub(super) reason: Option<String>,
    /// Of the pattern, or of all that it leaves.
    pub(super) period: Option<u64>,
    /// Of the pattern, or of all that it leaves if that keeps together.
    pub(super) motion: Option<Motion>,
    pub(super) lifespan: Option<u64>,
    pub(super) population: u64,
    pub(super) population_range: Option<[u64; 2]>,
    pub(super) final_population: Option<u64>,
    pub(super) bbox: Option<Rect>,
    /// The box around one whole cycle.
    pub(super) swept: Option<Rect>,
    /// The width and height that hold every phase.
    pub(super) extent: Option<[u64; 2]>,
    /// The mean number of cells that change in a generation.
    pub(super) heat: Option<f64>,
    pub(in crate::analysis) apgcode: Option<String>,
    pub(super) rules: Option<[String; 2]>,
    /// What it leaves: apgcodes and their counts, commonest first.
    pub(super) objects: Vec<(String, u64)>,
    /// The same for what its guns and puffers emit in a period, and how many there are of those.
    pub(super) emits: Vec<(String, u64)>,
    pub(super) emitters: Option<u64>,
    /// How many a replicator becomes.
    pub(super) copies: Option<u64>,
    /// The generations until it is itself again, if it may be turned or mirrored.
    pub(super) modulus: Option<u64>,
    /// Of the cells that are ever alive, the share that change.
    pub(super) volatility: Option<f64>,
    pub(super) symmetry: Option<String>,
}

impl Identity {
    pub(super) fn unknown(rule: &Rule, grid: Grid, cells: &Cells) -> Identity {
        Identity {
            rule: rule.clone(),
            grid,
            kind: Kind::Unknown,
            reason: None,
            period: None,
            motion: None,
            lifespan: None,
            population: cells.population(),
            population_range: None,
            final_population: None,
            bbox: cells.bbox(),
            swept: None,
            extent: None,
            heat: None,
            apgcode: None,
            rules: None,
            objects: Vec::new(),
            emits: Vec::new(),
            emitters: None,
            copies: None,
            modulus: None,
            volatility: None,
            symmetry: None,
        }
    }

    /// Whether it is itself again after its period, maybe in another place.
    pub fn repeats(&self) -> bool {
        matches!(self.kind, Kind::Oscillator | Kind::Spaceship)
    }

    pub fn motion(&self) -> Option<Motion> {
        self.motion
    }

    pub fn is_unknown(&self) -> bool {
        self.kind == Kind::Unknown
    }

    /// A label and a value for each thing that is known.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let moving = self.motion.filter(Motion::moves);
        let population = match self.population_range {
            Some([least, most]) if self.lifespan.is_some() => format!(
                "{} at first, {} at last; {least} to {most}",
                self.population,
                self.final_population.unwrap_or(0)
            ),
            Some([least, most]) if least < most => format!("{least} to {most}"),
            _ => self.population.to_string(),
        };
        let size = self.extent.or(self.bbox.map(|bbox| [bbox.width, bbox.height]));
        let facts = [
            ("kind", Some(self.kind.name().replace('_', " "))),
            ("reason", self.reason.clone()),
            ("name", self.name().map(str::to_owned)),
            ("rule", Some(self.rule_and_grid())),
            ("lifespan", self.lifespan.map(|lifespan| lifespan.to_string())),
            ("period", self.period.map(|period| period.to_string())),
            (
                "displacement",
                moving.map(|m| format!("({}, {})", m.displacement[0], m.displacement[1])),
            ),
            ("speed", moving.and_then(|motion| motion.speed())),
            ("mod", self.modulus.map(|modulus| modulus.to_string())),
            ("emits", Some(self.listed(&self.emits)).filter(|list| !list.is_empty())),
            ("emitters", self.emitters.filter(|&count| count > 1).map(|count| count.to_string())),
            ("copies", self.copies.map(|count| count.to_string())),
            ("population", Some(population)),
            ("bounding box", size.map(|[width, height]| format!("{width}x{height}"))),
            ("heat", self.heat.map(|heat| ((heat * 100.0).round() / 100.0).to_string())),
            ("volatility", self.volatility.map(|share| format!("{share:.2}"))),
            ("symmetry", self.symmetry.clone()),
            ("apgcode", self.apgcode.clone()),
            (
                if self.lifespan.is_some() { "leaves" } else { "made of" },
                Some(self.listed(&self.objects)).filter(|list| !list.is_empty()),
            ),
            ("min rule", self.rules.as_ref().map(|[min, _]| min.clone())),
            ("max rule", self.rules.as_ref().map(|[_, max]| max.clone())),
        ];
        facts.into_iter().filter_map(|(label, value)| Some((label, value?))).collect()
    }

    pub fn to_json(&self) -> Value {
        let counts = |objects: &[(String, u64)]| {
            (!objects.is_empty()).then(|| {
                Value::Object(
                    objects.iter().map(|(code, count)| (code.clone(), json!(count))).collect(),
                )
            })
        };
        json!({
            "kind": self.kind.name(),
            "reason": self.reason,
            "name": self.name(),
            "rule": self.rule_and_grid(),
            "period": self.period,
            "displacement": self.motion.map(|motion| motion.displacement),
            "speed": self.motion.and_then(|motion| motion.speed()),
            "lifespan": self.lifespan,
            "population": self.population,
            "population_range": self.population_range,
            "final_population": self.final_population,
            "bbox": self.bbox.map(|bbox| json!([bbox.x, bbox.y, bbox.width, bbox.height])),
            "extent": self.extent,
            "heat": self.heat,
            "apgcode": self.apgcode,
            "objects": counts(&self.objects),
            "min_rule": self.rules.as_ref().map(|[min, _]| min),
            "max_rule": self.rules.as_ref().map(|[_, max]| max),
            "mod": self.modulus,
            "volatility": self.volatility,
            "symmetry": self.symmetry,
            "emits": counts(&self.emits),
            "emitters": self.emitters,
            "copies": self.copies,
        })
    }

    fn name(&self) -> Option<&'static str> {
        common_name(&self.rule, self.apgcode.as_deref()?)
    }

    fn rule_and_grid(&self) -> String {
        self.rule.label() + &self.grid.suffix()
    }

    fn listed(&self, objects: &[(String, u64)]) -> String {
        let entry = |(code, count): &(String, u64)| {
            format!("{count} {}", common_name(&self.rule, code).unwrap_or(code))
        };
        let mut entries: Vec<_> = objects.iter().take(LISTED_OBJECTS).map(entry).collect();
        let others: u64 = objects.iter().skip(LISTED_OBJECTS).map(|(_, count)| count).sum();
        entries.extend((others > 0).then(|| format!("and {others} more")));
        entries.join(", ")
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = self.facts().into_iter().map(|(label, value)| format!("{label:<14}{value}"));
        f.write_str(&lines.collect::<Vec<_>>().join("\n"))
    }
}
