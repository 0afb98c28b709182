"""Generates tokens by replaying one Program."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import halyard
import numpy as np
from config import Config, ModelError
from numpy.typing import NDArray
from step import SEQUENCE_HEADER, Step
from tiles import Tile, choose_tiles
from weights import Weights


@dataclass(frozen=True)
class Sampling:
    temperature: float = 0  # Zero takes the likeliest token.
    top_k: int = 0  # Zero is no limit.
    top_p: float = 1
    seed: int = 0

    def __post_init__(self) -> None:
        for name, allowed, rule in [
            (
                "temperature",
                self.temperature == 0 or 1e-4 <= self.temperature <= 1e4,
                "0, or from 1e-4 to 1e4",
            ),
            ("top_k", 0 <= self.top_k < 2**32, "from 0 to 2^32 - 1"),
            ("top_p", 0 < self.top_p <= 1, "above 0, and at most 1"),
            ("seed", 0 <= self.seed < 2**32, "from 0 to 2^32 - 1"),
        ]:
            if not allowed:
                raise ModelError(f"{name} is {getattr(self, name)}, and has to be {rule}")


GREEDY = Sampling()


def check_prompt(config: Config, context: int, prompt: Sequence[int]) -> None:
    if not prompt:
        raise ModelError("the prompt is empty")
    if len(prompt) >= context:
        raise ModelError(
            f"the prompt has {len(prompt)} tokens, which leaves no room in a context of {context}"
            f" (the model allows {config.max_context})"
        )
    for token in prompt:
        if not 0 <= token < config.vocabulary:
            raise ModelError(f"token {token} is outside the vocabulary of {config.vocabulary}")


def shared_length(first: Sequence[int], second: Sequence[int]) -> int:
    length = min(len(first), len(second))
    return next((i for i in range(length) if first[i] != second[i]), length)


class Decoder:
    def __init__(
        self,
        weights: Weights,
        context: int,
        *,
        profiler: halyard.Profiler | None = None,
        tiles: Mapping[str, Tile] | None = None,
        in_flight: int = 2,
    ) -> None:
        """`in_flight` steps are kept submitted, so that the device does not wait for the host."""
        self.context, self._device, self._config = context, weights.device, weights.config
        self._step = Step(weights, context, tiles or choose_tiles(self._device.info, self._config))
        self.program = self._device.compile(self._step.graph, label="step", profiler=profiler)
        # Each step in flight leaves its token in a buffer of its own, which the host waits for.
        self._mailboxes = [
            self._device.zeros(1, np.uint32, label="chosen", intent="read_back")
            for _ in range(in_flight)
        ]
        self._cached: list[int] = []  # The tokens whose keys and values the device has.

    def run(
        self, prompt: Sequence[int], limit: float = math.inf, sampling: Sampling = GREEDY
    ) -> Iterator[tuple[int, int]]:
        """Yields a position and its token after each step, for the rest of the prompt and then up
        to `limit` new tokens, or the end of the context.

        What the prompt shares with the last run's text is not read again. A run may be dropped at
        any point, and must not be resumed once another has begun.
        """
        check_prompt(self._config, self.context, prompt)
        start = shared_length(self._cached, prompt[:-1])
        end = int(min(len(prompt) + limit, self.context)) - 1
        del self._cached[start:]

        top_k = sampling.top_k or 2**32 - 1
        header = (start, len(prompt), sampling.temperature, top_k, sampling.top_p, sampling.seed)
        words = np.array([header], SEQUENCE_HEADER).view(np.uint32)
        words = np.concatenate([words, np.array(prompt, np.uint32)])
        self._step.sequence[: len(words)].write(words)

        tokens, submitted, mailboxes = list(prompt), start, self._mailboxes
        for position in range(start, end):
            while submitted < min(position + len(mailboxes), end):
                mailbox = mailboxes[submitted % len(mailboxes)]
                self._device.submit(self.program, {self._step.chosen: mailbox})
                submitted += 1
            chosen = int(mailboxes[position % len(mailboxes)].read()[0])
            self._cached.append(tokens[position])
            if position + 1 == len(tokens):
                tokens.append(chosen)
            yield position + 1, tokens[position + 1]

    def generate(
        self, prompt: Sequence[int], limit: float = math.inf, sampling: Sampling = GREEDY
    ) -> list[int]:
        """The new tokens of a whole run."""
        steps = self.run(prompt, limit, sampling)
        return [token for position, token in steps if position >= len(prompt)]

    def logits(self) -> NDArray[np.float32]:
        """Those of the last step that was submitted."""
        return self._step.logits[: self._config.vocabulary].read()
