//! The folders that workflow managers make for each job of a restarted run.

use super::{JobFolders, SPECS};
use crate::model::Origin;
use crate::prelude::*;

/// The folder that ties a file to a segment.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Folder {
    /// The path that leads to it, which tells experiments apart.
    pub experiment: String,
    pub job: JobFolder,
}

/// One job's folder. They sort in the order of their jobs.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct JobFolder {
    order: Order,
    name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Order {
    Number(u32),
    /// Shorter names come first, so that `10` follows `9`.
    NameLength(usize),
}

impl JobFolder {
    /// The folder of a job whose number selects it.
    pub(super) fn numbered(number: u32, name: String) -> Self {
        Self {
            order: Order::Number(number),
            name,
        }
    }

    /// The folder of a job that is selected by its position.
    pub(super) fn named(name: &str) -> Self {
        Self {
            order: Order::NameLength(name.len()),
            name: name.to_owned(),
        }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn number(&self) -> Option<u32> {
        match self.order {
            Order::Number(number) => Some(number),
            Order::NameLength(_) => None,
        }
    }
}

fn managers() -> impl Iterator<Item = JobFolders> {
    SPECS.iter().filter_map(|spec| spec.job_folders)
}

impl Folder {
    /// The innermost such folder in a file's path.
    pub(crate) fn of(path: &str) -> Option<Self> {
        let mut names: Vec<_> = path.split('/').collect();
        names.pop();
        (0..names.len()).rev().find_map(|at| {
            let job = managers().find_map(|manager| (manager.job)(&names[at..]))?;
            // A job's folder may have been packed into an archive of its own name.
            let is_same =
                |outer| managers().any(|manager| (manager.job)(outer).as_ref() == Some(&job));
            let is_packed = at > 0 && is_same(&names[at - 1..]);
            Some(Self {
                experiment: names[..at - usize::from(is_packed)].join("/"),
                job,
            })
        })
    }

    /// The job's folder that goes with a file, if that lies in a task's working folder.
    pub(crate) fn of_working_file(path: &str) -> Option<Self> {
        Self::of(&managers().find_map(|manager| (manager.among_logs)(path))?)
    }

    /// How many of these nested folders make up a job's folder, if one begins with the first.
    #[cfg(feature = "std")]
    pub(crate) fn depth(folders: &[&str]) -> Option<usize> {
        let is_job = |folders| managers().any(|manager| (manager.job)(folders).is_some());
        if !is_job(folders) {
            return None;
        }
        (1..=folders.len()).find(|&depth| is_job(&folders[..depth]))
    }

    /// Where a bundle lies now may tell the segment of a path in it, as it would for the file itself.
    pub(crate) fn inherit(stored: &mut Origin, bundle: &str) {
        if Self::of(&stored.path).is_none()
            && Self::of(bundle).is_some()
            && let Some(slash) = bundle.rfind('/')
        {
            stored.path.insert_str(0, &bundle[..=slash]);
            stored.inherited_bytes = slash + 1;
            stored.bundle = None;
        }
    }

    #[cfg(feature = "std")]
    pub(crate) fn name(&self) -> String {
        if self.experiment.is_empty() {
            self.job.name.clone()
        } else {
            format!("{}/{}", self.experiment, self.job.name)
        }
    }
}

/// One attempt at one of the tasks in a job's folder.
pub(crate) struct Attempt<'a> {
    /// The task's name.
    pub task: &'a str,
    /// Later attempts have greater numbers.
    pub number: u32,
}

/// The attempt whose folder holds a file.
pub(crate) fn attempt_folder(path: &str) -> Option<Attempt<'_>> {
    managers().find_map(|manager| (manager.attempt)(path))
}

/// A folder's name as a number, if it is all digits.
pub(super) fn number(name: &str) -> Option<u32> {
    if name.bytes().all(|byte| byte.is_ascii_digit()) {
        name.parse().ok()
    } else {
        None
    }
}
