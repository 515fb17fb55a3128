//! Chooses what plays in each example: solos, changes of instrument, duos, accompanied leads and mixes.

use super::arrangement;
use super::ensemble::Ensemble;
use super::label::Part;
use super::stems::{STEM_SAMPLES, StemFactory};
use crate::render::{SAMPLE_RATE, dsp, rng::Rng};
use std::ops::Range;
use std::rc::Rc;
use timbrel::Group::{self, *};

/// How often each group plays alone. The arrangements add solos of the rhythm section.
const SOLO_WEIGHTS: [(Group, f32); 14] = [
    (Strings, 12.0),
    (Woodwinds, 12.5),
    (Brass, 12.5),
    (Piano, 7.0),
    (Vocal, 12.0),
    (Guitar, 19.0),
    (Bass, 6.5),
    (Drums, 18.0),
    (Mallets, 3.0),
    (Organ, 6.0),
    (Synth, 21.0),
    (Fx, 2.5),
    (Click, 1.6),
    (Reference, 1.5),
];
/// The probability that each group plays in a mix of unrelated stems.
const MIX_PROBABILITIES: [(Group, f32); 12] = [
    (Drums, 0.7),
    (Bass, 0.65),
    (Vocal, 0.5),
    (Guitar, 0.45),
    (Synth, 0.3),
    (Piano, 0.32),
    (Strings, 0.22),
    (Brass, 0.22),
    (Woodwinds, 0.19),
    (Organ, 0.07),
    (Mallets, 0.04),
    (Fx, 0.03),
];
/// An instrument that leads a mix counts this many times its power towards the family that the mix reads as.
const LEAD_SALIENCE: f32 = 6.0;

/// One stem in a scene.
#[derive(Clone)]
pub struct Track {
    pub stem: Rc<Part>,
    pub level_db: f32,
    /// The samples of the example in which it is unmuted.
    pub active_range: Range<usize>,
    pub salience: f32,
}

impl Track {
    pub fn new(stem: Rc<Part>, level_db: f32) -> Self {
        Self { stem, level_db, active_range: 0..usize::MAX, salience: 1.0 }
    }

    /// A track at a level that is usual for its group in a mix, which may enter late or stop early.
    fn create_for_mix(rng: &mut Rng, stem: Rc<Part>, length: usize) -> Self {
        let group = stem.label.group;
        let mean_db = if matches!(group, Some(Vocal | Bass | Drums)) { 0.0 } else { -3.0 };
        let edit_probability = if group == Some(Vocal) { 0.4 } else { 0.15 };
        let edit = rng.random_index(length);
        let mut track = Self::new(stem, mean_db + rng.normal(3.5));
        if rng.random_bool(edit_probability) {
            track.active_range = if rng.random_bool(0.55) { edit..usize::MAX } else { 0..edit };
        }
        track
    }
}

pub type Scene = Vec<Track>;

#[derive(Clone, Copy)]
enum SceneKind {
    Solo,
    Noise,
    Change,
    Duo,
    UnrelatedMix,
    Arrangement,
    RealSong,
}

/// An arrangement gives about five scenes, and the other kinds one.
const SCENE_WEIGHTS: [(SceneKind, f32); 7] = [
    (SceneKind::Solo, 52.0),
    (SceneKind::Noise, 1.8),
    (SceneKind::Change, 6.0),
    (SceneKind::Duo, 7.0),
    (SceneKind::UnrelatedMix, 16.0),
    (SceneKind::Arrangement, 7.5),
    (SceneKind::RealSong, 2.0),
];

/// Draws scenes for examples of `length` samples. Some draws give none.
pub fn draw_scenes(rng: &mut Rng, factory: &mut StemFactory, length: usize) -> Option<Vec<Scene>> {
    let scene = match rng.choose_from_table(&SCENE_WEIGHTS) {
        SceneKind::Solo => {
            let group = rng.choose_from_table(&SOLO_WEIGHTS);
            let stem = factory.render_stem(rng, group, None)?;
            create_solo(rng, factory, stem, length)?
        }
        SceneKind::Noise => {
            let mut noise = factory.sampler.render_noise(rng, STEM_SAMPLES, 0.3)?;
            factory.process_part(rng, &mut noise);
            vec![Track::new(Rc::new(noise), 0.0)]
        }
        SceneKind::Change => {
            let [mut first, mut second] = draw_pair(rng, factory, 4.0)?;
            let cut = length / 8 + rng.random_index(length * 5 / 8);
            let gap = if rng.random_bool(0.3) { rng.random_index(length / 6) } else { 0 };
            (first.active_range.end, second.active_range.start) = (cut, cut + gap);
            vec![first, second]
        }
        SceneKind::Duo => draw_pair(rng, factory, 1.5)?.into(),
        SceneKind::UnrelatedMix => draw_unrelated_mix(rng, factory, length)?,
        SceneKind::Arrangement => return draw_arrangement(rng, factory, length),
        SceneKind::RealSong => draw_real_song(rng, factory, length)?,
    };
    Some(vec![scene])
}

/// One stem, perhaps with spill, which may enter late over that spill or over noise.
fn create_solo(rng: &mut Rng, factory: &mut StemFactory, stem: Rc<Part>, length: usize) -> Option<Scene> {
    let mut scene = vec![Track::new(stem, 0.0)];
    if rng.random_bool(0.08) {
        scene[0].active_range.start = rng.random_index(length * 2 / 3);
    }
    if rng.random_bool(0.17) {
        for _ in 0..*rng.choose(&[1, 1, 2, 3]) {
            let other_group = draw_pitched_group(rng);
            let group = *rng.choose(&[Drums, Drums, Piano, Bass, other_group, other_group]);
            scene.push(Track::new(factory.draw_stem(rng, group)?, rng.uniform(-32.0, -13.0)));
        }
    }
    Some(scene)
}

/// A group that has a presence, by its weight as a solo.
fn draw_pitched_group(rng: &mut Rng) -> Group {
    rng.choose_from_table(&SOLO_WEIGHTS[..Group::WITH_PRESENCE.len()])
}

fn draw_pair(rng: &mut Rng, factory: &mut StemFactory, level_deviation_db: f32) -> Option<[Track; 2]> {
    let mut draw_track = || {
        let group = draw_pitched_group(rng);
        Some(Track::new(factory.draw_stem(rng, group)?, rng.normal(level_deviation_db)))
    };
    Some([draw_track()?, draw_track()?])
}

fn draw_unrelated_mix(rng: &mut Rng, factory: &mut StemFactory, length: usize) -> Option<Scene> {
    let mut scene = Scene::new();
    for (group, probability) in MIX_PROBABILITIES {
        // Guitars, voices and synthesizers come in layers.
        let layer_count =
            1 + usize::from(matches!(group, Guitar | Vocal | Synth | Drums | Brass) && rng.random_bool(0.3));
        for _ in 0..layer_count * usize::from(rng.random_bool(probability)) {
            let stem = factory.draw_stem(rng, group)?;
            scene.push(Track::create_for_mix(rng, stem, length));
        }
    }
    Some(scene)
}

/// An ensemble in one key and tempo, often under a real voice or lead instrument: several mixes of it, and
/// some of its stems alone.
fn draw_arrangement(rng: &mut Rng, factory: &mut StemFactory, length: usize) -> Option<Vec<Scene>> {
    let ensemble = Ensemble::choose(rng);
    let lead_group = rng.choose_from_table(ensemble.lead_groups);
    let lead = factory.draw_stem(rng, lead_group)?;
    let song = rng.choose_weighted(&factory.sampler.library.arrangements, |song| song.seconds.sqrt())?;
    let parts =
        arrangement::draw_parts(rng, song, ensemble, STEM_SAMPLES as f32 / SAMPLE_RATE, Some(&lead.audio));
    let mut stems = Vec::from_iter(
        parts.iter().filter_map(|part| factory.render_stem(rng, part.group, Some(&part.notes))),
    );
    let mut scenes = Vec::new();
    for stem in &stems {
        if rng.random_bool(0.25) {
            scenes.extend(create_solo(rng, factory, stem.clone(), length));
        }
    }
    if rng.random_bool(0.5) {
        // Arranged parts are played on samples or models. This one may be a real performance.
        let group = rng.choose_from_table(ensemble.chord_groups);
        stems.extend(factory.draw_stem(rng, group));
    }
    for keep_probability in [0.95, 0.8, 0.6, 0.55] {
        let mut scene = Scene::new();
        for stem in &stems {
            if rng.random_bool(keep_probability) {
                scene.push(Track::create_for_mix(rng, stem.clone(), length));
            }
        }
        if keep_probability < 0.7 && lead_group != Vocal {
            // A soloist over an accompaniment.
            let backing_power: f32 = scene.iter().map(|track| 10f32.powf(track.level_db / 10.0)).sum();
            let level_db = 10.0 * backing_power.max(0.1).log10() + rng.uniform(-1.0, 9.0);
            scene.push(Track { salience: LEAD_SALIENCE, ..Track::new(lead.clone(), level_db) });
        } else if rng.random_bool(0.7) {
            scene.push(Track::create_for_mix(rng, lead.clone(), length));
        }
        scenes.push(scene);
    }
    Some(scenes)
}

/// Some of the aligned stems of a real song, at random levels and in another key.
fn draw_real_song(rng: &mut Rng, factory: &StemFactory, length: usize) -> Option<Scene> {
    let stems =
        rng.choose_weighted(&factory.sampler.library.song_windows, |stems| (stems.len() as f32).sqrt())?;
    let speed = (rng.normal(1.5) / 12.0).exp2();
    let start = rng.random_index(stems[0].1.len().saturating_sub(STEM_SAMPLES * 5 / 4));
    let keep_probability = (rng.uniform(3.0, 7.0) / stems.len() as f32).min(0.85);
    let mut scene = Scene::new();
    for (label, audio) in stems {
        if rng.random_bool(keep_probability) {
            let mut audio = dsp::resample_at_speed(audio, start, speed, STEM_SAMPLES);
            // A stem that rests here keeps its low level.
            let rms = dsp::compute_rms(&audio);
            dsp::normalize_rms(&mut audio, rms / rms.max(0.04));
            scene.push(Track::create_for_mix(rng, Rc::new(Part { audio, label: label.clone() }), length));
        }
    }
    Some(scene)
}
