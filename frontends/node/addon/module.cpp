// The addon's exports, which lib/addon.js describes. They trust their caller with addresses.

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <set>

#include "calls.hpp"
#include "header.hpp"
#include "values.hpp"
#include "waiters.hpp"

namespace halyard::node {
namespace {

using Memory = std::span<std::byte>;

/// One for the main thread, and one for each worker.
struct Session {
  Session(napi_env env, const std::string& path, napi_value receiver, const Call* its_calls)
      : functions(path), mailbox(*new Mailbox(env, receiver)), calls(its_calls) {}
  /// Finalizers do not run when a worker ends.
  ~Session() {
    for (WGPUDevice device : devices) functions.DeviceDestroy(device);
  }

  const Functions functions;
  Mailbox& mailbox;
  const Call* calls;
  std::set<WGPUDevice> devices;
  Waiters waiters{functions};
};

Session& session_of(napi_env env) {
  void* session = nullptr;
  check(napi_get_instance_data(env, &session));
  if (session == nullptr) throw std::runtime_error("no library is loaded");
  return *static_cast<Session*>(session);
}

double load(napi_env env, const std::string& path, napi_value receiver, Memory calls) {
  auto session =
      std::make_unique<Session>(env, path, receiver, reinterpret_cast<const Call*>(calls.data()));
  const auto free = [](napi_env, void* it, void*) { delete static_cast<Session*>(it); };
  check(napi_set_instance_data(env, session.get(), free, nullptr));
  return session.release()->functions.is_wgpu_native ? 1 : 0;
}

double run(napi_env env, std::size_t count, Memory bytes) {
  const Session& it = session_of(env);
  return Caller{it.functions, it.mailbox, bytes.data()}.run({it.calls, count});
}

void wait(napi_env env, std::uintptr_t lane, WGPUInstance instance, WGPUDevice device,
          std::uint64_t future) {
  session_of(env).waiters.add(lane, {instance, device, {future}});
}

void listen(napi_env env, WGPUDeviceDescriptor* descriptor, std::uintptr_t token) {
  session_of(env).mailbox.listen(*descriptor, token);
}

void adopt_device(napi_env env, WGPUDevice device) { session_of(env).devices.insert(device); }
void forget_device(napi_env env, WGPUDevice device) { session_of(env).devices.erase(device); }

double address(napi_env /*env*/, Memory memory) { return address_of(memory.data()); }

std::string_view read_text(napi_env /*env*/, const WGPUStringView* text) { return text_of(*text); }

void read(napi_env /*env*/, const std::byte* from, Memory to) {
  std::copy_n(from, to.size(), to.data());
}

void write(napi_env /*env*/, Memory from, std::byte* to) { std::ranges::copy(from, to); }

napi_value allocate(napi_env env, std::size_t size) {
  void* const zeros = std::calloc(std::max<std::size_t>(size, 1), 1);
  if (zeros == nullptr) throw std::bad_alloc();
  const auto free = [](napi_env, void* it, void*) { std::free(it); };
  napi_value buffer = nullptr;
  check(napi_create_external_arraybuffer(env, zeros, size, free, nullptr, &buffer));
  return buffer;
}

void detach(napi_env env, napi_value buffer) { check(napi_detach_arraybuffer(env, buffer)); }

void account(napi_env env, std::int64_t bytes) {
  std::int64_t total = 0;
  check(napi_adjust_external_memory(env, bytes, &total));
}

template <class Result, class... Parameters>
napi_value call_from_js(Result (*function)(napi_env, Parameters...), napi_env env,
                        napi_callback_info info) {
  std::array<napi_value, sizeof...(Parameters)> given{};
  std::size_t count = given.size();
  check(napi_get_cb_info(env, info, &count, given.data(), nullptr, nullptr));
  const auto call = [&](auto... values) {
    return function(env, from_js<std::decay_t<Parameters>>(env, values)...);
  };
  if constexpr (std::is_void_v<Result>) {
    std::apply(call, given);
    return nullptr;
  } else {
    return to_js(env, std::apply(call, given));
  }
}

template <auto kFunction>
napi_property_descriptor exported(const char* name) {
  const auto method = [](napi_env env, napi_callback_info info) {
    return throwing_to_js(env, [&] { return call_from_js(kFunction, env, info); });
  };
  return {name, nullptr, method, nullptr, nullptr, nullptr, napi_enumerable, nullptr};
}

napi_value fill_exports(napi_env env, napi_value exports) {
  const std::array methods{exported<load>("load"),
                           exported<run>("run"),
                           exported<wait>("wait"),
                           exported<listen>("listen"),
                           exported<adopt_device>("adoptDevice"),
                           exported<forget_device>("forgetDevice"),
                           exported<address>("address"),
                           exported<read_text>("readText"),
                           exported<read>("read"),
                           exported<write>("write"),
                           exported<allocate>("allocate"),
                           exported<detach>("detach"),
                           exported<account>("account")};
  check(napi_define_properties(env, exports, methods.size(), methods.data()));
  describe_header(env, exports);
  return exports;
}

}  // namespace
}  // namespace halyard::node

NAPI_MODULE_INIT() {
  using namespace halyard::node;
  return throwing_to_js(env, [&] { return fill_exports(env, exports); });
}
