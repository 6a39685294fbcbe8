//! Small files of each kind, with chosen figures.

use serde_json::json;

/// A CIME timing file of 64 ranks and a year. Job N starts on day N of a month.
#[derive(Clone, Copy)]
pub struct Cime {
    pub case: &'static str,
    pub machine: &'static str,
    pub job: u32,
    pub is_restart: bool,
    pub seconds: f64,
}

impl Cime {
    pub fn cold(case: &'static str, job: u32, seconds: f64) -> Self {
        Self {
            case,
            machine: "hpc",
            job,
            is_restart: false,
            seconds,
        }
    }

    pub fn restart(case: &'static str, job: u32, seconds: f64) -> Self {
        Self {
            is_restart: true,
            ..Self::cold(case, job, seconds)
        }
    }

    pub fn id(self) -> String {
        format!("{0}.2603{0:02}-090000", self.job)
    }

    pub fn text(self) -> String {
        let Self {
            case,
            machine,
            seconds,
            ..
        } = self;
        let restart = if self.is_restart { "TRUE" } else { "FALSE" };
        let row = |name: &str, part: f64| {
            let own = seconds * part;
            format!(
                "    {name} Time: {own:11.3} seconds {:12.3} seconds/mday         1.00 myears/wday \n",
                own / 365.0
            )
        };
        format!(
            "---------------- TIMING PROFILE ---------------------
  Case        : {case}
  LID         : {}
  Machine     : {machine}
  run type    : startup, continue_run = {restart} (inittype = TRUE)
  stop option : nyears, stop_n = 1
  run length  : 365 days (365.0 for ocean)

  component       comp_pes    root_pe   tasks  x threads instances (stride)
  cpl = cpl        48          0        48     x 1       1      (1     )
  atm = air        48          0        48     x 1       1      (1     )
  ocn = sea        16          48       16     x 1       1      (1     )

  pe count for cost estimate : 64

    Init Time   :      20.000 seconds

{}{}{}{}{}",
            self.id(),
            row("TOT Run", 1.0),
            row("CPL Run", 0.05),
            row("ATM Run", 0.9),
            row("OCN Run", 0.6),
            row("CPL COMM", 0.02),
        )
    }
}

/// An ESMF summary whose run loop has these rows: name, PETs, mean and max.
pub fn esmf_with(seconds: f64, pets: u32, rows: &[(&str, u32, f64, f64)]) -> String {
    let row = |indent: usize, (name, pets, mean, max): (&str, u32, f64, f64)| {
        let name = " ".repeat(indent) + name;
        format!(
            "{name:<40} {pets:<6} {pets:<6} 1        {mean:<11.4} {:<11.4} 0       {max:<11.4} 1\n",
            mean / 2.0
        )
    };
    let mut text = format!(
        "{:<40} PETs   PEs    Count    Mean (s)    Min (s)     Min PET Max (s)     Max PET\n",
        "Region"
    );
    text += &row(2, ("[ESMF]", pets, seconds + 20.0, seconds + 20.0));
    text += &row(4, ("[driver] RunPhase1", pets, seconds, seconds));
    text.extend(rows.iter().map(|&each| row(6, each)));
    text + &row(4, ("[driver] Init 1", pets, 20.0, 20.0))
}

/// An ESMF summary of this length, start-up included.
pub fn esmf(seconds: f64, pets: u32) -> String {
    esmf_with(seconds - 20.0, pets, &[])
}

pub fn fms(seconds: f64, ranks: u32) -> String {
    fms_of("Ocean", seconds, ranks)
}

pub fn fms_of(component: &str, seconds: f64, ranks: u32) -> String {
    let row = |name: &str, time: f64| {
        format!(
            "{name:<32}{:>10}{time:14.6}{time:14.6}{time:14.6}{:14.6}{:7.3}{:6}{:6}{:6}\n",
            1,
            0.0,
            1.0,
            0,
            0,
            ranks - 1
        )
    };
    format!(
        "Tabulating mpp_clock statistics across {ranks:6} PEs...\n\n{:>42}{:>14}{:>14}{:>14}{:>14}  tfrac grain pemin pemax\n{}{} MPP_STACK high water mark=  0\n",
        "hits",
        "tmin",
        "tmax",
        "tavg",
        "tstd",
        row("Total runtime", seconds),
        row(component, seconds / 2.0),
    )
}

pub fn ice(seconds: f64) -> String {
    format!("Timing information:\n\nTimer   1:     Total{seconds:11.2} seconds\n")
}

/// The log of one PET, which ends at this time of day.
pub fn pet_log(pet: u32, clock: &str, seconds: f64) -> String {
    let prefix = format!("20260301 {clock}.500 INFO             PET{pet}");
    let figures = format!("{seconds:<11.4} ").repeat(5);
    format!(
        "{prefix} Region          Count  Total (s)   Self (s)    Mean (s)    Min (s)     Max (s)\n\
         {prefix}   whole         1      {figures}\n"
    )
}

/// The report of a payu job that ran a year of the model on 96 cores.
pub fn payu(seconds: f64) -> String {
    let report = json!({
        "scheduler_job_id": format!("{seconds}.pbs"),
        "timings": { "payu_model_run_duration_seconds": seconds, "payu_total_duration_seconds": seconds + 9.0 },
        "scheduler_job_info": { "Resource_List": { "ncpus": 96 } },
        "model_start_time": "1901-01-01T00:00:00",
        "model_finish_time": "1902-01-01T00:00:00",
        "model_calendar": "noleap",
        "payu_run_status": 0,
    });
    serde_json::to_string_pretty(&report).unwrap()
}

/// The log of one start of a Cylc 8 workflow, from one hour of a day to another.
pub fn cylc_log(start: u32, rollover: u32, hours: [u32; 2], is_last: bool) -> String {
    let [first, last] = hours.map(|hour| format!("2026-03-01T{hour:02}:00:00Z INFO -"));
    let ending = if is_last {
        "DONE"
    } else {
        "[1/model/01:running] => succeeded"
    };
    format!(
        "{first} Workflow: demo/run1\n{first} Run: (re)start number={start}, log rollover={rollover}\n\
         {first} Cylc version: 8.3.0\n{last} {ending}\n"
    )
}
