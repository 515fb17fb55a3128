//! The CPU time of live CLAP instances, in both builds.

use super::audio::{StereoAudio, TestAudio};
use super::builds::Builds;
use super::instance::{Instance, StreamFormat, load_library};
use super::measure::{Comparison, to_milliseconds};
use crate::playback::{BLOCK_SIZE, SAMPLE_RATE, get_resident_megabytes, run_in_real_time};
use anyhow::{Context, Result};
use clack_host::prelude::PluginEntry;
use cpu_time::{ProcessTime, ThreadTime};
use std::time::{Duration, Instant};

const TRACK_COUNT: usize = 60;
const HISS_DBFS: f32 = -70.0;
/// Audio is played in rounds of this length, to one build and then the other, so that a change in the
/// machine's load affects both. The first round is a warm-up, and is not measured.
const ROUND_SECONDS: usize = 2;
/// The workers get this long after a round, so that their backlog is not counted for the other build.
const DRAIN_DURATION: Duration = Duration::from_millis(600);
const USUAL_FORMAT: StreamFormat = StreamFormat { sample_rate: SAMPLE_RATE, block_size: BLOCK_SIZE };
const OTHER_FORMATS: [StreamFormat; 5] = [
    StreamFormat { sample_rate: 44_100, ..USUAL_FORMAT },
    StreamFormat { sample_rate: 96_000, ..USUAL_FORMAT },
    StreamFormat { sample_rate: 192_000, ..USUAL_FORMAT },
    StreamFormat { block_size: 16, ..USUAL_FORMAT },
    StreamFormat { block_size: 8192, ..USUAL_FORMAT },
];

pub fn report(builds: &Builds, audio: &TestAudio, is_short: bool) -> Result<()> {
    let libraries = [load_library(&builds.baseline.library)?, load_library(&builds.current.library)?];
    let sample_count = get_round_samples(USUAL_FORMAT) * if is_short { 3 } else { 7 };
    let stems = audio.extract_tracks(TRACK_COUNT, sample_count);
    report_creation(&libraries[1], &stems)?;

    let report_scenario = |title: &str, tracks: &[StereoAudio], format| {
        compare_builds(&libraries, tracks, format).inspect(|cost| cost.print_row(title, "ms/s"))
    };
    Comparison::print_header("CPU time of each live instance");
    let playing_cost = report_scenario("60 stems", &stems, USUAL_FORMAT)?;
    let loudest_stem = stems.iter().max_by(|a, b| a.compute_energy().total_cmp(&b.compute_energy()));
    report_scenario("One stem", std::slice::from_ref(loudest_stem.context("no stems")?), USUAL_FORMAT)?;
    report_scenario("One mix", &[audio.sessions[0].mix.extract_looped(0, sample_count)], USUAL_FORMAT)?;
    let hiss: Vec<_> = (0..TRACK_COUNT as u64).map(|seed| generate_hiss(seed, sample_count)).collect();
    let hiss_cost = report_scenario("60 tracks of hiss at -70 dBFS", &hiss, USUAL_FORMAT)?;
    if !is_short {
        let create_silence = |_| StereoAudio::from_mono(vec![0.0; 3 * get_round_samples(USUAL_FORMAT)]);
        report_scenario(
            "60 silent tracks",
            &Vec::from_iter((0..TRACK_COUNT).map(create_silence)),
            USUAL_FORMAT,
        )?;
        for format in OTHER_FORMATS {
            let title = format!("8 stems at {} Hz in blocks of {}", format.sample_rate, format.block_size);
            report_scenario(&title, &audio.extract_tracks(8, 2 * get_round_samples(format)), format)?;
        }
    }
    println!(
        "\nHiss costs {:.2} of a stem in the baseline, and {:.2} in the working tree.",
        hiss_cost.baseline / playing_cost.baseline,
        hiss_cost.current / playing_cost.current
    );
    Ok(())
}

fn get_round_samples(format: StreamFormat) -> usize {
    (ROUND_SECONDS * format.sample_rate as usize).next_multiple_of(format.block_size)
}

/// Generates uniform white noise with an RMS level of [`HISS_DBFS`], independent in each channel.
fn generate_hiss(seed: u64, sample_count: usize) -> StereoAudio {
    let mut rng = fastrand::Rng::with_seed(seed);
    let peak = 3f32.sqrt() * 10f32.powf(HISS_DBFS / 20.0);
    StereoAudio {
        channels: [(); 2].map(|()| (0..sample_count).map(|_| peak * (2.0 * rng.f32() - 1.0)).collect()),
    }
}

/// Runs before any other instance exists, because freed memory would be reused and not counted.
fn report_creation(library: &PluginEntry, tracks: &[StereoAudio]) -> Result<()> {
    let start_time = Instant::now();
    let _first_instance = Instance::new(library, USUAL_FORMAT)?;
    let first_duration = start_time.elapsed();
    let (start_time, initial_megabytes) = (Instant::now(), get_resident_megabytes()?);
    let mut instances = create_instances(library, tracks.len(), USUAL_FORMAT)?;
    let further_duration = start_time.elapsed().div_f32(tracks.len() as f32);
    play_round(&mut instances, tracks, USUAL_FORMAT, 0);
    println!(
        "\nThe first instance is ready in {first_duration:.1?}; each further one takes {further_duration:.1?} \
         and {:.2} MB.",
        (get_resident_megabytes()? - initial_megabytes) / tracks.len() as f32
    );
    Ok(())
}

fn create_instances(library: &PluginEntry, count: usize, format: StreamFormat) -> Result<Vec<Instance>> {
    (0..count).map(|_| Instance::new(library, format)).collect()
}

/// Plays each of `tracks` to an instance of its own. Returns milliseconds of CPU time for each second
/// of one track.
fn compare_builds(
    [baseline, current]: &[PluginEntry; 2],
    tracks: &[StereoAudio],
    format: StreamFormat,
) -> Result<Comparison> {
    let mut baseline_instances = create_instances(baseline, tracks.len(), format)?;
    let mut current_instances = create_instances(current, tracks.len(), format)?;
    let round_count = tracks[0].sample_count() / get_round_samples(format);
    let measured_samples = tracks.len() * (round_count - 1) * get_round_samples(format);
    let measured_seconds = measured_samples as f64 / f64::from(format.sample_rate);
    let mut cost = Comparison::default();
    for round in 0..round_count {
        let baseline_time = play_round(&mut baseline_instances, tracks, format, round);
        let current_time = play_round(&mut current_instances, tracks, format, round);
        if round > 0 {
            cost.baseline += to_milliseconds(baseline_time) / measured_seconds;
            cost.current += to_milliseconds(current_time) / measured_seconds;
        }
    }
    Ok(cost)
}

/// Returns the CPU time of the workers and of `process`, without the host's sleeping, waking and reading of the tracks.
fn play_round(
    instances: &mut [Instance],
    tracks: &[StereoAudio],
    format: StreamFormat,
    round: usize,
) -> Duration {
    let round_samples = get_round_samples(format);
    let offset = round * round_samples;
    let (process_start, thread_start) = (ProcessTime::now(), ThreadTime::now());
    let mut audio_thread_time = Duration::ZERO;
    run_in_real_time(round_samples, format.sample_rate, format.block_size, |range| {
        for (instance, track) in instances.iter_mut().zip(tracks) {
            instance.set_input(track.get_block(offset + range.start..offset + range.end));
        }
        let block_start = ThreadTime::now();
        instances.iter_mut().for_each(Instance::process);
        audio_thread_time += block_start.elapsed();
    });
    std::thread::sleep(DRAIN_DURATION);
    process_start.elapsed().saturating_sub(thread_start.elapsed()) + audio_thread_time
}
