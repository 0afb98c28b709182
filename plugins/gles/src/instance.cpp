#include "instance.hpp"

#include <algorithm>
#include <string>

#include "failure.hpp"
#include "worker.hpp"

namespace halyard::gles {

Instance::Instance(const HalyardInstanceDesc& its_desc) : desc(its_desc) {
  desc.options = {};
  std::string reasons;
  Worker().call([&] {
    for (EGLDisplay display : egl.displays()) {
      try {
        adapters.push_back(std::make_unique<Adapter>(egl, display));
      } catch (const Failure& failure) {
        reasons += (reasons.empty() ? ": " : "; ") + std::string(failure.what());
      }
    }
  });
  if (adapters.empty()) throw Failure(HALYARD_UNAVAILABLE, "EGL has no usable device" + reasons);
  std::ranges::stable_sort(adapters, {}, [](const auto& adapter) { return adapter->info.kind; });
  for (const auto& adapter : adapters) infos.push_back(adapter->info);
}

}  // namespace halyard::gles
