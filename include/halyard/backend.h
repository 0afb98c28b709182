/* The C ABI between Halyard's runtime and a backend. Built-in backends use it too.
 * docs/guides/backends.md explains how to write a backend.
 *
 * A backend describes its devices as data, and translates finished plans into native commands. It
 * makes no policy decisions and checks no arguments, because the runtime has validated everything
 * against that description. A compute-only backend can ignore backend_graphics.h.
 *
 * Terms. In this ABI, a recording is a command buffer, a group is a bind group (a prewritten
 * descriptor set), a layout is a pipeline layout, and a place is one binding of a layout.
 *
 * Growth. A struct passed by pointer starts with its size, and an array carries its stride, so both
 * can gain fields. New fields go past the old size, never into padding. Fields beyond the size that
 * the caller gives read as zero and are not written. HalyardError never grows, nor does a struct
 * that is passed by value or embedded in another. Constants keep their values. A backend receives a
 * new constant only if its device declares a feature that needs it.
 *
 * Ownership. Arguments are borrowed until the call returns. No exception may escape a call. The
 * runtime destroys an object only after the device has finished all work that uses it, and destroys
 * every object before its device. A recording or group may outlive the buffers and kernels that it
 * refers to, but is then never submitted.
 *
 * Threads. Calls may come from any thread, concurrently, with two exceptions. Calls to `submit` for
 * one device never overlap. A recording is changed by one thread at a time, and only while idle. */
#ifndef HALYARD_BACKEND_H
#define HALYARD_BACKEND_H

/* NOLINTBEGIN(modernize-*, performance-enum-size): this header is C. */
#include <stdint.h>

#include "halyard/export.h"

#ifdef __cplusplus
extern "C" {
#endif

#define HALYARD_BACKEND_ABI_VERSION 1
#define HALYARD_NO_INDEX UINT32_MAX
#define HALYARD_MAX_QUEUES 8 /* Room for HALYARD_QUEUE_COUNT to grow. */

typedef struct HalyardInstance HalyardInstance;   /* A backend's connection to its driver. */
typedef struct HalyardDevice HalyardDevice;       /* An open device. */
typedef struct HalyardBuffer HalyardBuffer;       /* A buffer. */
typedef struct HalyardLayout HalyardLayout;       /* A pipeline layout. */
typedef struct HalyardModule HalyardModule;       /* A shader module. */
typedef struct HalyardKernel HalyardKernel;       /* A compute or render pipeline. */
typedef struct HalyardGroup HalyardGroup;         /* A bind group. */
typedef struct HalyardRecording HalyardRecording; /* A command buffer. */

typedef struct HalyardTexture HalyardTexture; /* A texture. See backend_graphics.h. */
typedef struct HalyardGraphics HalyardGraphics;
typedef struct HalyardGraphicsInfo HalyardGraphicsInfo;
typedef struct HalyardGraphicsPlan HalyardGraphicsPlan;
/* See backend_profiling.h. */
typedef struct HalyardProfiling HalyardProfiling;
typedef struct HalyardProfilingInfo HalyardProfilingInfo;
/* See backend_interop.h. */
typedef struct HalyardInterop HalyardInterop;
typedef struct HalyardHandover HalyardHandover;

/* A borrowed array of `count` items, `stride` bytes apart. */
typedef struct HalyardArray {
  const void* data;
  uint32_t count;
  uint32_t stride;
} HalyardArray;

typedef uint32_t HalyardStatus; /* The result of a call: HALYARD_OK or an error. */

/* The values of HalyardStatus. */
enum {
  HALYARD_OK,
  HALYARD_TIMEOUT,
  HALYARD_OUT_OF_MEMORY,
  HALYARD_DEVICE_LOST,
  HALYARD_UNAVAILABLE,
  HALYARD_UNSUPPORTED,
  HALYARD_DRIVER_FAILURE,
  HALYARD_INVALID_SHADER,
  HALYARD_LIMIT_EXCEEDED
};

/* A call that fails writes a NUL-terminated message here, and leaves no objects behind. */
typedef struct HalyardError {
  char message[512];
} HalyardError;

/* ---- Devices ---- */

/* One of BackendsDesc::options. */
typedef struct HalyardOption {
  const char* key; /* Without the "backend." prefix. */
  const char* value;
} HalyardOption;

enum { HALYARD_SEVERITY_WARNING, HALYARD_SEVERITY_ERROR }; /* The severity of a message. */

/* Parameters for `create_instance`. */
typedef struct HalyardInstanceDesc {
  uint32_t struct_size;
  uint32_t validate;
  HalyardArray options; /* HalyardOption */
  /* The callback and its context stay valid until the instance is destroyed. */
  void (*on_message)(void* context, uint32_t severity, const char* text);
  void* context;
  void* backend_context; /* HalyardBackend::context */
  const void* native;    /* If not null, an application's device, and the only one to list. */
} HalyardInstanceDesc;

/* The values of DeviceKind. */
enum {
  HALYARD_DEVICE_DISCRETE_GPU,
  HALYARD_DEVICE_INTEGRATED_GPU,
  HALYARD_DEVICE_VIRTUAL_GPU,
  HALYARD_DEVICE_OTHER,
  HALYARD_DEVICE_CPU
};
/* The values of Robustness. */
enum { HALYARD_ROBUSTNESS_NONE, HALYARD_ROBUSTNESS_BUFFER, HALYARD_ROBUSTNESS_RANGE };

/* Flags for the ways in which commands use memory. */
enum {
  HALYARD_USAGE_STORAGE = 1,
  HALYARD_USAGE_UNIFORM = 2,
  HALYARD_USAGE_INDIRECT = 4,
  HALYARD_USAGE_TRANSFER = 8,
  HALYARD_USAGE_SAMPLED = 16,
  HALYARD_USAGE_VERTEX = 32, /* Vertex and index buffers. */
  /* In a level, this covers every access that a render pass makes. A pass whose shaders write
   * memory also has HALYARD_USAGE_STORAGE. */
  HALYARD_USAGE_PASS = 64
};

/* In HalyardDeviceInfo::rebinds: `rebind` also takes its commands' push constants again. */
enum { HALYARD_REBINDS_PUSH = 0x10000 };

/* Flags for the parts of a plan that a device needs beyond commands, ranges and levels. */
enum {
  HALYARD_PLAN_SETS = 1,         /* Pipeline layouts and descriptor sets. */
  HALYARD_PLAN_DEPENDENCIES = 2, /* The dependencies of each command. */
  HALYARD_PLAN_THREADS = 4 /* With sets and no dependencies: parts, and threads to record them. */
};

/* The values of ScalarType. */
enum {
  HALYARD_SCALAR_BOOLEAN,
  HALYARD_SCALAR_INT8,
  HALYARD_SCALAR_UINT8,
  HALYARD_SCALAR_INT16,
  HALYARD_SCALAR_UINT16,
  HALYARD_SCALAR_INT32,
  HALYARD_SCALAR_UINT32,
  HALYARD_SCALAR_INT64,
  HALYARD_SCALAR_UINT64,
  HALYARD_SCALAR_FLOAT16,
  HALYARD_SCALAR_FLOAT32,
  HALYARD_SCALAR_FLOAT64
};

/* A cooperative matrix shape. See MatrixShape in device_info.hpp. */
typedef struct HalyardMatrixShape {
  uint32_t m;
  uint32_t n;
  uint32_t k;
  uint32_t a; /* These four are HALYARD_SCALAR_*. */
  uint32_t b;
  uint32_t c;
  uint32_t result;
  uint32_t saturates;
} HalyardMatrixShape;

/* Describes a device, with the field names of device_info.hpp. Alignments are powers of two. */
typedef struct HalyardDeviceInfo {
  const char* name;
  const char* vendor;
  const char* driver;
  uint32_t vendor_id;
  uint32_t device_id;
  uint32_t kind;       /* HALYARD_DEVICE_* */
  uint32_t robustness; /* HALYARD_ROBUSTNESS_*, if the device is opened with `robust` */
  uint32_t plan_parts; /* HALYARD_PLAN_* */
  uint32_t rebinds;    /* HALYARD_USAGE_*: the uses that `rebind` can redirect to other memory */
  uint32_t unified_memory;
  uint64_t memory_size;
  HalyardArray capabilities;   /* const char* */
  HalyardArray shader_formats; /* const char* */

  uint64_t max_buffer_size;
  uint64_t max_storage_range;
  uint64_t max_uniform_range;
  uint32_t storage_alignment;
  uint32_t uniform_alignment;
  uint32_t max_storage_bindings;
  uint32_t max_uniform_bindings;
  uint32_t max_push_size;
  uint32_t max_groups[3];
  uint32_t max_group_size[3];
  uint32_t max_group_invocations;
  uint32_t max_workgroup_memory;
  uint32_t min_subgroup_size;
  uint32_t max_subgroup_size;
  uint32_t max_subgroups_per_group;
  /* With HALYARD_PLAN_SETS. Dynamic descriptors also count towards the binding limits above. */
  uint32_t max_sets;
  uint32_t max_dynamic_storage_bindings;
  uint32_t max_dynamic_uniform_bindings;

  /* Must differ between devices with incompatible pipeline caches. Null if there is no cache. */
  const char* cache_key;
  const HalyardGraphicsInfo* graphics;   /* With "graphics". */
  const HalyardProfilingInfo* profiling; /* With "profiling". */
  /* HalyardMatrixShape, with "cooperative-matrix". If empty, every shape is accepted. */
  HalyardArray matrix_shapes;
  uint32_t default_subgroup_size; /* May be zero if the device has only one size. */
  /* Non-zero only if the driver can keep few descriptor sets alive. A plan switches to push
   * descriptors (HALYARD_PLACE_PUSHED) if it would need more sets than this, or more than
   * HALYARD_OFFSET_BINDS_PER_SET times as many binds with dynamic offsets, or if it is replanned
   * after HALYARD_LIMIT_EXCEEDED. It is then cut into parts of at most max_plan_sets dispatches
   * and draws, each of which starts with HALYARD_CHANGES_ALL. */
  uint32_t max_plan_sets;
  uint32_t max_pushed_descriptors; /* Per layout. */
  /* Whether a zero-sized range can be bound to a shader. If not, the runtime binds one byte. */
  uint32_t binds_empty_ranges;
} HalyardDeviceInfo;

enum { HALYARD_OFFSET_BINDS_PER_SET = 8 }; /* See HalyardDeviceInfo::max_plan_sets. */

/* Queue indices. The transfer queue is used only if the device was opened with "transfer-queue". */
enum { HALYARD_QUEUE_MAIN, HALYARD_QUEUE_TRANSFER, HALYARD_QUEUE_COUNT };

/* Parameters for `open_device`. */
typedef struct HalyardDeviceDesc {
  uint32_t struct_size;
  uint32_t index;
  HalyardArray capabilities; /* const char*: which of the device's capabilities to enable */
  uint32_t robust;
  uint32_t keep_cache; /* Whether `export_cache` will be called. */
  const void* cache;   /* Null, or exactly what `export_cache` gave under the same cache key. */
  uint64_t cache_size;
} HalyardDeviceDesc;

/* A memory heap. See MemoryHeap in device_info.hpp. */
typedef struct HalyardHeap {
  uint32_t struct_size;
  uint32_t device_local;
  uint64_t size;
  uint64_t budget;
  uint64_t usage;
  uint64_t buffer_bytes;
} HalyardHeap;

/* A host thread that runs a device's work. See WorkerStatistics in counters.hpp. */
typedef struct HalyardWorker {
  uint32_t struct_size;
  uint64_t busy_ns;
  uint64_t idle_ns;
  uint64_t groups;
  uint64_t steals;
  uint64_t wake_ups;
} HalyardWorker;

/* Counters that a backend increments as it calls the driver. See Counters in counters.hpp. */
typedef struct HalyardCounters {
  uint32_t struct_size;
  uint64_t dispatches;
  uint64_t copies;
  uint64_t fills;
  uint64_t barriers;
  uint64_t pipeline_binds;
  uint64_t set_binds;
  uint64_t push_updates;
  uint64_t descriptor_sets;
  uint64_t descriptor_writes;
  uint64_t allocations;
  uint64_t draws;
  uint64_t passes;
  uint64_t state_updates;
  uint64_t transitions;
} HalyardCounters;

/* ---- Objects ---- */

/* Object types, for `destroy`. */
enum {
  HALYARD_OBJECT_BUFFER,
  HALYARD_OBJECT_LAYOUT,
  HALYARD_OBJECT_MODULE,
  HALYARD_OBJECT_KERNEL,
  HALYARD_OBJECT_GROUP,
  HALYARD_OBJECT_RECORDING,
  HALYARD_OBJECT_TEXTURE,
  HALYARD_OBJECT_VIEW,
  HALYARD_OBJECT_SAMPLER,
  HALYARD_OBJECT_SURFACE,
  HALYARD_OBJECT_SWAPCHAIN
};

/* The values of Intent. */
enum { HALYARD_INTENT_DEVICE, HALYARD_INTENT_UPLOAD, HALYARD_INTENT_READ_BACK };

/* Parameters for `create_buffer`. The buffer is uninitialised, and any command may use it on
 * any queue. */
typedef struct HalyardBufferDesc {
  uint32_t struct_size;
  uint32_t intent; /* HALYARD_INTENT_* */
  const char* label;
  uint64_t size;
  const void* native; /* If not null, an application's buffer to wrap. */
  uint32_t
      staging; /* A hint for HALYARD_INTENT_UPLOAD: it is small, and the device reads it once. */
} HalyardBufferDesc;

/* The result of `create_buffer`. */
typedef struct HalyardBufferInfo {
  uint32_t struct_size;
  HalyardBuffer* buffer;
  void* mapped;     /* A persistent, coherent mapping. Optional for HALYARD_INTENT_DEVICE. */
  uint64_t address; /* With "buffer-address". */
  uint32_t heap;    /* The index that `query_heap` uses. */
} HalyardBufferInfo;

/* The values of BindingKind. */
enum {
  HALYARD_BINDING_STORAGE_BUFFER,
  HALYARD_BINDING_UNIFORM_BUFFER,
  HALYARD_BINDING_SAMPLED_TEXTURE,
  HALYARD_BINDING_SAMPLER,
  HALYARD_BINDING_COMBINED_TEXTURE,
  HALYARD_BINDING_STORAGE_TEXTURE
};

/* Flags for shader stages. */
enum {
  HALYARD_STAGE_COMPUTE = 1,
  HALYARD_STAGE_VERTEX = 2,
  HALYARD_STAGE_FRAGMENT = 4,
  HALYARD_STAGE_TASK = 8,
  HALYARD_STAGE_MESH = 16
};

enum { HALYARD_ACCESS_READ = 1, HALYARD_ACCESS_WRITE = 2 }; /* Flags for a binding's access. */

/* One of an entry point's bindings. */
typedef struct HalyardBinding {
  uint32_t kind;       /* HALYARD_BINDING_* */
  uint32_t access;     /* HALYARD_ACCESS_*; zero if the kernel never uses it */
  uint32_t array_size; /* Zero unless it is an array. Only a table is an array of buffers. */
} HalyardBinding;

/* Descriptor flags. At most one of them occurs in a set. The first two apply only to buffers. */
enum {
  HALYARD_PLACE_DYNAMIC = 1, /* Each bind adds a dynamic offset to the descriptor's offset. */
  HALYARD_PLACE_LATE = 2,    /* Update-after-bind: `rebind` may rewrite the descriptor. */
  /* A push descriptor: binding its set writes it into the recording. Every descriptor of such a
   * layout is pushed, whatever its kind, and is in set 0. No group is created for them. */
  HALYARD_PLACE_PUSHED = 4,
  /* With "bindless": a partly bound, update-after-bind array, which only `update_group` writes. */
  HALYARD_PLACE_TABLE = 8
};

/* One binding of a pipeline layout. */
typedef struct HalyardPlace {
  uint32_t set;
  uint32_t binding; /* HALYARD_NO_INDEX for a binding that its kernel never uses. */
  uint32_t kind;    /* HALYARD_BINDING_* */
  uint32_t flags;   /* HALYARD_PLACE_* */
  uint32_t array_size;
} HalyardPlace;

/* Parameters for `create_layout`. Only a device with HALYARD_PLAN_SETS has layouts and groups. */
typedef struct HalyardLayoutDesc {
  uint32_t struct_size;
  uint32_t push_size;
  HalyardArray places; /* HalyardPlace, sorted by set and then binding. A set may be empty. */
  uint32_t stages;     /* HALYARD_STAGE_*: the stages that see the bindings and push constants */
} HalyardLayoutDesc;

/* The value of a specialisation constant. */
typedef struct HalyardConstant {
  uint32_t id;
  uint32_t size;
  uint64_t bits;
} HalyardConstant;

/* Parameters for `create_module`: code in one of the device's formats, which kernels may share. */
typedef struct HalyardModuleDesc {
  uint32_t struct_size;
  const char* format;
  const void* code; /* 4-byte aligned. With HALYARD_PLAN_SETS, renumbered to match the layout. */
  uint64_t code_size;
  void* native; /* Instead of `code`: the user's object, valid only until its kernel is created. */
} HalyardModuleDesc;

/* Parameters for `create_kernel`. */
typedef struct HalyardKernelDesc {
  uint32_t struct_size;
  uint32_t subgroup_size; /* The required size, or zero for any. */
  const char* label;
  HalyardModule* module; /* The module and the layout outlive the kernel. */
  const char* symbol;
  HalyardArray bindings;  /* HalyardBinding: all of the entry point's, in its order */
  HalyardArray constants; /* HalyardConstant: likewise, defaults included */
  uint32_t push_size;     /* A multiple of 4. */
  uint32_t workgroup_memory;
  uint32_t group_size[3];
  uint32_t full_subgroups; /* Requires full subgroups. The workgroup size permits them. */
  /* With HALYARD_PLAN_SETS. */
  HalyardLayout* layout;
  HalyardArray places;      /* HalyardPlace, one for each binding */
  uint32_t keep_statistics; /* Set if the kernel is created only for `list_statistics`. */
} HalyardKernelDesc;

/* The memory behind one of a plan's resources. Both pointers are null if nothing refers to it. */
typedef struct HalyardResource {
  HalyardBuffer* buffer;
  uint64_t offset;
  HalyardTexture* texture; /* Instead of a buffer. */
} HalyardResource;

/* A byte range of a resource. For a texture or sampler binding, `offset` and `size` instead select
 * items of the plan's or group's `images`, and `resource` may be any resource. */
typedef struct HalyardRange {
  uint32_t resource; /* HALYARD_NO_INDEX for a binding that its kernel never uses. */
  uint64_t offset;   /* Added to the resource's offset. */
  uint64_t size;
} HalyardRange;

/* The range to write to one binding of a descriptor set. */
typedef struct HalyardDescriptor {
  uint32_t binding;
  HalyardRange range;
} HalyardDescriptor;

/* Parameters for `create_group`: a descriptor set that is written before the recordings that bind
 * it. Bindings without a descriptor are padding. */
typedef struct HalyardGroupDesc {
  uint32_t struct_size;
  uint32_t set;
  HalyardLayout* layout;
  HalyardArray descriptors; /* HalyardDescriptor */
  HalyardArray resources;   /* HalyardResource */
  HalyardArray images;      /* HalyardImage */
} HalyardGroupDesc;

/* One element of a table. It is emptied by a buffer range of no bytes, or an image with no view. */
typedef struct HalyardElement {
  uint32_t binding;
  uint32_t index;
  HalyardRange range;
} HalyardElement;

/* Parameters for `update_group`. No unfinished work uses the group, and the recordings that bind it
 * stay valid. */
typedef struct HalyardGroupUpdateDesc {
  uint32_t struct_size;
  HalyardGroup* group;
  HalyardArray elements;  /* HalyardElement */
  HalyardArray resources; /* HalyardResource */
  HalyardArray images;    /* HalyardImage */
} HalyardGroupUpdateDesc;

/* ---- Plans ---- */

/* The kinds of command. */
enum {
  HALYARD_COMMAND_DISPATCH,          /* Ranges: the bindings, in the entry point's order. */
  HALYARD_COMMAND_DISPATCH_INDIRECT, /* Ranges: the bindings, then the three counts. */
  HALYARD_COMMAND_COPY,              /* Ranges: from and to, at any offset and size. */
  HALYARD_COMMAND_FILL,              /* Ranges: one, at any offset and size. */
  /* Only with HALYARD_PLAN_DEPENDENCIES. A no-op that waits for many commands, so that many others
   * can depend on it alone. It has no kernel or ranges, and is in the level of its first
   * dependant. */
  HALYARD_COMMAND_JOIN,
  HALYARD_COMMAND_FIRST_OF_GRAPHICS /* Graphics and future commands are numbered from here. */
};

/* A run of `count` items in one of the plan's arrays, starting at index `first`. */
typedef struct HalyardSpan {
  uint32_t first;
  uint32_t count;
} HalyardSpan;

/* One command of a plan. */
typedef struct HalyardCommand {
  uint32_t kind; /* HALYARD_COMMAND_* */
  uint32_t kernel;
  uint32_t groups[3];
  uint32_t fill_value; /* The low byte goes to the first byte of the range. */
  HalyardSpan ranges;
  HalyardSpan push; /* Bytes, a multiple of 4. */
  /* With HALYARD_PLAN_SETS, and in every draw: the state that this command changes. */
  uint32_t changes;  /* HALYARD_CHANGES_* */
  HalyardSpan binds; /* With HALYARD_PLAN_SETS: binds to make first, in the kernel's layout. */
  /* With HALYARD_PLAN_DEPENDENCIES: earlier commands that must finish before it starts. */
  HalyardSpan dependencies;
  uint32_t detail;   /* For graphics: an index into the array that `kind` specifies. */
  uint32_t label;    /* For debuggers: the offset of a NUL-terminated string in `text`. */
  uint32_t scope;    /* The innermost enclosing scope, or HALYARD_NO_INDEX. */
  uint32_t measures; /* HALYARD_MEASURE_* */
} HalyardCommand;

/* A debug label for a set of commands, which need not be adjacent in the plan. */
typedef struct HalyardScope {
  uint32_t label;
  uint32_t parent; /* An earlier scope, or HALYARD_NO_INDEX. */
} HalyardScope;

/* Flags for HalyardCommand::changes. */
enum {
  HALYARD_CHANGES_KERNEL = 1,
  HALYARD_CHANGES_PUSH = 2,
  /* The command relies on no state from earlier commands, so a new command buffer may start with
   * it, even inside a pass. */
  HALYARD_CHANGES_ALL = 256
};

/* Commands that may run concurrently. Each level after the first starts with one barrier, from all
 * earlier accesses with a usage in `after` to all later accesses with a usage in `before`. */
typedef struct HalyardLevel {
  HalyardSpan commands;
  uint32_t after; /* HALYARD_USAGE_* */
  uint32_t before;
  HalyardSpan transitions; /* Layout transitions, in the barrier. The first level may have some. */
} HalyardLevel;

/* Consecutive commands that can be recorded without the others. A part starts within an occlusion
 * query only if the query alone is longer than HalyardDeviceInfo::max_plan_sets. */
typedef struct HalyardPart {
  HalyardSpan commands;
  HalyardSpan levels; /* Those that it has commands of. */
  uint32_t pass;      /* The command that began the pass that it starts in, or HALYARD_NO_INDEX. */
} HalyardPart;

/* The runtime's threads, which `record` may use. */
typedef struct HalyardThreads {
  uint32_t struct_size;
  void* context;
  /* Calls `task` for each index below `count`, on this thread and others, and waits for all. */
  void (*run)(void* context, uint32_t count, void (*task)(void* argument, uint32_t index),
              void* argument);
} HalyardThreads;

/* A descriptor set: either a group, or descriptors that the recording must write. */
typedef struct HalyardSet {
  uint32_t layout;
  uint32_t set;
  uint32_t group; /* Or HALYARD_NO_INDEX. */
  HalyardSpan descriptors;
} HalyardSet;

/* Consecutively numbered descriptor sets, bound by one call. */
typedef struct HalyardBind {
  HalyardSpan sets;    /* In `bound_sets`, lowest set number first. */
  HalyardSpan offsets; /* One per dynamic descriptor of those sets, in order, including padding. */
} HalyardBind;

/* Everything that one submission does. Commands refer to objects by index into these arrays. */
typedef struct HalyardPlan {
  uint32_t struct_size;
  uint32_t replayed;         /* Whether it may be submitted many times, even while it is running. */
  HalyardArray commands;     /* HalyardCommand, level by level */
  HalyardArray levels;       /* HalyardLevel */
  HalyardArray ranges;       /* HalyardRange */
  HalyardArray push;         /* bytes */
  HalyardArray dependencies; /* uint32_t, into `commands` */
  HalyardArray binds;        /* HalyardBind */
  HalyardArray bound_sets;   /* uint32_t, into `sets` */
  HalyardArray offsets;      /* uint32_t */
  HalyardArray sets;         /* HalyardSet */
  HalyardArray descriptors;  /* HalyardDescriptor */

  HalyardArray resources; /* HalyardResource */
  HalyardArray kernels;   /* HalyardKernel* */
  HalyardArray layouts;   /* HalyardLayout*, null without HALYARD_PLAN_SETS */
  HalyardArray groups;    /* HalyardGroup* */

  const HalyardGraphicsPlan* graphics; /* Null if the plan uses no texture or sampler. */
  HalyardArray text;   /* char. If it is empty, commands have no labels and no scopes. */
  HalyardArray scopes; /* HalyardScope */
  uint32_t timed;      /* Whether any command has `measures`. */
  const HalyardHandover* handover; /* Null in any plan with commands. */
  HalyardArray parts;              /* HalyardPart, in order. Empty if the plan is not cut. */
  const HalyardThreads* threads;   /* With HALYARD_PLAN_THREADS. It may be null. */
} HalyardPlan;

/* Parameters for `rebind`: the recording's plan, with some resources replaced. Those resources have
 * only the usages in HalyardDeviceInfo::rebinds. Any descriptor that refers to one has
 * HALYARD_PLACE_LATE, and is not in a group. With HALYARD_REBINDS_PUSH, the bytes of the listed
 * commands' push constants may differ too. */
typedef struct HalyardRebindDesc {
  uint32_t struct_size;
  const HalyardPlan* plan;
  /* Ascending uint32_t indices of the commands and sets that may use a replaced resource. */
  HalyardArray commands;
  HalyardArray sets;
} HalyardRebindDesc;

/* A value on a queue's timeline, which starts at zero and advances by one per submission. */
typedef struct HalyardPoint {
  uint32_t queue;
  uint64_t value;
} HalyardPoint;

/* Parameters for `submit`. A submission sees the writes of earlier submissions to its queue, of
 * those in `waits`, and of any that the host has seen finish. Once it signals, the host sees its
 * writes. */
typedef struct HalyardSubmitDesc {
  uint32_t struct_size;
  HalyardPoint signal;
  HalyardArray recordings; /* HalyardRecording*, to run one after another */
  HalyardArray waits;      /* HalyardPoint, already submitted */
} HalyardSubmitDesc;

/* ---- The backend ---- */

/* A backend's function table. */
typedef struct HalyardBackend {
  /* These three are the same in every version of the ABI. */
  uint32_t struct_size;
  uint32_t abi_version; /* HALYARD_BACKEND_ABI_VERSION */
  const char* name;

  /* Fails with HALYARD_UNAVAILABLE and a reason if there is no driver or no usable device. */
  HalyardStatus (*create_instance)(const HalyardInstanceDesc*, HalyardInstance**, HalyardError*);
  void (*destroy_instance)(HalyardInstance*);
  /* Returns an array of HalyardDeviceInfo, valid for the instance's lifetime. */
  HalyardArray (*list_devices)(HalyardInstance*);
  HalyardStatus (*open_device)(HalyardInstance*, const HalyardDeviceDesc*, HalyardDevice**,
                               HalyardError*);
  /* Waits for any work that is still running. */
  void (*close_device)(HalyardDevice*);
  /* Describes one heap, or returns zero if `index` is out of range. */
  uint32_t (*query_heap)(HalyardDevice*, uint32_t index, HalyardHeap*);

  HalyardStatus (*create_buffer)(HalyardDevice*, const HalyardBufferDesc*, HalyardBufferInfo*,
                                 HalyardError*);
  HalyardStatus (*create_module)(HalyardDevice*, const HalyardModuleDesc*, HalyardModule**,
                                 HalyardError*);
  HalyardStatus (*create_kernel)(HalyardDevice*, const HalyardKernelDesc*, HalyardKernel**,
                                 HalyardError*);
  HalyardStatus (*create_recording)(HalyardDevice*, uint32_t queue, HalyardRecording**,
                                    HalyardError*);
  void (*destroy)(HalyardDevice*, uint32_t object_type, void* object);

  /* Replaces the recording's contents, reusing its memory. A failed call may be retried. */
  HalyardStatus (*record)(HalyardDevice*, HalyardRecording*, const HalyardPlan*, HalyardCounters*,
                          HalyardError*);
  /* On failure, the timeline does not advance and nothing is left running. If some commands had
   * already run, the message says so. */
  HalyardStatus (*submit)(HalyardDevice*, const HalyardSubmitDesc*, HalyardError*);
  /* Gets the value that a queue's timeline has reached. Never blocks. */
  HalyardStatus (*poll)(HalyardDevice*, uint32_t queue, uint64_t* value, HalyardError*);
  /* Waits for a timeline value; UINT64_MAX means no timeout. Device loss ends every wait. */
  HalyardStatus (*wait)(HalyardDevice*, HalyardPoint, uint64_t timeout_ns, HalyardError*);

  /* The remaining fields may be null, or past `struct_size`. */
  /* These two are required with HALYARD_PLAN_SETS. */
  HalyardStatus (*create_layout)(HalyardDevice*, const HalyardLayoutDesc*, HalyardLayout**,
                                 HalyardError*);
  HalyardStatus (*create_group)(HalyardDevice*, const HalyardGroupDesc*, HalyardGroup**,
                                HalyardCounters*, HalyardError*);
  /* Required if a device sets `rebinds`. A cheaper equivalent of `record` for a replayed recording.
   * If it fails, the runtime calls `record` before using the recording again. */
  HalyardStatus (*rebind)(HalyardDevice*, HalyardRecording*, const HalyardRebindDesc*,
                          HalyardCounters*, HalyardError*);
  /* Describes one worker thread, or returns zero if `index` is out of range. */
  uint32_t (*query_worker)(HalyardDevice*, uint32_t index, HalyardWorker*);
  /* Calls `receive` once with the pipeline cache, including the data it was opened with. */
  HalyardStatus (*export_cache)(HalyardDevice*,
                                void (*receive)(void* context, const void* data, uint64_t size),
                                void* context, HalyardError*);
  /* Returns the native object with that name, or null. */
  void* (*native)(HalyardDevice*, const char* name);
  /* Passed to `create_instance`, so that a backend inside a program needs no global state. */
  void* context;
  const HalyardGraphics* graphics;   /* Required if a device has "graphics". */
  const HalyardProfiling* profiling; /* Required if a device has "profiling". */
  const HalyardInterop* interop;
  /* Required if a device has "bindless", which also needs HALYARD_PLAN_SETS. */
  HalyardStatus (*update_group)(HalyardDevice*, const HalyardGroupUpdateDesc*, HalyardCounters*,
                                HalyardError*);
} HalyardBackend;

/* The only function that a plugin exports. It receives the runtime's ABI version, and returns its
 * table for that version, or else the table it has. The table must stay valid until the process
 * exits, because plugins are never unloaded. */
HALYARD_EXPORT const HalyardBackend* halyard_backend(uint32_t abi_version);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size) */

#endif
