// The C ABI as version 1 has it: what plugins and CPU kernels that are already built rely on.
// Within a version it only grows. A change that fails here needs a new HALYARD_BACKEND_ABI_VERSION,
// so that the loader refuses older plugins; this file then gives way to one for the new layout.
#include <halyard/backend_graphics.h>
#include <halyard/backend_interop.h>
#include <halyard/backend_profiling.h>
#include <halyard/cpu_kernel.h>

#include <cstddef>
#include <type_traits>

#include "numbering.hpp"

// NOLINTBEGIN(modernize-avoid-c-arrays, bugprone-macro-parentheses, misc-redundant-expression)
// Offsets and sizes are those of 64-bit systems.
#define FIELD(Struct, name, offset, ...)                                        \
  static_assert(std::is_same_v<decltype(Halyard##Struct::name), __VA_ARGS__> && \
                (sizeof(void*) != 8 || offsetof(Halyard##Struct, name) == (offset)))
#define NEVER_GROWS(Struct, size) \
  static_assert(sizeof(void*) != 8 || sizeof(Halyard##Struct) == (size))

namespace compatibility {

static_assert(HALYARD_BACKEND_ABI_VERSION == 1, "replace this file with the new version's layout");

static_assert(std::is_same_v<HalyardStatus, uint32_t>);
static_assert(std::is_same_v<decltype(halyard_backend), const HalyardBackend*(uint32_t)>);
static_assert(std::is_same_v<HalyardCpuKernel,
                             void (*)(const HalyardCpuDispatch*, uint64_t, uint64_t, void*)>);
static_assert(HALYARD_NO_INDEX == 0xFFFFFFFF);

static_assert(count_from(0,
                         {HALYARD_OK, HALYARD_TIMEOUT, HALYARD_OUT_OF_MEMORY, HALYARD_DEVICE_LOST,
                          HALYARD_UNAVAILABLE, HALYARD_UNSUPPORTED, HALYARD_DRIVER_FAILURE,
                          HALYARD_INVALID_SHADER, HALYARD_LIMIT_EXCEEDED}));
static_assert(count_from(0,
                         {HALYARD_SCALAR_BOOLEAN, HALYARD_SCALAR_INT8, HALYARD_SCALAR_UINT8,
                          HALYARD_SCALAR_INT16, HALYARD_SCALAR_UINT16, HALYARD_SCALAR_INT32,
                          HALYARD_SCALAR_UINT32, HALYARD_SCALAR_INT64, HALYARD_SCALAR_UINT64,
                          HALYARD_SCALAR_FLOAT16, HALYARD_SCALAR_FLOAT32, HALYARD_SCALAR_FLOAT64}));
static_assert(count_from(0, {HALYARD_SEVERITY_WARNING, HALYARD_SEVERITY_ERROR}));
static_assert(count_from(0,
                         {HALYARD_DEVICE_DISCRETE_GPU, HALYARD_DEVICE_INTEGRATED_GPU,
                          HALYARD_DEVICE_VIRTUAL_GPU, HALYARD_DEVICE_OTHER, HALYARD_DEVICE_CPU}));
static_assert(count_from(0, {HALYARD_ROBUSTNESS_NONE, HALYARD_ROBUSTNESS_BUFFER,
                             HALYARD_ROBUSTNESS_RANGE}));
static_assert(are_bits_from(1, {HALYARD_USAGE_STORAGE, HALYARD_USAGE_UNIFORM,
                                HALYARD_USAGE_INDIRECT, HALYARD_USAGE_TRANSFER,
                                HALYARD_USAGE_SAMPLED, HALYARD_USAGE_VERTEX, HALYARD_USAGE_PASS}));
static_assert(are_bits_from(1, {HALYARD_PLAN_SETS, HALYARD_PLAN_DEPENDENCIES}));
static_assert(count_from(0, {HALYARD_QUEUE_MAIN, HALYARD_QUEUE_TRANSFER}));
static_assert(count_from(0, {HALYARD_OBJECT_BUFFER, HALYARD_OBJECT_LAYOUT, HALYARD_OBJECT_MODULE,
                             HALYARD_OBJECT_KERNEL, HALYARD_OBJECT_GROUP, HALYARD_OBJECT_RECORDING,
                             HALYARD_OBJECT_TEXTURE, HALYARD_OBJECT_VIEW, HALYARD_OBJECT_SAMPLER,
                             HALYARD_OBJECT_SURFACE, HALYARD_OBJECT_SWAPCHAIN}));
static_assert(count_from(0,
                         {HALYARD_INTENT_DEVICE, HALYARD_INTENT_UPLOAD, HALYARD_INTENT_READ_BACK}));
static_assert(count_from(0, {HALYARD_BINDING_STORAGE_BUFFER, HALYARD_BINDING_UNIFORM_BUFFER,
                             HALYARD_BINDING_SAMPLED_TEXTURE, HALYARD_BINDING_SAMPLER,
                             HALYARD_BINDING_COMBINED_TEXTURE, HALYARD_BINDING_STORAGE_TEXTURE}));
static_assert(are_bits_from(1, {HALYARD_STAGE_COMPUTE, HALYARD_STAGE_VERTEX, HALYARD_STAGE_FRAGMENT,
                                HALYARD_STAGE_TASK, HALYARD_STAGE_MESH}));
static_assert(are_bits_from(1, {HALYARD_ACCESS_READ, HALYARD_ACCESS_WRITE}));
static_assert(are_bits_from(1, {HALYARD_PLACE_DYNAMIC, HALYARD_PLACE_LATE, HALYARD_PLACE_PUSHED}));
static_assert(count_from(0, {HALYARD_COMMAND_DISPATCH, HALYARD_COMMAND_DISPATCH_INDIRECT,
                             HALYARD_COMMAND_COPY, HALYARD_COMMAND_FILL, HALYARD_COMMAND_JOIN,
                             HALYARD_COMMAND_FIRST_OF_GRAPHICS}));
static_assert(are_bits_from(1, {HALYARD_CHANGES_KERNEL, HALYARD_CHANGES_PUSH}));
static_assert(HALYARD_CHANGES_ALL == 256);
static_assert(are_bits_from(1,
                            {HALYARD_FORMAT_SAMPLED, HALYARD_FORMAT_TARGET, HALYARD_FORMAT_STORAGE,
                             HALYARD_FORMAT_FILTERABLE, HALYARD_FORMAT_BLENDABLE}));
static_assert(are_bits_from(1, {HALYARD_STATE_CULL_MODE,         HALYARD_STATE_FRONT_FACE,
                                HALYARD_STATE_TOPOLOGY,          HALYARD_STATE_PRIMITIVE_RESTART,
                                HALYARD_STATE_POLYGON_MODE,      HALYARD_STATE_DEPTH_CLAMP,
                                HALYARD_STATE_ALPHA_TO_COVERAGE, HALYARD_STATE_DEPTH_TEST,
                                HALYARD_STATE_DEPTH_WRITE,       HALYARD_STATE_DEPTH_COMPARE,
                                HALYARD_STATE_DEPTH_BIAS_ENABLE, HALYARD_STATE_STENCIL_TEST,
                                HALYARD_STATE_BLEND_ENABLE,      HALYARD_STATE_DEPTH_BIAS,
                                HALYARD_STATE_SAMPLE_MASK,       HALYARD_STATE_STENCIL_OPS,
                                HALYARD_STATE_STENCIL_MASKS,     HALYARD_STATE_BLEND_EQUATION,
                                HALYARD_STATE_WRITE_MASK,        HALYARD_STATE_VERTEX_INPUT}));
static_assert(count_from(5, {HALYARD_COMMAND_BEGIN_PASS, HALYARD_COMMAND_END_PASS,
                             HALYARD_COMMAND_DRAW, HALYARD_COMMAND_DRAW_MESH,
                             HALYARD_COMMAND_COPY_TO_TEXTURE, HALYARD_COMMAND_COPY_FROM_TEXTURE,
                             HALYARD_COMMAND_COPY_TEXTURE, HALYARD_COMMAND_CLEAR_TEXTURE,
                             HALYARD_COMMAND_BEGIN_OCCLUSION_QUERY,
                             HALYARD_COMMAND_END_OCCLUSION_QUERY, HALYARD_COMMAND_TIMESTAMP}));
static_assert(are_bits_from(4,
                            {HALYARD_CHANGES_VERTICES, HALYARD_CHANGES_INDICES,
                             HALYARD_CHANGES_VIEWPORT, HALYARD_CHANGES_SCISSOR,
                             HALYARD_CHANGES_STENCIL_REFERENCE, HALYARD_CHANGES_BLEND_CONSTANT}));
static_assert(count_from(0, {HALYARD_LOAD_KEEP, HALYARD_LOAD_UNDEFINED, HALYARD_LOAD_CLEAR}));
static_assert(count_from(0, {HALYARD_TEXTURE_RESTING, HALYARD_TEXTURE_NEW, HALYARD_TEXTURE_SHADER,
                             HALYARD_TEXTURE_TARGET, HALYARD_TEXTURE_COPY_FROM,
                             HALYARD_TEXTURE_COPY_TO}));
static_assert(count_from(0, {HALYARD_FIT_GOOD, HALYARD_FIT_POOR, HALYARD_FIT_OUT_OF_DATE}));
static_assert(count_from(0, {HALYARD_TIMING_STAMPS, HALYARD_TIMING_SPANS}));
static_assert(are_bits_from(1, {HALYARD_MEASURE_STAMP_BEFORE, HALYARD_MEASURE_STAMP_AFTER,
                                HALYARD_MEASURE_SPANS, HALYARD_MEASURE_STATISTICS}));
static_assert(count_from(0, {HALYARD_HANDOVER_ENTER, HALYARD_HANDOVER_LEAVE}));

FIELD(Array, data, 0, const void*);
FIELD(Array, count, 8, uint32_t);
FIELD(Array, stride, 12, uint32_t);
NEVER_GROWS(Array, 16);

FIELD(Error, message, 0, char[512]);
NEVER_GROWS(Error, 512);

FIELD(Option, key, 0, const char*);
FIELD(Option, value, 8, const char*);

FIELD(InstanceDesc, struct_size, 0, uint32_t);
FIELD(InstanceDesc, validate, 4, uint32_t);
FIELD(InstanceDesc, options, 8, HalyardArray);
FIELD(InstanceDesc, on_message, 24, void (*)(void*, uint32_t, const char*));
FIELD(InstanceDesc, context, 32, void*);
FIELD(InstanceDesc, backend_context, 40, void*);
FIELD(InstanceDesc, native, 48, const void*);

FIELD(DeviceInfo, name, 0, const char*);
FIELD(DeviceInfo, vendor, 8, const char*);
FIELD(DeviceInfo, driver, 16, const char*);
FIELD(DeviceInfo, vendor_id, 24, uint32_t);
FIELD(DeviceInfo, device_id, 28, uint32_t);
FIELD(DeviceInfo, kind, 32, uint32_t);
FIELD(DeviceInfo, robustness, 36, uint32_t);
FIELD(DeviceInfo, plan_parts, 40, uint32_t);
FIELD(DeviceInfo, rebinds, 44, uint32_t);
FIELD(DeviceInfo, unified_memory, 48, uint32_t);
FIELD(DeviceInfo, memory_size, 56, uint64_t);
FIELD(DeviceInfo, capabilities, 64, HalyardArray);
FIELD(DeviceInfo, shader_formats, 80, HalyardArray);
FIELD(DeviceInfo, max_buffer_size, 96, uint64_t);
FIELD(DeviceInfo, max_storage_range, 104, uint64_t);
FIELD(DeviceInfo, max_uniform_range, 112, uint64_t);
FIELD(DeviceInfo, storage_alignment, 120, uint32_t);
FIELD(DeviceInfo, uniform_alignment, 124, uint32_t);
FIELD(DeviceInfo, max_storage_bindings, 128, uint32_t);
FIELD(DeviceInfo, max_uniform_bindings, 132, uint32_t);
FIELD(DeviceInfo, max_push_size, 136, uint32_t);
FIELD(DeviceInfo, max_groups, 140, uint32_t[3]);
FIELD(DeviceInfo, max_group_size, 152, uint32_t[3]);
FIELD(DeviceInfo, max_group_invocations, 164, uint32_t);
FIELD(DeviceInfo, max_workgroup_memory, 168, uint32_t);
FIELD(DeviceInfo, min_subgroup_size, 172, uint32_t);
FIELD(DeviceInfo, max_subgroup_size, 176, uint32_t);
FIELD(DeviceInfo, max_subgroups_per_group, 180, uint32_t);
FIELD(DeviceInfo, max_sets, 184, uint32_t);
FIELD(DeviceInfo, max_dynamic_storage_bindings, 188, uint32_t);
FIELD(DeviceInfo, max_dynamic_uniform_bindings, 192, uint32_t);
FIELD(DeviceInfo, cache_key, 200, const char*);
FIELD(DeviceInfo, graphics, 208, const HalyardGraphicsInfo*);
FIELD(DeviceInfo, profiling, 216, const HalyardProfilingInfo*);
FIELD(DeviceInfo, matrix_shapes, 224, HalyardArray);
FIELD(DeviceInfo, default_subgroup_size, 240, uint32_t);
FIELD(DeviceInfo, max_plan_sets, 244, uint32_t);
FIELD(DeviceInfo, max_pushed_descriptors, 248, uint32_t);
FIELD(DeviceInfo, binds_empty_ranges, 252, uint32_t);

FIELD(MatrixShape, m, 0, uint32_t);
FIELD(MatrixShape, n, 4, uint32_t);
FIELD(MatrixShape, k, 8, uint32_t);
FIELD(MatrixShape, a, 12, uint32_t);
FIELD(MatrixShape, b, 16, uint32_t);
FIELD(MatrixShape, c, 20, uint32_t);
FIELD(MatrixShape, result, 24, uint32_t);
FIELD(MatrixShape, saturates, 28, uint32_t);

FIELD(DeviceDesc, struct_size, 0, uint32_t);
FIELD(DeviceDesc, index, 4, uint32_t);
FIELD(DeviceDesc, capabilities, 8, HalyardArray);
FIELD(DeviceDesc, robust, 24, uint32_t);
FIELD(DeviceDesc, keep_cache, 28, uint32_t);
FIELD(DeviceDesc, cache, 32, const void*);
FIELD(DeviceDesc, cache_size, 40, uint64_t);

FIELD(Heap, struct_size, 0, uint32_t);
FIELD(Heap, device_local, 4, uint32_t);
FIELD(Heap, size, 8, uint64_t);
FIELD(Heap, budget, 16, uint64_t);
FIELD(Heap, usage, 24, uint64_t);
FIELD(Heap, buffer_bytes, 32, uint64_t);

FIELD(Worker, struct_size, 0, uint32_t);
FIELD(Worker, busy_ns, 8, uint64_t);
FIELD(Worker, idle_ns, 16, uint64_t);
FIELD(Worker, groups, 24, uint64_t);
FIELD(Worker, steals, 32, uint64_t);
FIELD(Worker, wake_ups, 40, uint64_t);

FIELD(Counters, struct_size, 0, uint32_t);
FIELD(Counters, dispatches, 8, uint64_t);
FIELD(Counters, copies, 16, uint64_t);
FIELD(Counters, fills, 24, uint64_t);
FIELD(Counters, barriers, 32, uint64_t);
FIELD(Counters, pipeline_binds, 40, uint64_t);
FIELD(Counters, set_binds, 48, uint64_t);
FIELD(Counters, push_updates, 56, uint64_t);
FIELD(Counters, descriptor_sets, 64, uint64_t);
FIELD(Counters, descriptor_writes, 72, uint64_t);
FIELD(Counters, allocations, 80, uint64_t);
FIELD(Counters, draws, 88, uint64_t);
FIELD(Counters, passes, 96, uint64_t);
FIELD(Counters, state_updates, 104, uint64_t);
FIELD(Counters, transitions, 112, uint64_t);

FIELD(BufferDesc, struct_size, 0, uint32_t);
FIELD(BufferDesc, intent, 4, uint32_t);
FIELD(BufferDesc, label, 8, const char*);
FIELD(BufferDesc, size, 16, uint64_t);
FIELD(BufferDesc, native, 24, const void*);

FIELD(BufferInfo, struct_size, 0, uint32_t);
FIELD(BufferInfo, buffer, 8, HalyardBuffer*);
FIELD(BufferInfo, mapped, 16, void*);
FIELD(BufferInfo, address, 24, uint64_t);
FIELD(BufferInfo, heap, 32, uint32_t);

FIELD(Binding, kind, 0, uint32_t);
FIELD(Binding, access, 4, uint32_t);
FIELD(Binding, array_size, 8, uint32_t);

FIELD(Place, set, 0, uint32_t);
FIELD(Place, binding, 4, uint32_t);
FIELD(Place, kind, 8, uint32_t);
FIELD(Place, flags, 12, uint32_t);
FIELD(Place, array_size, 16, uint32_t);

FIELD(LayoutDesc, struct_size, 0, uint32_t);
FIELD(LayoutDesc, push_size, 4, uint32_t);
FIELD(LayoutDesc, places, 8, HalyardArray);
FIELD(LayoutDesc, stages, 24, uint32_t);

FIELD(Constant, id, 0, uint32_t);
FIELD(Constant, size, 4, uint32_t);
FIELD(Constant, bits, 8, uint64_t);

FIELD(ModuleDesc, struct_size, 0, uint32_t);
FIELD(ModuleDesc, format, 8, const char*);
FIELD(ModuleDesc, code, 16, const void*);
FIELD(ModuleDesc, code_size, 24, uint64_t);
FIELD(ModuleDesc, native, 32, void*);

FIELD(KernelDesc, struct_size, 0, uint32_t);
FIELD(KernelDesc, subgroup_size, 4, uint32_t);
FIELD(KernelDesc, label, 8, const char*);
FIELD(KernelDesc, module, 16, HalyardModule*);
FIELD(KernelDesc, symbol, 24, const char*);
FIELD(KernelDesc, bindings, 32, HalyardArray);
FIELD(KernelDesc, constants, 48, HalyardArray);
FIELD(KernelDesc, push_size, 64, uint32_t);
FIELD(KernelDesc, workgroup_memory, 68, uint32_t);
FIELD(KernelDesc, group_size, 72, uint32_t[3]);
FIELD(KernelDesc, full_subgroups, 84, uint32_t);
FIELD(KernelDesc, layout, 88, HalyardLayout*);
FIELD(KernelDesc, places, 96, HalyardArray);
FIELD(KernelDesc, keep_statistics, 112, uint32_t);

FIELD(Resource, buffer, 0, HalyardBuffer*);
FIELD(Resource, offset, 8, uint64_t);
FIELD(Resource, texture, 16, HalyardTexture*);

FIELD(Range, resource, 0, uint32_t);
FIELD(Range, offset, 8, uint64_t);
FIELD(Range, size, 16, uint64_t);
NEVER_GROWS(Range, 24);

FIELD(Descriptor, binding, 0, uint32_t);
FIELD(Descriptor, range, 8, HalyardRange);

FIELD(GroupDesc, struct_size, 0, uint32_t);
FIELD(GroupDesc, set, 4, uint32_t);
FIELD(GroupDesc, layout, 8, HalyardLayout*);
FIELD(GroupDesc, descriptors, 16, HalyardArray);
FIELD(GroupDesc, resources, 32, HalyardArray);
FIELD(GroupDesc, images, 48, HalyardArray);

FIELD(Span, first, 0, uint32_t);
FIELD(Span, count, 4, uint32_t);
NEVER_GROWS(Span, 8);

FIELD(Command, kind, 0, uint32_t);
FIELD(Command, kernel, 4, uint32_t);
FIELD(Command, groups, 8, uint32_t[3]);
FIELD(Command, fill_value, 20, uint32_t);
FIELD(Command, ranges, 24, HalyardSpan);
FIELD(Command, push, 32, HalyardSpan);
FIELD(Command, changes, 40, uint32_t);
FIELD(Command, binds, 44, HalyardSpan);
FIELD(Command, dependencies, 52, HalyardSpan);
FIELD(Command, detail, 60, uint32_t);
FIELD(Command, label, 64, uint32_t);
FIELD(Command, scope, 68, uint32_t);
FIELD(Command, measures, 72, uint32_t);

FIELD(Scope, label, 0, uint32_t);
FIELD(Scope, parent, 4, uint32_t);

FIELD(Level, commands, 0, HalyardSpan);
FIELD(Level, after, 8, uint32_t);
FIELD(Level, before, 12, uint32_t);
FIELD(Level, transitions, 16, HalyardSpan);

FIELD(Set, layout, 0, uint32_t);
FIELD(Set, set, 4, uint32_t);
FIELD(Set, group, 8, uint32_t);
FIELD(Set, descriptors, 12, HalyardSpan);

FIELD(Bind, sets, 0, HalyardSpan);
FIELD(Bind, offsets, 8, HalyardSpan);

FIELD(Plan, struct_size, 0, uint32_t);
FIELD(Plan, replayed, 4, uint32_t);
FIELD(Plan, commands, 8, HalyardArray);
FIELD(Plan, levels, 24, HalyardArray);
FIELD(Plan, ranges, 40, HalyardArray);
FIELD(Plan, push, 56, HalyardArray);
FIELD(Plan, dependencies, 72, HalyardArray);
FIELD(Plan, binds, 88, HalyardArray);
FIELD(Plan, bound_sets, 104, HalyardArray);
FIELD(Plan, offsets, 120, HalyardArray);
FIELD(Plan, sets, 136, HalyardArray);
FIELD(Plan, descriptors, 152, HalyardArray);
FIELD(Plan, resources, 168, HalyardArray);
FIELD(Plan, kernels, 184, HalyardArray);
FIELD(Plan, layouts, 200, HalyardArray);
FIELD(Plan, groups, 216, HalyardArray);
FIELD(Plan, graphics, 232, const HalyardGraphicsPlan*);
FIELD(Plan, text, 240, HalyardArray);
FIELD(Plan, scopes, 256, HalyardArray);
FIELD(Plan, timed, 272, uint32_t);
FIELD(Plan, handover, 280, const HalyardHandover*);

FIELD(RebindDesc, struct_size, 0, uint32_t);
FIELD(RebindDesc, plan, 8, const HalyardPlan*);
FIELD(RebindDesc, commands, 16, HalyardArray);
FIELD(RebindDesc, sets, 32, HalyardArray);

FIELD(Point, queue, 0, uint32_t);
FIELD(Point, value, 8, uint64_t);
NEVER_GROWS(Point, 16);

FIELD(SubmitDesc, struct_size, 0, uint32_t);
FIELD(SubmitDesc, signal, 8, HalyardPoint);
FIELD(SubmitDesc, recordings, 24, HalyardArray);
FIELD(SubmitDesc, waits, 40, HalyardArray);

FIELD(Backend, struct_size, 0, uint32_t);
FIELD(Backend, abi_version, 4, uint32_t);
FIELD(Backend, name, 8, const char*);
FIELD(Backend, create_instance, 16,
      HalyardStatus (*)(const HalyardInstanceDesc*, HalyardInstance**, HalyardError*));
FIELD(Backend, destroy_instance, 24, void (*)(HalyardInstance*));
FIELD(Backend, list_devices, 32, HalyardArray (*)(HalyardInstance*));
FIELD(Backend, open_device, 40,
      HalyardStatus (*)(HalyardInstance*, const HalyardDeviceDesc*, HalyardDevice**,
                        HalyardError*));
FIELD(Backend, close_device, 48, void (*)(HalyardDevice*));
FIELD(Backend, query_heap, 56, uint32_t (*)(HalyardDevice*, uint32_t, HalyardHeap*));
FIELD(Backend, create_buffer, 64,
      HalyardStatus (*)(HalyardDevice*, const HalyardBufferDesc*, HalyardBufferInfo*,
                        HalyardError*));
FIELD(Backend, create_module, 72,
      HalyardStatus (*)(HalyardDevice*, const HalyardModuleDesc*, HalyardModule**, HalyardError*));
FIELD(Backend, create_kernel, 80,
      HalyardStatus (*)(HalyardDevice*, const HalyardKernelDesc*, HalyardKernel**, HalyardError*));
FIELD(Backend, create_recording, 88,
      HalyardStatus (*)(HalyardDevice*, uint32_t, HalyardRecording**, HalyardError*));
FIELD(Backend, destroy, 96, void (*)(HalyardDevice*, uint32_t, void*));
FIELD(Backend, record, 104,
      HalyardStatus (*)(HalyardDevice*, HalyardRecording*, const HalyardPlan*, HalyardCounters*,
                        HalyardError*));
FIELD(Backend, submit, 112,
      HalyardStatus (*)(HalyardDevice*, const HalyardSubmitDesc*, HalyardError*));
FIELD(Backend, poll, 120, HalyardStatus (*)(HalyardDevice*, uint32_t, uint64_t*, HalyardError*));
FIELD(Backend, wait, 128, HalyardStatus (*)(HalyardDevice*, HalyardPoint, uint64_t, HalyardError*));
FIELD(Backend, create_layout, 136,
      HalyardStatus (*)(HalyardDevice*, const HalyardLayoutDesc*, HalyardLayout**, HalyardError*));
FIELD(Backend, create_group, 144,
      HalyardStatus (*)(HalyardDevice*, const HalyardGroupDesc*, HalyardGroup**, HalyardCounters*,
                        HalyardError*));
FIELD(Backend, rebind, 152,
      HalyardStatus (*)(HalyardDevice*, HalyardRecording*, const HalyardRebindDesc*,
                        HalyardCounters*, HalyardError*));
FIELD(Backend, query_worker, 160, uint32_t (*)(HalyardDevice*, uint32_t, HalyardWorker*));
FIELD(Backend, export_cache, 168,
      HalyardStatus (*)(HalyardDevice*, void (*)(void*, const void*, uint64_t), void*,
                        HalyardError*));
FIELD(Backend, native, 176, void* (*)(HalyardDevice*, const char*));
FIELD(Backend, context, 184, void*);
FIELD(Backend, graphics, 192, const HalyardGraphics*);
FIELD(Backend, profiling, 200, const HalyardProfiling*);
FIELD(Backend, interop, 208, const HalyardInterop*);

FIELD(FormatSupport, format, 0, uint32_t);
FIELD(FormatSupport, features, 4, uint32_t);
FIELD(FormatSupport, samples, 8, uint32_t);

FIELD(GraphicsInfo, struct_size, 0, uint32_t);
FIELD(GraphicsInfo, formats, 8, HalyardArray);
FIELD(GraphicsInfo, max_texture_size, 24, uint32_t);
FIELD(GraphicsInfo, max_texture_size_3d, 28, uint32_t);
FIELD(GraphicsInfo, max_texture_layers, 32, uint32_t);
FIELD(GraphicsInfo, max_sampled_textures, 36, uint32_t);
FIELD(GraphicsInfo, max_samplers, 40, uint32_t);
FIELD(GraphicsInfo, max_storage_textures, 44, uint32_t);
FIELD(GraphicsInfo, max_anisotropy, 48, uint32_t);
FIELD(GraphicsInfo, max_color_targets, 52, uint32_t);
FIELD(GraphicsInfo, max_vertex_buffers, 56, uint32_t);
FIELD(GraphicsInfo, max_vertex_attributes, 60, uint32_t);
FIELD(GraphicsInfo, max_varyings, 64, uint32_t);
FIELD(GraphicsInfo, max_mesh_groups, 68, uint32_t);
FIELD(GraphicsInfo, max_mesh_total_groups, 72, uint32_t);
FIELD(GraphicsInfo, max_mesh_invocations, 76, uint32_t);
FIELD(GraphicsInfo, max_mesh_vertices, 80, uint32_t);
FIELD(GraphicsInfo, max_mesh_primitives, 84, uint32_t);
FIELD(GraphicsInfo, max_mesh_memory, 88, uint32_t);
FIELD(GraphicsInfo, max_task_payload, 92, uint32_t);

FIELD(TextureDesc, struct_size, 0, uint32_t);
FIELD(TextureDesc, format, 4, uint32_t);
FIELD(TextureDesc, dimension, 8, uint32_t);
FIELD(TextureDesc, size, 12, uint32_t[3]);
FIELD(TextureDesc, mips, 24, uint32_t);
FIELD(TextureDesc, samples, 28, uint32_t);
FIELD(TextureDesc, usage, 32, uint32_t);
FIELD(TextureDesc, label, 40, const char*);
FIELD(TextureDesc, native, 48, const void*);

FIELD(TextureInfo, struct_size, 0, uint32_t);
FIELD(TextureInfo, texture, 8, HalyardTexture*);
FIELD(TextureInfo, memory_size, 16, uint64_t);
FIELD(TextureInfo, heap, 24, uint32_t);

FIELD(Subresources, first_mip, 0, uint32_t);
FIELD(Subresources, mips, 4, uint32_t);
FIELD(Subresources, first_layer, 8, uint32_t);
FIELD(Subresources, layers, 12, uint32_t);
NEVER_GROWS(Subresources, 16);

FIELD(ViewDesc, struct_size, 0, uint32_t);
FIELD(ViewDesc, usage, 4, uint32_t);
FIELD(ViewDesc, texture, 8, HalyardTexture*);
FIELD(ViewDesc, part, 16, HalyardSubresources);
FIELD(ViewDesc, dimension, 32, uint32_t);
FIELD(ViewDesc, aspect, 36, uint32_t);

FIELD(SamplerDesc, struct_size, 0, uint32_t);
FIELD(SamplerDesc, mag_filter, 4, uint32_t);
FIELD(SamplerDesc, min_filter, 8, uint32_t);
FIELD(SamplerDesc, mip_filter, 12, uint32_t);
FIELD(SamplerDesc, address, 16, uint32_t[3]);
FIELD(SamplerDesc, min_lod, 28, float);
FIELD(SamplerDesc, max_lod, 32, float);
FIELD(SamplerDesc, anisotropy, 36, uint32_t);
FIELD(SamplerDesc, compares, 40, uint32_t);
FIELD(SamplerDesc, compare, 44, uint32_t);

FIELD(Image, view, 0, HalyardView*);
FIELD(Image, sampler, 8, HalyardSampler*);

FIELD(StencilFace, compare, 0, uint8_t);
FIELD(StencilFace, fail, 1, uint8_t);
FIELD(StencilFace, depth_fail, 2, uint8_t);
FIELD(StencilFace, pass, 3, uint8_t);
NEVER_GROWS(StencilFace, 4);

FIELD(Blend, src, 0, uint8_t);
FIELD(Blend, dst, 1, uint8_t);
FIELD(Blend, op, 2, uint8_t);
NEVER_GROWS(Blend, 3);

FIELD(BlendEquation, color, 0, HalyardBlend);
FIELD(BlendEquation, alpha, 3, HalyardBlend);
NEVER_GROWS(BlendEquation, 6);

FIELD(VertexBuffer, stride, 0, uint16_t);
FIELD(VertexBuffer, per_instance, 2, uint16_t);
NEVER_GROWS(VertexBuffer, 4);

FIELD(VertexAttribute, location, 0, uint8_t);
FIELD(VertexAttribute, buffer, 1, uint8_t);
FIELD(VertexAttribute, format, 2, uint16_t);
FIELD(VertexAttribute, offset, 4, uint32_t);
NEVER_GROWS(VertexAttribute, 8);

FIELD(VertexInput, buffer_count, 0, uint32_t);
FIELD(VertexInput, attribute_count, 4, uint32_t);
FIELD(VertexInput, buffers, 8, HalyardVertexBuffer[16]);
FIELD(VertexInput, attributes, 72, HalyardVertexAttribute[32]);
NEVER_GROWS(VertexInput, 328);

FIELD(RenderState, struct_size, 0, uint32_t);
FIELD(RenderState, color_formats, 4, uint8_t[8]);
FIELD(RenderState, color_count, 12, uint8_t);
FIELD(RenderState, depth_stencil_format, 13, uint8_t);
FIELD(RenderState, samples, 14, uint8_t);
FIELD(RenderState, cull_mode, 15, uint8_t);
FIELD(RenderState, front_face, 16, uint8_t);
FIELD(RenderState, topology, 17, uint8_t);
FIELD(RenderState, primitive_restart, 18, uint8_t);
FIELD(RenderState, polygon_mode, 19, uint8_t);
FIELD(RenderState, depth_clamp, 20, uint8_t);
FIELD(RenderState, alpha_to_coverage, 21, uint8_t);
FIELD(RenderState, depth_test, 22, uint8_t);
FIELD(RenderState, depth_write, 23, uint8_t);
FIELD(RenderState, depth_compare, 24, uint8_t);
FIELD(RenderState, depth_bias_enable, 25, uint8_t);
FIELD(RenderState, stencil_test, 26, uint8_t);
FIELD(RenderState, blend_enable, 27, uint8_t);
FIELD(RenderState, depth_bias, 28, float[3]);
FIELD(RenderState, sample_mask, 40, uint32_t);
FIELD(RenderState, stencil_ops, 44, HalyardStencilFace[2]);
FIELD(RenderState, stencil_masks, 52, uint16_t[2]);
FIELD(RenderState, blend_equations, 56, HalyardBlendEquation[8]);
FIELD(RenderState, write_masks, 104, uint8_t[8]);
FIELD(RenderState, vertex_input, 112, HalyardVertexInput);

FIELD(Shader, stage, 0, uint32_t);
FIELD(Shader, module, 8, HalyardModule*);
FIELD(Shader, symbol, 16, const char*);
FIELD(Shader, constants, 24, HalyardArray);
FIELD(Shader, bindings, 40, HalyardArray);

FIELD(RenderPipelineDesc, struct_size, 0, uint32_t);
FIELD(RenderPipelineDesc, push_size, 4, uint32_t);
FIELD(RenderPipelineDesc, label, 8, const char*);
FIELD(RenderPipelineDesc, shaders, 16, HalyardArray);
FIELD(RenderPipelineDesc, bindings, 32, HalyardArray);
FIELD(RenderPipelineDesc, dynamic, 48, uint32_t);
FIELD(RenderPipelineDesc, state, 56, const HalyardRenderState*);
FIELD(RenderPipelineDesc, layout, 64, HalyardLayout*);
FIELD(RenderPipelineDesc, places, 72, HalyardArray);
FIELD(RenderPipelineDesc, keep_statistics, 88, uint32_t);

FIELD(Attachment, image, 0, uint32_t);
FIELD(Attachment, resolve, 4, uint32_t);
FIELD(Attachment, load, 8, uint32_t);
FIELD(Attachment, stencil_load, 12, uint32_t);
FIELD(Attachment, discard, 16, uint32_t);
FIELD(Attachment, read_only, 20, uint32_t);
FIELD(Attachment, clear, 24, double[4]);

FIELD(Pass, size, 0, uint32_t[2]);
FIELD(Pass, colors, 8, HalyardSpan);
FIELD(Pass, depth_stencil, 16, uint32_t);
FIELD(Pass, occlusion_queries, 20, uint32_t);

FIELD(DrawSettings, viewport, 0, float[6]);
FIELD(DrawSettings, scissor, 24, uint32_t[4]);
FIELD(DrawSettings, stencil_reference, 40, uint32_t);
FIELD(DrawSettings, blend_constant, 44, float[4]);

FIELD(Draw, state, 0, uint32_t);
FIELD(Draw, state_changes, 4, uint32_t);
FIELD(Draw, settings, 8, uint32_t);
FIELD(Draw, count, 12, uint32_t);
FIELD(Draw, instances, 16, uint32_t);
FIELD(Draw, first, 20, uint32_t);
FIELD(Draw, first_instance, 24, uint32_t);
FIELD(Draw, base_vertex, 28, int32_t);
FIELD(Draw, vertices, 32, HalyardSpan);
FIELD(Draw, indices, 40, uint32_t);
FIELD(Draw, indirect, 44, uint32_t);
FIELD(Draw, indirect_count, 48, uint32_t);
FIELD(Draw, index_size, 52, uint32_t);
FIELD(Draw, indirect_stride, 56, uint32_t);
FIELD(Draw, reads_count, 60, uint32_t);

FIELD(TexturePlace, resource, 0, uint32_t);
FIELD(TexturePlace, mip, 4, uint32_t);
FIELD(TexturePlace, origin, 8, uint32_t[3]);
NEVER_GROWS(TexturePlace, 20);

FIELD(TextureCopy, from, 0, HalyardTexturePlace);
FIELD(TextureCopy, to, 20, HalyardTexturePlace);
FIELD(TextureCopy, size, 40, uint32_t[3]);
FIELD(TextureCopy, aspect, 52, uint32_t);
FIELD(TextureCopy, row_pitch, 56, uint32_t);
FIELD(TextureCopy, rows_per_image, 60, uint32_t);

FIELD(Transition, resource, 0, uint32_t);
FIELD(Transition, part, 4, HalyardSubresources);
FIELD(Transition, from, 20, uint32_t);
FIELD(Transition, to, 24, uint32_t);
FIELD(Transition, discard, 28, uint32_t);

FIELD(GraphicsPlan, struct_size, 0, uint32_t);
FIELD(GraphicsPlan, images, 8, HalyardArray);
FIELD(GraphicsPlan, passes, 24, HalyardArray);
FIELD(GraphicsPlan, attachments, 40, HalyardArray);
FIELD(GraphicsPlan, draws, 56, HalyardArray);
FIELD(GraphicsPlan, states, 72, HalyardArray);
FIELD(GraphicsPlan, settings, 88, HalyardArray);
FIELD(GraphicsPlan, copies, 104, HalyardArray);
FIELD(GraphicsPlan, transitions, 120, HalyardArray);
FIELD(GraphicsPlan, last_transitions, 136, HalyardSpan);

FIELD(SurfaceDesc, struct_size, 0, uint32_t);
FIELD(SurfaceDesc, system, 8, const char*);
FIELD(SurfaceDesc, display, 16, void*);
FIELD(SurfaceDesc, window, 24, uint64_t);

FIELD(SurfaceInfo, struct_size, 0, uint32_t);
FIELD(SurfaceInfo, formats, 8, HalyardArray);
FIELD(SurfaceInfo, vsyncs, 24, HalyardArray);
FIELD(SurfaceInfo, size, 40, uint32_t[2]);
FIELD(SurfaceInfo, min_size, 48, uint32_t[2]);
FIELD(SurfaceInfo, max_size, 56, uint32_t[2]);
FIELD(SurfaceInfo, min_textures, 64, uint32_t);
FIELD(SurfaceInfo, max_textures, 68, uint32_t);
FIELD(SurfaceInfo, other_formats, 72, HalyardArray);
FIELD(SurfaceInfo, usage, 88, uint32_t);
FIELD(SurfaceInfo, alpha_modes, 92, uint32_t);

FIELD(SurfaceFormat, format, 0, uint32_t);
FIELD(SurfaceFormat, color_space, 4, uint32_t);

FIELD(SwapchainDesc, struct_size, 0, uint32_t);
FIELD(SwapchainDesc, format, 4, uint32_t);
FIELD(SwapchainDesc, surface, 8, HalyardSurface*);
FIELD(SwapchainDesc, old, 16, HalyardSwapchain*);
FIELD(SwapchainDesc, size, 24, uint32_t[2]);
FIELD(SwapchainDesc, vsync, 32, uint32_t);
FIELD(SwapchainDesc, textures, 36, uint32_t);
FIELD(SwapchainDesc, label, 40, const char*);
FIELD(SwapchainDesc, color_space, 48, uint32_t);
FIELD(SwapchainDesc, usage, 52, uint32_t);
FIELD(SwapchainDesc, alpha_mode, 56, uint32_t);

FIELD(SwapchainInfo, struct_size, 0, uint32_t);
FIELD(SwapchainInfo, swapchain, 8, HalyardSwapchain*);
FIELD(SwapchainInfo, textures, 16, HalyardArray);

FIELD(Graphics, struct_size, 0, uint32_t);
FIELD(Graphics, create_texture, 8,
      HalyardStatus (*)(HalyardDevice*, const HalyardTextureDesc*, HalyardTextureInfo*,
                        HalyardError*));
FIELD(Graphics, create_view, 16,
      HalyardStatus (*)(HalyardDevice*, const HalyardViewDesc*, HalyardView**, HalyardError*));
FIELD(Graphics, create_sampler, 24,
      HalyardStatus (*)(HalyardDevice*, const HalyardSamplerDesc*, HalyardSampler**,
                        HalyardError*));
FIELD(Graphics, create_render_pipeline, 32,
      HalyardStatus (*)(HalyardDevice*, const HalyardRenderPipelineDesc*, HalyardKernel**,
                        HalyardError*));
FIELD(Graphics, create_surface, 40,
      HalyardStatus (*)(HalyardDevice*, const HalyardSurfaceDesc*, HalyardSurface**,
                        HalyardError*));
FIELD(Graphics, query_surface, 48,
      HalyardStatus (*)(HalyardDevice*, HalyardSurface*, HalyardSurfaceInfo*, HalyardError*));
FIELD(Graphics, create_swapchain, 56,
      HalyardStatus (*)(HalyardDevice*, const HalyardSwapchainDesc*, HalyardSwapchainInfo*,
                        HalyardError*));
FIELD(Graphics, acquire, 64,
      HalyardStatus (*)(HalyardDevice*, HalyardSwapchain*, uint64_t, uint32_t*, uint32_t*,
                        HalyardError*));
FIELD(Graphics, present, 72,
      HalyardStatus (*)(HalyardDevice*, HalyardSwapchain*, uint32_t*, HalyardError*));

FIELD(ProfilingInfo, struct_size, 0, uint32_t);
FIELD(ProfilingInfo, timing, 4, uint32_t);
FIELD(ProfilingInfo, tick_ns, 8, double);
FIELD(ProfilingInfo, tick_bits, 16, uint32_t[8]);

FIELD(TimeSpan, command, 0, uint32_t);
FIELD(TimeSpan, worker, 4, uint32_t);
FIELD(TimeSpan, start, 8, uint64_t);
FIELD(TimeSpan, end, 16, uint64_t);

FIELD(PipelineStatistics, vertices, 0, uint64_t);
FIELD(PipelineStatistics, primitives, 8, uint64_t);
FIELD(PipelineStatistics, vertex_invocations, 16, uint64_t);
FIELD(PipelineStatistics, fragment_invocations, 24, uint64_t);
FIELD(PipelineStatistics, compute_invocations, 32, uint64_t);

FIELD(Times, struct_size, 0, uint32_t);
FIELD(Times, stamps, 8, HalyardArray);
FIELD(Times, spans, 24, HalyardArray);
FIELD(Times, statistics, 40, HalyardArray);

FIELD(Clocks, struct_size, 0, uint32_t);
FIELD(Clocks, ticks, 8, uint64_t);
FIELD(Clocks, host_ns, 16, int64_t);

FIELD(CodeStatistic, struct_size, 0, uint32_t);
FIELD(CodeStatistic, part, 8, const char*);
FIELD(CodeStatistic, name, 16, const char*);
FIELD(CodeStatistic, description, 24, const char*);
FIELD(CodeStatistic, value, 32, double);

FIELD(Profiling, struct_size, 0, uint32_t);
FIELD(Profiling, read_times, 8,
      HalyardStatus (*)(HalyardDevice*, HalyardRecording*, HalyardTimes*, HalyardError*));
FIELD(Profiling, read_clocks, 16, HalyardStatus (*)(HalyardDevice*, HalyardClocks*, HalyardError*));
FIELD(Profiling, list_statistics, 24,
      HalyardStatus (*)(HalyardDevice*, HalyardKernel*,
                        void (*)(void*, const HalyardCodeStatistic*), void*, HalyardError*));

FIELD(Semaphore, native, 0, void*);
FIELD(Semaphore, value, 8, uint64_t);

FIELD(SharedTexture, texture, 0, HalyardTexture*);
FIELD(SharedTexture, native_state, 8, uint64_t);

FIELD(Handover, struct_size, 0, uint32_t);
FIELD(Handover, direction, 4, uint32_t);
FIELD(Handover, semaphores, 8, HalyardArray);
FIELD(Handover, textures, 24, HalyardArray);

FIELD(Interop, struct_size, 0, uint32_t);
FIELD(Interop, request, 8,
      HalyardStatus (*)(HalyardInstance*, const HalyardDeviceDesc*, void*, HalyardError*));
FIELD(Interop, describe, 16, void (*)(HalyardDevice*, uint32_t, void*, void*));
FIELD(Interop, lock_queue, 24, void (*)(HalyardDevice*));
FIELD(Interop, unlock_queue, 32, void (*)(HalyardDevice*));

FIELD(CpuBinding, data, 0, void*);
FIELD(CpuBinding, size, 8, uint64_t);
NEVER_GROWS(CpuBinding, 16);

FIELD(CpuDispatch, struct_size, 0, uint32_t);
FIELD(CpuDispatch, groups, 4, uint32_t[3]);
FIELD(CpuDispatch, group_size, 16, uint32_t[3]);
FIELD(CpuDispatch, bindings, 32, const HalyardCpuBinding*);
FIELD(CpuDispatch, constants, 40, const uint64_t*);
FIELD(CpuDispatch, push, 48, const void*);

}  // namespace compatibility

#undef FIELD
#undef NEVER_GROWS
// NOLINTEND(modernize-avoid-c-arrays, bugprone-macro-parentheses, misc-redundant-expression)
