#pragma once

#include <list>
#include <vector>

#include "adapter.hpp"

namespace halyard::cuda {

/// The driver, and those of its devices that meet the floor.
struct Instance {
  explicit Instance(const HalyardInstanceDesc& desc);
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance() = default;

  Library library;
  Functions cu{library};
  std::list<Adapter> adapters;
  std::vector<HalyardDeviceInfo> infos;
};

}  // namespace halyard::cuda
