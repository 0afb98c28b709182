#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <vector>

#include "plan/footprint.hpp"
#include "runtime/resources/bind_group.hpp"

namespace halyard::detail {

/// What one element of a table holds. It is all null if it is empty.
struct TableElement {
  std::shared_ptr<BufferState> buffer;
  std::shared_ptr<TextureState> texture;
  std::shared_ptr<SamplerState> sampler;
  BindGroupState::Entry range{};
  ViewKey part{};
  HalyardView* view = nullptr;
};

/// A group's tables as they were between two updates. While it exists, its descriptor set is not
/// written, and the resources in that set are alive.
struct TableVersion {
  std::uint64_t serial = 0;  ///< Grows with each version of one group.
  HalyardGroup* set = nullptr;
  std::uint64_t set_id = 0;  ///< Never reused, unlike an address.
  /// For each of the layout's entries: what its elements cover. Null unless it is a table.
  std::vector<std::shared_ptr<const plan::SortedExtents>> extents;

 private:
  friend class Tables;

  // The elements that have been replaced since are in this version, or in a later one.
  std::vector<TableElement> replaced_;
  std::shared_ptr<TableVersion> next_;
};

/// The part of a bind group that can change. Any thread may call it.
///
/// A descriptor set is never written while work may use it. An update only notes what is stale. The
/// next submission takes an idle copy of the set, and writes the elements that are stale in it.
class Tables {
 public:
  /// `group` owns it, and has all of its entries.
  explicit Tables(const BindGroupState& group);

  /// As BindGroup::update.
  Result<> update(std::uint32_t binding, std::uint32_t first, std::span<const Binding> elements);
  /// The version for work that is about to be submitted. It must be kept until then.
  Result<std::shared_ptr<const TableVersion>> current();
  /// The elements of one entry, as they are now.
  std::vector<TableElement> elements_in(std::uint32_t entry);

 private:
  struct Copy {
    Owned<HalyardGroup> set;
    std::uint64_t id = 0;
    std::vector<std::uint32_t> stale{};  ///< Among all the elements.
    bool all_stale = true;
    std::weak_ptr<const TableVersion> version{};
    /// Once that is seen to be gone: a point on the main queue after all the work that used it.
    std::uint64_t idle_after = UINT64_MAX;
  };

  /// Of those that no version holds, the one that the device finishes with first, or null.
  Copy* oldest_copy();
  Result<Copy*> take_idle_copy();
  Result<> write(Copy& copy);
  Result<HalyardSampler*> sampler_for(const TableElement& element, BindingKind kind);
  Result<> check_none_destroyed();
  std::shared_ptr<const plan::SortedExtents> extents_of(std::uint32_t entry) const;

  const BindGroupState& group_;
  DeviceState& device_;
  std::vector<std::uint32_t> firsts_;  ///< Where each entry's elements start, and then the end.

  std::mutex mutex_;
  std::vector<TableElement> elements_;
  Owned<HalyardSampler> idle_sampler_;
  std::deque<Copy> copies_;
  std::shared_ptr<TableVersion> current_;  ///< Null after an update.
  std::weak_ptr<TableVersion> latest_;
  std::uint64_t serial_ = 0;
  std::uint64_t checked_destructions_ = 0;
};

}  // namespace halyard::detail
