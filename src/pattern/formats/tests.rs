use super::*;
use crate::base::Count;
use crate::base::random::Random;
use crate::cells::scattered;

const FORMATS: [Format; 3] = [Format::Rle, Format::Plaintext, Format::Macrocell];

fn written(pattern: &Pattern, format: Format) -> Vec<u8> {
    let mut bytes = Vec::new();
    pattern.write(format, &mut bytes).unwrap();
    bytes
}

fn cells(pattern: &Pattern) -> Cells {
    pattern.flatten(u64::MAX).unwrap().into_owned()
}

#[test]
fn every_format_keeps_cells_position_and_description() {
    for seed in 0..60 {
        let highest = [1, 1, 2, 15, 255][seed as usize % 5];
        let far = (seed as i64 % 3 - 1) << 60;
        let mut pattern =
            Pattern::from_cells(scattered(seed, 1 + 3 * seed, highest).translated(far, -far))
                .with_name("Café")
                .with_generation(format!("3^{seed}").parse().unwrap());
        pattern.about.author = Some("x = 1, y = 1".into());
        pattern.about.comments = ["Rule: none", "", "  o$o!", "#P 1 1"].map(String::from).into();
        if seed % 2 == 0 {
            pattern = pattern.with_rule("Some rule:T9,9", u16::from(highest) + 1);
        }
        for format in
            FORMATS.into_iter().filter(|&format| highest == 1 || format != Format::Plaintext)
        {
            let mut packed = Vec::new();
            pattern.write_gzipped(format, &mut packed).unwrap();
            let again = Pattern::from_bytes(&packed).unwrap();
            assert_eq!(cells(&again), cells(&pattern), "{format:?} {seed}");
            assert_eq!(again.notices(), [""; 0]);
            assert_eq!((again.name(), again.comments()), (pattern.name(), pattern.comments()));
            assert_eq!((again.rule(), again.generation()), (pattern.rule(), pattern.generation()));
            assert_eq!(written(&again, format), written(&pattern, format));
        }
    }
}

#[test]
fn the_smallest_patterns_survive_every_format() {
    for (x, y, state) in
        [(0, 0, 0), (0, 0, 1), (-1, -1, 1), ((1 << 61) - 1, -1 << 61, 1), (5, 5, 15)]
    {
        let pattern = Pattern::from_cells([(x, y, state)].into_iter().collect());
        for format in FORMATS.into_iter().filter(|&format| state < 2 || format != Format::Plaintext)
        {
            let again = Pattern::from_bytes(&written(&pattern, format)).unwrap();
            assert_eq!(cells(&again), cells(&pattern), "{format:?} {x}");
            assert_eq!(*again.generation(), Count::default());
        }
    }
}

#[test]
fn rle_lines_are_short_and_runs_are_whole() {
    let mut long = scattered(1, 300, 255);
    long.set_run(-1000, 400, 5000, 255);
    let text = Pattern::from_cells(long).to_rle().unwrap();
    assert!(text.lines().all(|line| line.len() <= 70) && text.contains("5000yO"), "{text}");
}

#[test]
fn a_file_without_a_position_has_a_frame() {
    let frame =
        |text: &str| text.parse::<Pattern>().unwrap().frame().map(|rect| (rect.width, rect.height));
    assert_eq!(frame("x = 7, y = 1\nbo$2o!"), Some((7, 2)));
    assert_eq!(frame("....\n.O\n."), Some((4, 3)));
    assert_eq!(frame("xs4_33"), Some((2, 2)));
    assert_eq!(frame("#CXRLE Pos=0,0\nx = 1, y = 1\no!"), None);
}

#[test]
fn errors_in_a_rule_point_into_the_file() {
    let pattern: Pattern =
        "#C\nx = 1, y = 1, rule = B9\no!\n\n@RULE B9\n@TABLE\nwrong\n".parse().unwrap();
    let (rule, block) = (pattern.rule_source().unwrap(), pattern.embedded_rule().unwrap());
    let report = rule.locate(Error::new("cause").at(&rule.text, 1..2)).in_file("a.rle").to_string();
    assert!(report.contains("a.rle:2:23"), "{report}");
    assert_eq!(block.locate(Error::new("cause").at_line(&block.text, 3)).line(), Some(7));
    let again: Pattern = pattern.to_rle().unwrap().parse().unwrap();
    assert_eq!(again.embedded_rule().unwrap().text, block.text);
}

#[test]
fn a_damaged_file_is_refused_or_read_as_something_that_can_be_written() {
    let mut files: Vec<Vec<u8>> = [
        "#Life 1.05\n#R 23/3\n#P -1 70\n.*\n**\n#P 5 5\n*\n",
        "#Life 1.06\n-1 2\n300 4\n",
        "#MCell 4.00\n#GAME Generations\n#RULE 345/2/40\n#BOARD 60x60\n#WRAP 1\n#L 3A.aB$2\n#L $C\n",
        "xp15_4r4y3z4r4",
    ]
    .map(Vec::from)
    .into();
    for (format, highest) in
        FORMATS.into_iter().zip([60, 1, 1]).chain([(Format::Rle, 1), (Format::Macrocell, 3)])
    {
        let small = scattered(2, 6, highest).cropped(Rect::new(-3, -3, 9, 5));
        files.push(written(&Pattern::from_cells(small).with_rule("B3/S23", 2), format));
    }
    let pieces = [
        "\n",
        " ",
        "!",
        "$",
        "#",
        "-",
        "0",
        "9999",
        "é",
        "\u{a0}",
        "=",
        "x",
        "p",
        "*",
        ".",
        "O",
        ",",
        "4611686018427387904",
    ];
    let (mut random, mut accepted) = (Random::new(5), 0);
    for round in 0..6000 {
        let mut file = files[round % files.len()].clone();
        for _ in 0..=random.below(3) {
            let at = random.below(file.len() as u64 + 1) as usize;
            let end = file.len().min(at + [0, 0, 1, 3, 500][random.below(5) as usize]);
            file.splice(at..end, pieces[random.below(pieces.len() as u64) as usize].bytes());
        }
        match Pattern::from_bytes(&file) {
            Ok(pattern)
                if pattern.population() < 10_000.into() && pattern.flatten(1 << 20).is_ok() =>
            {
                let again = Pattern::from_bytes(&written(&pattern, Format::Macrocell)).unwrap();
                assert_eq!(cells(&again), cells(&pattern));
                accepted += 1;
            }
            Ok(_) => {}
            Err(error) => {
                assert!(error.line().is_some() || error.to_string().contains("empty"), "{error}")
            }
        }
    }
    assert!((1000..5000).contains(&accepted), "{accepted}");
}

#[test]
fn a_rule_is_never_written_so_that_it_reads_back_as_cells() {
    let glider: Pattern = "bo$2bo$3o!".parse().unwrap();
    for rule in ["Wire x = !", "my 3o$ rule", "wow!"] {
        let again =
            Pattern::from_bytes(&written(&glider.clone().with_rule(rule, 2), Format::Rle)).unwrap();
        assert_eq!((cells(&again), again.rule()), (cells(&glider), Some(&*rule.replace(' ', "_"))));
    }
}
