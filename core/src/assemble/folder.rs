//! The folders that workflow managers make for each job of a restarted run.

use crate::formats::read::archive_stem;
use crate::prelude::*;

/// The folder that ties a file to a segment.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Folder {
    /// The path that leads to it, which tells experiments apart.
    pub experiment: String,
    pub job: JobFolder,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum JobFolder {
    /// payu's `outputNNN`, which may have been packed, or `payu_jobs/N`.
    Numbered(u32),
    /// Cylc's `job/CYCLE/TASK/SUBMISSION`. The length comes first so that cycle 10 follows cycle 9.
    Cycle(usize, String),
}

impl Folder {
    /// The innermost such folder in a file's path.
    pub(crate) fn of(path: &str) -> Option<Self> {
        let mut names: Vec<_> = path.split('/').collect();
        names.pop();
        let number = |digits: &str| {
            digits
                .bytes()
                .all(|byte| byte.is_ascii_digit())
                .then(|| digits.parse().ok())?
        };
        (0..names.len()).rev().find_map(|at| {
            let job = match names[at..] {
                ["payu_jobs", run, ..] => JobFolder::Numbered(number(run)?),
                ["job", cycle, _, submission, ..]
                    if submission == "NN"
                        || submission.len() == 2 && number(submission).is_some() =>
                {
                    JobFolder::Cycle(cycle.len(), cycle.to_owned())
                }
                [name, ..] => JobFolder::Numbered(number(
                    archive_stem(name)
                        .unwrap_or(name)
                        .strip_prefix("output")
                        .filter(|rest| rest.len() >= 3)?,
                )?),
                [] => return None,
            };
            Some(Self {
                experiment: names[..at].join("/"),
                job,
            })
        })
    }

    pub(crate) fn name(&self) -> String {
        let own = match &self.job {
            JobFolder::Numbered(number) => format!("output{number:03}"),
            JobFolder::Cycle(_, cycle) => cycle.clone(),
        };
        if self.experiment.is_empty() {
            own
        } else {
            format!("{}/{own}", self.experiment)
        }
    }
}

/// For a file in Cylc's `job/CYCLE/TASK/SUBMISSION`, the path of its task and the number of its submission.
pub(super) fn submission(path: &str) -> Option<(&str, u32)> {
    let (task, number) = path.rsplit_once('/')?.0.rsplit_once('/')?;
    number
        .parse()
        .ok()
        .filter(|_| task.rsplit('/').nth(2) == Some("job"))
        .map(|number| (task, number))
}
