//! What a job's own processes have used.

use std::fmt::Display;

use procfs_core::FromRead;
use sampler_core::model::recording::{Channel, Exit, Quantity};
use serde::{Deserialize, Serialize};

use super::system::SOURCE;
use crate::clock::SECOND;

/// The use of some processes, with that of the children whom they have waited for.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Used {
    pub cpu_us: u64,
    pub io: Io,
    /// Unknown once they have ended.
    pub resident: Option<u64>,
}

/// Bytes at the block layer.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Io {
    pub read: u64,
    pub written: u64,
    /// Written, but deleted before they reached the disk. One process can cancel another's.
    pub cancelled: u64,
}

impl Io {
    pub(crate) fn of(process: impl Display) -> Option<Self> {
        let io = procfs_core::process::Io::from_file(format!("/proc/{process}/io")).ok()?;
        Some(Self {
            read: io.read_bytes,
            written: io.write_bytes,
            cancelled: io.cancelled_write_bytes,
        })
    }

    pub(crate) fn stored(self) -> u64 {
        self.written.saturating_sub(self.cancelled)
    }
}

impl Used {
    pub(super) fn channels() -> [Channel; 4] {
        [
            Quantity::JobCpu,
            Quantity::JobRead,
            Quantity::JobWritten,
            Quantity::JobMemory,
        ]
        .map(|quantity| Channel::new(quantity, SOURCE, None))
    }

    pub(super) fn values(self) -> [Option<u64>; 4] {
        [
            Some(self.cpu_us),
            Some(self.io.read),
            Some(self.io.stored()),
            self.resident,
        ]
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        let (a, b) = (self.io, other.io);
        Self {
            cpu_us: self.cpu_us + other.cpu_us,
            io: Io {
                read: a.read + b.read,
                written: a.written + b.written,
                cancelled: a.cancelled + b.cancelled,
            },
            resident: self
                .resident
                .into_iter()
                .chain(other.resident)
                .reduce(|a, b| a + b),
        }
    }

    /// What has been used since `earlier`, with the memory that is resident now.
    pub(crate) fn since(self, earlier: Self) -> Self {
        Self {
            cpu_us: self.cpu_us.saturating_sub(earlier.cpu_us),
            io: Io {
                read: self.io.read.saturating_sub(earlier.io.read),
                written: self.io.written.saturating_sub(earlier.io.written),
                cancelled: self.io.cancelled.saturating_sub(earlier.io.cancelled),
            },
            resident: self.resident,
        }
    }

    /// The greater of each total.
    pub(crate) fn max(self, other: Self) -> Self {
        Self {
            cpu_us: self.cpu_us.max(other.cpu_us),
            io: Io {
                read: self.io.read.max(other.io.read),
                written: self.io.written.max(other.io.written),
                cancelled: self.io.cancelled.max(other.io.cancelled),
            },
            resident: self.resident.max(other.resident),
        }
    }

    pub(crate) fn store_in(self, exit: &mut Exit) {
        exit.cpu_us = self.cpu_us;
        exit.read_bytes = self.io.read;
        exit.written_bytes = self.io.stored();
    }

    /// From `getrusage` or `wait4`, which count blocks of 512 bytes and know nothing of cancelled writes.
    pub(crate) fn from_rusage(usage: &libc::rusage) -> Self {
        let microseconds = |time: libc::timeval| time.tv_sec as u64 * SECOND + time.tv_usec as u64;
        let io = Io {
            read: usage.ru_inblock as u64 * 512,
            written: usage.ru_oublock as u64 * 512,
            cancelled: 0,
        };
        Self {
            cpu_us: microseconds(usage.ru_utime) + microseconds(usage.ru_stime),
            io,
            resident: None,
        }
    }

    /// `who` is `RUSAGE_SELF` or `RUSAGE_CHILDREN`.
    pub(crate) fn by(who: libc::c_int) -> Self {
        // SAFETY: `rusage` is plain numbers, and the call only writes to the one that it is given.
        let usage = unsafe {
            let mut usage = std::mem::zeroed();
            libc::getrusage(who, &raw mut usage);
            usage
        };
        Self::from_rusage(&usage)
    }
}

/// Whether a process has a file open whose path begins so.
pub(super) fn has_open(pid: u32, start: &str) -> bool {
    let descriptors = std::fs::read_dir(format!("/proc/{pid}/fd"))
        .into_iter()
        .flatten()
        .flatten();
    let mut files = descriptors.filter_map(|descriptor| descriptor.path().read_link().ok());
    files.any(|file| file.to_string_lossy().starts_with(start))
}
