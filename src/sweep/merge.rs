//! Reads the files of several shards as one series of records, in the order of the jobs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::Shard;
use super::record::{FORMAT, Record};
use crate::base::{Error, Result};

/// What the buffers of all files take together, and the least that one gets.
const BUFFERS: usize = 1 << 20;
const SMALLEST_BUFFER: usize = 4096;

/// Calls `visit` with each record and its line. A job that is in several files comes once, and a
/// last line that is still being written is left out.
pub(super) fn merge(
    files: &[(Shard, PathBuf)],
    runs: u64,
    mut visit: impl FnMut(&Record, &[u8]) -> Result<()>,
) -> Result<()> {
    let mut readers: Vec<_> =
        files.iter().map(|(_, path)| Reader::new(path, files.len())).collect();
    let mut queue = BinaryHeap::new();
    for (index, reader) in readers.iter_mut().enumerate() {
        queue.extend(reader.advance(runs)?.map(|job| Reverse((job, index))));
    }
    let mut last = None;
    while let Some(Reverse((job, index))) = queue.pop() {
        let reader = &mut readers[index];
        if last.replace(job) != Some(job) {
            visit(&reader.record, &reader.line)?;
        }
        queue.extend(reader.advance(runs)?.map(|job| Reverse((job, index))));
    }
    Ok(())
}

pub(super) struct Reader<'a> {
    source: BufReader<Reopening<'a>>,
    lines_read: usize,
    line: Vec<u8>,
    pub record: Record,
}

impl<'a> Reader<'a> {
    /// One of this many that are read side by side.
    pub fn new(path: &'a Path, files: usize) -> Self {
        let capacity = (BUFFERS / files).max(SMALLEST_BUFFER);
        let source = BufReader::with_capacity(capacity, Reopening { path, position: 0 });
        Reader { source, lines_read: 0, line: Vec::new(), record: Record::default() }
    }

    /// Moves to the next record, and returns its job.
    pub fn advance(&mut self, runs: u64) -> Result<Option<u64>> {
        let path = self.source.get_ref().path;
        self.line.clear();
        self.source
            .read_until(b'\n', &mut self.line)
            .map_err(|cause| Error::io("read", path, cause))?;
        if !self.line.ends_with(b"\n") {
            return Ok(None);
        }
        self.lines_read += 1;
        let fault = |cause: String| {
            Error::new(cause)
                .at_line("", self.lines_read)
                .in_file(path)
                .help("running that shard again mends it")
        };
        let record: Record = serde_json::from_slice(&self.line)
            .map_err(|cause| fault(format!("this line is not a sweep's record: {cause}")))?;
        if record.format > FORMAT {
            return Err(fault("this record was made by a newer release of rulelab".into()));
        }
        if record.job >= runs || self.lines_read > 1 && record.job <= self.record.job {
            return Err(fault(format!("job {} is out of place here", record.job)));
        }
        self.record = record;
        Ok(Some(self.record.job))
    }
}

/// A file that is open only during a read: there may be more shards than a process may have files.
struct Reopening<'a> {
    path: &'a Path,
    position: u64,
}

impl Read for Reopening<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = File::open(self.path)?;
        file.seek(SeekFrom::Start(self.position))?;
        file.read(buffer).inspect(|&count| self.position += count as u64)
    }
}
