#pragma once

#include <string>

#include "backends/cpu/settings.hpp"
#include "halyard/backend.h"

namespace halyard::cpu {

/// The backend's instance: a description of its one device. It starts no thread.
class Adapter {
 public:
  explicit Adapter(const HalyardInstanceDesc& desc);
  Adapter(const Adapter&) = delete;
  Adapter& operator=(const Adapter&) = delete;
  ~Adapter() = default;

  const Settings& settings() const { return settings_; }
  const HalyardDeviceInfo& info() const { return info_; }

 private:
  Settings settings_;
  std::string name_;
  std::string vendor_;
  std::string driver_;
  HalyardDeviceInfo info_{};
};

}  // namespace halyard::cpu
