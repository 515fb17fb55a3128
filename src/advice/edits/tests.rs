//! Each edit changes what its control would change, as measured by the descriptors and the patch estimate.

use super::EditKind::*;
use super::*;
use crate::advice::descriptors::SAMPLE_RATE;
use crate::advice::spectrum_fit::{FilterShape, Waveform};
use crate::advice::test_sounds::*;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use std::f32::consts::TAU;

#[test]
fn filter_edits_move_the_estimated_filter() {
    let saw = generate_saw();
    let (patch, estimate) =
        (estimate_patch(&saw), |kind, amount| estimate_patch(&edit_sound(&saw, kind, amount)));
    assert_eq!(
        (patch.waveform, patch.cutoff_hz.round(), patch.has_resonances),
        (Waveform::Saw, CUTOFF_HZ, false)
    );
    assert_close(estimate(OpenFilter, 3200.0).cutoff_hz, 3200.0, 700.0);
    assert_close(estimate(CloseFilter, 800.0).cutoff_hz, 800.0, 100.0);
    assert_close(estimate(HighPass, 600.0).high_pass_ratio, 2.7, 0.1);
    assert!(estimate(FilterSwell, 120.0).onset_brightness_octaves < -0.4);
    assert!(estimate(FilterDecay, 300.0).onset_brightness_octaves > 0.4);
    assert!(estimate(AddFormants, 750.0).has_resonances && estimate(AddBody, 290.0).has_resonances);
}

#[test]
fn a_slow_beat_of_the_strongest_harmonic_is_not_a_decay() {
    const DETUNE_HZ: f32 = 0.65;
    let generate_sample = |index: u16| {
        let seconds = f32::from(index) / SAMPLE_RATE;
        let generate_harmonic = |number: f32| {
            let beat = (0.5 * TAU * number * DETUNE_HZ * seconds).cos();
            let amplitude = if number == 1.0 { 0.5 } else { 0.02 };
            amplitude * beat * (TAU * (number * FUNDAMENTAL_HZ * seconds).fract()).sin()
        };
        (1..12u8).map(f32::from).map(generate_harmonic).sum()
    };
    let sound = Sound::new(&Vec::from_iter((0..15_400).map(generate_sample).chain([0.0; 1000])));
    let tracks = sound.analyze_note(sound.select_typical_note().unwrap());
    let slopes =
        [tracks.compute_slope(|frame| frame.level_db), PatchEstimate::new(&tracks).level_slope_db_per_second];
    assert!(slopes[0] < -8.0 && slopes[1] > 0.6 * slopes[0], "{slopes:?}");
}

#[test]
fn a_ladder_filter_is_told_from_a_two_pole_filter() {
    let patch = estimate_patch(&generate_note(Waveform::Saw, FilterShape::LADDER));
    assert_eq!((patch.waveform, patch.filter_shape), (Waveform::Saw, FilterShape::LADDER));
    assert_close(patch.cutoff_hz, CUTOFF_HZ, 100.0);
}

#[test]
fn a_second_high_pass_replaces_the_first() {
    let twice = edit_sound(&edit_sound(&generate_saw(), HighPass, 400.0), HighPass, 880.0);
    let patch = estimate_patch(&twice);
    assert_eq!((patch.high_pass_ratio, patch.has_resonances), (4.0, false));
}

#[test]
fn a_transposition_leaves_the_high_pass_in_place() {
    let thin = edit_sound(&generate_saw(), HighPass, 880.0);
    assert_eq!(estimate_patch(&edit_sound(&thin, TransposeUp, 12.0)).high_pass_ratio, 1.8);
}

#[test]
fn a_deeper_vibrato_has_the_advised_depth() {
    for semitones in [-12.0f32, 0.0, 12.0] {
        let shallow = edit_sound(&edit_sound(&generate_saw(), TransposeUp, semitones), AddVibrato, 20.0);
        assert_close(estimate_patch(&edit_sound(&shallow, AddVibrato, 40.0)).vibrato_cents, 40.0, 4.0);
    }
}

#[test]
fn noise_is_not_a_modulation() {
    let square = edit_sound(&generate_saw(), OddHarmonics, 0.0);
    assert!(!estimate_patch(&edit_sound(&square, AddNoise, -20.0)).has_beating());
}

#[test]
fn a_filter_envelope_can_be_removed() {
    let plucked = edit_sound(&generate_saw(), FilterDecay, 300.0);
    assert_close(
        estimate_patch(&edit_sound(&plucked, RemoveFilterEnvelope, 0.0)).onset_brightness_octaves,
        0.0,
        0.1,
    );
}

#[test]
fn a_beat_that_starts_at_its_trough_is_not_a_slow_attack() {
    let generate_sample = |index: u16| {
        let seconds = f32::from(index) / SAMPLE_RATE;
        let generate_harmonic = |number: f32| {
            let beat = (0.5 * TAU * number * 1.2 * seconds).sin();
            0.3 / number * beat * (TAU * (number * FUNDAMENTAL_HZ * seconds).fract()).sin()
        };
        (1..12u8).map(f32::from).map(generate_harmonic).sum()
    };
    let sound = Sound::new(&Vec::from_iter((0..15_400).map(generate_sample).chain([0.0; 1000])));
    let tracks = sound.analyze_note(sound.select_typical_note().unwrap());
    let attacks_ms = [tracks.compute_attack_ms(), PatchEstimate::new(&tracks).attack_ms];
    assert!(attacks_ms[0] > 60.0 && attacks_ms[1] < 60.0, "{attacks_ms:?}");
}

#[test]
fn envelope_edits_undo_each_other() {
    let saw = generate_saw();
    let (slow, decaying) = (edit_sound(&saw, SlowAttack, 200.0), edit_sound(&saw, AddDecay, 1000.0));
    // The attack is measured from 10% to 80%.
    assert_close(estimate_patch(&slow).attack_ms, 140.0, 20.0);
    assert!(estimate_patch(&edit_sound(&slow, FastAttack, 2.0)).attack_ms < 15.0);
    assert_close(estimate_patch(&decaying).level_slope_db_per_second, -20.0, 1.5);
    assert_close(
        estimate_patch(&edit_sound(&decaying, AddSustain, 90.0)).level_slope_db_per_second,
        0.0,
        1.5,
    );
    assert_close(estimate_patch(&edit_sound(&saw, AddNoise, -10.0)).noise_db, -21.0, 3.0);
}

#[test]
fn pitch_edits_keep_the_duration() {
    let saw = generate_saw();
    for (kind, expected_pitch) in [(TransposeUp, 69.0), (TransposeDown, 45.0)] {
        let patch = estimate_patch(&edit_sound(&saw, kind, 12.0));
        assert_close(patch.pitch.unwrap(), expected_pitch, 0.1);
        assert_close(patch.seconds, 0.72, 0.05);
        assert!(patch.noise_db < -30.0, "{patch:?}");
    }
    let vibrato = edit_sound(&saw, AddVibrato, 30.0);
    assert_close(estimate_patch(&vibrato).vibrato_cents, 30.0, 3.0);
    assert!(estimate_patch(&edit_sound(&vibrato, RemoveModulation, 0.0)).vibrato_cents < 2.0);
    assert!(estimate_patch(&edit_sound(&saw, PitchScoop, 80.0)).onset_pitch_cents < -25.0);
    assert!(estimate_patch(&edit_sound(&saw, AddDetune, 12.0)).beating_db > 1.0);
}

#[test]
fn oscillator_edits_switch_between_saw_and_square() {
    let square = edit_sound(&generate_saw(), OddHarmonics, 0.0);
    assert_eq!(estimate_patch(&square).waveform, Waveform::Pulse { duty_cycle: 0.5 });
    assert_eq!(estimate_patch(&edit_sound(&square, EvenHarmonics, 0.0)).waveform, Waveform::Saw);
    let pulse = generate_note(Waveform::Pulse { duty_cycle: 0.2 }, FilterShape::BUTTERWORTH);
    assert_eq!(estimate_patch(&edit_sound(&pulse, EvenHarmonics, 0.0)).waveform, Waveform::Saw);
}

#[test]
fn a_filtered_square_is_not_told_to_become_one() {
    let square = generate_note(Waveform::Pulse { duty_cycle: 0.5 }, FilterShape::LADDER);
    let dark = edit_sound(&square, CloseFilter, 700.0);
    for sound in [edit_sound(&dark, HighPass, 300.0), edit_sound(&square, AddBody, 290.0), dark] {
        assert!(
            list_candidates(&estimate_patch(&sound)).iter().all(|candidate| candidate.kind != OddHarmonics)
        );
    }
}

#[test]
fn a_trait_that_the_sound_has_is_a_repeat() {
    let saw = generate_saw();
    let is_new = |sound: &Sound, kind| {
        list_candidates(&estimate_patch(sound))
            .iter()
            .any(|candidate| candidate.kind == kind && !candidate.is_repeat)
    };
    let candidates = list_candidates(&estimate_patch(&saw));
    for kind in [
        OddHarmonics,
        AddOctave,
        AddDetune,
        AddVibrato,
        PitchScoop,
        AddNoise,
        FilterSwell,
        FilterDecay,
        HighPass,
        AddBody,
        AddFormants,
        SlowAttack,
        AddDecay,
    ] {
        let edit = candidates.iter().find(|candidate| candidate.kind == kind).unwrap().get_default_edit();
        assert!(is_new(&saw, kind) && !is_new(&edit_sound(&saw, kind, edit.amount), kind), "{kind:?}");
    }
}

proptest! {
    #![proptest_config(Config { cases: 8, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]
    #[test]
    fn every_candidate_keeps_any_sound_finite_and_of_its_length(
        segments in prop::collection::vec((1100usize..3000, 0.001f32..2.0, 0f32..3.0), 1..4),
    ) {
        let generate_segment = |&(length, amplitude, angle): &(usize, f32, f32)| {
            (0..length).map(move |index| amplitude * (index as f32 * angle).cos())
        };
        let sound = Sound::new(&Vec::from_iter(segments.iter().flat_map(generate_segment)));
        let patch = estimate_patch(&sound);
        for candidate in list_candidates(&patch) {
            let edited = apply_edits(&sound, &patch, &[candidate.get_default_edit()]).samples;
            prop_assert_eq!(edited.len(), sound.samples.len());
            prop_assert!(edited.iter().all(|sample| sample.is_finite()), "{:?}", candidate.kind);
        }
    }
}
