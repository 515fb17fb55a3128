//! The network's view of a sound, independent of any target.

use crate::analysis::{Answer, Engine, Listener};
use crate::frontend::ANALYSIS_SAMPLE_RATE;
use crate::model::{EMBEDDING_SIZE, ModelError};
use std::sync::Arc;

/// An answer, with the sound's position in the space of instruments.
#[derive(Clone, Debug)]
pub struct Observation {
    /// What the sound reads as.
    pub answer: Answer,
    /// The embedding in the registry's projection.
    pub point: Vec<f32>,
}

impl Observation {
    /// Listens to mono `samples` at the analysis rate. The answer is the verdict that `timbrel label` gives.
    pub fn from_samples(engine: &Arc<Engine>, samples: &[f32]) -> Result<Self, ModelError> {
        let mut listener = Listener::new(engine.clone(), ANALYSIS_SAMPLE_RATE, 1)
            .expect("the analysis rate is supported")
            .without_steady_skipping();
        let (mut embedding_sum, mut total_weight) = ([0.0; EMBEDDING_SIZE], f32::MIN_POSITIVE);
        listener.push_detailed(samples, |reading, detail| {
            let Some(inference) = detail.inference else { return };
            // Weighting by amplitude keeps tails and spill from moving the mean.
            let weight = crate::dsp::db_to_gain(reading.level_db);
            for (sum, value) in embedding_sum.iter_mut().zip(&inference.output.embedding) {
                *sum += weight * value;
            }
            total_weight += weight;
        })?;
        let point = engine.registry.projection.apply(&embedding_sum.map(|sum| sum / total_weight));
        Ok(Self { answer: listener.finish()?, point })
    }
}
