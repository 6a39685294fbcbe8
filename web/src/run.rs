//! A run that the page has open.

use std::cell::OnceCell;
use std::rc::Rc;

use sampler_core::analysis::energy::Disk;
use sampler_core::analysis::summary::ProfileSummary;
use sampler_core::present::FrontEnd;
use sampler_core::present::warnings::word_all;
use sampler_core::{Options, Run, Summary};
use wasm_bindgen::prelude::wasm_bindgen;
use wasm_bindgen::{JsError, JsValue};

use crate::series::Timeline;
use crate::{Result, from_js, page_options, to_js};

/// A run, with the figures that follow from its edits.
#[wasm_bindgen]
pub struct OpenRun {
    /// As it was opened, but for its name.
    pub(crate) whole: Rc<Run>,
    /// With only the segments that were chosen.
    pub(crate) run: Rc<Run>,
    pub(crate) options: Options,
    pub(crate) summary: Summary,
    flat: OnceCell<Summary>,
    pub(crate) timeline: OnceCell<Timeline>,
}

impl OpenRun {
    pub(crate) fn new(run: Run) -> Result<Self> {
        let mut options = Options::default();
        options.front_end = FrontEnd::Page;
        let run = Rc::new(run);
        Self::with(Rc::clone(&run), run, options)
    }

    fn with(whole: Rc<Run>, run: Rc<Run>, options: Options) -> Result<Self> {
        Ok(Self {
            summary: Summary::of(&run, &options)?,
            whole,
            run,
            options,
            flat: OnceCell::new(),
            timeline: OnceCell::new(),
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

    /// Takes a name, the command line's `--cores`, `--simulated` and the like, and its `--segments`, which may be empty.
    /// After an error nothing has changed.
    pub fn edit(
        &mut self,
        name: &str,
        #[wasm_bindgen(unchecked_param_type = "Options")] options: JsValue,
        #[wasm_bindgen(unchecked_param_type = "string | undefined")] disk: Option<String>,
        segments: &str,
    ) -> Result<()> {
        let mut options = page_options(options)?;
        options.model = match disk.as_deref() {
            Some("nvme") => options.model.with_disk(Disk::Nvme),
            Some("ssd") => options.model.with_disk(Disk::Ssd),
            Some("hdd") => options.model.with_disk(Disk::Hdd),
            _ => options.model,
        };
        options
            .given()
            .check()
            .map_err(|problem| JsError::new(&problem))?;
        let mut whole = Rc::clone(&self.whole);
        if name != whole.name() {
            Rc::make_mut(&mut whole).rename(name);
        }
        let run = match segments {
            "" => Rc::clone(&whole),
            _ => Rc::new(select(&whole, segments)?),
        };
        *self = Self::with(whole, run, options)?;
        Ok(())
    }

    /// A run for each part. `lost` is called with each warning that is of none.
    pub fn split(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Division")] by: JsValue,
        #[wasm_bindgen(unchecked_param_type = "(warning: string) => void")] lost: &js_sys::Function,
    ) -> Result<Vec<OpenRun>> {
        let (parts, warnings) = self.run.divide(from_js(by)?);
        for warning in word_all(&warnings, FrontEnd::Page) {
            let _ = lost.call1(&JsValue::NULL, &warning.into());
        }
        parts.into_iter().map(Self::new).collect()
    }
}

fn select(run: &Run, segments: &str) -> Result<Run> {
    let ranges: Option<Vec<_>> = segments.split(',').map(Run::segment_range).collect();
    let ranges = ranges.ok_or_else(|| {
        JsError::new("give the segments as numbers or rising ranges, as in 3, 1..19 or 0,4..")
    })?;
    let selected = run.clone().select(&ranges);
    selected.ok_or_else(|| {
        JsError::new("none of those segments has a table; the Overview lists their numbers")
    })
}
