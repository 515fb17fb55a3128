//! How each advice identifier moves the synthesizer's controls.

use super::synthesizer::{Patch, Waveform};
use anyhow::{Result, bail};

/// Four one-pole stages are 3 dB down at this fraction of their cutoff.
const CUTOFF_RATIO: f32 = 0.435;

/// Moves the control that `id` names: to `amount` if given, and otherwise by one fixed step.
pub fn apply_advice(patch: &mut Patch, id: &str, amount: Option<f32>) -> Result<()> {
    let seconds = amount.map(|milliseconds| milliseconds / 1000.0);
    let cutoff_hz = amount.map(|frequency_hz| frequency_hz / CUTOFF_RATIO.sqrt());
    match id {
        "slow_attack" => {
            patch.attack_seconds = seconds.unwrap_or((2.5 * patch.attack_seconds).clamp(0.1, 0.6))
        }
        "fast_attack" => patch.attack_seconds = seconds.unwrap_or(0.002),
        "add_decay" => {
            let step = if patch.sustain_level > 0.0 { 0.5 } else { 0.5 * patch.decay_seconds };
            patch.decay_seconds = seconds.map_or(step, |fall_seconds| fall_seconds / std::f32::consts::LN_10);
            patch.sustain_level = 0.0;
        }
        "add_sustain" => patch.sustain_level = amount.map_or(1.0, |percent| percent / 100.0),
        "open_filter" => patch.cutoff_hz = cutoff_hz.unwrap_or(0.0).max(2.0 * patch.cutoff_hz).min(16_000.0),
        "close_filter" => patch.cutoff_hz = cutoff_hz.unwrap_or(f32::MAX).min(0.5 * patch.cutoff_hz),
        "high_pass" => patch.high_pass_hz = amount.unwrap_or((2.0 * patch.high_pass_hz).max(400.0)),
        "filter_swell" => {
            (patch.filter_octaves, patch.filter_seconds) = (-3.0, 0.5 * seconds.unwrap_or(0.12))
        }
        "filter_decay" => {
            (patch.filter_octaves, patch.filter_seconds) = (2.5, 0.45 * seconds.unwrap_or(0.4));
            patch.cutoff_hz = patch.cutoff_hz.min(2500.0);
        }
        "remove_filter_envelope" => patch.filter_octaves = 0.0,
        "add_vibrato" => patch.vibrato_cents = amount.unwrap_or(patch.vibrato_cents + 20.0),
        "add_octave" => {
            patch.octave_count =
                amount.map_or(patch.octave_count + 1, |semitones| if semitones > 12.0 { 2 } else { 1 })
        }
        "add_detune" => patch.detune_cents = amount.unwrap_or(patch.detune_cents + 10.0),
        "remove_modulation" => (patch.vibrato_cents, patch.detune_cents) = (0.0, 0.0),
        "pitch_scoop" => patch.scoop_cents = amount.unwrap_or(patch.scoop_cents + 70.0),
        "add_noise" => {
            patch.noise_gain =
                amount.map_or((2.0 * patch.noise_gain).max(0.05), |level_db| 10f32.powf(level_db / 20.0));
        }
        "add_body" => {
            patch.body_hz =
                Some(amount.map_or([270.0, 620.0, 2300.0], |lowest| [lowest, 3.5 * lowest, 9.0 * lowest]));
        }
        "add_formants" => patch.formants_hz = Some(select_vowel(amount)),
        "odd_harmonics" => patch.waveform = Waveform::SQUARE,
        "even_harmonics" => patch.waveform = Waveform::Saw,
        "transpose_up" => patch.transposition += amount.unwrap_or(12.0),
        "transpose_down" => patch.transposition -= amount.unwrap_or(12.0),
        _ => bail!("the synthesizer has no control for the advice {id:?}"),
    }
    Ok(())
}

fn select_vowel(first_formant_hz: Option<f32>) -> [f32; 3] {
    match first_formant_hz {
        Some(..500.0) => [440.0, 820.0, 2700.0],
        Some(..650.0) => [530.0, 1840.0, 2500.0],
        _ => [700.0, 1100.0, 2600.0],
    }
}
