#include "instance.hpp"

#include <string_view>

#include "halyard/backend_array.hpp"

namespace halyard::cuda {
namespace {

const char* driver_in(abi::Items<HalyardOption> options) {
  const char* driver = "libcuda.so.1";
  for (const auto& [key, value] : options) {
    if (std::string_view(key) != "driver") {
      throw Failure(HALYARD_UNAVAILABLE,
                    std::string("there is no option cuda.") + key + ", only cuda.driver");
    }
    driver = value;
  }
  return driver;
}

}  // namespace

Instance::Instance(const HalyardInstanceDesc& desc) : library(driver_in(desc.options)) {
  int count = 0;
  cu.DeviceGetCount(&count);
  std::string passed_over;
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    const Adapter& adapter = adapters.emplace_back(cu, ordinal);
    if (const std::string why = adapter.why_unusable(); why.empty()) {
      infos.push_back(adapter.info());
    } else {
      passed_over += std::string("; ") + adapter.info().name + " " + why;
      adapters.pop_back();
    }
  }
  if (infos.empty()) {
    throw Failure(HALYARD_UNAVAILABLE, "the NVIDIA driver has no usable device" + passed_over);
  }
}

}  // namespace halyard::cuda
