#pragma once

#include <deque>
#include <vector>

#include "plan/planner.hpp"

namespace halyard::plan {

/// Work whose kernels have canonical layouts, as the runtime makes it.
class BindingWork {
 public:
  explicit BindingWork(const Options& options) : options_(options) {}

  /// One letter for each binding: `s` storage, `u` uniform, `-` unused. A kernel that is not
  /// renumberable declares each binding in the next of three sets.
  std::uint32_t add_kernel(std::string_view bindings, bool renumberable = true);
  std::uint32_t add_resource(Resource resource = {});
  /// Takes one range for each used binding, and only reads them. It follows the last if `ordered`.
  void dispatch(std::uint32_t kernel, const std::vector<HalyardRange>& ranges, bool ordered = true,
                std::uint32_t push_words = 0, std::uint8_t push_value = 0);

  /// The Work's own layouts, and then the plan's.
  const Layout& layout(const Plan& plan, std::uint32_t index) const;

  Work work;

 private:
  Options options_;
  std::vector<Layout> layouts_;
  std::deque<Seating> seatings_;
};

/// Kernels within the limits, whose bindings vary in every way that the planner tells apart.
BindingWork random_binding_work(unsigned seed, const Options& options);

}  // namespace halyard::plan
