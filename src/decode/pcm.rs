//! Uncompressed and G.711 samples.

use super::DecodeError;
use super::bytes::{ByteOrder, ByteRange};
use super::info::StreamFormat;
use crate::dsp::{round_to_f32, run_vectorised};
use std::io::{self, Read, Seek, SeekFrom};

/// The samples in a block, over all channels: few enough to stay in the processor's cache.
const BLOCK_SAMPLES: usize = 16_384;
const I16_SCALE: f32 = 1.0 / 32_768.0;
const I32_SCALE: f32 = I16_SCALE / 65_536.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Encoding {
    U8,
    I8,
    I16,
    I24,
    I32,
    I64,
    F32,
    F64,
    ALaw,
    MuLaw,
}

impl Encoding {
    /// The signed integer encoding with `width` bytes in a sample.
    pub fn from_integer_width(width: usize) -> Result<Self, DecodeError> {
        [Self::I8, Self::I16, Self::I24, Self::I32, Self::I64]
            .into_iter()
            .find(|encoding| encoding.get_width() == width)
            .ok_or_else(|| DecodeError::Unsupported(format!("{}-bit PCM", width.saturating_mul(8))))
    }

    /// The floating-point encoding with `width` bytes in a sample.
    pub fn from_float_width(width: usize) -> Result<Self, DecodeError> {
        [Self::F32, Self::F64]
            .into_iter()
            .find(|encoding| encoding.get_width() == width)
            .ok_or_else(|| DecodeError::Unsupported(format!("{}-bit float", width.saturating_mul(8))))
    }

    /// The number of bytes in a sample.
    pub fn get_width(self) -> usize {
        match self {
            Self::U8 | Self::I8 | Self::ALaw | Self::MuLaw => 1,
            Self::I16 => 2,
            Self::I24 => 3,
            Self::I32 | Self::F32 => 4,
            Self::I64 | Self::F64 => 8,
        }
    }
}

/// How interleaved frames are stored.
#[derive(Clone, Copy, Debug)]
pub(super) struct PcmFormat {
    pub stream: StreamFormat,
    pub encoding: Encoding,
    pub byte_order: ByteOrder,
}

impl PcmFormat {
    pub fn get_frame_size(&self) -> usize {
        self.encoding.get_width() * self.stream.channels
    }

    /// Appends the samples in `bytes` to `samples`.
    pub fn decode_samples(&self, bytes: &[u8], samples: &mut Vec<f32>) {
        match self.encoding {
            Encoding::U8 => self.convert_words(bytes, samples, |[byte]| (f32::from(byte) - 128.0) / 128.0),
            Encoding::I8 => {
                self.convert_words(bytes, samples, |word| f32::from(i8::from_le_bytes(word)) / 128.0)
            }
            Encoding::I16 => {
                self.convert_words(bytes, samples, |word| f32::from(i16::from_le_bytes(word)) * I16_SCALE);
            }
            Encoding::I24 => self.convert_words(bytes, samples, |[low, middle, high]| {
                i32::from_le_bytes([0, low, middle, high]) as f32 * I32_SCALE
            }),
            Encoding::I32 => {
                self.convert_words(bytes, samples, |word| i32::from_le_bytes(word) as f32 * I32_SCALE)
            }
            Encoding::I64 => {
                self.convert_words(bytes, samples, |word| {
                    (i64::from_le_bytes(word) >> 32) as f32 * I32_SCALE
                });
            }
            Encoding::F32 => self.convert_words(bytes, samples, f32::from_le_bytes),
            Encoding::F64 => {
                self.convert_words(bytes, samples, |word| round_to_f32(f64::from_le_bytes(word)))
            }
            Encoding::ALaw => self.convert_words(bytes, samples, |[byte]| expand_a_law(byte)),
            Encoding::MuLaw => self.convert_words(bytes, samples, |[byte]| expand_mu_law(byte)),
        }
    }

    /// `convert` takes the little-endian bytes of a sample.
    fn convert_words<const N: usize>(
        &self,
        bytes: &[u8],
        samples: &mut Vec<f32>,
        convert: impl Fn([u8; N]) -> f32,
    ) {
        let words = bytes.as_chunks::<N>().0.iter();
        match self.byte_order {
            ByteOrder::Little => {
                let start = samples.len();
                samples.resize(start + words.len(), 0.0);
                run_vectorised(
                    #[inline(always)]
                    || {
                        for (sample, &word) in samples[start..].iter_mut().zip(words) {
                            *sample = convert(word);
                        }
                    },
                );
            }
            ByteOrder::Big => {
                samples.extend(words.map(|word| convert(std::array::from_fn(|index| word[N - 1 - index]))));
            }
        }
    }
}

/// Expands an A-law sample (ITU-T G.711): a sign, a 3-bit exponent and a 4-bit mantissa, with the even bits inverted.
fn expand_a_law(byte: u8) -> f32 {
    let code = byte ^ 0x55;
    let (exponent, mantissa) = (code >> 4 & 7, u16::from(code & 0x0F) << 4 | 8);
    let magnitude = f32::from(if exponent == 0 { mantissa } else { (mantissa | 0x100) << (exponent - 1) });
    I16_SCALE * if code & 0x80 == 0 { -magnitude } else { magnitude }
}

/// Expands a µ-law sample (ITU-T G.711): a sign, a 3-bit exponent and a 4-bit mantissa, all inverted.
fn expand_mu_law(byte: u8) -> f32 {
    const BIAS: u16 = 0x84;
    let code = !byte;
    let magnitude = f32::from((((u16::from(code & 0x0F) << 3) + BIAS) << (code >> 4 & 7)) - BIAS);
    I16_SCALE * if code & 0x80 == 0 { magnitude } else { -magnitude }
}

/// Reads the frames of a range that holds nothing else.
pub(super) struct PcmSource {
    data: ByteRange,
    format: PcmFormat,
    buffer: Vec<u8>,
}

impl PcmSource {
    pub fn new(data: ByteRange, format: PcmFormat) -> Self {
        Self { data, format, buffer: Vec::new() }
    }

    pub fn get_stream_format(&self) -> StreamFormat {
        self.format.stream
    }

    pub fn seek(&mut self, frame: u64) -> io::Result<()> {
        self.data.seek(SeekFrom::Start(frame.saturating_mul(self.format.get_frame_size() as u64))).map(drop)
    }

    /// Appends the next block to `samples`, or nothing at the end. An incomplete last frame is dropped.
    pub fn read_block(&mut self, samples: &mut Vec<f32>) -> io::Result<()> {
        let frame_size = self.format.get_frame_size();
        let remaining_frames = usize::try_from(self.data.get_remaining_length() / frame_size as u64);
        let frame_count =
            remaining_frames.unwrap_or(usize::MAX).min(BLOCK_SAMPLES / self.format.stream.channels);
        self.buffer.resize(frame_count * frame_size, 0);
        self.data.read_exact(&mut self.buffer)?;
        self.format.decode_samples(&self.buffer, samples);
        Ok(())
    }
}
