//! Cuts the parts of an ensemble, in one key and tempo, out of a General MIDI arrangement.

use super::ensemble::Ensemble;
use super::programs::PROGRAMS;
use crate::render::midi::MidiSong;
use crate::render::{phrase::Note, pitch, rng::Rng};
use timbrel::Group::{self, *};

/// Besides drums and bass.
const MAX_HARMONY_PARTS: usize = 3;

pub struct ArrangedPart {
    pub group: Group,
    pub notes: Vec<Note>,
}

/// The parts in a random window of `seconds`, each given to a group of `ensemble` that suits it. With
/// `lead_audio`, they are transposed to its key.
pub fn draw_parts(
    rng: &mut Rng,
    song: &MidiSong,
    ensemble: &Ensemble,
    seconds: f32,
    lead_audio: Option<&[f32]>,
) -> Vec<ArrangedPart> {
    let start = rng.uniform(0.0, (song.seconds - seconds).max(0.0));
    let mut windows =
        Vec::from_iter(song.parts.iter().map(|part| (part.program, part.get_window(start, seconds))));
    // Programs from 112 are percussion and sound effects.
    windows.retain(|(program, notes)| {
        (2..120).contains(&notes.len()) && program.map_or(ensemble.has_drums, |program| program < 112)
    });
    rng.shuffle(&mut windows);
    let (mut parts, mut harmony_count) = (Vec::<ArrangedPart>::new(), 0);
    for (program, notes) in windows {
        let group = assign_group(rng, ensemble, program, &notes);
        let is_rhythm = matches!(group, Drums | Bass);
        harmony_count += usize::from(!is_rhythm);
        let is_free = if is_rhythm {
            parts.iter().all(|part| part.group != group)
        } else {
            harmony_count <= MAX_HARMONY_PARTS
        };
        if is_free {
            parts.push(ArrangedPart { group, notes });
        }
    }
    let semitones = match lead_audio {
        Some(audio) => find_transposition(&parts, &pitch::estimate_pitch_classes(audio)),
        None => rng.uniform(-4.0, 4.0).round(),
    };
    let pitched_parts = parts.iter_mut().filter(|part| part.group != Drums);
    pitched_parts.flat_map(|part| &mut part.notes).for_each(|note| note.pitch += semitones);
    parts
}

fn assign_group(rng: &mut Rng, ensemble: &Ensemble, program: Option<u8>, notes: &[Note]) -> Group {
    let Some(number) = program else { return Drums };
    let has_chords =
        notes.windows(2).filter(|pair| pair[1].start - pair[0].start < 0.03).count() * 3 > notes.len();
    let mean_pitch = notes.iter().map(|note| note.pitch).sum::<f32>() / notes.len() as f32;
    let original =
        PROGRAMS.iter().find(|program| program.number == number).and_then(|program| program.family);
    let is_bass_line = original.map(Group::from) == Some(Bass) || (mean_pitch < 43.0 && !has_chords);
    match original.map(Group::from) {
        _ if is_bass_line => rng.choose_from_table(ensemble.bass_groups),
        Some(group) if group != Vocal && rng.random_bool(ensemble.original_probability) => group,
        _ => rng.choose_from_table(if has_chords { ensemble.chord_groups } else { ensemble.line_groups }),
    }
}

/// The semitones, from -6 to 5, that give the pitched parts the most time on `lead_classes`.
fn find_transposition(parts: &[ArrangedPart], lead_classes: &[f32; 12]) -> f32 {
    let compute_overlap = |semitones: &f32| -> f32 {
        let notes = parts.iter().filter(|part| part.group != Drums).flat_map(|part| &part.notes);
        notes
            .map(|note| note.length.min(1.0) * lead_classes[pitch::get_pitch_class(note.pitch + semitones)])
            .sum()
    };
    (-6i8..6).map(f32::from).max_by(|a, b| compute_overlap(a).total_cmp(&compute_overlap(b))).unwrap_or(0.0)
}

#[test]
fn a_c_major_chord_moves_up_a_tone_under_a_lead_in_d_major() {
    let notes = [60.0, 64.0, 67.0].map(|pitch| Note::new(0.0, 1.0, pitch, 1.0)).to_vec();
    let lead_classes = std::array::from_fn(|class| f32::from([2, 6, 9].contains(&class)));
    assert_eq!(find_transposition(&[ArrangedPart { group: Piano, notes }], &lead_classes), 2.0);
}
