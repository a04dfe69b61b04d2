"""Running a trained net: the native kernels, and batched evaluators for torch and ONNX.

It may import `nn.model` and `search`.
"""
