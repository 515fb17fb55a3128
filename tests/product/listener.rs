use crate::support::*;
use proptest::prelude::*;
use timbrel::analysis::{TrackProfile, TrackSummary};
use timbrel::{Answer, Family, Group, Listener, Reading, Settings, State};

fn create_listener() -> Listener {
    Listener::new(get_engine(), SAMPLE_RATE, 1).unwrap()
}

/// As `timbrel label` computes it.
fn skim_summary(audio: &[f32], channel_count: usize) -> TrackSummary {
    let mut listener = Listener::new(get_engine(), SAMPLE_RATE, channel_count).unwrap();
    listener.skim(audio).unwrap();
    listener.finish_summary().unwrap()
}

fn skim_verdict(audio: &[f32]) -> Answer {
    skim_summary(audio, 1).get_answer(&get_engine())
}

/// As the plugin computes it.
fn play(listener: &mut Listener, audio: &[f32]) -> Answer {
    let mut verdict = Answer::default();
    listener.push(audio, |reading| verdict = reading.verdict).unwrap();
    verdict
}

fn get_label_at(readings: &[Reading], seconds: f32) -> (State, Option<Family>) {
    let reading = readings.iter().find(|reading| reading.sample >= count_samples(seconds) as u64).unwrap();
    (reading.state, reading.now.family)
}

fn generate_noise(seconds: f32, seed: u64) -> Vec<f32> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..count_samples(seconds)).map(|_| rng.f32() - 0.5).collect()
}

/// Adds `event` to `audio` at each of `start_seconds`.
fn add_events(mut audio: Vec<f32>, event: &[f32], start_seconds: impl IntoIterator<Item = f32>) -> Vec<f32> {
    for start in start_seconds.into_iter().map(count_samples) {
        audio[start..].iter_mut().zip(event).for_each(|(sum, sample)| *sum += sample);
    }
    audio
}

#[test]
fn follows_the_demo_through_its_families() {
    let readings = collect_readings(get_demo_audio(), SAMPLE_RATE, 1);
    assert_eq!(readings.len(), 226);
    let mut families = Vec::from_iter(readings.iter().filter_map(|reading| reading.now.family));
    families.dedup();
    assert_eq!(families, DEMO_FAMILIES);
    for answer in readings.iter().flat_map(|reading| [reading.now, reading.verdict]) {
        assert!(answer.instrument.is_none_or(|instrument| Some(instrument.family()) == answer.family));
        assert!(answer.role.is_none_or(|role| Some(role.group()) == answer.group));
        assert!(answer.scores.iter().sum::<f32>() <= 1.0001);
    }
}

#[test]
fn a_label_is_held_through_a_rest_and_then_cleared() {
    let audio = [&generate_silence(1.0), get_demo_part(Family::Piano), &generate_silence(5.0)].concat();
    let readings = collect_readings(&audio, SAMPLE_RATE, 1);
    assert_eq!(get_label_at(&readings, 0.9), (State::Waiting, None));
    assert_eq!(get_label_at(&readings, 1.5), (State::Playing, Some(Family::Piano)));
    assert_eq!(get_label_at(&readings, 7.5), (State::Held, Some(Family::Piano)));
    assert_eq!(get_label_at(&readings, 8.7), (State::Silent, None));
    let last = readings.last().unwrap();
    assert_eq!((last.verdict.family, last.verdict.group), (Some(Family::Piano), Some(Group::Piano)));
    assert!(readings[30].active[Group::Piano.index()] && !last.active.contains(&true));
}

#[test]
fn audio_under_the_gate_is_silence() {
    let mut listener = create_listener();
    listener.set_settings(Settings { gate_db: -40.0, ..Settings::DEFAULT });
    let quiet = apply_gain_db(get_demo_part(Family::Piano), -40.0);
    listener.push(&quiet, |reading| assert_eq!(reading.state, State::Waiting)).unwrap();
    assert_eq!(listener.finish().unwrap(), Answer::default());
    assert_eq!(skim_verdict(&quiet).family, Some(Family::Piano));
}

#[test]
fn noise_and_dc_have_no_family() {
    let noise = generate_noise(2.0, 1);
    let readings = collect_readings(&noise, SAMPLE_RATE, 1);
    assert_eq!(get_label_at(&readings, 1.8), (State::Noise, None));
    assert!(readings.iter().all(|reading| reading.verdict.family.is_none()));
    assert_eq!(skim_verdict(&noise).family, None);
    assert_eq!(skim_verdict(&vec![0.25; count_samples(2.0)]).family, None);
}

#[test]
fn an_instrument_over_idle_hiss_is_answered_at_once() {
    let hiss = apply_gain_db(&generate_noise(7.0, 1), -60.0);
    let piano = apply_gain_db(get_demo_part(Family::Piano), -20.0);
    let readings = collect_readings(&add_events(hiss, &piano, [5.0]), SAMPLE_RATE, 1);
    assert_eq!(get_label_at(&readings, 4.8), (State::Noise, None));
    assert_eq!(get_label_at(&readings, 5.7), (State::Playing, Some(Family::Piano)));
}

#[test]
fn long_spill_does_not_outweigh_the_tracks_own_instrument() {
    let spill = apply_gain_db(get_demo_part(Family::Drums), -30.0).repeat(7);
    assert_eq!(skim_verdict(&spill).family, Some(Family::Drums));
    assert_eq!(
        skim_verdict(&[&spill, get_demo_part(Family::Brass), &spill].concat()).family,
        Some(Family::Brass)
    );
}

#[test]
fn a_passage_after_long_spill_is_analysed_to_its_end() {
    let spill = apply_gain_db(get_demo_part(Family::Piano), -30.0).repeat(7);
    let (opening, rest) = (&get_demo_part(Family::Piano)[..count_samples(1.7)], get_demo_part(Family::Brass));
    let audio = [&spill, opening, &apply_gain_db(rest, -2.0).repeat(2), &spill].concat();
    assert_eq!(skim_verdict(&audio).family, Some(Family::Brass));
}

#[test]
fn steady_playing_is_analysed_less_often_with_the_same_answer() {
    let audio = get_demo_part(Family::Piano).repeat(4);
    let [(skipped_count, skipped_labels), (full_count, full_labels)] =
        [create_listener(), create_listener().without_steady_skipping()].map(|mut listener| {
            let (mut embeddings, mut labels) = (Vec::new(), Vec::new());
            let result = listener.push_detailed(&audio, |reading, detail| {
                embeddings.extend(detail.inference.map(|inference| inference.output.embedding));
                labels.push(reading.now.family);
            });
            result.unwrap();
            embeddings.dedup();
            (embeddings.len(), labels)
        });
    assert!(10 * skipped_count < 9 * full_count, "{skipped_count} of {full_count} blocks were analysed");
    assert_eq!(skipped_labels, full_labels);
}

#[test]
fn a_loud_count_in_does_not_decide_the_verdict() {
    let strings = apply_gain_db(get_demo_part(Family::Strings), -22.0).repeat(2);
    assert_eq!(
        skim_verdict(&[get_demo_part(Family::Drums), &strings].concat()).family,
        Some(Family::Strings)
    );
}

#[test]
fn skimming_covers_the_whole_file() {
    let audio = [get_demo_part(Family::Piano).repeat(7), get_demo_part(Family::Drums).repeat(14)].concat();
    assert_eq!(skim_verdict(&audio).family, Some(Family::Drums));
}

#[test]
fn a_tenth_of_a_second_gets_an_answer() {
    assert_eq!(skim_verdict(&get_demo_part(Family::Drums)[..count_samples(0.1)]).family, Some(Family::Drums));
}

#[test]
fn an_overload_does_not_hold_the_verdict() {
    let mut listener = create_listener();
    play(&mut listener, &apply_gain_db(get_demo_part(Family::Brass), 50.0));
    assert_eq!(play(&mut listener, &get_demo_part(Family::Piano).repeat(2)).family, Some(Family::Piano));
}

#[test]
fn a_stored_summary_resists_bleed_but_not_new_audio() {
    let stored = serde_json::to_string(&skim_summary(&get_demo_part(Family::Brass).repeat(3), 1)).unwrap();
    for (gain_db, expected) in [(-34.0, Family::Brass), (0.0, Family::Guitar)] {
        let mut listener = create_listener();
        listener.restore_summary(serde_json::from_str(&stored).unwrap());
        let guitar = apply_gain_db(get_demo_part(Family::Guitar), gain_db).repeat(2);
        assert_eq!(play(&mut listener, &guitar).family, Some(expected), "{gain_db} dB");
    }
}

#[test]
fn the_profile_measures_level_width_balance_and_onsets() {
    // 150 ms of 150 Hz, twice a second.
    let burst = Vec::from_iter(
        (0..7200u16).map(|index| 0.5 * (std::f32::consts::TAU * f32::from(index) / 320.0).sin()),
    );
    let bursts = add_events(generate_silence(6.0), &burst, (0..8u8).map(|beat| f32::from(beat) / 2.0));
    let profile = skim_summary(&Vec::from_iter(bursts.iter().flat_map(|&sample| [sample, -0.5 * sample])), 2)
        .get_profile();
    let onset_count = profile.onset_rate * profile.active_seconds;
    assert!((onset_count - 8.0).abs() < 0.1 && profile.onset_regularity == 1.0, "{profile:?}");
    assert!(profile.stereo_width < 0.01 && profile.band_levels_db[1] > -1.0, "{profile:?}");
    assert!(
        (profile.total_seconds - 6.0).abs() < 0.2 && (profile.energy_db + 16.0).abs() < 0.5,
        "{profile:?}"
    );
    assert!(skim_summary(&generate_noise(2.0, 1), 2).get_profile().stereo_width > 0.95);
    let mut silent = skim_summary(&generate_silence(1.0), 1).get_profile();
    silent.total_seconds = 0.0;
    assert_eq!(silent, TrackProfile::default());
}

proptest! {
    #![proptest_config(create_proptest_config(4))]
    #[test]
    fn readings_do_not_depend_on_block_sizes(
        block_sizes in prop::collection::vec(0..9000usize, 40),
        start in 0..count_samples(18.0),
    ) {
        let audio = &get_demo_audio()[start..][..count_samples(1.5)];
        let (mut listener, mut actual, mut rest) = (create_listener(), Vec::new(), audio);
        for size in block_sizes.into_iter().chain([usize::MAX]) {
            let block = rest.split_off(..size.min(rest.len())).unwrap();
            listener.push(block, |reading| actual.push(*reading)).unwrap();
        }
        prop_assert_eq!(actual, collect_readings(audio, SAMPLE_RATE, 1));
    }

    /// The spill plays alone for long enough that skimming has started before the first event.
    #[test]
    fn skimming_agrees_with_analysing_every_step_on_sparse_arrangements(
        families in Just(DEMO_FAMILIES).prop_shuffle(),
        spill_db in -40.0..-28.0f32,
        event_seconds in 0.7..1.5f32,
        offsets in prop::array::uniform4(0.0..3.5f32),
    ) {
        let spill = apply_gain_db(get_demo_part(families[0]), spill_db).repeat(14);
        let event = &get_demo_part(families[1])[..count_samples(event_seconds)];
        let audio = add_events(spill, event, [20.0, 25.0, 30.0, 35.0].into_iter().zip(offsets).map(|(start, offset)| start + offset));
        let (skimmed, complete) = (skim_verdict(&audio), play(&mut create_listener(), &audio));
        prop_assert_eq!((skimmed.family, complete.family), (Some(families[1]), Some(families[1])));
        prop_assert!((skimmed.confidence - complete.confidence).abs() < 0.1, "{:?}, expected {:?}", skimmed, complete);
    }
}
