//! The edits that advice proposes. Each models one control of a subtractive synthesizer as a signal process
//! on a recording, at any sample rate.

mod amplitude;
mod candidates;
mod filter;
mod interpolator;
mod oscillator;
mod pitch;
mod state_variable;
#[cfg(test)]
mod tests;
mod vibrato;
mod wording;

pub(super) use candidates::{Candidate, list_candidates};

use super::Sound;
use super::patch::PatchEstimate;

/// A kind of edit, in the order of a synthesizer's signal chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum EditKind {
    /// Turns off vibrato, tremolo and detuning.
    RemoveModulation,
    /// Holds the filter at the cutoff that its envelope ends on.
    RemoveFilterEnvelope,
    /// Switches the oscillator to a square wave.
    OddHarmonics,
    /// Switches the oscillator to a sawtooth.
    EvenHarmonics,
    /// Raises the pitch by the amount in semitones.
    TransposeUp,
    /// Lowers the pitch by the amount in semitones.
    TransposeDown,
    /// Adds an oscillator at each octave up to the amount in semitones.
    AddOctave,
    /// Adds an oscillator that is detuned by the amount in cents.
    AddDetune,
    /// Adds vibrato, or deepens it, to the amount in cents.
    AddVibrato,
    /// Starts each note flat by the amount in cents.
    PitchScoop,
    /// Adds noise at the amount in decibels.
    AddNoise,
    /// Raises the low-pass cutoff to the amount in hertz.
    OpenFilter,
    /// Lowers the low-pass cutoff to the amount in hertz.
    CloseFilter,
    /// Starts dark, and opens the filter over the amount in milliseconds.
    FilterSwell,
    /// Starts bright, and closes the filter over the amount in milliseconds.
    FilterDecay,
    /// Sets a high-pass filter to the amount in hertz.
    HighPass,
    /// Adds fixed resonances, the lowest at the amount in hertz.
    AddBody,
    /// Adds a vowel's formants, the first at the amount in hertz.
    AddFormants,
    /// Sets the attack to the amount in milliseconds, which is longer than now.
    SlowAttack,
    /// Sets the attack to the amount in milliseconds, which is shorter than now.
    FastAttack,
    /// Lets each note fall by 20 dB over the amount in milliseconds.
    AddDecay,
    /// Holds each note at the amount in percent of its peak.
    AddSustain,
}

impl EditKind {
    /// The identifier in JSON.
    pub const fn id(self) -> &'static str {
        match self {
            Self::RemoveModulation => "remove_modulation",
            Self::RemoveFilterEnvelope => "remove_filter_envelope",
            Self::OddHarmonics => "odd_harmonics",
            Self::EvenHarmonics => "even_harmonics",
            Self::TransposeUp => "transpose_up",
            Self::TransposeDown => "transpose_down",
            Self::AddOctave => "add_octave",
            Self::AddDetune => "add_detune",
            Self::AddVibrato => "add_vibrato",
            Self::PitchScoop => "pitch_scoop",
            Self::AddNoise => "add_noise",
            Self::OpenFilter => "open_filter",
            Self::CloseFilter => "close_filter",
            Self::FilterSwell => "filter_swell",
            Self::FilterDecay => "filter_decay",
            Self::HighPass => "high_pass",
            Self::AddBody => "add_body",
            Self::AddFormants => "add_formants",
            Self::SlowAttack => "slow_attack",
            Self::FastAttack => "fast_attack",
            Self::AddDecay => "add_decay",
            Self::AddSustain => "add_sustain",
        }
    }

    /// Returns the unit of [`Edit::amount`], or `None` if this kind has no amount.
    pub const fn get_unit(self) -> Option<&'static str> {
        Some(match self {
            Self::RemoveModulation
            | Self::RemoveFilterEnvelope
            | Self::OddHarmonics
            | Self::EvenHarmonics => return None,
            Self::TransposeUp | Self::TransposeDown | Self::AddOctave => "semitones",
            Self::AddDetune | Self::AddVibrato | Self::PitchScoop => "cents",
            Self::AddNoise => "dB",
            Self::OpenFilter | Self::CloseFilter | Self::HighPass | Self::AddBody | Self::AddFormants => "Hz",
            Self::FilterSwell | Self::FilterDecay | Self::SlowAttack | Self::FastAttack | Self::AddDecay => {
                "ms"
            }
            Self::AddSustain => "%",
        })
    }

    /// Whether every program that follows advice knows this kind's identifier. Advice always has a line of such.
    pub(super) const fn is_basic(self) -> bool {
        !matches!(self, Self::RemoveFilterEnvelope | Self::AddOctave)
    }

    /// Whether `self` and `other` set the same control, so that advice should not combine them.
    pub(super) fn conflicts_with(self, other: Self) -> bool {
        use EditKind::*;
        const CONTROLS: [&[EditKind]; 9] = [
            &[OddHarmonics, EvenHarmonics],
            &[TransposeUp, TransposeDown],
            &[RemoveModulation, AddVibrato],
            &[RemoveModulation, AddDetune],
            &[OpenFilter, CloseFilter],
            &[FilterSwell, FilterDecay, RemoveFilterEnvelope],
            &[AddBody, AddFormants],
            &[SlowAttack, FastAttack],
            &[AddDecay, AddSustain],
        ];
        self == other || CONTROLS.iter().any(|kinds| kinds.contains(&self) && kinds.contains(&other))
    }
}

/// One change to a patch.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Edit {
    /// The control to change.
    pub kind: EditKind,
    /// The setting, in the unit of [`EditKind::get_unit`].
    pub amount: f32,
}

/// Returns `sound` with `edits` applied in the order of the signal chain, at its original peak level.
pub(super) fn apply_edits(sound: &Sound, patch: &PatchEstimate, edits: &[Edit]) -> Sound {
    let (mut edited, mut patch, mut edits) = (sound.clone(), patch.clone(), edits.to_vec());
    edits.sort_by_key(|edit| edit.kind);
    for edit in edits {
        apply_edit(&mut edited, &mut patch, edit);
    }
    let gain = compute_peak(&sound.samples) / compute_peak(&edited.samples).max(f32::MIN_POSITIVE);
    edited.samples.iter_mut().for_each(|sample| *sample *= gain);
    edited
}

/// Applies `edit`, and updates the fields of `patch` that later edits read.
fn apply_edit(sound: &mut Sound, patch: &mut PatchEstimate, Edit { kind, amount }: Edit) {
    let seconds = amount / 1000.0;
    match kind {
        EditKind::RemoveModulation => oscillator::remove_modulation(sound),
        EditKind::RemoveFilterEnvelope => oscillator::hold_spectrum(sound),
        EditKind::OddHarmonics => oscillator::switch_to_square(sound, patch),
        EditKind::EvenHarmonics => oscillator::switch_to_saw(sound, patch),
        EditKind::TransposeUp => pitch::transpose(sound, patch, amount),
        EditKind::TransposeDown => pitch::transpose(sound, patch, -amount),
        EditKind::AddOctave => pitch::add_octaves(sound, patch, amount),
        EditKind::AddDetune => pitch::add_detuned_copy(sound, amount),
        EditKind::AddVibrato => vibrato::set_depth(sound, patch, amount),
        EditKind::PitchScoop => pitch::add_scoop(sound, amount),
        EditKind::AddNoise => amplitude::add_noise(sound, patch, amount),
        EditKind::OpenFilter | EditKind::CloseFilter => filter::set_cutoff(sound, patch, amount),
        EditKind::FilterSwell => filter::add_swell(sound, patch, seconds),
        EditKind::FilterDecay => filter::add_decay(sound, patch, seconds),
        EditKind::HighPass => filter::set_high_pass(sound, patch, amount),
        EditKind::AddBody => filter::add_body(sound, amount),
        EditKind::AddFormants => filter::add_formants(sound, amount),
        EditKind::SlowAttack => amplitude::slow_attack(sound, seconds),
        EditKind::FastAttack => amplitude::shorten_attack(sound, seconds),
        EditKind::AddDecay => amplitude::add_decay(sound, patch, seconds),
        EditKind::AddSustain => amplitude::add_sustain(sound, patch, amount / 100.0),
    }
}

fn compute_peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |peak, sample| sample.abs().max(peak))
}

/// Gains and filter coefficients are updated once in each block of this duration.
const CONTROL_BLOCK_SECONDS: f32 = 0.001;
