//! Teaches sounds, and registers a store's sounds with an engine.

use super::cache::{CacheEntry, FileStamp, PrototypeCache};
use super::{InstrumentRecording, MIN_RECORDING_SECONDS, Recording, Store, StoreError};
use crate::analysis::{Answer, Engine, Listener};
use crate::frontend::ANALYSIS_SAMPLE_RATE;
use crate::instruments::PrototypeStatistics;
use crate::model::ModelError;
use crate::taxonomy::{Family, Group, Instrument, InvalidName};
use std::path::Path;
use std::sync::Arc;

/// Why a sound was not taught, or a taught one was not loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TeachError {
    /// The name is empty, too long, or has control characters.
    #[error(transparent)]
    Name(#[from] InvalidName),
    /// The recording has no sound.
    #[error("the audio is silent; about ten seconds of the instrument are needed")]
    Silent,
    /// The recording has only this many seconds of sound.
    #[error(
        "there are only {0:.1} s of sound; at least {MIN_RECORDING_SECONDS} s are needed, and ten are better"
    )]
    TooShort(f32),
    /// The recording is steady noise, which only [`Group::Fx`] accepts.
    #[error("the audio is noise, not an instrument")]
    Noise,
    /// The store could not be read or written.
    #[error(transparent)]
    Store(#[from] StoreError),
    /// Inference failed.
    #[error(transparent)]
    Model(#[from] ModelError),
}

/// Saves `recording` in `store` under `name`. [`load_instruments`] then registers it.
///
/// If `group` is a family, the sound will read as that family; otherwise it keeps the one that it reads as
/// now. If `name` is the title of one of the group's roles, the sound will have that role.
pub fn teach_instrument(
    engine: &Arc<Engine>,
    store: &Store,
    name: &str,
    group: Group,
    recording: &Recording,
) -> Result<Instrument, TeachError> {
    // An invalid name is reported before any fault of the audio.
    Instrument::new(name, Family::Strings)?;
    match recording.get_seconds() {
        0.0 => return Err(TeachError::Silent),
        seconds if seconds < MIN_RECORDING_SECONDS => return Err(TeachError::TooShort(seconds)),
        _ => {}
    }
    let samples = recording.to_samples();
    let answer = compute_verdict(engine, &samples)?;
    // A shaker may be taught although it is noise, but not a track's hiss or hum.
    if answer.family.is_none() && recording.is_steady() && group != Group::Fx {
        return Err(TeachError::Noise);
    }
    let instrument =
        Instrument::new(name, group.family().unwrap_or_else(|| get_top_family(&answer)))?.with_group(group);
    store.add(&InstrumentRecording::new(instrument, samples))?;
    Ok(instrument)
}

/// Replaces the taught instruments of `engine` with those in `store`, and returns an error for each that cannot
/// be loaded. The network runs only on files that are not in the store's cache.
pub fn load_instruments(engine: &Arc<Engine>, store: &Store) -> Vec<TeachError> {
    let (directory, files) = match (store.get_directory(), store.list_files()) {
        (_, Err(error)) => return vec![error.into()],
        (Some(directory), Ok(files)) => (directory, files),
        (None, Ok(_)) => return Vec::new(),
    };
    let cache = PrototypeCache::read(directory, engine);
    let (mut entries, mut errors) = (Vec::new(), Vec::new());
    for path in files {
        match load_entry(engine, &cache, &path) {
            Ok(entry) => entries.push(entry),
            Err(error) => errors.push(error),
        }
    }
    // A store that cannot be written is still usable, only slower to load.
    cache.write(&entries).ok();
    engine.set_prototypes(entries.iter().filter_map(CacheEntry::to_prototype).collect());
    errors
}

fn load_entry(engine: &Arc<Engine>, cache: &PrototypeCache, path: &Path) -> Result<CacheEntry, TeachError> {
    let stamp = FileStamp::read(path).map_err(|error| StoreError::Io(path.into(), error))?;
    if let Some(entry) = cache.find_entry(&stamp) {
        return Ok(entry.clone());
    }
    let recording = Store::read_file(path)?;
    let statistics = compute_statistics(engine, &recording.samples)?;
    Ok(CacheEntry::new(
        stamp,
        recording.instrument,
        statistics.ok_or_else(|| StoreError::Damaged(path.into()))?,
    ))
}

/// Summarises the embeddings of the steps of `samples`. Returns `None` if all are under the gate.
fn compute_statistics(
    engine: &Arc<Engine>,
    samples: &[f32],
) -> Result<Option<PrototypeStatistics>, ModelError> {
    let (mut listener, mut points) = (create_listener(engine).without_steady_skipping(), Vec::new());
    listener.push_detailed(samples, |_, detail| {
        points.extend(
            detail.inference.map(|inference| engine.registry.projection.apply(&inference.output.embedding)),
        );
    })?;
    let synthetic = listener.finish()?.synthetic;
    Ok(PrototypeStatistics::from_points(&points).map(|statistics| statistics.with_synthetic(synthetic)))
}

fn compute_verdict(engine: &Arc<Engine>, samples: &[f32]) -> Result<Answer, ModelError> {
    let mut listener = create_listener(engine);
    listener.skim(samples)?;
    listener.finish()
}

/// The family with the highest score, even if no instrument is likelier.
fn get_top_family(answer: &Answer) -> Family {
    let compare_scores = |first: &Family, second: &Family| {
        answer.scores[first.index()].total_cmp(&answer.scores[second.index()])
    };
    Family::ALL.into_iter().max_by(compare_scores).expect("there are families")
}

fn create_listener(engine: &Arc<Engine>) -> Listener {
    Listener::new(engine.clone(), ANALYSIS_SAMPLE_RATE, 1).expect("the analysis rate is within the limits")
}
