"""The state of a training run, and one optimisation step."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import data
import torch
from network import Network
from objective import Objective
from optimiser import Muon
from torch import Tensor
from torch.optim.swa_utils import AveragedModel

MUON_LEARNING_RATE, MUON_WEIGHT_DECAY = 0.012, 0.03
ADAM_LEARNING_RATE, ADAM_WEIGHT_DECAY = 2e-3, 0.01
WARM_UP_STEPS = 100
# The share of the run over which the learning rate falls to zero.
DECAY_SHARE = 0.7
# The last weights alone fit the training sources better, and other recordings worse, than their average.
# The time constant is a share of the run.
AVERAGE_INTERVAL_STEPS, AVERAGE_TIME_CONSTANT = 10, 0.12
# A CUDA graph is captured after this many steps, in which cuDNN chooses its kernels.
EAGER_STEPS = 3


class Trainer:
    def __init__(self, dataset: data.Dataset, total_steps: int, compile_model: bool) -> None:
        self.dataset, device = dataset, dataset.device
        self.objective = Objective(dataset.head_sizes).to(device, memory_format=torch.channels_last)
        network = self.objective.network
        kernels = [weight for weight in network.parameters() if weight.ndim == 4]
        others = [weight for weight in self.objective.parameters() if weight.ndim != 4]
        # Tensors, so that a captured graph sees their changes.
        self.muon_rate, self.adam_rate = torch.zeros((), device=device), torch.zeros((), device=device)
        self.muon = Muon(list(kernels), MUON_WEIGHT_DECAY)
        self.adam = torch.optim.AdamW(
            others,
            self.adam_rate,
            weight_decay=ADAM_WEIGHT_DECAY,
            fused=True,
            capturable=device.type == "cuda",
        )
        self.average = AveragedModel(network, avg_fn=self.blend_weights)
        self.step_count, self.total_steps = 0, total_steps
        self.compute_losses: Callable[..., dict[str, Tensor]] = self.objective
        self.decode_features = dataset.decode_features
        if compile_model:
            self.compute_losses = torch.compile(self.objective, dynamic=False)
            self.decode_features = torch.compile(dataset.decode_features, dynamic=False)
        self.eager_step_count = 0
        self.capture_stream = torch.cuda.Stream() if device.type == "cuda" else None
        self.captured: tuple[torch.cuda.CUDAGraph, data.Examples, dict[str, Tensor]] | None = None

    def get_modules(self) -> dict[str, Any]:
        return {"objective": self.objective, "adam": self.adam, "average": self.average}

    def save(self, path: Path) -> None:
        state = {name: module.state_dict() for name, module in self.get_modules().items()}
        state |= {"momenta": self.muon.momenta, "step_count": self.step_count}
        torch.save(state | {"instrument_names": self.dataset.instrument_names}, path.with_suffix(".partial"))
        path.with_suffix(".partial").replace(path)

    def restore(self, path: Path) -> None:
        state = torch.load(path, self.dataset.device)
        for name, module in self.get_modules().items():
            module.load_state_dict(state[name])
        self.adam.param_groups[0]["lr"] = self.adam_rate
        self.muon.momenta, self.step_count = state["momenta"], state["step_count"]
        self.dataset.instrument_names = state["instrument_names"]

    def train_on_batch(self, batch: data.Examples) -> dict[str, Tensor]:
        self.step_count += 1
        remaining_share = max(0.0, 1 - self.step_count / self.total_steps)
        factor = min(self.step_count / WARM_UP_STEPS, 1.0, (remaining_share / DECAY_SHARE) ** 1.2)
        self.muon_rate.fill_(MUON_LEARNING_RATE * factor)
        self.adam_rate.fill_(ADAM_LEARNING_RATE * factor)
        losses = self.replay_step(batch) if batch.features.is_cuda else self.run_step(batch)
        if self.step_count % AVERAGE_INTERVAL_STEPS == 0:
            self.average.update_parameters(self.objective.network)
        return losses

    def blend_weights(self, average: Tensor, latest: Tensor, _update_count: Tensor | int) -> Tensor:
        """The time constant is shorter early in the run, so that reports do not lag far behind."""
        time_constant_steps = AVERAGE_TIME_CONSTANT * min(self.total_steps, 1.5 * self.step_count)
        return average.lerp(latest, min(1.0, AVERAGE_INTERVAL_STEPS / time_constant_steps))

    def run_step(self, batch: data.Examples) -> dict[str, Tensor]:
        self.objective.zero_grad()
        inputs = self.decode_features(batch, augment=True)
        device_type = batch.features.device.type
        # Processors without bfloat16 instructions emulate it, which is far slower than float32.
        has_bfloat16 = device_type == "cuda" or torch.cpu._is_avx512_bf16_supported()
        with torch.autocast(device_type, torch.bfloat16, enabled=has_bfloat16, cache_enabled=False):
            losses = self.compute_losses(
                *inputs, self.dataset.split_targets(batch), batch.instrument, batch.teacher
            )
        torch.stack(list(losses.values())).sum().backward()
        self.adam.step()
        self.muon.step(self.muon_rate)
        return {name: loss.detach() for name, loss in losses.items()}

    def replay_step(self, batch: data.Examples) -> dict[str, Tensor]:
        """`run_step` as a CUDA graph, because launching such small kernels takes longer than running them."""
        if self.eager_step_count < EAGER_STEPS:
            self.eager_step_count += 1
            assert self.capture_stream
            # The steps before a capture must run off the default stream too.
            self.capture_stream.wait_stream(torch.cuda.current_stream())
            with torch.cuda.stream(self.capture_stream):
                losses = self.run_step(batch)
            torch.cuda.synchronize()
            return losses
        if self.captured is None:
            graph = torch.cuda.CUDAGraph()
            with torch.cuda.graph(graph, stream=self.capture_stream, capture_error_mode="thread_local"):
                losses = self.run_step(batch)
            self.captured = graph, batch, losses
        graph, static_batch, losses = self.captured
        for destination, source in zip(static_batch.get_tensors(), batch.get_tensors(), strict=True):
            destination.copy_(source)
        graph.replay()
        return losses

    @torch.no_grad()
    def build_averaged_network(self, batches: list[data.Examples]) -> Network:
        """The averaged weights, with the statistics of `batches`."""
        network = Network(self.dataset.head_sizes).to(self.dataset.device)
        network.load_state_dict(self.average.module.state_dict())
        for module in network.modules():
            if isinstance(module, torch.nn.BatchNorm2d):
                module.reset_running_stats()
                module.momentum = None
        for batch in batches:
            network(*self.dataset.decode_features(batch, augment=True))
        return network.eval()
