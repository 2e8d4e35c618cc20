//! Loads the rules and plugins that a config names.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use crate::base::{Cancel, Error, Grid, Result, nearest};
use crate::config::{COMMA_HELP, Config, Given};
use crate::files::{FileKind, Location, Source, bundled, has_extension};
use crate::rule::{Rule, well_known};
use crate::script::{Budget, Host, ParamValue, Plugin, PluginRule};

/// Takes the lines that scripts print.
pub(crate) type Printer = Arc<dyn Fn(&str) + Send + Sync>;

/// A plugin, and the file that it came from.
pub(crate) struct Script {
    pub plugin: Plugin,
    pub source: Source,
    /// Whether the command line named it, so that what it brings beats the config.
    pub by_option: bool,
}

/// A parameter that was changed in flight. It lasts until the files give it another value.
#[derive(Clone)]
pub(crate) struct Tuned {
    pub name: String,
    pub value: ParamValue,
    pub configured: ParamValue,
}

/// A RULE, with what it came from.
pub(crate) struct Chosen {
    pub rule: Rule,
    /// The grid that its suffix names.
    pub grid: Option<Grid>,
    /// The RULE without its suffix.
    pub text: String,
    pub source: Option<Source>,
    /// Its plugin, among the loader's scripts.
    pub script: Option<usize>,
}

/// What a RULE stands for.
pub(crate) struct ResolvedRule {
    pub rule: Rule,
    /// The grid that its suffix names.
    pub grid: Option<Grid>,
    pub plugin: Option<Plugin>,
}

/// Reads a RULE from the command line. `config` gives the rule path, parameters and script budget.
pub(crate) fn resolve_rule(
    text: &str,
    config: &Config,
    print: Printer,
    cancel: &Cancel,
) -> Result<ResolvedRule> {
    let mut loader = Loader::new(config, config.seed().unwrap_or(0), print, cancel);
    let Chosen { rule, grid, .. } = loader.rule(text, &Location::Unnamed, true)?;
    let plugin = loader.scripts.pop().map(|script| script.plugin);
    match &plugin {
        Some(plugin) if !plugin.has_rule() => {
            Err(Error::new("this plugin has no `rule`").in_file(plugin.file()))
        }
        _ => Ok(ResolvedRule { rule, grid, plugin }),
    }
}

pub(crate) struct Loader<'a> {
    pub config: &'a Config,
    pub seed: u64,
    pub print: Printer,
    pub cancel: &'a Cancel,
    pub tuned: Vec<Tuned>,
    pub scripts: Vec<Script>,
    pub notices: Vec<String>,
}

impl<'a> Loader<'a> {
    pub fn new(config: &'a Config, seed: u64, print: Printer, cancel: &'a Cancel) -> Self {
        Loader {
            config,
            seed,
            print,
            cancel,
            tuned: Vec::new(),
            scripts: Vec::new(),
            notices: Vec::new(),
        }
    }

    /// The RULE that the file `user` spells as `text`.
    pub fn rule(&mut self, text: &str, user: &Location, by_option: bool) -> Result<Chosen> {
        let (text, grid) = Grid::split_suffix(text)?;
        let chosen = match rule_file(self.config, text, user)? {
            Some(source) => self.rule_in(source, by_option)?,
            None => Chosen::plain(parse_rule(self.config, text, user)?, text),
        };
        Ok(Chosen { grid: grid.or(chosen.grid), ..chosen })
    }

    /// The rule in a `.lua` or `.rule` file.
    pub fn rule_in(&mut self, source: Source, by_option: bool) -> Result<Chosen> {
        if source.is("lua") {
            let script = self.script(source, 0, by_option)?;
            return self.rule_of(script);
        }
        let chosen = Chosen::plain(read_rule_file(&source)?, "");
        Ok(Chosen { source: Some(source), ..chosen })
    }

    pub fn rule_of(&mut self, index: usize) -> Result<Chosen> {
        let script = &mut self.scripts[index];
        script.plugin.check_can_be_rule()?;
        if !script.plugin.has_rule() {
            self.notices
                .push(format!("{} has no `rule`, so the rule is B3/S23", script.plugin.file()));
        }
        let (rule, grid) = script.rule(self.config, self.cancel)?;
        Ok(Chosen {
            rule,
            grid,
            text: String::new(),
            source: Some(script.source.clone()),
            script: Some(index),
        })
    }

    /// Loads the Lua file that a key names.
    pub fn named_script(&mut self, name: &Given<String>, stream: u64) -> Result<usize> {
        let found =
            self.config.finder().find(&name.value, FileKind::Script, name.origin.location());
        self.script(
            found.map_err(|error| name.origin.blame(error))?,
            stream,
            name.origin.is_option(),
        )
    }

    /// Loads a plugin, unless it is loaded already in another role. `stream` picks its random numbers.
    pub fn script(&mut self, source: Source, stream: u64, by_option: bool) -> Result<usize> {
        let is_same = |script: &Script| is_same_file(&script.source, &source);
        if let Some(index) = self.scripts.iter().position(is_same) {
            return Ok(index);
        }
        let folder = match &source.location {
            Location::Disk(path) => path.parent().map(Path::to_owned),
            _ => None,
        };
        let host = Host {
            seed: self.seed,
            stream,
            folder,
            budget: self.budget(),
            print: Arc::clone(&self.print),
        };
        let mut plugin =
            Plugin::load(&source.text(), &source.path().to_string_lossy(), host, self.cancel)?;
        self.set_params(&mut plugin)?;
        self.scripts.push(Script { plugin, source, by_option });
        Ok(self.scripts.len() - 1)
    }

    fn budget(&self) -> Budget {
        let (usual, config) = (Budget::default(), self.config);
        Budget {
            time: config
                .get(|keys| &keys.script_seconds)
                .map_or(usual.time, |&seconds| Duration::from_secs_f64(seconds)),
            memory: config.get(|keys| &keys.script_memory).copied().unwrap_or(usual.memory),
        }
    }

    fn set_params(&mut self, plugin: &mut Plugin) -> Result<()> {
        for param in plugin.params().to_vec() {
            let mut given =
                self.config.options().params.iter().chain(&self.config.written().params);
            let mut value = param.value.clone();
            if let Some((_, text)) = given.find(|(name, _)| *name == param.name) {
                let blame = |error| text.origin.blame(error);
                value = param_value(&param.name, &text.value, &value).map_err(blame)?;
                plugin.set_param(&param.name, value.clone()).map_err(blame)?;
            }
            self.tuned.retain(|tuned| tuned.name != param.name || tuned.configured == value);
            if let Some(tuned) = self.tuned.iter().find(|tuned| tuned.name == param.name) {
                plugin.set_param(&param.name, tuned.value.clone())?;
            }
        }
        Ok(())
    }

    /// Refuses a parameter that no plugin has.
    pub fn check_params(&self, params: &[(String, Given<String>)]) -> Result<()> {
        let all = self.scripts.iter().flat_map(|script| script.plugin.params());
        let known: Vec<&str> = all.map(|param| param.name.as_str()).collect();
        let Some((name, given)) = params.iter().find(|(name, _)| !known.contains(&name.as_str()))
        else {
            return Ok(());
        };
        let unknown = format!("unknown parameter `{name}`");
        Err(match nearest(name, &known).first() {
            Some(near) => given.origin.error(format!("{unknown}; did you mean `{near}`?")),
            None if known.is_empty() => {
                given.origin.error(unknown).help("no plugin of this experiment has parameters")
            }
            None => {
                given.origin.error(unknown).help(format!("the parameters are {}", known.join(", ")))
            }
        })
    }
}

impl Chosen {
    pub fn plain(rule: Rule, text: &str) -> Chosen {
        Chosen { rule, grid: None, text: text.to_owned(), source: None, script: None }
    }
}

impl Script {
    /// Its rule under the present parameters, and the grid that a rule string's suffix names.
    pub fn rule(&mut self, config: &Config, cancel: &Cancel) -> Result<(Rule, Option<Grid>)> {
        let (rule, grid) = match self.plugin.rule(cancel)? {
            None => (Rule::conway(), None),
            Some(PluginRule::Function(rule)) => (rule.with_lattice(self.plugin.lattice()), None),
            Some(PluginRule::Text(text)) => {
                self.rule_named(&text, config).map_err(|error| self.plugin.blame_rule(error))?
            }
        };
        let name = self.plugin.name().map_or_else(|| stem(&self.source), str::to_owned);
        Ok((rule.with_name(name), grid))
    }

    /// A plugin cannot borrow another plugin's function, so `highlife.lua` may say "HighLife".
    fn rule_named(&self, text: &str, config: &Config) -> Result<(Rule, Option<Grid>)> {
        let ((text, grid), user) = (Grid::split_suffix(text)?, &self.source.location);
        let rule = match rule_file(config, text, user)? {
            Some(source) if source.is("lua") => Rule::parse(text).map_err(|_| {
                Error::new(format!("`{text}` is a plugin, and a plugin's `rule` cannot be another"))
            })?,
            Some(source) => read_rule_file(&source)?,
            None => parse_rule(config, text, user)?,
        };
        Ok((rule, grid))
    }
}

pub(crate) fn stem(source: &Source) -> String {
    source.path().file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn is_file_name(text: &str) -> bool {
    ["lua", "rule"].iter().any(|extension| has_extension(Path::new(text.trim()), extension))
}

fn is_same_file(a: &Source, b: &Source) -> bool {
    a.path().file_name() == b.path().file_name() && a.bytes == b.bytes
}

/// The file that a rule's name stands for. A rule string reads no files.
pub(crate) fn rule_file(config: &Config, text: &str, user: &Location) -> Result<Option<Source>> {
    if is_file_name(text) {
        return config.finder().find(text.trim(), FileKind::Rule, user).map(Some);
    }
    let may_be_path = text.contains('/') && !text.starts_with('/') && Rule::parse(text).is_err();
    if !may_be_path && !Rule::may_name_a_file(text) {
        return Ok(None);
    }
    // A well-known name means the same in every folder, unless the user has a version of their own.
    let is_users_own =
        |source: &Source| !bundled::all().iter().any(|file| is_same_file(file, source));
    let find = |name: &str| config.finder().try_find(Path::new(name), FileKind::Rule, user);
    let mut found = find(text.trim())?;
    if found.is_none() && text.trim().contains(' ') && Rule::parse(text).is_err() {
        found = find(&text.trim().replace(' ', "-"))?;
    }
    Ok(found.filter(|source| is_users_own(source) || Rule::parse(text).is_err()))
}

/// A rule string or a well-known name, now that no file has that name.
fn parse_rule(config: &Config, text: &str, user: &Location) -> Result<Rule> {
    Rule::parse(text).or_else(|error| {
        if !Rule::may_name_a_file(text) {
            return Err(error);
        }
        let (finder, name) = (config.finder(), Path::new(text.trim()));
        let mut files = finder.names_like(name, FileKind::Rule, user);
        files.retain(|file| !well_known().any(|(known, _)| known.eq_ignore_ascii_case(file)));
        Rule::parse_among(text, &files)
            .map_err(|error| finder.with_folders_searched(error, FileKind::Rule, user))
    })
}

fn read_rule_file(source: &Source) -> Result<Rule> {
    Rule::from_rule_file(&source.text()).map_err(|error| error.in_file(source.path()))
}

/// `text` as a value of the same type as `like`.
fn param_value(name: &str, text: &str, like: &ParamValue) -> Result<ParamValue> {
    let (value, kind) = match like {
        ParamValue::Text(_) => return Ok(ParamValue::Text(text.to_owned())),
        ParamValue::Flag(_) => {
            (text.trim().to_lowercase().parse().ok().map(ParamValue::Flag), "true or false")
        }
        ParamValue::Number(_) => (
            text.trim()
                .parse()
                .ok()
                .filter(|number: &f64| number.is_finite())
                .map(ParamValue::Number),
            "a number",
        ),
    };
    value.ok_or_else(|| {
        let error = Error::new(format!("the parameter `{name}` takes {kind}, not `{text}`"));
        if text.contains(',') { error.help(COMMA_HELP) } else { error }
    })
}
