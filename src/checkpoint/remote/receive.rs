//! Saving the records that another machine prints, as they arrive.

use std::io::{BufRead, BufReader, Read};

use crate::checkpoint::error::CheckpointError;
use crate::checkpoint::folder::Folder;
use crate::checkpoint::format::{Header, RecordFormat};
use crate::checkpoint::store::lines::MAX_LINE;
use crate::checkpoint::store::listing::Listing;
use crate::checkpoint::store::reader::check_header;
use crate::checkpoint::store::record_file::RecordFile;
use crate::checkpoint::store::writer::Outlet;
use crate::method::job::Job;
use crate::{Error, Subject};

impl Folder<'_> {
    /// Saves the sound lines of `input` in a new file. No other line can spoil the folder.
    pub fn receive(&self, subject: &Subject, input: impl Read) -> Result<(), Error> {
        let job = Job::new(subject, true);
        let format = RecordFormat::new(subject);
        let mut input = BufReader::new(input);
        let mut first_header = None;
        let mut file = None;
        let mut unsaved = String::new();
        loop {
            let mut bytes = Vec::new();
            let read = (&mut input).take(MAX_LINE as u64).read_until(b'\n', &mut bytes);
            let line = str::from_utf8(&bytes).unwrap_or_default().trim_ascii();
            let header = Header::parse(line).ok();
            let header = header.filter(|header| check_header(self.path, header, &job).is_ok());
            let is_record = format.parse(line).is_ok_and(|record| record.unit < job.units());
            if first_header.is_none() {
                first_header = header;
            } else if is_record || header.is_some() {
                unsaved.extend([line, "\n"]);
            }
            // The next read may wait for minutes. A run that fails at its start leaves no file.
            let may_wait = !input.buffer().contains(&b'\n');
            if let Some(header) = first_header.as_ref().filter(|_| may_wait && !unsaved.is_empty())
            {
                let file = match &mut file {
                    Some(file) => file,
                    None => {
                        let known = Listing::default();
                        file.insert(RecordFile::create(self.path, header, &known, self.warn)?.0)
                    }
                };
                file.save(&std::mem::take(&mut unsaved), false)?;
            }
            if read.map_err(CheckpointError::Input)? == 0 {
                return Ok(());
            }
        }
    }
}
