/* The interop part of the backend ABI, for applications that also use the backend's native API. The
 * rules in backend.h apply.
 *
 * The runtime passes native objects and their descriptions through without reading them. A backend
 * defines their types in its own header, as the Vulkan backend does in vulkan.hpp.
 *
 * A backend that provides HalyardInterop must honour HalyardPlan::handover, and `native` in
 * HalyardInstanceDesc, HalyardBufferDesc and HalyardTextureDesc. Other backends never receive
 * them. */
#ifndef HALYARD_BACKEND_INTEROP_H
#define HALYARD_BACKEND_INTEROP_H

/* NOLINTBEGIN(modernize-*, performance-enum-size): this header is C. */
#include "halyard/backend.h"

#ifdef __cplusplus
extern "C" {
#endif

/* An application's semaphore, and its value if it is a timeline semaphore. */
typedef struct HalyardSemaphore {
  void* native;
  uint64_t value;
} HalyardSemaphore;

/* A whole texture, and its native state (such as an image layout) while the application holds
 * it. */
typedef struct HalyardSharedTexture {
  HalyardTexture* texture;
  uint64_t native_state;
} HalyardSharedTexture;

/* The direction of a handover. */
enum {
  /* Waits for the semaphores and for the application's earlier work on the queue, then transitions
   * the textures to HALYARD_TEXTURE_RESTING. All later submissions are ordered after this. */
  HALYARD_HANDOVER_ENTER,
  /* After all earlier submissions, transitions the textures from HALYARD_TEXTURE_RESTING and
   * signals the semaphores. The application's later work on the queue is ordered after this. */
  HALYARD_HANDOVER_LEAVE
};

/* A handover to or from the application. Its plan has no commands, and is submitted once, to the
 * main queue. */
struct HalyardHandover {
  uint32_t struct_size;
  uint32_t direction;      /* HALYARD_HANDOVER_* */
  HalyardArray semaphores; /* HalyardSemaphore */
  HalyardArray textures;   /* HalyardSharedTexture */
};

/* The interop functions of a backend. */
struct HalyardInterop {
  uint32_t struct_size;
  /* Adds the features that `open_device` would enable to `native`, which describes a device that
   * the application has not yet created. The instance was created with that description. */
  HalyardStatus (*request)(HalyardInstance*, const HalyardDeviceDesc*, void* native, HalyardError*);
  /* Fills in the native description of a buffer or texture, or of the device if `object` is
   * null. */
  void (*describe)(HalyardDevice*, uint32_t object_type, void* object, void* native);
  /* The backend must not use its main queue between these two calls, which one thread makes. */
  void (*lock_queue)(HalyardDevice*);
  void (*unlock_queue)(HalyardDevice*);
};

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size) */

#endif
