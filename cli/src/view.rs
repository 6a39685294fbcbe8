//! `sampler view`: the viewer's page with runs inside it.

use std::env;
use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sampler::files::{self, Access, NewFile};
use sampler_core::export::bundle;
use sampler_core::formats::read::Keep;
use sampler_core::{Options, Run, Summary};

use crate::input::RunArgs;
use crate::output;

const PAGE: &str = include_str!("../viewer.html");
/// The page decodes one piece at a time, so that a large run never holds it still.
const PIECE_BYTES: usize = 3 << 18;
/// A browser that has not failed by now is taken to be showing the page.
const BROWSER_START: Duration = Duration::from_secs(1);

/// Open runs in the browser, or save them as one page
#[derive(clap::Args)]
#[command(after_help = "Example:
  sampler view run.json
  sampler view --each before.json after.json -o comparison.html")]
pub struct Args {
    /// Logs, bundles, journals, folders or archives, read together; with none, the page opens empty
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Read each PATH apart from the others, to compare them or see how they scale
    #[arg(long)]
    each: bool,
    /// Save the page here and open nothing; - is standard output
    #[arg(short, long, value_name = "FILE.html")]
    output: Option<PathBuf>,
    #[command(flatten)]
    run: RunArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let options = args.run.options();
    let paths_in_run = if args.each {
        1
    } else {
        args.paths.len().max(1)
    };
    let mut runs = Vec::new();
    for paths in args.paths.chunks(paths_in_run) {
        let run = args.run.load(paths, Keep::Readings)?;
        // Options that do not fit the run are refused here, not in a page that someone else opens.
        output::warn_all(&Summary::of(&run, &options)?.warnings);
        runs.extend(run.split());
    }
    let fill = |out: &mut dyn Write| write_page(out, &runs, &options);
    if args.output.is_some() {
        return output::write(args.output.as_deref(), fill);
    }

    let path = save_for_browser(fill)
        .context("cannot write to the temporary folder; name a file with -o")?;
    if open_browser(&path) {
        output::note(&format!("Opened {}", path.display()));
        return Ok(());
    }
    output::note("There is no browser here. Copy this file to where there is one:");
    output::write(None, |out| Ok(writeln!(out, "{}", path.display())?))
}

/// The file outlives this process, since a browser may read it at any time. Only its owner can.
fn save_for_browser(
    fill: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>,
) -> anyhow::Result<PathBuf> {
    let random = RandomState::new().hash_one(std::process::id()) as u32;
    let path = env::temp_dir().join(format!("sampler-{random:08x}.html"));
    let page = NewFile::beside(&path, Access::Private)?;
    files::write_bytes(page.file(), false, fill)?;
    page.insert(&path)?;
    Ok(path)
}

/// `web/page/input/packed.ts` reads what this adds to the page.
pub fn write_page(out: &mut dyn Write, runs: &[Run], options: &Options) -> anyhow::Result<()> {
    let (page, end) = PAGE.split_at(
        PAGE.rfind("</body>")
            .context("the viewer that was built in is damaged")?,
    );
    out.write_all(page.as_bytes())?;
    for run in runs {
        let head = serde_json::json!({ "name": run.name() });
        // With no `<`, a name cannot end the element that holds it.
        let head = head.to_string().replace('<', "\\u003c");
        write!(
            out,
            "<div class=\"run\" hidden><script type=\"text/plain\">{head}</script>"
        )?;
        for piece in compressed_bundle(run, options)?.chunks(PIECE_BYTES) {
            write!(
                out,
                "<script type=\"text/plain\">{}</script>",
                STANDARD.encode(piece)
            )?;
        }
        writeln!(out, "</div>")?;
    }
    Ok(out.write_all(end.as_bytes())?)
}

fn compressed_bundle(run: &Run, options: &Options) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    files::write_bytes(&mut bytes, true, |out| {
        files::write_text(out, |text| {
            anyhow::Ok(bundle::write_with(run, &options.given(), text)?)
        })
    })?;
    Ok(bytes)
}

/// Starts the first of those that `BROWSER` lists that exists, or else the desktop's own. Says whether there was one.
fn open_browser(page: &Path) -> bool {
    let setting = |name| env::var(name).ok().filter(|value| !value.is_empty());
    if let Some(listed) = setting("BROWSER") {
        for browser in listed.split(':') {
            if open::with_detached(page, browser).is_ok() {
                return true;
            }
        }
        return false;
    }
    // Without a display, xdg-open would start a text browser, which cannot run the page.
    let has_display = setting("DISPLAY").or(setting("WAYLAND_DISPLAY")).is_some();
    (has_display || cfg!(target_os = "macos"))
        && open::that_detached_with_timeout(page, BROWSER_START).is_ok()
}
