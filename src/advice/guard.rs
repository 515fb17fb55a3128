//! Checks edits against the descriptors of real instruments, so that advice does not exploit the network.

use super::EditKind;
use super::descriptors::{DescriptorId, DescriptorRanges, NoteTracks, ReferenceRanges};
use super::patch::measure_beating;
use super::target::{Target, TargetKind};
use crate::taxonomy::Family;

/// The descriptors that a synthesizer's controls set.
const GUARDED: [DescriptorId; 10] = [
    DescriptorId::PITCH,
    DescriptorId::BRIGHTNESS,
    DescriptorId::FUNDAMENTAL,
    DescriptorId::ODD_OVER_EVEN,
    DescriptorId::ATTACK,
    DescriptorId::LEVEL_SLOPE,
    DescriptorId::ONSET_BRIGHTNESS,
    DescriptorId::VIBRATO,
    DescriptorId::FLUTTER,
    DescriptorId::NOISE,
];
/// An edit is rejected if it moves its descriptor further outside the range by this many range widths.
const MAX_ADDED_EXCESS: f32 = 0.5;
/// Each descriptor adds at most this much to [`Deviations::compute_total`].
const MAX_COUNTED_EXCESS: f32 = 2.0;
/// The depth of a full sung vibrato. Most of the recorded vocal notes have hardly any.
const MAX_SUNG_VIBRATO_CENTS: f32 = 60.0;
/// A smaller excess is not worth mentioning.
const MIN_REPORTED_EXCESS: f32 = 0.1;

/// A descriptor's value against the target's range.
#[derive(Clone, Copy)]
struct Deviation {
    descriptor: DescriptorId,
    value: f32,
    range: [f32; 2],
    /// The distance outside `range`, in range widths.
    excess: f32,
}

/// The guarded descriptors of one note.
pub struct Deviations(Vec<Deviation>);

/// Returns the descriptor that `kind` is meant to move, if the guard checks it.
fn get_descriptor(kind: EditKind) -> Option<DescriptorId> {
    use EditKind::*;
    Some(match kind {
        OddHarmonics | EvenHarmonics => DescriptorId::ODD_OVER_EVEN,
        TransposeUp | TransposeDown => DescriptorId::PITCH,
        AddVibrato | RemoveModulation => DescriptorId::VIBRATO,
        AddNoise => DescriptorId::NOISE,
        OpenFilter | CloseFilter => DescriptorId::BRIGHTNESS,
        FilterSwell | FilterDecay | RemoveFilterEnvelope => DescriptorId::ONSET_BRIGHTNESS,
        HighPass => DescriptorId::FUNDAMENTAL,
        SlowAttack | FastAttack => DescriptorId::ATTACK,
        AddDecay | AddSustain => DescriptorId::LEVEL_SLOPE,
        AddDetune => DescriptorId::FLUTTER,
        AddOctave | PitchScoop | AddBody | AddFormants => return None,
    })
}

impl Deviations {
    pub fn compute_total(&self) -> f32 {
        self.0.iter().map(|deviation| deviation.excess.min(MAX_COUNTED_EXCESS)).sum()
    }

    fn find_deviation(&self, kind: EditKind) -> Option<&Deviation> {
        self.0.iter().find(|deviation| Some(deviation.descriptor) == get_descriptor(kind))
    }

    fn get_excess(&self, kind: EditKind) -> f32 {
        self.find_deviation(kind).map_or(0.0, |deviation| deviation.excess)
    }

    /// Whether an edit of `kind`, which changed `self` into `edited`, leaves the usual range further behind.
    pub fn is_worsened(&self, kind: EditKind, edited: &Self) -> bool {
        edited.get_excess(kind) > self.get_excess(kind) + MAX_ADDED_EXCESS
    }

    /// Describes the deviation that an edit of `kind` reduces by changing `self` into `edited`, if any.
    pub fn format_reason(&self, kind: EditKind, edited: &Self) -> Option<String> {
        let deviation = self.find_deviation(kind)?;
        let descriptor = deviation.descriptor.get_descriptor();
        let (name, symbol) = (descriptor.name, descriptor.unit.get_symbol());
        let [value, low, high] = [deviation.value, deviation.range[0], deviation.range[1]]
            .map(|value| descriptor.unit.format_number(value));
        let range = if low == high { low } else { format!("{low} to {high}") };
        (deviation.excess > edited.get_excess(kind) + MIN_REPORTED_EXCESS)
            .then(|| format!("{name} {value}{symbol}; usually {range}{symbol}"))
    }
}

/// The usual descriptors of a target. A taught sound has none.
pub struct Guard {
    /// The ranges, each with the MIDI pitch of its register.
    registers: Vec<(Option<f32>, DescriptorRanges)>,
    family: Option<Family>,
}

impl Guard {
    pub fn new(target: &Target) -> Self {
        match &target.kind {
            TargetKind::Family(_) | TargetKind::Instrument(_) => {
                let family = target.get_family();
                let entries =
                    ReferenceRanges::embedded().into_iter().filter(|entry| Some(entry.family) == family);
                Self { registers: entries.map(|entry| (entry.pitch, entry.ranges)).collect(), family }
            }
            TargetKind::Taught { .. } => Self { registers: Vec::new(), family: None },
            TargetKind::Reference { ranges, .. } => {
                Self { registers: vec![(None, ranges.clone())], family: None }
            }
        }
    }

    pub fn measure_deviations(&self, tracks: &NoteTracks) -> Deviations {
        let compute_distance = |centre: Option<f32>| match (centre, tracks.pitch) {
            (Some(centre), Some(pitch)) => (centre - pitch).abs(),
            (None, None) => 0.0,
            _ => f32::MAX,
        };
        let register = self
            .registers
            .iter()
            .min_by(|(left, _), (right, _)| compute_distance(*left).total_cmp(&compute_distance(*right)));
        let measure = |id: DescriptorId| {
            let (_, ranges) = register?;
            let (mut range, descriptor) = (ranges[id.index()]?, id.get_descriptor());
            if id == DescriptorId::VIBRATO && self.family == Some(Family::Vocal) {
                range[1] = range[1].max(MAX_SUNG_VIBRATO_CENTS);
            }
            let value = if id == DescriptorId::FLUTTER {
                measure_beating(tracks)
            } else {
                descriptor.measure(tracks)
            };
            let value = Some(value).filter(|value| value.is_finite())?;
            let excess = descriptor.unit.compute_excess(value, range);
            Some(Deviation { descriptor: id, value, range, excess: self.count_excess(id, excess) })
        };
        Deviations(GUARDED.into_iter().filter_map(measure).collect())
    }

    /// Returns the part of the signed `excess` that counts against a sound.
    fn count_excess(&self, descriptor: DescriptorId, excess: f32) -> f32 {
        // Clarinets, stopped pipes and bars have hardly any even harmonics, though most of their families do.
        let may_be_hollow = matches!(self.family, Some(Family::Woodwinds | Family::Organ | Family::Mallets));
        match descriptor {
            // Recordings have a noise floor and a flutter that a synthesizer need not imitate.
            DescriptorId::NOISE | DescriptorId::FLUTTER => excess.max(0.0),
            DescriptorId::ODD_OVER_EVEN if may_be_hollow => (-excess).max(0.0),
            _ => excess.abs(),
        }
    }
}

#[test]
fn a_sung_vibrato_is_usual_for_a_voice_alone() {
    use super::test_sounds::{edit_sound, generate_saw};
    let sounds = [20.0, 50.0].map(|cents| edit_sound(&generate_saw(), EditKind::AddVibrato, cents));
    let is_rejected = |family| {
        let guard = Guard::new(&Target::from_family(family));
        let [shallow, deep] = sounds.each_ref().map(|sound| guard.measure_deviations(&sound.analyze_note(0)));
        shallow.is_worsened(EditKind::AddVibrato, &deep)
    };
    assert_eq!([Family::Vocal, Family::Brass].map(is_rejected), [false, true]);
}
