#pragma once

#include <list>
#include <span>
#include <vector>

#include "field.hpp"
#include "halyard/binding.hpp"
#include "values.hpp"

namespace halyard::python {

/// A `bind` list, which owns the elements of its arrays.
class Bindings {
 public:
  explicit Bindings(const Field& list);

  std::span<const Binding> operator*() const { return bindings_; }

 private:
  Binding binding_of(const Field& item);

  std::vector<Binding> bindings_;
  std::list<std::vector<Binding>> arrays_;
};

/// A command's bind groups, from None or a pair of a group and its offsets for each set. The
/// groups are borrowed from `list`.
class BoundGroups {
 public:
  explicit BoundGroups(const Field& list);

  std::span<const BoundGroup> operator*() const { return groups_; }

 private:
  std::vector<BoundGroup> groups_;
  std::list<std::vector<std::uint32_t>> offsets_;
};

std::vector<BindGroupLayout> layouts_of(const Field& list);
AnyList list_of(const BindGroupLayout& layout);

}  // namespace halyard::python
