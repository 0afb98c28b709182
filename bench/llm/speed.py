"""Tokens a second at batch 1, beside the llama-bench on PATH. See docs/guides/llm.md."""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import halyard
from config import Config
from decoder import GREEDY, Decoder, Sampling
from random_models import SHAPES, random_tensor, write_gguf
from weights import Weights

CONTEXT = 4096  # The example's default.
# llama.cpp chooses between its float and integer mat-vec kernels by a rule, which these override.
LLAMA_KERNELS = {
    "": {},
    ", integer mat-vecs": {"GGML_VK_FORCE_MMVQ": "1"},
    ", float mat-vecs": {"GGML_VK_DISABLE_MMVQ": "1"},
}

type Rates = Iterator[tuple[str, list[float]]]  # Tokens a second, for each run of each setting.


def time_decoder(decoder: Decoder, sampling: Sampling, tokens: int, runs: int) -> list[float]:
    rates = []
    for run in range(runs + 1):  # The first only warms up.
        start = time.perf_counter()
        made = decoder.generate([run], tokens, sampling)
        rates.append(len(made) / (time.perf_counter() - start))
    return rates[1:]


def time_halyard(weights: Weights, tokens: int, runs: int) -> Rates:
    queued, waiting = Decoder(weights, CONTEXT), Decoder(weights, CONTEXT, in_flight=1)
    yield "Halyard", time_decoder(queued, GREEDY, tokens, runs)
    yield "Halyard, one step in flight", time_decoder(waiting, GREEDY, tokens, runs)
    yield "Halyard, top-p sampling", time_decoder(queued, Sampling(0.6, top_p=0.9), tokens, runs)


def time_llama(config: Config, device: str, tokens: int, runs: int) -> Rates:
    with tempfile.TemporaryDirectory() as folder:
        write_gguf(config, file := Path(folder) / "model.gguf")
        options = f"-p 0 -n {tokens} -r {runs} -ngl 99 -fa 0,1 -sm none -dev Vulkan0 -o json"
        for kernels, variables in LLAMA_KERNELS.items():
            done = subprocess.run(
                ["llama-bench", "-m", file, *options.split()],
                env=os.environ | variables,
                capture_output=True,
                text=True,
                check=False,
            )
            if done.returncode:
                sys.exit(f"llama-bench failed:\n{done.stderr}")
            for result in json.loads(done.stdout):
                if not result["gpu_info"].startswith(device):
                    sys.exit(f"llama-bench ran on {result['gpu_info']}, and Halyard on {device}")
                flash = ", flash attention" if result["flash_attn"] else ""
                yield f"llama.cpp{flash}{kernels}", result["samples_ts"]


def show(settings: Rates) -> list[float]:
    medians = []
    for name, rates in settings:
        medians.append(statistics.median(rates))
        print(f"  {name:46}{medians[-1]:8.1f}  ({min(rates):.1f} to {max(rates):.1f})", flush=True)
    return medians


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--shape", action="append", choices=SHAPES, help="by default, all")
    add("--tokens", type=int, default=128, help="in a run (%(default)s)")
    add("--runs", type=int, default=9, help="for each median (%(default)s)")
    add("--device", default="vulkan", help="GGML_VK_VISIBLE_DEVICES chooses llama.cpp's")
    add("--alone", action="store_true", help="without llama.cpp")
    add("--profile", action="store_true", help="also show where Halyard's time goes")
    arguments = parser.parse_args()
    tokens, runs = arguments.tokens, arguments.runs
    if not 0 < tokens < CONTEXT or runs < 1:
        parser.error(f"--tokens has to be from 1 to {CONTEXT - 1}, and --runs at least 1")
    if not arguments.alone and not shutil.which("llama-bench"):
        parser.error("there is no llama-bench on PATH; --alone does without")

    device = halyard.Device(arguments.device)
    for shape in arguments.shape or SHAPES:
        print(f"{shape} on {device.info.name}: tokens a second, median of {runs} runs of {tokens}")
        weights = Weights(device, SHAPES[shape], random_tensor)
        ours = show(time_halyard(weights, tokens, runs))
        if not arguments.alone:
            best = max(show(time_llama(SHAPES[shape], device.info.name, tokens, runs)))
            print(f"  Halyard over llama.cpp's best: {ours[0] / best:.2f}x", end="")
            print(f" ({ours[1] / best:.2f}x with one step in flight)")
        if arguments.profile:
            profiler = device.profiler()
            Decoder(weights, CONTEXT, profiler=profiler).generate([0], tokens)
            print(profiler.collect())


if __name__ == "__main__":
    main()
