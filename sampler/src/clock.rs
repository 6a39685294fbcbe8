//! Time in microseconds. Durations come only from the monotonic clock, which neither steps nor runs in suspend.

use std::time::{Duration, Instant, SystemTime};

use rustix::time::{ClockId, clock_gettime};

pub(crate) const SECOND: u64 = 1_000_000;

fn read(clock: ClockId) -> u64 {
    let now = clock_gettime(clock);
    now.tv_sec as u64 * SECOND + now.tv_nsec as u64 / 1000
}

/// The same for all the processes of a node.
pub(crate) fn monotonic() -> u64 {
    read(ClockId::Monotonic)
}

/// The CPU time of the calling thread.
pub(crate) fn thread_cpu() -> u64 {
    read(ClockId::ThreadCPUTime)
}

/// How long the machine has been suspended since it booted.
#[cfg(target_os = "linux")]
pub(crate) fn suspended() -> u64 {
    read(ClockId::Boottime).saturating_sub(monotonic())
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn suspended() -> u64 {
    0
}

pub(crate) fn unix(time: SystemTime) -> u64 {
    time.duration_since(SystemTime::UNIX_EPOCH)
        .map_or(0, |since| since.as_micros() as u64)
}

/// The kernel's id for this boot, within which monotonic times can be compared.
pub(crate) fn boot() -> Option<String> {
    Some(
        std::fs::read_to_string("/proc/sys/kernel/random/boot_id")
            .ok()?
            .trim()
            .to_owned(),
    )
}

/// Looks at `is_done`, often at first, until it holds or `timeout` runs out.
pub(crate) fn wait_until(timeout: Duration, mut is_done: impl FnMut() -> bool) -> bool {
    let began = Instant::now();
    while !is_done() {
        if began.elapsed() >= timeout {
            return false;
        }
        std::thread::sleep(
            (began.elapsed() / 8).clamp(Duration::from_micros(20), Duration::from_millis(20)),
        );
    }
    true
}
