"""Reads the shards that `cargo xtask dataset` writes, and keeps them on the training device."""

import json
import threading
import time
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
import teacher
import torch
from network import BAND_COUNT, BLOCK_FRAMES
from teacher import Teacher
from torch import Tensor
from torch.nn import functional as F

# The bytes of targets, as in `models/pipeline/src/dataset/targets.rs`.
UNKNOWN, ROLE_ALLOWED, ROLE_UNIFORM = 255, 1, 2
NO_INSTRUMENT_NAME = -1
MAX_INSTRUMENT_NAMES = 192
# Decibels for one unit of the log channel.
LOG_UNIT_DB = 40
POLL_SECONDS = 0.2


@dataclass
class Examples:
    # (examples, blocks, bytes), as `models/pipeline/src/dataset/shard.rs` writes them.
    features: Tensor
    targets: Tensor
    # The index of a solo's instrument name.
    instrument: Tensor
    # (examples, taught blocks, outputs), with no outputs if there is no teacher.
    teacher: Tensor

    def get_tensors(self) -> list[Tensor]:
        return [getattr(self, field.name) for field in fields(self)]

    def __getitem__(self, indices: Tensor | slice) -> "Examples":
        return Examples(*(tensor[indices] for tensor in self.get_tensors()))

    def __len__(self) -> int:
        return len(self.features)


class Dataset:
    """A directory of shards. `dataset.json` gives their layout, and the taxonomy of the Rust code."""

    def __init__(self, directory: Path, device: torch.device, teacher: Teacher | None) -> None:
        self.directory, self.device, self.teacher = directory, device, teacher
        self.description = json.loads((directory / "dataset.json").read_text())
        self.head_sizes = {head["name"]: head["size"] for head in self.description["heads"]}
        self.instrument_names: list[str] = []
        self.current_shards: set[Path] = set()

    def list_shards(self, split: str) -> list[Path]:
        """The finished shards of `split`, without stale ones."""
        paths = set(self.directory.glob(f"{split}-*.json"))
        for path in paths - self.current_shards:
            if json.loads(path.read_text())["fingerprint"] == self.description["fingerprint"]:
                self.current_shards.add(path)
        return sorted(paths & self.current_shards)

    def load_shard(self, path: Path, with_teacher: bool) -> Examples:
        solos = json.loads(path.read_text())["solos"]
        shape = (len(solos), self.description["example_blocks"], -1)
        features, targets = (
            self.read_tensor(path.with_suffix(suffix), "u1").reshape(shape)
            for suffix in (".features", ".targets")
        )
        names = [self.get_instrument_index(solo and solo["instrument"]) for solo in solos]
        no_outputs = torch.zeros(len(solos), len(teacher.TAUGHT_BLOCKS), 0, device=self.device)
        outputs = self.load_teacher_outputs(path, len(solos)) if with_teacher and self.teacher else no_outputs
        return Examples(features, targets, torch.tensor(names, device=self.device), outputs)

    def load_teacher_outputs(self, path: Path, example_count: int) -> Tensor:
        """Runs the teacher on a shard's audio once, and replaces the audio with its outputs."""
        cache_path, audio_path = path.with_suffix(".teacher"), path.with_suffix(".audio")
        if not audio_path.exists():
            return self.read_tensor(cache_path, "<f2").reshape(example_count, len(teacher.TAUGHT_BLOCKS), -1)
        assert self.teacher
        audio = self.read_tensor(audio_path, "<i2").reshape(example_count, -1)
        outputs = torch.cat([self.teacher.compute_targets(part) for part in audio.split(512)])
        outputs.cpu().numpy().tofile(cache_path)
        audio_path.unlink()
        return outputs

    def read_tensor(self, path: Path, dtype: str) -> Tensor:
        return torch.from_numpy(np.fromfile(path, dtype)).to(self.device)

    def get_instrument_index(self, name: str | None) -> int:
        if name and name not in self.instrument_names and len(self.instrument_names) < MAX_INSTRUMENT_NAMES:
            self.instrument_names.append(name)
        return (
            self.instrument_names.index(name)
            if name and name in self.instrument_names
            else NO_INSTRUMENT_NAME
        )

    def split_targets(self, examples: Examples) -> dict[str, Tensor]:
        sizes = [head["target_size"] for head in self.description["heads"]]
        return dict(zip(self.head_sizes, examples.targets.split(sizes, 2), strict=True))

    def decode_features(self, examples: Examples, augment: bool) -> tuple[Tensor, Tensor]:
        """The mel frames and the low spectrum, as the network takes them."""
        mel_bytes, low_bytes = examples.features.split([2 * BLOCK_FRAMES * BAND_COUNT, BAND_COUNT], 2)
        mel = mel_bytes.reshape(len(examples), -1, BAND_COUNT, 2)
        log, low = mel[..., 0] * (2 / 255) - 1, low_bytes * (2 / 255) - 1
        pcen = mel[..., 1] * (self.description["max_pcen"] / 255)
        if augment:
            # A new equaliser each time an example is used. PCEN cancels one, so only the logs move.
            # The finer ripple stands for another body, room or microphone.
            log = add_curve(log, draw_curve(log, 12, 3.5) + draw_curve(log, 48, 3.0))
            low = add_curve(low, draw_curve(low, 6, 5.0) + draw_curve(low, 24, 3.0))
        return torch.stack([log, pcen], 3).permute(0, 3, 1, 2), low.unflatten(2, (-1, 2)).permute(0, 3, 1, 2)


def add_curve(log: Tensor, curve: Tensor) -> Tensor:
    """Adds `curve`, but leaves the floor at -1."""
    return (log + ((log + 1) * 8).clamp(max=1) * curve).clamp(min=-1)


def draw_curve(log: Tensor, point_count: int, max_deviation_db: float) -> Tensor:
    """A random equaliser for each example of `log`, in its units."""
    deviation = torch.rand(len(log), 1, 1, device=log.device) * max_deviation_db / LOG_UNIT_DB
    gains = torch.randn(len(log), 1, point_count, device=log.device) * deviation
    return torch.as_tensor(F.interpolate(gains, BAND_COUNT, mode="linear"))


class ExampleBuffer:
    """A ring of training shards on the device, which a thread fills while the dataset is still rendered.

    If the dataset is larger than `capacity_bytes`, the thread goes on cycling through it.
    """

    def __init__(self, dataset: Dataset, capacity_bytes: float) -> None:
        self.dataset = dataset
        first_path = dataset.list_shards("train")[0]
        first = dataset.load_shard(first_path, with_teacher=True)
        self.shard_size = len(first)
        self.slot_count = max(1, int(capacity_bytes / sum(tensor.nbytes for tensor in first.get_tensors())))
        capacity = self.slot_count * self.shard_size
        self.examples = Examples(
            *(tensor.new_empty(capacity, *tensor.shape[1:]) for tensor in first.get_tensors())
        )
        # On the training's stream, each copy to or from the host would wait for all queued steps.
        self.stream = torch.cuda.Stream() if dataset.device.type == "cuda" else None
        self.load_count = 0
        # The load count at which each shard was last loaded.
        self.load_times: dict[Path, int] = {}
        self.store(first_path, first)
        self.is_closed = False
        self.thread = threading.Thread(target=self.load_until_closed, daemon=True)
        self.thread.start()

    def __len__(self) -> int:
        return min(self.load_count, self.slot_count) * self.shard_size

    def store(self, path: Path, shard: Examples) -> None:
        start = self.load_count % self.slot_count * self.shard_size
        for destination, source in zip(self.examples.get_tensors(), shard.get_tensors(), strict=True):
            destination[start : start + self.shard_size] = source
        if self.stream:
            torch.cuda.current_stream().synchronize()
        self.load_times[path] = self.load_count
        self.load_count += 1

    def load_until_closed(self) -> None:
        while not self.is_closed:
            path = min(self.dataset.list_shards("train"), key=lambda path: self.load_times.get(path, -1))
            is_new = path not in self.load_times
            if is_new or self.load_times[path] < self.load_count - self.slot_count:
                with torch.cuda.stream(self.stream):
                    self.store(path, self.dataset.load_shard(path, with_teacher=True))
            if not is_new:
                time.sleep(POLL_SECONDS * (1 if self.dataset.device.type == "cuda" else 10))

    def draw_batch(self, size: int) -> Examples:
        """Later examples are drawn more often, as earlier ones have had more turns while the buffer grew."""
        if not self.thread.is_alive():
            raise RuntimeError("the thread that loads shards has failed")
        exponent = 0.6 if self.load_count < self.slot_count else 1.0
        positions = torch.rand(size, device=self.dataset.device) ** exponent
        return self.examples[(positions * (len(self) - 1)).long()]

    def close(self) -> None:
        self.is_closed = True
        self.thread.join()
