//! The two feature spaces in which instruments are identified.

use super::clip::{Clip, create_listener};
use crate::corpus;
use crate::fit::Example;
use crate::render::seconds_to_samples;
use rayon::prelude::*;
use std::sync::Arc;
use timbrel::Engine;
use timbrel::advice::descriptors::{self, DESCRIPTORS, Description, DescriptorGroup};
use timbrel::frontend::ANALYSIS_SAMPLE_RATE;

/// A note's embedding is the last of this many, which fill the network's context of 1.1 s.
const EMBEDDING_STEPS: usize = 12;
/// The audio that is analysed for it, with room for a quiet start.
const MAX_NOTE_SECONDS: f32 = 1.3;
const MAX_NOTES_PER_PERFORMANCE: usize = 24;
const MAX_STANDARD_SCORE: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum FeatureSpaceKind {
    /// The network's embedding, which the product uses
    Embedding,
    /// Standardised descriptors, as in the paper
    Descriptors,
}

impl FeatureSpaceKind {
    pub const ALL: [Self; 2] = [Self::Embedding, Self::Descriptors];
}

pub enum FeatureSpace {
    Embedding(Arc<Engine>),
    Descriptors(Standardiser),
}

impl FeatureSpace {
    /// Descriptors are standardised on a fifth of `notes`.
    pub fn new(kind: FeatureSpaceKind, engine: &Arc<Engine>, notes: &[Clip]) -> Self {
        match kind {
            FeatureSpaceKind::Embedding => Self::Embedding(engine.clone()),
            FeatureSpaceKind::Descriptors => Self::Descriptors(Standardiser::fit(notes)),
        }
    }

    /// Returns the features of a clip of one note, or `None` if no note is detected.
    pub fn extract_note(&self, clip: &Clip) -> Option<Example> {
        match self {
            Self::Embedding(engine) => compute_embedding(engine, &clip.audio),
            Self::Descriptors(standardiser) => Some(standardiser.apply(&corpus::describe_note(&clip.audio)?)),
        }
    }
}

fn compute_embedding(engine: &Arc<Engine>, audio: &[f32]) -> Option<Example> {
    let audio = &audio[..audio.len().min(seconds_to_samples(MAX_NOTE_SECONDS))];
    let (mut step_count, mut example) = (0, None);
    let result = create_listener(engine, ANALYSIS_SAMPLE_RATE).without_steady_skipping().push_detailed(
        audio,
        |_, detail| {
            if let Some(inference) = detail.inference.filter(|_| step_count < EMBEDDING_STEPS) {
                let output = &inference.output;
                step_count += 1;
                example = Some(Example {
                    features: output.embedding.into(),
                    pitch: None,
                    is_synthetic: output.synthetic > 0.0,
                });
            }
        },
    );
    result.expect("the embedded model runs");
    example
}

struct Moments {
    mean: f32,
    standard_deviation: f32,
}

/// Maps each descriptor, except those of pitch, to its standard score.
pub struct Standardiser(Vec<Moments>);

impl Standardiser {
    fn fit(notes: &[Clip]) -> Self {
        let descriptions = notes.par_iter().step_by(5).filter_map(|clip| corpus::describe_note(&clip.audio));
        let rows: Vec<Vec<f32>> = descriptions.map(|note| scale_descriptors(&note).collect()).collect();
        let compute_moments = |column: usize| {
            let values: Vec<_> =
                rows.iter().map(|row| row[column]).filter(|value| value.is_finite()).collect();
            let mean = values.iter().sum::<f32>() / values.len() as f32;
            let variance =
                values.iter().map(|value| (value - mean).powi(2)).sum::<f32>() / values.len() as f32;
            Moments { mean, standard_deviation: variance.sqrt() }
        };
        Self((0..rows.first().map_or(0, Vec::len)).map(compute_moments).collect())
    }

    /// A descriptor that is undefined for `note` takes the mean.
    fn apply(&self, note: &Description) -> Example {
        let standardise = |(value, moments): (f32, &Moments)| {
            let score = (value - moments.mean) / moments.standard_deviation;
            if value.is_finite() { score.clamp(-MAX_STANDARD_SCORE, MAX_STANDARD_SCORE) } else { 0.0 }
        };
        let features = scale_descriptors(note).zip(&self.0).map(standardise).collect();
        Example { features, pitch: note.pitch, is_synthetic: false }
    }

    /// Returns the features of each note of a performance.
    pub fn extract_notes(&self, clip: &Clip) -> Vec<Example> {
        descriptors::describe(&clip.audio, MAX_NOTES_PER_PERFORMANCE)
            .iter()
            .map(|note| self.apply(note))
            .collect()
    }
}

fn scale_descriptors(note: &Description) -> impl Iterator<Item = f32> {
    let values = DESCRIPTORS
        .iter()
        .zip(&note.values)
        .filter(|(descriptor, _)| descriptor.group != DescriptorGroup::Pitch);
    values.map(|(descriptor, &value)| descriptor.unit.to_perceptual_scale(value))
}
