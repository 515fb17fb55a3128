//! Renders one dry part of a group: a recording, or notes played on samples, a soundfont or a model.

mod drums;
mod effect_chains;
mod instruments;
mod notes;
mod recordings;
mod sound_effects;
mod synthesizers;

use super::label::Part;
use super::library::{Bank, Library};
use crate::render::{dsp, phrase::Note, rng::Rng, soundfont::Font};
use timbrel::{Family, Group};

/// What to render.
#[derive(Clone, Copy)]
pub struct PartRequest<'a> {
    pub group: Group,
    /// The notes of an arrangement. Without them, the player composes a phrase or plays a recording.
    pub notes: Option<&'a [Note]>,
    pub length: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Player {
    Performance,
    /// One recorded note, unchanged.
    SingleNote,
    Sampler,
    Soundfont,
    Waveguide,
    Synthesizer,
}

/// The sampling weight of each player for a family.
fn get_player_weights(family: Family) -> [(Player, f32); 6] {
    use Player::*;
    let weights = match family {
        Family::Strings => [48.0, 10.0, 24.0, 10.0, 0.0, 0.0],
        Family::Woodwinds => [44.0, 11.0, 34.0, 10.0, 0.0, 0.0],
        Family::Brass => [42.0, 10.0, 32.0, 12.0, 0.0, 0.0],
        Family::Piano => [36.0, 5.0, 38.0, 12.0, 0.0, 13.0],
        Family::Vocal => [84.0, 6.0, 7.0, 3.0, 0.0, 0.0],
        Family::Guitar => [44.0, 7.0, 36.0, 8.0, 5.0, 0.0],
        Family::Bass => [22.0, 9.0, 36.0, 9.0, 4.0, 24.0],
        Family::Drums => [22.0, 9.0, 69.0, 0.0, 0.0, 0.0],
        Family::Mallets => [9.0, 28.0, 40.0, 18.0, 0.0, 0.0],
        _ => [18.0, 18.0, 24.0, 16.0, 0.0, 42.0],
    };
    let players = [Performance, SingleNote, Sampler, Soundfont, Waveguide, Synthesizer];
    std::array::from_fn(|index| (players[index], weights[index]))
}

pub struct SourceSampler<'a> {
    pub library: &'a Library,
    /// In the order of `FONTS`. Empty for validation, where only the library's own audio may sound.
    pub fonts: Vec<Font>,
}

impl<'a> SourceSampler<'a> {
    /// A part at an RMS level of 1. None if twenty draws gave nothing, as when the library lacks the group.
    pub fn render_part(&mut self, rng: &mut Rng, request: PartRequest) -> Option<Part> {
        (0..20).find_map(|_| {
            let mut part = self.try_render_part(rng, request)?;
            effect_chains::apply_random_effects(rng, &mut part.audio, request.group);
            (dsp::compute_rms(&part.audio) > 1e-6).then(|| {
                dsp::normalize_rms(&mut part.audio, 1.0);
                part
            })
        })
    }

    fn try_render_part(&mut self, rng: &mut Rng, request: PartRequest) -> Option<Part> {
        let Some(family) = request.group.family() else {
            return match request.group {
                Group::Synth => self.play_synth_part(rng, request),
                Group::Fx => self.play_sound_effect(rng, request),
                Group::Click => self.play_click(rng, request.length),
                _ => self.play_performance(rng, request),
            };
        };
        let mut weights = get_player_weights(family);
        if request.notes.is_some() {
            // Recordings cannot follow an arrangement.
            (weights[0].1, weights[1].1) = (0.0, 0.0);
        }
        match rng.choose_from_table(&weights) {
            Player::Performance => self.play_performance(rng, request),
            Player::SingleNote => self.play_single_note(rng, request),
            Player::Sampler if family == Family::Drums => self.play_drums(rng, request),
            Player::Sampler => self.play_samples(rng, request, family),
            Player::Soundfont => self.play_soundfont(rng, request, Some(family)),
            Player::Waveguide => self.play_waveguide(rng, request, family),
            Player::Synthesizer => self.play_imitation(rng, request, family),
        }
    }

    pub fn choose_bank(&self, rng: &mut Rng, is_eligible: impl Fn(&Bank) -> bool) -> Option<&'a Bank> {
        rng.choose_weighted(
            &self.library.banks,
            |bank| if is_eligible(bank) { bank.sampling_weight } else { 0.0 },
        )
    }

    /// None during validation, which has no models, since training has the same ones.
    fn require_models(&self) -> Option<()> {
        (!self.fonts.is_empty()).then_some(())
    }

    fn choose_font(&mut self, rng: &mut Rng) -> Option<&mut Font> {
        let weights = Vec::from_iter(super::programs::FONTS.iter().map(|(_, weight)| *weight).enumerate());
        self.fonts.get_mut(rng.choose_from_table(&weights))
    }
}
