//! Gathers a layer's convolution windows (im2col) directly into the panels that tract's kernels read.

use tract_onnx::tract_core::internal::*;
use wide::f32x4;

/// The rows and columns that are transposed at once.
const TILE_SIZE: usize = 4;

/// A layer's inputs from the previous block and from this one, as row-major matrices of the same shape.
#[derive(Clone, Copy)]
pub(super) struct LayerInputs<'a> {
    pub previous: &'a [f32],
    pub current: &'a [f32],
}

/// The position of one input row.
#[derive(Clone, Copy, Debug)]
struct RowPosition {
    /// 0 for the previous input, 1 for the current one, and 2 for padding.
    source_index: u16,
    start: u16,
}

#[derive(Debug)]
pub(super) struct Windows {
    /// `kernel_size` rows for each window.
    rows: Vec<RowPosition>,
    kernel_size: usize,
    /// One row of zeros.
    padding: Vec<f32>,
    /// The number of values in a window.
    pub length: usize,
}

impl Windows {
    /// `rows` has `kernel_size` indices for each window: rows of the previous input, then of the current
    /// one, or -1 for padding. Each input has `row_count` rows of `channel_count` values.
    pub fn new(
        rows: &[i32],
        kernel_size: usize,
        row_count: usize,
        channel_count: usize,
    ) -> TractResult<Self> {
        let locate_row = |&row: &i32| {
            let Ok(row) = usize::try_from(row) else { return Ok(RowPosition { source_index: 2, start: 0 }) };
            ensure!(row < 2 * row_count, "a window has row {row}, expected under {}", 2 * row_count);
            let start = (row % row_count * channel_count).try_into()?;
            Ok(RowPosition { source_index: (row >= row_count).into(), start })
        };
        Ok(Self {
            rows: rows.iter().map(locate_row).collect::<TractResult<_>>()?,
            kernel_size,
            padding: vec![0.0; channel_count],
            length: kernel_size * channel_count,
        })
    }

    pub fn get_count(&self) -> usize {
        self.rows.len() / self.kernel_size
    }

    /// Writes `panel_width` windows to each of `panels`, with the values of those windows interleaved.
    pub fn pack<'a>(
        &self,
        inputs: LayerInputs,
        panel_width: usize,
        panels: impl Iterator<Item = &'a mut [f32]>,
    ) {
        // With a constant width, the loops unroll and need no bounds checks. These are tract's usual ones.
        match panel_width {
            4 => self.pack_inline(inputs, 4, panels),
            6 => self.pack_inline(inputs, 6, panels),
            8 => self.pack_inline(inputs, 8, panels),
            _ => self.pack_inline(inputs, panel_width, panels),
        }
    }

    #[inline(always)]
    fn pack_inline<'a>(
        &self,
        inputs: LayerInputs,
        panel_width: usize,
        panels: impl Iterator<Item = &'a mut [f32]>,
    ) {
        let (sources, channel_count) = ([inputs.previous, inputs.current, &self.padding], self.padding.len());
        let get_row =
            |row: RowPosition| &sources[usize::from(row.source_index)][row.start.into()..][..channel_count];
        for (panel, rows) in panels.zip(self.rows.chunks(panel_width * self.kernel_size)) {
            let last_window = rows.len() / self.kernel_size - 1;
            let parts = panel.chunks_exact_mut(channel_count * panel_width).take(self.kernel_size);
            for (position, part) in parts.enumerate() {
                // The last window fills the rest of the last panel, whose products are discarded.
                let get_window_row =
                    |window: usize| get_row(rows[window.min(last_window) * self.kernel_size + position]);
                // Constant channel counts unroll.
                match channel_count {
                    _ if panel_width == 1 => part.copy_from_slice(get_window_row(0)),
                    2 => transpose_values(|window| &get_window_row(window)[..2], panel_width, part),
                    _ if channel_count.is_multiple_of(TILE_SIZE) && panel_width >= TILE_SIZE => {
                        transpose_tiles(get_window_row, panel_width, part);
                    }
                    _ => transpose_values(get_window_row, panel_width, part),
                }
            }
        }
    }
}

/// Writes `row_count` rows as the columns of `output`.
#[inline(always)]
fn transpose_values<'a>(get_row: impl Fn(usize) -> &'a [f32], row_count: usize, output: &mut [f32]) {
    for row in 0..row_count {
        for (&value, output_row) in get_row(row).iter().zip(output.chunks_exact_mut(row_count)) {
            output_row[row] = value;
        }
    }
}

/// As [`transpose_values`], for at least [`TILE_SIZE`] rows whose length is a multiple of that.
#[inline(always)]
fn transpose_tiles<'a>(get_row: impl Fn(usize) -> &'a [f32], row_count: usize, output: &mut [f32]) {
    // The last tile overlaps the one before it, unless `row_count` is a multiple of `TILE_SIZE`.
    for first_row in (0..row_count).step_by(TILE_SIZE).map(|row| row.min(row_count - TILE_SIZE)) {
        let list_chunks = |row: usize| get_row(first_row + row).as_chunks::<TILE_SIZE>().0.iter();
        let tiles = list_chunks(0).zip(list_chunks(1)).zip(list_chunks(2).zip(list_chunks(3)));
        for (((&first, &second), (&third, &fourth)), output) in
            tiles.zip(output.chunks_exact_mut(TILE_SIZE * row_count))
        {
            let columns = f32x4::transpose([first.into(), second.into(), third.into(), fourth.into()]);
            for (index, column) in columns.iter().enumerate() {
                output[index * row_count + first_row..][..TILE_SIZE].copy_from_slice(column.as_array());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    const ROW_COUNT: usize = 6;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]
        #[test]
        fn packing_equals_indexing_at_every_panel_width(
            rows in prop::collection::vec(-1..12i32, 30),
            channel_count in 1..10usize,
            panel_width in 1..14usize,
        ) {
            let values = Vec::from_iter((1..=2 * ROW_COUNT * channel_count).map(|index| index as f32));
            let (previous, current) = values.split_at(ROW_COUNT * channel_count);
            let windows = Windows::new(&rows, 3, ROW_COUNT, channel_count).unwrap();
            let mut panels = vec![vec![0.0; panel_width * windows.length]; windows.get_count().div_ceil(panel_width)];
            windows.pack(LayerInputs { previous, current }, panel_width, panels.iter_mut().map(Vec::as_mut_slice));
            for (window_index, window_rows) in rows.chunks(3).enumerate() {
                for offset in 0..windows.length {
                    let row = usize::try_from(window_rows[offset / channel_count]);
                    let expected = row.map_or(0.0, |row| values[row * channel_count + offset % channel_count]);
                    let actual = panels[window_index / panel_width][offset * panel_width + window_index % panel_width];
                    prop_assert_eq!(actual, expected);
                }
            }
        }
    }
}
