//! A haul's `index.html`: one page that holds its own style, code and data.

use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::Report;
use super::haul::Part;
use crate::base::Result;
use crate::files::write_whole;
use crate::sweep::{STYLE, data_element, shell_line, text_of};

pub(super) const PAGE: &str = "index.html";

pub(super) fn write(
    folder: &Path,
    report: &Report,
    parts: &[Part],
    gaps: Option<&str>,
) -> Result<PathBuf> {
    let (about, census) = (&parts[0].about, &report.census);
    let soup = |number| shell_line(&[text_of(&report.soup(number))]);
    let objects = census.objects.ranked().map(|(code, found)| {
        let portrait = parts.iter().find_map(|part| part.portraits.get(code));
        json!({"code": code, "name": report.names.get(code), "count": found.count, "soup": soup(found.soup), "portrait": portrait})
    });
    let haul = json!({
        "rule": about.rule,
        "symmetry": parts[0].definition.get("symmetry"),
        "command": about.command,
        "colors": about.colors,
        "rowOffset": about.row_offset,
        "soups": census.soups,
        "total": report.total(),
        "gaps": gaps,
        "longLived": Vec::from_iter(census.longest.iter().map(|&(lifespan, number)| json!([lifespan, soup(number)]))),
        "objects": Vec::from_iter(objects),
    });
    let path = folder.join(PAGE);
    write_whole(&path, |page| {
        page.write_all(include_str!("page.html").replace("/* style.css */", STYLE).as_bytes())?;
        let scripts = [include_str!("portraits.js"), include_str!("finds.js")].join("\n");
        writeln!(
            page,
            "{}\n<script>\n\"use strict\";\n{scripts}</script>",
            data_element("haul", &haul)
        )
    })?;
    Ok(path)
}
