// The addon's exports, which lib/addon.js describes. They trust their caller with addresses.

#include <algorithm>
#include <memory>
#include <unordered_map>

#include "calls.hpp"
#include "detachable.hpp"
#include "header.hpp"
#include "values.hpp"
#include "waiters.hpp"

namespace halyard::node {
namespace {

using Memory = std::span<std::byte>;

/// One for each time that lib/library.js is evaluated: on each thread, and in each context that a
/// test runner makes. It ends with its thread.
struct Session {
  Session(napi_env env, const std::string& path, napi_value receiver, const Call* its_calls)
      : functions(path), mailbox(*new Mailbox(env, receiver)), calls(its_calls) {}

  const Functions functions;
  Mailbox& mailbox;
  const Call* calls;
  std::unordered_multimap<double, double>
      adopted;  ///< Handles, and the functions that release them.
  Waiters waiters{functions};
};

void end_session(void* ended) {
  const std::unique_ptr<Session> it(static_cast<Session*>(ended));
  for (const auto& [handle, release] : it->adopted) {
    const Call call{release, {handle}};
    Caller{it->functions, it->mailbox, nullptr}.run({&call, 1});
  }
}

double load(napi_env env, const std::string& path, napi_value receiver, Memory calls) {
  auto session =
      std::make_unique<Session>(env, path, receiver, reinterpret_cast<const Call*>(calls.data()));
  check(napi_add_env_cleanup_hook(env, end_session, session.get()));
  return address_of(session.release());
}

double is_wgpu_native(napi_env /*env*/, const Session* session) {
  return session->functions.is_wgpu_native ? 1 : 0;
}

double run(napi_env /*env*/, const Session* session, std::size_t count, Memory bytes) {
  return Caller{session->functions, session->mailbox, bytes.data()}.run({session->calls, count});
}

void wait(napi_env /*env*/, Session* session, std::uintptr_t lane, WGPUInstance instance,
          WGPUDevice device, std::uint64_t future) {
  session->waiters.add(lane, {instance, device, {future}});
}

void listen(napi_env /*env*/, Session* session, WGPUDeviceDescriptor* descriptor,
            std::uintptr_t token) {
  session->mailbox.listen(*descriptor, token);
}

void adopt(napi_env /*env*/, Session* session, double handle, double release) {
  session->adopted.emplace(handle, release);
}

void forget(napi_env /*env*/, Session* session, double handle) {
  session->adopted.erase(session->adopted.find(handle));
}

double address(napi_env /*env*/, Memory memory) { return address_of(memory.data()); }

std::string_view read_text(napi_env /*env*/, const WGPUStringView* text) { return text_of(*text); }

void read(napi_env /*env*/, const std::byte* from, Memory to) {
  std::copy_n(from, to.size(), to.data());
}

void write(napi_env /*env*/, Memory from, std::byte* to) { std::ranges::copy(from, to); }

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
                           exported<is_wgpu_native>("isWgpuNative"),
                           exported<adopt>("adopt"),
                           exported<forget>("forget"),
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
