/* The part of the backend ABI for programs that also use the backend's API directly. All of
 * backend.h's rules hold here too.
 *
 * The runtime only carries native objects and their descriptions. What each one is, the backend
 * says in a header of its own, as the Vulkan backend does in vulkan.hpp.
 *
 * A backend that has this table honours `native` in HalyardInstanceDesc, HalyardBufferDesc and
 * HalyardTextureDesc, and HalyardPlan::handover. No other backend is given any of them.
 */
#ifndef HALYARD_BACKEND_INTEROP_H
#define HALYARD_BACKEND_INTEROP_H

/* NOLINTBEGIN(modernize-*, performance-enum-size): this header is C. */
#include "halyard/backend.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct HalyardSemaphore {
  void* native;
  uint64_t value;
} HalyardSemaphore;

/* A whole texture, and the state that it is in while the application has it. */
typedef struct HalyardSharedTexture {
  HalyardTexture* texture;
  uint64_t native_state;
} HalyardSharedTexture;

enum {
  /* Waits for the semaphores and for the application's earlier work on the queue, and then takes
   * the textures to HALYARD_TEXTURE_RESTING. All later submissions come after that. */
  HALYARD_HANDOVER_ENTER,
  /* After all earlier submissions, takes the textures from HALYARD_TEXTURE_RESTING and signals the
   * semaphores. The application's later work on the queue comes after that. */
  HALYARD_HANDOVER_LEAVE
};

/* Its plan has no commands, and is submitted once, to the main queue. */
struct HalyardHandover {
  uint32_t struct_size;
  uint32_t direction;      /* HALYARD_HANDOVER_* */
  HalyardArray semaphores; /* HalyardSemaphore */
  HalyardArray textures;   /* HalyardSharedTexture */
};

struct HalyardInterop {
  uint32_t struct_size;
  /* For an instance whose `native` describes a device that the application has yet to make: adds to
   * that description what `open_device` would turn on. */
  HalyardStatus (*request)(HalyardInstance*, const HalyardDeviceDesc*, void* native, HalyardError*);
  /* Fills in the native description of a buffer or texture, or with no object, of the device. */
  void (*describe)(HalyardDevice*, uint32_t object_type, void* object, void* native);
  /* Between these two, which one thread calls, the backend leaves its main queue alone. */
  void (*lock_queue)(HalyardDevice*);
  void (*unlock_queue)(HalyardDevice*);
};

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size) */

#endif
