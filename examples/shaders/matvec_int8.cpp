// matvec_int8.comp for the CPU, for any number of columns and of rows in a group. Highway compiles
// this file once for each instruction set. Only its headers are used, so the code needs no library.
#include "matvec_int8.hpp"

#include <algorithm>
#include <array>

#include "halyard/cpu_kernel.hpp"

#ifdef __aarch64__
#include <sys/auxv.h>
#define HWY_COMPILE_ONLY_STATIC
#elif defined(__x86_64__)
// These add nothing that the kernel uses.
#define HWY_DISABLED_TARGETS \
  (HWY_SCALAR | HWY_EMU128 | HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2)
#define HWY_COMPILE_ALL_ATTAINABLE
#else
#define HWY_COMPILE_ONLY_STATIC
#endif
#define HWY_HEADER_ONLY
#define HWY_TARGET_INCLUDE "matvec_int8.cpp"
#include <hwy/foreach_target.h>
// This has to follow it.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace matvec::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<std::int8_t> kBytes;
constexpr hn::ScalableTag<std::int32_t> kWords;
using Bytes = hn::Vec<decltype(kBytes)>;
using Words = hn::Vec<decltype(kWords)>;

// Each `add` adds the products of weights and inputs to `sums`, four to a lane. None saturates, so
// -128 is exact.
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3_DL
/// VNNI multiplies unsigned bytes by signed ones, so it is given each weight plus 128.
struct Products {
  static constexpr bool kIsBiased = true;
  static HWY_INLINE Words add(Bytes weights, Bytes inputs, Words sums) {
    const hn::ScalableTag<std::uint8_t> unsigned_bytes;
    const auto biased = hn::BitCast(unsigned_bytes, hn::Xor(weights, hn::SignBit(kBytes)));
    return hn::SumOfMulQuadAccumulate(kWords, biased, inputs, sums);
  }
};
#else
struct Products {
  static constexpr bool kIsBiased = false;
  static HWY_INLINE Words add(Bytes weights, Bytes inputs, Words sums) {
    return hn::SumOfMulQuadAccumulate(kWords, weights, inputs, sums);
  }
};
#endif

#if HWY_ARCH_ARM_A64 && HWY_TARGET_IS_NEON
/// Highway has SDOT only in a target that needs BF16 too, which Neoverse N1 and Cortex-A76 lack.
struct DotProducts {
  static constexpr bool kIsBiased = false;
  static HWY_INLINE Words add(Bytes weights, Bytes inputs, Words sums) {
    asm(".arch armv8.2-a+dotprod\n sdot %0.4s, %1.16b, %2.16b"
        : "+w"(sums.raw)
        : "w"(weights.raw), "w"(inputs.raw));
    return sums;
  }
};
#endif

/// The products of `x` with four rows, which share its loads.
template <class With>
HWY_INLINE std::array<std::int32_t, 4> multiply(const std::array<const std::int8_t*, 4>& rows,
                                                const std::int8_t* x, std::size_t columns) {
  const std::size_t lanes = hn::Lanes(kBytes);
  Words a = hn::Zero(kWords), b = a, c = a, d = a, bias = a;
  const auto step = [&](const auto& load) HWY_ATTR {
    const Bytes inputs = load(x);
    a = With::add(load(rows[0]), inputs, a);
    b = With::add(load(rows[1]), inputs, b);
    c = With::add(load(rows[2]), inputs, c);
    d = With::add(load(rows[3]), inputs, d);
    if constexpr (With::kIsBiased) bias = With::add(hn::Zero(kBytes), inputs, bias);
  };
  std::size_t at = 0;
  const auto whole = [&](const std::int8_t* from) HWY_ATTR { return hn::LoadU(kBytes, from + at); };
  const auto rest = [&](const std::int8_t* from)
                        HWY_ATTR { return hn::LoadN(kBytes, from + at, columns - at); };
  for (; at + lanes <= columns; at += lanes) step(whole);
  if (at < columns) step(rest);
  const auto total = [&](Words sums)
                         HWY_ATTR { return hn::ReduceSum(kWords, hn::Sub(sums, bias)); };
  return {total(a), total(b), total(c), total(d)};
}

template <class With>
void run(const HalyardCpuDispatch* dispatch, std::uint64_t first, std::uint64_t end,
         void* /*scratch*/) {
  namespace cpu = halyard::cpu;
  const auto x = cpu::binding<const std::int8_t>(dispatch, 0);
  const auto y = cpu::binding<std::int8_t>(dispatch, 1);
  const auto w = cpu::binding<const std::int8_t>(dispatch, 2);
  const std::size_t columns = cpu::constant<std::uint32_t>(dispatch, 0);
  const std::uint32_t shift = std::min(cpu::constant<std::uint32_t>(dispatch, 1), 31U);
  const std::size_t rows_per_group = cpu::constant<std::uint32_t>(dispatch, 2);
  if (columns == 0 || x.size() < columns) return;

  const std::size_t first_row = first * rows_per_group;
  const auto end_row = std::min<std::size_t>({end * rows_per_group, y.size(), w.size() / columns});
  if (first_row >= end_row) return;

  // A row from each quarter of the range makes four long streams, which the hardware prefetches
  // better than it does neighbouring rows. Where they run out, the last row stands in.
  const std::size_t quarter = (end_row - first_row + 3) / 4;
  for (std::size_t row = first_row; row < first_row + quarter; ++row) {
    const auto row_of = [&](std::size_t i) { return std::min(row + i * quarter, end_row - 1); };
    const auto start = [&](std::size_t i) { return &w[row_of(i) * columns]; };
    const auto sums = multiply<With>({start(0), start(1), start(2), start(3)}, x.data(), columns);
    for (std::size_t i = 0; i < sums.size(); ++i) {
      y[row_of(i)] = static_cast<std::int8_t>(std::clamp(sums[i] >> shift, -127, 127));
    }
  }
}

constexpr HalyardCpuKernel kKernel = run<Products>;

}  // namespace
}  // namespace matvec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace matvec {
namespace {

auto find_targets() {
#ifdef __x86_64__
  // Highway's own detection is in its library. These are the features that it compiles each for.
  __builtin_cpu_init();
#define HAS(feature) (__builtin_cpu_supports(feature) != 0)
  const bool avx2 = HAS("avx2") && HAS("bmi") && HAS("bmi2") && HAS("fma");
  const bool avx512 =
      avx2 && HAS("avx512f") && HAS("avx512vl") && HAS("avx512dq") && HAS("avx512bw");
  const bool vnni = avx512 && HAS("avx512vnni") && HAS("avx512vbmi2") && HAS("gfni");
  return std::to_array<Target>({{"AVX-512 VNNI", vnni, N_AVX3_DL::kKernel},
                                {"AVX-512", avx512, N_AVX3::kKernel},
                                {"AVX2", avx2, N_AVX2::kKernel},
                                {"SSE2", true, N_SSE2::kKernel}});
#elif HWY_ARCH_ARM_A64 && HWY_TARGET_IS_NEON
  const bool dot = (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0;
  return std::to_array<Target>({{"NEON dot", dot, HWY_NAMESPACE::run<HWY_NAMESPACE::DotProducts>},
                                {"NEON", true, HWY_NAMESPACE::kKernel}});
#else
  return std::to_array<Target>({{hwy::TargetName(HWY_TARGET), true, HWY_NAMESPACE::kKernel}});
#endif
}

// Set when the code is loaded. A local static, or noexcept, would need the C++ library.
const auto kTargets = find_targets();  // NOLINT(bugprone-throwing-static-initialization)

}  // namespace

std::span<const Target> targets() { return kTargets; }

}  // namespace matvec

HALYARD_CPU_KERNEL void matvec_int8(const HalyardCpuDispatch* dispatch, std::uint64_t first,
                                    std::uint64_t end, void* scratch) {
  const auto best = std::ranges::find(matvec::kTargets, true, &matvec::Target::is_supported);
  best->kernel(dispatch, first, end, scratch);
}
#endif
