/* The C ABI between the CPU backend and its kernels.
 *
 * A kernel is trusted code. It runs in the caller's process with that process's privileges, and its
 * memory accesses are not bounds-checked. */
#ifndef HALYARD_CPU_KERNEL_H
#define HALYARD_CPU_KERNEL_H

/* NOLINTBEGIN(modernize-*): this header is C. */
#include <stdint.h>

#include "halyard/export.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The memory of one binding. This struct never grows. */
typedef struct HalyardCpuBinding {
  void* data; /* Null if the interface marks the binding as unused. */
  uint64_t size;
} HalyardCpuBinding;

/* The parameters that all calls for one dispatch share. Fields may be added at the end. */
typedef struct HalyardCpuDispatch {
  uint32_t struct_size;
  uint32_t groups[3];
  uint32_t group_size[3];
  const HalyardCpuBinding* bindings; /* In the entry point's order. */
  const uint64_t* constants;         /* In the same order: each value's bits, zero-extended. */
  const void* push;                  /* Aligned to 8. */
} HalyardCpuDispatch;

/* A kernel. It runs every invocation of workgroups `first` to `end - 1`, which are numbered with x
 * varying fastest and z slowest. Other threads run the other workgroups concurrently, and it must
 * not wait for them. If it throws, the device is lost.
 *
 * `scratch` is private to the call. It is uninitialised, aligned to 64 bytes, and at least as large
 * as the entry point's workgroup memory. */
typedef void (*HalyardCpuKernel)(const HalyardCpuDispatch* dispatch, uint64_t first, uint64_t end,
                                 void* scratch);

#ifdef __cplusplus
}
/* Put this before the definition of a HalyardCpuKernel to export it with an unmangled name. */
#define HALYARD_CPU_KERNEL extern "C" HALYARD_EXPORT
#else
#define HALYARD_CPU_KERNEL HALYARD_EXPORT
#endif
/* NOLINTEND(modernize-*) */

#endif
