//! Imitations on an analogue polysynth with one oscillator, a sub-oscillator, a four-pole filter, and one
//! envelope for the filter and the amplifier.
//!
//! All families have the same few waveforms here, so the envelope and the filter must tell them apart.

use super::Patch;
use super::oscillator::Waveform;
use crate::render::rng::Rng;
use timbrel::Family;

/// The bounds of a log-uniform distribution.
type Bounds = (f32, f32);

struct Recipe {
    attack_seconds: Bounds,
    decay_seconds: Bounds,
    /// Uniform, since it may be 0.
    sustain_gain: Bounds,
    release_seconds: Bounds,
    cutoff_ratio: Bounds,
    resonance: Bounds,
    sweep_octaves: Bounds,
    /// The probability of a lone pulse wave, and not a draw among all analogue waveforms.
    pulse_probability: f32,
    sub_probability: f32,
    /// The probability of a second, detuned oscillator, which stands for a chorus.
    chorus_probability: f32,
}

const BRASS: Recipe = Recipe {
    attack_seconds: (0.025, 0.3),
    decay_seconds: (0.2, 1.5),
    sustain_gain: (0.35, 0.85),
    release_seconds: (0.02, 0.15),
    cutoff_ratio: (0.6, 2.5),
    resonance: (0.7, 1.6),
    sweep_octaves: (2.0, 4.5),
    pulse_probability: 0.0,
    sub_probability: 0.3,
    chorus_probability: 0.3,
};
const STRINGS: Recipe = Recipe {
    attack_seconds: (0.07, 0.9),
    sustain_gain: (0.6, 1.0),
    release_seconds: (0.08, 0.5),
    cutoff_ratio: (2.2, 26.0),
    sweep_octaves: (0.02, 0.9),
    chorus_probability: 0.55,
    ..BRASS
};
const WOODWINDS: Recipe = Recipe {
    attack_seconds: (0.015, 0.12),
    sustain_gain: (0.6, 1.0),
    release_seconds: (0.01, 0.08),
    cutoff_ratio: (1.0, 6.0),
    resonance: (0.7, 3.5),
    sweep_octaves: (0.1, 1.4),
    pulse_probability: 0.7,
    sub_probability: 0.08,
    chorus_probability: 0.04,
    ..BRASS
};
const CHOIR: Recipe = Recipe {
    cutoff_ratio: (2.0, 4.5),
    resonance: (3.5, 10.0),
    sweep_octaves: (0.02, 0.3),
    pulse_probability: 0.7,
    sub_probability: 0.1,
    chorus_probability: 0.8,
    ..STRINGS
};
/// The amplifier is a gate, and the envelope gives a key click or the percussion stop.
const ORGAN: Recipe = Recipe {
    attack_seconds: (0.001, 0.008),
    decay_seconds: (0.01, 0.15),
    sustain_gain: (0.0, 0.6),
    release_seconds: (0.003, 0.03),
    cutoff_ratio: (1.4, 16.0),
    resonance: (0.8, 8.0),
    sweep_octaves: (0.05, 1.8),
    pulse_probability: 0.5,
    sub_probability: 0.7,
    chorus_probability: 0.45,
};
const PIANO: Recipe = Recipe {
    attack_seconds: (0.001, 0.004),
    decay_seconds: (0.5, 5.0),
    sustain_gain: (0.0, 0.1),
    release_seconds: (0.03, 0.25),
    cutoff_ratio: (1.0, 6.0),
    resonance: (0.7, 1.8),
    sweep_octaves: (0.15, 1.8),
    pulse_probability: 0.6,
    sub_probability: 0.35,
    chorus_probability: 0.35,
};
const GUITAR: Recipe = Recipe {
    decay_seconds: (0.2, 0.9),
    cutoff_ratio: (2.0, 10.0),
    resonance: (0.7, 2.5),
    sweep_octaves: (0.6, 2.5),
    sub_probability: 0.08,
    chorus_probability: 0.12,
    ..PIANO
};
const MALLETS: Recipe = Recipe {
    decay_seconds: (0.06, 0.9),
    sustain_gain: (0.0, 0.0),
    release_seconds: (0.1, 0.6),
    cutoff_ratio: (1.5, 9.0),
    resonance: (3.0, 20.0),
    sweep_octaves: (0.01, 0.3),
    ..PIANO
};

impl Patch {
    /// None for drums and bass.
    pub(super) fn create_polysynth_imitation(rng: &mut Rng, family: Family) -> Option<Self> {
        let (recipe, key_tracking) = match family {
            Family::Brass => (BRASS, rng.uniform(0.3, 1.0)),
            Family::Strings => (STRINGS, rng.uniform(0.3, 1.0)),
            Family::Woodwinds => (WOODWINDS, rng.uniform(0.3, 1.0)),
            Family::Vocal => (CHOIR, rng.uniform(0.0, 0.5)),
            Family::Organ => (ORGAN, rng.uniform(0.6, 1.3).min(1.0)),
            Family::Piano => (PIANO, rng.uniform(0.2, 1.0)),
            Family::Guitar => (GUITAR, rng.uniform(0.2, 1.0)),
            Family::Mallets => (MALLETS, 1.0),
            _ => return None,
        };
        let waveform = if rng.random_bool(recipe.pulse_probability) {
            Waveform::with_pulse_width(rng.uniform(0.07, 0.75).min(0.5))
        } else if family == Family::Brass && rng.random_bool(0.6) {
            Waveform::Saw
        } else {
            Waveform::create_analogue(rng)
        };
        let draw = |rng: &mut Rng, (low, high): Bounds| rng.log_uniform(low, high);
        let (attack_seconds, decay_seconds) =
            (draw(rng, recipe.attack_seconds), draw(rng, recipe.decay_seconds));
        let sustain_gain = rng.uniform(recipe.sustain_gain.0, recipe.sustain_gain.1);
        let is_gated = family == Family::Organ || (family == Family::Brass && rng.random_bool(0.3));
        let mut detune = vec![0.0];
        if rng.random_bool(recipe.chorus_probability) {
            detune.push(rng.log_uniform(0.03, 0.15));
        }
        Some(Self {
            waveform,
            detune,
            sub_gain: if rng.random_bool(recipe.sub_probability) { draw(rng, (0.15, 1.2)) } else { 0.0 },
            noise_gain: if rng.random_bool(0.15) { draw(rng, (0.01, 0.2)) } else { 0.0 },
            attack_seconds: if is_gated { 0.003 } else { attack_seconds },
            decay_seconds,
            sustain_gain: if is_gated { 1.0 } else { sustain_gain },
            release_seconds: draw(rng, recipe.release_seconds),
            cutoff_ratio: draw(rng, recipe.cutoff_ratio),
            key_tracking,
            resonance: draw(rng, recipe.resonance),
            is_four_pole: true,
            sweep_octaves: draw(rng, recipe.sweep_octaves),
            sweep_attack_seconds: attack_seconds,
            sweep_decay_seconds: decay_seconds,
            sweep_sustain: sustain_gain,
            high_pass_hz: if rng.random_bool(0.35) { draw(rng, (120.0, 800.0)) } else { 0.0 },
            ..Self::create_plain()
        })
    }
}

#[test]
fn every_patch_is_finite_and_only_struck_families_decay() {
    use crate::render::phrase::{Expression, Note};
    use crate::render::{dsp::compute_rms, seconds_to_samples};
    let rng = &mut Rng::new(1);
    for family in Family::ALL.into_iter().cycle().take(200) {
        let Some(patch) = Patch::create_polysynth_imitation(rng, family) else {
            assert!(matches!(family, Family::Bass | Family::Drums), "{family} has no patch");
            continue;
        };
        let note = Note::new(0.0, 9.0, rng.uniform(48.0, 84.0), 0.8);
        let (expression, mut audio) =
            (Expression::choose(rng, Some(Family::Organ)), vec![0.0; seconds_to_samples(9.0)]);
        patch.play(rng, &[note], expression, &mut audio);
        let levels = Vec::from_iter(audio.chunks_exact(seconds_to_samples(1.0)).map(compute_rms));
        assert!(levels.iter().all(|level| level.is_finite()) && levels[0] > 1e-3, "{family}: {levels:?}");
        let is_struck = matches!(family, Family::Piano | Family::Guitar | Family::Mallets);
        let ratio = levels[8] / levels[0];
        assert!(if is_struck { ratio < 0.5 } else { ratio > 0.02 }, "{family}: {levels:?}");
    }
}
