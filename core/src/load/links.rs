//! Which of its names a file goes by, where symbolic links give it several. Folders and archives share this rule.

use std::path::{Path, PathBuf};

use crate::formats::Folder;
use crate::formats::read::Fault;
use crate::prelude::*;

/// A symbolic link that leads somewhere.
pub(super) struct Link {
    /// The path by which it was found, below the folder or archive.
    pub name: PathBuf,
    /// Its own path, with no other link in it.
    pub location: PathBuf,
    /// The path of what it leads to, with no link in it.
    pub target: PathBuf,
}

/// A file keeps the name under which it was found, unless only a link tells its segment, as `output001 -> store` does.
///
/// Takes the real path and the name of each file under `root`. Returns the index and the new name of those that change.
pub(super) fn renamed_into_segments<'a>(
    root: &str,
    files: impl Iterator<Item = (&'a Path, &'a Path)>,
    links: &[Link],
) -> Vec<(usize, PathBuf)> {
    let is_in_segment = |name: &Path| Folder::of(&format!("{root}/{}", name.display())).is_some();
    let mut links = links
        .iter()
        .filter(|link| !link.location.starts_with(&link.target))
        .filter(|link| is_in_segment(&link.name.join("file")))
        .peekable();
    if links.peek().is_none() {
        return Vec::new();
    }
    let mut outside_segments = BTreeMap::new();
    for (index, (real, name)) in files.enumerate() {
        if !is_in_segment(name) {
            outside_segments.insert(real, index);
        }
    }
    let mut renamed = Vec::new();
    for link in links {
        let target = link.target.as_path();
        while let Some((&real, &index)) = outside_segments.range(target..).next()
            && let Ok(rest) = real.strip_prefix(target)
        {
            outside_segments.remove(real);
            renamed.push((index, link.name.iter().chain(rest).collect()));
        }
    }
    renamed
}

/// The name and the fault of a folder with no file of its own, or of a link that leads nowhere. Either may stand for a lost segment.
pub(super) fn nothing_inside(name: &Path) -> (String, Fault) {
    (format!("{}/", name.display()), Fault::NothingInside)
}
