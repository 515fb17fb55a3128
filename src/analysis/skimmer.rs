//! Selects the steps of a long file that the network analyses, when only the summary is needed.
//!
//! A track is analysed completely until its scores are clear. From then on each analysed segment also
//! represents the audio after it, until that has a new or louder event, or for [`MAX_SKIPPED_STEPS`].

use super::context::ContextTracker;
use super::level_bins::{SPILL_DB, TrackScores};
use crate::dsp::db_to_gain;
use crate::taxonomy::Group;

/// No step is skipped before this many (15 s) have been analysed.
const MIN_ANALYSED_STEPS: u32 = 160;
/// The minimum length of an analysed segment: 1.5 s.
const SEGMENT_STEPS: u32 = 16;
const MAX_SKIPPED_STEPS: u32 = 48;
/// A step with this many times (4 dB) the power of any in the last segment is a louder event.
const EVENT_POWER_RATIO: f32 = 2.5;
/// This many steps (0.6 s) under this share (-18 dB) of the last segment's peak power are a rest.
const MIN_REST_STEPS: u32 = 6;
const REST_POWER_RATIO: f32 = 0.016;
/// Steps are skipped only while the track's top family and top group have these scores.
const MIN_FAMILY_SCORE: f32 = 0.75;
const MIN_GROUP_SCORE: f32 = 0.7;
/// They also need this many blocks (5 s) that are not spill, and a segment at most this far over the track's level.
const MIN_TRACK_BLOCKS: u64 = 27;
const MAX_EXCESS_DB: f32 = 6.0;

struct SkippedRun {
    step_count: u32,
    /// A step over this power ends the run.
    event_power: f32,
    /// A step under this power is spill.
    spill_power: f32,
    /// A step under this power is part of a rest, and the number of those in a row.
    rest_power: f32,
    rest_step_count: u32,
}

#[derive(Default)]
pub(super) struct Skimmer {
    analysed_step_count: u32,
    /// The number of steps analysed since the last decision on skipping.
    segment_step_count: u32,
    skipped_run: Option<SkippedRun>,
}

impl Skimmer {
    pub fn is_skipping(&self) -> bool {
        self.skipped_run.is_some()
    }

    /// Takes the next step that is not silence, and returns whether it is skipped.
    pub fn update(&mut self, power: f32, starts_sound: bool) -> bool {
        if let Some(run) = &mut self.skipped_run {
            run.step_count += 1;
            run.rest_step_count = if power < run.rest_power { run.rest_step_count + 1 } else { 0 };
            // What follows silence or a rest is a new event, even if it is no louder than the last.
            if starts_sound {
                run.event_power = run.spill_power;
            } else if run.rest_step_count == MIN_REST_STEPS {
                run.event_power = run.event_power.min(run.rest_power.max(run.spill_power));
            }
            if power <= run.event_power && run.step_count <= MAX_SKIPPED_STEPS {
                return true;
            }
            self.skipped_run = None;
        }
        self.analysed_step_count = self.analysed_step_count.saturating_add(1);
        self.segment_step_count += 1;
        false
    }

    /// Whether enough has been analysed for [`Skimmer::end_segment`].
    pub fn is_segment_complete(&self) -> bool {
        self.analysed_step_count >= MIN_ANALYSED_STEPS && self.segment_step_count >= SEGMENT_STEPS
    }

    /// Starts skipping if `track` is clear, and the segment's last `context` is part of that evidence.
    pub fn end_segment(&mut self, track: &TrackScores, context: &ContextTracker) {
        self.segment_step_count = 0;
        let TrackScores { sums, level_db: Some(level_db), .. } = track else { return };
        // All earlier audio may turn out to be spill, and then the evidence starts with this segment.
        if context.get_level_db() > *level_db as f32 + MAX_EXCESS_DB || track.block_count < MIN_TRACK_BLOCKS {
            return;
        }
        let peak_power = context.get_peak_power();
        let has_score = |sums_by_class: &[f32], min_score: f32| {
            sums_by_class.iter().any(|&sum| sum > min_score * sums.weight)
        };
        // In a mix, any few seconds may add a group to the presence.
        let is_mix = sums.get_top_group() == Some(Group::Reference);
        if has_score(&sums.family, MIN_FAMILY_SCORE) && has_score(&sums.group, MIN_GROUP_SCORE) && !is_mix {
            let spill_power = db_to_gain((level_db - SPILL_DB) as f32).powi(2);
            let event_power = (EVENT_POWER_RATIO * peak_power).max(spill_power);
            let rest_power = REST_POWER_RATIO * peak_power;
            self.skipped_run =
                Some(SkippedRun { step_count: 0, event_power, spill_power, rest_power, rest_step_count: 0 });
        }
    }
}
