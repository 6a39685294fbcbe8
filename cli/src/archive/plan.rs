//! Decides what goes into an archive, and under which name.

use std::fs::Metadata;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, ensure};

use super::pattern::Pattern;

pub struct Rules<'a> {
    pub folders: &'a [Pattern],
    pub files: &'a [Pattern],
    pub follow_links: bool,
    /// The real path of the archive that is to be replaced.
    pub own_output: Option<PathBuf>,
}

pub struct Entry {
    pub path: PathBuf,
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

/// The entries for these folders, each under its name, and warnings about what is left out.
pub fn list(
    roots: &[(&str, &Path)],
    rules: &Rules<'_>,
) -> anyhow::Result<(Vec<Entry>, Vec<String>)> {
    let mut plan = Plan {
        rules,
        trees: Vec::new(),
        entries: Vec::new(),
        warnings: Vec::new(),
    };
    for (name, folder) in roots {
        ensure!(folder.is_dir(), "{} is not a folder", folder.display());
        plan.trees.push((
            folder.canonicalize().with_context(|| cannot_read(folder))?,
            name.into(),
        ));
    }
    for (real, name) in plan.trees.clone() {
        plan.folder(&real, &name)?;
    }
    Ok((plan.entries, plan.warnings))
}

fn cannot_read(path: &Path) -> String {
    format!(
        "cannot read {}; leave it out with --exclude-dir or --exclude-file",
        path.display()
    )
}

struct Plan<'a> {
    rules: &'a Rules<'a>,
    /// The real path and the name of each root, and of each outside folder that a link has led into. A link into
    /// one of these stays a link, which is also what ends a loop.
    trees: Vec<(PathBuf, PathBuf)>,
    entries: Vec<Entry>,
    warnings: Vec<String>,
}

impl Plan<'_> {
    fn folder(&mut self, path: &Path, name: &Path) -> anyhow::Result<()> {
        let children = path
            .read_dir()
            .and_then(|children| children.map(|child| Ok(child?.path())).collect());
        let mut children: Vec<PathBuf> = children.with_context(|| cannot_read(path))?;
        children.sort();
        let journals = children
            .extract_if(.., |child| is_live_journal(child))
            .collect::<Vec<_>>();
        if let Some(journal) = journals.first() {
            // At the top there is no telling which of the other files are that run's.
            let is_top = name.parent() == Some(Path::new(""));
            let what = if is_top {
                "it is left out, and the logs of its job may be incomplete"
            } else {
                "its folder is left out"
            };
            self.warnings.push(format!(
                "{} is still being recorded; {what}",
                journal.display()
            ));
            if !is_top {
                return Ok(());
            }
        }
        self.add(path, name, Kind::Folder)?;
        children.iter().try_for_each(|child| {
            self.child(child, &name.join(child.file_name().unwrap_or_default()))
        })
    }

    fn child(&mut self, path: &Path, name: &Path) -> anyhow::Result<()> {
        let patterns = if path.is_dir() {
            self.rules.folders
        } else {
            self.rules.files
        };
        let real = path.canonicalize().ok();
        if patterns.iter().any(|pattern| pattern.matches(path))
            || real.is_some() && real == self.rules.own_output
        {
            return Ok(());
        }
        let is_link = path.is_symlink();
        let stored_as = real
            .as_deref()
            .and_then(|real| self.name_of(real))
            .filter(|stored| stored != name);
        match (stored_as, real) {
            (Some(target), _) => self.add(path, name, Kind::Link(link_text(path, name, &target))),
            (None, real) if is_link && (real.is_none() || !self.rules.follow_links) => {
                if real.is_some_and(|real| real.is_dir()) {
                    let advice = "only the link is stored; --follow-symlinks stores what is there";
                    self.warnings.push(format!(
                        "{} leads outside the experiment, and {advice}",
                        path.display()
                    ));
                }
                self.add(
                    path,
                    name,
                    Kind::Link(path.read_link().with_context(|| cannot_read(path))?),
                )
            }
            (None, Some(real)) if real.is_dir() => {
                if is_link {
                    self.trees.push((real, name.to_owned()));
                }
                self.folder(path, name)
            }
            (None, Some(real)) if !real.is_file() => {
                self.warnings.push(format!(
                    "{} is a pipe, a socket or a device, and is left out",
                    path.display()
                ));
                Ok(())
            }
            (None, _) => self.add(path, name, Kind::File),
        }
    }

    /// The name that the archive has for a real path, if it is within what is packed.
    fn name_of(&self, real: &Path) -> Option<PathBuf> {
        let within = self
            .trees
            .iter()
            .filter_map(|(tree, name)| Some((name, real.strip_prefix(tree).ok()?)));
        let (name, rest) = within.min_by_key(|(_, rest)| rest.iter().count())?;
        Some(name.iter().chain(rest).collect())
    }

    fn add(&mut self, path: &Path, name: &Path, kind: Kind) -> anyhow::Result<()> {
        let metadata = if matches!(kind, Kind::Link(_)) {
            path.symlink_metadata()
        } else {
            path.metadata()
        };
        let metadata = metadata.with_context(|| cannot_read(path))?;
        self.entries.push(Entry {
            path: path.to_owned(),
            name: name.to_owned(),
            kind,
            metadata,
        });
        Ok(())
    }
}

fn is_live_journal(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "partial")
        && path.is_file()
        && sampler::is_being_recorded(path)
}

/// The text of a link from `name` to `target` that works wherever the archive is unpacked: its own, if that does.
fn link_text(path: &Path, name: &Path, target: &Path) -> PathBuf {
    let folder = name.parent().unwrap_or(name);
    let only_descends = |text: &PathBuf| {
        text.components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
    };
    path.read_link()
        .ok()
        .filter(only_descends)
        .unwrap_or_else(|| {
            let shared = folder
                .iter()
                .zip(target)
                .take_while(|(a, b)| a == b)
                .count();
            let text: PathBuf = folder
                .iter()
                .skip(shared)
                .map(|_| "..".as_ref())
                .chain(target.iter().skip(shared))
                .collect();
            if text.as_os_str().is_empty() {
                ".".into()
            } else {
                text
            }
        })
}
