"""What cannot be carried over is refused by name, and leaves no file behind."""

import pytest

NEGATE = "g (float[n, 4] x) => (float[n, 4] y) { y = Neg (x) }"


@pytest.mark.parametrize(
    ("graph", "options", "message"),
    [
        (NEGATE, [], 'input "x" has the dynamic shape [n, 4]; give --dim n=N'),
        (NEGATE.replace("n,", "?,"), [], "give --shape x=N,N,..."),
        (NEGATE, ["--dim=m=1"], 'there is no dynamic dimension "m"; the model has n'),
        (NEGATE, ["--shape=x=1,5"], '[1, 5] does not fit "x", which is [n, 4]'),
        (NEGATE, ["--dim=n=1", "--target=abacus"], "Unknown Vulkan target 'abacus'"),
        (NEGATE, ["--dim=n=1", "--iree-vulkan-dispatch-abi=bda"], "has to choose that itself"),
        ("g (float[4] x) => (float[4] y) { y = Nonsense (x) }", [], "Nonsense"),
        (
            "g (float[4] x) => (float[4] y) { y = com.microsoft.Gelu (x) }",
            [],
            "unknown operator com.microsoft.Gelu",
        ),
        (
            """g (bool c, float[4] x) => (float[4] y) {
              y = If (c) <then_branch = a () => (float[4] p) { p = Neg (x) },
                          else_branch = b () => (float[4] q) { q = Abs (x) }>
            }""",
            [],
            'control flow cannot be carried over: If (node "y")',
        ),
        ("g (float[4] x) => (int64[1, n] y) { y = NonZero (x) }", [], "depends on the values"),
        (
            "g (float[4] x) => (float[4] y) { y = RandomNormalLike (x) }",
            [],
            "Make the noise an input",
        ),
        (
            "g (float[4] x, int64[2] s) => (float[?, ?] y) { y = Reshape (x, s) }",
            [],
            'Reshape (node "y") takes a size or a position from "s"',
        ),
        (
            NEGATE,
            ["--dim=n=1", "--sample=z=z.npy"],
            'there is no input "z"; the model has x',
        ),
        (
            """g (float[1, 1, 2, 2] x, int64[1, 1, 2, 2] i) => (float[1, 1, 4, 4] y) {
              y = MaxUnpool <kernel_shape = [2, 2], strides = [2, 2]> (x, i)
            }""",
            [],
            'the compiler cannot do MaxUnpool (node "y") on float[1, 1, 2, 2], int64[1, 1, 2, 2]',
        ),
        (NEGATE.replace("float", "float16"), ["--dim=n=1"], "needs a --target that has float16"),
        ("g (bfloat16[4] x) => (bfloat16[4] y) { y = Identity (x) }", [], '"x" is bfloat16[4]'),
        ("g (float[0] x) => (float[0] y) { y = Neg (x) }", [], '"x" is float[0], which is empty'),
        ("g (uint64[4] x) => (uint64[4] y) { y = Add (x, x) }", [], '"x" is uint64. Name a'),
        (
            """g (float[2000, 1, 1] x, float[1, 1, 1] w) => (float[2000, 1, 1, 1] y) {
              y = RNN <hidden_size = 1> (x, w, w)
            }""",
            [],
            "has 2000 steps, and at most 1024 are unrolled",
        ),
        ("g (seq(float[4]) x) => (int64 y) { y = SequenceLength (x) }", [], '"x" is not a tensor'),
    ],
)
def test_onnx(importer, graph, options, message):
    assert message in importer.refusal(importer.onnx(graph), *options)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            """func.func @f(%x: tensor<?xf32>) -> tensor<?xf32> {
              %y = arith.addf %x, %x : tensor<?xf32>
              return %y : tensor<?xf32>
            }""",
            "a dynamic shape cannot be carried over",
        ),
        (
            """func.func @f(%x: tensor<4xf32>, %c: tensor<i1>) -> tensor<4xf32> {
              %b = tensor.extract %c[] : tensor<i1>
              %y = scf.if %b -> tensor<4xf32> {
                %z = arith.addf %x, %x : tensor<4xf32>
                scf.yield %z : tensor<4xf32>
              } else { scf.yield %x : tensor<4xf32> }
              return %y : tensor<4xf32>
            }""",
            "host-side computation on a tensor's values cannot be carried over",
        ),
        (
            """func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> {
              %0 = arith.constant 0 : index
              %1 = arith.constant 1 : index
              %n = arith.constant 100 : index
              %y = scf.for %i = %0 to %n step %1 iter_args(%a = %x) -> tensor<4xf32> {
                %b = arith.mulf %a, %x : tensor<4xf32>
                scf.yield %b : tensor<4xf32>
              }
              return %y : tensor<4xf32>
            }""",
            "control flow cannot be carried over",
        ),
        (
            """util.global private mutable @sum = dense<0.0> : tensor<4xf32>
            func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> {
              %old = util.global.load @sum : tensor<4xf32>
              %new = arith.addf %old, %x : tensor<4xf32>
              util.global.store %new, @sum : tensor<4xf32>
              return %new : tensor<4xf32>
            }""",
            "the state in sum cannot be carried over",
        ),
        (
            """util.global private @w = #flow.parameter.named<"model"::"w"> : tensor<4xf32>
            func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> {
              %w = util.global.load @w : tensor<4xf32>
              %y = arith.addf %w, %x : tensor<4xf32>
              return %y : tensor<4xf32>
            }""",
            "weights in a parameter file cannot be carried over",
        ),
        (
            """func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> {
              flow.tensor.trace "x" = [%x : tensor<4xf32>]
              return %x : tensor<4xf32>
            }""",
            "an unknown operation cannot be carried over",
        ),
        ("func.func @f(%x: i32) -> i32 { return %x : i32 }", "i32, which is no tensor"),
        (
            "func.func @f(%x: tensor<4xbf16>) -> tensor<4xbf16> { return %x : tensor<4xbf16> }",
            "a job has no type for bf16",
        ),
        ("func.func @f() { return } func.func @g() { return }", "--function has to name one"),
        ("func.func @f(", 'model.mlir":1:'),
    ],
)
def test_mlir(importer, text, message):
    assert message in importer.refusal(importer.mlir(text))


@pytest.mark.parametrize(
    ("contents", "message"),
    [(None, "no such file"), (b"", "is not an ONNX model"), (b"text", "cannot be read as ONNX")],
)
def test_file_that_is_no_model(importer, contents, message):
    model = importer.folder / "model.onnx"
    if contents is not None:
        model.write_bytes(contents)
    assert message in importer.refusal(model)


def test_job_that_was_not_imported_is_left_alone(importer):
    importer.out.mkdir(parents=True)
    (importer.out / "job.json").write_text('{"commands": []}')
    assert "job.json is in the way" in importer.refusal(importer.onnx(NEGATE), "--dim=n=1")
