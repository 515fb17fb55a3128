//! Detects blocks that resemble recent ones of a clear solo, on which the network need not run.

use crate::dsp::sum_pairs;
use crate::frontend::{BAND_COUNT, Frame, STEP_FRAMES};
use crate::model::BLOCK_FRAMES;
use crate::taxonomy::Family;
use std::collections::VecDeque;

/// The number of mel bands in each band of an [`Envelope`].
const MERGED_BAND_COUNT: usize = 4;
const ENVELOPE_BAND_COUNT: usize = BAND_COUNT / MERGED_BAND_COUNT;
/// The number of analysed steps that are kept for comparison.
const HISTORY_STEPS: usize = 64;
/// This many of the last eight analysed blocks must be clear. Repeating the few clear results of a doubtful
/// track would make its verdict too confident.
const MIN_CLEAR_BLOCKS: u32 = 6;
/// This bounds the delay of a change that leaves the envelope as it was.
const MAX_SKIPPED_BLOCKS: usize = 3;
/// The RMS difference under which two envelopes are alike. One unit of [`Frame::log`] is 40 dB.
const MAX_DISTANCE: f32 = 5.0 / 40.0;

/// The mean of [`Frame::log`] over a step, in broad bands.
type Envelope = [f32; ENVELOPE_BAND_COUNT];

#[derive(Default)]
pub(super) struct SteadyDetector {
    /// The family of the latest clear solo, and a bit for each of the last analysed blocks (the latest
    /// lowest), which is set if it was one of that family.
    family: Option<Family>,
    clear_block_bits: u8,
    /// The last clear steps since `family` changed, the latest first.
    history: VecDeque<Envelope>,
    /// The number of blocks skipped since the last analysed one.
    skipped_block_count: usize,
}

impl SteadyDetector {
    /// Takes the next block, and returns whether the network's latest result also stands for it.
    pub fn try_skip(&mut self, frames: &[Frame; BLOCK_FRAMES]) -> bool {
        let is_skipped = self.clear_block_bits & 1 == 1
            && self.clear_block_bits.count_ones() >= MIN_CLEAR_BLOCKS
            && self.skipped_block_count < MAX_SKIPPED_BLOCKS
            && compute_envelopes(frames).all(|envelope| has_match(&self.history, &envelope));
        self.skipped_block_count = if is_skipped { self.skipped_block_count + 1 } else { 0 };
        is_skipped
    }

    /// Takes an analysed block, and its family if it is a clear solo.
    pub fn add_block(&mut self, frames: &[Frame; BLOCK_FRAMES], family: Option<Family>) {
        self.clear_block_bits <<= 1;
        if family.is_none() {
            return;
        }
        if std::mem::replace(&mut self.family, family) != family {
            self.clear_block_bits = 0;
            self.history.clear();
        }
        self.clear_block_bits |= 1;
        for envelope in compute_envelopes(frames) {
            self.history.truncate(HISTORY_STEPS - 1);
            self.history.push_front(envelope);
        }
    }
}

fn compute_envelopes(frames: &[Frame; BLOCK_FRAMES]) -> impl Iterator<Item = Envelope> {
    frames.as_chunks::<STEP_FRAMES>().0.iter().map(|step_frames| {
        let mut sums = [0.0; BAND_COUNT];
        for frame in step_frames {
            sums.iter_mut().zip(&frame.log).for_each(|(sum, value)| *sum += value);
        }
        let merged_bands = sums.as_chunks::<MERGED_BAND_COUNT>().0;
        std::array::from_fn(|index| {
            merged_bands[index].iter().sum::<f32>() / (STEP_FRAMES * MERGED_BAND_COUNT) as f32
        })
    })
}

fn has_match(history: &VecDeque<Envelope>, envelope: &Envelope) -> bool {
    let max_sum = MAX_DISTANCE.powi(2) * ENVELOPE_BAND_COUNT as f32;
    history.iter().any(|other| sum_pairs(envelope, other, |first, second| (first - second).powi(2)) < max_sum)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn make_block(level: f32) -> [Frame; BLOCK_FRAMES] {
        std::array::from_fn(|_| Frame { log: [level; BAND_COUNT], ..Frame::SILENT })
    }

    /// Plays `block_count` equal blocks, and returns how many are skipped.
    fn count_skipped_blocks(
        detector: &mut SteadyDetector,
        family: Option<Family>,
        block_count: usize,
    ) -> usize {
        let is_skipped = |_: &usize| {
            let is_skipped = detector.try_skip(&make_block(0.0));
            if !is_skipped {
                detector.add_block(&make_block(0.0), family);
            }
            is_skipped
        };
        (0..block_count).filter(is_skipped).count()
    }

    #[test]
    fn skips_three_blocks_in_four_of_a_clear_solo() {
        let mut detector = SteadyDetector::default();
        assert_eq!(count_skipped_blocks(&mut detector, Some(Family::Piano), 5), 0);
        assert_eq!(count_skipped_blocks(&mut detector, Some(Family::Piano), 40), 30);
        assert_eq!(count_skipped_blocks(&mut detector, None, 40), 0);
        assert_eq!(count_skipped_blocks(&mut detector, Some(Family::Piano), 6), 0);
    }

    #[test]
    fn a_change_in_the_last_step_ends_skipping_and_a_new_family_clears_the_history() {
        let mut detector = SteadyDetector::default();
        count_skipped_blocks(&mut detector, Some(Family::Piano), 6);
        let mut changed_block = make_block(0.0);
        changed_block[STEP_FRAMES..].clone_from_slice(&make_block(1.2 * MAX_DISTANCE)[STEP_FRAMES..]);
        assert!(!detector.try_skip(&changed_block));
        assert!(detector.try_skip(&make_block(0.8 * MAX_DISTANCE)));
        (0..MIN_CLEAR_BLOCKS).for_each(|_| detector.add_block(&make_block(1.0), Some(Family::Brass)));
        assert!(!detector.try_skip(&make_block(0.0)));
    }
}
