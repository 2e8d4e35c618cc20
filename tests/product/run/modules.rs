//! `require`.

use crate::support::Folder;

fn requiring(name: &str) -> String {
    format!(
        "local shared = require '{name}'\nreturn {{ seed = function(grid) grid:fill(0, 0, shared.side, shared.side, 1) end }}"
    )
}

#[test]
fn it_reads_beside_the_script_and_below_it_and_nowhere_else() {
    let folder = Folder::new();
    folder
        .write("mine/lib/shared.lua", "return { side = 3 }")
        .write("secret.lua", "return { side = 4 }");
    folder.write("mine/a.lua", requiring("lib.shared"));
    assert_eq!(folder.json("run mine/a.lua --gens 0")["population"], 9);
    for outside in
        ["../secret".to_owned(), "secret".to_owned(), folder.path("secret").display().to_string()]
    {
        folder.write("mine/a.lua", requiring(&outside)).refuses("run mine/a.lua", &["a.lua:1"]);
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(folder.path("secret.lua"), folder.path("mine/link.lua"))
            .unwrap();
        folder.write("mine/a.lua", requiring("link")).refuses("run mine/a.lua", &["a.lua:1"]);
    }
}

#[test]
fn an_error_names_the_module_and_a_circle_ends() {
    let folder = Folder::new();
    folder.write("a.lua", requiring("b"));
    folder.write("b.lua", "\nreturn nil + 1").refuses("run a.lua", &["b.lua:2"]);
    folder.write("b.lua", "return require 'b'").refuses("run a.lua", &["`b.lua` requires itself"]);
}

#[test]
fn a_module_is_an_input_of_a_sweep() {
    let folder = Folder::new();
    folder.write("a.lua", requiring("b")).write("b.lua", "return { side = 3 }");
    let sweep = "sweep a.lua --seeds 2 --gens 1 --out out";
    folder.ok(sweep);
    folder.write("b.lua", "return { side = 4 }").refuses(sweep, &["different sweep"]);
}
