#pragma once

#include <atomic>
#include <utility>

namespace halyard::detail {

/// A list that only grows, for a global. It has no lock for a fork to leave held, and no destructor
/// for exit to run.
template <class Item>
class ProcessList {
 public:
  struct Node {
    Item item;
    Node* next = nullptr;
  };

  void add(Item item) {
    auto* node = new Node{std::move(item), first_};
    while (!first_.compare_exchange_weak(node->next, node)) {
    }
  }
  Node* first() const { return first_; }

 private:
  std::atomic<Node*> first_ = nullptr;
};

}  // namespace halyard::detail
