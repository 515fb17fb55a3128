//! Edits of the pitch, by reading the recording at a varying rate.

use super::CONTROL_BLOCK_SECONDS;
use super::filter::{set_cutoff, set_high_pass};
use super::interpolator::Interpolator;
use super::state_variable::{BUTTERWORTH_Q, StateVariableFilter};
use crate::advice::Sound;
use crate::advice::patch::PatchEstimate;
use crate::advice::spectrum_fit::OPEN_CUTOFF_HZ;
use crate::dsp::{dot, truncate_to_usize};

pub const SCOOP_SECONDS: f32 = 0.08;
/// The gain of an added oscillator.
const COPY_GAIN: f32 = 0.8;
/// A low-pass filter follows none or all of a transposition, or any share between. Half errs least.
const KEY_TRACKING: f32 = 0.5;
/// The hop of time stretching. Grains are twice as long, and move by up to one hop to align their phase.
const GRAIN_HOP_SECONDS: f32 = 0.02;

/// Returns the sound with each note detuned by `get_cents(note index, seconds since the note's start)`.
pub fn bend_notes(sound: &Sound, get_cents: impl Fn(usize, f32) -> f32) -> Vec<f32> {
    let (interpolator, mut output) = (Interpolator::new(), sound.samples.clone());
    let block_length = sound.count_samples(CONTROL_BLOCK_SECONDS);
    for (note_index, region) in sound.get_regions().into_iter().enumerate() {
        let (source, mut position) = (&sound.samples[..region.samples.end], region.samples.start as f64);
        for (index, block) in output[region.samples].chunks_mut(block_length).enumerate() {
            let speed = f64::from(
                (get_cents(note_index, (index * block_length) as f32 / sound.sample_rate) / 1200.0).exp2(),
            );
            for sample in block {
                *sample = interpolator.read(source, position);
                position += speed;
            }
        }
    }
    output
}

pub fn add_scoop(sound: &mut Sound, depth_cents: f32) {
    sound.samples = bend_notes(sound, |_, seconds| -depth_cents * 0.1f32.powf(seconds / SCOOP_SECONDS));
}

pub fn add_detuned_copy(sound: &mut Sound, detuning_cents: f32) {
    let copy = bend_notes(sound, |_, _| -detuning_cents);
    for region in sound.get_regions() {
        // Free-running oscillators do not start in phase.
        let delay = truncate_to_usize(0.3 * sound.sample_rate / region.fundamental_hz.unwrap_or(200.0));
        let delayed = sound.samples[region.samples.clone()].iter_mut().skip(delay);
        delayed.zip(&copy[region.samples]).for_each(|(sample, copy)| *sample += COPY_GAIN * copy);
    }
}

/// Mixes in a transposed copy for each octave up to `max_semitones`.
pub fn add_octaves(sound: &mut Sound, patch: &PatchEstimate, max_semitones: f32) {
    let (mut copy, mut copy_patch) = (sound.clone(), patch.clone());
    for _ in 0..truncate_to_usize(max_semitones / 12.0) {
        transpose(&mut copy, &mut copy_patch, 12.0);
        sound.samples.iter_mut().zip(&copy.samples).for_each(|(sample, copy)| *sample += COPY_GAIN * copy);
    }
}

/// Shifts the pitch by `semitones` and keeps each note's duration. The high-pass filter stays where it is.
pub fn transpose(sound: &mut Sound, patch: &mut PatchEstimate, semitones: f32) {
    let (ratio, interpolator) = ((semitones / 12.0).exp2(), Interpolator::new());
    if ratio > 1.0 {
        for _ in 0..3 {
            let cutoff_hz = 0.47 * sound.sample_rate / ratio;
            let mut anti_aliasing =
                StateVariableFilter::new(cutoff_hz, 1.2 * BUTTERWORTH_Q, sound.sample_rate);
            sound.samples.iter_mut().for_each(|sample| *sample = anti_aliasing.process(*sample).low);
        }
    }
    let hop = sound.count_samples(GRAIN_HOP_SECONDS);
    for region in sound.get_regions() {
        let samples = &mut sound.samples[region.samples];
        let stretched = stretch_time(samples, ratio, hop);
        for (index, sample) in samples.iter_mut().enumerate() {
            *sample = interpolator.read(&stretched, index as f64 * f64::from(ratio));
        }
    }
    for note in &mut sound.notes {
        note.pitch = note.pitch.map(|pitch| pitch + semitones);
    }
    let (cutoff_hz, high_pass_hz) = (patch.cutoff_hz, patch.high_pass_ratio * patch.fundamental_hz);
    patch.fundamental_hz *= ratio;
    patch.cutoff_hz *= ratio;
    if cutoff_hz < 0.5 * OPEN_CUTOFF_HZ {
        set_cutoff(sound, patch, cutoff_hz * ratio.powf(KEY_TRACKING));
    }
    if high_pass_hz > 0.0 {
        set_high_pass(sound, patch, high_pass_hz);
    }
}

/// Returns `samples` at `ratio` times their duration, by waveform-similarity overlap-add.
fn stretch_time(samples: &[f32], ratio: f32, hop: usize) -> Vec<f32> {
    let source = [samples, &vec![0.0; 6 * hop]].concat();
    let (mut output, mut previous_start) = (source[..hop].to_vec(), 0);
    while (output.len() as f32) < ratio * samples.len() as f32 {
        let continuation = &source[previous_start + hop..][..hop];
        let nominal_start = truncate_to_usize(output.len() as f32 / ratio).saturating_sub(hop / 2);
        let compute_match = |start: usize| {
            let grain = &source[start..][..hop];
            (dot(continuation, grain) / dot(grain, grain).sqrt().max(1e-12), start)
        };
        let offset_count = if crate::dsp::is_silent(continuation) { 1 } else { hop };
        let matches = (nominal_start..nominal_start + offset_count).map(compute_match);
        let (_, start) =
            matches.max_by(|(left, _), (right, _)| left.total_cmp(right)).expect("hop is positive");
        for (index, (old, new)) in continuation.iter().zip(&source[start..]).enumerate() {
            output.push(old + (new - old) * index as f32 / hop as f32);
        }
        previous_start = start;
    }
    output
}
