//! Lists the files under a folder of the file system.

use std::collections::{HashSet, VecDeque};
use std::fs::{self, FileType};
use std::io;
use std::path::{Path, PathBuf};

use super::links::{self, Link};
use super::{DiskFile, Entry, is_ignored, unreadable};
use crate::formats::read::Fault;
use crate::prelude::*;

/// Every regular file under `root` once.
///
/// Links are followed, since payu's `archive` is one, but only after everything that can be reached without them:
/// that gives a file its real name where it has two, as under Cylc's `NN`, and ends loops.
pub(super) fn files_under(root: &Path) -> io::Result<Vec<Entry<DiskFile>>> {
    let real_root = root.canonicalize()?;
    // An error about the folder itself is not one about a file in it.
    fs::read_dir(root)?;
    let mut walk = Walk::default();
    walk.visit(PathBuf::new(), real_root.clone(), None);
    let mut links = Vec::new();
    while let Some((name, location)) = walk.unfollowed.pop_front() {
        match location.canonicalize() {
            // A link that leads up would take in the neighbouring runs.
            Ok(target) if real_root.starts_with(&target) => {}
            Ok(target) => {
                walk.visit(name.clone(), target.clone(), None);
                links.push(Link {
                    name,
                    location,
                    target,
                });
            }
            Err(_) => walk.faults.push(links::nothing_inside(&name)),
        }
    }

    let names = walk.files.iter().map(|file| (&*file.real, &*file.name));
    for (index, name) in links::renamed_into_segments(&root.to_string_lossy(), names, &links) {
        walk.files[index].name = name;
    }
    let mut entries = Vec::new();
    for Found { name, real, bytes } in walk.files {
        let path = root.join(&name);
        let file = DiskFile { path, real };
        entries.push(Entry::new(&name.to_string_lossy(), file, bytes));
    }
    entries.extend(walk.faults.into_iter().map(|(name, fault)| Entry {
        name,
        bytes: 0,
        file: Err(fault),
    }));
    Ok(entries)
}

struct Found {
    /// Its path below the root.
    name: PathBuf,
    real: PathBuf,
    bytes: u64,
}

#[derive(Default)]
struct Walk {
    /// The real paths of the files and folders that have been visited.
    seen: HashSet<PathBuf>,
    files: Vec<Found>,
    /// The name and the location of each link that is still to be followed.
    unfollowed: VecDeque<(PathBuf, PathBuf)>,
    faults: Vec<(String, Fault)>,
}

impl Walk {
    /// `kind` is given where the listing of its folder told it.
    fn visit(&mut self, name: PathBuf, real: PathBuf, kind: Option<FileType>) {
        if kind.is_some_and(|kind| kind.is_symlink()) {
            self.unfollowed.push_back((name, real));
        } else if self.seen.insert(real.clone())
            && let Err(error) = self.add(&name, real)
        {
            let name = name.to_string_lossy().into_owned();
            self.faults.push((name, unreadable(&error)));
        }
    }

    fn add(&mut self, name: &Path, real: PathBuf) -> io::Result<()> {
        let metadata = match real.metadata() {
            // A running job has removed it since its folder was listed.
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            metadata => metadata?,
        };
        if metadata.is_file() {
            self.files.push(Found {
                name: name.to_owned(),
                real,
                bytes: metadata.len(),
            });
        } else if metadata.is_dir() {
            let mut children = fs::read_dir(&real)?.collect::<io::Result<Vec<_>>>()?;
            let is_file = |child: &fs::DirEntry| child.file_type().is_ok_and(|kind| kind.is_file());
            if !children.iter().any(is_file) {
                self.faults.push(links::nothing_inside(name));
            }
            children.sort_by_cached_key(fs::DirEntry::file_name);
            for child in children {
                let own_name = child.file_name();
                if !is_ignored(&own_name.to_string_lossy()) {
                    self.visit(name.join(own_name), child.path(), child.file_type().ok());
                }
            }
        }
        Ok(())
    }
}
