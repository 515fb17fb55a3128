//! Mixes a scene down to the audio of one example, and measures each track's power in each block.

use super::label::SourceLabel;
use super::scene::{Scene, Track};
use super::stems::{STEM_SAMPLES, StemFactory};
use super::targets::{self, BlockTargets, SourcePower};
use crate::render::{db_to_gain, dsp, effects, rng::Rng, seconds_to_samples};
use std::rc::Rc;
use timbrel::frontend::{HOP_SAMPLES, STEP_SAMPLES};

/// The audio between two outputs of the network.
pub const BLOCK_SAMPLES: usize = 2 * STEP_SAMPLES;
/// 3 s.
pub const EXAMPLE_BLOCKS: usize = 16;
pub const EXAMPLE_SAMPLES: usize = EXAMPLE_BLOCKS * BLOCK_SAMPLES;
/// The length of the fade at each edit.
const FADE_SAMPLES: usize = 128;

pub struct Example {
    pub audio: Vec<f32>,
    pub targets: Vec<BlockTargets>,
    /// The label of the source that dominates the whole example, if one does.
    pub solo_label: Option<SourceLabel>,
}

/// None if the example would be nearly silent.
pub fn mix_example(rng: &mut Rng, factory: &StemFactory, mut scene: Scene) -> Option<Example> {
    let is_mix = scene.iter().filter(|track| track.level_db > -12.0).count() > 2;
    // An example starts at an onset, which can fall anywhere in a step, or in the middle of a sound.
    let is_brief = dsp::compute_rms(&scene.first()?.stem.audio[STEM_SAMPLES / 2..]) < 0.3;
    let (offset, delay) = if rng.random_bool(if is_brief { 0.85 } else { 0.25 }) {
        (0, rng.random_index(STEP_SAMPLES) * rng.random_index(2))
    } else {
        (rng.random_index(STEM_SAMPLES - EXAMPLE_SAMPLES), 0)
    };
    if rng.random_bool(0.45) {
        let noise = factory.sampler.render_noise(rng, STEM_SAMPLES, 0.1)?;
        let highest_db = if rng.random_bool(0.04) { -6.0 } else { -27.0 };
        scene.push(Track::new(Rc::new(noise), rng.uniform(highest_db - 35.0, highest_db)));
    }
    // Some clips end early, in digital silence.
    let end = if rng.random_bool(0.1) {
        EXAMPLE_SAMPLES - rng.random_index(EXAMPLE_SAMPLES - seconds_to_samples(0.25))
    } else {
        EXAMPLE_SAMPLES
    };
    let (mut audio, mut sources) = (vec![0.0; EXAMPLE_SAMPLES], Vec::new());
    for track in &scene {
        let mut samples = vec![0.0; EXAMPLE_SAMPLES];
        dsp::add_scaled(&mut samples, delay, &track.stem.audio[offset..], db_to_gain(track.level_db));
        mute_outside(&mut samples, track.active_range.start, track.active_range.end);
        samples[end..].fill(0.0);
        dsp::add_scaled(&mut audio, 0, &samples, 1.0);
        sources.push(SourcePower {
            label: &track.stem.label,
            salience: track.salience,
            block_powers: measure_block_powers(&samples),
        });
    }
    if is_mix {
        apply_bus_processing(rng, factory, &mut audio[..end]);
    }
    let is_usable = dsp::compute_rms(&audio) > 0.03 && audio.iter().all(|sample| sample.is_finite());
    is_usable.then(|| {
        dsp::normalize_rms(&mut audio, 0.1);
        Example {
            audio,
            targets: targets::compute_targets(&sources),
            solo_label: targets::find_solo(&sources).cloned(),
        }
    })
}

fn mute_outside(samples: &mut [f32], start: usize, end: usize) {
    if let Some((kept, muted)) = samples.split_at_mut_checked(end) {
        muted.fill(0.0);
        dsp::fade_out(kept, FADE_SAMPLES);
    }
    if start > 0 {
        for (index, sample) in samples.iter_mut().take(start + FADE_SAMPLES).enumerate() {
            *sample *= index.saturating_sub(start) as f32 / FADE_SAMPLES as f32;
        }
    }
}

/// The mean square of what each block's frames cover: their centres lag the newest sample by one hop.
fn measure_block_powers(samples: &[f32]) -> Vec<f32> {
    let measure_block = |block: usize| {
        let range =
            (block * BLOCK_SAMPLES).saturating_sub(HOP_SAMPLES)..(block + 1) * BLOCK_SAMPLES - HOP_SAMPLES;
        dsp::compute_rms(&samples[range]).powi(2)
    };
    (0..EXAMPLE_BLOCKS).map(measure_block).collect()
}

/// A room, an equaliser, compression and limiting change all tracks alike, so the labels hold.
fn apply_bus_processing(rng: &mut Rng, factory: &StemFactory, audio: &mut [f32]) {
    if rng.random_bool(0.45) {
        let wet = db_to_gain(rng.uniform(-22.0, -3.0));
        factory.rooms.apply(rng, audio, 1.0, wet, true);
    }
    if rng.random_bool(0.35) {
        effects::compress(rng, audio);
    }
    if rng.random_bool(0.15) {
        let drive = rng.log_uniform(0.1, 0.4);
        effects::saturate(rng, audio, drive);
    }
}
