//! Random subtractive and FM patches that imitate a family.

use super::oscillator::{Modulator, Waveform};
use super::{Patch, draw_unison, presets::draw_sub_gain};
use crate::render::rng::Rng;
use timbrel::Family;

impl Patch {
    /// A patch that reads as `family`. None for drums, and for some draws of a voice.
    pub fn create_imitation(rng: &mut Rng, family: Family) -> Option<Self> {
        if family != Family::Bass && rng.random_bool(0.45) {
            return Self::create_polysynth_imitation(rng, family);
        }
        let is_fm = rng.random_bool(0.6);
        let base = Self {
            waveform: Waveform::create_analogue(rng),
            sub_gain: if is_fm { 0.0 } else { draw_sub_gain(rng) },
            key_tracking: if is_fm { 1.0 } else { rng.uniform(0.35, 1.0) },
            is_four_pole: rng.random_bool(0.55),
            ..Self::create_plain()
        };
        Some(match family {
            Family::Strings => imitate_strings(rng, base, is_fm),
            Family::Brass => imitate_brass(rng, base, is_fm),
            Family::Woodwinds => imitate_woodwind(rng, base, is_fm),
            Family::Piano if rng.random_bool(0.7) => imitate_tine_piano(rng),
            Family::Piano => imitate_struck_string(rng, base, (1.2, 3.5), (0.6, 2.5)),
            Family::Guitar => imitate_struck_string(rng, base, (3.0, 12.0), (0.2, 1.0)),
            Family::Mallets => imitate_mallets(rng, base),
            Family::Organ => imitate_organ(rng, base),
            Family::Bass => Self::create_bass(rng),
            _ => return None,
        })
    }
}

/// Two modulators at the carrier's pitch give most of a saw's harmonics.
fn draw_fm_saw(rng: &mut Rng, attack_seconds: f32, outer_ratio: f32) -> Waveform {
    let inner = Modulator {
        ratio: 1.0,
        index: rng.uniform(0.2, 0.55),
        attack_seconds,
        decay_seconds: rng.log_uniform(1.5, 20.0),
    };
    Waveform::Fm([inner, Modulator { ratio: outer_ratio, index: rng.uniform(0.05, 0.25), ..inner }])
}

fn imitate_strings(rng: &mut Rng, base: Patch, is_fm: bool) -> Patch {
    let attack_seconds = rng.log_uniform(0.06, 0.5);
    // The tone brightens with the slow attack, or is bright from the start.
    let opening_seconds = if rng.random_bool(0.5) { attack_seconds * rng.uniform(0.5, 1.2) } else { 0.005 };
    let (voice_count, spread) = (1 + rng.random_index(4), rng.log_uniform(0.03, 0.14));
    let outer_ratio = *rng.choose(&[1.0, 2.0, 3.0]);
    let fm_layers = [draw_fm_saw(rng, opening_seconds, outer_ratio), draw_fm_saw(rng, opening_seconds, 1.0)];
    Patch {
        waveform: if is_fm {
            Waveform::Layered(fm_layers.into(), rng.uniform(0.0, 1.0))
        } else {
            base.waveform
        },
        detune: draw_unison(rng, voice_count, if is_fm { 0.4 * spread } else { spread }),
        attack_seconds,
        decay_seconds: rng.log_uniform(0.3, 2.0),
        sustain_gain: rng.uniform(0.55, 1.0),
        release_seconds: rng.log_uniform(0.08, 0.35),
        cutoff_ratio: rng.log_uniform(5.0, 30.0),
        sweep_octaves: rng.uniform(-0.5, 0.8).max(0.0),
        sweep_attack_seconds: opening_seconds,
        ..base
    }
}

fn imitate_brass(rng: &mut Rng, base: Patch, is_fm: bool) -> Patch {
    let voice_count = 1 + rng.random_index(3);
    let mut detune = draw_unison(rng, voice_count, 0.045);
    if rng.random_bool(0.2) {
        detune.push(-12.0);
    }
    let base = Patch {
        detune,
        attack_seconds: rng.log_uniform(0.004, 0.05),
        sustain_gain: rng.uniform(0.6, 1.0),
        release_seconds: rng.log_uniform(0.02, 0.09),
        ..base
    };
    if is_fm {
        let opening_seconds = rng.log_uniform(0.015, 0.07);
        return Patch { waveform: draw_fm_saw(rng, opening_seconds, 1.0), ..base };
    }
    Patch {
        waveform: if rng.random_bool(0.75) { Waveform::Saw } else { base.waveform },
        cutoff_ratio: rng.uniform(1.0, 2.8),
        sweep_octaves: rng.uniform(1.5, 3.8),
        sweep_attack_seconds: rng.log_uniform(0.02, 0.16),
        sweep_decay_seconds: rng.log_uniform(0.2, 1.2),
        sweep_sustain: rng.uniform(0.3, 0.85),
        resonance: rng.uniform(0.7, 1.6),
        ..base
    }
}

fn imitate_woodwind(rng: &mut Rng, base: Patch, is_fm: bool) -> Patch {
    let attack_seconds = rng.log_uniform(0.02, 0.1);
    let modulator = Modulator {
        ratio: *rng.choose(&[1.0, 2.0]),
        index: rng.uniform(0.04, 0.3),
        attack_seconds,
        decay_seconds: 20.0,
    };
    // A flute, a clarinet, or a double reed.
    let (waveform, cutoff_ratio, resonance) = match rng.random_index(4) {
        _ if is_fm => (Waveform::Fm([modulator, Modulator::NONE]), 20.0, 0.7),
        0 => (Waveform::Triangle, rng.uniform(2.0, 6.0), 0.7),
        1 => (Waveform::Saw, rng.uniform(1.1, 2.2), 0.8),
        2 => (Waveform::with_pulse_width(0.5), rng.uniform(2.0, 7.0), 0.9),
        _ => (
            Waveform::with_pulse_width(rng.uniform(0.06, 0.25)),
            rng.uniform(3.0, 7.0),
            rng.uniform(1.0, 3.0),
        ),
    };
    let noise_gain = rng.log_uniform(0.003, 0.25);
    Patch {
        waveform,
        cutoff_ratio,
        resonance,
        attack_seconds,
        noise_gain,
        sub_gain: 0.0,
        sustain_gain: 0.9,
        ..base
    }
}

fn imitate_tine_piano(rng: &mut Rng) -> Patch {
    let body = Modulator::with_decay(1.0, rng.log_uniform(0.1, 0.7), rng.log_uniform(0.4, 8.0));
    let tine_ratio = *rng.choose(&[5.0, 7.0, 9.0, 11.0, 12.0, 14.0, 17.0]);
    let tine = Modulator::with_decay(tine_ratio, rng.log_uniform(0.01, 0.25), rng.log_uniform(0.03, 0.8));
    let growl = Modulator { index: rng.uniform(0.0, 0.15), ..body };
    let layers = [Waveform::Fm([body, growl]), Waveform::Fm([tine, Modulator::NONE])];
    let voice_count = 1 + rng.random_index(3);
    Patch {
        waveform: if rng.random_bool(0.7) {
            Waveform::Layered(layers.into(), rng.uniform(0.3, 1.0))
        } else {
            Waveform::Fm([body, tine])
        },
        detune: draw_unison(rng, voice_count, 0.03),
        decay_seconds: rng.log_uniform(0.6, 5.0),
        sustain_gain: 0.0,
        release_seconds: 0.04,
        ..Patch::create_plain()
    }
}

/// A piano or a guitar: the level and the cutoff decay together.
fn imitate_struck_string(
    rng: &mut Rng,
    base: Patch,
    cutoff_range: (f32, f32),
    decay_range: (f32, f32),
) -> Patch {
    let decay_seconds = rng.log_uniform(decay_range.0, decay_range.1);
    Patch {
        decay_seconds,
        sustain_gain: 0.0,
        release_seconds: rng.log_uniform(0.03, 0.15),
        cutoff_ratio: rng.log_uniform(cutoff_range.0, cutoff_range.1),
        sweep_octaves: rng.uniform(0.3, 2.0),
        sweep_decay_seconds: decay_seconds * rng.uniform(0.3, 1.2),
        sweep_sustain: 0.0,
        sub_gain: 0.5 * base.sub_gain,
        ..base
    }
}

fn imitate_mallets(rng: &mut Rng, base: Patch) -> Patch {
    let base =
        Patch { decay_seconds: rng.log_uniform(0.08, 1.0), sustain_gain: 0.0, release_seconds: 0.3, ..base };
    let partial_ratio = *rng.choose(&[3.0, 3.5, 4.0, 5.0, 7.0]);
    if rng.random_bool(0.3) {
        // A resonant filter picks out the bar's overtone.
        return Patch {
            cutoff_ratio: partial_ratio,
            key_tracking: 1.0,
            resonance: rng.uniform(3.0, 12.0),
            is_four_pole: true,
            ..base
        };
    }
    let modulator = Modulator::with_decay(partial_ratio, rng.uniform(0.1, 0.4), rng.log_uniform(0.02, 0.5));
    Patch { waveform: Waveform::Fm([modulator, Modulator::NONE]), sub_gain: 0.0, ..base }
}

fn imitate_organ(rng: &mut Rng, base: Patch) -> Patch {
    let base = Patch { release_seconds: 0.005, ..base };
    match rng.random_index(4) {
        // A combo organ: divided-down octaves of a bright wave, through a fixed filter.
        0 => Patch {
            waveform: if rng.random_bool(0.7) {
                Waveform::with_pulse_width(*rng.choose(&[0.5, 0.5, 0.25, 0.125]))
            } else {
                Waveform::Saw
            },
            detune: [0.0, 12.0, 19.0, 24.0]
                .into_iter()
                .filter(|&step| step == 0.0 || rng.random_bool(0.55))
                .collect(),
            cutoff_ratio: rng.log_uniform(3.0, 40.0),
            resonance: rng.log_uniform(0.7, 2.5),
            ..base
        },
        _ => {
            let mut ratios = vec![0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0];
            ratios.retain(|&ratio| ratio == 1.0 || rng.random_bool(0.55));
            let drawbars = ratios.into_iter().map(|ratio| (ratio, rng.log_uniform(0.15, 1.0)));
            Patch { waveform: Waveform::Partials(drawbars.collect()), sub_gain: 0.0, ..base }
        }
    }
}
