"""Convolutions and pools, whose kernels the importer has to steer or repair."""

import subprocess

import numpy as np
import onnxruntime

CHANNELS_FIRST = "--iree-preprocessing-pass-pipeline=builtin.module(canonicalize)"
ODD_CONVOLUTION = """g (float[1, 8, 9, 9] x, float[64, 8, 3, 3] w) => (float[1, 64, 7, 7] y) {
  y = Conv (x, w)
}"""


def checked_listing(importer, graph, *options):
    """Compares the job's results with ONNX Runtime's, and gives the text of all its kernels."""
    model = importer.onnx(graph)
    kernels = importer.job(model, *options)["shaders"].values()
    session, random = onnxruntime.InferenceSession(model), np.random.default_rng(0)
    inputs = {x.name: random.standard_normal(x.shape, np.float32) for x in session.get_inputs()}
    results = importer.run(**inputs)
    for output, expected in zip(session.get_outputs(), session.run(None, inputs), strict=True):
        np.testing.assert_allclose(results[output.name], expected, atol=1e-4, err_msg=output.name)
    return "".join(
        subprocess.check_output(["spirv-dis", importer.out / each], text=True) for each in kernels
    )


def test_an_invocation_keeps_its_one_running_result_to_itself(importer):
    pool = "MaxPool <kernel_shape = [3, 3], strides = [2, 2]> (x)"
    graph = f"g (float[1, 8, 33, 33] x) => (float[1, 8, 16, 16] y) {{ y = {pool} }}"
    listing = checked_listing(importer, graph)
    assert "OpTypePointer Function" in listing
    assert "Coherent" not in listing


def test_a_convolution_is_divided_among_invocations(importer):
    listing = checked_listing(importer, ODD_CONVOLUTION)
    assert "Coherent" not in listing


def test_work_that_is_not_divided_gets_one_invocation_and_a_coherent_buffer(importer):
    listing = checked_listing(importer, ODD_CONVOLUTION, CHANNELS_FIRST)
    assert "LocalInvocationId" not in listing
    assert "LocalSize 1 1 1" in listing
    assert listing.count("Coherent") == 1


def test_every_kind_of_convolution_is_right(importer):
    checked_listing(
        importer,
        """g (float[2, 4, 9, 9] x, float[4, 1, 3, 3] each, float[6, 2, 3, 3] halves,
              float[4, 4, 2, 2] all, float[1, 3, 10] line, float[5, 3, 3] taps,
              float[4] bias)
           => (float[2, 4, 7, 7] a, float[2, 6, 4, 4] b, float[2, 4, 7, 7] c,
               float[2, 4, 10, 10] d, float[1, 5, 8] e, float[2, 4, 3, 3] f,
               float[2, 4, 7, 7] g) {
          a = Conv <group = 4> (x, each)
          b = Conv <group = 2, strides = [2, 2]> (x, halves)
          c = Conv <dilations = [2, 2]> (x, all)
          d = ConvTranspose (x, all)
          e = Conv (line, taps)
          f = AveragePool <kernel_shape = [3, 3], strides = [3, 3]> (x)
          biased = Conv <group = 4> (x, each, bias)
          g = Relu (biased)
        }""",
    )
