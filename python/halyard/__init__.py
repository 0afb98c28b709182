"""GPU compute and graphics without barriers, image layouts or descriptor sets.

Start with `Device`, which creates buffers and textures from NumPy arrays, and kernels from text.
Write commands to a `Graph`, then submit the Graph once or compile it into a `Program` to replay.
"""

from . import _core
from ._attachment import ColorAttachment, DepthAttachment
from ._bind_group import BindGroup
from ._buffer import Buffer, Narrowed, Range, Slot
from ._bundle import Bundle, EntryPoint, pack
from ._device import Device
from ._device_info import DeviceInfo, MatrixShape, devices
from ._error import Diagnostic, Error
from ._fence import Fence
from ._graph import Graph
from ._job import Job, JobPort
from ._layout import LayoutEntry
from ._profile import IdleTime, LabelSummary, Profile, Profiler, Summary, Zone
from ._program import Explanation, Level, Program
from ._push_slot import PushSlot
from ._render_state import Blend, ColorTarget, DepthTarget, Stencil, VertexAttribute, VertexLayout
from ._shader import Binding, Kernel, RenderPipeline
from ._texture import Sampler, Texture, TextureSlot, TextureView
from ._tuning import Candidate, Trial, Tuning
from ._webgpu import use_in_wgpu

__version__: str = _core.version

__all__ = [
    "BindGroup",
    "Binding",
    "Blend",
    "Buffer",
    "Bundle",
    "Candidate",
    "ColorAttachment",
    "ColorTarget",
    "DepthAttachment",
    "DepthTarget",
    "Device",
    "DeviceInfo",
    "Diagnostic",
    "EntryPoint",
    "Error",
    "Explanation",
    "Fence",
    "Graph",
    "IdleTime",
    "Job",
    "JobPort",
    "Kernel",
    "LabelSummary",
    "LayoutEntry",
    "Level",
    "MatrixShape",
    "Narrowed",
    "Profile",
    "Profiler",
    "Program",
    "PushSlot",
    "Range",
    "RenderPipeline",
    "Sampler",
    "Slot",
    "Stencil",
    "Summary",
    "Texture",
    "TextureSlot",
    "TextureView",
    "Trial",
    "Tuning",
    "VertexAttribute",
    "VertexLayout",
    "Zone",
    "devices",
    "pack",
    "use_in_wgpu",
]
