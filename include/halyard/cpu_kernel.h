/* The C ABI between the CPU backend and its kernels.
 *
 * A kernel is trusted code: it runs in the caller's process with all of its rights, and nothing
 * contains an access outside its bindings.
 */
#ifndef HALYARD_CPU_KERNEL_H
#define HALYARD_CPU_KERNEL_H

/* NOLINTBEGIN(modernize-*): this header is C. */
#include <stdint.h>

#include "halyard/export.h"

#ifdef __cplusplus
extern "C" {
#endif

/* It never grows. */
typedef struct HalyardCpuBinding {
  void* data; /* Null for a binding that the interface says is never used. */
  uint64_t size;
} HalyardCpuBinding;

/* What all calls for one dispatch share. It can grow at the end. */
typedef struct HalyardCpuDispatch {
  uint32_t struct_size;
  uint32_t groups[3];
  uint32_t group_size[3];
  const HalyardCpuBinding* bindings; /* In the entry point's order. */
  const uint64_t* constants;         /* Likewise: each one's bits, zero-extended. */
  const void* push;                  /* Aligned to 8. */
} HalyardCpuDispatch;

/* Runs every invocation of workgroups `first` to `end - 1`, numbered with x fastest and z slowest.
 * Other threads run the rest at the same time. It must not wait for another group. If it throws,
 * the device is lost.
 *
 * `scratch` is this thread's alone until it returns: at least the entry point's workgroup memory,
 * aligned to 64, with any contents. */
typedef void (*HalyardCpuKernel)(const HalyardCpuDispatch* dispatch, uint64_t first, uint64_t end,
                                 void* scratch);

#ifdef __cplusplus
}
/* Goes before the definition of a HalyardCpuKernel, to export it under its plain name. */
#define HALYARD_CPU_KERNEL extern "C" HALYARD_EXPORT
#else
#define HALYARD_CPU_KERNEL HALYARD_EXPORT
#endif
/* NOLINTEND(modernize-*) */

#endif
