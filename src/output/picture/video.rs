//! MP4 and WebM, through the user's `ffmpeg`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use crate::base::{Error, Result};
use crate::files::{has_extension, write_whole};
use crate::render::Image;

/// Browsers play only 4:2:0, which needs even sides, and some refuse a very small picture.
const FILTERS: &str =
    "pad='max(16,2*ceil(iw/2))':'max(16,2*ceil(ih/2))',scale=out_color_matrix=bt709,format=yuv420p";
const COLORS: &str = "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1";
const MP4: &str = "-c:v libx264 -crf 16 -preset fast -movflags +faststart -f mp4";
const WEBM: &str = "-c:v libvpx-vp9 -crf 22 -b:v 0 -deadline realtime -cpu-used 5 -f webm";

/// Dropped before it is finished, it leaves nothing behind.
pub(crate) struct Video {
    ffmpeg: Child,
    path: PathBuf,
    /// Holds the video so far, and what ffmpeg says.
    drafts: TempDir,
}

pub(crate) fn is_video(path: &Path) -> bool {
    has_extension(path, "mp4") || has_extension(path, "webm")
}

/// Fails unless there is an ffmpeg that can write this kind of file.
pub(crate) fn check_ffmpeg(path: &Path) -> Result<()> {
    let mut trial = Video::start(path, [1, 1], 10.0)?;
    trial.add(&Image { size: [1, 1], pixels: vec![[0; 4]] }).and_then(|()| trial.wait())
}

impl Video {
    /// An `fps` of 0 is as fast as a usual screen.
    pub fn start(path: &Path, [width, height]: [u32; 2], fps: f64) -> Result<Video> {
        let failed = |cause| Error::io("write", path, cause);
        let folder = std::path::absolute(path).map_err(failed)?.with_file_name("");
        let drafts =
            tempfile::Builder::new().prefix(".rulelab-").tempdir_in(folder).map_err(failed)?;
        let fps = if fps > 0.0 { fps.clamp(0.01, 120.0) } else { 60.0 };
        let codec = if has_extension(path, "webm") { WEBM } else { MP4 };
        let arguments = format!(
            "-v error -f rawvideo -pix_fmt rgba -s {width}x{height} -r {fps} -i - -vf {FILTERS} {COLORS} {codec}"
        );
        let mut command = Command::new("ffmpeg");
        command.args(arguments.split(' ')).arg(drafts.path().join("video"));
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(File::create(drafts.path().join("log")).map_err(failed)?);
        // Ctrl-C is for the run, whose last frames ffmpeg must still take.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let ffmpeg = command.spawn().map_err(|cause| {
            Error::io(
                "write",
                path,
                format!("video needs the program `ffmpeg`, which did not start: {cause}"),
            )
            .help("install ffmpeg and put it on your PATH, or write a .gif")
        })?;
        Ok(Video { ffmpeg, path: path.to_owned(), drafts })
    }

    pub fn add(&mut self, frame: &Image) -> Result<()> {
        let written = self
            .ffmpeg
            .stdin
            .iter()
            .try_for_each(|mut pipe| pipe.write_all(frame.pixels.as_flattened()));
        written.or_else(|cause| self.wait().and(Err(Error::io("write", &self.path, cause))))
    }

    pub fn finish(mut self) -> Result<()> {
        self.wait()?;
        write_whole(&self.path, |file| {
            io::copy(&mut File::open(self.drafts.path().join("video"))?, file).map(drop)
        })
    }

    fn wait(&mut self) -> Result<()> {
        let status = self.ffmpeg.wait().map_err(|cause| Error::io("write", &self.path, cause))?;
        if status.success() {
            return Ok(());
        }
        let log = fs::read_to_string(self.drafts.path().join("log")).unwrap_or_default();
        let cause = log.lines().next().map_or(status.to_string(), str::to_owned);
        Err(Error::io("write", &self.path, format!("ffmpeg failed: {cause}"))
            .help("it needs libx264 for .mp4, and libvpx for .webm"))
    }
}

impl Drop for Video {
    fn drop(&mut self) {
        drop(self.ffmpeg.kill().and_then(|()| self.ffmpeg.wait()));
    }
}
