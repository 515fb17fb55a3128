//! Sounds and assertions for the unit tests.

use super::descriptors::SAMPLE_RATE;
use super::edits::apply_edits;
use super::patch::PatchEstimate;
use super::spectrum_fit::{FilterShape, Waveform};
use super::{Edit, EditKind, Sound};
use crate::dsp::db_to_gain;
use std::f32::consts::TAU;

pub const FUNDAMENTAL_HZ: f32 = 220.0;
pub const CUTOFF_HZ: f32 = 1600.0;

/// 0.7 s of a sawtooth through a two-pole low-pass filter.
pub fn generate_saw() -> Sound {
    generate_note(Waveform::Saw, FilterShape::BUTTERWORTH)
}

/// 0.7 s of `waveform` through a low-pass filter at `CUTOFF_HZ`.
pub fn generate_note(waveform: Waveform, filter_shape: FilterShape) -> Sound {
    let amplitudes = Vec::from_iter((1..40u8).map(f32::from).map(|number| {
        (
            number,
            0.2 * db_to_gain(
                waveform.get_level_db(number)
                    + filter_shape.compute_gain_db(number * FUNDAMENTAL_HZ / CUTOFF_HZ),
            ),
        )
    }));
    let generate_sample = |index: u16| {
        let angle = TAU * (f32::from(index) * FUNDAMENTAL_HZ / SAMPLE_RATE).fract();
        amplitudes.iter().map(|(number, amplitude)| amplitude * (number * angle).sin()).sum()
    };
    Sound::new(&Vec::from_iter((0..15_400).map(generate_sample).chain([0.0; 1000])))
}

pub fn estimate_patch(sound: &Sound) -> PatchEstimate {
    PatchEstimate::new(&sound.analyze_note(sound.select_typical_note().unwrap()))
}

/// Applies one edit, and segments the result anew as a new recording would be.
pub fn edit_sound(sound: &Sound, kind: EditKind, amount: f32) -> Sound {
    Sound::new(&apply_edits(sound, &estimate_patch(sound), &[Edit { kind, amount }]).samples)
}

#[track_caller]
pub fn assert_close(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual}, expected {expected}");
}
