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

const PIECE_BYTES: usize = 1 << 20;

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
    /// Each run that these files hold.
    pub(crate) fn assemble(name: &str, found: Vec<Found>) -> Result<Vec<Self>> {
        let kept = split::if_divisible(&found);
        let run = Run::assemble(name, found.into_iter().map(|each| each.document).collect());
        if run.runs().is_empty() {
            return Ok(vec![Self::new(run, kept)?]);
        }
        let mut runs = Vec::new();
        for run in run.split() {
            let own = Found::place(vec![(String::new(), run.documents().cloned().collect())]);
            runs.push(Self::new(run, split::if_divisible(&own))?);
        }
        Ok(runs)
    }

    fn new(run: Run, found: Vec<Found>) -> Result<Self> {
        let mut options = Options::default();
        options.front_end = FrontEnd::Page;
        let summary = Summary::of(&run, &options)?;
        Ok(Self {
            run: Rc::new(run),
            options,
            summary,
            flat: OnceCell::new(),
            timeline: OnceCell::new(),
            found,
        })
    }

    /// A table by its place among the sums over segments and then the profiles.
    pub(crate) fn table(&self, index: usize, flat: bool) -> Result<&ProfileSummary> {
        let summary = if flat {
            self.flat_summary()?
        } else {
            &self.summary
        };
        let table = summary.tables().nth(index);
        table.ok_or_else(|| JsError::new("there is no such table"))
    }

    fn flat_summary(&self) -> Result<&Summary> {
        if let Some(summary) = self.flat.get() {
            return Ok(summary);
        }
        let mut options = self.options.clone();
        options.flat = true;
        let summary = Summary::of(&self.run, &options)?;
        Ok(self.flat.get_or_init(|| summary))
    }
}

#[wasm_bindgen]
impl OpenRun {
    /// What `sampler show --format json` prints, so its advice names flags and not the page's controls.
    #[wasm_bindgen(unchecked_return_type = "Summary")]
    pub fn summary(&self) -> Result<JsValue> {
        let mut options = self.options.clone();
        options.front_end = FrontEnd::CommandLine;
        to_js(&Summary::of(&self.run, &options)?)
    }

    /// Takes the command line's `--cores`, `--simulated` and the like. After an error nothing has changed.
    pub fn configure(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Options")] options: JsValue,
    ) -> Result<()> {
        let options = page_options(options)?;
        self.summary = Summary::of(&self.run, &options)?;
        self.options = options;
        self.flat = OnceCell::new();
        self.timeline = OnceCell::new();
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
        let mut runs = Vec::new();
        for (name, files) in split::parts(&self.found, by_folder, self.run.name()) {
            let mut files: Vec<_> = files.into_iter().cloned().collect();
            for file in &mut files {
                // Every part of a bundle would otherwise take the bundle's name.
                file.document.origin.run_name = None;
            }
            runs.extend(Self::assemble(name, files)?);
        }
        Ok(runs)
    }

    /// Calls `take` with each piece of the run's bundle, since the whole may be longer than a string can be.
    pub fn bundle(
        &self,
        #[wasm_bindgen(unchecked_param_type = "(piece: Uint8Array<ArrayBuffer>) => void")]
        take: &js_sys::Function,
    ) -> Result<()> {
        let mut pieces = Pieces {
            text: String::new(),
            take,
        };
        bundle::write(&self.run, &mut pieces)?;
        Ok(pieces.flush()?)
    }
}

/// Hands text to JavaScript in pieces.
struct Pieces<'a> {
    text: String,
    take: &'a js_sys::Function,
}

impl Pieces<'_> {
    fn flush(&mut self) -> fmt::Result {
        let piece = js_sys::Uint8Array::from(std::mem::take(&mut self.text).as_bytes());
        match self.take.call1(&JsValue::NULL, &piece) {
            Ok(_) => Ok(()),
            Err(_) => Err(fmt::Error),
        }
    }
}

impl fmt::Write for Pieces<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.text.push_str(text);
        if self.text.len() > PIECE_BYTES {
            self.flush()
        } else {
            Ok(())
        }
    }
}
