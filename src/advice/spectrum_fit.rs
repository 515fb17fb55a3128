//! Fits an oscillator, a low-pass filter and a high-pass filter to the levels of a note's harmonics.

use super::descriptors::compute_mean;
use crate::dsp::power_to_db;
use std::f32::consts::{FRAC_1_SQRT_2, PI};

/// A filter with this cutoff is fully open at the analysis rate.
pub const OPEN_CUTOFF_HZ: f32 = 12_800.0;
/// The cutoffs that are tried lie this many octaves below `OPEN_CUTOFF_HZ` at most.
const CUTOFF_OCTAVES: u8 = 7;
/// The high-pass cutoffs that are tried, in multiples of the fundamental.
const HIGH_PASS_RATIOS: [f32; 5] = [0.0, 1.2, 1.8, 2.7, 4.0];
/// Harmonic levels are clamped to this range below the strongest, which hides noise and the depth of notches.
const FIT_RANGE_DB: f32 = 45.0;

/// An oscillator's waveform.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Waveform {
    Saw,
    Pulse { duty_cycle: f32 },
    Triangle,
    Sine,
}

impl Waveform {
    const SQUARE: Self = Self::Pulse { duty_cycle: 0.5 };

    fn list_all() -> impl Iterator<Item = Self> {
        let pulses = (10..50u8).map(|percent| Self::Pulse { duty_cycle: f32::from(percent) / 100.0 });
        [Self::Sine, Self::Saw, Self::SQUARE, Self::Triangle].into_iter().chain(pulses)
    }

    pub fn get_level_db(self, number: f32) -> f32 {
        let amplitude = match self {
            Self::Saw => 1.0 / number,
            Self::Pulse { duty_cycle } => (PI * number * duty_cycle).sin() / number,
            Self::Triangle => number % 2.0 / (number * number),
            Self::Sine => f32::from(number == 1.0),
        };
        power_to_db(amplitude * amplitude)
    }

    /// Whether it has too few harmonics for a filter to shape.
    pub fn is_pure(self) -> bool {
        matches!(self, Self::Sine | Self::Triangle)
    }
}

/// The slope and resonance of a filter: a cascade of equal two-pole sections.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FilterShape {
    pub section_count: u8,
    pub quality: f32,
}

impl FilterShape {
    pub const BUTTERWORTH: Self = Self { section_count: 1, quality: FRAC_1_SQRT_2 };
    /// Four one-pole stages, as in a ladder filter without resonance.
    pub const LADDER: Self = Self { section_count: 2, quality: 0.5 };
    const ALL: [Self; 5] = [
        Self::BUTTERWORTH,
        Self::LADDER,
        Self { section_count: 2, quality: 0.8 },
        Self { section_count: 1, quality: 0.45 },
        Self { section_count: 1, quality: 1.6 },
    ];

    /// Returns the low-pass gain at `ratio` times the cutoff.
    pub fn compute_gain_db(self, ratio: f32) -> f32 {
        let section_loss = (1.0 - ratio * ratio).powi(2) + (ratio / self.quality).powi(2);
        -f32::from(self.section_count) * power_to_db(section_loss)
    }

    /// Returns the gain of harmonic `number` through this low-pass and a Butterworth high-pass, whose cutoffs
    /// are in multiples of the fundamental.
    pub fn compute_harmonic_gain_db(self, number: f32, low_pass_ratio: f32, high_pass_ratio: f32) -> f32 {
        self.compute_gain_db(number / low_pass_ratio)
            + Self::BUTTERWORTH.compute_gain_db(high_pass_ratio / number)
    }
}

pub struct SpectrumFit {
    pub waveform: Waveform,
    pub cutoff_hz: f32,
    pub filter_shape: FilterShape,
    pub high_pass_ratio: f32,
    pub error_db: f32,
}

/// Searches a grid of waveforms and filters for the least RMS error against `levels_db`, and then a finer grid
/// of filters for the best waveform.
pub fn fit_spectrum(levels_db: &[f32], fundamental_hz: f32) -> Option<SpectrumFit> {
    let coarse = search_grid(levels_db, fundamental_hz, &Vec::from_iter(Waveform::list_all()), 3)?;
    search_grid(levels_db, fundamental_hz, &[coarse.waveform], 12)
}

fn search_grid(
    levels_db: &[f32],
    fundamental_hz: f32,
    waveforms: &[Waveform],
    steps_per_octave: u8,
) -> Option<SpectrumFit> {
    // A later, more complex candidate must be better by this much to replace an earlier one.
    const MIN_IMPROVEMENT_DB: f32 = 0.02;
    let floor_db = levels_db.iter().copied().reduce(f32::max)? - FIT_RANGE_DB;
    let tabulate = |get_level_db: &dyn Fn(f32) -> f32| -> Vec<f32> {
        (1..=levels_db.len()).map(|number| get_level_db(number as f32)).collect()
    };
    let sources = Vec::from_iter(waveforms.iter().map(|wave| tabulate(&|number| wave.get_level_db(number))));
    let low_passes = (0..=CUTOFF_OCTAVES * steps_per_octave).flat_map(|step| {
        let cutoff_hz = OPEN_CUTOFF_HZ * (-f32::from(step) / f32::from(steps_per_octave)).exp2();
        FilterShape::ALL.map(|shape| (cutoff_hz, shape))
    });
    let mut best: Option<SpectrumFit> = None;
    for high_pass_ratio in HIGH_PASS_RATIOS {
        for (cutoff_hz, filter_shape) in low_passes.clone() {
            let filter_db = tabulate(&|number| {
                filter_shape.compute_harmonic_gain_db(number, cutoff_hz / fundamental_hz, high_pass_ratio)
            });
            for (&waveform, source_db) in waveforms.iter().zip(&sources) {
                let model_db = source_db.iter().zip(&filter_db).map(|(source, filter)| source + filter);
                let error_db = compute_fit_error(levels_db, model_db, floor_db);
                if best.as_ref().is_none_or(|best| error_db < best.error_db - MIN_IMPROVEMENT_DB) {
                    best = Some(SpectrumFit { waveform, cutoff_hz, filter_shape, high_pass_ratio, error_db });
                }
            }
        }
    }
    best
}

/// Returns the RMS difference above `floor_db`, after the gain that aligns the two.
fn compute_fit_error(levels_db: &[f32], model_db: impl Iterator<Item = f32> + Clone, floor_db: f32) -> f32 {
    let pairs = levels_db.iter().copied().zip(model_db);
    let strong = pairs.clone().filter(|&(level, _)| level > floor_db + 0.3 * FIT_RANGE_DB);
    let gain_db = compute_mean(strong.map(|(level, model)| level - model));
    let audible = pairs.filter(|&(level, model)| level.max(model + gain_db) > floor_db);
    compute_mean(
        audible.map(|(level, model)| (level.max(floor_db) - (model + gain_db).max(floor_db)).powi(2)),
    )
    .sqrt()
}
