//! An archive's members, read as the files of the folder that it was made from would be.

use std::io::Read;
use std::path::{Component, Path, PathBuf};

use super::gather::{Outcome, gather, is_ignored};
use super::links::{self, Link};
use super::stream::{Stream, rename};
use crate::formats::Folder;
use crate::formats::read::Error;
use crate::prelude::*;

/// Linux's own limits, from path_resolution(7).
const MOST_LINKS_FOLLOWED: usize = 40;
pub(super) const LONGEST_LINK: usize = 4096;

#[derive(Clone)]
struct Member {
    /// The name that it is read under.
    name: PathBuf,
    outcome: Outcome,
    parsed_bytes: u64,
}

/// An archive's members by their paths. A later one replaces its namesake.
pub(super) struct Contents<'a> {
    stream: Stream<'a>,
    /// Whether a member's source begins with the archive's.
    is_one_of_several: bool,
    files: BTreeMap<PathBuf, Member>,
    /// The text of each symbolic link.
    links: BTreeMap<PathBuf, PathBuf>,
    folders: BTreeSet<PathBuf>,
}

impl<'a> Contents<'a> {
    pub(super) fn new(stream: Stream<'a>) -> Self {
        Self {
            stream,
            is_one_of_several: stream.level > 1
                || stream.source != stream.path
                || Folder::of(&format!("{}/", stream.path)).is_some(),
            files: BTreeMap::new(),
            links: BTreeMap::new(),
            folders: BTreeSet::new(),
        }
    }

    pub(super) fn add_folder(&mut self, name: PathBuf) {
        self.folders.insert(name);
    }

    pub(super) fn add_symbolic_link(&mut self, name: PathBuf, target: &[u8]) {
        self.files.remove(&name);
        let text = String::from_utf8_lossy(target).into_owned();
        self.links.insert(name, text.into());
    }

    pub(super) fn add_hard_link(&mut self, name: PathBuf, target: &[u8]) {
        if let Some(member) = self.copy(&member_path(target), &name) {
            self.insert(name, member);
        }
    }

    /// One that is to be ignored is read too, since a later link may lead to it.
    pub(super) fn add_file(&mut self, name: PathBuf, input: &mut dyn Read) {
        let member = self.parse(&name, input);
        self.insert(name, member);
    }

    fn insert(&mut self, name: PathBuf, member: Member) {
        self.links.remove(&name);
        self.files.insert(name, member);
    }

    /// What all the members hold. `cut` says why the rest of the archive could not be read.
    pub(super) fn finish(self, cut: Option<Error>) -> Outcome {
        let stream = self.stream;
        let cut = cut.map(|error| (stream.path.to_owned(), Err(error)));
        let by_file = gather(stream.source, cut.into_iter().chain(self.into_outcomes()))?;
        Ok(by_file.into_iter().flat_map(|(_, found)| found).collect())
    }

    fn parse(&self, name: &Path, input: &mut dyn Read) -> Member {
        let before = self.stream.sizes.parsed();
        let member = Stream {
            source: &self.source(name),
            path: &self.path(name),
            level: self.stream.level + 1,
            ..self.stream
        };
        Member {
            name: name.to_owned(),
            outcome: member.open(input),
            parsed_bytes: self.stream.sizes.parsed() - before,
        }
    }

    fn copy(&self, original: &Path, name: &Path) -> Option<Member> {
        let mut copy = self.files.get(original)?.clone();
        // A copy counts toward the limit on expansion as if it had been in the archive.
        if copy.outcome.is_ok() {
            self.stream.sizes.add_parsed(copy.parsed_bytes);
        }
        self.rename(&mut copy, name);
        Some(copy)
    }

    fn rename(&self, member: &mut Member, name: &Path) {
        let (old_source, source) = (self.source(&member.name), self.source(name));
        let (old_path, path) = (self.path(&member.name), self.path(name));
        name.clone_into(&mut member.name);
        let documents = match &mut member.outcome {
            Ok(documents) => documents,
            Err(error) => {
                rename(&mut error.file, &old_source, &source);
                return;
            }
        };
        for origin in documents.iter_mut().map(|document| &mut document.origin) {
            if rename(&mut origin.path, &old_path, &path) {
                rename(&mut origin.source, &old_source, &source);
            } else {
                Folder::inherit(origin, &path);
            }
        }
    }

    /// Follows the links, and sorts the members as a folder's files are. Gives the path of each.
    fn into_outcomes(mut self) -> Vec<(String, Outcome)> {
        let files = std::mem::take(&mut self.files);
        let (mut ignored, mut found): (BTreeMap<_, _>, BTreeMap<_, _>) = files
            .into_iter()
            .partition(|(real, _)| is_ignored(&real.to_string_lossy()));
        let mut outcomes = Vec::new();
        let mut followed = Vec::new();
        for name in self.links.keys() {
            if is_ignored(&name.to_string_lossy()) {
                continue;
            }
            let target = self.resolve(name);
            // A link by a plain name leads to a file that its own name hides, as with git-annex.
            if let Some((real, mut member)) = target.as_ref().and_then(|t| ignored.remove_entry(t))
            {
                self.rename(&mut member, name);
                found.insert(real, member);
            }
            match target.filter(|target| holds_a_file(target, &found)) {
                Some(target) => followed.push(Link {
                    name: name.clone(),
                    location: name.clone(),
                    target,
                }),
                None => outcomes.push(self.nothing_inside(name)),
            }
        }
        for folder in &self.folders {
            if !holds_a_file(folder, &found) && !is_ignored(&folder.to_string_lossy()) {
                outcomes.push(self.nothing_inside(folder));
            }
        }
        let names = found.iter().map(|(real, member)| (&**real, &*member.name));
        let renamed = links::renamed_into_segments(self.stream.path, names, &followed);
        let mut members: Vec<_> = found.into_values().collect();
        for (index, name) in renamed {
            self.rename(&mut members[index], &name);
        }
        outcomes.extend(members.into_iter().map(|each| (each.name, each.outcome)));
        outcomes.sort_by(|(a, _), (b, _)| a.cmp(b));
        let with_path = |(name, outcome): (PathBuf, _)| (self.path(&name), outcome);
        outcomes.into_iter().map(with_path).collect()
    }

    fn nothing_inside(&self, name: &Path) -> (PathBuf, Outcome) {
        let (folder, fault) = links::nothing_inside(name);
        let folder = PathBuf::from(folder);
        let error = Error::new(&self.source(&folder), fault);
        (folder, Err(error))
    }

    /// Where a link leads, through any others; none if that is above the archive or round a loop.
    fn resolve(&self, link: &Path) -> Option<PathBuf> {
        let mut real = link.parent()?.to_owned();
        let mut remaining = vec![Component::Normal(link.file_name()?)];
        let mut followed = 0;
        while let Some(part) = remaining.pop() {
            match part {
                Component::CurDir => {}
                Component::ParentDir => real = real.parent()?.to_owned(),
                Component::Normal(name) => {
                    real.push(name);
                    if let Some(text) = self.links.get(&real) {
                        followed += 1;
                        let longest = text.as_os_str().len().max(real.as_os_str().len());
                        if followed > MOST_LINKS_FOLLOWED || longest > LONGEST_LINK {
                            return None;
                        }
                        real.pop();
                        remaining.extend(text.components().rev());
                    }
                }
                Component::RootDir | Component::Prefix(_) => real.push(part),
            }
        }
        Some(real)
    }

    fn source(&self, name: &Path) -> String {
        if self.is_one_of_several {
            format!("{}/{}", self.stream.source, name.display())
        } else {
            name.display().to_string()
        }
    }

    fn path(&self, name: &Path) -> String {
        format!("{}/{}", self.stream.path, name.display())
    }
}

/// Whether a path is that of one of the files, or of a folder above one.
fn holds_a_file(path: &PathBuf, files: &BTreeMap<PathBuf, Member>) -> bool {
    let next = files.range::<PathBuf, _>(path..).next();
    next.is_some_and(|(real, _)| real.starts_with(path))
}

/// Without the `./` that it may begin with.
pub(super) fn member_path(bytes: &[u8]) -> PathBuf {
    let text = String::from_utf8_lossy(bytes);
    let parts = Path::new(&*text).components();
    parts.filter(|part| *part != Component::CurDir).collect()
}
