//! The worker threads that all instances share.
//!
//! The steps of all instances end in the same host block, and a worker needs up to a fifth of a millisecond
//! for each. So each job has a slot on its worker, lower slots run first, and high slots get a longer delay.

use super::job::Job;
use crate::analysis::Engine;
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::AcqRel, Ordering::Acquire};
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread::{self, JoinHandle};
use std::time::Duration;

const MAX_WORKER_COUNT: usize = 4;
/// This many slots of a worker have the minimum delay, and each further one [`DELAY_PER_SLOT`] more.
const MIN_DELAY_SLOT_COUNT: usize = 64;
const DELAY_PER_SLOT: Duration = Duration::from_micros(500);
/// The value of [`Worker::first_pending_slot`] while no job has work.
const NO_SLOT: usize = usize::MAX;

struct Worker {
    new_jobs: Sender<(usize, Job)>,
    thread: JoinHandle<()>,
    /// The lowest slot that has had work since the worker last looked.
    first_pending_slot: Arc<AtomicUsize>,
}

/// Workers that sleep until a step is complete, and are joined when the pool is dropped.
pub struct Pool {
    /// The engine of all its listeners.
    pub engine: Arc<Engine>,
    workers: Vec<Worker>,
    /// Whether each [`JobSlot::index`] is in use.
    reserved_indices: Mutex<Vec<bool>>,
}

/// A client's slot on one worker. It keeps the pool alive, and is freed when dropped.
pub(super) struct JobSlot {
    pool: Arc<Pool>,
    /// `slot × worker count + worker index`.
    index: usize,
}

impl Pool {
    /// The process's pool, started on first use and stopped with its last user.
    pub fn shared() -> io::Result<Arc<Self>> {
        static SHARED: Mutex<Weak<Pool>> = Mutex::new(Weak::new());
        let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(pool) = shared.upgrade() {
            return Ok(pool);
        }
        // Half of the cores are left to the host.
        let worker_count =
            (thread::available_parallelism().map_or(1, usize::from) / 2).clamp(1, MAX_WORKER_COUNT);
        let pool = Arc::new(Self::new(Engine::shared().map_err(io::Error::other)?, worker_count)?);
        *shared = Arc::downgrade(&pool);
        Ok(pool)
    }

    /// A separate pool, with at least one worker.
    pub fn new(engine: Arc<Engine>, worker_count: usize) -> io::Result<Self> {
        let mut pool = Self { engine, workers: Vec::new(), reserved_indices: Mutex::default() };
        for _ in 0..worker_count.max(1) {
            let ((new_jobs, receiver), first_pending_slot) = (channel(), Arc::new(AtomicUsize::new(NO_SLOT)));
            let pending = first_pending_slot.clone();
            let thread = thread::Builder::new()
                .name("timbrel".into())
                .spawn(move || run_worker(&receiver, &pending))?;
            pool.workers.push(Worker { new_jobs, thread, first_pending_slot });
        }
        Ok(pool)
    }

    fn lock_reservations(&self) -> MutexGuard<'_, Vec<bool>> {
        self.reserved_indices.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        for Worker { new_jobs, thread, .. } in self.workers.drain(..) {
            drop(new_jobs);
            thread.thread().unpark();
            thread.join().ok();
        }
    }
}

impl JobSlot {
    /// Takes the first free index, so that an instance that is reactivated keeps its delay.
    pub fn reserve(pool: Arc<Pool>) -> Self {
        let mut reserved_indices = pool.lock_reservations();
        let index =
            reserved_indices.iter().position(|is_reserved| !is_reserved).unwrap_or(reserved_indices.len());
        if index == reserved_indices.len() {
            reserved_indices.push(false);
        }
        reserved_indices[index] = true;
        drop(reserved_indices);
        Self { pool, index }
    }

    /// The time that the worker may need for the lower slots, beyond what the minimum delay allows.
    pub fn get_extra_delay(&self) -> Duration {
        DELAY_PER_SLOT
            * u32::try_from((self.get_slot() + 1).saturating_sub(MIN_DELAY_SLOT_COUNT)).unwrap_or(0)
    }

    pub fn assign_job(&self, job: Job) {
        // If the worker has ended, the job is dropped, which a client treats as a stall.
        self.get_worker().new_jobs.send((self.get_slot(), job)).ok();
    }

    /// Makes the worker look at this slot's job. Neither allocates nor locks.
    pub fn wake_worker(&self) {
        let worker = self.get_worker();
        // Otherwise the client that set the slot has woken the worker, or is about to.
        if worker.first_pending_slot.fetch_min(self.get_slot(), AcqRel) == NO_SLOT {
            worker.thread.thread().unpark();
        }
    }

    fn get_slot(&self) -> usize {
        self.index / self.pool.workers.len()
    }

    fn get_worker(&self) -> &Worker {
        &self.pool.workers[self.index % self.pool.workers.len()]
    }
}

impl Drop for JobSlot {
    fn drop(&mut self) {
        self.pool.lock_reservations()[self.index] = false;
        // The worker frees the job.
        self.wake_worker();
    }
}

fn run_worker(new_jobs: &Receiver<(usize, Job)>, first_pending_slot: &AtomicUsize) {
    let (mut jobs, mut slot) = (Vec::<Option<Box<Job>>>::new(), NO_SLOT);
    loop {
        // Loaded before the new jobs: a job is sent before its first wake-up.
        if first_pending_slot.load(Acquire) != NO_SLOT {
            slot = slot.min(first_pending_slot.swap(NO_SLOT, AcqRel));
        }
        match new_jobs.try_recv() {
            Ok((job_slot, job)) => {
                jobs.resize_with(jobs.len().max(job_slot + 1), || None);
                jobs[job_slot] = Some(Box::new(job));
            }
            Err(TryRecvError::Disconnected) => return,
            Err(TryRecvError::Empty) if slot < jobs.len() => {
                jobs[slot].take_if(|job| job.is_abandoned());
                jobs[slot].iter_mut().for_each(|job| job.run());
                slot += 1;
            }
            Err(TryRecvError::Empty) => {
                slot = NO_SLOT;
                // A job may itself park, and so consume a wake-up, but none has run since the load above.
                thread::park();
            }
        }
    }
}
