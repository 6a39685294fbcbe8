//! A run that the page has open.

use std::cell::OnceCell;
use std::fmt;
use std::rc::Rc;

use sampler_core::analysis::summary::ProfileSummary;
use sampler_core::export::bundle;
use sampler_core::present::FrontEnd;
use sampler_core::{Options, Run, Summary};
use wasm_bindgen::prelude::wasm_bindgen;
use wasm_bindgen::{JsError, JsValue};

use crate::series::Timeline;
use crate::split::{self, Found};
use crate::{Result, page_options, to_js};

/// A run, with the figures that follow from its options.
#[wasm_bindgen]
pub struct OpenRun {
    pub(crate) run: Rc<Run>,
    pub(crate) options: Options,
    pub(crate) summary: Summary,
    flat: OnceCell<Summary>,
    pub(crate) timeline: OnceCell<Timeline>,
    /// Its files before duplicates were dropped, where there are several to split it into.
    pub(crate) found: Vec<Found>,
}

impl OpenRun {
    pub(crate) fn assemble(name: &str, found: Vec<Found>) -> Result<Self> {
        let kept = if split::parts(&found, false, name).len() > 1 {
            found.clone()
        } else {
            Vec::new()
        };
        let run = Rc::new(Run::assemble(
            name,
            found.into_iter().map(|each| each.document).collect(),
        ));
        let mut options = Options::default();
        options.front_end = FrontEnd::Page;
        let summary = Summary::of(&run, &options)?;
        Ok(Self {
            run,
            options,
            summary,
            flat: OnceCell::new(),
            timeline: OnceCell::new(),
            found: kept,
        })
    }

    /// A table by its place among the sums over segments and then the profiles.
    pub(crate) fn table(&self, index: usize, flat: bool) -> Result<&ProfileSummary> {
        if flat && self.flat.get().is_none() {
            let mut options = self.options.clone();
            options.flat = true;
            let summary = Summary::of(&self.run, &options)?;
            self.flat.get_or_init(|| summary);
        }
        let summary = self.flat.get().filter(|_| flat).unwrap_or(&self.summary);
        summary
            .totals
            .iter()
            .chain(&summary.profiles)
            .nth(index)
            .ok_or_else(|| JsError::new("there is no such table"))
    }
}

#[wasm_bindgen]
impl OpenRun {
    /// What `sampler show --format json` prints.
    pub fn summary(&self) -> Result<JsValue> {
        to_js(&self.summary)
    }

    /// Takes the command line's `--cores`, `--simulated` and the like. After an error nothing has changed.
    pub fn configure(&mut self, options: JsValue) -> Result<()> {
        let options = page_options(options)?;
        self.summary = Summary::of(&self.run, &options)?;
        (self.options, self.flat, self.timeline) = (options, OnceCell::new(), OnceCell::new());
        Ok(())
    }

    pub fn rename(&mut self, name: &str) -> Result<()> {
        if name != self.run.name() {
            Rc::make_mut(&mut self.run).rename(name);
            self.summary = Summary::of(&self.run, &self.options)?;
        }
        Ok(())
    }

    pub fn split(&self, by_folder: bool) -> Result<Vec<OpenRun>> {
        let own = |(name, files): (&str, Vec<&Found>)| {
            let files = files.into_iter().cloned().map(|mut each| {
                // Every part of a bundle would otherwise take the bundle's name.
                each.document.origin.run_name = None;
                each
            });
            Self::assemble(name, files.collect())
        };
        split::parts(&self.found, by_folder, self.run.name())
            .into_iter()
            .map(own)
            .collect()
    }

    /// Calls `take` with each piece of the run's bundle, since the whole may be longer than a string can be.
    pub fn bundle(&self, take: &js_sys::Function) -> Result<()> {
        let mut pieces = Pieces {
            text: String::new(),
            take,
        };
        bundle::write(&self.run, &mut pieces)?;
        Ok(pieces.flush()?)
    }
}

struct Pieces<'a> {
    text: String,
    take: &'a js_sys::Function,
}

impl Pieces<'_> {
    fn flush(&mut self) -> fmt::Result {
        let piece = js_sys::Uint8Array::from(std::mem::take(&mut self.text).as_bytes());
        self.take
            .call1(&JsValue::NULL, &piece)
            .map(drop)
            .map_err(|_| fmt::Error)
    }
}

impl fmt::Write for Pieces<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.text.push_str(text);
        if self.text.len() > 1 << 20 {
            self.flush()
        } else {
            Ok(())
        }
    }
}
