//! `index.html`: one page that holds its own style, code and data, and needs no network.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::folder::THUMBNAILS;
use super::manifest::{Manifest, NO_THUMBNAILS};
use super::record::Record;
use super::report::Summary;
use crate::base::{Error, Result};
use crate::files::{WholeFile, write_whole};

/// Up to this many thumbnails are inside the page. More go into scripts beside it, which it loads
/// as they are shown: unlike `fetch`, a script works on a page that is opened from disk.
const INLINE_THUMBNAILS: u64 = 2048;
const THUMBNAILS_PER_SCRIPT: usize = 256;

const PAGE: &str = include_str!("page.html");
pub(crate) const STYLE: &str = include_str!("style.css");
const SCRIPTS: [&str; 8] = [
    include_str!("data.js"),
    include_str!("view.js"),
    include_str!("filters.js"),
    include_str!("cards.js"),
    include_str!("axes.js"),
    include_str!("lines.js"),
    include_str!("plot.js"),
    include_str!("main.js"),
];

/// Written run by run, so that its size costs no memory.
pub(super) struct Gallery<'a> {
    page: WholeFile,
    varied: &'a [String],
    summary: &'a Summary,
    rows: usize,
    has_pictures: bool,
    /// Where the scripts of thumbnails go, unless they are inline.
    thumbnail_folder: Option<PathBuf>,
    thumbnails: Vec<Option<String>>,
}

impl<'a> Gallery<'a> {
    pub fn create(folder: &Path, manifest: &'a Manifest, summary: &'a Summary) -> Result<Self> {
        let has_pictures = !manifest.definition.contains_key(NO_THUMBNAILS);
        let thumbnail_folder =
            (has_pictures && summary.found > INLINE_THUMBNAILS).then(|| folder.join(THUMBNAILS));
        if let Some(folder) = &thumbnail_folder {
            fs::create_dir_all(folder).map_err(|cause| Error::io("create", folder, cause))?;
        }
        let about = json!({
            "title": manifest.title,
            "command": manifest.command_start(),
            "runs": summary.runs,
            "gaps": summary.gaps(),
            "variesRule": manifest.varies_rule,
            "varied": manifest.varied,
            "measures": Record::MEASURES,
            "series": summary.series,
            "means": summary.means,
            "finds": Vec::from_iter(summary.find_names()),
            "logarithmic": manifest.logarithmic,
            "hasPictures": has_pictures,
            "thumbnails": thumbnail_folder.as_ref().map(|_| json!([THUMBNAILS, THUMBNAILS_PER_SCRIPT])),
        });
        let mut gallery = Gallery {
            page: WholeFile::create(&summary.gallery)?,
            varied: &manifest.varied,
            summary,
            rows: 0,
            has_pictures,
            thumbnail_folder,
            thumbnails: Vec::new(),
        };
        gallery.write(|page| {
            page.write_all(PAGE.replace("/* style.css */", STYLE).as_bytes())?;
            writeln!(page, "{}", data_element("about", &about))?;
            write!(page, "{}[", data_tag("rows"))
        })?;
        Ok(gallery)
    }

    /// The columns are those that `data.js` lists.
    pub fn add(&mut self, record: &Record, command_end: &str) -> Result<()> {
        // A seed may have more digits than JavaScript's numbers.
        let facts = [record.job.into(), record.rule.clone().into(), record.seed.to_string().into()];
        let row: Value = (facts.into_iter())
            .chain([record.outcome().into(), command_end.into()])
            .chain(Record::pick(&record.vary, self.varied))
            .chain(record.measures())
            .chain(Record::pick(&record.series, &self.summary.series))
            .chain(Record::pick(&record.means, &self.summary.means))
            .chain(self.summary.finds(record))
            .chain(record.error.clone().map(Value::from))
            .collect();
        let separator = if self.rows == 0 { "" } else { "," };
        self.write(|page| write!(page, "{separator}\n{}", inert(&row)))?;
        self.rows += 1;
        self.thumbnails.extend(self.has_pictures.then(|| record.thumbnail.clone()));
        if self.thumbnails.len() == THUMBNAILS_PER_SCRIPT {
            self.put_thumbnails_aside()?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        self.put_thumbnails_aside()?;
        let thumbnails = inert(&json!(self.thumbnails));
        self.write(|page| {
            writeln!(page, "]</script>\n{}{thumbnails}</script>", data_tag("pictures"))?;
            writeln!(page, "<script>\n\"use strict\";\n{}</script>", SCRIPTS.join("\n"))
        })?;
        self.page.commit()
    }

    fn put_thumbnails_aside(&mut self) -> Result<()> {
        let Some(folder) = self.thumbnail_folder.as_ref().filter(|_| !self.thumbnails.is_empty())
        else {
            return Ok(());
        };
        let number = (self.rows - 1) / THUMBNAILS_PER_SCRIPT;
        let thumbnails = Value::from(std::mem::take(&mut self.thumbnails));
        write_whole(&folder.join(format!("{number}.js")), |script| {
            writeln!(script, "thumbnailsArrived({number}, {thumbnails});")
        })
    }

    fn write(&mut self, write: impl FnOnce(&mut WholeFile) -> io::Result<()>) -> Result<()> {
        write(&mut self.page).map_err(|cause| self.page.error(cause))
    }
}

pub(crate) fn data_element(id: &str, value: &Value) -> String {
    format!("{}{}</script>", data_tag(id), inert(value))
}

fn data_tag(id: &str) -> String {
    format!("<script type=\"application/json\" id=\"{id}\">")
}

/// JSON in which no text can end the element around it.
fn inert(value: &Value) -> String {
    value.to_string().replace('<', "\\u003c")
}
