//! Makes sure that no link keeps logs out of an archive that its folder would show.

use std::collections::HashSet;
use std::fs::File;
use std::path::Path;

use anyhow::bail;
use sampler_core::load::{self, Disk, Files};
use sampler_core::model::Keep;

use super::plan::{Entry, Kind, Rules};

/// Looks through `root`, a real path, as every other command does, for a log that is behind a link and not packed.
pub fn check(root: &Path, entries: &[Entry], rules: &Rules<'_>) -> anyhow::Result<()> {
    let mut links = HashSet::new();
    let mut packed = HashSet::new();
    for entry in entries {
        match entry.kind {
            Kind::Link(_) => links.insert(entry.path.as_path()),
            Kind::File => packed.insert(&entry.real),
            Kind::Folder => continue,
        };
    }
    if links.is_empty() {
        return Ok(());
    }
    let disk = Disk::list(&[root.to_owned()])?;
    let found = disk.named().iter().flat_map(|named| &named.entries);
    for file in found.flat_map(|entry| &entry.file) {
        let mut folders = file.path.ancestors();
        let Some(link) = folders.find(|path| links.contains(path)) else {
            continue;
        };
        if packed.contains(&file.real) || rules.exclude_below(link, &file.path) {
            continue;
        }
        if holds_a_log(&file.real) {
            let advice = if rules.follow_links || file.real.starts_with(root) {
                "exclude the link too, or not what it leads to"
            } else {
                "give --follow-symlinks to pack what it leads to, or leave it out with --exclude-dir or --exclude-file"
            };
            bail!(
                "{} is a link to logs that the archive would lack, such as {}; {advice}",
                link.display(),
                file.real.display()
            );
        }
    }
    Ok(())
}

/// A damaged log counts too.
fn holds_a_log(path: &Path) -> bool {
    match File::open(path).map(|file| load::read("", "", file, Keep::Totals)) {
        Ok(Ok(_)) => true,
        Ok(Err(error)) => !error.is_foreign(),
        Err(_) => false,
    }
}
