//! What a run leaves behind: the board, a picture, an animation and a table.

mod header;
mod saved;
mod table;

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter};
use std::path::{Path, PathBuf};

use crate::base::{Count, Error, Rect, Result};
use crate::experiment::Experiment;
use crate::files::{WholeFile, check_writable, has_extension, read_back, spool, write_whole};
use crate::pattern::Format;
use crate::render::{Gif, Image, MAX_PICTURE_SIDE, picture};
use table::Table;

/// The longest side of a GIF, in pixels.
const MAX_GIF_SIDE: u32 = 2048;
const MAX_GIF_FRAMES: u64 = 1_000_000;
const MAX_CSV_ROWS: u64 = 1_000_000_000;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Board { format: Format, gzipped: bool },
    Png,
    Gif,
    Csv,
    Saved,
}

impl Kind {
    fn of(path: &Path) -> Result<Kind> {
        let others =
            [("png", Kind::Png), ("gif", Kind::Gif), ("csv", Kind::Csv), ("toml", Kind::Saved)];
        let other = others.into_iter().find(|(extension, _)| has_extension(path, extension));
        let board = Format::of_path(path).map(|(format, gzipped)| Kind::Board { format, gzipped });
        board.or(other.map(|(_, kind)| kind)).ok_or_else(|| {
            Error::io("write", path, "its extension names no format")
                .help("use .rle, .cells or .mc (each also with .gz), .png, .gif, .csv or .toml")
        })
    }
}

/// Fails now if `path` names no format, cannot be written, or is a config that someone wrote.
pub(crate) fn check_output(path: &Path) -> Result<()> {
    if Kind::of(path)? == Kind::Saved && is_written_by_hand(path) {
        let error = Error::io("write", path, "it exists, and is not a saved experiment");
        return Err(error.help("choose another name, or remove the file first"));
    }
    check_writable(path)
}

fn is_written_by_hand(path: &Path) -> bool {
    let is_saved = |file| {
        let mut lines = BufReader::new(file).split(b'\n').map_while(io::Result::ok);
        lines.any(|line| line.trim_ascii() == b"[saved]")
    };
    path.metadata().is_ok_and(|about| about.is_file() && about.len() > 0)
        && !File::open(path).is_ok_and(is_saved)
}

/// The files that one run writes. None is touched until [`finish`](Self::finish).
pub(crate) struct Outputs(Vec<(PathBuf, Output)>);

enum Output {
    Board { format: Format, gzipped: bool },
    Png,
    Saved,
    Gif { frames: Option<Gif<BufWriter<File>>>, latest: Option<Count> },
    Csv(Table),
}

impl Outputs {
    pub fn new(paths: &[impl AsRef<Path>], experiment: &Experiment) -> Result<Outputs> {
        let open = |path: &Path| {
            let output = match Kind::of(path)? {
                Kind::Board { format: Format::Plaintext, .. }
                    if experiment.universe.rule().states() > 2 =>
                {
                    let error = Error::io("write", path, "plaintext holds only two states");
                    return Err(error.help("write .rle or .mc for this rule"));
                }
                Kind::Board { format, gzipped } => Output::Board { format, gzipped },
                Kind::Png => Output::Png,
                Kind::Saved => Output::Saved,
                Kind::Gif => Output::Gif { frames: None, latest: None },
                Kind::Csv => {
                    let rows = spool(path).map_err(|cause| Error::io("write", path, cause))?;
                    Output::Csv(Table::new(rows))
                }
            };
            Ok((path.to_owned(), output))
        };
        paths.iter().map(|path| open(path.as_ref())).collect::<Result<_>>().map(Outputs)
    }

    /// The most frames or rows that these files can take; `None` if none follows the run.
    pub fn max_samples(&self) -> Option<u64> {
        let limit = |(_, output): &(_, Output)| match output {
            Output::Gif { .. } => Some(MAX_GIF_FRAMES),
            Output::Csv(_) => Some(MAX_CSV_ROWS),
            _ => None,
        };
        self.0.iter().filter_map(limit).min()
    }

    /// Adds the present generation to each GIF and CSV. None gets a generation twice.
    pub fn sample(&mut self, experiment: &Experiment) -> Result<()> {
        for (path, output) in &mut self.0 {
            output.sample(path, experiment).map_err(|cause| Error::io("write", path, cause))?;
        }
        Ok(())
    }

    /// Writes every file, with the present generation as the last. One that fails does not cost
    /// the others.
    pub fn finish(self, experiment: &Experiment) -> Result<()> {
        let tell = |notice| (experiment.print)(&format!("note: {notice}"));
        self.finish_telling(experiment, experiment.is_half_edited(), &tell)
    }

    fn finish_telling(
        self,
        experiment: &Experiment,
        is_half_edited: bool,
        tell: &dyn Fn(String),
    ) -> Result<()> {
        let results: Vec<_> = self
            .0
            .into_iter()
            .map(|(path, output)| output.finish(path, experiment, is_half_edited, tell))
            .collect();
        results.into_iter().collect()
    }
}

impl Output {
    fn sample(&mut self, path: &Path, experiment: &Experiment) -> io::Result<()> {
        match self {
            Output::Gif { frames, latest }
                if latest.as_ref() != Some(experiment.universe.generation()) =>
            {
                let frame = experiment.picture(experiment.first_view, MAX_GIF_SIDE);
                match frames {
                    Some(frames) => frames.add(&frame)?,
                    None => {
                        *frames = Some(Gif::new(spool(path)?, &frame, experiment.config.fps())?)
                    }
                }
                *latest = Some(experiment.universe.generation().clone());
            }
            Output::Csv(table) => table.sample(experiment)?,
            _ => {}
        }
        Ok(())
    }

    fn finish(
        mut self,
        mut path: PathBuf,
        experiment: &Experiment,
        is_half_edited: bool,
        tell: &dyn Fn(String),
    ) -> Result<()> {
        match self {
            Output::Gif { frames: Some(_), .. } | Output::Csv(_) if is_half_edited => {}
            _ if is_half_edited => {
                let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
                path.set_file_name(format!("half-edited-{name}"));
                tell(format!(
                    "a hook failed while it was changing cells, so {} is written in place of {name}",
                    path.display()
                ));
                self.sample(&path, experiment).map_err(|cause| Error::io("write", &path, cause))?;
            }
            _ => {
                self.sample(&path, experiment).map_err(|cause| Error::io("write", &path, cause))?
            }
        }
        let path = &path;
        match self {
            Output::Saved => experiment.save(path),
            Output::Board { format, gzipped } => {
                let (pattern, notice) = experiment.pattern_for(path, format)?;
                let mut file = WholeFile::create(path)?;
                let written = if gzipped {
                    pattern.write_gzipped(format, &mut file)
                } else {
                    pattern.write(format, &mut file)
                };
                written.map_err(|error| error.in_file(path))?;
                file.commit().map(|()| notice.into_iter().for_each(tell))
            }
            Output::Png => {
                let image = experiment.picture(experiment.pictured_area(), MAX_PICTURE_SIDE);
                write_whole(path, |file| image.write_png(file))
            }
            Output::Gif { frames, .. } => write_whole(path, |file| {
                let frames = frames.ok_or(io::ErrorKind::UnexpectedEof)?.finish()?;
                io::copy(&mut read_back(frames)?, file).map(drop)
            }),
            Output::Csv(table) => write_whole(path, |file| table.write(experiment, file)),
        }
    }
}

impl Experiment {
    /// Writes the present board, whole or not at all, in the format that the extension names:
    /// `.rle`, `.cells` or `.mc` (each also with `.gz`), `.png`, or `.toml` for a config that
    /// continues from here.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        Outputs::new(&[path], self)?.finish(self)
    }

    /// The same for a board that the user is looking at, with any notice going to `tell`.
    pub(crate) fn write_telling(&self, path: &Path, tell: &dyn Fn(String)) -> Result<()> {
        Outputs::new(&[path], self)?.finish_telling(self, false, tell)
    }

    fn picture(&self, rect: Rect, max_side: u32) -> Image {
        let sample = |view, samples: &mut _| self.universe.sample(view, samples);
        picture(rect, self.config.cell_size(), max_side, &self.palette, self.lattice(), sample)
    }

    /// The whole of each finite side, and as much of an infinite one as has cells.
    fn pictured_area(&self) -> Rect {
        let grid = self.universe.grid();
        let Some(cells) = grid.dims().is_none().then(|| self.universe.bbox()).flatten() else {
            return self.area;
        };
        let (x, width) = grid.width().map_or((cells.x, cells.width), |width| (0, width));
        let (y, height) = grid.height().map_or((cells.y, cells.height), |height| (0, height));
        Rect::new(x, y, width, height)
    }
}
