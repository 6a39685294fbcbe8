//! Joins what the files of a folder or an archive gave.

use crate::formats::read::{Error, Fault};
use crate::model::recording::is_set_aside;
use crate::model::{Document, Origin};
use crate::prelude::*;

/// What reading one file gave.
pub(super) type Outcome = Result<Vec<Document>, Error>;

/// Whether a search of a folder or an archive passes over a path by its names alone: `.git`, macOS's `._*` companions,
/// and recordings that a later one replaced.
pub fn is_ignored(path: &str) -> bool {
    path.split('/')
        .any(|name| name == ".git" || name.starts_with("._") || is_set_aside(name))
}

/// Takes each file's path and outcome, and returns the paths and documents of those that matter.
///
/// A file of no known format is passed over, and one bad file among good ones is only a warning.
pub(super) fn gather(
    folder: &str,
    outcomes: impl IntoIterator<Item = (String, Outcome)>,
) -> Result<Vec<(String, Vec<Document>)>, Error> {
    let mut documents = Vec::new();
    let mut counts = Vec::new();
    let mut unread = Vec::new();
    let mut not_ended = Vec::new();
    let mut failed = Vec::new();
    let mut first_error = None;
    let mut first_without_figures = None;
    for (path, outcome) in outcomes {
        if let Err(error) = &outcome {
            let mut origin = Origin::new(&error.file);
            origin.path.clone_from(&path);
            match error.fault {
                Fault::OnlyStatus {
                    has_ended: false, ..
                } => not_ended.push(origin.clone()),
                Fault::OnlyStatus {
                    has_failed: true, ..
                } => failed.push(origin.clone()),
                _ => {}
            }
            unread.push(origin);
        }
        match outcome {
            Ok(found) => {
                counts.push((path, found.len()));
                documents.extend(found);
            }
            Err(error) if matches!(error.fault, Fault::NoFigures(_)) => {
                first_without_figures.get_or_insert(error);
            }
            Err(error) if error.is_foreign() => {}
            Err(error) => {
                let mut document = stand_in(&error);
                document.origin.path.clone_from(&path);
                documents.push(document);
                counts.push((path, 1));
                first_error.get_or_insert(error);
            }
        }
    }
    if documents.iter().all(Document::is_empty) {
        let error = first_error.or(first_without_figures);
        return Err(error.unwrap_or_else(|| Error::new(folder, Fault::NothingInside)));
    }
    crate::assemble::mark_failed_tasks(&mut documents, &failed);
    let unread = crate::assemble::unread_parts(&documents, &unread, &not_ended);
    let mut documents = documents.into_iter();
    let mut by_file = Vec::new();
    for (path, count) in counts {
        by_file.push((path, documents.by_ref().take(count).collect()));
    }
    by_file.push((folder.to_owned(), unread));
    Ok(by_file)
}

/// A document that holds only the warning that a file could not be read.
pub(super) fn stand_in(error: &Error) -> Document {
    Document {
        cut_short: matches!(error.fault, Fault::CutShort(_)),
        ..Document::of_warning(&error.file, error.into())
    }
}
