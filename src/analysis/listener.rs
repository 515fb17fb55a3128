//! The analysis of one stream: feature extraction, inference and decision for each step.

use super::scheduler::{Scheduler, StepAction, StepPlan};
use super::steady::SteadyDetector;
use super::step_processor::{StepProcessor, StepResult};
use super::step_scores::StepScores;
use super::{Answer, Engine, Reading, Settings, StepDetail, StepInference, TrackSummary};
use crate::dsp::power_to_db;
use crate::frontend::{FeatureExtractor, FormatError, Frame, STEP_FRAMES, StepLevels, StepSchedule};
use crate::model::{BLOCK_FRAMES, ModelError, StreamState};
use std::sync::Arc;

/// The network's result for the latest analysed block.
struct BlockResult {
    inference: StepInference,
    scores: StepScores,
}

/// What the caller needs from each step.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Readings,
    Summary,
    SummaryAndAudio,
}

/// Analyses one stream of interleaved audio.
pub struct Listener {
    engine: Arc<Engine>,
    /// The engine's set of taught instruments that the summary was collected with.
    prototype_generation: u32,
    settings: Settings,
    extractor: FeatureExtractor,
    /// The number of complete steps in this stream.
    step_count: u64,
    scheduler: Scheduler,
    /// The frames of the last analysed steps, oldest first.
    block_frames: Box<[Frame; BLOCK_FRAMES]>,
    model_state: StreamState,
    block_result: Option<BlockResult>,
    /// `None` if every block is to be analysed.
    steady_detector: Option<SteadyDetector>,
    processor: StepProcessor,
}

impl Listener {
    /// A listener with the default settings.
    pub fn new(engine: Arc<Engine>, sample_rate: u32, channel_count: usize) -> Result<Self, FormatError> {
        Ok(Self {
            prototype_generation: engine.get_prototype_generation(),
            engine,
            settings: Settings::DEFAULT,
            extractor: FeatureExtractor::new(sample_rate, channel_count)?,
            step_count: 0,
            scheduler: Scheduler::default(),
            block_frames: Box::new([Frame::SILENT; BLOCK_FRAMES]),
            model_state: StreamState::default(),
            block_result: None,
            steady_detector: Some(SteadyDetector::default()),
            processor: StepProcessor::default(),
        })
    }

    /// Makes [`Listener::push`] run the network on steady playing too, for callers that use its embeddings.
    #[doc(hidden)]
    pub fn without_steady_skipping(self) -> Self {
        Self { steady_detector: None, ..self }
    }

    /// The input positions of its readings.
    pub(crate) fn get_schedule(&self) -> StepSchedule {
        self.extractor.get_schedule()
    }

    /// Changes the settings, from the next reading on.
    pub fn set_settings(&mut self, settings: Settings) {
        self.settings = settings;
    }

    /// Starts a new stream, at sample 0. The summary and the settings stay.
    pub fn restart(&mut self) {
        self.extractor.reset();
        (self.step_count, self.scheduler, self.block_result) = Default::default();
        self.steady_detector.iter_mut().for_each(|detector| *detector = SteadyDetector::default());
        self.processor.restart();
    }

    /// The summary of all audio up to the last reading.
    pub fn get_summary(&self) -> TrackSummary {
        self.processor.get_summary()
    }

    /// The summary behind the latest reading's verdict, if that has changed since the last call.
    #[cfg(feature = "realtime")]
    pub(crate) fn take_verdict_summary(&mut self) -> Option<TrackSummary> {
        self.processor.take_verdict_summary()
    }

    /// Replaces the summary. Spill does not change it, but a few seconds of another instrument at a
    /// similar level replace it.
    pub fn restore_summary(&mut self, summary: TrackSummary) {
        self.processor.restore_summary(summary, &self.engine);
        self.scheduler.skimmer = Default::default();
    }

    /// Empties the summary, and so the verdict.
    pub fn clear_verdict(&mut self) {
        self.restore_summary(TrackSummary::default());
    }

    /// Analyses interleaved `samples`, and calls `emit` with each reading that they complete.
    pub fn push(&mut self, samples: &[f32], mut emit: impl FnMut(&Reading)) -> Result<(), ModelError> {
        self.push_detailed(samples, |reading, _| emit(reading))
    }

    /// Like [`Listener::push`], with each reading's intermediate results.
    #[doc(hidden)]
    pub fn push_detailed(
        &mut self,
        mut samples: &[f32],
        mut emit: impl FnMut(&Reading, StepDetail),
    ) -> Result<(), ModelError> {
        while let Some(levels) = self.extractor.read_step(&mut samples) {
            let plan = self.process_step(&levels, Purpose::Readings)?;
            let context = &self.scheduler.context;
            // A short hit may be over before its block is.
            let is_audible =
                plan.is_over_gate || (context.count_missing_steps() == 0 && context.is_block_over_gate());
            let block = self.block_result.as_ref().filter(|_| is_audible);
            let result = match block {
                Some(block) => StepResult::Scored(&block.scores),
                None if is_audible => StepResult::Pending,
                None => StepResult::Silent,
            };
            let reading = self.processor.make_reading(&levels, result, context, &self.settings, &self.engine);
            let (features, inference) = (self.extractor.get_features(), block.map(|block| &block.inference));
            emit(&reading, StepDetail { frames: &features.frames, audio: features.get_audio(), inference });
        }
        Ok(())
    }

    /// Like [`Listener::push`] where only the summary is needed, and faster on long audio: once a track's
    /// scores are clear, the network analyses its new and louder events and a sample of the rest.
    pub fn skim(&mut self, mut samples: &[f32]) -> Result<(), ModelError> {
        while let Some(levels) = self.extractor.read_step(&mut samples) {
            self.process_step(&levels, Purpose::Summary)?;
        }
        Ok(())
    }

    /// Like [`Listener::skim`], and calls `emit` with each step's level, in dBFS, and its mono audio at the
    /// analysis rate.
    #[doc(hidden)]
    pub fn skim_with_audio(
        &mut self,
        mut samples: &[f32],
        mut emit: impl FnMut(f32, &[f32]),
    ) -> Result<(), ModelError> {
        while let Some(levels) = self.extractor.read_step(&mut samples) {
            self.process_step(&levels, Purpose::SummaryAndAudio)?;
            emit(power_to_db(levels.power), self.extractor.get_features().get_audio());
        }
        Ok(())
    }

    /// The verdict on all the audio, the last partial block included.
    pub fn finish(self) -> Result<Answer, ModelError> {
        let engine = self.engine.clone();
        Ok(self.finish_summary()?.get_answer(&engine))
    }

    /// The summary of all the audio, the last partial block included.
    pub fn finish_summary(mut self) -> Result<TrackSummary, ModelError> {
        let schedule = self.get_schedule();
        let step_start = self.step_count.checked_sub(1).map_or(0, |index| schedule.get_end_sample(index));
        // Less than half a step adds little but the click of the cut, unless it is much of the sound.
        let is_substantial = 2 * (self.extractor.get_position() - step_start) > schedule.get_end_sample(0);
        if is_substantial || self.scheduler.context.get_fill_ratio() < 0.25 {
            self.pad_step()?;
        }
        for _ in 0..self.scheduler.context.count_missing_steps() {
            self.pad_step()?;
        }
        Ok(self.get_summary())
    }

    /// Completes the current step with silence.
    fn pad_step(&mut self) -> Result<(), ModelError> {
        let length = self.get_schedule().get_end_sample(self.step_count) - self.extractor.get_position();
        self.skim(&self.extractor.make_silence(usize::try_from(length).unwrap_or(0)))
    }

    /// Runs the stages that the step needs, up to the summary.
    fn process_step(&mut self, levels: &StepLevels, purpose: Purpose) -> Result<StepPlan, ModelError> {
        self.step_count += 1;
        let generation = self.engine.get_prototype_generation();
        if std::mem::replace(&mut self.prototype_generation, generation) != generation {
            self.processor.apply_custom_instruments(&self.engine);
        }
        let is_noise = self.block_result.as_ref().is_some_and(|block| block.scores.is_noise());
        let plan =
            self.scheduler.plan_step(levels, self.settings.gate_db, is_noise, purpose != Purpose::Readings);
        if plan.starts_sound {
            self.start_sound(&plan);
        }
        self.extract_features(plan.action, purpose);
        self.processor.signal_meter.add_step(self.extractor.get_features(), plan.is_over_gate);
        if plan.action != StepAction::Mute && self.scheduler.context.count_missing_steps() == 0 {
            if plan.action == StepAction::Analyse && !self.try_skip_block(purpose) {
                self.run_inference(purpose)?;
            }
            self.aggregate_block();
        }
        Ok(plan)
    }

    fn start_sound(&mut self, plan: &StepPlan) {
        (self.model_state, self.block_result) = Default::default();
        self.processor.aggregator.end_opening();
        if plan.is_discontinuous {
            self.processor.smoother.clear_scores();
        }
    }

    fn extract_features(&mut self, action: StepAction, purpose: Purpose) {
        match action {
            StepAction::Analyse => {
                self.extractor.resample_step();
                self.extractor.compute_frames();
                let (first_step, last_step) = self.block_frames.split_at_mut(STEP_FRAMES);
                let frames =
                    if self.scheduler.context.count_missing_steps() > 0 { first_step } else { last_step };
                frames.clone_from_slice(&self.extractor.get_features().frames);
            }
            StepAction::Skip if purpose == Purpose::SummaryAndAudio => {
                self.extractor.resample_step();
                self.extractor.reset_compressor();
            }
            StepAction::Idle => self.extractor.repeat_step(),
            StepAction::Mute | StepAction::Skip => self.extractor.mute_step(),
        }
    }

    /// Until the network's context is full, its results are too uncertain to stand for other blocks.
    /// A summary has the skimmer instead, which waits for more evidence.
    fn try_skip_block(&mut self, purpose: Purpose) -> bool {
        purpose == Purpose::Readings
            && !self.scheduler.context.is_opening()
            && self.steady_detector.as_mut().is_some_and(|detector| detector.try_skip(&self.block_frames))
    }

    fn run_inference(&mut self, purpose: Purpose) -> Result<(), ModelError> {
        self.extractor.compute_low_spectrum();
        let output = self.engine.model.run(
            &mut self.model_state,
            &self.block_frames,
            &self.extractor.get_features().low,
        )?;
        let inference = StepInference { point: self.engine.registry.locate(&output.embedding), output };
        let scores = StepScores::new(&inference, &self.engine);
        if let Some(detector) = self.steady_detector.as_mut().filter(|_| purpose == Purpose::Readings) {
            detector.add_block(&self.block_frames, scores.get_clear_solo_family());
        }
        self.block_result = Some(BlockResult { scores, inference });
        Ok(())
    }

    /// Adds the latest scores to the summary, at the level of the block that has just ended.
    fn aggregate_block(&mut self) {
        let Scheduler { context, skimmer, .. } = &mut self.scheduler;
        let Some(block) = self.block_result.as_ref().filter(|_| context.is_block_over_gate()) else { return };
        self.processor.add_block(&block.scores, context);
        if skimmer.is_segment_complete() && !context.is_opening() && !context.is_tail() {
            skimmer.end_segment(&self.processor.aggregator.sum_scores(), context);
        }
    }
}
