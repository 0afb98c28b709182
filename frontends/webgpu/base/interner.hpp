#pragma once

#include <fmt/format.h>

#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <type_traits>
#include <unordered_map>

/// Sharing one object between equal descriptors.
namespace halyard::webgpu {

/// The bytes that tell one descriptor from another.
class Key {
 public:
  template <class... T>
    requires(std::is_scalar_v<T> && ...)
  Key& add(T... values) {
    (append(&values, sizeof values), ...);
    return *this;
  }

  Key& add(std::string_view text) {
    add(text.size());
    append(text.data(), text.size());
    return *this;
  }

  std::string_view bytes() const { return {bytes_.data(), bytes_.size()}; }

 private:
  void append(const void* data, std::size_t size) {
    bytes_.append(static_cast<const char*>(data), static_cast<const char*>(data) + size);
  }

  fmt::memory_buffer bytes_;
};

/// Keeps the most recently requested objects, even if the program has released them, because many
/// programs create the same ones for every frame. Any thread may use it.
template <class T>
class Interner {
 public:
  explicit Interner(std::size_t capacity) : capacity_(capacity) {}

  /// The object for `key`. If there is none, it is what `make` returns, which runs with no lock.
  std::shared_ptr<T> get(const Key& key, const auto& make) {
    std::unique_lock lock(mutex_);
    if (auto known = find(key)) return known;
    lock.unlock();
    std::shared_ptr<T> made = make();
    lock.lock();
    if (auto known = find(key)) return known;
    if (entries_.size() == capacity_) {
      index_.erase(entries_.back().key);
      entries_.pop_back();
    }
    entries_.push_front({std::string(key.bytes()), made});
    index_.emplace(entries_.front().key, entries_.begin());
    return made;
  }

  void clear() {
    const std::scoped_lock lock(mutex_);
    index_.clear();
    entries_.clear();
  }

 private:
  struct Entry {
    std::string key;
    std::shared_ptr<T> object;
  };

  std::shared_ptr<T> find(const Key& key) {
    const auto found = index_.find(key.bytes());
    if (found == index_.end()) return nullptr;
    entries_.splice(entries_.begin(), entries_, found->second);
    return found->second->object;
  }

  const std::size_t capacity_;
  std::mutex mutex_;
  std::list<Entry> entries_;  ///< The most recently used is first.
  std::unordered_map<std::string_view, typename std::list<Entry>::iterator> index_;
};

}  // namespace halyard::webgpu
