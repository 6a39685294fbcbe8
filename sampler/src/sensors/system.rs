//! The node's use of CPU, memory, disks and network.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use sampler_core::model::recording::{Channel, Quantity, Source};

use super::file::numbers;
use super::{Discovery, Finding, KernelFile, Roots, Sensor, Status, names_in};
use crate::clock::{self, SECOND};

/// Whatever the device's block size.
const SECTOR_BYTES: u64 = 512;
/// Space changes slowly.
const SPACE_INTERVAL: u64 = 10 * SECOND;

struct System {
    stat: KernelFile,
    meminfo: KernelFile,
    diskstats: KernelFile,
    network: KernelFile,
    disks: Vec<String>,
    cards: Vec<String>,
    /// The local file system whose space is watched, and when it is next due.
    mount: Option<(PathBuf, u64)>,
    buffer: Vec<u8>,
}

pub(super) fn discover(roots: &Roots) -> Discovery {
    let [stat, meminfo, diskstats, network] = ["stat", "meminfo", "diskstats", "net/dev"]
        .map(|name| KernelFile::new(roots.procfs.join(name)));
    let mut buffer = Vec::new();
    let disks = physical_disks(
        diskstats.whole(&mut buffer).unwrap_or_default(),
        &roots.sysfs,
    );
    let cards = network_cards(network.whole(&mut buffer).unwrap_or_default(), &roots.sysfs);
    let mount = working_mount();

    let finding = |status, detail| Finding::new("Node's use", "/proc", status, detail);
    let list = |names: &[String]| {
        if names.is_empty() {
            "none".to_owned()
        } else {
            names.join(", ")
        }
    };
    let finding = match [&stat, &meminfo, &diskstats, &network]
        .iter()
        .find_map(|file| Some((file.path(), file.refusal()?)))
    {
        Some((path, error)) => finding(
            Status::Broken,
            format!("{} cannot be read: {error}", path.display()),
        ),
        None => finding(
            Status::Ready,
            format!(
                "CPU, memory, disks ({}) and network ({})",
                list(&disks),
                list(&cards)
            ),
        ),
    };
    let quantities = {
        use Quantity::*;
        [
            CpuBusy,
            CpuTotal,
            MemoryFree,
            DiskRead,
            DiskWritten,
            DiskOperations,
            NetReceived,
            NetSent,
        ]
    };
    let mut channels = quantities
        .map(|quantity| Channel::new(quantity, Source::System, None))
        .to_vec();
    channels.extend(mount.iter().map(|path| {
        Channel::new(
            Quantity::DiskUsed,
            Source::System,
            Some(&path.to_string_lossy()),
        )
    }));
    let system = System {
        stat,
        meminfo,
        diskstats,
        network,
        disks,
        cards,
        mount: mount.map(|path| (path, 0)),
        buffer,
    };
    Discovery {
        sensor: Some((channels, Box::new(system))),
        findings: vec![finding],
    }
}

impl Sensor for System {
    fn read(&mut self, is_sample: bool, values: &mut [Option<u64>]) {
        fn put<const N: usize>(values: &mut [Option<u64>], found: Option<[u64; N]>) {
            values
                .iter_mut()
                .zip(found.into_iter().flatten())
                .for_each(|(value, found)| *value = Some(found));
        }
        put(values, self.cpu());
        if is_sample {
            values[2] = self.memory();
            put(&mut values[3..], self.disks());
            put(&mut values[6..], self.network());
            put(&mut values[8..], self.space().map(|used| [used]));
        }
    }
}

impl System {
    /// Milliseconds busy, and busy or idle. Guests' time is already within the first two columns.
    fn cpu(&self) -> Option<[u64; 2]> {
        let mut buffer = [0; 256];
        let line = str::from_utf8(self.stat.head(&mut buffer)?)
            .ok()?
            .strip_prefix("cpu ")?;
        let (mut busy, mut all) = (0u64, 0u64);
        for (column, ticks) in numbers(line).take(8).enumerate() {
            let (idle, waiting) = (3, 4);
            all = all.checked_add(ticks)?;
            busy += if column == idle || column == waiting {
                0
            } else {
                ticks
            };
        }
        let milliseconds =
            |ticks: u64| Some(ticks.checked_mul(1000)? / rustix::param::clock_ticks_per_second());
        Some([milliseconds(busy)?, milliseconds(all)?])
    }

    fn memory(&self) -> Option<u64> {
        let mut buffer = [0; 512];
        let text = str::from_utf8(self.meminfo.head(&mut buffer)?).ok()?;
        numbers(
            text.lines()
                .find_map(|line| line.strip_prefix("MemAvailable:"))?,
        )
        .next()?
        .checked_mul(1024)
    }

    fn disks(&mut self) -> Option<[u64; 3]> {
        self.disks.first()?;
        let lines = self
            .diskstats
            .whole(&mut self.buffer)?
            .lines()
            .filter_map(disk_line);
        sum(lines
            .filter(|(name, _)| self.disks.iter().any(|disk| disk == name))
            .map(|(_, figures)| {
                let [reads, _, read, _, writes, _, written] = first(figures)?;
                Some([
                    read.checked_mul(SECTOR_BYTES)?,
                    written.checked_mul(SECTOR_BYTES)?,
                    reads.checked_add(writes)?,
                ])
            }))
    }

    fn network(&mut self) -> Option<[u64; 2]> {
        self.cards.first()?;
        let lines = self
            .network
            .whole(&mut self.buffer)?
            .lines()
            .filter_map(card_line);
        sum(lines
            .filter(|(name, _)| self.cards.iter().any(|card| card == name))
            .map(|(_, figures)| {
                let [received, .., sent] = first::<9>(figures)?;
                Some([received, sent])
            }))
    }

    /// Millionths in use, as `df` reckons it.
    fn space(&mut self) -> Option<u64> {
        let (path, due) = self
            .mount
            .as_mut()
            .filter(|(_, due)| clock::monotonic() >= *due)?;
        *due = clock::monotonic() + SPACE_INTERVAL;
        let space = rustix::fs::statvfs(&*path).ok()?;
        let used = u128::from(space.f_blocks.checked_sub(space.f_bfree)?);
        (used * 1_000_000)
            .checked_div(used + u128::from(space.f_bavail))
            .map(|millionths| millionths as u64)
    }
}

fn first<const N: usize>(text: &str) -> Option<[u64; N]> {
    let mut found = numbers(text);
    let mut first = [0; N];
    first
        .iter_mut()
        .try_for_each(|slot| found.next().map(|number| *slot = number))?;
    Some(first)
}

fn sum<const N: usize>(rows: impl Iterator<Item = Option<[u64; N]>>) -> Option<[u64; N]> {
    rows.reduce(|a, b| {
        a.zip(b)
            .map(|(a, b)| std::array::from_fn(|at| a[at].wrapping_add(b[at])))
    })?
}

/// A device's name and its figures.
fn disk_line(line: &str) -> Option<(&str, &str)> {
    line.trim_start_matches(|c: char| c.is_ascii_digit() || c.is_ascii_whitespace())
        .split_once(' ')
}

fn card_line(line: &str) -> Option<(&str, &str)> {
    line.trim_start().rsplit_once(':')
}

/// One write shows on its partition, its disk and every layer above, so only the disks at the bottom are added.
fn physical_disks(diskstats: &str, sysfs: &Path) -> Vec<String> {
    const VIRTUAL: [&str; 8] = ["loop", "ram", "zram", "dm-", "md", "nbd", "rbd", "drbd"];
    let mut names: Vec<_> = diskstats
        .lines()
        .filter_map(disk_line)
        .map(|(name, _)| name)
        .collect();
    names.retain(|name| !VIRTUAL.iter().any(|kind| name.starts_with(kind)));
    let is_partition = |name: &str| {
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let numbered_disk = stem
            .strip_suffix('p')
            .filter(|disk| disk.ends_with(|c: char| c.is_ascii_digit()));
        stem != name && names.contains(&numbered_disk.unwrap_or(stem))
    };
    // With multipath, `nvme0n1` stands for its paths, such as `nvme0c0n1`.
    let has_paths = |name: &str| {
        let Some((drive, space)) = name.rsplit_once('n').filter(|_| name.starts_with("nvme"))
        else {
            return false;
        };
        let is_path = |path: &str| {
            path.strip_prefix(drive)
                .is_some_and(|rest| rest.starts_with('c'))
        };
        names.iter().any(|other| {
            other
                .rsplit_once('n')
                .is_some_and(|(path, its_space)| its_space == space && is_path(path))
        })
    };
    let is_layer =
        |name: &str| !names_in(&sysfs.join("block").join(name).join("slaves")).is_empty();
    names
        .iter()
        .filter(|name| !is_partition(name) && !has_paths(name) && !is_layer(name))
        .map(|&name| name.to_owned())
        .collect()
}

/// Bonds and bridges repeat the traffic of the cards beneath them. A container has no cards, only such devices.
fn network_cards(devices: &str, sysfs: &Path) -> Vec<String> {
    let names = devices
        .lines()
        .filter_map(card_line)
        .map(|(name, _)| name.to_owned())
        .filter(|name| name != "lo");
    let (cards, others): (Vec<_>, Vec<_>) =
        names.partition(|name| sysfs.join("class/net").join(name).join("device").exists());
    if cards.is_empty() { others } else { cards }
}

/// The mount point of the working folder. Asking a parallel file system for its space would ask all its servers.
fn working_mount() -> Option<PathBuf> {
    let folder = std::env::current_dir()
        .ok()
        .filter(|folder| !is_network_folder(folder))?;
    let device = |path: &Path| path.metadata().map(|metadata| metadata.dev()).ok();
    folder
        .ancestors()
        .take_while(|above| device(above) == device(&folder))
        .last()
        .map(Path::to_owned)
}

pub(crate) fn is_network_folder(folder: &Path) -> bool {
    // NFS, Lustre, GPFS, BeeGFS, Ceph, CIFS, SMB2 and PanFS.
    const KINDS: [u32; 8] = [
        0x6969,
        0x0bd0_0bd0,
        0x4750_4653,
        0x1983_0326,
        0x00c3_6400,
        0xff53_4d42,
        0xfe53_4d42,
        0xaad7_aaea,
    ];
    rustix::fs::statfs(folder).is_ok_and(|system| {
        KINDS
            .iter()
            .any(|&kind| u64::from(kind) == system.f_type as u64)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_disks_at_the_bottom_are_added() {
        let names = "sda sda1 sdaa nvme0n1 nvme0n1p2 nvme0n10 nvme1n1 nvme1c1n1 nvme1n1p1 mmcblk0 mmcblk0p1 dm-0 md127 loop3";
        let diskstats: String = names
            .split(' ')
            .map(|name| format!(" 259  0 {name} 1 2 3\n"))
            .collect();
        let disks = physical_disks(&diskstats, Path::new("/nonexistent"));
        assert_eq!(
            disks,
            ["sda", "sdaa", "nvme0n1", "nvme0n10", "nvme1c1n1", "mmcblk0"]
        );
    }
}
