//! `rulelab._native`: the library, as Python can call it. `rulelab/` gives it its manners.

mod lab;
mod waiting;

use std::path::PathBuf;

use pyo3::create_exception;
use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use rulelab::{Config, Findings};

use waiting::interruptibly;

create_exception!(
    rulelab,
    Error,
    PyException,
    "Anything that rulelab refuses, with the message that the command gives."
);

fn raised(error: rulelab::Error) -> PyErr {
    let report = error.to_string();
    Error::new_err(report.strip_prefix("error: ").unwrap_or(&report).to_owned())
}

/// What an experiment is made from.
#[pyclass(frozen)]
struct Recipe(Config);

#[pymethods]
impl Recipe {
    /// `source` is a name, a path or the contents of a file. `options` are those of the command.
    #[new]
    fn new(
        source: Option<Bound<'_, PyAny>>,
        lua: Option<&str>,
        options: Vec<(String, String)>,
        keys: Vec<(String, String)>,
    ) -> PyResult<Recipe> {
        let config = match source {
            None => Ok(Config::default()),
            Some(source) => match (source.cast::<PyBytes>(), source.extract::<&str>()) {
                (Ok(bytes), _) => Ok(Config::from_bytes(bytes.as_bytes().to_vec())),
                (_, Ok(name)) => Config::named(name),
                _ => Config::open(source.extract::<PathBuf>()?),
            },
        };
        let complete = |mut config: Config| {
            lua.iter().try_for_each(|lua| config.set_plugin(lua))?;
            options.iter().try_for_each(|(name, value)| config.set_option(name, value))?;
            keys.iter().try_for_each(|(key, value)| config.set(key, value))?;
            Ok(Recipe(config))
        };
        config.and_then(complete).map_err(raised)
    }

    fn identify(&self, py: Python<'_>, max_population: Option<u64>) -> PyResult<String> {
        interruptibly(py, |cancel| Findings::identify(&self.0, max_population, cancel))
            .map(|found| found.json().to_owned())
    }

    fn census(
        &self,
        py: Python<'_>,
        soups: u64,
        symmetry: Option<&str>,
        root: Option<&str>,
        max_population: Option<u64>,
    ) -> PyResult<String> {
        interruptibly(py, |cancel| {
            Findings::census(&self.0, soups, symmetry, root, max_population, cancel)
        })
        .map(|found| found.json().to_owned())
    }
}

#[pymodule(name = "_native")]
fn native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("Error", module.py().get_type::<Error>())?;
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<Recipe>()?;
    module.add_class::<lab::Lab>()
}
