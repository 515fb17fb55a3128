//! From samples to readings and track summaries, without I/O or threads.

mod accumulator;
mod activity;
mod aggregator;
mod answer;
mod context;
mod engine;
mod idle;
mod level_bins;
mod listener;
mod reading;
mod scheduler;
mod settings;
mod skimmer;
mod smoother;
mod statistics;
mod steady;
mod step_processor;
mod step_scores;
mod stored_summary;
mod summary;

pub use answer::Answer;
pub use engine::Engine;
pub use listener::Listener;
pub use reading::{Reading, State, StepDetail, StepInference};
pub use settings::Settings;
pub use summary::{TrackProfile, TrackSummary};

use crate::frontend::{ANALYSIS_SAMPLE_RATE, STEP_SAMPLES};

/// The time between readings.
pub const STEP_SECONDS: f32 = STEP_SAMPLES as f32 / ANALYSIS_SAMPLE_RATE as f32;
