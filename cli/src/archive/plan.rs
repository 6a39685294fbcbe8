//! Decides what goes into an archive, and under which name.

use std::collections::{HashMap, VecDeque};
use std::fs::Metadata;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, ensure};

use super::lost_logs;
use super::pattern::Pattern;

pub struct Rules<'a> {
    pub folders: &'a [Pattern],
    pub files: &'a [Pattern],
    pub follow_links: bool,
    /// The real path of the archive that is to be replaced.
    pub own_output: Option<PathBuf>,
}

impl Rules<'_> {
    fn exclude(&self, path: &Path) -> bool {
        let patterns = if path.is_dir() {
            self.folders
        } else {
            self.files
        };
        patterns.iter().any(|pattern| pattern.matches(path))
    }

    /// Whether `path` is excluded, or a folder between `top` and it.
    pub fn exclude_below(&self, top: &Path, path: &Path) -> bool {
        let mut below = path.ancestors().take_while(|path| *path != top);
        below.any(|path| self.exclude(path))
    }
}

pub struct Entry {
    /// The path by which it was found.
    pub path: PathBuf,
    /// For a file or a folder, its path with no link in it.
    pub real: PathBuf,
    /// Its path in the archive.
    pub name: PathBuf,
    pub kind: Kind,
    pub metadata: Metadata,
}

#[derive(PartialEq)]
pub enum Kind {
    Folder,
    File,
    Link(PathBuf),
}

#[derive(Default)]
pub struct Plan {
    pub entries: Vec<Entry>,
    /// About what is left out.
    pub warnings: Vec<String>,
    /// Whether the file that the archive is to replace would otherwise have been packed.
    pub met_own_output: bool,
}

/// The plan for these folders, each under its name.
pub fn make(roots: &[(&str, &Path)], rules: &Rules<'_>) -> anyhow::Result<Plan> {
    let mut real_roots = Vec::new();
    for &(name, folder) in roots {
        ensure!(folder.is_dir(), "{} is not a folder", folder.display());
        let real = folder.canonicalize().with_context(|| cannot_read(folder))?;
        real_roots.push((real, PathBuf::from(name)));
    }
    let mut planner = Planner {
        rules,
        roots: real_roots.iter().map(|(real, _)| real.clone()).collect(),
        // Where both roots are one folder, the first name counts.
        packed: real_roots.iter().rev().cloned().collect(),
        links: VecDeque::new(),
        plan: Plan::default(),
    };
    for (real, name) in &real_roots {
        planner.add_folder(real, real, name)?;
    }
    // Links come last, as they do when a folder is read, so that a file with two names gets the same one.
    while let Some((path, name)) = planner.links.pop_front() {
        planner.add_link(&path, &name)?;
    }
    for root in &planner.roots {
        lost_logs::check(root, &planner.plan.entries, rules)?;
    }
    Ok(planner.plan)
}

fn cannot_read(path: &Path) -> String {
    format!(
        "cannot read {}; leave it out with --exclude-dir or --exclude-file",
        path.display()
    )
}

struct Planner<'a> {
    rules: &'a Rules<'a>,
    roots: Vec<PathBuf>,
    /// The name of each root, and of everything outside that a link has led to, by its real path. A link into one of
    /// these stays a link, which is also what ends a loop.
    packed: HashMap<PathBuf, PathBuf>,
    /// The path and the name of each link that is still to be added.
    links: VecDeque<(PathBuf, PathBuf)>,
    plan: Plan,
}

impl Planner<'_> {
    fn add_folder(&mut self, path: &Path, real: &Path, name: &Path) -> anyhow::Result<()> {
        let mut children = Vec::new();
        for child in path.read_dir().with_context(|| cannot_read(path))? {
            children.push(child.with_context(|| cannot_read(path))?.path());
        }
        children.sort();
        let (journals, children): (Vec<_>, Vec<_>) =
            children.into_iter().partition(|path| is_live_journal(path));
        if let Some(journal) = journals.first() {
            // At the top there is no telling which of the other files are that run's.
            if name.parent() != Some(Path::new("")) {
                self.warn(journal, "is still being recorded; its folder is left out");
                return Ok(());
            }
            self.warn(
                journal,
                "is still being recorded; it is left out, and the logs of its job may be incomplete",
            );
        }
        self.push(path, real, name, Kind::Folder)?;
        for child in children {
            let own_name = child.file_name().unwrap_or_default();
            let (real, name) = (real.join(own_name), name.join(own_name));
            if self.rules.exclude(&child) {
                continue;
            } else if child.is_symlink() {
                self.links.push_back((child, name));
            } else {
                self.add(&child, &real, &name)?;
            }
        }
        Ok(())
    }

    fn add_link(&mut self, path: &Path, name: &Path) -> anyhow::Result<()> {
        if let Ok(real) = path.canonicalize() {
            // Like a reader of the folder, this takes in none of its neighbours.
            let leads_up = self.roots.iter().any(|root| root.starts_with(&real));
            if self.name_of(&real).is_some() {
                return self.add(path, &real, name);
            } else if self.rules.follow_links && !leads_up {
                self.packed.insert(real.clone(), name.to_owned());
                return self.add(path, &real, name);
            } else if leads_up {
                self.warn(
                    path,
                    "leads above the experiment, and only the link is stored",
                );
            } else if real.is_dir() {
                self.warn(
                    path,
                    "leads outside the experiment, and only the link is stored; --follow-symlinks stores what is there",
                );
            }
        }
        let text = path.read_link().with_context(|| cannot_read(path))?;
        self.push(path, path, name, Kind::Link(text))
    }

    /// Adds what is at `real`, or a link if the archive has that under another name.
    fn add(&mut self, path: &Path, real: &Path, name: &Path) -> anyhow::Result<()> {
        if Some(real) == self.rules.own_output.as_deref() {
            self.plan.met_own_output = true;
            return Ok(());
        }
        if let Some(target) = self.name_of(real).filter(|target| target != name) {
            let text = link_text(name, &target);
            return self.push(path, path, name, Kind::Link(text));
        }
        let metadata = real.metadata().with_context(|| cannot_read(path))?;
        if metadata.is_dir() {
            self.add_folder(path, real, name)
        } else if metadata.is_file() {
            self.push(path, real, name, Kind::File)
        } else {
            self.warn(path, "is a pipe, a socket or a device, and is left out");
            Ok(())
        }
    }

    /// The name that the archive has for a real path, if it is within what is packed.
    fn name_of(&self, real: &Path) -> Option<PathBuf> {
        real.ancestors().find_map(|top| {
            let name = self.packed.get(top)?;
            Some(name.iter().chain(real.strip_prefix(top).ok()?).collect())
        })
    }

    fn push(&mut self, path: &Path, real: &Path, name: &Path, kind: Kind) -> anyhow::Result<()> {
        self.plan.entries.push(Entry {
            path: path.to_owned(),
            real: real.to_owned(),
            name: name.to_owned(),
            kind,
            metadata: real.symlink_metadata().with_context(|| cannot_read(path))?,
        });
        Ok(())
    }

    fn warn(&mut self, path: &Path, what: &str) {
        let warning = format!("{} {what}", path.display());
        self.plan.warnings.push(warning);
    }
}

fn is_live_journal(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "partial")
        && path.is_file()
        && sampler::is_being_recorded(path)
}

/// The text of a link from `name` to `target` that works wherever the archive is unpacked.
fn link_text(name: &Path, target: &Path) -> PathBuf {
    let folder = name.parent().unwrap_or(name);
    let shared = folder.iter().zip(target).take_while(|(a, b)| a == b);
    let shared = shared.count();
    let mut text = PathBuf::new();
    text.extend(folder.iter().skip(shared).map(|_| Component::ParentDir));
    text.extend(target.iter().skip(shared));
    if text.as_os_str().is_empty() {
        text.push(Component::CurDir);
    }
    text
}
