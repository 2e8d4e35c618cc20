//! The files that a plugin can `require`.
//!
//! Lua knows them all by the plugin's own name, and each has lines of its own after those of the
//! files before it. So a line alone says where something happened.

use std::path::{Component, Path, PathBuf};

use mlua::{Function, Lua, Table, Value};

use super::{Shared, load_chunk, locked, plain_source, raise};
use crate::base::{Error, Result, Values};
use crate::files::{Source, bundled, has_extension};
use crate::pattern::{Array, read_archive, read_array};
use crate::script::Host;
use crate::script::syntax::instrument_module;

const MOST_FILES: usize = 1000;
const EXTENSIONS: [&str; 3] = ["lua", "npy", "npz"];

/// The plugin's own file, and then those that it has required.
#[derive(Default)]
pub(super) struct Sources {
    files: Vec<File>,
    lines: usize,
    names_tried: usize,
    /// See [`Outline::prefix`](crate::script::syntax::Outline).
    pub prefix: String,
}

struct File {
    name: String,
    text: String,
    lines_before: usize,
}

impl Sources {
    /// Returns the number of lines before it.
    pub fn add(&mut self, name: &str, text: &str) -> usize {
        let lines_before = self.lines;
        self.files.push(File { name: name.to_owned(), text: text.to_owned(), lines_before });
        self.lines += text.matches('\n').count() + 2;
        lines_before
    }

    /// The name and text of the file that has `line`, and the line's number there.
    pub fn resolve(&self, line: usize) -> (&str, &str, usize) {
        let file =
            self.files.iter().rfind(|file| file.lines_before < line).unwrap_or(&self.files[0]);
        (&file.name, &file.text, line - file.lines_before)
    }

    /// Such as "line 3", or "line 3 of shapes.lua".
    pub fn describe(&self, line: usize) -> String {
        match self.resolve(line) {
            (_, _, own) if own == line => format!("line {line}"),
            (file, _, own) => format!("line {own} of {file}"),
        }
    }
}

/// The path that `name` stands for, below any of the folders.
pub(super) fn file_name(name: &str) -> Result<String> {
    let is_plain = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    if name.is_empty() || name.contains("..") || !Path::new(name).components().all(is_plain) {
        return Err(refusal(name));
    }
    let name = name.trim_start_matches("./");
    let is_whole = EXTENSIONS.iter().any(|extension| has_extension(Path::new(name), extension));
    Ok(if is_whole {
        name.to_owned()
    } else {
        name.replace('.', "/").trim_start_matches('/').to_owned() + ".lua"
    })
}

fn refusal(name: &str) -> Error {
    Error::new(format!("a plugin cannot read `{}`", name.escape_debug()))
        .help("it can require files in its own folder or below, and in `rules`")
}

fn find(host: &Host, name: &str) -> Result<Source> {
    for folder in host.folder.iter().cloned().chain([PathBuf::from("rules")]) {
        let path = folder.join(name);
        host.finder.note(&path);
        if let (Ok(real), Ok(folder)) = (path.canonicalize(), folder.join(".").canonicalize()) {
            return if real.starts_with(folder) && real.is_file() {
                host.finder.require(&path)
            } else {
                Err(refusal(name))
            };
        }
    }
    bundled::get(Path::new("rules").join(name)).ok_or_else(|| {
        Error::new(format!("cannot find `{}` to require", name.escape_debug()))
            .help("searched the plugin's folder, `rules` and the built-in rules")
    })
}

/// The arrays of that file, or else a chunk for `core.attach`. `new` makes a table the script's own.
pub(super) fn open(
    lua: &Lua,
    shared: &Shared,
    (name, globals, new): (String, Table, Function),
) -> mlua::Result<(Value, bool)> {
    let mut sources = locked(&shared.sources);
    sources.names_tried += 1;
    if sources.names_tried > MOST_FILES {
        return Err(raise(Error::new(format!("a plugin can require at most {MOST_FILES} files"))));
    }
    let source = find(&shared.host, &name).map_err(raise)?;
    let blame = |error: Error| raise(error.in_file(source.path()));
    if source.is("lua") {
        let text = plain_source(&source.text());
        let code = "\n".repeat(sources.add(&source.path().to_string_lossy(), &text))
            + &super::without_shebang(&text);
        let prefix = sources.prefix.clone();
        drop(sources);
        load_chunk(lua, &code, &shared.chunk, &globals)?;
        let instrumented = instrument_module(&code, &prefix).map_err(blame)?;
        return Ok((
            Value::Function(load_chunk(lua, &instrumented, &shared.chunk, &globals)?),
            true,
        ));
    }
    drop(sources);
    let nested = |array: &Array| nested(lua, shared, &new, &array.values, &array.shape, 0);
    if source.is("npy") {
        return Ok((nested(&read_array(&source.bytes).map_err(blame)?)?, false));
    }
    let all = lua.create_table()?;
    for (name, array) in read_archive(&source.bytes).map_err(blame)? {
        all.raw_set(name, array.as_ref().map(nested).transpose()?)?;
    }
    Ok((new.call(all)?, false))
}

/// The part of an array that has this `shape`, and is number `index` of those that do.
fn nested(
    lua: &Lua,
    shared: &Shared,
    new: &Function,
    values: &Values,
    shape: &[usize],
    index: usize,
) -> mlua::Result<Value> {
    let [length, inner @ ..] = shape else {
        return Ok(match values {
            Values::Bytes(all) => Value::Integer(all[index].into()),
            Values::Integers(all) => Value::Integer(all[index]),
            Values::Floats(all) => Value::Number(all[index]),
        });
    };
    shared.meter.check()?;
    let table = lua.create_table()?;
    for at in 0..*length {
        table.raw_push(nested(lua, shared, new, values, inner, index * length + at)?)?;
    }
    new.call(table)
}
