//! The instrumentations that an arrangement is played in.

use crate::render::rng::Rng;
use timbrel::Group::{self, *};

/// The sampling weight of each group for each kind of part.
pub struct Ensemble {
    pub lead_groups: &'static [(Group, f32)],
    pub chord_groups: &'static [(Group, f32)],
    pub line_groups: &'static [(Group, f32)],
    pub bass_groups: &'static [(Group, f32)],
    pub has_drums: bool,
    /// The probability that a part keeps the family of its General MIDI program.
    pub original_probability: f32,
}

const BAND: Ensemble = Ensemble {
    lead_groups: &[(Vocal, 55.0), (Strings, 11.0), (Woodwinds, 13.0), (Brass, 13.0), (Guitar, 8.0)],
    chord_groups: &[
        (Guitar, 30.0),
        (Piano, 24.0),
        (Synth, 26.0),
        (Organ, 7.0),
        (Strings, 11.0),
        (Brass, 5.0),
        (Mallets, 2.0),
    ],
    line_groups: &[
        (Guitar, 24.0),
        (Synth, 30.0),
        (Piano, 10.0),
        (Brass, 10.0),
        (Woodwinds, 8.0),
        (Strings, 10.0),
        (Mallets, 4.0),
        (Organ, 3.0),
    ],
    bass_groups: &[(Bass, 1.0)],
    has_drums: true,
    original_probability: 0.3,
};

const HORN_BAND: Ensemble = Ensemble {
    lead_groups: &[(Vocal, 24.0), (Woodwinds, 36.0), (Brass, 36.0), (Strings, 4.0)],
    chord_groups: &[
        (Piano, 48.0),
        (Guitar, 16.0),
        (Brass, 16.0),
        (Woodwinds, 9.0),
        (Organ, 7.0),
        (Mallets, 4.0),
    ],
    line_groups: &[(Brass, 38.0), (Woodwinds, 32.0), (Piano, 20.0), (Guitar, 10.0)],
    original_probability: 0.0,
    ..BAND
};

const ORCHESTRA: Ensemble = Ensemble {
    lead_groups: &[(Vocal, 10.0), (Strings, 28.0), (Woodwinds, 34.0), (Brass, 28.0)],
    chord_groups: &[(Strings, 55.0), (Brass, 15.0), (Woodwinds, 12.0), (Piano, 18.0)],
    line_groups: &[(Strings, 42.0), (Woodwinds, 28.0), (Brass, 18.0), (Piano, 7.0), (Mallets, 5.0)],
    bass_groups: &[(Strings, 75.0), (Brass, 15.0), (Woodwinds, 10.0)],
    has_drums: false,
    original_probability: 0.0,
};

/// A soloist with a piano, or now and then a guitar.
const RECITAL: Ensemble = Ensemble {
    chord_groups: &[(Piano, 88.0), (Guitar, 12.0)],
    line_groups: &[(Piano, 1.0)],
    bass_groups: &[(Piano, 1.0)],
    ..ORCHESTRA
};

impl Ensemble {
    pub fn choose(rng: &mut Rng) -> &'static Self {
        rng.choose_from_table(&[(&BAND, 62.0), (&HORN_BAND, 17.0), (&ORCHESTRA, 12.0), (&RECITAL, 9.0)])
    }
}
