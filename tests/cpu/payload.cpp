// The tests load this as it is, and with some of its bytes changed.
#include <unistd.h>

#include "halyard/cpu_kernel.h"

extern "C" {
HALYARD_EXPORT char word[] = "~one";
}

HALYARD_CPU_KERNEL void say(const HalyardCpuDispatch* dispatch, uint64_t /*first*/,
                            uint64_t /*end*/, void* /*scratch*/) {
  char* out = static_cast<char*>(dispatch->bindings[1].data);
  for (int i = 0; i < 4 && getppid() >= 0; ++i) out[i] = word[i];
}
