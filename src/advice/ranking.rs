//! Orders the results of edits, and selects those that are suggested.

use super::edits::Candidate;
use super::guard::Deviations;
use super::{Assessment, Edit, EditKind};

const MAX_SUGGESTION_COUNT: usize = 5;
/// An edit with less gain is not suggested, unless there is no other.
const MIN_GAIN: f32 = 0.15;
/// The share of its gain that an edit keeps if the sound has its trait already.
const REPEAT_WEIGHT: f32 = 0.2;
/// A smaller gain is within the error of a prediction.
const MIN_RELIABLE_GAIN: f32 = 0.3;
/// The cost of an edit with an unreliable gain, if the next advice could revert or repeat it.
const LOOP_COST: f32 = 1.5;
/// The cost of a transposition, which changes the music as well as the timbre, and is predicted least exactly.
const INEXACT_COST: f32 = 0.7;

/// The result of applying one or two edits to the excerpt.
pub struct Trial {
    pub edits: Vec<Edit>,
    pub assessment: Assessment,
    pub deviations: Deviations,
    /// The rise of the objective, weighted down for repeats.
    pub gain: f32,
    /// Whether the guard accepts every edit.
    pub is_plausible: bool,
    /// Whether the network's score rises, whatever the descriptors gain.
    pub raises_score: bool,
}

impl Trial {
    pub fn is_useful(&self) -> bool {
        self.is_plausible && self.raises_score
    }
}

/// Returns what the measured `gain` of the edits of `candidates` counts for.
pub fn discount_gain(gain: f32, raises_score: bool, candidates: &[&Candidate]) -> f32 {
    let is_repeat = candidates.iter().any(|candidate| candidate.is_repeat);
    let is_inexact = candidates.iter().any(|candidate| candidate.is_inexact());
    let gain = if is_repeat { (REPEAT_WEIGHT * gain).min(gain) } else { gain };
    let gain = if is_inexact { gain - INEXACT_COST } else { gain };
    let may_loop = (gain < MIN_RELIABLE_GAIN || !raises_score)
        && (is_repeat || candidates.iter().any(|candidate| candidate.is_reversible()));
    if may_loop { gain - LOOP_COST } else { gain }
}

/// Keeps the ranked `trials` that help, one for each first edit. If the sound is not the target yet, the
/// best basic one is kept in any case.
pub fn select_trials(
    trials: Vec<Trial>,
    leading_kind: Option<EditKind>,
    reads_as_target: bool,
) -> Vec<Trial> {
    let mut selected = Vec::<Trial>::new();
    for trial in trials {
        let kind = trial.edits[0].kind;
        let is_first_basic = kind.is_basic() && !selected.iter().any(|other| other.edits[0].kind.is_basic());
        let is_required =
            (selected.is_empty() && Some(kind) == leading_kind) || (is_first_basic && !reads_as_target);
        let is_new = selected.iter().all(|other| other.edits[0].kind != kind);
        if is_required || (is_new && trial.is_useful() && trial.gain > MIN_GAIN) {
            selected.push(trial);
        }
    }
    selected.truncate(MAX_SUGGESTION_COUNT);
    selected
}

pub fn sort_trials(trials: &mut [Trial], leading_kind: Option<EditKind>) {
    let get_class = |trial: &Trial| {
        (
            Some(trial.edits[0].kind) == leading_kind,
            trial.is_plausible,
            trial.raises_score && trial.gain > 0.0,
        )
    };
    trials
        .sort_by(|left, right| get_class(right).cmp(&get_class(left)).then(right.gain.total_cmp(&left.gain)));
}

/// Returns the index of the edit to make first in a pair of candidates, each with its gain alone, the higher
/// gain first. Returns `None` if the next advice would revert either edit, which would loop.
pub fn select_first_edit(pair: [(&Candidate, f32); 2]) -> Option<usize> {
    let is_kept = |index: &usize| pair[*index].1 > 0.0 || !pair[*index].0.is_reversible();
    (0..2).filter(is_kept).min_by_key(|&index| pair[index].0.is_inexact())
}

#[cfg(test)]
mod tests {
    use super::*;
    use EditKind::*;

    fn create_candidate(kind: EditKind) -> Candidate {
        Candidate { kind, amounts: Vec::new(), is_repeat: false }
    }

    #[test]
    fn a_pair_never_starts_with_an_edit_that_the_next_advice_reverts() {
        let [saw, octave, noise] = [EvenHarmonics, TransposeUp, AddNoise].map(create_candidate);
        assert_eq!(select_first_edit([(&octave, 1.0), (&saw, 0.5)]), Some(1));
        assert_eq!(select_first_edit([(&octave, 1.0), (&saw, -2.0)]), Some(0));
        assert_eq!(select_first_edit([(&octave, -1.0), (&saw, -2.0)]), None);
        assert_eq!(select_first_edit([(&saw, -1.0), (&noise, -2.0)]), Some(1));
    }

    #[test]
    fn a_reversible_edit_needs_a_reliable_gain() {
        let [open, noise] = [OpenFilter, AddNoise].map(create_candidate);
        assert!(discount_gain(0.2, true, &[&open]) < discount_gain(-0.2, false, &[&noise]));
        assert!(discount_gain(0.6, true, &[&open]) > discount_gain(0.5, true, &[&noise]));
    }
}
