#pragma once

// As much of CUDA C++ as the project's kernels use, for a compiler for the host.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <tuple>
#include <utility>

#include "threads.hpp"

#define __CUDACC__
#define __global__
#define __device__
#define __host__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __shared__ thread_local  // Static, and allowed after `extern`.

#define threadIdx ::halyard::fake::place.thread
#define blockIdx ::halyard::fake::place.block
#define blockDim ::halyard::fake::place.shape.block
#define gridDim ::halyard::fake::place.shape.grid
inline constexpr int warpSize = halyard::fake::kWarpSize;

template <class T>
struct alignas(16) Vector4 {
  T x, y, z, w;
};
using int4 = Vector4<int>;
using uint4 = Vector4<unsigned>;
using float4 = Vector4<float>;

using std::max;
using std::min;

inline unsigned __float_as_uint(float value) { return std::bit_cast<unsigned>(value); }
inline float __uint_as_float(unsigned bits) { return std::bit_cast<float>(bits); }
inline int __popc(unsigned bits) { return std::popcount(bits); }
auto __ldg(const auto* address) { return *address; }
auto __ldcs(const auto* address) { return *address; }

template <class T>
T __dp4a(T a, T b, T sum) {
  using Byte = std::conditional_t<std::is_signed_v<T>, std::int8_t, std::uint8_t>;
  auto total = static_cast<unsigned>(sum);
  for (int at = 0; at < 32; at += 8) total += Byte(a >> at) * Byte(b >> at);
  return static_cast<T>(total);
}

template <class T>
T atomicAdd(T* address, std::type_identity_t<T> value) {
  return std::exchange(*address, *address + value);
}
template <class T>
T atomicExch(T* address, std::type_identity_t<T> value) {
  return std::exchange(*address, value);
}

inline void __syncthreads() { halyard::fake::sync_block(); }
inline void __syncwarp(unsigned mask = ~0U) { halyard::fake::exchange(mask, 0); }

template <class T>
T __shfl_sync(unsigned mask, T value, unsigned lane) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof(T));
  std::memcpy(&value, &halyard::fake::exchange(mask, bits)[lane % warpSize], sizeof(T));
  return value;
}
auto __shfl_xor_sync(unsigned mask, auto value, unsigned flip) {
  return __shfl_sync(mask, value, halyard::fake::place.lane ^ flip);
}
auto __shfl_down_sync(unsigned mask, auto value, unsigned delta) {
  const unsigned lane = halyard::fake::place.lane;
  return __shfl_sync(mask, value, lane + delta < warpSize ? lane + delta : lane);
}
template <class T>
T __reduce_add_sync(unsigned mask, T value) {
  std::uint64_t sum = 0;
  for (const std::uint64_t lane : halyard::fake::exchange(mask, value)) sum += lane;
  return static_cast<T>(sum);
}

namespace halyard::fake {

template <auto kKernel, class... Parameters>
HostKernel twin_of(void (* /*kernel*/)(Parameters...)) {
  return {{sizeof(Parameters)...}, []([[maybe_unused]] const std::string* arguments) {
            [[maybe_unused]] const auto next = [&]<class T>(std::type_identity<T>) {
              T value;
              std::memcpy(static_cast<void*>(&value), (arguments++)->data(), sizeof(T));
              return value;
            };
            // Braces take the arguments in order.
            std::apply(kKernel,
                       std::tuple<Parameters...>{next(std::type_identity<Parameters>())...});
          }};
}

}  // namespace halyard::fake

#define HALYARD_FAKE_TWIN(name)    \
  static const bool kTwin_##name = \
      halyard::fake::add_twin(#name, halyard::fake::twin_of<name>(name));
