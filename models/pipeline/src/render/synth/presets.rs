//! Random patches that imitate no instrument: leads, pads, plucks, keys and basses.

use super::oscillator::{Modulator, Waveform};
use super::{Patch, draw_unison};
use crate::render::rng::Rng;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SynthRole {
    Lead,
    Pad,
    Arp,
    Keys,
}

impl SynthRole {
    /// The identifier of the role, as the manifests spell it.
    pub fn id(self) -> &'static str {
        ["synth_lead", "synth_pad", "synth_arp", "synth_keys"][self as usize]
    }
}

impl Patch {
    pub fn create_for_role(rng: &mut Rng, role: SynthRole) -> Self {
        let base = Self::create_random(rng);
        match role {
            SynthRole::Lead => Self { sustain_gain: *rng.choose(&[0.0, 0.5, 0.8, 1.0, 1.0]), ..base },
            SynthRole::Keys => base,
            SynthRole::Pad => {
                let voice_count = 2 + rng.random_index(3);
                Self {
                    detune: [base.detune.clone(), draw_unison(rng, voice_count, 0.1)][rng.random_index(2)]
                        .clone(),
                    attack_seconds: rng.log_uniform(0.03, 1.2),
                    sustain_gain: rng.uniform(0.7, 1.0),
                    release_seconds: rng.log_uniform(0.1, 0.5),
                    cutoff_ratio: rng.log_uniform(1.2, 16.0),
                    sweep_octaves: rng.uniform(0.0, 2.0),
                    sweep_attack_seconds: rng.log_uniform(0.2, 3.0),
                    sweep_decay_seconds: 5.0,
                    ..base
                }
            }
            SynthRole::Arp => Self {
                attack_seconds: 0.002,
                decay_seconds: rng.log_uniform(0.05, 0.5),
                sustain_gain: *rng.choose(&[0.0, 0.0, 0.3, 1.0]),
                sweep_decay_seconds: rng.log_uniform(0.03, 0.25),
                ..base
            },
        }
    }

    pub fn create_bass(rng: &mut Rng) -> Self {
        let base = Self {
            attack_seconds: 0.003,
            release_seconds: rng.log_uniform(0.01, 0.06),
            ..Self::create_random(rng)
        };
        let voice_count = 1 + rng.random_index(2);
        if rng.random_bool(0.25) {
            // A sub bass, or a drum machine's long kick played from the keys.
            let harmonics = [2.0, 3.0].map(|ratio| (ratio, rng.log_uniform(0.005, 0.4)));
            return Self {
                waveform: Waveform::Partials([&[(1.0, 1.0)], &harmonics[..]].concat()),
                decay_seconds: rng.log_uniform(0.4, 2.0),
                sustain_gain: *rng.choose(&[0.0, 1.0]),
                ..Self::create_plain()
            };
        }
        Self {
            detune: draw_unison(rng, voice_count, 0.12),
            sub_gain: base.sub_gain * 0.5,
            decay_seconds: rng.log_uniform(0.2, 1.5),
            cutoff_ratio: rng.log_uniform(1.2, 12.0),
            key_tracking: 1.0,
            ..base
        }
    }

    fn create_random(rng: &mut Rng) -> Self {
        let waveform = match rng.random_index(12) {
            0..=5 => Waveform::create_analogue(rng),
            6 | 7 => Waveform::Saw,
            8 => Waveform::Triangle,
            9 => Waveform::Partials(Vec::from_iter(
                (1..=*rng.choose(&[1u8, 3, 8]))
                    .map(|harmonic| (f32::from(harmonic), rng.log_uniform(0.05, 1.0) / f32::from(harmonic))),
            )),
            _ => {
                let ratio = *rng.choose(&[0.5, 1.0, 2.0, 3.0, 4.0, 7.0]);
                Waveform::Fm([
                    Modulator::with_decay(ratio, rng.uniform(0.1, 0.9), rng.log_uniform(0.1, 3.0)),
                    Modulator::NONE,
                ])
            }
        };
        let (voice_count, spread) = (*rng.choose(&[1, 1, 2, 2, 3, 6]), rng.log_uniform(0.03, 0.22));
        let mut detune = draw_unison(rng, voice_count, spread);
        if rng.random_bool(0.25) {
            detune.push(*rng.choose(&[12.0, 12.0, -12.0, 7.0, 19.0]));
        }
        Self {
            waveform,
            detune,
            sub_gain: draw_sub_gain(rng),
            noise_gain: if rng.random_bool(0.12) { rng.log_uniform(0.03, 0.5) } else { 0.0 },
            attack_seconds: if rng.random_bool(0.2) { rng.log_uniform(0.01, 0.1) } else { 0.003 },
            decay_seconds: rng.log_uniform(0.1, 1.2),
            sustain_gain: *rng.choose(&[0.0, 0.4, 0.8, 1.0]),
            release_seconds: rng.log_uniform(0.01, 0.25),
            cutoff_ratio: rng.log_uniform(1.3, 40.0),
            key_tracking: rng.uniform(0.2, 1.0),
            resonance: rng.log_uniform(0.6, 5.0),
            is_four_pole: rng.random_bool(0.5),
            sweep_octaves: rng.uniform(-1.0, 3.5).max(0.0),
            sweep_attack_seconds: 0.001,
            sweep_decay_seconds: rng.log_uniform(0.05, 0.8),
            sweep_sustain: rng.uniform(0.0, 0.4),
            lfo_octaves: if rng.random_bool(0.3) { rng.uniform(0.2, 1.5) } else { 0.0 },
            lfo_hz: rng.log_uniform(0.1, 6.0),
            high_pass_hz: 0.0,
        }
    }
}

impl Waveform {
    /// What an analogue polysynth's oscillator gives: a saw, a pulse whose width may move, or both.
    pub(super) fn create_analogue(rng: &mut Rng) -> Self {
        let width = if rng.random_bool(0.3) { 0.5 } else { rng.uniform(0.12, 0.5) };
        let modulation_depth = if rng.random_bool(0.5) { width * rng.uniform(0.1, 0.7) } else { 0.0 };
        let pulse = Self::Pulse { width, modulation_depth, modulation_hz: rng.log_uniform(0.4, 6.0) };
        match rng.random_index(3) {
            0 => Self::Saw,
            1 => pulse,
            _ => Self::Layered([Self::Saw, pulse].into(), rng.uniform(0.4, 1.0)),
        }
    }
}

pub(super) fn draw_sub_gain(rng: &mut Rng) -> f32 {
    if rng.random_bool(0.3) { rng.log_uniform(0.1, 1.0) } else { 0.0 }
}
