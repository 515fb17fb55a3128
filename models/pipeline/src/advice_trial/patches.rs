//! The trial's starting patches.

use super::synthesizer::{Patch, Waveform};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum PatchSet {
    /// Six patches that play the same three notes around middle C
    Basic,
    /// Six other patches, each with its own register and note length
    Varied,
    /// Six more, on which the search's constants were not tuned
    HeldOut,
}

impl PatchSet {
    pub fn list_patches(self) -> [(&'static str, Patch); 6] {
        match self {
            Self::Basic => BASIC_PATCHES,
            Self::Varied => VARIED_PATCHES,
            Self::HeldOut => HELD_OUT_PATCHES,
        }
    }
}

const SQUARE: Waveform = Waveform::SQUARE;
const SAW: Patch = Patch::INITIAL;

const BASIC_PATCHES: [(&str, Patch); 6] = [
    ("saw", SAW),
    ("square", Patch { waveform: SQUARE, cutoff_hz: 5000.0, ..SAW }),
    ("pulse", Patch { waveform: Waveform::Pulse { width: 0.2 }, cutoff_hz: 7000.0, ..SAW }),
    ("triangle", Patch { waveform: Waveform::Triangle, cutoff_hz: 6000.0, ..SAW }),
    (
        "pluck",
        Patch { cutoff_hz: 1500.0, filter_octaves: 2.0, decay_seconds: 0.25, sustain_level: 0.0, ..SAW },
    ),
    ("pad", Patch { cutoff_hz: 2500.0, detune_cents: 14.0, attack_seconds: 0.3, ..SAW }),
];

const VARIED_PATCHES: [(&str, Patch); 6] = [
    ("low", Patch { pitches: &[45.0, 50.0], gate_samples: 53_000, cutoff_hz: 3000.0, ..SAW }),
    (
        "high",
        Patch {
            pitches: &[69.0, 76.0, 72.0],
            gate_samples: 22_000,
            waveform: SQUARE,
            cutoff_hz: 9000.0,
            ..SAW
        },
    ),
    (
        "long",
        Patch { pitches: &[60.0], gate_samples: 88_000, cutoff_hz: 5000.0, attack_seconds: 0.01, ..SAW },
    ),
    (
        "lead",
        Patch {
            pitches: &[67.0, 62.0],
            gate_samples: 44_000,
            waveform: Waveform::Pulse { width: 0.35 },
            cutoff_hz: 4000.0,
            vibrato_cents: 15.0,
            ..SAW
        },
    ),
    (
        "keys",
        Patch {
            pitches: &[55.0, 62.0, 59.0],
            gate_samples: 30_000,
            waveform: SQUARE,
            cutoff_hz: 2000.0,
            decay_seconds: 0.3,
            sustain_level: 0.3,
            ..SAW
        },
    ),
    (
        "swell",
        Patch {
            pitches: &[52.0],
            gate_samples: 66_000,
            cutoff_hz: 4000.0,
            filter_octaves: -2.0,
            detune_cents: 7.0,
            attack_seconds: 0.08,
            ..SAW
        },
    ),
];

const HELD_OUT_PATCHES: [(&str, Patch); 6] = [
    ("bright", Patch { pitches: &[62.0, 65.0], gate_samples: 50_000, cutoff_hz: 16_000.0, ..SAW }),
    (
        "dark",
        Patch {
            pitches: &[53.0, 58.0, 55.0],
            gate_samples: 35_000,
            cutoff_hz: 1200.0,
            attack_seconds: 0.02,
            ..SAW
        },
    ),
    (
        "hollow",
        Patch { pitches: &[48.0, 55.0], gate_samples: 57_000, waveform: SQUARE, cutoff_hz: 3500.0, ..SAW },
    ),
    (
        "soft",
        Patch {
            pitches: &[71.0, 67.0],
            gate_samples: 40_000,
            waveform: Waveform::Triangle,
            attack_seconds: 0.05,
            ..SAW
        },
    ),
    (
        "stab",
        Patch {
            pitches: &[64.0, 59.0, 66.0],
            gate_samples: 26_000,
            waveform: Waveform::Pulse { width: 0.28 },
            cutoff_hz: 6000.0,
            decay_seconds: 0.2,
            sustain_level: 0.1,
            ..SAW
        },
    ),
    (
        "unison",
        Patch { pitches: &[57.0], gate_samples: 75_000, cutoff_hz: 8000.0, detune_cents: 10.0, ..SAW },
    ),
];
