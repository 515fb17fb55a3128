//! How often `Listener::skim`, which `timbrel label` uses, agrees with the analysis of every step.

use super::clip::{compute_verdict, create_listener};
use super::output::print_percentage;
use crate::corpus;
use anyhow::Result;
use rayon::prelude::*;
use std::path::Path;
use std::sync::Arc;
use timbrel::frontend::ANALYSIS_SAMPLE_RATE;
use timbrel::{Answer, Engine};
use xtask::sessions::read_sessions;

/// Returns the verdict of skimming, and that of analysing every step.
fn compute_verdicts(engine: &Arc<Engine>, path: &Path) -> Result<[Answer; 2]> {
    let audio = corpus::load_mono(path)?;
    let mut listener = create_listener(engine, ANALYSIS_SAMPLE_RATE).without_steady_skipping();
    listener.push(&audio, |_| {})?;
    Ok([compute_verdict(engine, &audio), listener.finish()?])
}

pub fn report(engine: &Arc<Engine>, manifest: &Path) -> Result<()> {
    let sessions = read_sessions(manifest)?;
    let verdicts = sessions.par_iter().flatten().map(|stem| compute_verdicts(engine, &stem.file));
    let verdicts = verdicts.collect::<Result<Vec<_>>>()?;
    print_percentage(
        "Skimming gives the family of every step's analysis",
        verdicts.iter().map(|[skimmed, full]| skimmed.family == full.family),
    );
    print_percentage("  and the group", verdicts.iter().map(|[skimmed, full]| skimmed.group == full.group));
    Ok(())
}
