//! Sets the depth of vibrato, in phase with any vibrato that a note has.

use super::pitch::bend_notes;
use crate::advice::Sound;
use crate::advice::descriptors::{compute_median, interpolate_vertex};
use crate::advice::patch::PatchEstimate;
use crate::dsp::{dot, truncate_to_usize};
use realfft::num_complex::Complex32;
use std::f32::consts::TAU;

pub const VIBRATO_RATE_HZ: f32 = 5.5;
const FADE_IN_SECONDS: f32 = 0.2;
const PITCH_HOP_SECONDS: f32 = 0.01;
/// The period is searched within this fraction of its nominal value, about 1.5 semitones.
const MAX_PERIOD_DEVIATION: f32 = 0.09;
/// The period is measured over enough cycles to span this duration, which resolves it at any pitch.
const MIN_LAG_SECONDS: f32 = 0.004;
/// 3 to 9 Hz, in twentieths of a hertz.
const RATE_TWENTIETHS: std::ops::RangeInclusive<u8> = 60..=180;

/// A sinusoidal modulation of pitch.
#[derive(Clone, Copy)]
struct Vibrato {
    rate_hz: f32,
    /// The phase of the cosine at the note's start.
    phase: f32,
}

/// Raises each note's vibrato from the depth in `patch` to `depth_cents`.
pub fn set_depth(sound: &mut Sound, patch: &PatchEstimate, depth_cents: f32) {
    if !patch.has_vibrato() {
        sound.samples = bend_notes(sound, |_, seconds| {
            -depth_cents * (seconds / FADE_IN_SECONDS).min(1.0) * (TAU * VIBRATO_RATE_HZ * seconds).sin()
        });
        return;
    }
    let vibratos = Vec::from_iter(sound.get_regions().into_iter().map(|region| {
        let samples = &sound.samples[region.samples][..region.sounding_length];
        fit_vibrato(&track_pitch(samples, sound.sample_rate, region.fundamental_hz?))
    }));
    sound.samples = bend_notes(sound, |note_index, seconds| {
        vibratos[note_index].map_or(0.0, |Vibrato { rate_hz, phase }| {
            (depth_cents - patch.vibrato_cents) * (TAU * rate_hz * seconds + phase).cos()
        })
    });
}

/// Returns `(seconds, cents from fundamental_hz)` for each hop of a note, by autocorrelation.
fn track_pitch(samples: &[f32], sample_rate: f32, fundamental_hz: f32) -> Vec<(f32, f32)> {
    // With more than four cycles, the search range would include the adjacent peaks.
    let nominal_lag = (MIN_LAG_SECONDS * fundamental_hz).ceil().min(4.0) * sample_rate / fundamental_hz;
    let min_lag = truncate_to_usize(nominal_lag * (1.0 - MAX_PERIOD_DEVIATION));
    let max_lag = truncate_to_usize(nominal_lag * (1.0 + MAX_PERIOD_DEVIATION)) + 2;
    let hop = truncate_to_usize(PITCH_HOP_SECONDS * sample_rate);
    let length = hop.max(2 * max_lag);
    let measure_frame = |(index, frame): (usize, &[f32])| {
        let matches = Vec::from_iter((min_lag..=max_lag).map(|lag| {
            let lagged = &frame[lag..][..length];
            dot(&frame[..length], lagged) / dot(lagged, lagged).sqrt().max(1e-12)
        }));
        let peak = (1..matches.len() - 1).max_by(|&left, &right| matches[left].total_cmp(&matches[right]))?;
        let offset = interpolate_vertex([matches[peak - 1], matches[peak], matches[peak + 1]]);
        let cents = 1200.0 * (nominal_lag / ((min_lag + peak) as f32 + offset)).log2();
        cents.is_finite().then_some(((index * hop + frame.len() / 2) as f32 / sample_rate, cents))
    };
    samples.windows(length + max_lag).step_by(hop).enumerate().filter_map(measure_frame).collect()
}

/// Returns the strongest sinusoid in `track`, or `None` if it is empty.
fn fit_vibrato(track: &[(f32, f32)]) -> Option<Vibrato> {
    let centre_cents = compute_median(track.iter().map(|&(_, cents)| cents));
    let measure_rate = |twentieths: u8| {
        let rate_hz = f32::from(twentieths) / 20.0;
        let terms = track
            .iter()
            .map(|&(seconds, cents)| Complex32::from_polar(cents - centre_cents, -TAU * rate_hz * seconds));
        (rate_hz, terms.sum::<Complex32>())
    };
    let components = RATE_TWENTIETHS.filter(|_| !track.is_empty()).map(measure_rate);
    let (rate_hz, sum) = components.max_by(|(_, left), (_, right)| left.norm().total_cmp(&right.norm()))?;
    Some(Vibrato { rate_hz, phase: sum.arg() })
}
