//! Where an installed Golly keeps its files.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// Those of its folders of rules that exist, the user's own first.
pub(crate) fn rule_folders() -> &'static [PathBuf] {
    static FOLDERS: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
        homes().map(|home| home.join("Rules")).filter(|folder| folder.is_dir()).collect()
    });
    &FOLDERS
}

pub(crate) fn owns(file: &Path) -> bool {
    rule_folders().iter().any(|folder| file.starts_with(folder))
}

fn homes() -> impl Iterator<Item = PathBuf> {
    let named = std::env::var_os("GOLLY_DIR").map(PathBuf::from);
    let own = [".golly", "Library/Application Support/Golly", "AppData/Roaming/Golly"];
    let own = own.into_iter().filter_map(|folder| Some(std::env::home_dir()?.join(folder)));
    let usual = own.chain(
        ["/usr/local/share/golly", "/usr/share/golly", "/Applications/Golly"].map(PathBuf::from),
    );
    let is_named = named.is_some();
    named.into_iter().chain(usual.filter(move |_| !is_named))
}

pub(super) fn pattern_folders() -> impl Iterator<Item = PathBuf> {
    homes().map(|home| home.join("Patterns")).filter(|folder| folder.is_dir())
}
