//! Edits of the amplitude envelope, and noise that follows it.

use super::CONTROL_BLOCK_SECONDS;
use super::filter::create_low_pass_sections;
use crate::advice::Sound;
use crate::advice::patch::PatchEstimate;
use crate::dsp::{db_to_gain, dot};

/// The envelope is the RMS level over this many control blocks, about one period of the lowest notes.
const ENVELOPE_BLOCKS: usize = 24;
/// Undoing an attack or a decay amplifies by at most this factor.
const MAX_GAIN: f32 = 40.0;
/// The attack is searched in this first part of a note.
const MAX_ATTACK_SECONDS: f32 = 0.8;
/// The fall that the amount of a decay refers to.
pub const DECAY_RANGE_DB: f32 = 20.0;

/// The RMS level of one note in each control block.
pub struct Envelope {
    pub levels: Vec<f32>,
    pub peak: f32,
    /// The first block that reaches 85% of the peak.
    attack_end: usize,
}

impl Envelope {
    pub fn new(samples: &[f32], block_length: usize) -> Self {
        let powers =
            Vec::from_iter(samples.chunks(block_length).map(|block| dot(block, block) / block.len() as f32));
        let compute_level = |index: usize| {
            let window = &powers
                [index.saturating_sub(ENVELOPE_BLOCKS / 2)..powers.len().min(index + ENVELOPE_BLOCKS / 2)];
            (window.iter().sum::<f32>() / window.len() as f32).sqrt().max(1e-12)
        };
        let levels: Vec<f32> = (0..powers.len()).map(compute_level).collect();
        let attack_blocks = crate::dsp::truncate_to_usize(MAX_ATTACK_SECONDS / CONTROL_BLOCK_SECONDS);
        let peak = levels.iter().take(attack_blocks).copied().fold(0.0, f32::max);
        let attack_end = levels.iter().position(|&level| level >= 0.85 * peak).unwrap_or(0);
        Self { levels, peak, attack_end }
    }
}

/// Multiplies each note by `get_gain(envelope, block index, seconds since the note's start)`, interpolated
/// within each block.
fn apply_gain(sound: &mut Sound, get_gain: impl Fn(&Envelope, usize, f32) -> f32) {
    let block_length = sound.count_samples(CONTROL_BLOCK_SECONDS);
    let (block_seconds, mut gain) = (block_length as f32 / sound.sample_rate, 0.0);
    for region in sound.get_regions() {
        let samples = &mut sound.samples[region.samples];
        let envelope = Envelope::new(samples, block_length);
        for (index, block) in samples.chunks_mut(block_length).enumerate() {
            let step = (get_gain(&envelope, index, index as f32 * block_seconds) - gain) / block.len() as f32;
            for sample in block {
                gain += step;
                *sample *= gain;
            }
        }
    }
}

pub fn slow_attack(sound: &mut Sound, attack_seconds: f32) {
    apply_gain(sound, |envelope, index, seconds| {
        (seconds / attack_seconds * envelope.peak / envelope.levels[index]).min(1.0)
    });
}

pub fn shorten_attack(sound: &mut Sound, attack_seconds: f32) {
    apply_gain(sound, |envelope, index, seconds| {
        let level = envelope.levels[index.min(envelope.attack_end)];
        (envelope.levels[envelope.attack_end] / level).min(MAX_GAIN) * (seconds / attack_seconds).min(1.0)
    });
}

pub fn add_decay(sound: &mut Sound, patch: &PatchEstimate, decay_seconds: f32) {
    let added_db_per_second =
        (DECAY_RANGE_DB / decay_seconds + patch.level_slope_db_per_second.min(0.0)).max(0.0);
    apply_gain(sound, |envelope, index, _| {
        db_to_gain(
            -added_db_per_second * index.saturating_sub(envelope.attack_end) as f32 * CONTROL_BLOCK_SECONDS,
        )
    });
}

/// Undoes the decay up to `sustain_level` times the peak. The release, which is steeper, remains.
pub fn add_sustain(sound: &mut Sound, patch: &PatchEstimate, sustain_level: f32) {
    let db_per_second = -1.3 * patch.level_slope_db_per_second.min(0.0);
    apply_gain(sound, |envelope, index, seconds| {
        let gain =
            (sustain_level * envelope.peak / envelope.levels[index]).min(db_to_gain(db_per_second * seconds));
        if index > envelope.attack_end { gain.clamp(1.0, MAX_GAIN) } else { 1.0 }
    });
}

/// Mixes in white noise at `level_db` relative to the oscillator, through the patch's filter and envelope.
pub fn add_noise(sound: &mut Sound, patch: &PatchEstimate, level_db: f32) {
    let block_length = sound.count_samples(CONTROL_BLOCK_SECONDS);
    let envelope = Envelope::new(&sound.samples, block_length);
    let mut sections = create_low_pass_sections(patch, sound.sample_rate);
    // With resonances, the fitted filters are not those of the patch.
    let filter_gain_db = if patch.has_resonances { 0.0 } else { patch.compute_filter_gain_db() };
    // Uniform noise of unit power over the band of a 44.1 kHz synthesizer.
    let gain = db_to_gain(level_db - filter_gain_db) * (3.0 * sound.sample_rate / 44_100.0).sqrt();
    // A fixed seed makes the advice reproducible.
    let mut state = 1u32;
    for (block, level) in sound.samples.chunks_mut(block_length).zip(envelope.levels) {
        for sample in block.iter_mut().filter(|sample| **sample != 0.0) {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            let noise = state.cast_signed() as f32 / i32::MAX as f32;
            *sample +=
                gain * level * sections.iter_mut().fold(noise, |input, section| section.process(input).low);
        }
    }
}
