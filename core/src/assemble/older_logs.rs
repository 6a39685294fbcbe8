//! Leaves out the tables that the recording beside them found to be older than its job.

use super::duplicates::TableKey;
use super::places::{directory, upward};
use crate::model::warning::AssemblingWarning;
use crate::model::{Document, Warning};
use crate::prelude::*;

pub(super) fn leave_out(documents: &mut [Document]) {
    for (index, last_line) in older_parts(documents) {
        let document = &mut documents[index];
        document.drop_up_to(last_line);
        let warning = AssemblingWarning::OlderThanJob {
            file: document.origin.source.clone(),
            is_whole_file: document.is_empty(),
        };
        document.warnings.push(Warning::Assembling(warning));
    }
}

/// Each file that has such tables, with the last line of the last of them.
fn older_parts(documents: &[Document]) -> BTreeMap<usize, u64> {
    let is_loose = |document: &Document| {
        document.origin.recorded_by.is_none() && document.origin.bundle.is_none()
    };
    let loose = || (0..documents.len()).filter(|&index| is_loose(&documents[index]));
    let by_path: BTreeMap<_, _> = loose()
        .map(|index| (documents[index].origin.path.as_str(), &documents[index]))
        .collect();

    // A copy of an older table is as old, so each is known by its content and the folders in which it is meant.
    let mut older = BTreeSet::new();
    for origin in documents.iter().map(|document| &document.origin) {
        let beside = directory(origin.bundle.as_ref().unwrap_or(&origin.path));
        for log in &origin.older_logs {
            // A recording lies in its job's working folder, or below it.
            let in_folder = |folder| by_path.get(format!("{folder}{}", log.name).as_str());
            let Some(found) = upward(beside).find_map(in_folder) else {
                continue;
            };
            for table in &found.content.profiles {
                if table.last_line() <= Some(log.last_line.unwrap_or(u64::MAX)) {
                    let folders = upward(beside).chain([directory(&found.origin.path)]);
                    older.extend(folders.map(|folder| (folder, TableKey::of(table))));
                }
            }
        }
    }

    // What is old to one job is the own table of the job before it.
    for document in documents
        .iter()
        .filter(|each| each.origin.recorded_by.is_some())
    {
        if let Some(bundle) = &document.origin.bundle {
            for table in &document.content.profiles {
                older.remove(&(directory(bundle), TableKey::of(table)));
            }
        }
    }

    let mut parts = BTreeMap::new();
    for index in loose() {
        let folder = directory(&documents[index].origin.path);
        for table in &documents[index].content.profiles {
            if older.contains(&(folder, TableKey::of(table))) {
                parts.insert(index, table.last_line().unwrap_or(u64::MAX));
            }
        }
    }
    parts
}
