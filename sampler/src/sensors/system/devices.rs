//! Which disks and network interfaces are added, so that each byte counts once.

use std::path::Path;

use crate::sensors::kernel_file::names_in;

/// How the names begin of block devices that are not disks.
const VIRTUAL_DISKS: [&str; 8] = ["loop", "ram", "zram", "dm-", "md", "nbd", "rbd", "drbd"];

/// One write shows on its partition, its disk and every layer above, so only the disks at the bottom are added
/// (<https://github.com/dstat-real/dstat/issues/26>).
pub(super) fn physical_disks(all: &[&str], sysfs: &Path) -> Vec<String> {
    let mut disks = Vec::new();
    for &name in all {
        let is_virtual = VIRTUAL_DISKS.iter().any(|kind| name.starts_with(kind));
        let is_layer = || !names_in(&sysfs.join("block").join(name).join("slaves")).is_empty();
        if !is_virtual && !is_partition(name, all) && !has_paths(name, all) && !is_layer() {
            disks.push(name.to_owned());
        }
    }
    disks
}

/// `sda1` is a partition of `sda`, and `nvme0n1p2` of `nvme0n1`.
fn is_partition(name: &str, all: &[&str]) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let stem = name.trim_end_matches(is_digit);
    let numbered_disk = stem
        .strip_suffix('p')
        .filter(|disk| disk.ends_with(is_digit));
    stem != name && all.contains(&numbered_disk.unwrap_or(stem))
}

/// With multipath, `nvme0n1` stands for its paths, such as `nvme0c0n1`.
fn has_paths(name: &str, all: &[&str]) -> bool {
    let Some((drive, namespace)) = name.rsplit_once('n').filter(|_| name.starts_with("nvme"))
    else {
        return false;
    };
    let (start, end) = (format!("{drive}c"), format!("n{namespace}"));
    all.iter()
        .any(|other| other.starts_with(&start) && other.ends_with(&end))
}

/// The interfaces that are cards, sorted. A container has none, and then its virtual interfaces are taken.
///
/// An interface's `master` repeats its bytes. That is usually a bond or a bridge, which is no card and so is left
/// out; but with accelerated networking in a virtual machine it is a card too.
pub(super) fn network_cards(mut names: Vec<String>, sysfs: &Path) -> Vec<String> {
    let folder = |name: &str| sysfs.join("class/net").join(name);
    let is_card = |name: &String| folder(name).join("device").exists();
    names.retain(|name| name != "lo");
    names.sort();
    if names.iter().any(is_card) {
        names.retain(is_card);
    }
    let is_within_another = |name: &String| {
        let master = folder(name).join("master").read_link();
        master.is_ok_and(|master| names.iter().any(|other| master.ends_with(other)))
    };
    names
        .iter()
        .filter(|name| !is_within_another(name))
        .cloned()
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_disks_at_the_bottom_are_added() {
        let names = "sda sda1 sdaa nvme0n1 nvme0n1p2 nvme0n10 nvme1n1 nvme1c1n1 nvme1n1p1 mmcblk0 mmcblk0p1 dm-0 md127 loop3";
        let names: Vec<_> = names.split(' ').collect();
        let disks = physical_disks(&names, Path::new("/nonexistent"));
        assert_eq!(
            disks,
            ["sda", "sdaa", "nvme0n1", "nvme0n10", "nvme1c1n1", "mmcblk0"]
        );
    }

    #[test]
    fn an_interface_is_not_added_to_its_master() {
        let sysfs = tempfile::tempdir().unwrap();
        let net = sysfs.path().join("class/net");
        for card in ["eth0", "enP1s1", "ib0", "ib1"] {
            std::fs::create_dir_all(net.join(card).join("device")).unwrap();
        }
        std::fs::create_dir_all(net.join("veth0")).unwrap();
        for (name, master) in [
            ("enP1s1", "eth0"),
            ("ib0", "bond0"),
            ("ib1", "bond0"),
            ("veth0", "br0"),
        ] {
            std::os::unix::fs::symlink(format!("../{master}"), net.join(name).join("master"))
                .unwrap();
        }
        let cards =
            |names: &str| network_cards(names.split(' ').map(String::from).collect(), sysfs.path());
        assert_eq!(
            cards("lo eth0 enP1s1 bond0 ib0 ib1"),
            ["eth0", "ib0", "ib1"]
        );
        assert_eq!(cards("lo br0 veth0"), ["br0"]);
    }
}
