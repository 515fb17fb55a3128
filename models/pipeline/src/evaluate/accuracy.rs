//! The accuracy and calibration of verdicts.

use super::clip::{Clip, TestSet, compute_verdict, load_training_clips, mix_looped};
use super::output::{print_figure, print_percentage};
use crate::render::{db_to_gain, effects, rng::Rng, seconds_to_samples};
use rayon::prelude::*;
use std::path::Path;
use timbrel::dsp::truncate_to_usize;
use timbrel::{Answer, Family};

const CALIBRATION_BIN_COUNT: usize = 10;
const HIGH_CONFIDENCE: f32 = 0.8;
const AMBIENCE_INSTRUMENTS: [&str; 5] = ["ambience", "noise", "rain", "sea_waves", "fire_crackling"];

struct Outcome {
    expected: Option<Family>,
    verdict: Answer,
}

impl Outcome {
    fn is_correct(&self) -> bool {
        self.verdict.family == self.expected
    }
}

pub fn report(test_set: &TestSet, corpus_directory: &Path) {
    let stems = compute_outcomes(test_set, "music");
    print_confusion_matrix("Solo stems", &stems);
    print_confusion_matrix("Single notes", &compute_outcomes(test_set, "notes"));
    print_figure(
        "Expected calibration error, solo stems",
        &format!("{:.3}", compute_calibration_error(&stems)),
    );
    let speech = compute_outcomes(test_set, "none").into_iter().filter(|outcome| outcome.expected.is_some());
    print_percentage("Speech reads as vocal", speech.map(|outcome| outcome.is_correct()));
    report_generated_noise(test_set);
    report_mixtures(test_set);
    print_percentage("Solo stems are marked as mixed", stems.iter().map(|outcome| outcome.verdict.mixed));
    report_synthetic_auc(test_set, &stems);
    report_ambience(test_set, corpus_directory);
}

fn compute_outcomes(test_set: &TestSet, set: &str) -> Vec<Outcome> {
    let to_outcome =
        |clip: &Clip| Outcome { expected: clip.row.family(), verdict: clip.get_verdict(&test_set.engine) };
    test_set.select(set).into_par_iter().map(to_outcome).collect()
}

fn print_confusion_matrix(title: &str, outcomes: &[Outcome]) {
    let columns = || Family::ALL.map(Some).into_iter().chain([None]);
    let header: String =
        columns().map(|family| format!("{:>6.5}", family.map_or("none", Family::id))).collect();
    println!("{title:13}{header}     F1");
    for family in Family::ALL {
        let row: Vec<_> = outcomes.iter().filter(|outcome| outcome.expected == Some(family)).collect();
        let count_in_row =
            |predicted| row.iter().filter(|outcome| outcome.verdict.family == predicted).count();
        let cells: String = columns().map(|predicted| format!("{:6}", count_in_row(predicted))).collect();
        let predicted_count =
            outcomes.iter().filter(|outcome| outcome.verdict.family == Some(family)).count();
        let f1 = 2.0 * count_in_row(Some(family)) as f32 / (row.len() + predicted_count) as f32;
        println!("  {:11}{cells}  {f1:.3}", family.id());
    }
    println!();
}

/// The mean absolute difference between confidence and accuracy, over bins of equal width.
fn compute_calibration_error(outcomes: &[Outcome]) -> f32 {
    let mut error_sums = [0.0; CALIBRATION_BIN_COUNT];
    for outcome in outcomes {
        let confidence = outcome.verdict.confidence;
        let bin = truncate_to_usize(confidence * CALIBRATION_BIN_COUNT as f32).min(CALIBRATION_BIN_COUNT - 1);
        error_sums[bin] += confidence - f32::from(outcome.is_correct());
    }
    error_sums.iter().map(|sum| sum.abs()).sum::<f32>() / outcomes.len() as f32
}

fn report_generated_noise(test_set: &TestSet) {
    let (rng, length) = (&mut Rng::new(u64::MAX - 1), seconds_to_samples(4.0));
    let generate_signal = |index: usize| {
        let mut audio = effects::generate_noise(rng, length);
        let gain = db_to_gain(rng.uniform(-80.0, -20.0));
        if index % 2 == 1 {
            audio =
                mix_looped(&effects::generate_hum(rng, length), &audio, db_to_gain(rng.uniform(-60.0, 0.0)));
        }
        Vec::from_iter(audio.iter().map(|sample| sample * gain))
    };
    let signals: Vec<_> = (0..100).map(generate_signal).collect();
    let outcomes = signals.par_iter().map(|audio| compute_verdict(&test_set.engine, audio).family.is_none());
    print_percentage("Generated noise and hum get no family", outcomes.collect::<Vec<_>>());
}

fn report_mixtures(test_set: &TestSet) {
    let compute_mix_verdict = |first: &Clip, others: &[&Clip]| {
        let mix = others.iter().fold(first.audio.clone(), |mix, clip| mix_looped(&mix, &clip.audio, 1.0));
        compute_verdict(&test_set.engine, &mix)
    };
    let pairs = test_set.select_pairs(2);
    let duos: Vec<_> =
        pairs.par_iter().map(|&(first, second)| compute_mix_verdict(first, &[second])).collect();
    print_percentage(
        "Two families at one level are marked as mixed",
        duos.iter().map(|verdict| verdict.mixed),
    );
    let are_top_two = duos.iter().zip(&pairs).map(|(verdict, (first, second))| {
        let expected = [first.row.family(), second.row.family()];
        verdict.mixed && expected.contains(&verdict.family) && expected.contains(&verdict.get_runner_up())
    });
    print_percentage("  and both lead the scores", are_top_two);

    let (first_half, second_half) = pairs.split_at(pairs.len() / 2);
    let quartets = first_half.par_iter().zip(second_half).step_by(2);
    let mut verdicts: Vec<_> =
        quartets.map(|(&(a, b), &(c, d))| compute_mix_verdict(a, &[b, c, d])).collect();
    verdicts.extend(test_set.get_verdicts(&test_set.select("mix")));
    print_percentage(
        &format!("Four stems together, or a real mix, get confidence of {HIGH_CONFIDENCE} or more"),
        verdicts.iter().map(|verdict| verdict.confidence >= HIGH_CONFIDENCE),
    );
}

fn report_synthetic_auc(test_set: &TestSet, stems: &[Outcome]) {
    let synthesizers =
        test_set.get_verdicts(&[test_set.select("synth"), test_set.select("imitation")].concat());
    let count_higher = |stem: &Outcome| {
        synthesizers.iter().filter(|verdict| verdict.synthetic > stem.verdict.synthetic).count()
    };
    let auc =
        stems.iter().map(count_higher).sum::<usize>() as f32 / (stems.len() * synthesizers.len()) as f32;
    print_figure("`synthetic`: AUC of synthesizers against solo stems", &format!("{auc:.3}"));
}

/// Test manifests have no ambience, so this uses the training corpus, if it has been downloaded.
fn report_ambience(test_set: &TestSet, corpus_directory: &Path) {
    // Synthesized ambience is often a pitched drone, and training gives it no target for the family.
    for origin in ["recorded", "synthesized"] {
        let title = format!("Ambience of the training corpus gets no family ({origin})");
        match load_training_clips(corpus_directory, |row| {
            row.origin == origin && AMBIENCE_INSTRUMENTS.contains(&row.instrument.as_str())
        }) {
            Ok(clips) => {
                let verdicts = test_set.get_verdicts(&Vec::from_iter(&clips));
                print_percentage(&title, verdicts.iter().map(|verdict| verdict.family.is_none()));
            }
            Err(error) => print_figure(&title, &format!("not measured: {error}")),
        }
    }
}
