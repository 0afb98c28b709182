"""How often Halyard's next token is that of Transformers in float32, given the same text so far."""

import argparse
import sys
from pathlib import Path

import halyard
import numpy as np
import torch
from checkpoint import DEFAULT_MODEL, Checkpoint
from decoder import Decoder
from tqdm import trange
from transformers import AutoModelForCausalLM, AutoTokenizer
from weights import Weights

TARGET = 0.95


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--model", default=DEFAULT_MODEL, help="a folder, or a name on the Hub (%(default)s)")
    add("--text", type=Path, default=Path(__file__).with_name("passage.txt"), metavar="FILE")
    add("--positions", type=int, default=200, metavar="N")
    add("--device", default="")
    arguments = parser.parse_args()
    positions = arguments.positions

    tokenizer = AutoTokenizer.from_pretrained(arguments.model)
    tokens = tokenizer.encode(arguments.text.read_text("utf-8"))
    if not 0 < positions <= len(tokens):
        parser.error(f"--positions has to be from 1 to the text's {len(tokens)} tokens")
    model = AutoModelForCausalLM.from_pretrained(arguments.model, dtype=torch.float32)
    with torch.no_grad():
        expected = model(torch.tensor([tokens[:positions]])).logits[0].log_softmax(-1)

    device, checkpoint = halyard.Device(arguments.device), Checkpoint(arguments.model)
    decoder = Decoder(Weights(device, checkpoint.config, checkpoint.tensors()), positions + 1)
    agreed, logits = 0, []
    for position in trange(positions, leave=False, disable=None):
        agreed += decoder.generate(tokens[: position + 1], 1) == [int(expected[position].argmax())]
        logits.append(decoder.logits())

    actual = torch.tensor(np.array(logits)).log_softmax(-1)
    divergence = (expected.exp() * (expected - actual)).sum(-1).mean()
    print(f"{arguments.model} on {device.info.name}")
    print(f"The same token at {agreed} of {positions} positions: {agreed / positions:.1%}")
    print(f"Mean Kullback-Leibler divergence: {divergence:.5f} nats")
    return int(agreed < TARGET * positions)


if __name__ == "__main__":
    sys.exit(main())
