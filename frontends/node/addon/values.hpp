#pragma once

#include <node_api.h>
#include <webgpu.h>

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

/// Conversions between JavaScript's values and C's.
namespace halyard::node {

inline void check(napi_status status) {
  if (status != napi_ok)
    throw std::runtime_error("a call of Node-API failed with status " + std::to_string(status));
}

/// Runs `body`, and turns a C++ exception into a JavaScript one.
auto throwing_to_js(napi_env env, const auto& body) -> decltype(body()) {
  try {
    return body();
  } catch (const std::exception& error) {
    napi_throw_error(env, nullptr, error.what());
    return {};
  }
}

/// An address travels as a double, whose 53 bits hold any in user space.
template <class Pointer>
Pointer pointer_at(double address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<Pointer>(static_cast<std::intptr_t>(address));
}

inline double address_of(const void* pointer) {
  return static_cast<double>(reinterpret_cast<std::intptr_t>(pointer));
}

inline std::string_view text_of(WGPUStringView text) {
  if (text.data == nullptr) return {};
  return text.length == WGPU_STRLEN ? std::string_view(text.data)
                                    : std::string_view(text.data, text.length);
}

inline napi_value to_js(napi_env /*env*/, napi_value value) { return value; }

inline napi_value to_js(napi_env env, double number) {
  napi_value value = nullptr;
  check(napi_create_double(env, number, &value));
  return value;
}

inline napi_value to_js(napi_env env, std::string_view text) {
  napi_value value = nullptr;
  check(napi_create_string_utf8(env, text.empty() ? "" : text.data(), text.size(), &value));
  return value;
}

/// A span is the memory of a typed array or a DataView, and is empty for `undefined`.
template <class T>
T from_js(napi_env env, napi_value value) {
  if constexpr (std::is_same_v<T, napi_value>) {
    return value;
  } else if constexpr (std::is_same_v<T, std::span<std::byte>>) {
    void* data = nullptr;
    std::size_t size = 0;
    napi_valuetype type{};
    check(napi_typeof(env, value, &type));
    if (type != napi_undefined) check(napi_get_buffer_info(env, value, &data, &size));
    return {static_cast<std::byte*>(data), size};
  } else if constexpr (std::is_same_v<T, std::string>) {
    std::size_t size = 0;
    check(napi_get_value_string_utf8(env, value, nullptr, 0, &size));
    std::string text(size, '\0');
    check(napi_get_value_string_utf8(env, value, text.data(), size + 1, &size));
    return text;
  } else if constexpr (std::is_pointer_v<T>) {
    return pointer_at<T>(from_js<double>(env, value));
  } else {
    double number = 0;
    check(napi_get_value_double(env, value, &number));
    return static_cast<T>(number);
  }
}

}  // namespace halyard::node
