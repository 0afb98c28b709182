#include "calls.hpp"

#include "values.hpp"

namespace halyard::node {
namespace {

template <class T>
T argument(const Caller& caller, double value) {
  if constexpr (std::is_same_v<T, const void*>) {
    return caller.bytes + static_cast<std::size_t>(value);
  } else if constexpr (std::is_pointer_v<T>) {
    return pointer_at<T>(value);
  } else if constexpr (requires { &T::callback; }) {
    return caller.mailbox.expect<T>(static_cast<std::uintptr_t>(value));
  } else if constexpr (std::is_class_v<T>) {
    return *pointer_at<const T*>(value);
  } else if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(value);
  } else {
    return static_cast<T>(static_cast<std::int64_t>(value));
  }
}

double result(WGPUFuture future) { return static_cast<double>(future.id); }
double result(auto number) { return static_cast<double>(number); }
template <class T>
double result(T* pointer) {
  return address_of(reinterpret_cast<const void*>(pointer));
}

template <class Result, class... Parameters>
double invoke(const Caller& caller, const Call& call, Result (*function)(Parameters...),
              const char* name) {
  if (function == nullptr) throw std::runtime_error(std::string("the library lacks ") + name);
  return [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
    if constexpr (std::is_void_v<Result>) {
      function(argument<Parameters>(caller, std::get<kIndex>(call.arguments))...);
      return 0.0;
    } else {
      return result(function(argument<Parameters>(caller, std::get<kIndex>(call.arguments))...));
    }
  }(std::index_sequence_for<Parameters...>());
}

using Invoker = double (*)(const Caller&, const Call&);

#define HALYARD_FUNCTION(name)                                        \
  [](const Caller& caller, const Call& call) {                        \
    return invoke(caller, call, caller.functions.name, "wgpu" #name); \
  },
constexpr auto kInvokers = std::to_array<Invoker>({
#include "functions.inc"
});
#undef HALYARD_FUNCTION

}  // namespace

double Caller::run(std::span<const Call> calls) const {
  double last = 0;
  for (const Call& call : calls) {
    // It is NaN if a method was applied to an object of another class.
    const bool is_known = call.function >= 0 && call.function < kInvokers.size();
    if (!is_known) throw std::runtime_error("Illegal invocation");
    last = kInvokers[static_cast<std::size_t>(call.function)](*this, call);
  }
  return last;
}

}  // namespace halyard::node
