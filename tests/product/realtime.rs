use crate::support::*;
use proptest::prelude::*;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, mpsc};
use timbrel::analysis::TrackSummary;
use timbrel::realtime::{AnalysisClient, Pool, SharedSummary, StreamFormat, TimingStats};
use timbrel::{Family, Reading};

const BLOCK_SIZE: usize = 512;
const FORMAT: StreamFormat =
    StreamFormat { sample_rate: SAMPLE_RATE, channel_count: 1, max_block_size: BLOCK_SIZE };

#[derive(Debug, PartialEq)]
struct Publication {
    sample: u64,
    reading: Reading,
}

fn create_pool() -> Arc<Pool> {
    Arc::new(Pool::new(get_engine(), 1).unwrap())
}

fn create_client(mut observer: impl FnMut() + Send + 'static) -> (AnalysisClient, Arc<TimingStats>) {
    let timing_stats = Arc::<TimingStats>::default();
    (
        AnalysisClient::new(create_pool(), FORMAT, timing_stats.clone(), move |_, _| observer()).unwrap(),
        timing_stats,
    )
}

fn play(client: &mut AnalysisClient, audio: &[f32], is_offline: bool) -> Vec<Publication> {
    let mut publications = Vec::new();
    for (index, block) in audio.chunks(BLOCK_SIZE).enumerate() {
        client.process(&[block], is_offline, |offset, &reading| {
            publications.push(Publication { sample: (index * BLOCK_SIZE + offset) as u64, reading });
        });
    }
    publications
}

/// The readings of a listener, each `delay` samples later.
fn compute_expected_publications(audio: &[f32], delay: u64) -> Vec<Publication> {
    let readings = collect_readings(audio, SAMPLE_RATE, 1).into_iter();
    let publications = readings.map(|reading| Publication { sample: reading.sample + delay, reading });
    publications.filter(|publication| publication.sample < audio.len() as u64).collect()
}

#[test]
fn every_reading_is_published_at_exactly_the_delay() {
    let ((mut client, timing_stats), audio) = (create_client(|| ()), get_demo_part(Family::Piano));
    let expected = compute_expected_publications(audio, client.get_delay());
    assert_eq!(play(&mut client, audio, true), expected);
    assert_eq!((expected.len(), timing_stats.late_readings.load(Relaxed)), (32, 0));
}

#[test]
fn instances_beyond_the_first_64_of_a_worker_get_a_longer_fixed_delay() {
    let (pool, audio) = (create_pool(), &get_demo_part(Family::Piano)[..count_samples(0.5)]);
    let add_client = || AnalysisClient::new(pool.clone(), FORMAT, Arc::default(), |_, _| ()).unwrap();
    let mut clients = Vec::from_iter((0..100).map(|_| add_client()));
    assert_eq!([0, 63, 99].map(|index| clients[index].get_delay()), [1088, 1088, 1088 + 36 * 24]);
    // A reactivated instance gets its slot again.
    drop(clients.remove(80));
    clients.insert(80, add_client());
    assert_eq!(clients[80].get_delay(), 1088 + 17 * 24);
    for index in [99, 0, 80] {
        let expected = compute_expected_publications(audio, clients[index].get_delay());
        assert_eq!(play(&mut clients[index], audio, true), expected);
    }
}

#[test]
fn the_shared_summary_outlives_a_client_and_can_be_replaced() {
    let (pool, summary) = (create_pool(), Arc::<SharedSummary>::default());
    let activate = || {
        AnalysisClient::with_summary(pool.clone(), FORMAT, Arc::default(), summary.clone(), |_, _| ())
            .unwrap()
    };
    play(&mut activate(), get_demo_part(Family::Brass), true);
    assert_eq!(summary.get().get_answer(&get_engine()).family, Some(Family::Brass));
    let (mut client, bleed) = (activate(), apply_gain_db(get_demo_part(Family::Guitar), -34.0));
    assert!(
        play(&mut client, &bleed, true)
            .iter()
            .all(|published| published.reading.verdict.family == Some(Family::Brass))
    );
    summary.restore(TrackSummary::default());
    assert!(summary.get().is_empty());
    assert_eq!(play(&mut client, &bleed, true).last().unwrap().reading.verdict.family, Some(Family::Guitar));
}

#[test]
fn a_stalled_worker_drops_the_backlog_and_never_blocks_live_audio() {
    let (release, stall) = mpsc::channel::<()>();
    let (mut client, timing_stats) = create_client(move || _ = stall.recv());
    assert_eq!(play(&mut client, get_demo_part(Family::Piano), false), []);
    assert!(timing_stats.dropped_samples.load(Relaxed) > count_samples(2.0) as u64);
    drop(release);
    let resumed =
        (0..1000).map(|_| play(&mut client, get_demo_part(Family::Drums), true)).find(|publications| {
            std::thread::sleep(std::time::Duration::from_millis(10));
            publications.len() > 20
        });
    assert_eq!(resumed.unwrap().last().unwrap().reading.verdict.family, Some(Family::Drums));
}

#[test]
fn a_bounce_does_not_hang_on_a_stalled_worker() {
    let (release, stall) = mpsc::channel::<()>();
    let (mut client, _) = create_client(move || _ = stall.recv());
    assert_eq!(play(&mut client, get_demo_part(Family::Piano), true), []);
    drop(release);
}

#[test]
fn a_panic_in_the_worker_is_counted_and_analysis_resumes() {
    let mut reading_count = 0;
    let (mut client, timing_stats) = create_client(move || {
        reading_count += 1;
        assert_ne!(reading_count, 3, "an intended panic");
    });
    assert_eq!(
        play(&mut client, get_demo_part(Family::Piano), true).last().unwrap().reading.now.family,
        Some(Family::Piano)
    );
    assert_eq!(timing_stats.worker_failures.load(Relaxed), 1);
}

#[test]
fn a_late_reading_is_published_on_arrival_and_counted() {
    let ((release, stall), (observation_sender, observations)) = (mpsc::channel::<()>(), mpsc::channel());
    let (mut client, timing_stats) = create_client(move || _ = (stall.recv(), observation_sender.send(())));
    assert_eq!(play(&mut client, &get_demo_part(Family::Piano)[..count_samples(0.25)], false), []);
    drop(release);
    // The first reading is in the ring by the time that the second is observed.
    assert_eq!(observations.iter().take(2).count(), 2);
    let publications = play(&mut client, &[0.0; BLOCK_SIZE], false);
    assert_eq!(
        (publications[0].sample, publications.len() as u64),
        (0, timing_stats.late_readings.load(Relaxed))
    );
}

proptest! {
    #![proptest_config(create_proptest_config(6))]
    #[test]
    fn counted_silence_gives_the_readings_of_copied_silence(lengths in prop::collection::vec((0..30_000usize, 0..9000usize), 5)) {
        let make_phrase = |&(rest_length, sound_length): &(usize, usize)| {
            [&vec![0.0; rest_length], &get_demo_part(Family::Brass)[..sound_length]].concat()
        };
        let (audio, (mut client, _)) = (Vec::from_iter(lengths.iter().flat_map(make_phrase)), create_client(|| ()));
        let expected = compute_expected_publications(&audio, client.get_delay());
        prop_assert_eq!(play(&mut client, &audio, true), expected);
    }
}
