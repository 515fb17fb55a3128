//! The current values of the outputs, and the queue of their changes.

use super::parameter::Output;
use super::verdict::VerdictSlots;
use atomic_float::AtomicF32;
use crossbeam::queue::ArrayQueue;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

const EVENT_CAPACITY: usize = 256;

#[derive(Clone, Copy)]
pub enum Change {
    /// A new plain value.
    Value(f32),
    BeginGesture,
    EndGesture,
}

pub struct OutputEvent {
    /// In samples from the start of the host's block.
    pub time: u32,
    pub output: Output,
    pub change: Change,
}

/// Any thread reads the values. The entry point drains the events after each block, on the audio thread.
pub struct OutputValues {
    pub verdict: VerdictSlots,
    plain_values: [AtomicF32; Output::COUNT],
    events: ArrayQueue<OutputEvent>,
    /// The samples of the host's block that have been processed: nice-plug splits it at transport events.
    block_offset: AtomicU32,
    /// The time of the block's last MIDI event.
    last_midi_time: AtomicU32,
    is_gesture_open: AtomicBool,
}

impl Default for OutputValues {
    fn default() -> Self {
        Self {
            verdict: VerdictSlots::default(),
            plain_values: Default::default(),
            events: ArrayQueue::new(EVENT_CAPACITY),
            block_offset: 0.into(),
            last_midi_time: 0.into(),
            is_gesture_open: false.into(),
        }
    }
}

impl OutputValues {
    /// The plain value of `output`.
    pub fn get_value(&self, output: Output) -> f32 {
        match output {
            Output::TrackFamily => self.verdict.get_family_slot() as f32,
            Output::TrackGroup => self.verdict.get_group_slot() as f32,
            Output::TrackRole => self.verdict.get_role_slot() as f32,
            _ => self.plain_values[output.index()].load(Relaxed),
        }
    }

    pub fn get_normalized_value(&self, output: Output) -> f64 {
        f64::from(self.get_value(output)) / output.get_max_value()
    }

    pub(super) fn set_value(&self, output: Output, plain_value: f32) {
        self.plain_values[output.index()].store(plain_value, Relaxed);
    }

    /// Whether the lanes are being recorded.
    pub fn is_gesture_open(&self) -> bool {
        self.is_gesture_open.load(Relaxed)
    }

    /// Begins or ends the lanes' edit gesture at `offset`. Returns whether that was a change.
    pub fn set_gesture_open(&self, offset: u32, is_open: bool) -> bool {
        let has_changed =
            self.is_gesture_open() != is_open && self.is_gesture_open.swap(is_open, Relaxed) != is_open;
        if has_changed {
            for lane in Output::LANES {
                self.push_event(
                    offset,
                    lane,
                    if is_open { Change::BeginGesture } else { Change::EndGesture },
                );
            }
        }
        has_changed
    }

    /// Returns false if the queue is full.
    pub(super) fn push_event(&self, offset: u32, output: Output, change: Change) -> bool {
        self.events
            .push(OutputEvent { time: self.block_offset.load(Relaxed) + offset, output, change })
            .is_ok()
    }

    pub fn has_events(&self) -> bool {
        !self.events.is_empty()
    }

    pub(super) fn record_midi_event(&self, offset: u32) {
        self.last_midi_time.store(self.block_offset.load(Relaxed) + offset, Relaxed);
    }

    pub fn advance_block_offset(&self, sample_count: u32) {
        self.block_offset.store(self.block_offset.load(Relaxed).wrapping_add(sample_count), Relaxed);
    }

    /// Passes on the events and ends the host's block. CLAP requires one list in order of time, and MIDI is
    /// already in it, so no event is earlier than the last MIDI event.
    pub fn drain_events(&self, mut emit: impl FnMut(OutputEvent)) {
        let min_time = self.last_midi_time.load(Relaxed);
        // `pop` has a memory fence, even if the queue is empty.
        while self.has_events()
            && let Some(event) = self.events.pop()
        {
            emit(OutputEvent { time: event.time.max(min_time), ..event });
        }
        self.last_midi_time.store(0, Relaxed);
        self.block_offset.store(0, Relaxed);
    }
}
