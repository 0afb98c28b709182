#pragma once

#include <node_api.h>
#include <webgpu.h>

#include <cstdint>
#include <mutex>
#include <string>
#include <thread>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

namespace halyard::node {

/// The arguments of one callback, as numbers and strings.
class Letter {
 public:
  using Value = std::variant<double, std::string>;

  void add(WGPUStringView text);
  void add(const WGPUCompilationInfo* info);
  void add(const WGPUDevice* /*device*/) {}  // The token says which it is.
  template <class T>
  void add(T* handle) {
    add(reinterpret_cast<std::uintptr_t>(handle));
  }
  void add(auto number) { values.emplace_back(static_cast<double>(number)); }

  std::vector<Value> values;
  bool keeps_alive = false;  ///< The process waits until it has been delivered.
};

/// Takes callbacks from any thread to a JavaScript function, in order, each as a task of its own.
/// It is never freed, as a library may call back after Node has shut down.
class Mailbox {
 public:
  /// `receiver` is called with a callback's token, and then with its arguments.
  Mailbox(napi_env env, napi_value receiver);

  /// Fills in a WGPU*CallbackInfo whose callback comes once. The process waits for it.
  template <class Info>
  Info expect(std::uintptr_t token) {
    keep_alive();
    return {nullptr, WGPUCallbackMode_WaitAnyOnly, callback<true>(decltype(Info::callback){}), this,
            reinterpret_cast<void*>(token)};  // NOLINT(performance-no-int-to-ptr)
  }

  /// Has a device's loss sent with `token`, and its uncaptured errors with the next one.
  void listen(WGPUDeviceDescriptor& device, std::uintptr_t token);

 private:
  template <bool kExpected, class... Arguments>
  static auto callback(void (* /*type*/)(Arguments...)) {
    return +[](Arguments... arguments) {
      const std::tuple all(arguments...);
      constexpr std::size_t kCount = sizeof...(Arguments) - 2;  // The last two are the userdata.
      Letter letter{.values{}, .keeps_alive = kExpected};
      letter.add(std::get<kCount + 1>(all));
      [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
        (letter.add(std::get<kIndex>(all)), ...);
      }(std::make_index_sequence<kCount>());
      static_cast<Mailbox*>(std::get<kCount>(all))->post(std::move(letter));
    };
  }

  void post(Letter letter);
  void keep_alive();
  static void deliver(napi_env env, napi_value receiver, void* mailbox, void* posted);

  napi_env env_;
  const std::thread::id thread_ = std::this_thread::get_id();
  std::size_t awaited_ = 0;
  std::mutex mutex_;
  napi_threadsafe_function channel_ = nullptr;  ///< Null once Node has closed it.
};

}  // namespace halyard::node
