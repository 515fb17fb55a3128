//! Timbre descriptors of a note, computed from its pitch and harmonic tracks.

mod measures;
mod notes;
pub mod pitch;
mod ranges;
mod statistics;
mod table;
mod tracks;
mod unit;

pub(super) use notes::{NoteSpan, find_notes};
pub use ranges::{DescriptorRanges, ReferenceRanges, compute_ranges};
pub(super) use statistics::{compute_mean, compute_median, interpolate_vertex};
pub use table::{DESCRIPTORS, Descriptor, DescriptorGroup, DescriptorId};
pub use tracks::estimate_monophonic_pitch;
pub(super) use tracks::{HARMONIC_COUNT, NoteTracks};
pub use unit::{Unit, format_note_name};

use crate::frontend::ANALYSIS_SAMPLE_RATE;

pub(super) const SAMPLE_RATE: f32 = ANALYSIS_SAMPLE_RATE as f32;
/// Silence to prepend to a recording. Without it, a note at sample 0 counts as having no onset.
pub const LEAD_IN: [f32; 1024] = [0.0; 1024];

/// The descriptors of one note.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Description {
    /// The MIDI pitch, or `None` for a drum, a noise or a chord.
    pub pitch: Option<f32>,
    /// The measured duration.
    pub seconds: f32,
    /// One value for each of [`DESCRIPTORS`]. NaN where undefined, such as the attack of a slurred note.
    pub values: Vec<f32>,
}

impl Description {
    /// Returns the value of `descriptor`, or NaN where it is undefined.
    pub fn get_value(&self, descriptor: DescriptorId) -> f32 {
        self.values[descriptor.index()]
    }
}

/// Describes up to `max_note_count` evenly spaced notes of mono `audio` at the analysis rate.
pub fn describe(audio: &[f32], max_note_count: usize) -> Vec<Description> {
    let notes = find_notes(audio);
    let stride = notes.len().div_ceil(max_note_count.max(1)).max(1);
    let describe_note =
        |note| describe_tracks(&NoteTracks::new(audio, note, NoteTracks::confirm_pitch(audio, note)));
    notes.iter().step_by(stride).map(describe_note).collect()
}

pub(super) fn describe_tracks(tracks: &NoteTracks) -> Description {
    let values = DESCRIPTORS.iter().map(|descriptor| descriptor.measure(tracks)).collect();
    Description { pitch: tracks.pitch, seconds: tracks.get_seconds(), values }
}
