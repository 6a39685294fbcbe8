//! The node's use of CPU, memory, disks and network.

mod devices;

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use procfs_core::net::InterfaceDeviceStatus;
use procfs_core::{
    DiskStats, ExplicitSystemInfo, FromBufRead, FromBufReadSI, KernelStats, Meminfo,
};
use sampler_core::model::recording::{Channel, Quantity};

use super::kernel_file::KernelFile;
use super::{Finding, Reading, Roots, Sensor, Status};
use crate::clock::{self, SECOND};

/// The stored name of the kernel's own accounts.
pub(super) const SOURCE: &str = "system";
/// Whatever the device's block size.
const SECTOR_BYTES: u64 = 512;
/// Space changes slowly.
const SPACE_INTERVAL: u64 = 10 * SECOND;
/// In the order in which they are read.
const QUANTITIES: [Quantity; 8] = [
    Quantity::CpuBusy,
    Quantity::CpuTotal,
    Quantity::MemoryFree,
    Quantity::DiskRead,
    Quantity::DiskWritten,
    Quantity::DiskOperations,
    Quantity::NetReceived,
    Quantity::NetSent,
];

struct System {
    stat: KernelFile,
    meminfo: KernelFile,
    diskstats: KernelFile,
    network: KernelFile,
    disks: Vec<String>,
    cards: Vec<String>,
    /// The working folder, if it is on a local file system. Asking a parallel one for its space would ask all its servers.
    local_folder: Option<PathBuf>,
    /// What that file system is called in the series.
    file_system: &'static str,
    space_due: u64,
}

pub(super) fn discover(roots: &Roots) -> Box<dyn Sensor> {
    let open = |name| KernelFile::new(roots.procfs.join(name));
    let mut diskstats = open("diskstats");
    let mut network = open("net/dev");
    let disks = parse::<DiskStats>(&mut diskstats)
        .map(|all| all.0)
        .unwrap_or_default();
    let disks: Vec<&str> = disks.iter().map(|disk| disk.name.as_str()).collect();
    let interfaces = parse::<InterfaceDeviceStatus>(&mut network)
        .map(|all| all.0)
        .unwrap_or_default();
    // A mount point can be a folder above the job's, such as a user's home, and so is not stored.
    let device = |path: &str| {
        Path::new(path)
            .metadata()
            .map(|metadata| metadata.dev())
            .ok()
    };
    Box::new(System {
        stat: open("stat"),
        meminfo: open("meminfo"),
        diskstats,
        network,
        disks: devices::physical_disks(&disks, &roots.sysfs),
        cards: devices::network_cards(interfaces.into_keys().collect(), &roots.sysfs),
        local_folder: std::env::current_dir()
            .ok()
            .filter(|folder| !is_network_folder(folder)),
        file_system: if device(".") == device("/") { "/" } else { "." },
        space_due: 0,
    })
}

fn parse<T: FromBufRead>(file: &mut KernelFile) -> Option<T> {
    T::from_buf_read(file.text()?.as_bytes()).ok()
}

impl Sensor for System {
    fn channels(&self) -> Vec<Channel> {
        let mut channels = QUANTITIES
            .map(|quantity| Channel::new(quantity, SOURCE, None))
            .to_vec();
        if self.local_folder.is_some() {
            channels.push(Channel::new(
                Quantity::DiskUsed,
                SOURCE,
                Some(self.file_system),
            ));
        }
        channels
    }

    fn findings(&self) -> Vec<Finding> {
        let finding = |status, detail| vec![Finding::new("Node's use", "/proc", status, detail)];
        for file in [&self.stat, &self.meminfo, &self.diskstats, &self.network] {
            if let Some(error) = file.refusal() {
                let path = file.path().display();
                return finding(Status::Broken, format!("{path} cannot be read: {error}"));
            }
        }
        let list = |names: &[String]| {
            if names.is_empty() {
                "none".to_owned()
            } else {
                names.join(", ")
            }
        };
        let (disks, cards) = (list(&self.disks), list(&self.cards));
        finding(
            Status::Ready,
            format!("CPU, memory, disks ({disks}) and network ({cards})"),
        )
    }

    fn read(&mut self, reading: &mut Reading<'_>) {
        let mut values = each_or_none(self.cpu()).to_vec();
        if reading.is_sample {
            values
                .push(parse::<Meminfo>(&mut self.meminfo).and_then(|memory| memory.mem_available));
            values.extend(each_or_none(self.disks()));
            values.extend(each_or_none(self.network()));
            values.push(self.space());
        }
        for (slot, value) in reading.values.iter_mut().zip(values) {
            *slot = value;
        }
    }
}

fn each_or_none<const N: usize>(values: Option<[u64; N]>) -> [Option<u64>; N] {
    values.map_or([None; N], |values| values.map(Some))
}

impl System {
    /// Milliseconds busy, and busy or idle. Guests' time is already within user and nice time.
    fn cpu(&mut self) -> Option<[u64; 2]> {
        let ticks_per_second = rustix::param::clock_ticks_per_second();
        let system = ExplicitSystemInfo {
            boot_time_secs: 0,
            ticks_per_second,
            page_size: rustix::param::page_size() as u64,
            is_little_endian: cfg!(target_endian = "little"),
        };
        let all = KernelStats::from_buf_read(self.stat.text()?.as_bytes(), &system)
            .ok()?
            .total;
        let optional = [all.irq, all.softirq, all.steal].into_iter().flatten();
        let busy = [all.user, all.nice, all.system]
            .into_iter()
            .chain(optional)
            .try_fold(0, u64::checked_add)?;
        let total = busy
            .checked_add(all.idle)?
            .checked_add(all.iowait.unwrap_or(0))?;
        let milliseconds = |ticks: u64| Some(ticks.checked_mul(1000)? / ticks_per_second);
        Some([milliseconds(busy)?, milliseconds(total)?])
    }

    /// Bytes read, bytes written, and requests.
    fn disks(&mut self) -> Option<[u64; 3]> {
        if self.disks.is_empty() {
            return None;
        }
        let (mut read, mut written, mut requests) = (0u64, 0u64, 0u64);
        for disk in parse::<DiskStats>(&mut self.diskstats)?.0 {
            if self.disks.contains(&disk.name) {
                read = read.checked_add(disk.sectors_read.checked_mul(SECTOR_BYTES)?)?;
                written = written.checked_add(disk.sectors_written.checked_mul(SECTOR_BYTES)?)?;
                requests = requests.checked_add(disk.reads)?.checked_add(disk.writes)?;
            }
        }
        Some([read, written, requests])
    }

    /// Bytes received and sent.
    fn network(&mut self) -> Option<[u64; 2]> {
        if self.cards.is_empty() {
            return None;
        }
        let interfaces = parse::<InterfaceDeviceStatus>(&mut self.network)?.0;
        let (mut received, mut sent) = (0u64, 0u64);
        for card in self.cards.iter().filter_map(|name| interfaces.get(name)) {
            received = received.checked_add(card.recv_bytes)?;
            sent = sent.checked_add(card.sent_bytes)?;
        }
        Some([received, sent])
    }

    /// Millionths in use, as `df` reckons it.
    fn space(&mut self) -> Option<u64> {
        let now = clock::monotonic();
        if now < self.space_due {
            return None;
        }
        self.space_due = now + SPACE_INTERVAL;
        let space = rustix::fs::statvfs(self.local_folder.as_ref()?).ok()?;
        let used = u128::from(space.f_blocks.checked_sub(space.f_bfree)?);
        let millionths = (used * 1_000_000).checked_div(used + u128::from(space.f_bavail))?;
        Some(millionths as u64)
    }
}

pub(crate) fn is_network_folder(folder: &Path) -> bool {
    const NFS: u64 = 0x6969;
    const LUSTRE: u64 = 0x0bd0_0bd0;
    const GPFS: u64 = 0x4750_4653;
    const BEEGFS: u64 = 0x1983_0326;
    const CEPH: u64 = 0x00c3_6400;
    const CIFS: u64 = 0xff53_4d42;
    const SMB2: u64 = 0xfe53_4d42;
    const PANFS: u64 = 0xaad7_aaea;
    let kinds = [NFS, LUSTRE, GPFS, BEEGFS, CEPH, CIFS, SMB2, PANFS];
    rustix::fs::statfs(folder).is_ok_and(|system| kinds.contains(&(system.f_type as u64)))
}
