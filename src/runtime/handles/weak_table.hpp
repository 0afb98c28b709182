#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <type_traits>
#include <unordered_map>
#include <vector>

namespace halyard::detail {

/// The bytes of all that tells one shared object from another.
class Key {
 public:
  template <class T>
  Key& add(const T& item) {
    static_assert(std::is_trivially_copyable_v<T>);
    bytes_.append(reinterpret_cast<const char*>(&item), sizeof(T));  // NOLINT(bugprone-sizeof-*)
    return *this;
  }
  template <class T>
  Key& add_all(std::span<const T> items) {
    static_assert(std::has_unique_object_representations_v<T>);
    add(items.size());
    if (!items.empty())
      bytes_.append(reinterpret_cast<const char*>(items.data()), items.size_bytes());
    return *this;
  }

  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

/// Finds objects that something else still holds. Any thread may call it.
template <class T>
class WeakTable {
 public:
  std::shared_ptr<T> find(const Key& key) {
    const std::scoped_lock lock(mutex_);
    const auto found = entries_.find(key.bytes());
    return found != entries_.end() ? found->second.lock() : nullptr;
  }

  /// Returns `fresh`, unless another thread has added its like first.
  std::shared_ptr<T> add(const Key& key, const std::shared_ptr<T>& fresh) {
    const std::scoped_lock lock(mutex_);
    if (entries_.size() >= sweep_at_) {
      std::erase_if(entries_, [](const auto& entry) { return entry.second.expired(); });
      sweep_at_ = (2 * entries_.size()) + 16;
    }
    std::weak_ptr<T>& entry = entries_[key.bytes()];
    if (std::shared_ptr<T> known = entry.lock()) return known;
    entry = fresh;
    return fresh;
  }

  template <class Make>
  std::shared_ptr<T> find_or_add(const Key& key, Make make) {
    if (std::shared_ptr<T> known = find(key)) return known;
    return add(key, make());
  }

  std::vector<std::shared_ptr<T>> all() {
    std::vector<std::shared_ptr<T>> held;
    const std::scoped_lock lock(mutex_);
    for (const auto& [key, entry] : entries_) {
      if (std::shared_ptr<T> object = entry.lock()) held.push_back(std::move(object));
    }
    return held;
  }

 private:
  std::mutex mutex_;
  std::unordered_map<std::string, std::weak_ptr<T>> entries_;
  std::size_t sweep_at_ = 0;
};

}  // namespace halyard::detail
