//! The library's `Meter`.

use sampler::{Error, Meter, Method, Roots, Settings};

use crate::host::{Host, RANGE};

#[test]
fn windows_nest_and_give_joules_by_component() {
    let host = Host::new();
    host.zone(
        "cpu",
        "intel-rapl:0",
        "package-0",
        RANGE - 1_000_000,
        Some(RANGE),
    );
    host.zone("dram", "intel-rapl:0:0", "dram", 0, Some(RANGE));
    let (mut roots, mut settings) = (Roots::default(), Settings::default());
    roots.sysfs = host.path("sys");
    (
        settings.disk_speed,
        settings.disk_active_watts,
        settings.disk_idle_watts,
    ) = (Some(1e9), Some(3.0), Some(3.0));
    let mut meter = Meter::with_roots(settings, &roots).unwrap();

    meter.begin("outer");
    host.put("cpu", 4_000_000);
    meter.begin("inner");
    host.put("cpu", 6_000_000);
    host.put("dram", 1_000_000);
    let (inner, outer) = (meter.end("inner").unwrap(), meter.end("outer").unwrap());
    assert_eq!(
        (
            &*inner.label,
            inner.components.cpu.joules,
            inner.components.dram.joules
        ),
        ("inner", Some(2.0), Some(1.0))
    );
    assert_eq!(
        (outer.components.cpu.joules, outer.components.cpu.method),
        (Some(7.0), Method::Counter)
    );
    assert!((outer.components.disk.joules.unwrap() - 3.0 * outer.seconds).abs() < 1e-9);

    host.put("cpu", 9_000_000);
    meter.begin("outer");
    host.put("cpu", 9_500_000);
    assert_eq!(meter.end("outer").unwrap().components.cpu.joules, Some(0.5));
    assert!(matches!(meter.end("outer"), Err(Error::NotBegun(_))));
}

#[test]
fn impossible_settings_are_refused() {
    let mut settings = Settings::default();
    settings.disk_speed = Some(0.0);
    assert!(Meter::new(settings).is_err_and(|error| error.to_string().contains("disk_speed")));
}

#[test]
fn a_recording_meter_keeps_a_run_whose_windows_are_the_ones_it_gave() {
    let host = Host::new();
    host.zone("cpu", "intel-rapl:0", "package-0", 0, Some(RANGE));
    let (mut roots, mut settings) = (Roots::default(), Settings::default());
    roots.sysfs = host.path("sys");
    settings.carbon_intensity = Some(360.0);
    let meter = Meter::recording("solver", settings, &roots, None).unwrap();
    host.put("cpu", 1_000_000);
    let window = meter.window("solve").unwrap();
    host.put("cpu", 3_000_000);
    let solve = std::thread::spawn(|| window.end()).join().unwrap().unwrap();
    assert_eq!(solve.joules, Some(2.0));
    assert!((solve.grams.unwrap() - 2e-4).abs() < 1e-12);

    meter.save(host.path("run.json")).unwrap();
    let summary = crate::support::show(host.path("run.json"), &[]);
    assert_eq!(summary["run"]["name"], "solver");
    assert_eq!(summary["energy"]["joules"], 3.0);
    assert_eq!(summary["energy"]["windows"][0]["joules"], 2.0);
    assert_eq!(
        summary["energy"]["windows"][0]["grams"],
        solve.grams.unwrap()
    );

    let plain = Meter::with_roots(Settings::default(), &roots).unwrap();
    assert!(matches!(plain.finish(), Err(Error::NoRun)));
}
