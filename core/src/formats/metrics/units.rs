//! The names of Determined's metrics, and their way from the old profiler's units to base units.

use crate::model::metrics::{Kind, Labels};

/// What turns a stored value into base units: `times` × 10^`power`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Scale {
    times: f64,
    power: i32,
}

impl Scale {
    pub(crate) const NONE: Self = Self {
        times: 1.0,
        power: 0,
    };
    pub(crate) const GIGABYTES: Self = Self {
        times: 1.0,
        power: 9,
    };
    pub(crate) const GIGABITS: Self = Self {
        times: 125.0,
        power: 6,
    };

    /// Scales the decimal that the table prints, so that 76.3 stays 76.3 and does not become 76.30000305.
    pub(crate) fn reading(self, value: f32) -> f64 {
        let exact = f64::from(value);
        // log10(2) is close to 0.30103, so this is the decimal exponent or one less.
        let magnitude =
            (((value.to_bits() >> 23 & 0xff).cast_signed() - 127) * 30_103).div_euclid(100_000);
        let decimal = (5..=8).map(|more| magnitude - more).find_map(|last_place| {
            let digits = libm::round(shift(exact, -last_place));
            (shift(digits, last_place) as f32 == value).then_some((digits, last_place))
        });
        let (digits, last_place) = decimal.unwrap_or((exact, 0));
        shift(digits * self.times, last_place + self.power)
    }

    pub(crate) fn sum(self, sum: f64) -> f64 {
        shift(sum * self.times, self.power)
    }
}

/// `value` × 10^`places`, rounded once where that power of ten is exact.
fn shift(value: f64, places: i32) -> f64 {
    const POWERS: [f64; 23] = {
        let (mut powers, mut at) = ([1.0; 23], 1);
        while at < powers.len() {
            powers[at] = powers[at - 1] * 10.0;
            at += 1;
        }
        powers
    };
    let size = places.unsigned_abs();
    let power = POWERS
        .get(size as usize)
        .copied()
        .unwrap_or_else(|| libm::exp10(size.into()));
    if places < 0 {
        value / power
    } else {
        value * power
    }
}

/// The group and the name that the migration files a metric under.
pub(crate) fn migrated_name(name: &str) -> (Option<&'static str>, &str) {
    const PREFIXES: [(&str, &str); 4] = [
        ("gpu_", "gpu"),
        ("net_", "network"),
        ("disk_", "disk"),
        ("cpu_", "cpu"),
    ];
    if name == "free_memory" {
        return (Some("memory"), "memory_free");
    }
    (
        PREFIXES
            .iter()
            .find(|(prefix, _)| name.starts_with(prefix))
            .map(|&(_, group)| group),
        name,
    )
}

/// The group of a metric that the new profiler reports; none for any other name.
pub(crate) fn profiler_group(name: &str) -> Option<&'static str> {
    if name == "memory_free" {
        Some("memory")
    } else {
        base_unit(name).and(migrated_name(name).0)
    }
}

/// The group and the name of a series.
pub(crate) fn series_name(labels: &Labels) -> (Option<&'static str>, &str) {
    match labels.name.as_str() {
        name @ "memory_free" if labels.from_new_master => (profiler_group(name), name),
        name if labels.kind == Kind::System || base_unit(name).is_some() => migrated_name(name),
        name => (None, name),
    }
}

/// The base unit of a metric of either profiler, and the scale from the old one's unit.
pub(crate) fn base_unit(name: &str) -> Option<(&'static str, Scale)> {
    Some(match name {
        "cpu_util_simple" | "gpu_util" | "disk_util" => ("%", Scale::NONE),
        "free_memory" => ("B", Scale::GIGABYTES),
        "gpu_free_memory" => ("B", Scale::NONE),
        "net_throughput_sent" | "net_throughput_recv" => ("B/s", Scale::GIGABITS),
        "disk_throughput_read" | "disk_throughput_write" => ("B/s", Scale::NONE),
        "disk_iops" | "samples_per_second" => ("1/s", Scale::NONE),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn readings_keep_the_digits_that_the_table_prints() {
        let plain = [76.3, 0.0, -0.1, 1.5e-7, 16_777_216.0, 999.999_94]
            .map(|value| Scale::NONE.reading(value));
        assert_eq!(plain, [76.3, 0.0, -0.1, 1.5e-7, 16_777_216.0, 999.999_94]);
        assert_eq!(Scale::GIGABYTES.reading(215.621_14), 215_621_140_000.0);
        assert_eq!(Scale::GIGABITS.reading(2.530_77), 316_346_250.0);
    }

    #[test]
    fn every_reading_is_still_the_same_32_bit_number() {
        for value in (0..u32::MAX)
            .step_by(40_009)
            .map(f32::from_bits)
            .filter(|value| value.is_finite())
        {
            assert_eq!(Scale::NONE.reading(value) as f32, value);
        }
    }
}
