//! What a sound designer aims at, and how close a sound is to it.

use super::descriptors::{DescriptorRanges, compute_ranges};
use super::{Observation, Sound};
use crate::analysis::{Answer, Engine};
use crate::instruments::{Distribution, PrototypeStatistics, Registry};
use crate::model::ModelError;
use crate::taxonomy::{Family, Instrument};
use std::sync::Arc;

/// The margin at which the meter shows 75%. With it, the meter about equals the score between 25% and 75%.
const METER_HALF_RANGE: f32 = 1.2;
/// The meter stays this far from 50%, on the side that agrees with the answer that is shown.
const METER_DEAD_BAND: f32 = 0.01;
/// Divides log-likelihoods of instruments, which are overconfident for sounds outside every distribution.
const LIKELIHOOD_TEMPERATURE: f32 = 5.0;
/// The change of cosine similarity that counts as one unit of log-odds.
const SIMILARITY_PER_LOG_ODDS: f32 = 0.1;
/// The cosine similarity from which a sound reads as a reference recording.
const REFERENCE_SIMILARITY: f32 = 0.8;
const MIN_PROBABILITY: f32 = 1e-30;

/// A family, an instrument, a taught sound or a reference recording.
#[derive(Clone, Debug)]
pub struct Target {
    name: String,
    pub(super) kind: TargetKind,
}

#[derive(Clone, Debug)]
pub(super) enum TargetKind {
    Family(Family),
    Instrument(Instrument),
    Taught { instrument: Instrument, statistics: PrototypeStatistics, threshold: f32 },
    Reference { statistics: PrototypeStatistics, ranges: DescriptorRanges },
}

/// How close a sound is to a [`Target`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Assessment {
    /// Whether the answer that Timbrel shows is the target.
    pub reads_as_target: bool,
    /// The logit of [`Self::get_score`].
    pub(super) log_odds: f32,
    /// The log-odds of the target against its strongest rival alone.
    pub(super) margin: f32,
}

impl Assessment {
    /// Returns the probability of the target. For a family it is the score that `timbrel label` gives.
    pub fn get_score(&self) -> f32 {
        1.0 / (1.0 + (-self.log_odds).exp())
    }

    /// Returns a value from 0 to 1 that is above one half only if the sound reads as the target. Unlike the
    /// score, it falls as the reciprocal of the margin, so it keeps moving far from the target.
    pub fn get_meter(&self) -> f32 {
        let meter = 0.5 + 0.5 * self.margin / (self.margin.abs() + METER_HALF_RANGE);
        if self.reads_as_target { meter.max(0.5 + METER_DEAD_BAND) } else { meter.min(0.5 - METER_DEAD_BAND) }
    }

    /// Returns `self` moved by the change from `before` to `after`, which were measured on an excerpt.
    pub(super) fn extrapolate(&self, before: &Self, after: &Self) -> Self {
        let margin = self.margin + after.margin - before.margin;
        Self {
            reads_as_target: margin > 0.0,
            log_odds: self.log_odds + after.log_odds - before.log_odds,
            margin,
        }
    }
}

impl Target {
    /// Aims at any sound of `family`.
    pub fn from_family(family: Family) -> Self {
        Self { name: family.id().into(), kind: TargetKind::Family(family) }
    }

    /// Aims at a sound that `engine` was taught, or at a registered instrument. Returns `None` if it is neither.
    pub fn from_instrument(engine: &Engine, instrument: Instrument) -> Option<Self> {
        let is_registered =
            || engine.registry.distributions.iter().any(|entry| is_instance_of(entry, instrument));
        let kind = match engine.find_prototype(instrument) {
            Some(prototype) => {
                let statistics = prototype.into_statistics();
                let threshold = statistics.compute_threshold(engine.get_custom_instruments().len());
                TargetKind::Taught { instrument, statistics, threshold }
            }
            None => is_registered().then_some(TargetKind::Instrument(instrument))?,
        };
        Some(Self { name: instrument.title().into(), kind })
    }

    /// Aims at the recording `sound`, which is called `name` in messages.
    pub fn from_reference(engine: &Arc<Engine>, name: &str, sound: &Sound) -> Result<Self, ModelError> {
        let excerpt = sound.create_excerpt();
        let point = Observation::from_samples(engine, excerpt.get_samples())?.point;
        let statistics = PrototypeStatistics::from_points(&[point]).expect("there is one point");
        let ranges = compute_ranges(&Vec::from_iter(&excerpt.describe_notes()), 1);
        Ok(Self { name: name.into(), kind: TargetKind::Reference { statistics, ranges } })
    }

    /// Returns the name to use in a sentence.
    pub fn get_name(&self) -> &str {
        &self.name
    }

    /// Returns the family that the target belongs to; `None` for a reference recording.
    pub fn get_family(&self) -> Option<Family> {
        match &self.kind {
            TargetKind::Family(family) => Some(*family),
            TargetKind::Instrument(instrument) | TargetKind::Taught { instrument, .. } => {
                Some(instrument.family())
            }
            TargetKind::Reference { .. } => None,
        }
    }

    /// Returns the family whose traits the target has. A taught sound need not have those of its family.
    pub(super) fn get_defining_family(&self) -> Option<Family> {
        self.get_family().filter(|_| !matches!(self.kind, TargetKind::Taught { .. }))
    }

    /// Measures how close `observation` is to the target.
    pub fn assess(&self, observation: &Observation, registry: &Registry) -> Assessment {
        let Observation { answer, point } = observation;
        let compute_margin = |statistics: &PrototypeStatistics, threshold: f32| {
            (statistics.compute_similarity(point) - threshold) / SIMILARITY_PER_LOG_ODDS
        };
        match &self.kind {
            TargetKind::Family(family) => assess_family(*family, answer),
            TargetKind::Instrument(instrument) => assess_instrument(*instrument, observation, registry),
            TargetKind::Taught { instrument, statistics, threshold } => {
                let margin = compute_margin(statistics, *threshold);
                Assessment {
                    reads_as_target: answer.instrument == Some(*instrument),
                    log_odds: margin,
                    margin,
                }
            }
            TargetKind::Reference { statistics, .. } => {
                let margin = compute_margin(statistics, REFERENCE_SIMILARITY);
                Assessment { reads_as_target: margin > 0.0, log_odds: margin, margin }
            }
        }
    }

    /// Returns the name of what `observation` most resembles apart from the target.
    pub fn name_rival(&self, observation: &Observation, registry: &Registry) -> Option<String> {
        let answer = &observation.answer;
        let shown_family = answer.family?;
        match &self.kind {
            TargetKind::Family(family) if *family == shown_family => {
                Some(answer.get_runner_up()?.id().into())
            }
            TargetKind::Instrument(instrument) if instrument.family() == shown_family => {
                let rivals =
                    compute_likelihoods(*instrument, observation, registry).filter(|entry| !entry.is_target);
                let rival =
                    rivals.max_by(|left, right| left.log_likelihood.total_cmp(&right.log_likelihood))?;
                Some(rival.instrument.title().into())
            }
            TargetKind::Taught { instrument, .. } if answer.instrument == Some(*instrument) => None,
            _ => Some(shown_family.id().into()),
        }
    }
}

fn assess_family(family: Family, answer: &Answer) -> Assessment {
    let no_instrument_score = (1.0 - answer.scores.iter().sum::<f32>()).max(0.0);
    let other_families = Family::ALL.into_iter().filter(|&other| other != family);
    let rival_scores = other_families.map(|other| answer.scores[other.index()]).chain([no_instrument_score]);
    let compute_log_odds = |rival: f32| {
        answer.scores[family.index()].max(MIN_PROBABILITY).ln() - rival.max(MIN_PROBABILITY).ln()
    };
    Assessment {
        reads_as_target: answer.family == Some(family),
        log_odds: compute_log_odds(rival_scores.clone().sum()),
        margin: compute_log_odds(rival_scores.fold(0.0, f32::max)),
    }
}

struct InstrumentLikelihood {
    instrument: Instrument,
    is_target: bool,
    log_likelihood: f32,
}

fn is_instance_of(distribution: &Distribution, target: Instrument) -> bool {
    distribution
        .instrument
        .is_some_and(|instrument| instrument == target || instrument.parent() == Some(target))
}

/// Returns the likelihood of each registered instrument in the family of `target`.
fn compute_likelihoods(
    target: Instrument,
    observation: &Observation,
    registry: &Registry,
) -> impl Iterator<Item = InstrumentLikelihood> {
    let members = registry.distributions.iter().filter(move |entry| entry.family == target.family());
    members.filter_map(move |distribution| {
        let instrument = distribution.instrument?;
        let deviance = distribution.compute_distance(&observation.point, None) + distribution.log_determinant;
        let log_likelihood = -0.5 * deviance / LIKELIHOOD_TEMPERATURE;
        Some(InstrumentLikelihood {
            instrument,
            is_target: is_instance_of(distribution, target),
            log_likelihood,
        })
    })
}

/// A synthesizer is never given an instrument's name, so it reads as the instrument if it reads as the
/// family and no other member of the family is likelier.
fn assess_instrument(target: Instrument, observation: &Observation, registry: &Registry) -> Assessment {
    const MAX_LEAD: f32 = 30.0;
    let family = assess_family(target.family(), &observation.answer);
    let (mut own, mut rival) = (f32::NEG_INFINITY, f32::NEG_INFINITY);
    for entry in compute_likelihoods(target, observation, registry) {
        let best = if entry.is_target { &mut own } else { &mut rival };
        *best = best.max(entry.log_likelihood);
    }
    let lead = (own - rival).clamp(-MAX_LEAD, MAX_LEAD);
    // The log-odds of two independent events together: 1/odds = 1/a + 1/b + 1/(ab).
    let combine = |family_log_odds: f32| {
        let terms = [-family_log_odds, -lead, -family_log_odds - lead];
        let largest = terms.into_iter().fold(f32::MIN, f32::max);
        -largest - terms.into_iter().map(|term| (term - largest).exp()).sum::<f32>().ln()
    };
    let is_named =
        observation.answer.instrument.is_some_and(|named| named == target || named.parent() == Some(target));
    Assessment {
        reads_as_target: is_named || (family.reads_as_target && lead > 0.0),
        log_odds: combine(family.log_odds),
        margin: combine(family.margin),
    }
}
