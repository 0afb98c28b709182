#pragma once

#include "halyard/backend.h"

/// The classes behind the ABI's opaque handles.
namespace halyard::cuda {

struct Instance;
struct Device;
class Buffer;
class Module;
class Kernel;
class Recording;

inline Instance& from_abi(HalyardInstance* it) { return *reinterpret_cast<Instance*>(it); }
inline Device& from_abi(HalyardDevice* it) { return *reinterpret_cast<Device*>(it); }
inline Buffer& from_abi(HalyardBuffer* it) { return *reinterpret_cast<Buffer*>(it); }
inline Module& from_abi(HalyardModule* it) { return *reinterpret_cast<Module*>(it); }
inline Kernel& from_abi(HalyardKernel* it) { return *reinterpret_cast<Kernel*>(it); }
inline Recording& from_abi(HalyardRecording* it) { return *reinterpret_cast<Recording*>(it); }

}  // namespace halyard::cuda
