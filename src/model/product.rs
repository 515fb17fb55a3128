//! A layer as one call of a tract kernel: the product, the normalisation, the residual and the ReLU.

use super::windows::{LayerInputs, Windows};
use tract_onnx::tract_core::internal::*;
use tract_onnx::tract_core::tract_linalg::isa::{self, Isa, IsaSet};
use tract_onnx::tract_core::tract_linalg::mmm::{AsInputValue, FusedSpec, MMMInputValue, MatMatMul, Query};
use tract_onnx::tract_core::tract_linalg::pack::PackedFormat;
use tract_onnx::tract_core::tract_linalg::{BinOp, MmmDispatch};

/// A layer's constants, as the ONNX node has them.
#[derive(Clone, Debug)]
pub(super) struct LayerParameters {
    /// For each output row, the input rows of its window.
    pub rows: Arc<Tensor>,
    /// A row of half-precision weights for each output channel.
    pub weight: Arc<Tensor>,
    pub scale: Arc<Tensor>,
    pub bias: Arc<Tensor>,
    pub is_residual: bool,
    pub has_relu: bool,
}

#[derive(Debug)]
pub(super) struct FusedProduct {
    kernel: Box<dyn MatMatMul>,
    packing_index: usize,
    window_format: PackedFormat,
    windows: Windows,
    weight: Box<dyn MMMInputValue>,
    scale: Arc<Tensor>,
    bias: Arc<Tensor>,
    is_residual: bool,
    /// The ReLU's lower bound, if there is one.
    floor: Option<Tensor>,
    /// Rows and channels.
    pub output_shape: [usize; 2],
}

impl FusedProduct {
    /// `input_shape` is the rows and channels of both inputs.
    pub fn new(parameters: &LayerParameters, input_shape: [usize; 2]) -> TractResult<Self> {
        let LayerParameters { rows, weight, scale, bias, is_residual, has_relu } = parameters.clone();
        let &[window_count, kernel_size @ (1..)] = rows.shape() else {
            bail!("`rows` has shape {:?}", rows.shape())
        };
        let windows =
            Windows::new(rows.try_as_plain_ram()?.as_slice()?, kernel_size, input_shape[0], input_shape[1])?;
        let (channel_count, expected_shape) = (bias.len(), [bias.len(), windows.length]);
        ensure!(
            weight.shape() == expected_shape,
            "`weight` has shape {:?}, expected {expected_shape:?}",
            weight.shape()
        );
        let output_shape = [window_count, channel_count];
        ensure!(
            !is_residual || input_shape == output_shape,
            "a residual layer maps {input_shape:?} to {output_shape:?}"
        );
        for vector in [&scale, &bias] {
            let is_valid = vector.shape() == [channel_count] && vector.datum_type() == DatumType::F32;
            ensure!(
                is_valid,
                "`scale` or `bias` is {vector:?}, expected {channel_count} single-precision values"
            );
        }
        let (kernel, packing_index) = select_kernel(channel_count, &windows)?;
        let (weight_format, window_format) = &kernel.packings()[packing_index];
        let weight_type = weight_format.precursor().as_dt().context("the kernel needs quantised weights")?;
        let window_format =
            window_format.downcast_ref::<PackedFormat>().filter(|format| format.dt == DatumType::F32);
        Ok(Self {
            weight: weight_format.prepare_one(weight.cast_to_dt(weight_type)?.as_ref(), 1, 0)?,
            window_format: window_format
                .with_context(|| format!("{} needs special packing", kernel.name()))?
                .clone(),
            kernel,
            packing_index,
            windows,
            scale,
            bias,
            is_residual,
            floor: has_relu.then(|| tensor0(0f32)),
            output_shape,
        })
    }

    #[expect(unsafe_code, reason = "tract's kernels have no safe entry point")]
    pub fn compute(&self, previous: &Tensor, current: &Tensor) -> TractResult<Tensor> {
        let [window_count, channel_count] = self.output_shape;
        ensure!(
            !self.is_residual || current.shape() == self.output_shape,
            "the residual has shape {:?}",
            current.shape()
        );
        let (previous_view, current_view) = (previous.try_as_plain_ram()?, current.try_as_plain_ram()?);
        let inputs = LayerInputs { previous: previous_view.as_slice()?, current: current_view.as_slice()? };
        let mut packed = self.window_format.new_packed_buffer(self.windows.length, window_count)?;
        let bytes = Arc::get_mut(&mut packed.packed).context("a new buffer is shared")?.as_bytes_mut();
        // SAFETY: every bit pattern is a valid `f32`.
        let ([], values, []) = (unsafe { bytes.align_to_mut::<f32>() }) else {
            bail!("a panel is not aligned")
        };
        self.windows.pack(
            inputs,
            self.window_format.r,
            values.chunks_exact_mut(packed.panel_bytes / size_of::<f32>()),
        );
        let mut output = Tensor::zero::<f32>(&self.output_shape)?;
        let (a, b) = (AsInputValue::Borrowed(&*self.weight), AsInputValue::Borrowed(&packed));
        let mut operations = Vec::with_capacity(6);
        operations.extend([
            FusedSpec::AddMatMul { a, b, packing: self.packing_index },
            FusedSpec::BinPerRow(self.scale.view(), BinOp::Mul),
            FusedSpec::BinPerRow(self.bias.view(), BinOp::Add),
        ]);
        // SAFETY: both operands are packed in the formats of `packing_index`, with `windows.length` as
        // their inner dimension. `scale` and `bias` have `channel_count` values. `output` and a residual
        // `current` are `f32` matrices of `output_shape`, and outlive the call.
        unsafe {
            let layout = self.kernel.c_view(Some(1), Some(0));
            operations
                .extend(self.is_residual.then(|| FusedSpec::AddUnicast(layout.wrap_read(&current.view()))));
            operations.extend(self.floor.as_ref().map(|floor| FusedSpec::BinScalar(floor, BinOp::Max)));
            operations.push(FusedSpec::Store(layout.wrap(&mut output.view_mut())));
            self.kernel.run(channel_count, window_count, &operations)?;
        }
        Ok(output)
    }
}

/// The kernel that tract prefers for this product, and the index of its packing.
fn select_kernel(channel_count: usize, windows: &Windows) -> TractResult<(Box<dyn MatMatMul>, usize)> {
    let query =
        Query::plain(DatumType::F32, Some(channel_count), Some(windows.length), Some(windows.get_count()));
    let query = Query { allow_extractor: false, ..query };
    // With one window each weight is used once, so the time goes to loading weights. They stay in half
    // precision where a native kernel reads that; the arithmetic is single precision.
    let half_query = Query { weight: DatumType::F16.into(), ..query.clone() };
    let dispatch = MmmDispatch::for_isa(select_instruction_set());
    let (kernel, packing_index, _) = (dispatch.pick(&half_query))
        .filter(|(kernel, ..)| windows.get_count() == 1 && kernel.nr() == 1 && kernel.arch().is_some())
        .or_else(|| dispatch.pick(&query))
        .context("tract has no single-precision kernel")?;
    Ok((kernel, packing_index))
}

/// The processor's extensions, without AVX-512 on the generations before its `bf16` instructions. That
/// lowers their clock rate for everything on the core, which costs more than the wider kernels save.
fn select_instruction_set() -> IsaSet {
    let native = isa::native();
    if native.has(Isa::X86_64Avx512Bf16) { native } else { native.without(Isa::X86_64Avx512f) }
}
