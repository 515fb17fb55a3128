//! Turns readings into output values, events and MIDI, on the audio thread.

use super::debounce::{DebouncedSlot, DebouncedValue};
use super::parameter::Output;
use super::values::{Change, OutputValues};
use crate::analysis::Reading;
use crate::dsp::round_to_u8;
use crate::taxonomy::{FAMILY_COUNT, Family, Group, Instrument, PRESENCE_COUNT};

/// MIDI leaves the controllers from 102 to 119 undefined.
const FIRST_CONTROLLER: u8 = 102;
/// The family, its confidence, the scores, Focus Presence and Focus Gate.
const CONTROLLER_COUNT: usize = FAMILY_COUNT + 4;
const MAX_CONTROLLER_VALUE: f32 = 127.0;

#[derive(Clone, Copy, PartialEq)]
pub struct PublishOptions {
    pub sends_events: bool,
    pub writes_lanes: bool,
    pub sends_midi: bool,
    pub focus: Option<Group>,
}

pub struct Publisher {
    family: Option<Family>,
    confidence: DebouncedValue,
    scores: [DebouncedValue; FAMILY_COUNT],
    instrument: DebouncedSlot,
    /// Kept for every group, so that a change of focus takes effect at once.
    presence: [DebouncedValue; PRESENCE_COUNT],
    active: [bool; PRESENCE_COUNT],
    /// The last value sent to the host, for each of [`Output::ALL`]. `None` sends it again.
    sent_values: [Option<f32>; Output::COUNT],
    sent_controller_values: [Option<u8>; CONTROLLER_COUNT],
    have_lanes_changed: bool,
    /// The options and the track's verdict at the last call of [`Publisher::publish`], unless a reading has
    /// arrived since, or something is still to be sent. Most blocks change neither.
    published_inputs: Option<(PublishOptions, [f32; 3])>,
}

impl Default for Publisher {
    fn default() -> Self {
        Self {
            family: None,
            confidence: DebouncedValue::default(),
            scores: Default::default(),
            instrument: DebouncedSlot::default(),
            presence: Default::default(),
            active: Default::default(),
            sent_values: [Some(0.0); Output::COUNT],
            sent_controller_values: Default::default(),
            have_lanes_changed: false,
            published_inputs: None,
        }
    }
}

impl Publisher {
    pub fn set_reading(&mut self, Reading { now, active, .. }: &Reading) {
        // The family and the gates already have hysteresis, and their scores must not contradict them.
        let has_family_changed = std::mem::replace(&mut self.family, now.family) != now.family;
        self.confidence.update(now.confidence, has_family_changed);
        self.instrument.update(Instrument::slot(now.instrument), has_family_changed);
        for (debounced, score) in self.scores.iter_mut().zip(now.scores) {
            debounced.update(score, has_family_changed);
        }
        for (index, debounced) in self.presence.iter_mut().enumerate() {
            debounced.update(now.presence[index], self.active[index] != active[index]);
        }
        (self.active, self.published_inputs) = (*active, None);
    }

    /// Whether an output would be wrong if the host stopped processing in silence.
    pub fn needs_processing(&self) -> bool {
        self.family.is_some() || self.active.contains(&true)
    }

    /// Whether the lanes or their gesture have changed since the last call.
    pub fn take_lanes_changed(&mut self) -> bool {
        std::mem::take(&mut self.have_lanes_changed)
    }

    /// Publishes the changes at `offset` in the block. `send_controller` takes the offset, a controller
    /// number and a value from 0 to 1, and returns whether the host accepted it.
    pub fn publish(
        &mut self,
        outputs: &OutputValues,
        offset: u32,
        options: PublishOptions,
        send_controller: &mut impl FnMut(u32, u8, f32) -> bool,
    ) {
        if outputs.set_gesture_open(offset, options.writes_lanes) {
            (self.have_lanes_changed, self.published_inputs) = (true, None);
            Output::LANES.iter().for_each(|lane| self.sent_values[lane.index()] = None);
        }
        let verdict = [Output::TrackFamily, Output::TrackGroup, Output::TrackRole];
        let inputs = (options, verdict.map(|output| outputs.get_value(output)));
        if self.published_inputs.replace(inputs) == Some(inputs) {
            return;
        }
        for (index, output) in Output::ALL.into_iter().enumerate() {
            if output.is_lane() && !options.writes_lanes {
                continue;
            }
            let value = self.compute_value(outputs, output, options.focus);
            outputs.set_value(output, value);
            let needs_event =
                (options.sends_events || output.is_lane()) && self.sent_values[index] != Some(value);
            if needs_event && outputs.push_event(offset, output, Change::Value(value)) {
                self.sent_values[index] = Some(value);
                self.have_lanes_changed |= output.is_lane();
            } else if needs_event {
                self.published_inputs = None;
            }
        }
        if options.sends_midi {
            self.publish_midi(outputs, offset, send_controller);
        } else {
            self.sent_controller_values = Default::default();
        }
    }

    fn compute_value(&self, outputs: &OutputValues, output: Output, focus: Option<Group>) -> f32 {
        let focus_index = focus.map(Group::index).filter(|&index| index < PRESENCE_COUNT);
        match output {
            Output::Family | Output::FamilyLane => Family::slot(self.family) as f32,
            Output::Confidence | Output::ConfidenceLane => self.confidence.value,
            Output::Instrument => self.instrument.slot as f32,
            Output::Registered => (self.instrument.slot > 0).into(),
            Output::Score(family) => self.scores[family.index()].value,
            Output::TrackFamily | Output::TrackGroup | Output::TrackRole => outputs.get_value(output),
            Output::FocusPresence => focus_index.map_or(0.0, |index| self.presence[index].value),
            Output::FocusGate | Output::FocusLane => {
                focus_index.is_some_and(|index| self.active[index]).into()
            }
        }
    }

    fn publish_midi(
        &mut self,
        outputs: &OutputValues,
        offset: u32,
        send_controller: &mut impl FnMut(u32, u8, f32) -> bool,
    ) {
        let sources = [Output::Family, Output::Confidence].into_iter().chain(Family::ALL.map(Output::Score));
        let sources = sources.chain([Output::FocusPresence, Output::FocusGate]);
        for ((controller, sent_value), output) in
            (FIRST_CONTROLLER..).zip(&mut self.sent_controller_values).zip(sources)
        {
            let scale = if output == Output::Family { 1.0 } else { MAX_CONTROLLER_VALUE };
            let value = round_to_u8(outputs.get_value(output) * scale);
            if *sent_value == Some(value) {
                continue;
            }
            if send_controller(offset, controller, f32::from(value) / MAX_CONTROLLER_VALUE) {
                *sent_value = Some(value);
                outputs.record_midi_event(offset);
            } else {
                self.published_inputs = None;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_focus_outputs_follow_the_selected_group_in_a_mix() {
        let (mut publisher, outputs, mut reading) =
            (Publisher::default(), OutputValues::default(), Reading::default());
        reading.now.family = Some(Family::Drums);
        (reading.active[Group::Vocal.index()], reading.now.presence[Group::Vocal.index()]) = (true, 0.8);
        publisher.set_reading(&reading);
        for (focus, presence, gate) in
            [(Some(Group::Vocal), 0.8, 1.0), (Some(Group::Bass), 0.0, 0.0), (Some(Group::Click), 0.0, 0.0)]
        {
            let options = PublishOptions { sends_events: true, writes_lanes: true, sends_midi: true, focus };
            let mut controllers = Vec::new();
            publisher.publish(&outputs, 0, options, &mut |_, controller, value| {
                controllers.push((controller, value));
                true
            });
            let values = [Output::FocusPresence, Output::FocusGate, Output::FocusLane]
                .map(|output| outputs.get_value(output));
            assert_eq!(values, [presence, gate, gate]);
            assert_eq!(
                controllers.contains(&(115, gate)),
                focus != Some(Group::Click),
                "only changes are sent"
            );
        }
    }

    #[test]
    fn a_refused_controller_is_sent_with_the_next_block_and_only_once() {
        let (mut publisher, outputs) = (Publisher::default(), OutputValues::default());
        let options =
            PublishOptions { sends_events: true, writes_lanes: false, sends_midi: true, focus: None };
        let call_counts = [false, true, true].map(|is_accepted| {
            let mut call_count = 0;
            publisher.publish(&outputs, 0, options, &mut |_, _, _| {
                call_count += 1;
                is_accepted
            });
            call_count
        });
        assert_eq!(call_counts, [CONTROLLER_COUNT, CONTROLLER_COUNT, 0]);
    }
}
