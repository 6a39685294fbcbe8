//! The part of `show` about what a recorded job, and its sampler, used.

use sampler_core::Summary;
use sampler_core::present::text::{counted, duration, number, quantity};

use super::Detail;
use crate::output::Page;

pub fn add(page: &mut Page, summary: &Summary, _detail: Detail) {
    let Some(usage) = &summary.usage else { return };
    let bytes = |bytes: u64| {
        if bytes < 1000 {
            format!("{bytes} B")
        } else {
            quantity(bytes as f64, "B")
        }
    };
    let cpu = usage.cpu_seconds.map(|cpu| match summary.run.seconds {
        Some(seconds) if cpu > 0.0 => format!(
            "{} of CPU ({} cores busy)",
            duration(cpu),
            number(cpu / seconds)
        ),
        _ => format!("{} of CPU", duration(cpu)),
    });
    let place = if summary.run.hosts.len() > 1 {
        " on one node"
    } else {
        ""
    };
    let parts = [
        cpu,
        usage
            .peak_memory_bytes
            .map(|peak| format!("at most {} of memory{place}", bytes(peak))),
        usage
            .read_bytes
            .zip(usage.written_bytes)
            .map(|(read, written)| format!("{} read, {} written", bytes(read), bytes(written))),
    ];
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    if !parts.is_empty() {
        page.fact("Used", parts.join(", "));
    }
    if let Some(own) = usage.sampler_cpu_seconds {
        page.fact(
            "Sampler",
            format!(
                "{} of CPU for {}",
                duration(own),
                counted(usage.samples, "sample")
            ),
        );
    }
}
