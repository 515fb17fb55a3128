"""Trains the network on a dataset that may still be growing. It resumes from its checkpoint."""

import argparse
import time
from pathlib import Path

import data
import torch
import validation
from teacher import Teacher
from trainer import Trainer

import export

# (batch size, bytes of examples in memory), by device type.
DEVICE_SETTINGS = {"cuda": (768, 58e9), "cpu": (96, 4e9)}
REPORT_INTERVAL_SECONDS = 45
NORMALISATION_BATCHES = 12


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dataset", type=Path, required=True)
    parser.add_argument("--checkpoint", type=Path, required=True)
    parser.add_argument("--out", type=Path, required=True, help="the weights, for export.py")
    parser.add_argument("--steps", type=int, required=True)
    parser.add_argument("--start-from", type=Path, help="an exported network")
    parser.add_argument("--teacher", type=Path, help="the output of convert_teacher.py")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--no-compile", action="store_true", help="skip torch.compile on a CUDA device")
    return parser.parse_args()


def train(args: argparse.Namespace, dataset: data.Dataset) -> None:
    trainer = Trainer(dataset, args.steps, dataset.device.type == "cuda" and not args.no_compile)
    if args.checkpoint.exists():
        trainer.restore(args.checkpoint)
    elif args.start_from:
        export.restore_weights(trainer.objective.network, args.start_from)
    torch.manual_seed(trainer.step_count)
    shards = [dataset.load_shard(path, with_teacher=False) for path in dataset.list_shards("validation")]
    held_out = data.Examples(*map(torch.cat, zip(*(shard.get_tensors() for shard in shards), strict=True)))
    batch_size, capacity_bytes = DEVICE_SETTINGS[dataset.device.type]
    buffer = data.ExampleBuffer(dataset, capacity_bytes)
    while trainer.step_count < args.steps:
        report_time = time.monotonic() + REPORT_INTERVAL_SECONDS
        while time.monotonic() < report_time and trainer.step_count < args.steps:
            losses = trainer.train_on_batch(buffer.draw_batch(batch_size))
        figures = {name: loss.item() for name, loss in losses.items()}
        network = trainer.build_averaged_network(
            [buffer.draw_batch(batch_size) for _ in range(NORMALISATION_BATCHES)]
        )
        figures |= {
            f"held-out {name}": value
            for name, value in validation.compute_metrics(network, dataset, held_out).items()
        }
        summary = "  ".join(f"{name} {value:.3f}" for name, value in figures.items())
        print(f"step {trainer.step_count}  examples {len(buffer)}  {summary}", flush=True)
        trainer.save(args.checkpoint)
        torch.save({"head_sizes": dataset.head_sizes, "network": network.cpu().state_dict()}, args.out)
    buffer.close()


def main() -> None:
    args = parse_arguments()
    torch.set_num_threads(args.threads)
    torch.set_flush_denormal(True)
    torch.set_float32_matmul_precision("high")
    torch.backends.cudnn.benchmark = True
    torch.manual_seed(0)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    dataset = data.Dataset(args.dataset, device, Teacher(args.teacher, device) if args.teacher else None)
    if not dataset.list_shards("train") or not dataset.list_shards("validation"):
        raise SystemExit(f"{args.dataset} has no training or no validation shards; run `cargo xtask dataset`")
    train(args, dataset)


if __name__ == "__main__":
    main()
