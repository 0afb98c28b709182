#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

#include "runtime/pipeline.hpp"

namespace halyard::detail {

/// Finds the modules and pipelines that some kernel still holds, by all that affects them.
class PipelineTable {
 public:
  explicit PipelineTable(DeviceState& device) : device_(device) {}

  /// An equal pipeline, or else a new one that is not yet built. The recipe's module is made from
  /// `code`, renumbered to its seating.
  std::shared_ptr<Pipeline> find_or_add(Code code, Pipeline::Recipe recipe);

 private:
  template <class T>
  class Weak {
   public:
    template <class Make>
    std::shared_ptr<T> find_or_add(const std::string& key, Make make);

   private:
    std::unordered_map<std::string, std::weak_ptr<T>> entries_;
    std::size_t sweep_at_ = 0;
  };

  DeviceState& device_;
  std::mutex mutex_;
  Weak<Module> modules_;
  Weak<Pipeline> pipelines_;
};

}  // namespace halyard::detail
