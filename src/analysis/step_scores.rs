//! From the network's logits for one block to probabilities and votes.

use super::accumulator::{CustomVote, ScoreAccumulator, get_instrument_index};
use super::{Engine, StepInference};
use crate::dsp::{argmax, sigmoid, softmax};
use crate::model::CLASS_COUNT;
use crate::taxonomy::{Family, Instrument, PRESENCE_COUNT, Role};
use std::ops::Range;

/// The share of a step's probability that goes to the family and group of a matching taught sound.
const CUSTOM_INSTRUMENT_SHARE: f32 = 0.9;
/// Added to the presence logits in a mix, where they are too low on recordings.
const MIX_PRESENCE_OFFSET: f32 = 0.8;
/// Added in a solo to all but the highest, since a second group is then mostly a confusion with the first.
const SOLO_PRESENCE_OFFSET: f32 = -1.5;
/// The probability of `mixed` from which a block is calibrated as a mix.
const MIN_MIX_SCORE: f32 = 0.4;
/// The probability of no instrument over which a block is noise.
const MIN_NOISE_SCORE: f32 = 0.6;
/// A clear solo has these probabilities of its family, in the context and in the latest audio, and of `mixed`.
const MIN_CLEAR_SCORE: f32 = 0.8;
const MIN_CLEAR_RECENT_SCORE: f32 = 0.6;
const MAX_CLEAR_MIXED_SCORE: f32 = 0.3;
/// It has a group's presence over this range, and none within it, where a gate may be about to change.
const UNCERTAIN_PRESENCE: Range<f32> = 0.2..0.8;

#[derive(Clone)]
pub(super) struct StepScores {
    /// The probabilities over the network's whole context, with a weight of 1.
    pub context: ScoreAccumulator,
    /// The probabilities of the families and of no instrument in the latest audio alone.
    pub recent_family: [f32; CLASS_COUNT],
    /// The probability that each group is audible in the latest audio.
    pub recent_presence: [f32; PRESENCE_COUNT],
}

impl StepScores {
    pub fn new(StepInference { output, point }: &StepInference, engine: &Engine) -> Self {
        let context = ScoreAccumulator {
            weight: 1.0,
            family: softmax(output.family),
            synthetic: sigmoid(output.synthetic),
            mixed: sigmoid(output.mixed),
            presence: calibrate_presence(output.presence, output.mixed),
            group: softmax(output.group),
            role: softmax(output.role),
            ..ScoreAccumulator::default()
        };
        let recent_family = softmax(output.recent_family);
        let recent_presence = calibrate_presence(output.recent_presence, output.mixed);
        let mut scores = Self { context, recent_family, recent_presence };
        if let Some(instrument) = engine.match_custom_instrument(&output.embedding) {
            scores.apply_custom_instrument(instrument);
        }
        let context = &mut scores.context;
        if let Some(family) = context.get_top_family() {
            context.family_votes[family.index()] = 1.0;
            if let Some(found) = engine.registry.identify(point, None, Some(family)) {
                context.distribution_votes[found.index] = 1.0;
                let instrument = engine.registry.distributions[found.index].instrument;
                if let Some(index) = instrument.and_then(get_instrument_index) {
                    context.instrument_votes[index] = f32::from(found.close);
                }
            }
        }
        scores
    }

    fn apply_custom_instrument(&mut self, instrument: Instrument) {
        let move_share = |scores: &mut [f32], index: usize| {
            scores.iter_mut().for_each(|score| *score *= 1.0 - CUSTOM_INSTRUMENT_SHARE);
            scores[index] += CUSTOM_INSTRUMENT_SHARE;
        };
        move_share(&mut self.context.family, instrument.family().index());
        move_share(&mut self.recent_family, instrument.family().index());
        move_share(&mut self.context.group, instrument.group().index());
        if let Some(index) = Role::from(instrument).index() {
            move_share(&mut self.context.role, index);
        }
        for presence in [&mut self.context.presence, &mut self.recent_presence] {
            // Whatever the network finds audible in a taught sound is that sound's group.
            let max_presence = presence.iter().copied().fold(0.0, f32::max);
            presence.iter_mut().for_each(|score| *score *= 1.0 - CUSTOM_INSTRUMENT_SHARE);
            if let Some(score) = presence.get_mut(instrument.group().index()) {
                *score += CUSTOM_INSTRUMENT_SHARE * max_presence;
            }
        }
        self.context.mixed *= 1.0 - CUSTOM_INSTRUMENT_SHARE;
        self.context.custom_vote = Some(CustomVote { instrument, margin: 1.0 });
    }

    /// Whether the context and the latest audio are both clearly no instrument.
    pub fn is_noise(&self) -> bool {
        [&self.context.family, &self.recent_family]
            .iter()
            .all(|&&[.., none_score]| none_score > MIN_NOISE_SCORE)
    }

    /// The family, if the context and the latest audio clearly have it alone.
    pub fn get_clear_solo_family(&self) -> Option<Family> {
        self.context.get_top_family().filter(|family| {
            self.context.family[family.index()] > MIN_CLEAR_SCORE
                && self.recent_family[family.index()] > MIN_CLEAR_RECENT_SCORE
                && self.context.mixed < MAX_CLEAR_MIXED_SCORE
                && self.recent_presence.iter().all(|probability| !UNCERTAIN_PRESENCE.contains(probability))
                && self.recent_presence.iter().any(|&probability| probability >= UNCERTAIN_PRESENCE.end)
        })
    }

    /// The scores to use while the network's context still contains the audio before a change.
    pub fn get_scores_after_change(&self) -> ScoreAccumulator {
        ScoreAccumulator { family: self.recent_family, mixed: 0.0, ..self.context.clone() }
    }

    /// A step that is certain of `family`, and of the group of the same name.
    #[cfg(test)]
    pub fn for_family(family: Option<crate::Family>) -> Self {
        use crate::taxonomy::{FAMILY_COUNT, GROUP_COUNT};
        let mut context = ScoreAccumulator { weight: 1.0, ..ScoreAccumulator::default() };
        context.family[family.map_or(FAMILY_COUNT, crate::Family::index)] = 1.0;
        context.group[family.map_or(GROUP_COUNT, crate::Family::index)] = 1.0;
        if let Some(family) = family {
            context.presence[family.index()] = 1.0;
            context.family_votes[family.index()] = 1.0;
        }
        Self { recent_family: context.family, recent_presence: context.presence, context }
    }
}

/// The probability that each group is audible, from the logits of a presence head and of `mixed`.
fn calibrate_presence(logits: [f32; PRESENCE_COUNT], mixed_logit: f32) -> [f32; PRESENCE_COUNT] {
    let mix_share = (sigmoid(mixed_logit) / MIN_MIX_SCORE).min(1.0);
    let other_offset = SOLO_PRESENCE_OFFSET + mix_share * (MIX_PRESENCE_OFFSET - SOLO_PRESENCE_OFFSET);
    let top_index = argmax(&logits);
    std::array::from_fn(|index| {
        sigmoid(
            logits[index] + if index == top_index { mix_share * MIX_PRESENCE_OFFSET } else { other_offset },
        )
    })
}

#[test]
fn a_second_group_needs_more_evidence_in_a_solo_than_in_a_mix() {
    let mut logits = [-5.0; PRESENCE_COUNT];
    (logits[0], logits[1]) = (3.0, 0.0);
    let [solo, mix] = [-6.0, 3.0].map(|mixed_logit| calibrate_presence(logits, mixed_logit));
    assert!(solo[0] > 0.9 && solo[1] < 0.25, "{solo:?}");
    assert!(mix[0] > 0.9 && mix[1] > 0.6 && mix[2] < 0.05, "{mix:?}");
}
