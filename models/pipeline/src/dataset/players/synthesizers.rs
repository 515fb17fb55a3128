//! Synthesizer parts: leads, pads, arpeggios and keys, and imitations of the families.

use super::notes::{Phrase, classify_texture};
use super::{PartRequest, SourceSampler};
use crate::dataset::label::{FamilyLabel, Part, SourceLabel};
use crate::dataset::library::{Bank, BankKind};
use crate::render::phrase::{Expression, Style};
use crate::render::synth::{Patch, SynthRole};
use crate::render::{rng::Rng, sampler};
use timbrel::Family::{self, *};
use timbrel::Group;

/// The families that parts of the synth group imitate, with their sampling weights.
const IMITATED_FAMILIES: [(Family, f32); 7] = [
    (Strings, 22.0),
    (Brass, 18.0),
    (Woodwinds, 19.0),
    (Mallets, 11.0),
    (Piano, 14.0),
    (Guitar, 11.0),
    (Vocal, 5.0),
];

impl SourceSampler<'_> {
    pub(super) fn play_synth_part(&mut self, rng: &mut Rng, request: PartRequest) -> Option<Part> {
        if rng.random_bool(0.56) {
            let family = rng.choose_from_table(&IMITATED_FAMILIES);
            return self.play_imitation(rng, request, family);
        }
        let role = draw_role(rng, request);
        match rng.random_index(20) {
            0..=4 if request.notes.is_none() => self.play_performance(rng, request),
            0..=13 => {
                let is_eligible = |bank: &Bank| {
                    let fits_role = bank.instrument == role.id() || bank.instrument == "synth";
                    bank.kind == BankKind::Patch
                        && bank.group == Some(Group::Synth)
                        && bank.family.is_none()
                        && fits_role
                };
                let bank = self.choose_bank(rng, is_eligible)?;
                let (phrase, label) = request.draw_synth_phrase(rng, role, None, bank.pitch_range?);
                Some(Part { audio: play_patch_samples(rng, bank, &phrase, request.length), label })
            }
            14 => self.play_soundfont(rng, request, None),
            _ => {
                self.require_models()?;
                let (phrase, label) = request.draw_synth_phrase(rng, role, None, (43.0, 90.0));
                let patch = Patch::create_for_role(rng, role);
                Some(Part { audio: play_patch(rng, &patch, &phrase, None, request.length), label })
            }
        }
    }

    /// A synthesizer that reads as `family`, in the request's group.
    pub(super) fn play_imitation(
        &mut self,
        rng: &mut Rng,
        request: PartRequest,
        family: Family,
    ) -> Option<Part> {
        let is_synth_group = request.group == Group::Synth;
        if is_synth_group && rng.random_bool(0.08) {
            return self.play_soundfont(rng, request, Some(family));
        }
        let bank = if rng.random_bool(0.48) {
            let is_eligible = |bank: &Bank| {
                bank.kind == BankKind::Patch
                    && bank.group == Some(request.group)
                    && bank.family == Some(family)
            };
            Some(self.choose_bank(rng, is_eligible)?)
        } else {
            self.require_models()?;
            None
        };
        let (low, high) = match family {
            Bass => (26.0, 52.0),
            Mallets | Woodwinds => (52.0, 92.0),
            _ => (36.0, 86.0),
        };
        let pitch_range = bank
            .and_then(|bank| bank.pitch_range)
            .map_or((low, high), |(first, last)| (first.max(low), last.min(high)));
        (pitch_range.1 - pitch_range.0 >= 7.0).then_some(())?;
        let (phrase, label) = if is_synth_group {
            let role = draw_role(rng, request);
            request.draw_synth_phrase(rng, role, Some(family), pitch_range)
        } else {
            let instrument = match family {
                Bass => "synth_bass",
                Piano => "electric_piano",
                _ => "organ",
            };
            // That is how an electric organ works, so it is no imitation.
            let label = SourceLabel::new(request.group, instrument, (family != Organ).then_some(true));
            (request.draw_phrase(rng, instrument, pitch_range), label)
        };
        let audio = match bank {
            Some(bank) => play_patch_samples(rng, bank, &phrase, request.length),
            None => {
                let patch = Patch::create_imitation(rng, family)?;
                play_patch(rng, &patch, &phrase, Some(family), request.length)
            }
        };
        Some(Part { audio, label })
    }
}

/// The role that the request's notes suggest, or a random one.
pub(super) fn draw_role(rng: &mut Rng, request: PartRequest) -> SynthRole {
    use SynthRole::*;
    match request.notes.map(classify_texture) {
        Some(Style::Pad) => Pad,
        Some(Style::Chords) => Keys,
        Some(Style::Sequence) => Arp,
        Some(_) => Lead,
        None => rng.choose_from_table(&[(Lead, 3.5), (Pad, 3.0), (Arp, 2.0), (Keys, 2.0)]),
    }
}

impl PartRequest<'_> {
    /// A phrase in `role` for a part of the synth group that imitates `family`, and its label.
    pub(super) fn draw_synth_phrase(
        &self,
        rng: &mut Rng,
        role: SynthRole,
        family: Option<Family>,
        pitch_range: (f32, f32),
    ) -> (Phrase, SourceLabel) {
        let style = match role {
            // Patches are tried out one note at a time.
            _ if rng.random_bool(if family.is_some() { 0.25 } else { 0.04 }) => Style::Single,
            SynthRole::Arp if family.is_some_and(Family::is_sustained) => Style::Melody,
            SynthRole::Lead => Style::Melody,
            SynthRole::Pad => Style::Pad,
            SynthRole::Arp => Style::Sequence,
            SynthRole::Keys => Style::Chords,
        };
        // Only imitations are shown across the whole keyboard: a lead that low would be a bass.
        let lowest_pitch = if family.is_some() { 36.0 } else { 45.0 };
        let pitch_range = (pitch_range.0.max(lowest_pitch).min(pitch_range.1), pitch_range.1);
        let phrase = self.create_phrase(rng, style, pitch_range, family);
        let role_id = match phrase.style {
            Style::Single => "synth",
            Style::Melody => SynthRole::Lead.id(),
            Style::Pad if family.is_some_and(|family| !family.is_sustained()) => SynthRole::Keys.id(),
            _ => role.id(),
        };
        let label = SourceLabel::new(Group::Synth, role_id, Some(true));
        (phrase, SourceLabel { family: family.map_or(FamilyLabel::Any, FamilyLabel::Known), ..label })
    }
}

fn play_patch_samples(rng: &mut Rng, bank: &Bank, phrase: &Phrase, length: usize) -> Vec<f32> {
    let (expression, mut audio) = (Expression::choose(rng, None), vec![0.0; length]);
    let is_sustained = phrase.style != Style::Sequence
        && bank.family.map_or(phrase.style == Style::Pad, Family::is_sustained);
    sampler::play(rng, &bank.samples, &phrase.notes, expression, is_sustained, &mut audio);
    audio
}

fn play_patch(
    rng: &mut Rng,
    patch: &Patch,
    phrase: &Phrase,
    family: Option<Family>,
    length: usize,
) -> Vec<f32> {
    // A keyboard has no wandering pitch, whatever it imitates.
    let expression_family = family.filter(|family| !family.is_sustained() || *family == Organ);
    let (expression, mut audio) = (Expression::choose(rng, expression_family), vec![0.0; length]);
    patch.play(rng, &phrase.notes, expression, &mut audio);
    audio
}
