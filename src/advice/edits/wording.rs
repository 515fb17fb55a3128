//! Each edit as an instruction for a synthesizer's controls.

use super::amplitude::DECAY_RANGE_DB;
use super::candidates::round_amount;
use super::filter::{BODY_GAIN_DB, BODY_RATIOS, find_vowel, get_decay_end_hz};
use super::pitch::SCOOP_SECONDS;
use super::vibrato::VIBRATO_RATE_HZ;
use super::{Edit, EditKind};
use crate::advice::patch::PatchEstimate;

fn format_frequency(frequency_hz: f32) -> String {
    let rounded = round_amount(frequency_hz);
    if rounded < 1000.0 { format!("{rounded} Hz") } else { format!("{} kHz", rounded / 1000.0) }
}

fn format_duration(milliseconds: f32) -> String {
    if milliseconds < 1000.0 { format!("{milliseconds} ms") } else { format!("{} s", milliseconds / 1000.0) }
}

fn format_frequencies(frequencies_hz: [f32; 3]) -> String {
    let [first, second, third] = frequencies_hz.map(format_frequency);
    format!("{first}, {second} and {third}")
}

impl Edit {
    /// Returns the imperative sentence for this edit of `patch`, without a full stop.
    pub(in crate::advice) fn format_instruction(&self, patch: &PatchEstimate) -> String {
        let amount = self.amount;
        let (frequency, duration) = (format_frequency(amount), format_duration(amount));
        match self.kind {
            EditKind::RemoveModulation => "Turn off vibrato, tremolo, detuning and chorus".into(),
            EditKind::RemoveFilterEnvelope => "Turn off the filter envelope".into(),
            EditKind::OddHarmonics => "Switch the oscillator to a square wave".into(),
            EditKind::EvenHarmonics => "Switch the oscillator to a sawtooth".into(),
            EditKind::TransposeUp => format!("Transpose up by {amount} semitones"),
            EditKind::TransposeDown => format!("Transpose down by {amount} semitones"),
            EditKind::AddOctave if amount > 12.0 => "Add two oscillators, one and two octaves up".into(),
            EditKind::AddOctave => "Add an oscillator one octave up".into(),
            EditKind::AddDetune => format!("Add a second oscillator, detuned by about {amount} cents"),
            EditKind::AddVibrato if patch.has_vibrato() => {
                format!("Deepen the vibrato to about ±{amount} cents")
            }
            EditKind::AddVibrato => format!("Add vibrato of about ±{amount} cents at {VIBRATO_RATE_HZ} Hz"),
            EditKind::PitchScoop => {
                format!("Start about {amount} cents flat, and glide up over {:.0} ms", 1000.0 * SCOOP_SECONDS)
            }
            EditKind::AddNoise => format!("Mix in noise about {} dB under the oscillator", -amount),
            EditKind::OpenFilter => format!("Open the low-pass filter to about {frequency}"),
            EditKind::CloseFilter => format!("Close the low-pass filter to about {frequency}"),
            EditKind::FilterSwell => format!("Open the filter over about {duration} after the note starts"),
            EditKind::FilterDecay => {
                let end = format_frequency(get_decay_end_hz(patch));
                format!("Start bright, and close the filter to about {end} over {duration}")
            }
            EditKind::HighPass if patch.high_pass_ratio > 0.0 => {
                format!("Set the high-pass filter to about {frequency}")
            }
            EditKind::HighPass => format!("Add a high-pass filter at about {frequency}"),
            EditKind::AddBody => {
                let peaks = format_frequencies(BODY_RATIOS.map(|ratio| ratio * amount));
                format!("Add a body: EQ peaks of {BODY_GAIN_DB} dB at {peaks}")
            }
            EditKind::AddFormants => {
                let vowel = find_vowel(amount);
                format!(
                    "Add the formants of \"{}\": band-passes at {}",
                    vowel.name,
                    format_frequencies(vowel.formants_hz)
                )
            }
            EditKind::SlowAttack => format!("Slow the attack to about {duration}"),
            EditKind::FastAttack => format!("Shorten the attack to about {duration}"),
            EditKind::AddDecay => {
                format!("Set the sustain to zero, and decay by {DECAY_RANGE_DB} dB in about {duration}")
            }
            EditKind::AddSustain => format!("Raise the sustain to about {amount}%"),
        }
    }
}
