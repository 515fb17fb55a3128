//! Decides whether a sound needs advice, and turns the search's best trials into suggestions.

use super::edits::apply_edits;
use super::patch::PatchEstimate;
use super::ranking::{Trial, select_trials};
use super::search::Search;
use super::traits::{DefiningTrait, find_missing_traits};
use super::{Assessment, Edit, EditKind, Observation, Sound, Target};
use crate::analysis::Engine;
use crate::model::ModelError;
use crate::taxonomy::Family;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

/// A synthesizer that reads as the target with a lower score is still given edits.
const CLEAR_SCORE: f32 = 0.7;

/// Why there is no advice.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AdviceError {
    /// The sound is silent, or too short.
    #[error("the audio has no note of at least 50 ms")]
    NoNote,
    /// [`AdviceRequest::is_cancelled`] was set.
    #[error("the search for advice was cancelled")]
    Cancelled,
    /// The network failed.
    #[error(transparent)]
    Model(#[from] ModelError),
}

/// The input of [`compute_advice`].
#[derive(Clone, Copy)]
pub struct AdviceRequest<'a> {
    /// The recording, at the analysis rate.
    pub sound: &'a Sound,
    /// What the user is shown for the sound. Predictions are relative to it.
    pub observation: &'a Observation,
    /// What the sound should read as.
    pub target: &'a Target,
    /// Stops the search when it is set.
    pub is_cancelled: &'a AtomicBool,
}

/// One line of advice.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Suggestion {
    /// The change to make.
    pub edit: Edit,
    /// A second change, if `edit` helps only together with it.
    pub next_edit: Option<Edit>,
    /// The instruction for both.
    pub text: String,
    /// How the sound differs from the target in what `edit` changes, if it does.
    pub reason: Option<String>,
    /// The predicted result of both.
    pub prediction: Assessment,
}

/// What to change in a sound.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Advice {
    /// How close the sound is now.
    pub assessment: Assessment,
    /// Alternatives, best first. Empty only if the sound reads as the target.
    pub suggestions: Vec<Suggestion>,
    patch: PatchEstimate,
}

impl Advice {
    /// Returns `sound`, the advised one or a [`Sound::transfer_notes`] of it, with the first suggestion applied.
    pub fn render_preview(&self, sound: &Sound) -> Sound {
        let edits = self.suggestions.iter().take(1).flat_map(|first| [Some(first.edit), first.next_edit]);
        apply_edits(sound, &self.patch, &Vec::from_iter(edits.flatten()))
    }
}

/// Finds the edits that bring the sound of `request` closest to its target.
pub fn compute_advice(engine: &Arc<Engine>, request: AdviceRequest) -> Result<Advice, AdviceError> {
    let assessment = request.target.assess(request.observation, &engine.registry);
    let search = Search::new(engine, request)?;
    let is_synthetic = request.observation.answer.is_synthetic();
    let missing_traits = request.target.get_defining_family().map_or(Vec::new(), |family| {
        list_required_traits(&search, family, assessment.reads_as_target && !is_synthetic)
    });
    let is_clear = assessment.reads_as_target && (!is_synthetic || assessment.get_score() >= CLEAR_SCORE);
    if is_clear && missing_traits.is_empty() {
        return Ok(Advice { assessment, suggestions: Vec::new(), patch: search.patch });
    }
    let leading_kind = missing_traits.first().map(|entry| entry.kind);
    let trials = select_trials(search.rank_trials(leading_kind)?, leading_kind, assessment.reads_as_target);
    let create_suggestion = |trial: &Trial| {
        let edit = trial.edits[0];
        let missing_trait = missing_traits.iter().find(|entry| entry.kind == edit.kind);
        Suggestion {
            edit,
            next_edit: trial.edits.get(1).copied(),
            text: format_instructions(&trial.edits, &search.patch),
            reason: (missing_trait.map(|entry| entry.reason.into()))
                .or_else(|| search.baseline_deviations.format_reason(edit.kind, &trial.deviations)),
            prediction: assessment.extrapolate(&search.baseline, &trial.assessment),
        }
    };
    let suggestions = trials.iter().map(create_suggestion).collect();
    Ok(Advice { assessment, suggestions, patch: search.patch })
}

/// Returns the missing traits of `family` that an edit can supply. A sound that `is_recorded_member` of the family
/// may lack any, as a distorted guitar lacks decay, except that pianos and mallets never hold a constant level.
fn list_required_traits(search: &Search, family: Family, is_recorded_member: bool) -> Vec<DefiningTrait> {
    let is_steady = search.patch.level_slope_db_per_second.abs() < 1.0 && search.patch.tremolo_db < 0.2;
    let must_decay = is_steady && matches!(family, Family::Piano | Family::Mallets);
    let is_required = |entry: &DefiningTrait| {
        search.find_candidate(entry.kind).is_some()
            && (!is_recorded_member || (must_decay && entry.kind == EditKind::AddDecay))
    };
    find_missing_traits(family, &search.patch).filter(is_required).collect()
}

fn format_instructions(edits: &[Edit], patch: &PatchEstimate) -> String {
    let mut text = edits[0].format_instruction(patch);
    for edit in &edits[1..] {
        let mut instruction = edit.format_instruction(patch);
        instruction[..1].make_ascii_lowercase();
        text = format!("{text}; then {instruction}");
    }
    text
}
