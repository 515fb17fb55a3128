//! A subtractive and FM synthesizer with random patches.

mod imitations;
mod oscillator;
mod polysynth;
mod presets;

pub use presets::SynthRole;

use super::dsp::{Filter, get_one_pole_coefficient, sine};
use super::phrase::{Expression, Note};
use super::{SAMPLE_RATE, midi_to_hz, rng::Rng, seconds_to_samples};
use oscillator::{CONTROL_SAMPLES, Waveform};

/// The pitch at which [`Patch::cutoff_ratio`] holds whatever the key tracking.
const TRACKING_CENTRE_HZ: f32 = 262.0;

#[derive(Clone)]
pub struct Patch {
    waveform: Waveform,
    /// Each oscillator's offset in semitones.
    detune: Vec<f32>,
    /// The gain of a square wave an octave down.
    sub_gain: f32,
    noise_gain: f32,
    attack_seconds: f32,
    decay_seconds: f32,
    sustain_gain: f32,
    release_seconds: f32,
    /// The low-pass cutoff as a multiple of the pitch, and how far it follows the keys, from 0 to 1.
    cutoff_ratio: f32,
    key_tracking: f32,
    resonance: f32,
    is_four_pole: bool,
    /// What the filter's envelope adds to the cutoff at its peak.
    sweep_octaves: f32,
    sweep_attack_seconds: f32,
    sweep_decay_seconds: f32,
    /// The share of `sweep_octaves` that stays after the decay.
    sweep_sustain: f32,
    /// A sine on the cutoff, which runs on through the phrase.
    lfo_octaves: f32,
    lfo_hz: f32,
    /// The cutoff of a one-pole high-pass, or 0 for none.
    high_pass_hz: f32,
}

impl Patch {
    /// One saw through an open filter, with a gate for an envelope.
    fn create_plain() -> Self {
        Self {
            waveform: Waveform::Saw,
            detune: vec![0.0],
            sub_gain: 0.0,
            noise_gain: 0.0,
            attack_seconds: 0.002,
            decay_seconds: 0.5,
            sustain_gain: 1.0,
            release_seconds: 0.03,
            cutoff_ratio: 200.0,
            key_tracking: 1.0,
            resonance: 0.7,
            is_four_pole: false,
            sweep_octaves: 0.0,
            sweep_attack_seconds: 0.001,
            sweep_decay_seconds: 0.3,
            sweep_sustain: 0.35,
            lfo_octaves: 0.0,
            lfo_hz: 0.0,
            high_pass_hz: 0.0,
        }
    }

    /// Adds `notes` to `output`.
    pub fn play(&self, rng: &mut Rng, notes: &[Note], expression: Expression, output: &mut [f32]) {
        for note in notes {
            if let Some(output) = output.get_mut(seconds_to_samples(note.start)..) {
                self.play_note(rng, note, expression, output);
            }
        }
    }

    fn play_note(&self, rng: &mut Rng, note: &Note, expression: Expression, output: &mut [f32]) {
        let mut phases: Vec<f32> = self.detune.iter().map(|_| rng.uniform(0.0, 1.0)).collect();
        let (mut filters, mut previous_gain) = ([Filter::default(), Filter::default()], 0.0);
        let (high_pass_coefficient, mut low_part) = (get_one_pole_coefficient(self.high_pass_hz), 0.0);
        for (block_index, output) in output.chunks_mut(CONTROL_SAMPLES).enumerate() {
            let seconds = ((block_index + 1) * CONTROL_SAMPLES) as f32 / SAMPLE_RATE;
            let release = (-(seconds - note.length).max(0.0) / self.release_seconds).exp();
            let decay = self.sustain_gain + (1.0 - self.sustain_gain) * (-seconds / self.decay_seconds).exp();
            if release * decay < 2e-3 {
                break;
            }
            let gain =
                (seconds.min(note.length) / self.attack_seconds).min(1.0) * decay * release * note.velocity;
            let pitch = note.pitch + expression.get_bend(note, seconds);
            let cutoff_hz = self.get_cutoff_hz(midi_to_hz(pitch), note, seconds);
            filters[0].tune(cutoff_hz, self.resonance);
            filters[1].tune(cutoff_hz, 0.7);
            let mut block = [0.0; CONTROL_SAMPLES];
            if self.sub_gain > 0.0 {
                let phase_step = midi_to_hz(pitch + self.detune[0]) / SAMPLE_RATE;
                Waveform::with_pulse_width(0.5).add_block(
                    &mut block,
                    phases[0] / 2.0,
                    phase_step / 2.0,
                    seconds,
                );
                block = block.map(|sample| sample * self.sub_gain);
            }
            for (phase, detune) in phases.iter_mut().zip(&self.detune) {
                let phase_step = midi_to_hz(pitch + detune) / SAMPLE_RATE;
                self.waveform.add_block(&mut block, *phase, phase_step, seconds);
                // Two cycles, so that the sub-oscillator and half-integer ratios stay continuous.
                *phase = (*phase + CONTROL_SAMPLES as f32 * phase_step) % 2.0;
            }
            for (index, (output, sample)) in output.iter_mut().zip(block).enumerate() {
                low_part += high_pass_coefficient * (sample - low_part);
                let two_pole =
                    filters[0].tick(sample - low_part + self.noise_gain * rng.signed_uniform()).low;
                let filtered = if self.is_four_pole { filters[1].tick(two_pole).low } else { two_pole };
                let ramp = index as f32 / CONTROL_SAMPLES as f32;
                *output += filtered * (previous_gain + (gain - previous_gain) * ramp);
            }
            previous_gain = gain;
        }
    }

    fn get_cutoff_hz(&self, pitch_hz: f32, note: &Note, seconds: f32) -> f32 {
        let decay = (-seconds / self.sweep_decay_seconds).exp();
        let envelope = (seconds / self.sweep_attack_seconds).min(1.0)
            * (self.sweep_sustain + (1.0 - self.sweep_sustain) * decay);
        let octaves =
            self.sweep_octaves * envelope + self.lfo_octaves * sine(self.lfo_hz * (note.start + seconds));
        let tracked_hz = TRACKING_CENTRE_HZ * (pitch_hz / TRACKING_CENTRE_HZ).powf(self.key_tracking);
        tracked_hz * self.cutoff_ratio * octaves.exp2()
    }
}

/// The offsets of `count` oscillators in unison, with a deviation of `spread` semitones.
fn draw_unison(rng: &mut Rng, count: usize, spread: f32) -> Vec<f32> {
    (0..count).map(|_| rng.normal(spread)).collect()
}
