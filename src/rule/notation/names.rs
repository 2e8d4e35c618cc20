//! The rules that people know by name.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::rule::Rule;

/// A rule's usual name comes before its others.
const NAMES: &[(&str, &str)] = &[
    ("Life", "B3/S23"),
    ("Conway", "B3/S23"),
    ("Conway's Life", "B3/S23"),
    ("Game of Life", "B3/S23"),
    ("HighLife", "B36/S23"),
    ("Seeds", "B2/S"),
    ("Day & Night", "B3678/S34678"),
    ("Maze", "B3/S12345"),
    ("Mazectric", "B3/S1234"),
    ("2x2", "B36/S125"),
    ("34 Life", "B34/S34"),
    ("Amoeba", "B357/S1358"),
    ("Anneal", "B4678/S35678"),
    ("AntiLife", "B0123478/S01234678"),
    ("Assimilation", "B345/S4567"),
    ("Coagulations", "B378/S235678"),
    ("Coral", "B3/S45678"),
    ("Diamoeba", "B35678/S5678"),
    ("DotLife", "B3/S023"),
    ("DryLife", "B37/S23"),
    ("EightLife", "B3/S238"),
    ("Flock", "B3/S12"),
    ("Fredkin", "B1357/S02468"),
    ("Gnarl", "B1/S1"),
    ("HoneyLife", "B38/S238"),
    ("Iceballs", "B25678/S5678"),
    ("Life without Death", "B3/S012345678"),
    ("Live Free or Die", "B2/S0"),
    ("LongLife", "B345/S5"),
    ("LowLife", "B3/S13"),
    ("Morley", "B368/S245"),
    ("Move", "B368/S245"),
    ("Pedestrian Life", "B38/S23"),
    ("Pseudo Life", "B357/S238"),
    ("Replicator", "B1357/S1357"),
    ("Serviettes", "B234/S"),
    ("Stains", "B3678/S235678"),
    ("Vote", "B5678/S45678"),
    ("Walled Cities", "B45678/S2345"),
    ("Just Friends", "B2-a/S12"),
    ("tlife", "B3/S2-i34q"),
    ("Brian's Brain", "/2/3"),
    ("Star Wars", "345/2/4"),
    ("Banners", "2367/3457/5"),
    ("Bloomerang", "234/34678/24"),
    ("Caterpillars", "124567/378/4"),
    ("Cooties", "23/2/8"),
    ("Fireworks", "2/13/21"),
    ("Frogs", "12/34/3"),
    ("Lava", "12345/45678/8"),
    ("Lines", "012345/458/3"),
    ("Sticks", "3456/2/6"),
    ("Transers", "345/26/5"),
    ("Xtasy", "1456/2356/16"),
    ("Bosco", "R5,C0,M1,S34..58,B34..45,NM"),
    ("Bosco's Rule", "R5,C0,M1,S34..58,B34..45,NM"),
    ("Bugs", "R5,C0,M1,S34..58,B34..45,NM"),
    ("Bugsmovie", "R10,C0,M1,S123..212,B123..170,NM"),
    ("Globe", "R8,C0,M1,S164..224,B74..252,NM"),
    ("Majority", "R4,C0,M1,S41..81,B41..81,NM"),
    ("Majorly", "R7,C0,M1,S113..225,B113..225,NM"),
    ("ModernArt", "R10,C255,M1,S2..3,B3..3,NM"),
    ("Waffle", "R7,C0,M1,S100..200,B75..170,NM"),
    ("Billiard Ball Machine", "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15"),
    ("LifeHistory", "LifeHistory"),
    ("LifeSuper", "LifeSuper"),
    ("LifeInvestigator", "LifeInvestigator"),
    ("WireWorld", "WireWorld"),
    ("JvN29", "JvN29"),
    ("Nobili32", "Nobili32"),
    ("Hutton32", "Hutton32"),
];

/// Every well-known name, with the canonical spelling of its rule.
pub(crate) fn well_known() -> impl Iterator<Item = (&'static str, &'static str)> {
    NAMES.iter().copied()
}

/// The further names that pattern files use, each with some spelling of its rule.
pub(super) fn aliases() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("aliases.tsv").lines().filter_map(|line| line.split_once('\t'))
}

/// The name and rule that `typed` means, whatever its case, spaces and punctuation. Those matter only
/// between two names that differ in nothing else.
pub(super) fn find(typed: &str) -> Option<(&'static str, &'static str)> {
    type Entries = Vec<(&'static str, &'static str)>;
    static BY_KEY: LazyLock<FxHashMap<String, Entries>> = LazyLock::new(|| {
        let mut by_key = FxHashMap::<_, Entries>::default();
        well_known()
            .chain(aliases())
            .for_each(|entry| by_key.entry(key(entry.0)).or_default().push(entry));
        by_key
    });
    let entries = BY_KEY.get(&key(typed))?;
    entries.iter().find(|entry| entry.0 == typed.trim()).or(entries.first()).copied()
}

/// Whether it is a name that gives way to a bundled file, as `Sand` does.
pub(crate) fn is_only_an_alias(typed: &str) -> bool {
    find(typed).is_some_and(|found| !NAMES.contains(&found))
}

impl Rule {
    /// The well-known name of this rule, however it was written.
    pub(crate) fn common_name(&self) -> Option<&'static str> {
        let canonical = self.canonical()?;
        well_known().find(|entry| entry.1 == canonical).map(|entry| entry.0)
    }
}

fn key(name: &str) -> String {
    let mut key = name.to_lowercase().replace('&', "and");
    key.retain(|c| !c.is_whitespace() && !"'’-_".contains(c));
    key
}
