"""Turns a statically shaped model into a job, by way of IREE's compiler. See docs/guides/models.md.

ONNX --onnx_model--> MLIR --compiler--> IREE's stream dialect --host_program--> Program
                                                                                  |
                              SPIR-V and constants --job--> job.json <--touched---+

`pipeline` then has `check` run the job beside ONNX Runtime, and `source` try safer settings.
"""
