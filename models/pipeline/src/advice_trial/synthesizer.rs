//! A subtractive synthesizer at 44.1 kHz. It shares no code with the advice's edits, and its filter, envelopes
//! and resonances differ from their models on purpose.

use std::f32::consts::{PI, TAU};

pub const SAMPLE_RATE: u32 = 44_100;
const RATE: f32 = SAMPLE_RATE as f32;
const LEAD_IN_SAMPLES: usize = 4600;
/// The release and the rest after each note.
const REST_SAMPLES: usize = 8515;
const RELEASE_SECONDS: f32 = 0.02;
const KEY_TRACKING: f32 = 0.5;
const VIBRATO_HZ: f32 = 5.2;
/// Modulation is updated once in this many samples.
const CONTROL_INTERVAL: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub enum Waveform {
    Saw,
    Pulse { width: f32 },
    Triangle,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Patch {
    /// The MIDI pitches of the test phrase, before transposition.
    pub pitches: &'static [f32],
    /// How long each key is held.
    pub gate_samples: usize,
    pub waveform: Waveform,
    pub transposition: f32,
    /// The number of further oscillators, each an octave above the previous one.
    pub octave_count: u8,
    pub detune_cents: f32,
    pub vibrato_cents: f32,
    pub scoop_cents: f32,
    pub noise_gain: f32,
    /// The cutoff of each of four one-pole stages, at middle C.
    pub cutoff_hz: f32,
    /// The cutoff's offset at the start of a note, which fades with the time constant `filter_seconds`.
    pub filter_octaves: f32,
    pub filter_seconds: f32,
    pub high_pass_hz: f32,
    pub body_hz: Option<[f32; 3]>,
    pub formants_hz: Option<[f32; 3]>,
    pub attack_seconds: f32,
    /// The time constant of the fall to `sustain_level`.
    pub decay_seconds: f32,
    pub sustain_level: f32,
}

impl Patch {
    pub const INITIAL: Self = Self {
        pitches: &[57.0, 64.0, 60.0],
        gate_samples: 37_485,
        waveform: Waveform::Saw,
        transposition: 0.0,
        octave_count: 0,
        detune_cents: 0.0,
        vibrato_cents: 0.0,
        scoop_cents: 0.0,
        noise_gain: 0.0,
        cutoff_hz: 12_000.0,
        filter_octaves: 0.0,
        filter_seconds: 0.1,
        high_pass_hz: 10.0,
        body_hz: None,
        formants_hz: None,
        attack_seconds: 0.003,
        decay_seconds: 0.5,
        sustain_level: 1.0,
    };

    /// Renders the test phrase, with a peak of 0.5.
    pub fn render_phrase(&self) -> Vec<f32> {
        let mut random = fastrand::Rng::with_seed(1);
        let mut samples = vec![0.0; LEAD_IN_SAMPLES];
        for pitch in self.pitches {
            samples.extend(self.render_note(pitch + self.transposition, &mut random));
        }
        if let Some(frequencies_hz) = self.body_hz {
            samples = mix_resonators(&samples, frequencies_hz, [2.5; 3], 1.0, 4.0);
        }
        if let Some(frequencies_hz) = self.formants_hz {
            samples = mix_resonators(&samples, frequencies_hz, [1.0, 0.6, 0.3], 0.05, 8.0);
        }
        let peak = samples.iter().fold(f32::MIN_POSITIVE, |peak, sample| sample.abs().max(peak));
        samples.iter().map(|sample| 0.5 * sample / peak).collect()
    }

    fn render_note(&self, pitch: f32, random: &mut fastrand::Rng) -> Vec<f32> {
        let oscillator_count = if self.detune_cents > 0.0 { 2 } else { 1 };
        let mut phases = [0.0, random.f32()];
        let (mut low_passes, mut high_passes) = ([0.0; 4], [0.0; 2]);
        let high_pass_gain = compute_one_pole_gain(self.high_pass_hz);
        let mut samples = vec![0.0; self.gate_samples + REST_SAMPLES];
        for (index, block) in samples.chunks_mut(CONTROL_INTERVAL).enumerate() {
            let seconds = (index * CONTROL_INTERVAL) as f32 / RATE;
            let bend_cents = self.vibrato_cents * (TAU * VIBRATO_HZ * seconds).sin()
                - self.scoop_cents * (-seconds / 0.04).exp();
            let increments = [-0.5, 0.5].map(|side| {
                440.0 / RATE
                    * ((pitch - 69.0) / 12.0 + (bend_cents + side * self.detune_cents) / 1200.0).exp2()
            });
            let octaves = KEY_TRACKING * (pitch - 60.0) / 12.0
                + self.filter_octaves * (-seconds / self.filter_seconds).exp();
            let low_pass_gain = compute_one_pole_gain(self.cutoff_hz * octaves.exp2());
            let mut level = self.compute_level(seconds);
            let level_step = (self.compute_level(seconds + CONTROL_INTERVAL as f32 / RATE) - level)
                / CONTROL_INTERVAL as f32;
            for sample in block {
                let mut value = self.noise_gain * (2.0 * random.f32() - 1.0);
                for (phase, increment) in phases.iter_mut().zip(increments).take(oscillator_count) {
                    *phase = (*phase + increment).fract();
                    for ratio in (0..=self.octave_count).map(|octave| f32::from(octave).exp2()) {
                        value += self.waveform.compute_sample((*phase * ratio).fract(), increment * ratio);
                    }
                }
                low_passes.iter_mut().for_each(|state| value = run_one_pole(state, low_pass_gain, value));
                high_passes.iter_mut().for_each(|state| value -= run_one_pole(state, high_pass_gain, value));
                *sample = value * level;
                level += level_step;
            }
        }
        samples
    }

    fn compute_level(&self, seconds: f32) -> f32 {
        let attack = (seconds / self.attack_seconds).min(1.0);
        let decay = (-(seconds - self.attack_seconds).max(0.0) / self.decay_seconds).exp();
        let release = (-(seconds - self.gate_samples as f32 / RATE).max(0.0) / RELEASE_SECONDS).exp();
        attack * (self.sustain_level + (1.0 - self.sustain_level) * decay) * release
    }
}

impl Waveform {
    pub const SQUARE: Self = Self::Pulse { width: 0.5 };

    fn compute_sample(self, phase: f32, increment: f32) -> f32 {
        // A sawtooth with a polynomial band-limited step.
        let compute_saw = |phase: f32| {
            let (after, before) =
                ((1.0 - phase / increment).max(0.0), (1.0 - (1.0 - phase) / increment).max(0.0));
            2.0 * phase - 1.0 + after * after - before * before
        };
        match self {
            Self::Saw => compute_saw(phase),
            Self::Pulse { width } => compute_saw(phase) - compute_saw((phase + width).fract()),
            Self::Triangle => 4.0 * (phase - 0.5).abs() - 1.0,
        }
    }
}

fn compute_one_pole_gain(cutoff_hz: f32) -> f32 {
    let warped = (PI * cutoff_hz.min(20_000.0) / RATE).tan();
    warped / (1.0 + warped)
}

fn run_one_pole(state: &mut f32, gain: f32, input: f32) -> f32 {
    let change = gain * (input - *state);
    *state += 2.0 * change;
    *state - change
}

/// Returns `dry_gain` times `input`, plus parallel two-pole band-passes.
fn mix_resonators(
    input: &[f32],
    frequencies_hz: [f32; 3],
    gains: [f32; 3],
    dry_gain: f32,
    quality: f32,
) -> Vec<f32> {
    let mut output: Vec<f32> = input.iter().map(|sample| dry_gain * sample).collect();
    for (frequency_hz, gain) in frequencies_hz.into_iter().zip(gains) {
        let radius = (-PI * frequency_hz / quality / RATE).exp();
        let feedback = 2.0 * radius * (TAU * frequency_hz / RATE).cos();
        let [mut previous, mut before_previous] = [0.0; 2];
        for (sample, excitation) in output.iter_mut().zip(input) {
            let state = excitation + feedback * previous - radius * radius * before_previous;
            *sample += gain * 0.5 * (1.0 - radius * radius) * (state - before_previous);
            (previous, before_previous) = (state, previous);
        }
    }
    output
}
