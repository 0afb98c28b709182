"""Operators and kernels that the importer has to steer, rewrite or repair."""

import subprocess

import numpy as np
import pytest

CHANNELS_FIRST = "--iree-preprocessing-pass-pipeline=builtin.module(canonicalize)"
ODD_CONVOLUTION = """g (float[1, 8, 9, 9] x, float[64, 8, 3, 3] w) => (float[1, 64, 7, 7] y) {
  y = Conv (x, w)
}"""


def checked_listing(importer, graph, *options):
    """Compares the job's results with ONNX Runtime's, and gives the text of all its kernels."""
    kernels = importer.agrees(importer.onnx(graph), *options)["shaders"].values()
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


def test_normalisations_that_are_fused_into_one_kernel_get_barriers(importer):
    model = importer.onnx(
        """g (float[1, 3, 9, 9] x, float[6, 3, 3, 3] w, float[6] s, float[2] t)
             => (float[1, 6, 7, 7] instance, float[1, 2, 147] group)
             <int64[3] groups = {1, 2, -1}> {
          a = Conv (x, w)
          instance = InstanceNormalization (a, s, s)
          b = Conv <dilations = [1, 1]> (x, w, s)
          grouped = Reshape (b, groups)
          group = InstanceNormalization (grouped, t, t)
        }"""
    )
    importer.agrees(model)
    assert not importer.warnings


def test_a_race_where_no_barrier_can_stand_gets_a_workgroup_of_one(importer):
    graph = "g (float[3, 5, 14] x) => (float[3, 5, 14] y) { y = LogSoftmax <axis = 1> (x) }"
    assert "LocalSize 1 1 1" in checked_listing(importer, graph)


BASES, EXPONENTS = np.float32([[-2, -1.5, -2, -3, 0, 0, -4, 2], [3, 2, -1, 0, 0, 2, 0.5, 0.5]])


def test_powers_of_negative_numbers_and_of_zero(importer):
    model = importer.onnx(
        """g (float[8] x, float[8] p, int32[8] n) => (float[8] a, float[8] b, int32[8] c)
             <float odd = {5}, int32 three = {3}> {
          a = Pow (x, p)
          b = Pow (x, odd)
          c = Pow (n, three)
        }"""
    )
    importer.agrees(model, x=BASES, p=EXPONENTS, n=np.arange(-1200, 1200, 300, np.int32) + 1)


def test_powers_in_mlir(importer):
    importer.job(
        importer.mlir(
            """func.func @f(%x: tensor<8xf32>, %p: tensor<8xf32>) -> tensor<8xf32> {
              %y = math.powf %x, %p : tensor<8xf32>
              return %y : tensor<8xf32>
            }"""
        )
    )
    assert "not checked" in importer.printed
    powers = importer.run(input0=BASES, input1=EXPONENTS)["output0"]
    np.testing.assert_allclose(powers, [-8, 2.25, -0.5, 1, 1, 0, np.nan, 2**0.5], 1e-5, 1e-30)


@pytest.mark.parametrize(("operator", "gates"), [("LSTM", 4), ("GRU", 3)])
def test_recurrent_layers_are_unrolled(importer, operator, gates):
    model = importer.onnx(
        f"""g (float[2, 2, 3] x, float[2, {gates * 3}, 3] w, float[2, {gates * 6}] b, int32[2] n,
               float[2, 2, 3] first) => (float[2, 2, 2, 3] y, float[2, 2, 3] last) {{
          y, last = {operator} <hidden_size = 3, direction = "bidirectional"> (x, w, w, b, n, first)
        }}"""
    )
    importer.agrees(model, n=np.int32([1, 2]))


def test_operators_that_iree_gets_wrong_are_spelt_out(importer):
    model = importer.onnx(
        """g (float[1, 1, 3, 5] x, float[1, 3, 3, 2] grid, uint8[4] n)
             => (uint8[1, 1, 3, 5] q, float[1, 1, 3, 3] s, float[1, 1, 1, 1] l, uint8[4] d)
             <float step = {0.005}, uint8 zero = {128}, float vast = {200}, uint8 seven = {7}> {
          q = QuantizeLinear (x, step, zero)
          s = GridSample (x, grid)
          large = Mul (x, vast)
          l = ReduceLogSumExp (large)
          d = Div (n, seven)
        }"""
    )
    importer.agrees(model, n=np.uint8([0, 127, 128, 255]))
