//! The traits that define each family, whatever the network accepts without them.

use super::EditKind::{self, *};
use super::patch::PatchEstimate;
use crate::taxonomy::Family;

/// A shorter note does not show whether it would decay.
const MIN_DECAY_SECONDS: f32 = 0.3;

/// A property of a sound that one edit supplies. `is_missing` holds only where the property is clearly absent,
/// so that any ordinary amount of the edit clears it, and the advice moves on.
#[derive(Clone, Copy)]
pub struct DefiningTrait {
    pub kind: EditKind,
    pub reason: &'static str,
    is_missing: fn(&PatchEstimate) -> bool,
}

const fn define(
    kind: EditKind,
    reason: &'static str,
    is_missing: fn(&PatchEstimate) -> bool,
) -> DefiningTrait {
    DefiningTrait { kind, reason, is_missing }
}

const DECAY: DefiningTrait = define(AddDecay, "the note never decays", |patch| {
    patch.seconds > MIN_DECAY_SECONDS && patch.level_slope_db_per_second > -2.5
});
const SUSTAIN: DefiningTrait = define(AddSustain, "the note is not held", |patch| {
    patch.seconds > MIN_DECAY_SECONDS && patch.level_slope_db_per_second < -8.0
});
const HARD_ATTACK: DefiningTrait =
    define(FastAttack, "the note is not struck or plucked", |patch| patch.attack_ms > 60.0);
const SOFT_ATTACK: DefiningTrait =
    define(SlowAttack, "the note starts too abruptly", |patch| patch.attack_ms < 12.0);
const FIXED_PITCH: DefiningTrait =
    define(RemoveModulation, "the pitch is not steady", PatchEstimate::has_vibrato);
const VIBRATO: DefiningTrait =
    define(AddVibrato, "the pitch is too steady", |patch| patch.vibrato_cents < 4.0);
const MOVEMENT: DefiningTrait =
    define(AddVibrato, "the pitch is too steady", |patch| patch.vibrato_cents < 4.0 && !patch.has_beating());
const ALL_HARMONICS: DefiningTrait = define(EvenHarmonics, "the even harmonics are missing", |patch| {
    patch.is_hollow() || (patch.waveform.is_pure() && !patch.has_resonances)
});
const SWELL: DefiningTrait = define(FilterSwell, "the note is bright from its start", |patch| {
    patch.onset_brightness_octaves.abs() < 0.1
});
const PLUCK: DefiningTrait = define(FilterDecay, "the note has no bright start", |patch| {
    patch.onset_brightness_octaves.abs() < 0.1 && !patch.waveform.is_pure()
});
/// Beating hides whether there are several ranks.
const RANKS: DefiningTrait =
    define(AddOctave, "the sound has no octave ranks", |patch| !patch.has_resonances && !patch.has_beating());
const BREATH: DefiningTrait =
    define(AddNoise, "the sound has no breath noise", |patch| patch.noise_db < -50.0);
const VOWEL: DefiningTrait =
    define(AddFormants, "the sound has no vowel", |patch| patch.pitch.is_some() && !patch.has_resonances);
const LOW_REGISTER: DefiningTrait =
    define(TransposeDown, "the notes are too high", |patch| patch.pitch.is_some_and(|pitch| pitch > 56.5));
const HIGH_REGISTER: DefiningTrait =
    define(TransposeUp, "the notes are too low", |patch| patch.pitch.is_some_and(|pitch| pitch < 64.5));

/// Returns the traits of `family`, in the order in which they are advised.
fn list_traits(family: Family) -> &'static [DefiningTrait] {
    match family {
        Family::Strings => &[SUSTAIN, ALL_HARMONICS, MOVEMENT, SOFT_ATTACK],
        Family::Woodwinds => &[SUSTAIN, SOFT_ATTACK, BREATH],
        Family::Brass => &[SUSTAIN, ALL_HARMONICS, SWELL],
        Family::Vocal => &[SUSTAIN, ALL_HARMONICS, VOWEL, VIBRATO],
        Family::Organ => &[SUSTAIN, FIXED_PITCH, RANKS],
        Family::Piano => &[DECAY, HARD_ATTACK, FIXED_PITCH],
        Family::Guitar => &[DECAY, HARD_ATTACK, ALL_HARMONICS],
        Family::Mallets => &[DECAY, HARD_ATTACK, FIXED_PITCH, HIGH_REGISTER],
        Family::Bass => &[PLUCK, LOW_REGISTER],
        Family::Drums => &[DECAY, HARD_ATTACK],
    }
}

/// Returns the traits of `family` that `patch` lacks, the most important first.
pub fn find_missing_traits(family: Family, patch: &PatchEstimate) -> impl Iterator<Item = DefiningTrait> {
    list_traits(family).iter().copied().filter(|entry| (entry.is_missing)(patch))
}

/// Whether an edit of `kind` may be advised for `family`. One that removes a defining trait may not, because the
/// next advice would restore the trait.
pub fn allows_edit(family: Family, kind: EditKind) -> bool {
    let foreign_kinds: &[EditKind] = match family {
        Family::Piano | Family::Mallets => &[FilterSwell, PitchScoop, AddVibrato],
        Family::Guitar | Family::Drums => &[FilterSwell],
        Family::Organ => &[AddBody, AddVibrato, PitchScoop, FilterSwell, FilterDecay],
        _ => &[],
    };
    let removes_trait = |entry: &DefiningTrait| {
        entry.kind != kind && entry.kind.conflicts_with(kind) && !matches!(kind, AddDetune | AddBody)
    };
    // Formants and octaves raise other families' scores by chance alone, and no later advice removes them.
    (kind != AddFormants || family == Family::Vocal)
        && (kind != AddOctave || family == Family::Organ)
        && !foreign_kinds.contains(&kind)
        && !list_traits(family).iter().any(removes_trait)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::advice::Sound;
    use crate::advice::edits::list_candidates;
    use crate::advice::test_sounds::*;

    /// Applies the default edit for the first missing trait until none is left, and returns the edits.
    fn supply_traits(family: Family, mut sound: Sound) -> Vec<EditKind> {
        let mut kinds = Vec::new();
        loop {
            let patch = estimate_patch(&sound);
            let Some(DefiningTrait { kind, .. }) = find_missing_traits(family, &patch).next() else {
                return kinds;
            };
            assert!(
                allows_edit(family, kind) && !kinds.contains(&kind),
                "{family:?}: {kind:?} after {kinds:?}"
            );
            let candidate =
                list_candidates(&patch).into_iter().find(|candidate| candidate.kind == kind).unwrap();
            sound = edit_sound(&sound, kind, candidate.get_default_edit().amount);
            kinds.push(kind);
        }
    }

    #[test]
    fn each_trait_is_supplied_by_one_edit() {
        for (family, expected) in [
            (Family::Strings, &[AddVibrato, SlowAttack][..]),
            (Family::Woodwinds, &[SlowAttack, AddNoise]),
            (Family::Brass, &[FilterSwell]),
            (Family::Vocal, &[AddFormants, AddVibrato]),
            (Family::Organ, &[AddOctave]),
            (Family::Piano, &[AddDecay]),
            (Family::Mallets, &[AddDecay, TransposeUp]),
            (Family::Bass, &[FilterDecay, TransposeDown]),
        ] {
            assert_eq!(supply_traits(family, generate_saw()), expected, "{family:?}");
        }
    }

    #[test]
    fn an_ordinary_vibrato_suffices_for_a_voice() {
        assert_eq!(
            supply_traits(Family::Vocal, edit_sound(&generate_saw(), AddVibrato, 15.0)),
            [AddFormants]
        );
    }

    #[test]
    fn a_formant_on_an_odd_harmonic_is_not_a_square_wave() {
        let vowel = edit_sound(&edit_sound(&generate_saw(), TransposeUp, 2.0), AddFormants, 750.0);
        assert!(estimate_patch(&vowel).odd_over_even_db > 8.0);
        assert_eq!(supply_traits(Family::Vocal, vowel), [AddVibrato]);
    }

    #[test]
    fn no_edit_removes_a_defining_trait() {
        for (family, kind) in [
            (Family::Piano, AddSustain),
            (Family::Brass, FilterDecay),
            (Family::Brass, AddFormants),
            (Family::Vocal, RemoveModulation),
            (Family::Bass, TransposeUp),
        ] {
            assert!(!allows_edit(family, kind), "{family:?}: {kind:?}");
        }
    }
}
