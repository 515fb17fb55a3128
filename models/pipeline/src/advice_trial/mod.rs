//! Follows the top line of advice on a scripted synthesizer, and reports how often it reaches the target.

mod controls;
mod patches;
mod peer;
mod synthesizer;

use crate::corpus;
use anyhow::Result;
use controls::apply_advice;
use patches::PatchSet;
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use synthesizer::{Patch, SAMPLE_RATE};
use timbrel::advice::{Advice, AdviceRequest, Observation, Sound, Suggestion, Target, compute_advice};
use timbrel::{Engine, Family, Listener};

const MAX_ROUNDS: usize = 6;

#[derive(clap::Args)]
pub struct Options {
    /// Set each control to the advised amount, instead of moving it by a fixed step
    #[arg(long)]
    amounts: bool,
    /// Comma-separated identifiers that the synthesizer skips, as one without those controls would
    #[arg(long, value_delimiter = ',', value_name = "ID")]
    without: Vec<String>,
    /// The starting patches
    #[arg(long, value_enum, default_value_t = PatchSet::Basic)]
    patches: PatchSet,
    /// Comma-separated targets [default: every pitched family]
    #[arg(long, value_delimiter = ',', value_name = "FAMILY")]
    targets: Vec<Family>,
    /// A Python script that takes `label --format json DIRECTORY` and prints scores as Timbrel does
    #[arg(long, value_name = "SCRIPT")]
    peer: Option<PathBuf>,
    /// Instead, count the recorded solos of this manifest that are given no advice for their own family
    #[arg(long, value_name = "MANIFEST", conflicts_with_all = ["amounts", "patches", "peer", "targets", "without"])]
    solos: Option<PathBuf>,
}

/// One walk from a starting patch towards a family.
struct Run {
    patch_name: &'static str,
    target: Family,
    first_patch: Patch,
    last_patch: Patch,
    /// For each round, the identifier that was followed, with the predicted and the actual score.
    steps: Vec<String>,
    has_arrived: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let engine = Engine::new()?;
    if let Some(manifest) = &options.solos {
        return report_solos(&engine, manifest);
    }
    let is_selected = |family: &Family| {
        if options.targets.is_empty() { *family != Family::Drums } else { options.targets.contains(family) }
    };
    let targets = Family::ALL.into_iter().filter(is_selected);
    let cases = Vec::from_iter(
        targets.flat_map(|target| options.patches.list_patches().map(|start| (target, start))),
    );
    let runs = (cases.into_par_iter())
        .map(|(target, (name, patch))| follow_advice(&engine, name, patch, target, options))
        .collect::<Result<Vec<_>>>()?;
    for run in &runs {
        let outcome = if run.has_arrived { "arrived" } else { "MISSED" };
        println!("{:9} {:8} {outcome:7} {}", run.target.id(), run.patch_name, run.steps.join(", "));
    }
    let edited = Vec::from_iter(runs.iter().filter(|run| !run.steps.is_empty()));
    let count_arrivals = |runs: &[&Run]| runs.iter().filter(|run| run.has_arrived).count();
    print_share("Arrived within six rounds", count_arrivals(&Vec::from_iter(&runs)), runs.len());
    print_share("Arrived, of those that did not start at the target", count_arrivals(&edited), edited.len());
    if let Some(script) = &options.peer {
        print_share(
            "The peer's score for the target rose",
            peer::count_rises(script, &edited)?,
            edited.len(),
        );
    }
    Ok(())
}

fn print_share(title: &str, count: usize, total: usize) {
    println!("{title}: {count} of {total} ({:.0}%)", 100.0 * count as f32 / total.max(1) as f32);
}

/// Returns the phrase of `patch` at the analysis rate, and the verdict of `timbrel label`.
fn observe_patch(engine: &Arc<Engine>, patch: &Patch) -> Result<(Sound, Observation)> {
    let (mut listener, mut samples) = (Listener::new(engine.clone(), SAMPLE_RATE, 1)?, Vec::new());
    listener.skim_with_audio(&patch.render_phrase(), |_, step| samples.extend_from_slice(step))?;
    // A family's assessment depends on the answer alone.
    Ok((Sound::new(&samples), Observation { answer: listener.finish()?, point: Vec::new() }))
}

fn request_advice(
    engine: &Arc<Engine>,
    sound: &Sound,
    observation: &Observation,
    family: Family,
) -> Result<Advice> {
    let (target, is_cancelled) = (&Target::from_family(family), &AtomicBool::new(false));
    Ok(compute_advice(engine, AdviceRequest { sound, observation, target, is_cancelled })?)
}

fn follow_advice(
    engine: &Arc<Engine>,
    patch_name: &'static str,
    first_patch: Patch,
    target: Family,
    options: &Options,
) -> Result<Run> {
    let (mut patch, mut steps) = (first_patch, Vec::new());
    let (mut sound, mut observation) = observe_patch(engine, &patch)?;
    while observation.answer.family != Some(target) && steps.len() < MAX_ROUNDS {
        let advice = request_advice(engine, &sound, &observation, target)?;
        let is_known = |entry: &&Suggestion| !options.without.iter().any(|id| id == entry.edit.kind.id());
        let Some(suggestion) = advice.suggestions.iter().find(is_known) else { break };
        let id = suggestion.edit.kind.id();
        apply_advice(&mut patch, id, options.amounts.then_some(suggestion.edit.amount))?;
        (sound, observation) = observe_patch(engine, &patch)?;
        let [predicted, actual] =
            [suggestion.prediction.get_score(), observation.answer.scores[target.index()]];
        let next = suggestion.next_edit.map_or(String::new(), |edit| format!(" with {}", edit.kind.id()));
        steps.push(format!("{id} {:.0}% (predicted {:.0}%{next})", 100.0 * actual, 100.0 * predicted));
    }
    let has_arrived = observation.answer.family == Some(target);
    Ok(Run { patch_name, target, first_patch, last_patch: patch, steps, has_arrived })
}

fn report_solos(engine: &Arc<Engine>, manifest: &Path) -> Result<()> {
    let rows = corpus::read_manifest(manifest)?;
    let is_solo = |row: &&corpus::Row| row.set == "music" && row.origin == "recorded";
    let solos = Vec::from_iter(rows.iter().filter(is_solo).filter_map(|row| Some((row, row.family()?))));
    let check_solo = |&(row, family): &(&corpus::Row, Family)| -> Result<(bool, bool)> {
        let sound = Sound::new(&corpus::load_mono(&row.get_path(&manifest.with_file_name("")))?);
        let observation = Observation::from_samples(engine, sound.get_samples())?;
        let reads_as_target = observation.answer.family == Some(family);
        Ok((
            reads_as_target,
            reads_as_target && request_advice(engine, &sound, &observation, family)?.suggestions.is_empty(),
        ))
    };
    let results = solos.par_iter().map(check_solo).collect::<Result<Vec<_>>>()?;
    print_share(
        "Told \"already reads as\"",
        results.iter().filter(|(reads_as_target, _)| *reads_as_target).count(),
        solos.len(),
    );
    print_share(
        "Told that, and to change nothing",
        results.iter().filter(|(_, is_left)| *is_left).count(),
        solos.len(),
    );
    Ok(())
}
