/* What libhalyard_webgpu adds to webgpu.h. A program needs none of it. */
#ifndef HALYARD_WEBGPU_H
#define HALYARD_WEBGPU_H

#include <stdint.h>

#include "halyard/export.h"

#ifdef __cplusplus
extern "C" {
#endif

struct WGPUDeviceImpl;

/* Totals since a device was created. Each submitted command buffer counts in exactly one of the
 * fields from `replayed` to `failed`. Fields are only ever added at the end. */
struct HalyardWebGpuCounters {
  uint64_t submissions;  /* Calls of wgpuQueueSubmit that were accepted. */
  uint64_t replayed;     /* It ran as a Program. */
  uint64_t first_seen;   /* No equal command buffer was submitted recently. */
  uint64_t compiling;    /* It is a repeat, and its Program was not ready yet. */
  uint64_t backed_off;   /* It is a repeat, but recent Programs were hardly used. */
  uint64_t too_large;    /* It does not fit in the cache. */
  uint64_t turned_off;   /* HALYARD_REPLAY is "never". */
  uint64_t failed;       /* Its Program could not be compiled. */
  uint64_t programs;     /* In the cache now. */
  uint64_t cached_bytes; /* The size of their commands. */
};

/* Fills the first `size` bytes of `counters`. Pass `sizeof *counters`. */
HALYARD_API void halyardWebGpuGetCounters(struct WGPUDeviceImpl* device,
                                          struct HalyardWebGpuCounters* counters, uint64_t size);

#ifdef __cplusplus
}
#endif

#endif
