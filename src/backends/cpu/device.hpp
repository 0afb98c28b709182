#pragma once

#include "backends/cpu/buffer.hpp"
#include "backends/cpu/pool.hpp"
#include "backends/cpu/settings.hpp"

namespace halyard::cpu {

struct Device {
  explicit Device(const Settings& settings) : pool(settings), heap(settings.memory) {}

  Pool pool;
  Heap heap;
};

}  // namespace halyard::cpu
