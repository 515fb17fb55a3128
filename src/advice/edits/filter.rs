//! Edits of the filters: cutoff, envelope and fixed resonances.

use super::CONTROL_BLOCK_SECONDS;
use super::state_variable::{BUTTERWORTH_Q, StateVariableFilter, prewarp};
use crate::advice::Sound;
use crate::advice::patch::PatchEstimate;
use crate::dsp::db_to_gain;

/// Opening a filter amplifies what it had attenuated, noise included, by at most this much.
const MAX_BOOST_DB: f32 = 36.0;
/// A filter envelope moves the cutoff by this many octaves.
const SWELL_OCTAVES: f32 = 2.5;
const DECAY_OCTAVES: f32 = 2.5;
/// A decaying filter envelope ends at no more than this multiple of the fundamental.
const DECAY_END_RATIO: f32 = 5.0;

/// The frequencies of a body's resonances, relative to the lowest.
pub const BODY_RATIOS: [f32; 3] = [1.0, 3.5, 9.0];
pub const BODY_GAIN_DB: f32 = 10.0;
const BODY_Q: f32 = 3.0;

pub struct Vowel {
    pub name: &'static str,
    pub formants_hz: [f32; 3],
}

pub const VOWELS: [Vowel; 3] = [
    Vowel { name: "ah", formants_hz: [750.0, 1200.0, 2800.0] },
    Vowel { name: "oh", formants_hz: [450.0, 800.0, 2800.0] },
    Vowel { name: "eh", formants_hz: [550.0, 1800.0, 2600.0] },
];
const FORMANT_GAINS: [f32; 3] = [1.0, 0.7, 0.45];
const FORMANT_QUALITIES: [f32; 3] = [6.0, 8.0, 10.0];
/// The share of the unfiltered signal that passes a formant filter.
const FORMANT_DRY_GAIN: f32 = 0.03;

pub fn find_vowel(first_formant_hz: f32) -> &'static Vowel {
    VOWELS.iter().find(|vowel| vowel.formants_hz[0] == first_formant_hz).unwrap_or(&VOWELS[0])
}

/// The patch's low-pass filter, as a cascade.
pub fn create_low_pass_sections(patch: &PatchEstimate, sample_rate: f32) -> Vec<StateVariableFilter> {
    let create_section =
        |_| StateVariableFilter::new(patch.cutoff_hz, patch.filter_shape.quality, sample_rate);
    (0..patch.filter_shape.section_count).map(create_section).collect()
}

/// Replaces the patch's low-pass filter by one whose cutoff is `get_cutoff_hz(seconds since the note's start)`.
/// The old filter's inverse times the new filter is a mix of the new filter's three outputs.
fn move_cutoff(sound: &mut Sound, patch: &PatchEstimate, get_cutoff_hz: impl Fn(f32) -> f32) {
    let (sample_rate, block_length) = (sound.sample_rate, sound.count_samples(CONTROL_BLOCK_SECONDS));
    let max_cutoff_hz =
        patch.cutoff_hz * db_to_gain(MAX_BOOST_DB / f32::from(2 * patch.filter_shape.section_count));
    let mut sections = create_low_pass_sections(patch, sample_rate);
    let old_frequency = prewarp(patch.cutoff_hz, sample_rate);
    for region in sound.get_regions() {
        for (index, block) in sound.samples[region.samples].chunks_mut(block_length).enumerate() {
            let cutoff_hz = get_cutoff_hz((index * block_length) as f32 / sample_rate).min(max_cutoff_hz);
            // Prewarping exaggerates a rise near the Nyquist frequency.
            let ratio =
                (prewarp(cutoff_hz, sample_rate) / old_frequency).min((cutoff_hz / patch.cutoff_hz).max(1.0));
            for section in &mut sections {
                section.set_cutoff(cutoff_hz);
                for sample in block.iter_mut() {
                    let outputs = section.process(*sample);
                    *sample = outputs.low + ratio * (outputs.band + ratio * outputs.high);
                }
            }
        }
    }
}

pub fn set_cutoff(sound: &mut Sound, patch: &mut PatchEstimate, cutoff_hz: f32) {
    move_cutoff(sound, patch, |_| cutoff_hz);
    patch.cutoff_hz = cutoff_hz;
}

/// Opens the filter to its present cutoff over `rise_seconds`.
pub fn add_swell(sound: &mut Sound, patch: &PatchEstimate, rise_seconds: f32) {
    let start_hz = (patch.cutoff_hz / SWELL_OCTAVES.exp2()).min(2.0 * patch.fundamental_hz);
    let ratio = patch.cutoff_hz / start_hz;
    move_cutoff(sound, patch, |seconds| start_hz * ratio.powf((seconds / rise_seconds).min(1.0)));
}

/// Returns the cutoff at which [`add_decay`] ends.
pub fn get_decay_end_hz(patch: &PatchEstimate) -> f32 {
    (0.7 * patch.cutoff_hz).min(DECAY_END_RATIO * patch.fundamental_hz)
}

/// Starts bright, and closes the filter exponentially: by 90% of the way after `decay_seconds`.
pub fn add_decay(sound: &mut Sound, patch: &PatchEstimate, decay_seconds: f32) {
    let end_hz = get_decay_end_hz(patch);
    let ratio = DECAY_OCTAVES.exp2().max(patch.cutoff_hz / end_hz);
    move_cutoff(sound, patch, |seconds| end_hz * ratio.powf(0.1f32.powf(seconds / decay_seconds)));
}

/// Replaces the patch's high-pass filter, if any, by one at `cutoff_hz`. See [`move_cutoff`] for the method.
pub fn set_high_pass(sound: &mut Sound, patch: &mut PatchEstimate, cutoff_hz: f32) {
    let mut filter = StateVariableFilter::new(cutoff_hz, BUTTERWORTH_Q, sound.sample_rate);
    let ratio = patch.high_pass_ratio * patch.fundamental_hz / cutoff_hz;
    for sample in &mut sound.samples {
        let outputs = filter.process(*sample);
        *sample = outputs.high + ratio * (outputs.band + ratio * outputs.low);
    }
    patch.high_pass_ratio = cutoff_hz / patch.fundamental_hz;
}

pub fn add_body(sound: &mut Sound, lowest_hz: f32) {
    let boost = db_to_gain(BODY_GAIN_DB) - 1.0;
    for ratio in BODY_RATIOS {
        let mut filter = StateVariableFilter::new(ratio * lowest_hz, BODY_Q, sound.sample_rate);
        sound.samples.iter_mut().for_each(|sample| *sample += boost * filter.process(*sample).band);
    }
}

pub fn add_formants(sound: &mut Sound, first_formant_hz: f32) {
    let formants_hz = find_vowel(first_formant_hz).formants_hz;
    let mut filters: [_; 3] = std::array::from_fn(|index| {
        StateVariableFilter::new(formants_hz[index], FORMANT_QUALITIES[index], sound.sample_rate)
    });
    for sample in &mut sound.samples {
        let formants =
            filters.iter_mut().zip(FORMANT_GAINS).map(|(filter, gain)| gain * filter.process(*sample).band);
        *sample = formants.sum::<f32>() + FORMANT_DRY_GAIN * *sample;
    }
}
