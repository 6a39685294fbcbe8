//! ESMF's binary trace: the folder `traceout`, with a stream for each PET.
//!
//! Written by `src/Infrastructure/Trace/src/ESMCI_Trace.C` in <https://github.com/esmf-org/esmf>.

mod packets;
mod pet;

use self::packets::{Cursor, FIXED_BYTES, MAGIC, UUID};
use self::pet::{Pet, Stop};
use crate::formats::read::Fault;
use crate::formats::{Reading, Sink, Spec, StreamParser, esmf};
use crate::model::Document;
use crate::model::format::*;
use crate::model::warning::ReadingProblem;
use crate::prelude::*;

pub(in crate::formats) const SPEC: Spec = Spec {
    title: "ESMF traces",
    reading: Reading::Binary {
        recognises: |head| head.starts_with(&MAGIC) || is_description(head),
        start: |_| Box::<Parser>::default(),
    },
    tables: &[TRACE],
    job_folders: None,
    across_files: None,
};

const TRACE: Format = Format(&TableSpec {
    name: "esmf-trace",
    noun: "ESMF trace",
    run_time: RunTime::Timer(Timer {
        priority: 55,
        covers: Covers::Component,
        ..esmf::SUMMARY_TIMER
    }),
    log_names: &[],
    cause_priority: 45,
    tracing: Some(Tracing {
        variable: Some(("ESMF_RUNTIME_TRACE", "ON")),
        files: TraceFiles::ByRank("traceout/esmf_stream_"),
        for_spans: "set ESMF_RUNTIME_TRACE=ON, as `sampler record --trace` does",
        for_all_ranks: "unset ESMF_RUNTIME_TRACE_PETLIST",
        for_a_clock: "unset ESMF_RUNTIME_TRACE_CLOCK, or set it to MONOTONIC",
    }),
    ..esmf::ONE_PET_SPEC
});

/// Whether it is the `metadata` beside the streams.
fn is_description(head: &[u8]) -> bool {
    head.starts_with(b"/* CTF") && memchr::memmem::find(head, b"esmf_trace_version").is_some()
}

#[derive(Default)]
struct Parser {
    /// The start of a packet whose end has not come yet.
    pending: Vec<u8>,
    /// How many bytes came before `pending`.
    position: usize,
    pet: Option<Pet>,
    /// Why the rest of the file is not read.
    damage: Option<&'static str>,
}

impl Parser {
    fn check_start(head: &[u8]) -> Result<(), Fault> {
        if !head.starts_with(&MAGIC) {
            return Err(Fault::NoFigures(
                "this only describes an ESMF trace, whose events are in the files esmf_stream_NNNN beside it; \
                 read their folder. If they are empty, the job was killed before ESMF had written any",
            ));
        }
        if head.get(4..20).is_some_and(|uuid| uuid != UUID) {
            return Err(Fault::NoFigures(
                "this trace is not of ESMF 8.0 or later; give ESMF_Profile.summary or the PETs' logs instead",
            ));
        }
        Ok(())
    }

    /// Takes the events of one packet, or of as much of it as there is.
    fn read_packet(&mut self, used: &[u8]) -> Result<(), Stop> {
        let (host, number, mut cursor) =
            Cursor::open(used).ok_or(Stop::Damage("a packet is incomplete"))?;
        let pet = self.pet.get_or_insert_with(|| Pet::new(number, host));
        if pet.number != number {
            return Err(Stop::Damage(
                "another PET's stream begins; give each as a file of its own",
            ));
        }
        while !cursor.is_at_end() {
            let (stamp, event) = cursor
                .event()
                .ok_or(Stop::Damage("an event is incomplete or of no known kind"))?;
            pet.add(stamp, event)?;
        }
        Ok(())
    }

    /// Reads the whole packets that `bytes` begin with, and returns the rest.
    fn read_packets<'a>(&mut self, mut bytes: &'a [u8]) -> Result<&'a [u8], Stop> {
        while bytes.len() >= FIXED_BYTES {
            let (size, used) = packets::sizes(bytes).ok_or(Stop::Damage("no packet begins"))?;
            if bytes.len() < size {
                break;
            }
            self.read_packet(&bytes[..used])?;
            self.position += size;
            bytes = &bytes[size..];
        }
        Ok(bytes)
    }

    fn stop(&mut self, stop: Stop) -> Result<(), Fault> {
        match stop {
            Stop::Damage(cause) => self.damage = Some(cause),
            Stop::Refusal(fault) => return Err(fault),
        }
        Ok(())
    }
}

impl StreamParser for Parser {
    fn feed(&mut self, bytes: &[u8]) -> Result<(), Fault> {
        if self.damage.is_some() {
            return Ok(());
        }
        if self.position == 0 && self.pending.is_empty() {
            Self::check_start(bytes)?;
        }
        let mut all = core::mem::take(&mut self.pending);
        all.extend_from_slice(bytes);
        match self.read_packets(&all) {
            Ok(rest) => {
                all.drain(..all.len() - rest.len());
                self.pending = all;
                Ok(())
            }
            Err(stop) => self.stop(stop),
        }
    }

    fn finish(mut self: Box<Self>, mut file: Sink) -> Result<Vec<Document>, Fault> {
        // A killed job may leave a part of a packet, whose whole events are sound.
        let last = core::mem::take(&mut self.pending);
        if let Some((_, used)) = packets::sizes(&last)
            && let Err(Stop::Refusal(fault)) = self.read_packet(&last[..used.min(last.len())])
        {
            return Err(fault);
        }
        let damage = self
            .damage
            .map(|cause| format!("in the packet at byte {}, {cause}", self.position));
        let table = self.pet.map(Pet::into_table).transpose()?.flatten();
        let Some(table) = table else {
            return Err(match damage {
                Some(damage) => Fault::Malformed(format!("it is damaged ({damage}); copy it again")),
                None => Fault::Malformed(
                    "this ESMF stream ends before its first region, as when a job is killed at its start; \
                     run the job again"
                        .into(),
                ),
            });
        };
        if let Some(damage) = damage {
            let text = format!("the rest of the file is skipped: {damage}");
            file.warn_of_file(ReadingProblem::Error(text));
        }
        file.content.profiles.push(table);
        Ok(vec![file.finish()?])
    }
}
