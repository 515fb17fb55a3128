//! Estimates the settings of the subtractive synthesizer patch that would produce a note.

use super::descriptors::pitch::midi_to_hz;
use super::descriptors::{DescriptorId, HARMONIC_COUNT, NoteTracks, compute_mean, compute_median};
use super::spectrum_fit::{FilterShape, OPEN_CUTOFF_HZ, SpectrumFit, Waveform, fit_spectrum};
use crate::dsp::{db_to_gain, power_to_db};

/// The fundamental that edits assume for a note without pitch.
const UNPITCHED_FUNDAMENTAL_HZ: f32 = 200.0;
/// A fit error above this means peaks and valleys that no oscillator and filter explain.
const MIN_RESONANCE_DB: f32 = 1.2;
/// Above these, a note has the modulation.
pub const MIN_VIBRATO_CENTS: f32 = 7.0;
const MIN_TREMOLO_DB: f32 = 1.0;
const MIN_BEATING_DB: f32 = 0.6;

/// The number of harmonics from which the attack and the decay are measured.
const ENVELOPE_HARMONIC_COUNT: usize = 8;

/// The oscillator and filters that best explain a note's harmonics, and the descriptors that controls set.
/// Descriptors are NaN where the note does not define them.
#[derive(Clone, Debug)]
pub struct PatchEstimate {
    pub pitch: Option<f32>,
    pub fundamental_hz: f32,
    pub waveform: Waveform,
    pub cutoff_hz: f32,
    pub filter_shape: FilterShape,
    /// The high-pass cutoff in multiples of the fundamental, or 0.
    pub high_pass_ratio: f32,
    /// Whether the spectrum has formants or body resonances.
    pub has_resonances: bool,
    pub seconds: f32,
    pub attack_ms: f32,
    pub level_slope_db_per_second: f32,
    pub odd_over_even_db: f32,
    pub onset_brightness_octaves: f32,
    pub onset_pitch_cents: f32,
    pub vibrato_cents: f32,
    pub tremolo_db: f32,
    pub beating_db: f32,
    pub noise_db: f32,
}

impl PatchEstimate {
    pub fn new(tracks: &NoteTracks) -> Self {
        let measure = |id: DescriptorId| id.get_descriptor().measure(tracks);
        let fundamental_hz = tracks.pitch.map_or(UNPITCHED_FUNDAMENTAL_HZ, midi_to_hz);
        let fit = tracks.pitch.and_then(|_| fit_spectrum(&measure_harmonic_levels(tracks), fundamental_hz));
        let fit = fit.unwrap_or_else(|| SpectrumFit {
            waveform: Waveform::Saw,
            // A filtered sawtooth's centroid lies at about two thirds of the cutoff.
            cutoff_hz: (1.5 * measure(DescriptorId::BRIGHTNESS)).clamp(100.0, OPEN_CUTOFF_HZ),
            filter_shape: FilterShape::BUTTERWORTH,
            high_pass_ratio: 0.0,
            error_db: 0.0,
        });
        let mut patch = Self {
            pitch: tracks.pitch,
            fundamental_hz,
            waveform: fit.waveform,
            cutoff_hz: if fit.waveform == Waveform::Sine { OPEN_CUTOFF_HZ } else { fit.cutoff_hz },
            filter_shape: fit.filter_shape,
            high_pass_ratio: fit.high_pass_ratio,
            has_resonances: fit.error_db > MIN_RESONANCE_DB,
            seconds: tracks.get_seconds(),
            attack_ms: measure(DescriptorId::ATTACK),
            level_slope_db_per_second: measure(DescriptorId::LEVEL_SLOPE).max(measure_harmonic_slope(tracks)),
            odd_over_even_db: measure(DescriptorId::ODD_OVER_EVEN),
            onset_brightness_octaves: measure(DescriptorId::ONSET_BRIGHTNESS),
            onset_pitch_cents: measure(DescriptorId::ONSET_PITCH),
            vibrato_cents: measure(DescriptorId::VIBRATO),
            tremolo_db: measure(DescriptorId::TREMOLO),
            beating_db: measure_beating(tracks),
            noise_db: measure(DescriptorId::NOISE),
        };
        if patch.has_beating() {
            patch.attack_ms = patch.attack_ms.min(measure_harmonic_attack(tracks));
        }
        patch
    }

    /// Returns the level of the filters' output relative to that of the oscillator.
    pub fn compute_filter_gain_db(&self) -> f32 {
        let low_pass_ratio = self.cutoff_hz / self.fundamental_hz;
        let (mut source_power, mut output_power) = (0.0, 0.0);
        for number in (1..=HARMONIC_COUNT).map(|number| number as f32) {
            let source_db = self.waveform.get_level_db(number);
            let filter_db =
                self.filter_shape.compute_harmonic_gain_db(number, low_pass_ratio, self.high_pass_ratio);
            source_power += db_to_gain(source_db).powi(2);
            output_power += db_to_gain(source_db + filter_db).powi(2);
        }
        power_to_db(output_power / source_power)
    }

    pub fn has_vibrato(&self) -> bool {
        self.vibrato_cents > MIN_VIBRATO_CENTS
    }

    /// Whether detuning, chorus or tremolo modulates the levels of the harmonics.
    pub fn has_beating(&self) -> bool {
        self.beating_db > MIN_BEATING_DB || self.tremolo_db > MIN_TREMOLO_DB
    }

    /// Whether the even harmonics are weak, as in a square wave. A resonance on the third harmonic has a smaller
    /// effect of the same kind.
    pub fn is_hollow(&self) -> bool {
        self.odd_over_even_db > if self.has_resonances { 22.0 } else { 8.0 }
    }
}

/// Returns the mean change over 30 ms in the shares of harmonics 2 to 6, or NaN without a pitch. A harmonic
/// near the noise floor fluctuates without any modulation, and is skipped.
pub fn measure_beating(tracks: &NoteTracks) -> f32 {
    const MIN_PEAK_TO_NOISE: f32 = 300.0;
    const MIN_LEVEL_DB: f32 = -45.0;
    let is_clear = |&index: &usize| {
        tracks.compute_harmonic_median(|frame| frame.partials[index].peak_to_noise) > MIN_PEAK_TO_NOISE
            && tracks.compute_median(|frame| frame.get_relative_level(index)) > MIN_LEVEL_DB
    };
    let measure_change = |index| tracks.compute_jitter(|frame| frame.get_relative_level(index));
    compute_mean((1..6).filter(is_clear).map(measure_change))
}

/// Returns the median slope of the first harmonics' levels, in dB per second, or NaN without a pitch. Detuned
/// oscillators beat at another rate in each harmonic, so this does not take a slow beat for a decay.
fn measure_harmonic_slope(tracks: &NoteTracks) -> f32 {
    let indices = (0..ENVELOPE_HARMONIC_COUNT).filter(|_| tracks.pitch.is_some());
    compute_median(
        indices.map(|index| tracks.compute_slope(|frame| power_to_db(frame.partials[index].power))),
    )
}

/// Returns the attack of the harmonic that rises first, in ms, or NaN without a pitch or an onset. A beat that
/// starts at its trough resembles a slow attack, but does not delay every harmonic.
fn measure_harmonic_attack(tracks: &NoteTracks) -> f32 {
    /// A linear attack takes this much longer from 10% to 80% than from 0% to 50%.
    const ATTACK_PER_RISE: f32 = 1.4;
    /// The analysis window does not resolve a shorter attack.
    const RESOLUTION_MS: f32 = 20.0;
    let is_audible =
        |&index: &usize| tracks.compute_harmonic_median(|frame| frame.get_relative_level(index)) > -30.0;
    let measure_rise =
        |index: usize| tracks.compute_rise_ms(|frame| power_to_db(frame.partials[index].power));
    let rise_ms = (0..ENVELOPE_HARMONIC_COUNT).filter(is_audible).map(measure_rise).fold(f32::NAN, f32::min);
    // Unlike `max`, `clamp` keeps NaN.
    (ATTACK_PER_RISE * rise_ms).clamp(RESOLUTION_MS, f32::MAX)
}

/// Returns the level of each harmonic below the top of the spectrum. Powers are averaged over time, which
/// cancels the beating of detuned oscillators.
fn measure_harmonic_levels(tracks: &NoteTracks) -> Vec<f32> {
    let powers = (0..HARMONIC_COUNT)
        .map(|index| compute_mean(tracks.get_loud_frames().map(|frame| frame.partials[index].power)));
    let is_measured =
        |index: &usize| tracks.get_loud_frames().all(|frame| frame.partials[*index].power > 0.0);
    powers.take((0..HARMONIC_COUNT).take_while(is_measured).count()).map(power_to_db).collect()
}
