//! Files that the user has not named: quick saves, and drawings rescued on exit.

use std::env;
use std::path::{Path, PathBuf};

use crate::base::{Error, Result};
use crate::files::{LaterFile, WholeFile};
use crate::ui::live::Event;

/// The first of `stem.extension`, `stem-2.extension` and so on that no file has.
pub(crate) fn unused_name(stem: impl AsRef<Path>, extension: &str) -> PathBuf {
    let mut name = stem.as_ref().with_added_extension(extension);
    for number in 2.. {
        if name.symlink_metadata().is_err() {
            break;
        }
        let mut numbered = stem.as_ref().as_os_str().to_owned();
        numbered.push(format!("-{number}.{extension}"));
        name = numbered.into();
    }
    name
}

/// Writes each board into the user's state folder, or failing that the temporary one.
pub(in crate::ui::live) fn save(boards: &[(&str, LaterFile)]) -> Vec<Event> {
    let saved = boards.iter().map(|(stem, board)| {
        write(&state_folder(), stem, board).or_else(|_| write(&env::temp_dir(), stem, board))
    });
    let report = |saved: Result<PathBuf>| match saved {
        Ok(path) => Event::Notice(format!("Your unsaved work is kept in {}", path.display())),
        Err(error) => Event::Failed(error),
    };
    saved.map(report).collect()
}

fn state_folder() -> PathBuf {
    let variable = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let home = || env::home_dir().map(|home| home.join(".local/state"));
    variable("XDG_STATE_HOME")
        .or_else(|| variable("LOCALAPPDATA"))
        .or_else(home)
        .unwrap_or_else(env::temp_dir)
}

fn write(folder: &Path, stem: &str, board: &LaterFile) -> Result<PathBuf> {
    let folder = folder.join("rulelab");
    std::fs::create_dir_all(&folder).map_err(|cause| Error::io("create", &folder, cause))?;
    let path = unused_name(folder.join(stem), board.extension);
    let mut file = WholeFile::create(&path)?;
    (board.write)(&mut file)?;
    file.commit().map(|()| path)
}
