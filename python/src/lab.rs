//! A running experiment.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError, TryLockError};
use std::time::Instant;

use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyDict};
use rulelab::{Cancel, Count, Ended, Experiment, Parameter, Rect, Universe, Values};

use crate::waiting::{PATIENCE, interruptibly};
use crate::{Error, Recipe, raised};

type Corners = (i64, i64, u64, u64);

#[pyclass(frozen)]
pub(crate) struct Lab(Mutex<Experiment>);

fn corners(Rect { x, y, width, height }: Rect) -> Corners {
    (x, y, width, height)
}

fn rect((x, y, width, height): Corners) -> Rect {
    Rect::new(x, y, width, height)
}

/// To wherever `sys.stderr` leads, which in a notebook is the cell.
fn print(line: &str) {
    Python::attach(|py| {
        drop(
            py.import("sys").and_then(|sys| {
                sys.getattr("stderr")?.call_method1("write", (format!("{line}\n"),))
            }),
        )
    });
}

fn array(py: Python<'_>, values: Values) -> PyResult<Bound<'_, PyAny>> {
    match values {
        Values::Bytes(all) => Ok(all.into_pyarray(py).into_any()),
        Values::Integers(all) => Ok(all.into_pyarray(py).into_any()),
        Values::Floats(all) => Ok(all.into_pyarray(py).into_any()),
        _ => Err(Error::new_err("this kind of value has no array")),
    }
}

impl Lab {
    fn experiment(&self) -> PyResult<MutexGuard<'_, Experiment>> {
        match self.0.try_lock() {
            Err(TryLockError::WouldBlock) => {
                Err(Error::new_err("another thread is using this experiment"))
            }
            Err(TryLockError::Poisoned(poisoned)) => Ok(PoisonError::into_inner(poisoned)),
            Ok(experiment) => Ok(experiment),
        }
    }

    /// `is_shown` asks for the history of a rule in one dimension, rather than its one row.
    fn read<T>(
        &self,
        is_shown: bool,
        read: impl FnOnce(&Universe) -> rulelab::Result<T>,
    ) -> PyResult<T> {
        let experiment = self.experiment()?;
        if is_shown { experiment.universe().shown(read) } else { read(experiment.universe()) }
            .map_err(raised)
    }
}

#[pymethods]
impl Lab {
    /// The first generation's hooks wait for the first step. `is_quick` promises that no script runs.
    #[new]
    fn new(py: Python<'_>, recipe: &Recipe, is_quick: bool) -> PyResult<Lab> {
        let prepare = |cancel: &Cancel| Experiment::prepare(&recipe.0, print, cancel);
        let mut experiment = if is_quick {
            prepare(&Cancel::new()).map_err(raised)
        } else {
            interruptibly(py, prepare)
        }?;
        experiment.keep_curves();
        experiment.take_notices().iter().for_each(|notice| print(&format!("note: {notice}")));
        Ok(Lab(Mutex::new(experiment)))
    }

    /// Says whether it got all the way, rather than being stopped by a script.
    fn step(&self, py: Python<'_>, generations: &str) -> PyResult<bool> {
        let experiment = &mut *self.experiment()?;
        let target =
            experiment.universe().generation() + &generations.parse::<Count>().map_err(raised)?;
        // Most calls are over sooner than a thread could be started.
        if !experiment.calls_scripts() {
            let ended = py.detach(|| {
                experiment.advance_to(&target, &Cancel::new().until(Instant::now() + PATIENCE))
            });
            if ended.map_err(raised)? == Ended::Reached {
                return Ok(true);
            }
        }
        interruptibly(py, |cancel| experiment.advance_to(&target, cancel))
            .map(|ended| ended == Ended::Reached)
    }

    fn record(
        &self,
        py: Python<'_>,
        path: PathBuf,
        generations: &str,
        every: &str,
    ) -> PyResult<()> {
        let experiment = &mut *self.experiment()?;
        interruptibly(py, |cancel| {
            experiment.record(path, &generations.parse()?, &every.parse()?, cancel)
        })
        .map(drop)
    }

    fn finish(&self, py: Python<'_>) -> PyResult<()> {
        let experiment = &mut *self.experiment()?;
        interruptibly(py, |cancel| experiment.finish(cancel))
    }

    /// In digits, as is the population: either may outgrow 64 bits.
    fn generation(&self) -> PyResult<String> {
        Ok(self.experiment()?.universe().generation().to_string())
    }

    fn population(&self) -> PyResult<String> {
        Ok(self.experiment()?.universe().population().to_string())
    }

    fn extent(&self) -> PyResult<Corners> {
        let experiment = self.experiment()?;
        experiment.universe().check_reach().map_err(raised)?;
        Ok(corners(experiment.extent()))
    }

    fn bbox(&self) -> PyResult<Option<Corners>> {
        Ok(self.experiment()?.universe().bbox().map(corners))
    }

    fn about<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (experiment, about) = (self.experiment()?, PyDict::new(py));
        let universe = experiment.universe();
        about.set_item("seed", experiment.seed())?;
        about.set_item("states", universe.rule().states())?;
        about.set_item("is_a_line", universe.rule().is_a_line())?;
        about.set_item("sides", (universe.grid().width(), universe.grid().height()))?;
        about.set_item("fields", universe.field_names())?;
        about.set_item("shown_field", universe.shown_field())?;
        Ok(about)
    }

    fn states<'py>(
        &self,
        py: Python<'py>,
        corners: Corners,
        is_shown: bool,
    ) -> PyResult<Bound<'py, PyAny>> {
        array(py, Values::Bytes(self.read(is_shown, |universe| universe.states(rect(corners)))?))
    }

    /// Replaces the states of all that has any with these.
    fn set_states(&self, corners: Corners, states: PyReadonlyArray1<'_, u8>) -> PyResult<()> {
        let (mut experiment, rect) = (self.experiment()?, rect(corners));
        let (extent, universe) = (experiment.extent(), experiment.universe_mut());
        if extent != rect && !universe.rule().is_a_line() {
            universe.clear();
        }
        universe.set_states(rect, states.as_slice()?).map_err(raised)
    }

    fn field<'py>(
        &self,
        py: Python<'py>,
        name: &str,
        is_shown: bool,
    ) -> PyResult<Bound<'py, PyAny>> {
        array(py, self.read(is_shown, |universe| universe.field(name))?)
    }

    fn set_field(&self, name: &str, values: Bound<'_, PyAny>) -> PyResult<()> {
        let values = match values.extract::<PyReadonlyArray1<'_, i64>>() {
            Ok(integers) => Values::Integers(integers.as_slice()?.to_vec()),
            Err(_) => {
                Values::Floats(values.extract::<PyReadonlyArray1<'_, f64>>()?.as_slice()?.to_vec())
            }
        };
        self.experiment()?.universe_mut().set_field(name, values).map_err(raised)
    }

    fn params<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let all = PyDict::new(py);
        for (name, value) in self.experiment()?.parameters().map_err(raised)? {
            match value {
                Parameter::Integer(number) => all.set_item(name, number),
                Parameter::Float(number) => all.set_item(name, number),
                Parameter::Flag(flag) => all.set_item(name, flag),
                Parameter::Text(text) => all.set_item(name, text),
                _ => Ok(()),
            }?;
        }
        Ok(all)
    }

    fn set_param(&self, py: Python<'_>, name: &str, value: Bound<'_, PyAny>) -> PyResult<()> {
        let value = match (value.cast::<PyBool>(), value.extract::<String>()) {
            (Ok(flag), _) => Parameter::Flag(flag.is_true()),
            (_, Ok(text)) => Parameter::Text(text),
            _ => Parameter::Float(value.extract()?),
        };
        let experiment = &mut *self.experiment()?;
        interruptibly(py, |cancel| experiment.set_parameter(name, value, cancel))
    }

    fn series<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let (experiment, all) = (self.experiment()?, PyDict::new(py));
        if let Some(curves) = experiment.curves() {
            all.set_item(
                "generation",
                array(
                    py,
                    Values::Integers(
                        curves.generations().iter().map(|&generation| generation as i64).collect(),
                    ),
                )?,
            )?;
            curves.series().try_for_each(|(name, values)| {
                all.set_item(name, values.to_vec().into_pyarray(py))
            })?;
        }
        Ok(all)
    }

    fn png<'py>(&self, py: Python<'py>, side: u32) -> PyResult<Bound<'py, PyBytes>> {
        Ok(PyBytes::new(py, &self.experiment()?.to_png(side).map_err(raised)?))
    }
}
