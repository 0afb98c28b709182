/* A whole backend. Its device runs CPU kernels, one command after another, inside `submit`.
 * docs/guides/backends.md walks through it. */
#include <dlfcn.h>
#include <halyard/backend.h>
#include <halyard/cpu_kernel.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Arrays are read by their stride, as a later runtime's items may be larger. */
#define AT(Type, array, index) \
  (*(Type const*)((const char*)(array).data + (size_t)(index) * (array).stride))

enum { kMemory = 1 << 30, kMaxBindings = 48, kMaxPush = 128, kScratch = 1 << 15 };

/* The ABI leaves these types for a backend to define. */
struct HalyardDevice {
  _Atomic uint64_t reached;
  _Atomic uint64_t buffer_bytes;
  _Alignas(64) char scratch[kScratch];
};

struct HalyardBuffer {
  uint64_t size;
  _Alignas(16) unsigned char bytes[];
};

struct HalyardModule {
  int file;
  void* library;
};

struct HalyardKernel {
  HalyardCpuKernel function;
  uint32_t group_size[3];
  uint64_t constants[];
};

typedef struct Step {
  HalyardCommand command;
  const HalyardKernel* kernel;
  _Alignas(8) char push[kMaxPush];
  HalyardCpuBinding ranges[kMaxBindings];
} Step;

struct HalyardRecording {
  Step* steps;
  uint32_t count;
};

static HalyardStatus fail(HalyardError* error, HalyardStatus status, const char* cause) {
  (void)snprintf(error->message, sizeof(error->message), "%s", cause);
  return status;
}

static HalyardStatus allocated(const void* memory, HalyardError* error) {
  return memory ? HALYARD_OK : fail(error, HALYARD_OUT_OF_MEMORY, "out of host memory");
}

/* ---- Devices ---- */

/* This is where a driver would be loaded. There is none, and so no state either. */
static HalyardStatus create_instance(const HalyardInstanceDesc* desc, HalyardInstance** instance,
                                     HalyardError* error) {
  *instance = NULL;
  return desc->options.count == 0 ? HALYARD_OK
                                  : fail(error, HALYARD_UNAVAILABLE, "it takes no options");
}

static void destroy_instance(HalyardInstance* instance) { (void)instance; }

static HalyardArray list_devices(HalyardInstance* instance) {
  static const char* const capabilities[] = {"host-code"};
#ifdef __aarch64__
  static const char* const formats[] = {"elf-aarch64"};
#else
  static const char* const formats[] = {"elf-x86_64"};
#endif
  static const HalyardDeviceInfo device = {
      .name = "Serial example",
      .vendor = "Halyard",
      .driver = "none",
      .kind = HALYARD_DEVICE_CPU,
      .unified_memory = 1,
      .memory_size = kMemory,
      .capabilities = {(const void*)capabilities, 1, sizeof(capabilities[0])},
      .shader_formats = {(const void*)formats, 1, sizeof(formats[0])},
      .max_buffer_size = kMemory,
      .max_storage_range = kMemory,
      .max_uniform_range = kMemory,
      .storage_alignment = 16,
      .uniform_alignment = 16,
      .max_storage_bindings = 32,
      .max_uniform_bindings = 16,
      .max_push_size = kMaxPush,
      .max_groups = {65535, 65535, 65535},
      .max_group_size = {1024, 1024, 1024},
      .max_group_invocations = 1024,
      .max_workgroup_memory = kScratch};
  (void)instance;
  return (HalyardArray){&device, 1, sizeof(device)};
}

static HalyardStatus open_device(HalyardInstance* instance, const HalyardDeviceDesc* desc,
                                 HalyardDevice** device, HalyardError* error) {
  (void)instance, (void)desc;
  *device = aligned_alloc(_Alignof(HalyardDevice), sizeof(HalyardDevice));
  if (*device) memset(*device, 0, sizeof(HalyardDevice));
  return allocated(*device, error);
}

static void close_device(HalyardDevice* device) { free(device); }

static uint32_t query_heap(HalyardDevice* device, uint32_t index, HalyardHeap* heap) {
  if (index != 0) return 0;
  heap->device_local = 1;
  heap->size = heap->budget = kMemory;
  heap->usage = heap->buffer_bytes = device->buffer_bytes;
  return 1;
}

/* ---- Objects ---- */

static HalyardStatus create_buffer(HalyardDevice* device, const HalyardBufferDesc* desc,
                                   HalyardBufferInfo* made, HalyardError* error) {
  made->buffer = malloc(sizeof(HalyardBuffer) + desc->size);
  if (made->buffer) {
    made->buffer->size = desc->size;
    made->mapped = made->buffer->bytes;
    device->buffer_bytes += desc->size;
  }
  return allocated(made->buffer, error);
}

static void destroy_module(HalyardModule* module) {
  if (module->library) dlclose(module->library);
  if (module->file >= 0) close(module->file);
  free(module);
}

/* The file stays open, so that no other module gets its path while the loader knows it. */
static HalyardStatus create_module(HalyardDevice* device, const HalyardModuleDesc* desc,
                                   HalyardModule** made, HalyardError* error) {
  (void)device;
  if (desc->native) return fail(error, HALYARD_UNSUPPORTED, "it takes no native objects");
  HalyardModule* module = calloc(1, sizeof(HalyardModule));
  if (!module) return allocated(module, error);
  module->file = memfd_create("kernels", MFD_CLOEXEC);
  if (write(module->file, desc->code, desc->code_size) != (ssize_t)desc->code_size) {
    destroy_module(module);
    return fail(error, HALYARD_DRIVER_FAILURE, "the code cannot be written to a memory file");
  }
  char path[32];
  (void)snprintf(path, sizeof(path), "/proc/self/fd/%d", module->file);
  module->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (!module->library) {
    /* NOLINTNEXTLINE(concurrency-mt-unsafe): each thread has its own message */
    const HalyardStatus status = fail(error, HALYARD_INVALID_SHADER, dlerror());
    destroy_module(module);
    return status;
  }
  *made = module;
  return HALYARD_OK;
}

static HalyardStatus create_kernel(HalyardDevice* device, const HalyardKernelDesc* desc,
                                   HalyardKernel** made, HalyardError* error) {
  (void)device;
  /* The device's limits count only the bindings that a kernel uses. */
  if (desc->bindings.count > kMaxBindings) {
    return fail(error, HALYARD_UNSUPPORTED, "it declares more than 48 bindings");
  }
  void* function = dlsym(desc->module->library, desc->symbol);
  if (!function) return fail(error, HALYARD_INVALID_SHADER, "its code lacks its symbol");
  HalyardKernel* kernel = malloc(sizeof(HalyardKernel) + desc->constants.count * sizeof(uint64_t));
  if (!kernel) return allocated(kernel, error);
  kernel->function = (HalyardCpuKernel)function;
  memcpy(kernel->group_size, desc->group_size, sizeof(kernel->group_size));
  for (uint32_t i = 0; i < desc->constants.count; ++i) {
    kernel->constants[i] = AT(HalyardConstant, desc->constants, i).bits;
  }
  *made = kernel;
  return HALYARD_OK;
}

static HalyardStatus create_recording(HalyardDevice* device, uint32_t queue,
                                      HalyardRecording** made, HalyardError* error) {
  (void)device, (void)queue;
  *made = calloc(1, sizeof(HalyardRecording));
  return allocated(*made, error);
}

static void destroy(HalyardDevice* device, uint32_t type, void* object) {
  if (type == HALYARD_OBJECT_BUFFER) device->buffer_bytes -= ((HalyardBuffer*)object)->size;
  if (type == HALYARD_OBJECT_RECORDING) free(((HalyardRecording*)object)->steps);
  type == HALYARD_OBJECT_MODULE ? destroy_module(object) : free(object);
}

/* ---- Work ---- */

static HalyardCpuBinding resolve(const HalyardPlan* plan, HalyardRange range) {
  if (range.resource == HALYARD_NO_INDEX) return (HalyardCpuBinding){NULL, 0};
  const HalyardResource at = AT(HalyardResource, plan->resources, range.resource);
  return (HalyardCpuBinding){at.buffer->bytes + at.offset + range.offset, range.size};
}

/* The plan is only borrowed. Its commands are in an order that is right to run them in. */
static HalyardStatus record(HalyardDevice* device, HalyardRecording* recording,
                            const HalyardPlan* plan, HalyardCounters* counters,
                            HalyardError* error) {
  (void)device;
  Step* steps = realloc(recording->steps, (plan->commands.count + 1) * sizeof(Step));
  if (!steps) return allocated(steps, error);
  *recording = (HalyardRecording){steps, plan->commands.count};
  for (uint32_t i = 0; i < recording->count; ++i) {
    const HalyardCommand command = steps[i].command = AT(HalyardCommand, plan->commands, i);
    for (uint32_t r = 0; r < command.ranges.count; ++r) {
      steps[i].ranges[r] = resolve(plan, AT(HalyardRange, plan->ranges, command.ranges.first + r));
    }
    for (uint32_t b = 0; b < command.push.count; ++b) {
      steps[i].push[b] = AT(char, plan->push, command.push.first + b);
    }
    if (command.kind == HALYARD_COMMAND_DISPATCH) {
      steps[i].kernel = AT(HalyardKernel*, plan->kernels, command.kernel);
      ++counters->dispatches;
    }
    counters->copies += command.kind == HALYARD_COMMAND_COPY;
    counters->fills += command.kind == HALYARD_COMMAND_FILL;
  }
  return HALYARD_OK;
}

static void run(HalyardDevice* device, const Step* step) {
  const HalyardCpuBinding* ranges = step->ranges;
  if (step->command.kind == HALYARD_COMMAND_COPY) {
    memcpy(ranges[1].data, ranges[0].data, ranges[0].size);
  } else if (step->command.kind == HALYARD_COMMAND_FILL) {
    for (uint64_t i = 0; i < ranges[0].size; ++i) {
      ((unsigned char*)ranges[0].data)[i] = (unsigned char)(step->command.fill_value >> i % 4 * 8);
    }
  } else {
    const uint32_t* groups = step->command.groups;
    const uint32_t* size = step->kernel->group_size;
    const HalyardCpuDispatch dispatch = {.struct_size = sizeof(dispatch),
                                         .groups = {groups[0], groups[1], groups[2]},
                                         .group_size = {size[0], size[1], size[2]},
                                         .bindings = ranges,
                                         .constants = step->kernel->constants,
                                         .push = step->push};
    step->kernel->function(&dispatch, 0, (uint64_t)groups[0] * groups[1] * groups[2],
                           device->scratch);
  }
}

static HalyardStatus submit(HalyardDevice* device, const HalyardSubmitDesc* desc,
                            HalyardError* error) {
  (void)error;
  for (uint32_t i = 0; i < desc->recordings.count; ++i) {
    const HalyardRecording* recording = AT(HalyardRecording*, desc->recordings, i);
    for (uint32_t step = 0; step < recording->count; ++step) run(device, &recording->steps[step]);
  }
  device->reached = desc->signal.value;
  return HALYARD_OK;
}

static HalyardStatus poll_queue(HalyardDevice* device, uint32_t queue, uint64_t* value,
                                HalyardError* error) {
  (void)error;
  *value = queue == HALYARD_QUEUE_MAIN ? device->reached : 0;
  return HALYARD_OK;
}

/* Only what has been submitted is waited for, and here that has finished. */
static HalyardStatus wait_for(HalyardDevice* device, HalyardPoint point, uint64_t timeout_ns,
                              HalyardError* error) {
  (void)device, (void)point, (void)timeout_ns, (void)error;
  return HALYARD_OK;
}

const HalyardBackend* halyard_backend(uint32_t abi_version) {
  static const HalyardBackend table = {.struct_size = sizeof(HalyardBackend),
                                       .abi_version = HALYARD_BACKEND_ABI_VERSION,
                                       .name = "serial",
                                       .create_instance = create_instance,
                                       .destroy_instance = destroy_instance,
                                       .list_devices = list_devices,
                                       .open_device = open_device,
                                       .close_device = close_device,
                                       .query_heap = query_heap,
                                       .create_buffer = create_buffer,
                                       .create_module = create_module,
                                       .create_kernel = create_kernel,
                                       .create_recording = create_recording,
                                       .destroy = destroy,
                                       .record = record,
                                       .submit = submit,
                                       .poll = poll_queue,
                                       .wait = wait_for};
  (void)abi_version;
  return &table;
}
