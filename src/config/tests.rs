use std::collections::BTreeSet;

use super::*;
use crate::base::random::Random;

const EVERY_KEY: &str = r##"# Every key
DIMS = [30, 20]
CELLSIZE = 4
FPS = 2.5
step = "2^70"
rule = "B36/S23"
topology = "klein"
golly_b0 = false
gens = 1e12
plugins = ["a.lua", 'b c.lua']
seed = 18446744073709551615
engine = "dense"
simd = "portable"
threads = 0x2
max_memory = "1.5G"
script_seconds = 0.5
script_memory = "64 MiB"

[seeding]
density = 0.5
pattern = "é.rle"
script = """c.lua"""

[params]
Growth = 1e-2

[colors]
states = ["red", "#00ff00"]
background = "blue"

[picture]
style = "lesson"
view = "follow"
margin = 3
size = 400
grid_lines = false
caption = true
coloring = "age"
[saved]
plugin = ""
fields = ""
format = 2
hooks_done = ["a.lua"]
stopping = true
streams = [0, 2]
params = [["a.lua", "n", 2], ["a.lua", "gone"]]
seed_params = [["a.lua", "n", 2.0]]
board = '''
o!
'''
"##;

#[test]
fn reads_every_key() {
    let config = Config::parse(EVERY_KEY).unwrap();
    assert_eq!((config.dims(), config.cell_size(), config.fps()), ((30, 20), 4, 2.5));
    assert_eq!((config.step(), config.gens()), ("2^70".parse().unwrap(), 1_000_000_000_000.into()));
    assert_eq!(config.seed(), Some(u64::MAX));
    assert_eq!((config.settings(0).threads, config.settings(0).max_memory), (2, Some(3 << 29)));
    assert_eq!(config.written().script_memory, Some(64 << 20));
    assert_eq!(config.written().params[0].0, "Growth");
}

/// The keys of a TOML or JSON table, with dots, apart from the plugins' parameters.
fn dotted(
    table: &serde_json::Value,
    inner: fn(&serde_json::Value) -> &serde_json::Value,
) -> BTreeSet<String> {
    let entries = inner(table).as_object().unwrap().iter().filter(|(name, _)| *name != "params");
    entries
        .flat_map(|(name, value)| match inner(value).as_object() {
            Some(keys) => keys.keys().map(|key| format!("{name}.{key}")).collect(),
            None => vec![name.clone()],
        })
        .collect()
}

#[test]
fn the_schema_and_the_manual_have_the_keys_that_are_read() {
    let accepted: toml::Table = EVERY_KEY.replace(&u64::MAX.to_string(), "1").parse().unwrap();
    let accepted = serde_json::to_value(accepted);
    let schema = json_schema();
    assert_eq!(
        dotted(&schema, |table| &table["properties"]),
        dotted(&accepted.unwrap(), |table| table)
    );
    let manual = include_str!("../../docs/config.md");
    for key in KEYS {
        assert!(
            manual.contains(&format!("| `{}` |", key.name)),
            "docs/config.md lacks {}",
            key.name
        );
    }
}

#[test]
fn the_schema_states_the_real_defaults_and_bounds() {
    let facts = |config: &Config| {
        (
            config.dims(),
            config.cell_size(),
            config.fps(),
            config.step(),
            config.gens(),
            config.settings(0),
        )
    };
    for key in KEYS {
        let (schema, mut config) = (schema::property(key), Config::default());
        if let Some(default) = schema.get("default") {
            config.set(key.name, &default.to_string()).unwrap();
            assert_eq!(facts(&config), facts(&Config::default()), "{}", key.name);
        }
        for (bound, beyond) in [("minimum", -1.0), ("maximum", 1.0)] {
            let Some(bound) = schema[bound].as_f64() else { continue };
            config.set(key.name, &bound.to_string()).unwrap();
            assert!(config.set(key.name, &(bound + beyond).to_string()).is_err(), "{}", key.name);
        }
    }
}

#[test]
fn other_spellings_mean_the_same() {
    for text in [
        "dims = [80.0, 60]\nfps = 10.0\nGENS = 1_000\n[Seeding]\nDENSITY = 0.25",
        "```toml\nDIMS\u{a0}= [80,\u{a0}60]\ngens = 1000\nseeding.density = 0.25\n```",
        "DIMS = \"80x60\"\nFPS = \"10\"\ngens = \"1e3\"\nseeding.density = \"25%\"",
        "\u{feff}  DIMS=\"80 × 60\"\r\nFPS=1e1\r\ngens=1000.0\r\nseeding = { density = 25e-2 }\r\n",
    ] {
        let config = Config::parse(text).unwrap();
        let read = (config.dims(), config.fps(), config.gens(), config.written().density);
        assert_eq!(read, ((80, 60), 10.0, 1000.into(), Some(0.25)), "{text}");
    }
}

#[test]
fn every_spelling_of_a_size_counts_in_powers_of_1024() {
    for (spellings, bytes) in [
        ("512M,512m,512 MB,512MiB,512Mi,524288k,.5G,+0.5gb,5.12e2M,536870912,536870912 B", 1 << 29),
        ("1T,1.TiB,1024\u{a0}G", 1 << 40),
        ("0.7G", 751_619_276),
        ("1e6", 1_000_000),
    ] {
        for spelling in spellings.split(',') {
            let config = Config::parse(&format!("max_memory = '{spelling}'")).unwrap();
            assert_eq!(config.written().max_memory, Some(bytes), "{spelling}");
        }
    }
    for wrong in ["G", "4 gigs", "-1G", "1,5G", "inf", "1e9T"] {
        assert!(Config::parse(&format!("max_memory = '{wrong}'")).is_err(), "{wrong}");
    }
}

#[test]
fn a_mistake_gets_its_line_and_its_cause() {
    for (text, cause) in [
        ("FSP = 10", "unknown key `FSP`; did you mean `FPS`?"),
        ("seeding.densty = 1", "did you mean `seeding.density`?"),
        ("[colours]", "did you mean `colors`?"),
        ("density = 0.5", "belongs below a `[seeding]` line"),
        ("colors.seed = 1", "belongs above the first [table]"),
        ("seeding = 0.5", "is a table"),
        ("[rule]", "takes a value"),
        ("STEP = 2", "given twice"),
        ("step = 2", "duplicate"),
        ("step = 0x2", "duplicate"),
        ("FPS = 2,5", "decimal comma"),
        ("FPS = \"2,5\"", "decimal point"),
        ("rule = “B3/S23”", "curly quotes"),
        ("rule = \"C:\\Users\\a.lua\"", "backslash"),
        ("rule = \"rules\\new.lua\"", "backslash"),
        ("rule = B3/S23", "write \"B3/S23\""),
        ("FPS: 10", "key = value"),
        ("// FPS = 10", "starts with `#`"),
        ("FPS = -1", "from 0"),
        ("FPS = nan", "not `nan`"),
        ("CELLSIZE = 0", "from 1 to 1024"),
        ("CELLSIZE = 1.5", "whole number"),
        ("DIMS = [0, 5]", "from 1"),
        ("DIMS = [1, 2, 3]", "a list of 3"),
        ("DIMS = \"1,000\"", "not `1,000`"),
        ("seed = -1", "from 0"),
        ("seeding.density = 20", "from 0 to 1"),
        ("topology = \"tours\"", "did you mean `torus`?"),
        ("max_memory = 512", "512M"),
        ("rule = \"\"", "not nothing"),
        ("saved.format = 3", "newer release"),
        ("saved.params = [['a.lua']]", "[plugin, name, value]"),
        ("saved.params = [['a.lua', 'n', 2000-01-01]]", "a number, true"),
    ] {
        let error = Config::parse(&format!("step = 1\n\n{text}\n")).expect_err(text);
        assert!(error.to_string().contains(cause), "{text}\n{error}");
        assert_eq!(error.line(), Some(3), "{error}");
    }
}

#[test]
fn a_damaged_config_is_read_or_refused_with_a_line() {
    const SCRAPS: [&str; 16] =
        ["\"", "'''", "[", "]", "{", "=", "\n", "\\", ",", ".", "é", "“", " #", "9e999", "-", "\0"];
    let mut random = Random::new(9);
    let mut refused = 0;
    for _ in 0..3000 {
        let mut text = EVERY_KEY.to_owned();
        for _ in 0..=random.below(3) {
            let start = text.floor_char_boundary(random.below(text.len() as u64) as usize);
            let end = text.ceil_char_boundary(start + random.below(4).pow(3) as usize);
            text.replace_range(start..end, SCRAPS[random.below(16) as usize]);
        }
        if let Err(error) = Config::parse(&text) {
            assert!(
                error.line().is_some() && error.to_string().contains("<input>"),
                "{text}\n{error}"
            );
            refused += 1;
        }
    }
    assert!((1000..3000).contains(&refused), "{refused}");
}

#[test]
fn rereading_keeps_the_options_and_waits_out_a_half_saved_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("conway.toml");
    std::fs::write(&path, "FPS = 1\nCELLSIZE = 1").unwrap();
    let mut config = Config::open(&path).unwrap();
    config.set("CELLSIZE", "3").unwrap();

    std::fs::write(&path, "").unwrap();
    assert!(config.reread().unwrap_err().message().contains("empty"));
    std::fs::remove_file(&path).unwrap();
    assert!(config.reread().is_err());
    assert_eq!(config.files(), std::slice::from_ref(&path));

    std::fs::write(&path, "FPS = 2\nCELLSIZE = 2").unwrap();
    config.reread().unwrap();
    assert_eq!((config.fps(), config.cell_size()), (2.0, 3));
}
