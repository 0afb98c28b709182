"""Generates text with a Llama model. With no prompt, it chats: each line of input is a turn."""

import argparse
import json
import os
import secrets
import sys
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import halyard
from chat import Objects
from checkpoint import DEFAULT_MODEL, Checkpoint
from config import ModelError
from decoder import GREEDY, Decoder, Sampling, check_prompt
from text import Text
from tqdm import tqdm
from weights import Weights

DEFAULT_CONTEXT = 4096


def count(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text} is not a positive whole number")
    return int(text)


def parse_arguments(words: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("prompt", nargs="?")
    add("--model", default=DEFAULT_MODEL, help="a folder, or a name on the Hub (%(default)s)")
    add("--system", metavar="TEXT", help="a system message, in place of the model's own")
    add(
        "--tools", type=Path, metavar="FILE", help="a JSON list of tools' schemas, for the template"
    )
    add("--documents", type=Path, metavar="FILE", help="a JSON list of documents, for the template")
    add("--raw", action="store_true", help="continue the prompt, without the chat template")
    add("-n", "--tokens", type=count, default=512, metavar="N", help="most in a reply (512)")
    add("--context", type=count, metavar="N", help=f"most tokens in all ({DEFAULT_CONTEXT})")
    add("--device", default="", help="as `halyard devices` lists them (the best)")
    add("--trace", type=Path, metavar="FILE", help="profile; write a Chrome trace, or an .svg")
    add = parser.add_argument_group("sampling", "The defaults are the model's.").add_argument
    add("--temperature", type=float, metavar="T", help="0 takes the likeliest token")
    add("--top-k", type=int, metavar="K", help="sample among the K likeliest; 0 is all")
    add("--top-p", type=float, metavar="P", help="sample among the likeliest that add up to P")
    add("--seed", type=int, metavar="N", help="makes sampling repeatable")
    arguments = parser.parse_args(words)
    if arguments.trace and (arguments.trace.is_dir() or not arguments.trace.parent.is_dir()):
        parser.error(f"--trace {arguments.trace} has to be a file in a folder that exists")
    return arguments


def choose_sampling(arguments: argparse.Namespace, checkpoint: Checkpoint) -> Sampling:
    def given(settings: Mapping[str, Any]) -> dict[str, Any]:
        names = ("temperature", "top_k", "top_p")
        return {name: settings[name] for name in names if settings.get(name) is not None}

    asked = given(vars(arguments))
    if not asked and not checkpoint.generation.get("do_sample"):
        return GREEDY
    seed = secrets.randbits(32) if arguments.seed is None else arguments.seed
    return Sampling(**{"temperature": 1} | given(checkpoint.generation) | asked, seed=seed)


def read_objects(file: Path | None) -> Objects | None:
    if file is None:
        return None
    try:
        objects = json.loads(file.read_bytes())
    except ValueError as error:
        raise ModelError(f"{file} is not JSON: {error}") from error
    if not isinstance(objects, list) or not all(isinstance(each, dict) for each in objects):
        raise ModelError(f"{file} is not a list of objects")
    return objects


def check_trace(arguments: argparse.Namespace, checkpoint: Checkpoint) -> None:
    if arguments.trace and arguments.trace.exists():
        for file in filter(None, [*checkpoint.files(), arguments.tools, arguments.documents]):
            if arguments.trace.samefile(file):
                raise ModelError(f"--trace would replace {file}, which is an input")


def note(message: str) -> None:
    """Standard output has only the model's text."""
    print(message, file=sys.stderr, flush=True)


class Conversation:
    def __init__(self, arguments: argparse.Namespace) -> None:
        checkpoint = Checkpoint(arguments.model)
        config = checkpoint.config
        self.text = Text(checkpoint)
        self.sampling = choose_sampling(arguments, checkpoint)
        self.limit = arguments.tokens
        self.raw = arguments.raw or not self.text.chat.templates
        for option in ("system", "tools", "documents"):
            if self.raw and getattr(arguments, option) is not None:
                raise ModelError(f"--{option} needs a chat template, and none is in use")
        self.tools, self.documents = map(read_objects, (arguments.tools, arguments.documents))
        self.messages = []
        if arguments.system is not None:
            self.messages.append({"role": "system", "content": arguments.system})

        # Everything that can be refused is, before the weights are fetched.
        check_trace(arguments, checkpoint)
        context = arguments.context or min(DEFAULT_CONTEXT, config.max_context)
        if context > config.max_context:
            raise ModelError(f"--context is {context}, but the model allows {config.max_context}")
        if arguments.prompt is not None:
            check_prompt(config, context, self.encode(arguments.prompt))
        device = halyard.Device(arguments.device)
        self.profiler = device.profiler() if arguments.trace else None

        note(f"{arguments.model} on {device.info.name}")
        weights = Weights(device, config, checkpoint.tensors(), progress=sys.stderr.isatty())
        self.decoder = Decoder(weights, context, profiler=self.profiler)

    def encode(self, turn: str) -> list[int]:
        if self.raw:
            return self.text.encode(turn)
        messages = [*self.messages, {"role": "user", "content": turn}]
        return self.text.encode_chat(messages, self.tools, self.documents)

    def reply(self, turn: str) -> None:
        prompt = self.encode(turn)
        # The prompt's last token is left for the step that chooses the first new one.
        with tqdm(desc="Reading", total=len(prompt), leave=False, disable=None) as progress:
            for position, _ in self.decoder.run(prompt, limit=0):
                progress.update(position - progress.n)

        tokens = []

        def until_stop() -> Iterator[int]:
            for _, token in self.decoder.run(prompt, self.limit, self.sampling):
                tokens.append(token)
                if token in self.text.stop_tokens:
                    return
                yield token

        start, reply = time.perf_counter(), ""
        for piece in self.text.stream(prompt, until_stop()):
            print(piece, end="", flush=True)
            reply += piece
        rate = len(tokens) / (time.perf_counter() - start)
        print(flush=True)

        ending = ""
        if tokens[-1] not in self.text.stop_tokens:
            ending = "; cut short by " + ("--tokens" if len(tokens) == self.limit else "--context")
        note(f"[{len(prompt)} tokens in, {len(tokens)} out, {rate:.1f} tokens a second{ending}]")
        self.messages += [
            {"role": "user", "content": turn},
            {"role": "assistant", "content": reply},
        ]


def read_turns() -> Iterator[str]:
    while True:
        if sys.stdin.isatty():
            print("> ", end="", file=sys.stderr, flush=True)
        if not (line := sys.stdin.readline()):
            return
        if line.strip():
            yield line.rstrip("\n")


def main(words: list[str] | None = None) -> int:
    arguments = parse_arguments(words)
    try:
        conversation = Conversation(arguments)
        try:
            for turn in read_turns() if arguments.prompt is None else [arguments.prompt]:
                conversation.reply(turn)
        finally:
            if conversation.profiler:
                profile = conversation.profiler.collect()
                note(str(profile))
                profile.save(arguments.trace)
    except BrokenPipeError:  # Whatever was reading the text has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ModelError, halyard.Error, OSError) as error:
        note(f"error: {error}")
        return 1
    except KeyboardInterrupt:
        note("")
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
