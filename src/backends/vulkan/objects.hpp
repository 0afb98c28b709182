#pragma once

#include "halyard/backend_graphics.h"

/// The classes behind the ABI's opaque handles. Each backend has its own, so none may define the
/// handles' types themselves.
namespace halyard::vulkan {

struct Instance;
struct Device;
class Buffer;
class Layout;
class Module;
class Kernel;
class Set;
class Recording;
class Texture;
class View;
class Sampler;
class Surface;
class Swapchain;
// Of halyard/vulkan.hpp.
struct ExternalDevice;
struct ExternalBuffer;
struct ExternalImage;

inline Instance& from_abi(HalyardInstance* it) { return *reinterpret_cast<Instance*>(it); }
inline Device& from_abi(HalyardDevice* it) { return *reinterpret_cast<Device*>(it); }
inline Buffer& from_abi(HalyardBuffer* it) { return *reinterpret_cast<Buffer*>(it); }
inline Layout& from_abi(HalyardLayout* it) { return *reinterpret_cast<Layout*>(it); }
inline Module& from_abi(HalyardModule* it) { return *reinterpret_cast<Module*>(it); }
inline Kernel& from_abi(HalyardKernel* it) { return *reinterpret_cast<Kernel*>(it); }
inline Set& from_abi(HalyardGroup* it) { return *reinterpret_cast<Set*>(it); }
inline Recording& from_abi(HalyardRecording* it) { return *reinterpret_cast<Recording*>(it); }
inline Texture& from_abi(HalyardTexture* it) { return *reinterpret_cast<Texture*>(it); }
inline View& from_abi(HalyardView* it) { return *reinterpret_cast<View*>(it); }
inline Sampler& from_abi(HalyardSampler* it) { return *reinterpret_cast<Sampler*>(it); }
inline Surface& from_abi(HalyardSurface* it) { return *reinterpret_cast<Surface*>(it); }
inline Swapchain& from_abi(HalyardSwapchain* it) { return *reinterpret_cast<Swapchain*>(it); }

}  // namespace halyard::vulkan
