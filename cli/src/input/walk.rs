//! Lists the files under a folder.

use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};

use sampler_core::formats::read::{Error, is_in_segment, stream};
use walkdir::WalkDir;

use super::{Named, shown, unreadable};

/// Every regular file under `root` once, sorted by path and named from `base`.
///
/// Links are followed, since payu's `archive` is one, but only after everything that can be reached without them:
/// that gives a file its real name where it has two, as under Cylc's `NN`, and ends loops.
pub(super) fn files(root: &Path, base: &Path) -> Vec<Result<Named, Error>> {
    let source = |path: &Path| shown(path.strip_prefix(base).unwrap_or(path));
    let (mut files, mut errors) = (Vec::new(), Vec::new());
    let mut seen = HashSet::new();
    let mut starts = VecDeque::from([root.to_owned()]);
    let above: Vec<_> = root
        .canonicalize()
        .iter()
        .flat_map(|real| real.ancestors().skip(1))
        .map(Path::to_owned)
        .collect();
    while let Some(start) = starts.pop_front() {
        // A link that dangles leads to nothing, and one that leads up would take in the neighbouring runs.
        let Some(real) = start
            .canonicalize()
            .ok()
            .filter(|real| !above.contains(real))
        else {
            continue;
        };
        if seen.contains(&real) {
            rename_into_segment(&mut files, &real, &start, source);
            continue;
        }
        let mut entries = WalkDir::new(&start).sort_by_file_name().into_iter();
        while let Some(entry) = entries.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    let name = source(error.path().unwrap_or(&start));
                    errors.extend(error.io_error().map(|cause| unreadable(&name, cause)));
                    continue;
                }
            };
            let path = entry.path();
            let is_start = entry.depth() == 0;
            let is_folder = if is_start {
                real.is_dir()
            } else {
                entry.file_type().is_dir()
            };
            let name = entry.file_name().to_string_lossy();
            let ignored = !is_start && (stream::is_ignored(&name) || name == ".git");
            let real_path = real.join(path.strip_prefix(&start).unwrap_or(path));
            if !is_start && !ignored && entry.path_is_symlink() {
                starts.push_back(path.to_owned());
            } else if ignored || !seen.insert(real_path.clone()) {
                if is_folder {
                    entries.skip_current_dir();
                }
            } else if let Some(metadata) =
                path.metadata().ok().filter(|metadata| metadata.is_file())
            {
                files.push((
                    real_path,
                    Named {
                        path: path.to_owned(),
                        source: source(path),
                        bytes: metadata.len(),
                    },
                ));
            }
        }
    }
    files.sort_by(|(_, a), (_, b)| a.path.cmp(&b.path));
    files
        .into_iter()
        .map(|(_, file)| Ok(file))
        .chain(errors.into_iter().map(Err))
        .collect()
}

/// Names the files at or under `real` through `link` instead, where only that name tells their segment.
fn rename_into_segment(
    files: &mut [(PathBuf, Named)],
    real: &Path,
    link: &Path,
    source: impl Fn(&Path) -> String,
) {
    if !is_in_segment(&shown(&link.join("file"))) {
        return;
    }
    for (own, file) in files {
        if let Ok(rest) = own.strip_prefix(real)
            && !is_in_segment(&shown(&file.path))
        {
            file.path = link.iter().chain(rest).collect();
            file.source = source(&file.path);
        }
    }
}
