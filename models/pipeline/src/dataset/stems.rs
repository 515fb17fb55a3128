//! Turns dry parts into stems, and keeps recent stems for reuse in mixes.

use super::label::{FamilyLabel, Part, SourceLabel};
use super::players::{PartRequest, SourceSampler};
use crate::render::room::{self, Rooms};
use crate::render::{db_to_gain, dsp, effects, phrase::Note, rng::Rng};
use std::collections::VecDeque;
use std::rc::Rc;
use timbrel::Group::{self, *};
use timbrel::taxonomy::GROUP_COUNT;

/// The length of every stem. An example is cut from it at a random offset.
pub const STEM_SAMPLES: usize = room::MAX_INPUT_SAMPLES;
/// The stems of each group that are kept.
const CACHE_CAPACITY: usize = 12;

pub struct StemFactory<'a> {
    pub sampler: SourceSampler<'a>,
    pub rooms: &'a Rooms,
    reverb_returns: &'a Rooms,
    /// Rendering costs more than mixing, so mixes draw on the stems of earlier examples.
    cache: [VecDeque<Rc<Part>>; GROUP_COUNT],
}

impl<'a> StemFactory<'a> {
    pub fn new(sampler: SourceSampler<'a>, rooms: &'a Rooms, reverb_returns: &'a Rooms) -> Self {
        Self { sampler, rooms, reverb_returns, cache: Default::default() }
    }

    /// A new stem at an RMS level of 1, with its room, equaliser and compressor.
    pub fn render_stem(&mut self, rng: &mut Rng, group: Group, notes: Option<&[Note]>) -> Option<Rc<Part>> {
        if group == Fx && rng.random_bool(0.2) {
            return self.render_reverb_return(rng);
        }
        let mut part = self.sampler.render_part(rng, PartRequest { group, notes, length: STEM_SAMPLES })?;
        self.process_part(rng, &mut part);
        let is_sustained = dsp::compute_rms(&part.audio[STEM_SAMPLES * 2 / 3..]) > 0.2;
        let stem = Rc::new(part);
        if is_sustained && !stem.label.has_accompaniment && stem.label.instrument.as_deref() != Some("speech")
        {
            let cache = &mut self.cache[group.index()];
            cache.push_front(stem.clone());
            cache.truncate(CACHE_CAPACITY);
        }
        Some(stem)
    }

    /// A recent stem of `group`, or a new one.
    pub fn draw_stem(&mut self, rng: &mut Rng, group: Group) -> Option<Rc<Part>> {
        let cache = &self.cache[group.index()];
        cache.get(rng.random_index(CACHE_CAPACITY)).cloned().or_else(|| self.render_stem(rng, group, None))
    }

    /// Applies a room, an equaliser and perhaps a compressor, and normalises to an RMS level of 1.
    pub fn process_part(&self, rng: &mut Rng, part: &mut Part) {
        let group = part.label.group;
        // Most stems are close and dry; basses and many guitars never meet a room at all.
        let (room_probability, wet_db_range) = match (group, part.label.instrument.as_deref()) {
            (_, Some("drum_room")) => (0.7, (-6.0, 6.0)),
            (_, Some("overheads")) => (0.6, (-16.0, -3.0)),
            (Some(Click), _) => (0.05, (-24.0, -12.0)),
            (Some(Bass | Reference), _) => (0.2, (-18.0, 0.0)),
            (Some(Drums), _) => (0.35, (-22.0, -3.0)),
            (Some(Guitar), _) => (0.35, (-18.0, 4.0)),
            _ => (0.55, (-18.0, 6.0)),
        };
        let wet = if rng.random_bool(room_probability) {
            db_to_gain(rng.uniform(wet_db_range.0, wet_db_range.1))
        } else {
            0.0
        };
        let keep_lows =
            matches!(group, Some(Bass | Reference)) || part.label.instrument.as_deref() == Some("kick");
        // A distant microphone has no direct sound to speak of.
        let dry = if wet > 1.5 { 0.0 } else { 1.0 };
        self.rooms.apply(rng, &mut part.audio, dry, wet, keep_lows);
        if rng.random_bool(if group == Some(Vocal) { 0.5 } else { 0.3 }) {
            effects::compress(rng, &mut part.audio);
        }
        dsp::normalize_rms(&mut part.audio, 1.0);
    }

    fn render_reverb_return(&mut self, rng: &mut Rng) -> Option<Rc<Part>> {
        let group = *rng.choose(&[Vocal, Vocal, Vocal, Drums]);
        let Part { mut audio, label } = Rc::unwrap_or_clone(self.draw_stem(rng, group)?);
        self.reverb_returns.apply(rng, &mut audio, 0.0, 1.0, false);
        dsp::normalize_rms(&mut audio, 1.0);
        let family = if group == Vocal { label.family } else { FamilyLabel::Unknown };
        let label =
            SourceLabel { family, has_accompaniment: true, ..SourceLabel::new(Fx, "reverb_return", None) };
        Some(Rc::new(Part { audio, label }))
    }
}
