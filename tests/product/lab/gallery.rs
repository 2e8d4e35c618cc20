//! The page itself, and the text that users' files put on it.

use serde_json::{Value, json};

use super::records;
use crate::support::{Folder, finish};

const LABEL: &str = "=1+1</script><b id='bold'>$(echo x)\"";

/// A sweep in which a plugin's name, a series and a parameter's value are all `LABEL`.
fn labelled_sweep() -> Folder {
    let folder = Folder::new();
    let plugin = format!(
        "return {{ name = [[{LABEL}]], rule = 'B3/S23', params = {{ tag = 'none' }},
           on_finish = function(grid, params) grid:record(params.tag, 1) end }}"
    );
    folder.write("my rule.lua", plugin);
    let mut command = folder.command("sweep 'my rule.lua' --dims 8x8 --out out --vary");
    command.arg(format!("params.tag=plain,{LABEL}"));
    assert_eq!(finish(command, "").status, Some(0));
    folder
}

/// Opens `out/index.html`, runs the body of an async function in it, and returns the result.
fn in_browser(folder: &Folder, script: &str) -> Value {
    let driver = format!(
        "<script>(async () => {{
           const all = (selector) => [...document.querySelectorAll(selector)];
           const jobs = () => all('.card').map((card) => Number(card.dataset.job));
           const enter = (input, value) => {{ input.value = value; input.dispatchEvent(new Event('change')); }};
           {script}
         }})().catch(String).then((result) => {{
           document.documentElement.textContent = `RESULT${{encodeURIComponent(JSON.stringify(result))}}RESULT`;
         }});</script>"
    );
    folder.write("out/driven.html", folder.read("out/index.html") + &driver);
    let mut chromium = folder.program("chromium");
    chromium
        .args(["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"])
        .args(["--host-resolver-rules=MAP * ~NOTFOUND", "--window-size=1280,900"])
        .args(["--virtual-time-budget=20000", "--dump-dom"])
        .arg(format!("--user-data-dir={}", folder.path("profile").display()))
        .arg(folder.path("out/driven.html"));
    let outcome = finish(chromium, "");
    let encoded =
        outcome.stdout.split("RESULT").nth(1).unwrap_or_else(|| panic!("{}", outcome.stderr));
    let mut parts = encoded.split('%');
    let mut bytes = parts.next().unwrap().as_bytes().to_vec();
    for part in parts {
        bytes.push(u8::from_str_radix(&part[..2], 16).unwrap());
        bytes.extend(part[2..].bytes());
    }
    serde_json::from_slice(&bytes).unwrap()
}

#[test]
fn labels_are_neither_markup_nor_formulas() {
    let folder = labelled_sweep();
    let page = folder.read("out/index.html");
    assert!(!page.contains("<b id") && !page.contains("://"));
    let table = folder.read("out/runs.csv");
    assert!(
        table.contains(",\"'=1+1") && !table.contains(",=") && !table.contains(",\"="),
        "{table}"
    );
}

#[test]
#[ignore = "needs chromium"]
fn labels_stay_text_on_the_page_and_in_the_command() {
    let folder = labelled_sweep();
    let found = in_browser(
        &folder,
        "all('.card')[1].click();
         return [all('h1')[0].textContent, all('#bold').length, all('#launch')[0].textContent];",
    );
    assert_eq!(json!([found[0], found[1]]), json!([LABEL, 0]));
    let show_words =
        format!("rulelab() {{ printf '%s\\n' \"$@\"; }}\n{}", found[2].as_str().unwrap());
    let words = finish(folder.program("sh"), show_words).stdout;
    assert_eq!(words, format!("my rule.lua\n--dims\n8x8\n--set\nparams.tag={LABEL}\n--seed\n1\n"));
}

#[test]
#[ignore = "needs chromium"]
fn a_large_gallery_sorts_filters_and_loads_its_pictures() {
    let folder = Folder::new();
    folder.ok("sweep --rules B3/S..B345678/S0123456 --dims 16x16 --gens 40 --out out");
    let found = in_browser(
        &folder,
        "enter(all('#sort')[0], 'entropy');
         all('#order')[0].click();
         all('#class-buttons button').find((button) => button.textContent.startsWith('periodic')).click();
         enter(all('[aria-label=\"Greatest density\"]')[0], '0.5');
         const first = jobs();
         all('#next')[0].click();
         while (all('.card img').length < jobs().length) await new Promise((wake) => setTimeout(wake, 20));
         return [first.concat(jobs()), all('.card img').map((image) => image.src), all('#plot')[0].dataset.kind];",
    );
    let number = |run: &Value, field: &str| run[field].as_f64().unwrap();
    let mut runs = records(&folder, "out/runs.jsonl");
    runs.retain(|run| run["class"] == "periodic" && number(run, "density") <= 0.5);
    runs.sort_by(|a, b| number(b, "entropy").total_cmp(&number(a, "entropy")));
    runs.truncate(240);
    assert_eq!(found[0], runs.iter().map(|run| run["job"].clone()).collect::<Value>());
    assert_eq!(
        found[1][0],
        format!("data:image/png;base64,{}", runs[120]["thumbnail"].as_str().unwrap())
    );
    assert_eq!(found[2], "scatter");
}

#[test]
#[ignore = "needs chromium"]
fn two_varied_keys_make_a_heat_map_whose_cells_open_their_runs() {
    let folder = Folder::new();
    folder.ok("sweep --vary density=0.1:0.9:3 --vary gens=0,5,9 --dims 16x16 --out out");
    let found = in_browser(
        &folder,
        "const plot = all('#plot')[0], box = plot.getBoundingClientRect();
         plot.dispatchEvent(new MouseEvent('click', { clientX: box.right - 120, clientY: box.top + 30 }));
         return [plot.dataset.kind, all('#launch')[0].textContent, all('.card').length];",
    );
    let words = shlex::split(found[1].as_str().unwrap()).unwrap().join(" ");
    assert_eq!(json!([found[0], found[2]]), json!(["heat map", 9]));
    assert_eq!(words, "rulelab --dims 16x16 --set seeding.density=0.9 --set gens=9 --seed 1");
}

#[test]
#[ignore = "needs chromium"]
fn seeds_become_error_bars_on_a_line_for_each_value_of_a_second_key() {
    let folder = Folder::new();
    folder.ok("sweep ising --density 1 --dims 16x16 --gens 60 --burn-in 20 --vary params.temperature=1:4:3:log --vary density=0.5,1 --seeds 3 --out out");
    let found = in_browser(
        &folder,
        "const choose = (id, words) => enter(all(id)[0], all(`${id} option`).find((one) => one.textContent.includes(words)).value);
         choose('#x', 'temperature');
         choose('#y', 'magnetization, time');
         choose('#lines', 'density');
         all('#logx')[0].click();
         await new Promise((wake) => setTimeout(wake, 200));
         return JSON.parse(all('#plot')[0].dataset.lines);",
    );
    let summary = |name| super::measurements::column(&folder, "out/summary.csv", name);
    let (means, errors) = (summary("magnetization_mean"), summary("magnetization_stderr"));
    assert_eq!(found.as_array().map(Vec::len), Some(2), "{found}");
    for row in 0..6 {
        let point = &found[row % 2]["points"][row / 2];
        for (drawn, expected) in [(&point[1], means[row]), (&point[2], errors[row])] {
            assert!((drawn.as_f64().unwrap() - expected).abs() < 1e-4, "{point} in row {row}");
        }
    }
}

#[test]
#[ignore = "needs chromium"]
fn a_haul_shows_what_moves_first() {
    let folder = Folder::new();
    folder.ok("census --root k_test --soups 20 --out out");
    let found = in_browser(&folder, "return [all('.card').length, all('.card')[0].textContent];");
    let objects =
        folder.json("census --root k_test --soups 20")["objects"].as_object().unwrap().len();
    assert_eq!(found[0], objects);
    assert!(found[1].as_str().unwrap().contains("c/4 diagonal"), "{found}");
}
