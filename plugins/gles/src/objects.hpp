#pragma once

#include "halyard/backend_graphics.h"

/// The classes behind the ABI's opaque handles.
namespace halyard::gles {

struct Instance;
class Device;
struct Buffer;
struct Module;
class Program;
class Recording;
class Texture;
class View;
struct Sampler;

inline Instance& from_abi(HalyardInstance* it) { return *reinterpret_cast<Instance*>(it); }
inline Device& from_abi(HalyardDevice* it) { return *reinterpret_cast<Device*>(it); }
inline Buffer& from_abi(HalyardBuffer* it) { return *reinterpret_cast<Buffer*>(it); }
inline Module& from_abi(HalyardModule* it) { return *reinterpret_cast<Module*>(it); }
inline Program& from_abi(HalyardKernel* it) { return *reinterpret_cast<Program*>(it); }
inline Recording& from_abi(HalyardRecording* it) { return *reinterpret_cast<Recording*>(it); }
inline Texture& from_abi(HalyardTexture* it) { return *reinterpret_cast<Texture*>(it); }
inline View& from_abi(HalyardView* it) { return *reinterpret_cast<View*>(it); }
inline Sampler& from_abi(HalyardSampler* it) { return *reinterpret_cast<Sampler*>(it); }

}  // namespace halyard::gles
