//! One instance's state on the audio thread.

use super::job::{Job, StreamAnalyzer};
use super::messages::{Control, Signals, TaggedReading};
use super::pool::JobSlot;
use super::{Pool, SharedSummary, TimingStats};
use crate::analysis::{Answer, Listener, Reading, Settings, StepDetail};
use crate::dsp::{is_silent, truncate_to_usize};
use crate::frontend::{FormatError, StepSchedule};
use rtrb::{Consumer, Producer, RingBuffer};
use std::sync::Arc;
use std::sync::atomic::Ordering::{AcqRel, Relaxed, Release};
use std::thread;
use std::time::{Duration, Instant};

/// The time that the worker has for a reading, beyond one block.
const DELAY_MARGIN: Duration = Duration::from_millis(12);
const CONTROL_CAPACITY: usize = 64;
/// An offline render stops waiting for a worker that has produced no reading for this long.
const OFFLINE_WAIT_TIMEOUT: Duration = Duration::from_secs(3);
/// An offline render yields for this long before it sleeps. A step takes a fraction of a millisecond,
/// far less than a sleep on Windows.
const OFFLINE_SPIN_DURATION: Duration = Duration::from_millis(2);

/// The format of a client's audio.
#[derive(Clone, Copy, Debug)]
pub struct StreamFormat {
    /// In Hz.
    pub sample_rate: u32,
    /// The number of channels in every block.
    pub channel_count: usize,
    /// The maximum number of samples (for each channel) in a block.
    pub max_block_size: usize,
}

/// Counters that start at zero with each stream.
#[derive(Default)]
struct StreamProgress {
    /// Samples (for each channel) sent to the worker.
    position: u64,
    /// Steps whose audio has all been sent.
    complete_step_count: u64,
    published_reading_count: u64,
}

/// The audio thread's end of the analysis.
pub struct AnalysisClient {
    samples: Producer<f32>,
    controls: Producer<Control>,
    readings: Consumer<TaggedReading>,
    signals: Arc<Signals>,
    timing_stats: Arc<TimingStats>,
    shared_summary: Arc<SharedSummary>,
    /// Dropped after `samples`, so that the worker finds the job abandoned.
    slot: JobSlot,
    schedule: StepSchedule,
    delay: u64,
    channel_count: usize,
    /// The latest control. Its `ring_position` counts every value written.
    control: Control,
    is_control_pending: bool,
    /// The number of consecutive silent samples.
    silence_length: u64,
    /// Whether the last block was counted as silence, and not copied.
    is_counting_silence: bool,
    progress: StreamProgress,
    /// Whether an offline wait has timed out, and no reading has arrived since.
    is_stalled: bool,
}

impl AnalysisClient {
    /// Starts a listener on `pool`. The worker's thread calls `observer` with each reading, without delay.
    pub fn new(
        pool: Arc<Pool>,
        format: StreamFormat,
        timing_stats: Arc<TimingStats>,
        observer: impl FnMut(&Reading, StepDetail) + Send + 'static,
    ) -> Result<Self, FormatError> {
        Self::with_summary(pool, format, timing_stats, Arc::default(), observer)
    }

    /// Like [`AnalysisClient::new`], with a listener that continues from `shared_summary` and updates it.
    pub fn with_summary(
        pool: Arc<Pool>,
        format: StreamFormat,
        timing_stats: Arc<TimingStats>,
        shared_summary: Arc<SharedSummary>,
        observer: impl FnMut(&Reading, StepDetail) + Send + 'static,
    ) -> Result<Self, FormatError> {
        let StreamFormat { sample_rate, channel_count, max_block_size } = format;
        let listener = Listener::new(pool.engine.clone(), sample_rate, channel_count)?;
        let schedule = listener.get_schedule();
        let slot = JobSlot::reserve(pool);
        let margin_samples = truncate_to_usize(
            (DELAY_MARGIN + slot.get_extra_delay()).as_micros() as f64 * f64::from(sample_rate) / 1e6,
        );
        let capacity = sample_rate as usize / 2 + 3 * max_block_size + margin_samples;
        let (samples, sample_consumer) = RingBuffer::new(capacity * channel_count);
        let (controls, control_consumer) = RingBuffer::new(CONTROL_CAPACITY);
        // There are about 11 readings a second, and counted silence adds to those of the ring's samples.
        let (reading_producer, readings) = RingBuffer::new(44 * capacity / sample_rate as usize + 4);
        let signals = Arc::new(Signals::default());
        let mut analyzer = StreamAnalyzer {
            listener,
            control: Control::default(),
            observer: Box::new(observer),
            readings: reading_producer,
            shared_summary: shared_summary.clone(),
            summary_generation: 0,
        };
        analyzer.load_summary();
        slot.assign_job(Job {
            samples: sample_consumer,
            controls: control_consumer,
            signals: signals.clone(),
            timing_stats: timing_stats.clone(),
            ring_position: 0,
            analyzer,
        });
        Ok(Self {
            samples,
            controls,
            readings,
            signals,
            timing_stats,
            shared_summary,
            slot,
            schedule,
            delay: (max_block_size + margin_samples) as u64,
            channel_count,
            control: Control::default(),
            is_control_pending: false,
            silence_length: 0,
            is_counting_silence: false,
            progress: StreamProgress::default(),
            is_stalled: false,
        })
    }

    /// The number of samples from a reading's [`Reading::sample`] to its publication: one block and 12 ms,
    /// and 0.5 ms more for each instance before it on the same worker beyond the first 64.
    pub fn get_delay(&self) -> u64 {
        self.delay
    }

    /// Changes the settings, from the next block on.
    pub fn set_settings(&mut self, settings: Settings) {
        self.is_control_pending |= std::mem::replace(&mut self.control.settings, settings) != settings;
    }

    /// Starts a new stream with the next block. The summary stays.
    pub fn restart(&mut self) {
        if self.progress.position > 0 {
            self.control.stream_generation = self.control.stream_generation.wrapping_add(1);
            (self.is_control_pending, self.progress) = (true, StreamProgress::default());
        }
    }

    /// Empties the summary with the next block.
    pub fn clear_verdict(&mut self) {
        self.control.verdict_generation = self.control.verdict_generation.wrapping_add(1);
        self.is_control_pending = true;
    }

    /// Takes a block, one slice for each channel, and calls `publish` with each reading that is due within
    /// it and that reading's offset in the block. Missing channels are silent.
    pub fn process<C: AsRef<[f32]>>(
        &mut self,
        block: &[C],
        is_offline: bool,
        mut publish: impl FnMut(usize, &Reading),
    ) {
        let length = block.first().map_or(0, |channel| channel.as_ref().len());
        if self.signals.has_failed.load(Relaxed) && self.signals.has_failed.swap(false, AcqRel) {
            self.restart();
        }
        let block_start = self.progress.position;
        if !self.send_block(block, length) {
            return self.drop_backlog(length);
        }
        if self.progress.published_reading_count == 0 {
            self.discard_stale_readings();
        }
        while self.schedule.get_end_sample(self.progress.published_reading_count) + self.delay
            < self.progress.position
        {
            let Some(reading) = self.receive_reading(is_offline) else { break };
            let offset = (reading.sample + self.delay).checked_sub(block_start);
            if offset.is_none() {
                self.timing_stats.late_readings.fetch_add(1, Relaxed);
            }
            publish(offset.and_then(|offset| usize::try_from(offset).ok()).unwrap_or(0), &reading);
            self.progress.published_reading_count += 1;
        }
    }

    /// Returns false if a ring is full.
    fn send_block<C: AsRef<[f32]>>(&mut self, block: &[C], length: usize) -> bool {
        let is_block_silent = block.iter().all(|channel| is_silent(channel.as_ref()));
        self.silence_length = if is_block_silent { self.silence_length + length as u64 } else { 0 };
        // A long silence is counted, not copied. While the worker is behind it is copied like any
        // audio, so that the ring still bounds the backlog.
        let is_counting =
            self.silence_length > self.schedule.get_end_sample(0) && self.count_queued_controls() < 3;
        self.is_control_pending |=
            std::mem::replace(&mut self.is_counting_silence, is_counting) && !is_counting;
        if !self.send_control() {
            return false;
        }
        if is_counting {
            self.control.silent_value_count += (length * self.channel_count) as u64;
        } else if !self.write_samples(block, length) {
            return false;
        }
        self.progress.position += length as u64;
        let previous_step_count = self.progress.complete_step_count;
        while self.schedule.get_end_sample(self.progress.complete_step_count) <= self.progress.position {
            self.progress.complete_step_count += 1;
        }
        if self.progress.complete_step_count > previous_step_count {
            self.is_control_pending |= is_counting;
            self.send_control();
            self.wake_worker();
        }
        true
    }

    /// Returns false if the sample ring is full.
    fn write_samples<C: AsRef<[f32]>>(&mut self, block: &[C], length: usize) -> bool {
        let Ok(mut chunk) = self.samples.write_chunk(length * self.channel_count) else { return false };
        // The ring's capacity is a multiple of `channel_count`, so it never wraps within a frame.
        let (first, second) = chunk.as_mut_slices();
        interleave(block, 0, self.channel_count, first);
        interleave(block, first.len() / self.channel_count, self.channel_count, second);
        chunk.commit_all();
        self.control.ring_position += (length * self.channel_count) as u64;
        true
    }

    /// Makes the worker skip everything in the ring, and starts a new stream.
    fn drop_backlog(&mut self, block_length: usize) {
        let backlog_length = (self.samples.buffer().capacity() - self.samples.slots()) / self.channel_count;
        let ring_position = self.control.ring_position;
        let is_new_backlog = self.signals.skip_position.swap(ring_position, AcqRel) < ring_position;
        let dropped_length = block_length + if is_new_backlog { backlog_length } else { 0 };
        self.timing_stats.dropped_samples.fetch_add(dropped_length as u64, Relaxed);
        self.restart();
        self.wake_worker();
    }

    /// Sends the latest control, if it is pending. Returns false if the control ring is full.
    fn send_control(&mut self) -> bool {
        if self.is_control_pending && self.controls.push(self.control).is_ok() {
            self.is_control_pending = false;
            // Automation can send a control with every block, which fills the ring between two readings.
            if self.count_queued_controls() > CONTROL_CAPACITY / 2 {
                self.wake_worker();
            }
        }
        !self.is_control_pending
    }

    fn count_queued_controls(&self) -> usize {
        CONTROL_CAPACITY - self.controls.slots()
    }

    fn wake_worker(&self) {
        self.signals.has_work.store(true, Release);
        self.slot.wake_worker();
    }

    /// Frees the slots of readings from earlier streams.
    fn discard_stale_readings(&mut self) {
        while self
            .readings
            .peek()
            .is_ok_and(|tagged| tagged.stream_generation != self.control.stream_generation)
        {
            self.readings.pop().ok();
        }
    }

    fn receive_reading(&mut self, is_offline: bool) -> Option<Reading> {
        let mut wait_start = None;
        loop {
            match self.readings.pop() {
                Ok(tagged) if tagged.stream_generation != self.control.stream_generation => {}
                Ok(TaggedReading { mut reading, verdict_generation, summary_generation, .. }) => {
                    if verdict_generation != self.control.verdict_generation
                        || summary_generation != self.shared_summary.get_generation()
                    {
                        reading.verdict = Answer::default();
                    }
                    self.is_stalled = false;
                    return Some(reading);
                }
                Err(_) if !is_offline || self.is_stalled || self.signals.has_failed.load(Relaxed) => {
                    return None;
                }
                Err(_) => {
                    let elapsed = wait_start.get_or_insert_with(Instant::now).elapsed();
                    self.is_stalled = elapsed > OFFLINE_WAIT_TIMEOUT;
                    if elapsed < OFFLINE_SPIN_DURATION {
                        thread::yield_now();
                    } else {
                        thread::sleep(Duration::from_micros(200));
                    }
                }
            }
        }
    }
}

/// Interleaves `block` from sample `start` into `output`.
fn interleave<C: AsRef<[f32]>>(block: &[C], start: usize, channel_count: usize, output: &mut [f32]) {
    match block {
        [left, right] if channel_count == 2 => {
            let pairs = left.as_ref().iter().zip(right.as_ref()).skip(start);
            let frames = output.as_chunks_mut().0.iter_mut();
            frames.zip(pairs).for_each(|(frame, (&left, &right))| *frame = [left, right]);
        }
        _ => {
            for (index, channel) in block.iter().enumerate().take(channel_count) {
                let samples = channel.as_ref().iter().skip(start);
                output
                    .chunks_exact_mut(channel_count)
                    .zip(samples)
                    .for_each(|(frame, &sample)| frame[index] = sample);
            }
        }
    }
}
