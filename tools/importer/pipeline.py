"""The steps from a model to a job's folder."""

import contextlib
import functools
from pathlib import Path
from typing import Any

from .advice import blame, explain
from .bounds import input_bounds
from .check import CannotRun, Check, WrongResults, vulkan_devices
from .compiler import Stage
from .graphs import Index, results_of
from .job import Interface, JobWriter
from .narrowing import fit_constants
from .onnx_model import Sizes, external_files, load, make_static, translate
from .reference import NoReference, Reference, with_outputs
from .refusal import Refusal
from .samples import read_samples, samples_for
from .source import Imported, Options, Source

MLIR_ENDINGS = (".mlir", ".mlirbc")


def files_read(model: Path, options: Options) -> set[Path]:
    weights = set() if model.suffix in MLIR_ENDINGS else external_files(model)
    named = {Path(part) for flag in options.iree_flags for part in flag.split("=")[1:]}
    return {model, *weights, *options.samples.values(), *named}


def import_model(model: Path, options: Options, folder: Path, scratch: Path) -> Imported:
    """Fills `folder`. Both it and `scratch` exist and are empty."""
    if model.suffix not in MLIR_ENDINGS:
        return OnnxImport(load(model, options.sizes), options, scratch).write(folder)
    if options.sizes != Sizes() or options.samples:
        raise Refusal("--dim, --shape and --sample are for ONNX; give MLIR its shapes in its types")
    source = Source(Stage(model), options, scratch)
    return source.first_right(folder, lambda _: "not checked: ONNX Runtime cannot run MLIR")


class OnnxImport:
    def __init__(self, model: Any, options: Options, scratch: Path) -> None:
        self.model, self.options, self.scratch = model, options, scratch
        self.static = make_static(model, scratch)
        fit_constants(self.static.graph, options.is_narrow)
        self.bounds = input_bounds(self.static.graph, options.is_narrow)
        self.given = read_samples(options.samples, self.static.graph, self.bounds)

    def write(self, folder: Path) -> Imported:
        try:
            return self.source_of(self.static).first_right(folder, self.check)
        except WrongResults as wrong:
            raise Refusal(
                "the job's results differ from ONNX Runtime's with every setting of the compiler: "
                f"{wrong}.\n  {self.find_culprit()}"
            ) from wrong
        except NoReference as reason:
            raise Refusal(
                "ONNX Runtime takes none of the seeded inputs, so the job cannot be checked. Give "
                f"inputs that the model takes with --sample INPUT=FILE.npy. It says: {reason}"
            ) from reason
        except Refusal as refusal:
            raise explain(refusal, self.static.graph) from refusal

    def source_of(self, static: Any) -> Source:
        stage, graph = Stage(self.scratch / "model.mlirbc"), static.graph
        translate(static, self.options.is_narrow, stage.file)
        names = [v.name for v in graph.input], [v.name for v in graph.output]
        return Source(stage, self.options, self.scratch, Interface(*names, self.bounds))

    def reference_of(self, model: Any) -> Reference:
        return Reference(
            model, self.static, samples_for(self.static.graph, self.given, self.bounds)
        )

    @functools.cached_property
    def reference(self) -> Reference:
        return self.reference_of(self.model)

    def check(self, job: JobWriter) -> str:
        if not self.options.check:
            return "not checked, as --no-check asks"
        try:
            devices = vulkan_devices(self.options.device)
            return Check(job, self.reference, devices).conclusion()
        except CannotRun as reason:
            return f"not checked: {reason}"

    def find_culprit(self) -> str:
        """Advice on the first node that is wrong when every value is an output."""
        graph, folder = self.static.graph, self.scratch / "exposed"
        shapes = Index(graph).shapes
        values = [name for node in graph.node for name in results_of(node) if name in shapes]
        exposed = with_outputs(self.static, values)
        folder.mkdir()
        with contextlib.suppress(Refusal, CannotRun, NoReference):
            job = self.source_of(exposed).first_right(folder, lambda _: "").job
            devices = vulkan_devices(self.options.device)
            wrong = dict(Check(job, self.reference_of(exposed), devices).faults())
            if value := next((each for each in values if each in wrong), None):
                return blame(value, graph, self.options.is_narrow)
        return "No single node is at fault. Another --target may help"
