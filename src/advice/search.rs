//! Evaluates candidate edits with the network, singly and in pairs.

use super::descriptors::compute_mean;
use super::edits::{Candidate, apply_edits, list_candidates};
use super::guard::{Deviations, Guard};
use super::patch::PatchEstimate;
use super::ranking::{Trial, discount_gain, select_first_edit, sort_trials};
use super::traits::allows_edit;
use super::{AdviceError, AdviceRequest, Assessment, Edit, EditKind, Observation, Sound};
use crate::analysis::Engine;
use std::sync::Arc;
use std::sync::atomic::Ordering;

/// The other amounts are tried for this many of the best edits.
const REFINED_EDIT_COUNT: usize = 4;
/// Another amount must gain this much more than the default one to replace it.
const MIN_REFINEMENT_GAIN: f32 = 0.3;
/// The log-odds that one range width of deviation from the target's descriptors costs.
const DEVIATION_COST: f32 = 1.5;
/// Log-odds above this (a score of 95%) are no further gain.
const MAX_LOG_ODDS: f32 = 3.0;
/// Pairs are evaluated if no single edit gains this much or reaches the target.
const LOOKAHEAD_GAIN: f32 = 1.5;
/// Pairs are formed from this many of the best single edits.
const LOOKAHEAD_EDIT_COUNT: usize = 7;

pub struct Search<'a> {
    engine: &'a Arc<Engine>,
    request: AdviceRequest<'a>,
    excerpt: Sound,
    note_index: usize,
    pub patch: PatchEstimate,
    candidates: Vec<Candidate>,
    guard: Guard,
    pub baseline: Assessment,
    pub baseline_deviations: Deviations,
}

impl<'a> Search<'a> {
    pub fn new(engine: &'a Arc<Engine>, request: AdviceRequest<'a>) -> Result<Self, AdviceError> {
        let excerpt = request.sound.create_excerpt();
        let note_index = excerpt.select_typical_note().ok_or(AdviceError::NoNote)?;
        let (tracks, guard) = (excerpt.analyze_note(note_index), Guard::new(request.target));
        let (patch, baseline_deviations) = (PatchEstimate::new(&tracks), guard.measure_deviations(&tracks));
        let observation = Observation::from_samples(engine, excerpt.get_samples())?;
        let baseline = request.target.assess(&observation, &engine.registry);
        let mut candidates = list_candidates(&patch);
        if let Some(family) = request.target.get_defining_family() {
            candidates.retain(|candidate| allows_edit(family, candidate.kind));
        }
        Ok(Self {
            engine,
            request,
            excerpt,
            note_index,
            patch,
            candidates,
            guard,
            baseline,
            baseline_deviations,
        })
    }

    pub fn find_candidate(&self, kind: EditKind) -> Option<&Candidate> {
        self.candidates.iter().find(|candidate| candidate.kind == kind)
    }

    fn run_trial(&self, edits: Vec<Edit>) -> Result<Trial, AdviceError> {
        if self.request.is_cancelled.load(Ordering::Relaxed) {
            return Err(AdviceError::Cancelled);
        }
        let edited = apply_edits(&self.excerpt, &self.patch, &edits);
        let observation = Observation::from_samples(self.engine, edited.get_samples())?;
        let assessment = self.request.target.assess(&observation, &self.engine.registry);
        let deviations = self.guard.measure_deviations(&edited.analyze_note(self.note_index));
        let network_gain = assessment.log_odds.min(MAX_LOG_ODDS) - self.baseline.log_odds.min(MAX_LOG_ODDS);
        let gain = network_gain
            - DEVIATION_COST * (deviations.compute_total() - self.baseline_deviations.compute_total());
        let candidates = Vec::from_iter(edits.iter().filter_map(|edit| self.find_candidate(edit.kind)));
        let raises_score = assessment.log_odds > self.baseline.log_odds;
        let gain = discount_gain(gain, raises_score, &candidates);
        let is_plausible =
            !edits.iter().any(|edit| self.baseline_deviations.is_worsened(edit.kind, &deviations));
        Ok(Trial { edits, assessment, deviations, gain, is_plausible, raises_score })
    }

    /// Returns the trials, best first. Those that start with `leading_kind` come before all others.
    pub fn rank_trials(&self, leading_kind: Option<EditKind>) -> Result<Vec<Trial>, AdviceError> {
        let default_edits = self.candidates.iter().map(|candidate| vec![candidate.get_default_edit()]);
        let mut trials = default_edits.map(|edits| self.run_trial(edits)).collect::<Result<Vec<_>, _>>()?;
        sort_trials(&mut trials, leading_kind);
        for trial in trials.iter_mut().take(REFINED_EDIT_COUNT) {
            self.refine_amount(trial)?;
        }
        sort_trials(&mut trials, leading_kind);
        let Some(best) = trials.iter().find(|trial| trial.edits[0].kind.is_basic()) else {
            return Ok(trials);
        };
        let is_helpful = best.is_useful() && (best.gain > LOOKAHEAD_GAIN || best.assessment.reads_as_target);
        let pair = match leading_kind.filter(|kind| kind.is_basic()) {
            Some(_) if !best.raises_score => self.try_follow_ups(best, &trials[1..])?,
            None if !is_helpful && !self.baseline.reads_as_target => self.try_pairs(&trials, best.gain)?,
            _ => None,
        };
        trials.extend(pair);
        sort_trials(&mut trials, leading_kind);
        Ok(trials)
    }

    /// Replaces `trial` by the best of its candidate's amounts. Its gain becomes the mean over the plausible
    /// amounts, because no user sets a control exactly, and a gain at one amount alone is a quirk of the network.
    fn refine_amount(&self, trial: &mut Trial) -> Result<(), AdviceError> {
        let kind = trial.edits[0].kind;
        let amounts = self.find_candidate(kind).map_or(&[][..], |candidate| &candidate.amounts);
        let mut gains = vec![trial.gain];
        for &amount in amounts.iter().filter(|&&amount| amount != amounts[0]) {
            let other = self.run_trial(vec![Edit { kind, amount }])?;
            gains.extend(other.is_plausible.then_some(other.gain));
            if other.is_useful() && (!trial.is_useful() || other.gain > trial.gain + MIN_REFINEMENT_GAIN) {
                *trial = other;
            }
        }
        trial.gain = compute_mean(gains);
        Ok(())
    }

    /// Returns the first of the ranked `singles` that can be combined, with their candidates.
    fn list_new_edits<'s>(
        &'s self,
        singles: &'s [Trial],
    ) -> impl Iterator<Item = (&'s Trial, &'s Candidate)> {
        let plausible = singles.iter().filter(|trial| trial.is_plausible);
        let entries = plausible.filter_map(|trial| Some((trial, self.find_candidate(trial.edits[0].kind)?)));
        entries
            .filter(|(_, candidate)| !candidate.is_repeat && candidate.kind.is_basic())
            .take(LOOKAHEAD_EDIT_COUNT)
    }

    /// Returns the best combination of `leading`, which lowers the score alone, with one of `singles`.
    fn try_follow_ups(&self, leading: &Trial, singles: &[Trial]) -> Result<Option<Trial>, AdviceError> {
        let pairs = self.list_new_edits(singles).map(|(second, _)| [leading.edits[0], second.edits[0]]);
        self.find_best_pair(pairs, f32::MIN)
    }

    /// Returns the best pair of the ranked `singles`, if it gains clearly more than `single_gain`.
    fn try_pairs(&self, singles: &[Trial], single_gain: f32) -> Result<Option<Trial>, AdviceError> {
        let (entries, mut pairs) = (Vec::from_iter(self.list_new_edits(singles)), Vec::new());
        for (index, &better) in entries.iter().enumerate() {
            for pair in entries[index + 1..].iter().map(|&worse| [better, worse]) {
                let first = select_first_edit(pair.map(|(trial, candidate)| {
                    (candidate, if trial.raises_score { trial.gain } else { 0.0 })
                }));
                pairs.extend(first.map(|first| [pair[first].0.edits[0], pair[1 - first].0.edits[0]]));
            }
        }
        self.find_best_pair(pairs.into_iter(), single_gain + MIN_REFINEMENT_GAIN)
    }

    fn find_best_pair(
        &self,
        pairs: impl Iterator<Item = [Edit; 2]>,
        min_gain: f32,
    ) -> Result<Option<Trial>, AdviceError> {
        let mut best = None::<Trial>;
        for pair in pairs.filter(|[first, second]| !first.kind.conflicts_with(second.kind)) {
            let trial = self.run_trial(pair.into())?;
            if trial.is_useful() && trial.gain > best.as_ref().map_or(min_gain, |best| best.gain) {
                best = Some(trial);
            }
        }
        Ok(best)
    }
}
