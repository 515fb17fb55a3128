//! The edits that a patch allows, with the amounts to try.

use super::amplitude::DECAY_RANGE_DB;
use super::filter::VOWELS;
use super::{Edit, EditKind};
use crate::advice::patch::PatchEstimate;
use crate::advice::spectrum_fit::Waveform;

/// Deepening a shallower vibrato is not a repeat.
const DEEP_VIBRATO_CENTS: f32 = 22.0;
/// A deeper vibrato is not increased.
const MAX_VIBRATO_CENTS: f32 = 70.0;
/// Transposition keeps a note between these MIDI pitches.
const PITCH_RANGE: std::ops::RangeInclusive<f32> = 23.5..=100.0;
/// Behind a lower cutoff, a high-pass or resonances, a square wave cannot be told from a triangle.
const MIN_TRIANGLE_CUTOFF_HZ: f32 = 4000.0;
/// A filter above this cutoff has no audible room to open.
const MAX_CUTOFF_HZ: f32 = 7000.0;
const MAX_ADVISED_CUTOFF_HZ: f32 = 18_000.0;

/// A kind of edit that the patch has room for.
pub struct Candidate {
    pub kind: EditKind,
    /// The most ordinary amount first.
    pub amounts: Vec<f32>,
    /// Whether the sound has this trait already, so that the control may be at its limit.
    pub is_repeat: bool,
}

impl Candidate {
    pub fn get_default_edit(&self) -> Edit {
        Edit { kind: self.kind, amount: self.amounts[0] }
    }

    /// Whether another kind of edit reverts this one, so that the next advice may do that.
    pub fn is_reversible(&self) -> bool {
        use EditKind::*;
        !matches!(self.kind, AddOctave | PitchScoop | AddNoise | HighPass | AddBody | AddFormants)
    }

    /// Whether the result depends on key tracking, which a recording does not reveal.
    pub fn is_inexact(&self) -> bool {
        matches!(self.kind, EditKind::TransposeUp | EditKind::TransposeDown)
    }
}

/// Rounds to two significant digits, as a person would set a control.
pub(super) fn round_amount(amount: f32) -> f32 {
    let step = 10f32.powf(amount.abs().max(1.0).log10().floor() - 1.0).max(1.0);
    (amount / step).round() * step
}

/// Returns each kind of edit that would change `patch` audibly. A comparison with an undefined descriptor
/// is false. An effect that the sound has already is left out if its edit would apply it a second time, where a
/// user would change its setting.
pub fn list_candidates(patch: &PatchEstimate) -> Vec<Candidate> {
    use EditKind::*;
    let mut candidates = Vec::new();
    let mut add = |kind, is_possible: bool, is_repeat: bool, amounts: &[f32]| {
        if is_possible {
            candidates.push(Candidate {
                kind,
                amounts: amounts.iter().copied().map(round_amount).collect(),
                is_repeat,
            });
        }
    };

    let (has_pitch, is_pure, is_hollow) =
        (patch.pitch.is_some(), patch.waveform.is_pure(), patch.is_hollow());
    let is_unfiltered =
        !patch.has_resonances && patch.high_pass_ratio == 0.0 && patch.cutoff_hz > MIN_TRIANGLE_CUTOFF_HZ;
    add(
        OddHarmonics,
        has_pitch && (!is_hollow || (is_pure && is_unfiltered) || patch.waveform == Waveform::Sine),
        false,
        &[0.0],
    );
    let is_sparse = patch.waveform != Waveform::Saw && !patch.has_resonances;
    add(EvenHarmonics, has_pitch && (is_hollow || is_sparse), false, &[0.0]);
    let can_transpose =
        |semitones: f32| patch.pitch.is_none_or(|pitch| PITCH_RANGE.contains(&(pitch + semitones)));
    add(TransposeUp, can_transpose(12.0), false, &[12.0]);
    add(TransposeDown, can_transpose(-12.0), false, &[12.0]);
    // Octaves strengthen the even harmonics, which the fit takes for resonances.
    let octave_amounts: &[f32] = if patch.has_resonances { &[24.0] } else { &[24.0, 12.0] };
    add(AddOctave, has_pitch && can_transpose(24.0), patch.has_resonances, octave_amounts);

    let (has_vibrato, has_beating) = (patch.has_vibrato(), patch.has_beating());
    add(RemoveModulation, has_pitch && (has_vibrato || has_beating), false, &[0.0]);
    add(AddDetune, !has_beating, false, &[12.0, 6.0, 20.0]);
    let vibrato_cents = if has_vibrato {
        [20.0, 10.0, 35.0].map(|more| patch.vibrato_cents + more)
    } else {
        [25.0, 12.0, 45.0]
    };
    let is_deep = patch.vibrato_cents > DEEP_VIBRATO_CENTS;
    add(AddVibrato, !has_vibrato || patch.vibrato_cents < MAX_VIBRATO_CENTS, is_deep, &vibrato_cents);
    let has_scoop = patch.onset_pitch_cents < -10.0;
    add(PitchScoop, has_pitch && !has_scoop, false, &[80.0, 160.0]);
    let (has_noise, has_loud_noise) = (patch.noise_db > -47.0, patch.noise_db > -26.0);
    add(AddNoise, !has_loud_noise, has_noise, if has_noise { &[-16.0] } else { &[-24.0, -32.0, -16.0] });

    let (cutoff_hz, fundamental_hz) = (patch.cutoff_hz, patch.fundamental_hz);
    let has_filter = patch.waveform != Waveform::Sine;
    // Without a peak, a filter darkens the sound from an octave under its cutoff.
    let max_cutoff_hz = if patch.filter_shape.quality <= 0.5 { 1.5 * MAX_CUTOFF_HZ } else { MAX_CUTOFF_HZ };
    add(
        OpenFilter,
        has_filter && cutoff_hz < max_cutoff_hz,
        // Resonances pass as a low cutoff, so the real filter may be open already.
        is_pure || patch.has_resonances,
        &[2.0, 3.5].map(|ratio| (ratio * cutoff_hz).min(MAX_ADVISED_CUTOFF_HZ)),
    );
    let lower_cutoffs_hz =
        [0.45, 0.2].map(|ratio| (ratio * cutoff_hz.min(max_cutoff_hz)).max(0.8 * fundamental_hz));
    add(CloseFilter, has_filter && cutoff_hz > 1.2 * fundamental_hz, false, &lower_cutoffs_hz);
    let (has_swell, has_filter_decay) =
        (patch.onset_brightness_octaves < -0.3, patch.onset_brightness_octaves > 0.35);
    add(FilterSwell, has_filter && !has_swell, false, &[120.0, 60.0, 250.0]);
    add(FilterDecay, has_filter && !has_filter_decay, false, &[500.0, 200.0, 1200.0]);
    // The edit resynthesises the note, which would also remove any modulation.
    add(
        RemoveFilterEnvelope,
        has_pitch && (has_swell || has_filter_decay) && !has_vibrato && !has_beating,
        false,
        &[0.0],
    );
    let high_pass_hz = [2.0, 3.5].map(|ratio| (ratio + patch.high_pass_ratio) * fundamental_hz);
    add(HighPass, has_filter && high_pass_hz[0] < 3000.0, patch.high_pass_ratio > 0.0, &high_pass_hz);
    add(AddBody, has_filter && !patch.has_resonances, false, &[290.0, 140.0, 480.0]);
    add(AddFormants, has_filter && !patch.has_resonances, false, &VOWELS.map(|vowel| vowel.formants_hz[0]));

    let attacks_ms = [120.0f32, 50.0, 300.0].map(|amount| amount.max(2.0 * patch.attack_ms));
    add(SlowAttack, attacks_ms[0] < 700.0, patch.attack_ms > 60.0, &attacks_ms);
    add(FastAttack, patch.attack_ms > 20.0, false, &[2.0]);
    let decay_db_per_second = (-patch.level_slope_db_per_second).max(0.0);
    let decays_ms =
        [20.0f32, 10.0, 45.0].map(|rate| 1000.0 * DECAY_RANGE_DB / rate.max(2.0 * decay_db_per_second));
    add(AddDecay, decay_db_per_second < 100.0, decay_db_per_second > 12.0, &decays_ms);
    add(AddSustain, decay_db_per_second > 4.0, false, &[90.0]);
    candidates
}
