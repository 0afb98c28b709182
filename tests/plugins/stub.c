/* A plugin in strict C, whose device says that it was chosen. It is named after its file, so one
 * build serves for many, and the name also chooses what is wrong with it. */
#include <dlfcn.h>
#include <halyard/backend.h>
#include <halyard/cpu_kernel.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

static char name[64];
static HalyardDeviceInfo info;
static const char* capability;

static int is(const char* fault) { return strcmp(name, fault) == 0; }

#ifdef STUB_UNRESOLVED
void stub_missing_function(void);
void stub_call_missing_function(void);
HALYARD_EXPORT void stub_call_missing_function(void) { stub_missing_function(); }
#endif

__attribute__((constructor)) static void note_loading(void) {
  Dl_info self;
  if (dladdr(name, &self) == 0) return;
  (void)fprintf(stderr, "loaded %s\n", self.dli_fname);
  const char* start = strrchr(self.dli_fname, '_') + 1;
  (void)snprintf(name, sizeof(name), "%.*s", (int)strcspn(start, "."), start);
  info.name = is("anonymous") ? NULL : self.dli_fname;
}

static HalyardStatus create_instance(const HalyardInstanceDesc* desc, HalyardInstance** instance,
                                     HalyardError* error) {
  *instance = desc->backend_context;
  if (is("rambling")) memset(error->message, 'x', sizeof(error->message));
  if (is("driverless")) (void)snprintf(error->message, sizeof(error->message), "no such driver");
  return is("rambling") || is("driverless") ? HALYARD_UNAVAILABLE : HALYARD_OK;
}

static HalyardArray list_devices(HalyardInstance* instance) {
  capability = is("hosted") ? "host-code" : is("holey") ? NULL : "knitting";
  info.capabilities = (HalyardArray){(const void*)&capability, 1, sizeof(capability)};
  info.shader_formats = (HalyardArray){NULL, (uint32_t)is("formless"), sizeof(capability)};
  info.kind = is("unkind") ? 99 : is("slow") ? HALYARD_DEVICE_CPU : HALYARD_DEVICE_DISCRETE_GPU;
  info.robustness = is("rugged") ? 99 : HALYARD_ROBUSTNESS_NONE;
  info.plan_parts = is("greedy") ? 64 : is("setless") ? HALYARD_PLAN_SETS : 0;
  info.rebinds = is("stiff") ? HALYARD_USAGE_STORAGE : 0;
  info.storage_alignment = is("askew") ? 24 : 16;
  info.uniform_alignment = is("unaligned") ? 0 : 16;
  /* The instance is the table's context, which is `info`. */
  return (HalyardArray){instance, is("empty") ? 0 : 1, is("strideless") ? 0 : sizeof(info)};
}

static HalyardStatus open_device(HalyardInstance* instance, const HalyardDeviceDesc* desc,
                                 HalyardDevice** device, HalyardError* error) {
  (void)instance, (void)desc, (void)device;
  (void)snprintf(error->message, sizeof(error->message), "%s was chosen", name);
  return HALYARD_DRIVER_FAILURE;
}

static void destroy_instance(HalyardInstance* instance) { (void)instance; }

const HalyardBackend* halyard_backend(uint32_t abi_version) {
  static HalyardBackend table;
  /* No device opens, so the functions that take one only have to be there. */
  memset(&table, 1, offsetof(HalyardBackend, create_layout));
  table.struct_size = is("short") ? offsetof(HalyardBackend, submit) : sizeof(table);
  table.abi_version = is("future") ? abi_version + 41 : abi_version;
  table.name = is("nameless") ? NULL : is("impostor") ? "vulkan" : name;
  table.create_instance = create_instance;
  table.destroy_instance = destroy_instance;
  table.list_devices = list_devices;
  table.open_device = open_device;
  table.context = &info;
  return is("tableless") ? NULL : &table;
}
