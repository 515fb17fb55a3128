//! Edits of the oscillator, mostly by additive analysis and resynthesis of each pitched note.

use super::interpolator::Interpolator;
use crate::advice::Sound;
use crate::advice::patch::PatchEstimate;
use crate::advice::spectrum_fit::{FilterShape, Waveform};
use crate::dsp::{db_to_gain, truncate_to_usize};
use realfft::RealFftPlanner;
use realfft::num_complex::Complex32;
use std::f32::consts::{PI, TAU};

const HOP_SECONDS: f32 = 0.01;
const WINDOW_PERIODS: f32 = 4.0;
const MAX_HARMONIC_COUNT: usize = 96;
/// A sine or a triangle does not reveal its filter, so a richer wave is assumed to meet one at this cutoff.
const ASSUMED_CUTOFF_HZ: f32 = 4000.0;
/// Modulation is averaged out over this many frames on either side.
const SMOOTHING_RADIUS_FRAMES: usize = 30;

/// The amplitude of each harmonic, in each frame of a note.
struct HarmonicEnvelopes {
    frames: Vec<Vec<f32>>,
    hop: usize,
    /// The fundamental in cycles per sample.
    frequency: f32,
}

impl HarmonicEnvelopes {
    fn analyze(samples: &[f32], frequency: f32, hop: usize) -> Self {
        let length = truncate_to_usize(WINDOW_PERIODS / frequency).max(hop);
        let window =
            Vec::from_iter((0..length).map(|index| 1.0 - (TAU * index as f32 / length as f32).cos()));
        let fft = RealFftPlanner::<f32>::new().plan_fft_forward(length.next_power_of_two());
        let (mut input, mut spectrum) = (fft.make_input_vec(), fft.make_output_vec());
        let bins_per_harmonic = frequency * input.len() as f32;
        let harmonic_count = truncate_to_usize(0.5 / frequency - 0.5).min(MAX_HARMONIC_COUNT);
        // By Parseval's theorem; the window's mean square is 1.5.
        let power_scale = 4.0 / (1.5 * (length * input.len()) as f32);
        let analyze_frame = |centre: usize| {
            input.fill(0.0);
            let frame = &samples[centre.saturating_sub(length / 2)..];
            for ((windowed, sample), weight) in input.iter_mut().zip(frame).zip(&window) {
                *windowed = sample * weight;
            }
            fft.process(&mut input, &mut spectrum).expect("the buffers come from the FFT plan");
            let get_band_start =
                |number: usize| truncate_to_usize((number as f32 - 0.5) * bins_per_harmonic + 0.5);
            let compute_amplitude = |number: usize| {
                let band = &spectrum[get_band_start(number)..get_band_start(number + 1)];
                (power_scale * band.iter().map(Complex32::norm_sqr).sum::<f32>()).sqrt()
            };
            (1..=harmonic_count).map(compute_amplitude).collect()
        };
        Self { frames: (0..samples.len()).step_by(hop).map(analyze_frame).collect(), hop, frequency }
    }

    /// Adds sinusoids with these amplitudes to `output`.
    fn synthesize(&self, output: &mut [f32]) {
        for index in 0..self.frames.first().map_or(0, Vec::len) {
            let rotation = Complex32::from_polar(1.0, TAU * self.frequency * (index + 1) as f32);
            let mut phasor = Complex32::ONE;
            for (frame_index, block) in output.chunks_mut(self.hop).enumerate() {
                let mut amplitude = self.frames[frame_index][index];
                let next_amplitude = self.frames.get(frame_index + 1).map_or(0.0, |frame| frame[index]);
                if amplitude + next_amplitude == 0.0 {
                    continue;
                }
                let step = (next_amplitude - amplitude) / block.len() as f32;
                for sample in block {
                    *sample += amplitude * phasor.im;
                    phasor *= rotation;
                    amplitude += step;
                }
                phasor /= phasor.norm();
            }
        }
    }
}

/// Calls `process(samples, envelopes)` on each pitched note.
fn process_pitched_notes(sound: &mut Sound, process: impl Fn(&mut [f32], HarmonicEnvelopes)) {
    let hop = sound.count_samples(HOP_SECONDS);
    for region in sound.get_regions() {
        let Some(fundamental_hz) = region.fundamental_hz else { continue };
        let samples = &mut sound.samples[region.samples][..region.sounding_length];
        let envelopes = HarmonicEnvelopes::analyze(samples, fundamental_hz / sound.sample_rate, hop);
        process(samples, envelopes);
    }
}

/// Raises each harmonic to at least `get_amplitude(the frame's amplitudes, index, fundamental in Hz)`.
fn fill_harmonics(sound: &mut Sound, get_amplitude: impl Fn(&[f32], usize, f32) -> f32) {
    let sample_rate = sound.sample_rate;
    process_pitched_notes(sound, |samples, mut envelopes| {
        for frame in &mut envelopes.frames {
            let compute_missing = |index: usize| {
                let expected = get_amplitude(frame, index, envelopes.frequency * sample_rate);
                (expected * expected - frame[index] * frame[index]).max(0.0).sqrt()
            };
            *frame = (0..frame.len()).map(compute_missing).collect();
        }
        envelopes.synthesize(samples);
    });
}

/// Adds every `stride`th harmonic of a sawtooth to a sine or a triangle.
fn enrich_pure_wave(sound: &mut Sound, patch: &mut PatchEstimate, stride: usize) {
    let cutoff_hz = patch.cutoff_hz.min(ASSUMED_CUTOFF_HZ);
    fill_harmonics(sound, |amplitudes, index, fundamental_hz| {
        let number = (index + 1) as f32;
        let filter_gain =
            db_to_gain(FilterShape::BUTTERWORTH.compute_gain_db(number * fundamental_hz / cutoff_hz));
        if index.is_multiple_of(stride) { amplitudes[0] / number * filter_gain } else { 0.0 }
    });
    (patch.cutoff_hz, patch.filter_shape, patch.waveform) =
        (cutoff_hz, FilterShape::BUTTERWORTH, Waveform::Saw);
}

pub fn switch_to_saw(sound: &mut Sound, patch: &mut PatchEstimate) {
    if patch.waveform.is_pure() {
        return enrich_pure_wave(sound, patch, 1);
    }
    if let Waveform::Pulse { duty_cycle } = patch.waveform
        && !patch.is_hollow()
    {
        // A pulse is a sawtooth through a comb filter, whose notches are filled from an adjacent harmonic.
        return fill_harmonics(sound, |amplitudes, index, _| {
            let get_comb_gain = |index: usize| (PI * (index + 1) as f32 * duty_cycle).sin().abs();
            let adjacent = index.saturating_sub(1)..amplitudes.len().min(index + 2);
            let strongest =
                adjacent.max_by(|&left, &right| get_comb_gain(left).total_cmp(&get_comb_gain(right)));
            let source = strongest.filter(|_| get_comb_gain(index) < 0.3).unwrap_or(index);
            amplitudes[source] / get_comb_gain(source).max(0.3) * (source + 1) as f32 / (index + 1) as f32
        });
    }
    fill_harmonics(sound, |amplitudes, index, _| match amplitudes.get(index + 1) {
        Some(above) if index % 2 == 1 => (amplitudes[index - 1] * above).sqrt(),
        _ => 0.0,
    });
}

pub fn switch_to_square(sound: &mut Sound, patch: &mut PatchEstimate) {
    if patch.waveform.is_pure() {
        return enrich_pure_wave(sound, patch, 2);
    }
    cancel_even_harmonics(sound);
}

/// Resynthesises each note at a constant pitch, with smoothed amplitudes.
pub fn remove_modulation(sound: &mut Sound) {
    process_pitched_notes(sound, |samples, mut envelopes| {
        let frames = &envelopes.frames;
        let smooth_frame = |centre: usize| {
            // The radius shrinks at both ends, which preserves the attack and the release.
            let radius = (centre.min(frames.len() - 1 - centre) / 2).min(SMOOTHING_RADIUS_FRAMES);
            let window = &frames[centre - radius..=centre + radius];
            let compute_mean =
                |index: usize| window.iter().map(|frame| frame[index]).sum::<f32>() / window.len() as f32;
            (0..frames[centre].len()).map(compute_mean).collect()
        };
        envelopes.frames = (0..frames.len()).map(smooth_frame).collect();
        samples.fill(0.0);
        envelopes.synthesize(samples);
    });
}

/// Resynthesises each note with the spectrum that it has after two thirds of its duration, and the envelope of
/// its fundamental, which a low-pass filter changes least.
pub fn hold_spectrum(sound: &mut Sound) {
    process_pitched_notes(sound, |samples, mut envelopes| {
        let spectrum = envelopes.frames[2 * envelopes.frames.len() / 3].clone();
        let Some(&fundamental) = spectrum.first() else { return };
        for frame in &mut envelopes.frames {
            let gain = frame[0] / fundamental.max(1e-9);
            *frame = spectrum.iter().map(|amplitude| gain * amplitude).collect();
        }
        samples.fill(0.0);
        envelopes.synthesize(samples);
    });
}

/// Subtracts from each pitched note its copy half a period earlier: a comb with notches at the even harmonics.
fn cancel_even_harmonics(sound: &mut Sound) {
    let (interpolator, source) = (Interpolator::new(), sound.samples.clone());
    for region in sound.get_regions() {
        let Some(fundamental_hz) = region.fundamental_hz else { continue };
        let delay = f64::from(0.5 * sound.sample_rate / fundamental_hz);
        for index in region.samples {
            sound.samples[index] = 0.5 * (source[index] - interpolator.read(&source, index as f64 - delay));
        }
    }
}
