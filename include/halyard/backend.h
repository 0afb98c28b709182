/* The C ABI between Halyard's runtime and a backend. Built-in backends use it too, and
 * docs/backends.md walks through writing one.
 *
 * A backend states what its devices can do as data, and then translates finished plans. It holds
 * no policy and checks no arguments: the runtime has validated everything against that data.
 * One that only computes can ignore all that leads to backend_graphics.h.
 *
 * Growth. A struct passed by pointer starts with its size and an array carries its stride, so both
 * can grow: past their old size, never into its padding. What lies past the size that the caller
 * gives counts as zero, and is not written. HalyardError never grows, nor does a struct that is
 * passed by value or held in another. Constants keep their values. A backend is given a new one
 * only if its device declares something that calls for it.
 *
 * Ownership. What a call is given is borrowed until it returns. No exception may leave one. The
 * runtime destroys an object only when the device has finished all work that uses it, and every
 * object before its device. A recording or group may outlive the buffers and kernels it names; it
 * is then never submitted.
 *
 * Threads. Calls come from any thread, at the same time. The exceptions: `submit` is never called
 * twice at once for one device, and a recording is changed by one thread, and only while idle.
 */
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

typedef struct HalyardInstance HalyardInstance;
typedef struct HalyardDevice HalyardDevice;
typedef struct HalyardBuffer HalyardBuffer;
typedef struct HalyardLayout HalyardLayout;
typedef struct HalyardModule HalyardModule;
typedef struct HalyardKernel HalyardKernel;
typedef struct HalyardGroup HalyardGroup;
typedef struct HalyardRecording HalyardRecording;

/* See backend_graphics.h. */
typedef struct HalyardTexture HalyardTexture;
typedef struct HalyardGraphics HalyardGraphics;
typedef struct HalyardGraphicsInfo HalyardGraphicsInfo;
typedef struct HalyardGraphicsPlan HalyardGraphicsPlan;
/* See backend_profiling.h. */
typedef struct HalyardProfiling HalyardProfiling;
typedef struct HalyardProfilingInfo HalyardProfilingInfo;
/* See backend_interop.h. */
typedef struct HalyardInterop HalyardInterop;
typedef struct HalyardHandover HalyardHandover;

/* `count` items, `stride` bytes apart. */
typedef struct HalyardArray {
  const void* data;
  uint32_t count;
  uint32_t stride;
} HalyardArray;

typedef uint32_t HalyardStatus;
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

/* A call that fails writes the cause here, NUL-terminated, and leaves nothing behind. */
typedef struct HalyardError {
  char message[512];
} HalyardError;

/* ---- Devices ---- */

typedef struct HalyardOption {
  const char* key; /* Without the backend's name. */
  const char* value;
} HalyardOption;

enum { HALYARD_SEVERITY_WARNING, HALYARD_SEVERITY_ERROR };

typedef struct HalyardInstanceDesc {
  uint32_t struct_size;
  uint32_t validate;
  HalyardArray options; /* HalyardOption */
  /* Both stay valid until the instance is destroyed. */
  void (*on_message)(void* context, uint32_t severity, const char* text);
  void* context;
  void* backend_context; /* HalyardBackend::context */
  const void* native;    /* If not null, an application's device, which is then the only one. */
} HalyardInstanceDesc;

enum {
  HALYARD_DEVICE_DISCRETE_GPU,
  HALYARD_DEVICE_INTEGRATED_GPU,
  HALYARD_DEVICE_VIRTUAL_GPU,
  HALYARD_DEVICE_OTHER,
  HALYARD_DEVICE_CPU
};
enum { HALYARD_ROBUSTNESS_NONE, HALYARD_ROBUSTNESS_BUFFER, HALYARD_ROBUSTNESS_RANGE };

/* Ways in which commands use memory. */
enum {
  HALYARD_USAGE_STORAGE = 1,
  HALYARD_USAGE_UNIFORM = 2,
  HALYARD_USAGE_INDIRECT = 4,
  HALYARD_USAGE_TRANSFER = 8,
  HALYARD_USAGE_SAMPLED = 16,
  HALYARD_USAGE_VERTEX = 32, /* Indices too. */
  /* In a level it stands for all that a render pass does; one whose shaders write has
   * HALYARD_USAGE_STORAGE as well. */
  HALYARD_USAGE_PASS = 64
};

/* The parts of a plan that a device wants beyond commands, ranges and levels. */
enum {
  HALYARD_PLAN_SETS = 1,        /* It binds through layouts and sets. */
  HALYARD_PLAN_DEPENDENCIES = 2 /* It orders commands by their dependencies. */
};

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

/* See MatrixShape in device_info.hpp. */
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

/* Fields mean what their namesakes in device_info.hpp do. Alignments are powers of two. */
typedef struct HalyardDeviceInfo {
  const char* name;
  const char* vendor;
  const char* driver;
  uint32_t vendor_id;
  uint32_t device_id;
  uint32_t kind;       /* HALYARD_DEVICE_* */
  uint32_t robustness; /* HALYARD_ROBUSTNESS_*, when asked for */
  uint32_t plan_parts; /* HALYARD_PLAN_* */
  uint32_t rebinds;    /* HALYARD_USAGE_*: the uses that `rebind` can point at other memory */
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
  /* With HALYARD_PLAN_SETS. Dynamic places count towards the numbers of bindings too. */
  uint32_t max_sets;
  uint32_t max_dynamic_storage_bindings;
  uint32_t max_dynamic_uniform_bindings;

  /* Differs wherever exported caches are not interchangeable. Null if there is no cache. */
  const char* cache_key;
  const HalyardGraphicsInfo* graphics;   /* With "graphics". */
  const HalyardProfilingInfo* profiling; /* With "profiling". */
  /* HalyardMatrixShape, with "cooperative-matrix". If there are none, any shape is let through. */
  HalyardArray matrix_shapes;
  uint32_t default_subgroup_size; /* May be zero if the device has only one size. */
  /* For a driver that can keep few sets alive; zero otherwise. A plan that would take more sets
   * than this, or HALYARD_OFFSET_BINDS_PER_SET times as many binds with offsets, has
   * HALYARD_PLACE_PUSHED layouts instead, and HALYARD_CHANGES_ALL on every max_plan_sets-th
   * dispatch or draw. So has one that is planned again after HALYARD_LIMIT_EXCEEDED. */
  uint32_t max_plan_sets;
  uint32_t max_pushed_descriptors; /* In one layout. */
  /* Whether a shader's binding may be a range of zero bytes. If not, it gets one byte. */
  uint32_t binds_empty_ranges;
} HalyardDeviceInfo;

enum { HALYARD_OFFSET_BINDS_PER_SET = 8 };

/* The transfer queue is used only if the device was opened with "transfer-queue". */
enum { HALYARD_QUEUE_MAIN, HALYARD_QUEUE_TRANSFER, HALYARD_QUEUE_COUNT };

typedef struct HalyardDeviceDesc {
  uint32_t struct_size;
  uint32_t index;
  HalyardArray capabilities; /* const char*: those of its own to turn on */
  uint32_t robust;
  uint32_t keep_cache; /* Whether `export_cache` will be called. */
  const void* cache;   /* Exactly what it once gave under the same key, or null. */
  uint64_t cache_size;
} HalyardDeviceDesc;

typedef struct HalyardHeap {
  uint32_t struct_size;
  uint32_t device_local;
  uint64_t size;
  uint64_t budget;
  uint64_t usage;
  uint64_t buffer_bytes;
} HalyardHeap;

/* One of the host's threads that runs a device's work. See WorkerStatistics. */
typedef struct HalyardWorker {
  uint32_t struct_size;
  uint64_t busy_ns;
  uint64_t idle_ns;
  uint64_t groups;
  uint64_t steals;
  uint64_t wake_ups;
} HalyardWorker;

/* A backend adds to these where it makes the calls. See counters.hpp. */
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

enum { HALYARD_INTENT_DEVICE, HALYARD_INTENT_UPLOAD, HALYARD_INTENT_READ_BACK };

/* A buffer serves in any command on any queue. Its contents start undefined. */
typedef struct HalyardBufferDesc {
  uint32_t struct_size;
  uint32_t intent; /* HALYARD_INTENT_* */
  const char* label;
  uint64_t size;
  const void* native; /* If not null, an application's buffer to stand for. */
} HalyardBufferDesc;

typedef struct HalyardBufferInfo {
  uint32_t struct_size;
  HalyardBuffer* buffer;
  void* mapped;     /* Coherent, for the buffer's life. Required unless the intent is the device. */
  uint64_t address; /* With "buffer-address". */
  uint32_t heap;    /* As `query_heap` counts them. */
} HalyardBufferInfo;

enum {
  HALYARD_BINDING_STORAGE_BUFFER,
  HALYARD_BINDING_UNIFORM_BUFFER,
  HALYARD_BINDING_SAMPLED_TEXTURE,
  HALYARD_BINDING_SAMPLER,
  HALYARD_BINDING_COMBINED_TEXTURE,
  HALYARD_BINDING_STORAGE_TEXTURE
};

enum {
  HALYARD_STAGE_COMPUTE = 1,
  HALYARD_STAGE_VERTEX = 2,
  HALYARD_STAGE_FRAGMENT = 4,
  HALYARD_STAGE_TASK = 8,
  HALYARD_STAGE_MESH = 16
};

enum { HALYARD_ACCESS_READ = 1, HALYARD_ACCESS_WRITE = 2 };

/* One of an entry point's bindings. */
typedef struct HalyardBinding {
  uint32_t kind;       /* HALYARD_BINDING_* */
  uint32_t access;     /* HALYARD_ACCESS_*; zero if the kernel never uses it */
  uint32_t array_size; /* Zero unless it is an array of textures or samplers. */
} HalyardBinding;

/* No set has places of two of these sorts. Only buffers are of the first two. */
enum {
  HALYARD_PLACE_DYNAMIC = 1, /* Each bind adds an offset to its descriptor's. */
  HALYARD_PLACE_LATE = 2,    /* `rebind` may rewrite its descriptor. */
  /* Binding its set writes the descriptors into the recording. All places of its layout are so, of
   * any kind, and are in set 0. No group is made for them. */
  HALYARD_PLACE_PUSHED = 4
};

/* A place in a layout. */
typedef struct HalyardPlace {
  uint32_t set;
  uint32_t binding; /* HALYARD_NO_INDEX for a binding that its kernel never uses. */
  uint32_t kind;    /* HALYARD_BINDING_* */
  uint32_t flags;   /* HALYARD_PLACE_* */
  uint32_t array_size;
} HalyardPlace;

/* Layouts and groups are made only for a device with HALYARD_PLAN_SETS. */
typedef struct HalyardLayoutDesc {
  uint32_t struct_size;
  uint32_t push_size;
  HalyardArray places; /* HalyardPlace, by set and then by binding. A set may have none. */
  uint32_t stages;     /* HALYARD_STAGE_*: those that see its places and push constants */
} HalyardLayoutDesc;

typedef struct HalyardConstant {
  uint32_t id;
  uint32_t size;
  uint64_t bits;
} HalyardConstant;

/* Code in one of the device's formats, which any number of kernels may then share. */
typedef struct HalyardModuleDesc {
  uint32_t struct_size;
  const char* format;
  const void* code; /* Aligned to 4. With HALYARD_PLAN_SETS, renumbered to its kernels' places. */
  uint64_t code_size;
  void* native; /* In place of code: the user's object, valid only until its kernel is made. */
} HalyardModuleDesc;

typedef struct HalyardKernelDesc {
  uint32_t struct_size;
  uint32_t subgroup_size; /* Required, or zero. */
  const char* label;
  HalyardModule* module; /* Outlives the kernel, as the layout does. */
  const char* symbol;
  HalyardArray bindings;  /* HalyardBinding: all of the entry point's, in its order */
  HalyardArray constants; /* HalyardConstant: likewise, defaults included */
  uint32_t push_size;     /* A multiple of 4. */
  uint32_t workgroup_memory;
  uint32_t group_size[3];
  uint32_t full_subgroups; /* No subgroup may have idle lanes. The group size allows that. */
  /* With HALYARD_PLAN_SETS. */
  HalyardLayout* layout;
  HalyardArray places;      /* HalyardPlace, one for each binding */
  uint32_t keep_statistics; /* It is made only for `list_statistics`. */
} HalyardKernelDesc;

/* Where one of a plan's resources is, this time. Both are null if nothing names it. */
typedef struct HalyardResource {
  HalyardBuffer* buffer;
  uint64_t offset;
  HalyardTexture* texture; /* In place of a buffer. */
} HalyardResource;

/* Bytes of a resource. For a binding of textures or samplers, `offset` and `size` count items of
 * the plan's or group's `images` instead, and which resource it names does not matter. */
typedef struct HalyardRange {
  uint32_t resource; /* HALYARD_NO_INDEX for a binding that its kernel never uses. */
  uint64_t offset;   /* Added to the resource's. */
  uint64_t size;
} HalyardRange;

typedef struct HalyardDescriptor {
  uint32_t binding;
  HalyardRange range;
} HalyardDescriptor;

/* A set written ahead of the recordings that bind it. Places left out are padding. */
typedef struct HalyardGroupDesc {
  uint32_t struct_size;
  uint32_t set;
  HalyardLayout* layout;
  HalyardArray descriptors; /* HalyardDescriptor */
  HalyardArray resources;   /* HalyardResource */
  HalyardArray images;      /* HalyardImage */
} HalyardGroupDesc;

/* ---- Plans ---- */

enum {
  HALYARD_COMMAND_DISPATCH,          /* Ranges: the bindings, in the entry point's order. */
  HALYARD_COMMAND_DISPATCH_INDIRECT, /* Ranges: the bindings, then the three counts. */
  HALYARD_COMMAND_COPY,              /* Ranges: from and to, at any offset and size. */
  HALYARD_COMMAND_FILL,              /* Ranges: one, at any offset and size. */
  /* Only with HALYARD_PLAN_DEPENDENCIES. It does nothing, and stands between many commands and
   * many that wait for all of them. It has no kernel and no ranges, and is in the level of the
   * first that waits for it. */
  HALYARD_COMMAND_JOIN,
  HALYARD_COMMAND_FIRST_OF_GRAPHICS /* backend_graphics.h and all later kinds go on from here. */
};

/* Items `first` to `first + count` of one of the plan's arrays. */
typedef struct HalyardSpan {
  uint32_t first;
  uint32_t count;
} HalyardSpan;

typedef struct HalyardCommand {
  uint32_t kind; /* HALYARD_COMMAND_* */
  uint32_t kernel;
  uint32_t groups[3];
  uint32_t fill_value; /* Its low byte goes to the range's first. */
  HalyardSpan ranges;
  HalyardSpan push; /* Bytes, a multiple of 4. */
  /* With HALYARD_PLAN_SETS, and in every draw: what differs from the commands before it. */
  uint32_t changes;  /* HALYARD_CHANGES_* */
  HalyardSpan binds; /* With HALYARD_PLAN_SETS. Made before it, in its kernel's layout. */
  /* With HALYARD_PLAN_DEPENDENCIES: earlier commands that must finish before it starts. */
  HalyardSpan dependencies;
  uint32_t detail;   /* For graphics: its item in the array that its kind names. */
  uint32_t label;    /* For debuggers: where a NUL-terminated string starts in `text`. */
  uint32_t scope;    /* The innermost that it is in, or HALYARD_NO_INDEX. */
  uint32_t measures; /* HALYARD_MEASURE_* */
} HalyardCommand;

/* A name for some commands, which need not be next to each other in the plan. */
typedef struct HalyardScope {
  uint32_t label;
  uint32_t parent; /* An earlier scope, or HALYARD_NO_INDEX. */
} HalyardScope;

enum {
  HALYARD_CHANGES_KERNEL = 1,
  HALYARD_CHANGES_PUSH = 2,
  /* It relies on nothing that earlier commands have bound or set, so a new command buffer may start
   * with it, even inside a pass. */
  HALYARD_CHANGES_ALL = 256
};

/* Commands that may all run at once. Each level after the first starts with one barrier, which
 * orders all earlier uses of the kinds in `after` before all later ones of the kinds in `before`.
 */
typedef struct HalyardLevel {
  HalyardSpan commands;
  uint32_t after; /* HALYARD_USAGE_* */
  uint32_t before;
  HalyardSpan transitions; /* Of textures, made with the barrier. The first level may have some. */
} HalyardLevel;

/* Either a group, or descriptors for the recording to write. */
typedef struct HalyardSet {
  uint32_t layout;
  uint32_t set;
  uint32_t group; /* Or HALYARD_NO_INDEX. */
  HalyardSpan descriptors;
} HalyardSet;

/* Sets with neighbouring numbers, bound by one call. */
typedef struct HalyardBind {
  HalyardSpan sets;    /* Of `bound_sets`, the lowest number first. */
  HalyardSpan offsets; /* One for each dynamic place in them, padding included, in order. */
} HalyardBind;

/* Everything that one submission does. Numbers that name things are indices into these arrays. */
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

  const HalyardGraphicsPlan* graphics; /* Null if it has no texture or sampler. */
  HalyardArray text;   /* char. If it is empty, commands have no labels and no scopes. */
  HalyardArray scopes; /* HalyardScope */
  uint32_t timed;      /* Whether any command has `measures`. */
  const HalyardHandover* handover; /* Null in any plan with commands. */
} HalyardPlan;

/* The plan that a recording holds, with some of its resources elsewhere. Those are used only as
 * HalyardDeviceInfo::rebinds allows, and named only by late places of sets that are not groups. */
typedef struct HalyardRebindDesc {
  uint32_t struct_size;
  const HalyardPlan* plan;
  /* What names a resource that may have moved: uint32_t, ascending, into the plan's arrays. */
  HalyardArray commands;
  HalyardArray sets;
} HalyardRebindDesc;

/* A point on a queue's timeline. Each submission to a queue advances it by one, from zero. */
typedef struct HalyardPoint {
  uint32_t queue;
  uint64_t value;
} HalyardPoint;

/* A submission sees what earlier ones on its queue wrote, what those in `waits` wrote, and what
 * any that the host has seen finish wrote. When it signals, the host sees what it wrote. */
typedef struct HalyardSubmitDesc {
  uint32_t struct_size;
  HalyardPoint signal;
  HalyardArray recordings; /* HalyardRecording*, to run one after another */
  HalyardArray waits;      /* HalyardPoint, already submitted */
} HalyardSubmitDesc;

/* ---- The backend ---- */

typedef struct HalyardBackend {
  /* These three are the same in every version of the ABI. */
  uint32_t struct_size;
  uint32_t abi_version; /* HALYARD_BACKEND_ABI_VERSION */
  const char* name;

  /* Fails with HALYARD_UNAVAILABLE and the reason if there is no driver or no usable device. */
  HalyardStatus (*create_instance)(const HalyardInstanceDesc*, HalyardInstance**, HalyardError*);
  void (*destroy_instance)(HalyardInstance*);
  /* HalyardDeviceInfo, valid for the instance's life. */
  HalyardArray (*list_devices)(HalyardInstance*);
  HalyardStatus (*open_device)(HalyardInstance*, const HalyardDeviceDesc*, HalyardDevice**,
                               HalyardError*);
  /* Waits for whatever is still running. */
  void (*close_device)(HalyardDevice*);
  /* Describes one heap, or returns zero if there are not that many. */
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

  /* Replaces the recording's contents, reusing its memory. If this fails, it may be tried again. */
  HalyardStatus (*record)(HalyardDevice*, HalyardRecording*, const HalyardPlan*, HalyardCounters*,
                          HalyardError*);
  /* If this fails, the timeline does not advance and nothing is left running. Where some commands
   * had already run, the message says so. */
  HalyardStatus (*submit)(HalyardDevice*, const HalyardSubmitDesc*, HalyardError*);
  /* The value that a queue's timeline has reached. Never blocks. */
  HalyardStatus (*poll)(HalyardDevice*, uint32_t queue, uint64_t* value, HalyardError*);
  /* UINT64_MAX waits for ever. A lost device ends every wait. */
  HalyardStatus (*wait)(HalyardDevice*, HalyardPoint, uint64_t timeout_ns, HalyardError*);

  /* The rest may be null, or past `struct_size`. */
  /* Both are required with HALYARD_PLAN_SETS. */
  HalyardStatus (*create_layout)(HalyardDevice*, const HalyardLayoutDesc*, HalyardLayout**,
                                 HalyardError*);
  HalyardStatus (*create_group)(HalyardDevice*, const HalyardGroupDesc*, HalyardGroup**,
                                HalyardCounters*, HalyardError*);
  /* Required if a device `rebinds` anything. Has the effect of `record` on a replayed recording, at
   * less cost. If it fails, the recording is recorded again before it is used. */
  HalyardStatus (*rebind)(HalyardDevice*, HalyardRecording*, const HalyardRebindDesc*,
                          HalyardCounters*, HalyardError*);
  /* Describes one worker, or returns zero if there are not that many. */
  uint32_t (*query_worker)(HalyardDevice*, uint32_t index, HalyardWorker*);
  /* Calls `receive` once, with the pipelines compiled so far and those it was opened with. */
  HalyardStatus (*export_cache)(HalyardDevice*,
                                void (*receive)(void* context, const void* data, uint64_t size),
                                void* context, HalyardError*);
  /* The object of that name, or null. */
  void* (*native)(HalyardDevice*, const char* name);
  /* Passed to `create_instance`, so that a backend inside a program needs no global state. */
  void* context;
  const HalyardGraphics* graphics;   /* Required if a device has "graphics". */
  const HalyardProfiling* profiling; /* Likewise, for "profiling". */
  const HalyardInterop* interop;
} HalyardBackend;

/* All that a plugin exports. It is told the runtime's version of the ABI, and returns its table for
 * that version, or else the one it has. The table lasts for good: a plugin is never unloaded. */
HALYARD_EXPORT const HalyardBackend* halyard_backend(uint32_t abi_version);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size) */

#endif
