//! From a name to a file: beside its user, on the rule path, under the current folder, built in.

use std::collections::{BTreeSet, HashMap};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Location, Source, bundled, golly, has_extension, objects};
use crate::base::{Error, Result, nearest};

/// What a name stands for, which decides the folders and extensions that are tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FileKind {
    Rule,
    /// A seeding script or a file of hooks.
    Script,
    Pattern,
    /// The FILE of a command: a config, a plugin or a pattern.
    Any,
}

impl FileKind {
    fn noun(self) -> &'static str {
        match self {
            FileKind::Rule => "rule",
            FileKind::Script => "script",
            FileKind::Pattern => "pattern",
            FileKind::Any => "file",
        }
    }

    fn folders(self) -> &'static [&'static str] {
        match self {
            FileKind::Rule => &["rules"],
            FileKind::Script => &["rules/seeds", "rules/hooks", "rules"],
            FileKind::Pattern => &["patterns"],
            FileKind::Any => &["configs", "rules", "patterns", "rules/seeds", "rules/hooks"],
        }
    }

    fn extensions(self) -> &'static [&'static str] {
        match self {
            FileKind::Rule => &["rule", "lua", "table", "tree"],
            FileKind::Script => &["lua"],
            FileKind::Pattern => &["rle", "cells", "mc", "npy", "npz"],
            FileKind::Any => &["lua", "toml", "rle", "cells", "mc"],
        }
    }

    /// The file names that `name` may be short for.
    fn spellings(self, name: &Path) -> Vec<PathBuf> {
        let extensions = self.extensions();
        if extensions.iter().any(|extension| has_extension(name, extension)) {
            return vec![name.to_owned()];
        }
        // A rule or script has its extension: `Life` must not match a stray file of that name.
        let as_written = match self {
            FileKind::Rule => false,
            FileKind::Script => name.components().count() > 1,
            FileKind::Pattern | FileKind::Any => true,
        };
        let extended = extensions.iter().map(|extension| name.with_added_extension(extension));
        as_written.then(|| name.to_owned()).into_iter().chain(extended).collect()
    }
}

/// Finds files by name. It reads each once, so that it gives the same answers for as long as it
/// lives, and remembers where it looked. Clones share that memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct Finder {
    rule_paths: Arc<[PathBuf]>,
    inline: Option<Source>,
    memory: Arc<Mutex<Memory>>,
}

#[derive(Debug, Default)]
struct Memory {
    tried: BTreeSet<PathBuf>,
    required: Vec<Source>,
    answers: HashMap<(PathBuf, FileKind, Location), Option<Source>>,
}

impl Finder {
    pub fn new(rule_paths: &[PathBuf]) -> Finder {
        Finder { rule_paths: rule_paths.into(), ..Finder::default() }
    }

    /// One with the same rule path, that reads everything anew.
    pub fn afresh(&self) -> Finder {
        Finder { memory: Arc::default(), ..self.clone() }
    }

    /// The file that `name` means in the file `user`; if there is none, an error with the nearest
    /// names and the folders that were searched.
    pub fn find(&self, name: impl AsRef<Path>, kind: FileKind, user: &Location) -> Result<Source> {
        let name = name.as_ref();
        self.try_find(name, kind, user)?.ok_or_else(|| self.not_found(name, kind, user))
    }

    /// Like [`find`](Self::find), where it is no error that there is no such file.
    pub fn try_find(&self, name: &Path, kind: FileKind, user: &Location) -> Result<Option<Source>> {
        if name == Location::Inline.path() {
            return Ok(self.inline.clone());
        }
        let question = (name.to_owned(), kind, user.clone());
        if let Some(answer) = self.lock().answers.get(&question) {
            return Ok(answer.clone());
        }
        let answer = self.search(name, kind, user)?.or_else(|| apgcode(name, kind));
        Ok(self.lock().answers.entry(question).or_insert(answer).clone())
    }

    /// The file at exactly `path`, for a script.
    pub fn require(&self, path: &Path) -> Result<Source> {
        let mut memory = self.lock();
        if let Some(known) = memory.required.iter().find(|known| known.path() == path) {
            return Ok(known.clone());
        }
        let source = Source::read(path)?;
        memory.required.push(source.clone());
        Ok(source)
    }

    pub fn required(&self) -> Vec<Source> {
        self.lock().required.clone()
    }

    /// From now on the name of [`Location::Inline`] means this plugin.
    pub fn provide(&mut self, text: &str) -> Source {
        self.inline.insert(Source::new(Location::Inline, text.as_bytes().to_vec())).clone()
    }

    /// The rule file of that name that an installed Golly has.
    pub fn try_golly(&self, name: &Path) -> Result<Option<Source>> {
        let within = |folder: &PathBuf| {
            self.try_find(name, FileKind::Rule, &Location::Disk(folder.join("any.rle"))).transpose()
        };
        let found = golly::rule_folders().iter().find_map(within).transpose()?;
        Ok(found.filter(Source::is_gollys_rule))
    }

    fn search(&self, name: &Path, kind: FileKind, user: &Location) -> Result<Option<Source>> {
        let spellings = kind.spellings(name);
        let within = |folders: Vec<PathBuf>| -> Vec<PathBuf> {
            folders
                .iter()
                .flat_map(|folder| spellings.iter().map(|name| folder.join(name)))
                .collect()
        };
        // The project's folders count even where they do not exist, so `..` is resolved by name.
        let mut project: Vec<_> =
            within(project_folders(kind, user)).iter().map(|path| tidy(path)).collect();
        project
            .retain(|path| FileKind::Any.folders().iter().any(|folder| path.starts_with(folder)));
        let on_disk = [within(self.own_folders(user)), project.clone()].concat();
        for path in &on_disk {
            self.note(path);
            if path.exists() && !path.is_dir() {
                return Source::read(path).map(Some);
            }
        }
        // Files from Windows and macOS name each other in any letter case.
        if let Some(path) = on_disk.iter().find_map(|path| in_another_case(path)) {
            self.note(&path);
            return Source::read(&path).map(Some);
        }
        let files = bundled::all();
        let is_at = |file: &Source, path: &Path| file.path().as_os_str().eq_ignore_ascii_case(path);
        Ok(project.iter().find_map(|path| files.iter().find(|file| is_at(file, path))).cloned())
    }

    /// The error for a name that no file has.
    fn not_found(&self, name: &Path, kind: FileKind, user: &Location) -> Error {
        let typed = name.file_name().unwrap_or_default().to_string_lossy();
        let near = nearest(&typed, self.names_like(name, kind, user));
        let mut message = format!("cannot find the {} `{}`", kind.noun(), name.display());
        if !near.is_empty() {
            message += &format!("; did you mean `{}`?", near.join("` or `"));
        }
        let error = Error::new(message);
        let error = if name.is_dir() {
            error.help("that is a folder")
        } else if typed.starts_with("zz_")
            || typed.strip_prefix("yl").is_some_and(|rest| rest.starts_with(char::is_numeric))
        {
            return error
                .help("a code for growth holds no cells; open the soup that the census names");
        } else if typed.contains('\\') {
            error.help("separate folders with `/`: backslashes work only on Windows")
        } else {
            error
        };
        if name.is_absolute() { error } else { self.with_folders_searched(error, name, kind, user) }
    }

    /// The names that could stand in place of `name`: with an extension if it has one.
    pub fn names_like(&self, name: &Path, kind: FileKind, user: &Location) -> Vec<String> {
        let parent = name.parent().unwrap_or(Path::new(""));
        let folders = self.all_folders(kind, user);
        let on_disk = folders.iter().flat_map(|folder| entries(&folder.join(parent)));
        let built_in = kind.folders().iter().flat_map(bundled::inside);
        let names: BTreeSet<String> = on_disk
            .chain(built_in.map(|file| file.path().to_owned()))
            .filter(|path| kind.extensions().iter().any(|extension| has_extension(path, extension)))
            .filter_map(|path| {
                let like_typed =
                    if name.extension().is_some() { path.file_name() } else { path.file_stem() };
                Some(like_typed?.to_string_lossy().into_owned())
            })
            .collect();
        names.into_iter().collect()
    }

    pub fn with_folders_searched(
        &self,
        error: Error,
        name: &Path,
        kind: FileKind,
        user: &Location,
    ) -> Error {
        let shown = |folder: &PathBuf| format!("`{}`", or_current(folder).display());
        let searched: Vec<String> = self.all_folders(kind, user).iter().map(shown).collect();
        let mut error =
            error.help(format!("searched {} and the built-in files", searched.join(", ")));
        if let Location::Disk(file) = user
            && let Some(here) = kind.spellings(name).into_iter().find(|path| path.is_file())
        {
            error = error.help(format!(
                "`{}` is in the current folder, but a name in `{}` is relative to that file",
                here.display(),
                file.display()
            ));
        }
        match kind {
            FileKind::Rule => {
                error.help("`--rule-path DIR` adds a folder; `rulelab list` shows what is built in")
            }
            _ => error.help("`rulelab list` shows what is built in"),
        }
    }

    /// Remembers a file that was read some other way.
    pub fn note(&self, path: &Path) {
        self.lock().tried.insert(path.to_owned());
    }

    /// Every path that was read or looked for: a change at any of them may change the result.
    pub fn tried(&self) -> Vec<PathBuf> {
        self.lock().tried.iter().cloned().collect()
    }

    /// Every file that was found, in the order of their paths.
    pub fn found(&self) -> Vec<Source> {
        let mut found = self.required();
        found.extend(self.lock().answers.values().flatten().cloned());
        found.sort_by(|a, b| a.path().cmp(b.path()));
        found
    }

    fn lock(&self) -> MutexGuard<'_, Memory> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn all_folders(&self, kind: FileKind, user: &Location) -> Vec<PathBuf> {
        self.own_folders(user).into_iter().chain(kind.folders().iter().map(PathBuf::from)).collect()
    }

    fn own_folders(&self, user: &Location) -> Vec<PathBuf> {
        let beside = match user {
            Location::Disk(file) => file.parent().map(Path::to_owned),
            Location::Bundled(_) => None,
            Location::Unnamed | Location::Inline => Some(PathBuf::new()),
        };
        beside.into_iter().chain(self.rule_paths.iter().cloned()).collect()
    }
}

/// A name such as `block`, `xq4_153` or `soup:C1/k_abc123` is the pattern itself.
fn apgcode(name: &Path, kind: FileKind) -> Option<Source> {
    let is_a_pattern = matches!(kind, FileKind::Pattern | FileKind::Any);
    if let Some(soup) = name.to_str().filter(|name| is_a_pattern && name.starts_with("soup:")) {
        return Some(Source::new(Location::Unnamed, soup.as_bytes().to_vec()));
    }
    let code = name.to_str().filter(|code| !code.contains(['.', '/', '\\']))?;
    let code = objects::apgcode_of(code).unwrap_or(code);
    let number =
        ["xs", "xp", "xq"].iter().find_map(|prefix| code.strip_prefix(prefix))?.split_once('_')?.0;
    (is_a_pattern && number.parse::<u64>().is_ok())
        .then(|| Source::new(Location::Unnamed, code.as_bytes().to_vec()))
}

/// The folders that exist both under the current folder and inside the binary.
fn project_folders(kind: FileKind, user: &Location) -> Vec<PathBuf> {
    let beside = match user {
        Location::Bundled(file) => file.parent(),
        _ => None,
    };
    beside.into_iter().chain(kind.folders().iter().map(Path::new)).map(Path::to_owned).collect()
}

/// Without `.` and `..`. `rules/rules/a.lua` is `rules/a.lua`: the name had the folder already.
fn tidy(path: &Path) -> PathBuf {
    let mut parts: Vec<Component> = Vec::new();
    for part in path.components() {
        match (part, parts.last()) {
            (Component::CurDir, _) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => drop(parts.pop()),
            _ if parts == [part] => {}
            _ => parts.push(part),
        }
    }
    parts.iter().collect()
}

fn in_another_case(path: &Path) -> Option<PathBuf> {
    let name = path.file_name()?;
    let matches =
        |found: &PathBuf| found.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name));
    entries(path.parent()?).filter(matches).filter(|found| found.is_file()).min()
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let listing = or_current(folder).read_dir().into_iter().flatten().flatten();
    let folder = folder.to_owned();
    listing.map(move |entry| folder.join(entry.file_name()))
}

fn or_current(folder: &Path) -> &Path {
    if folder == "" { Path::new(".") } else { folder }
}
