//! Advice on how to change a sound so that it reads as a target.
//!
//! [`compute_advice`] applies each candidate [`Edit`] to the recording as a signal process, runs the
//! network on the result, and ranks the edits by what the [`Target`] gains. The [`descriptors`] of
//! recorded instruments keep out edits that only exploit the network.

pub mod descriptors;
mod edits;
mod guard;
mod observation;
mod patch;
mod ranking;
mod search;
mod sound;
mod spectrum_fit;
mod suggestions;
mod target;
#[cfg(test)]
mod test_sounds;
mod traits;

pub use edits::{Edit, EditKind};
pub use observation::Observation;
pub use sound::Sound;
pub use suggestions::{Advice, AdviceError, AdviceRequest, Suggestion, compute_advice};
pub use target::{Assessment, Target};
