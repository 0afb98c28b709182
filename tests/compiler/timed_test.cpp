// Timed variants, run as raw kernels on a Vulkan device.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <numeric>
#include <utility>

#include <gmock/gmock.h>
#include <spirv/unified1/spirv.hpp11>

#include "compiler/packing.hpp"
#include "conformance/conformance.hpp"
#include "support/wgsl.hpp"

namespace halyard::compiler {
namespace {

using test::must;
using test::Words;
using testing::ElementsAre;
using testing::IsEmpty;

struct Stripe {
  std::uint64_t inverted_start = 0;
  std::uint64_t end = 0;
  std::array<std::uint64_t, 30> padding{};
};

/// The same code, but that its clock always reads `time`.
Words with_clock_stopped(Bytes code, std::uint64_t time) {
  Words words(code.size() / 4);
  std::memcpy(words.data(), code.data(), code.size());
  const auto head = [](std::uint32_t size, spv::Op op) {
    return size << spv::WordCountShift | std::to_underlying(op);
  };
  const std::uint32_t constant = words[3]++;
  std::uint32_t type = 0;
  for (std::size_t at = 5; at < words.size(); at += words[at] >> spv::WordCountShift) {
    if (words[at] != head(4, spv::Op::OpReadClockKHR)) continue;
    words[at] = head(4, spv::Op::OpCopyObject);
    type = words[at + 1];
    words[at + 3] = constant;
  }
  auto place = words.begin() + 5;
  while (*place != head(5, spv::Op::OpFunction)) place += *place >> spv::WordCountShift;
  words.insert(place, {head(5, spv::Op::OpConstant), type, constant,
                       static_cast<std::uint32_t>(time), static_cast<std::uint32_t>(time >> 32)});
  return words;
}

class Timed : public test::Conformance {
 protected:
  void SetUp() override {
    Conformance::SetUp();
    if (!device_) return;
    SKIP_WITHOUT(capability::shader_clock);
    SKIP_WITHOUT(capability::int64_atomics);
  }

  /// With 4 stripes, one buffer of that many words for all bindings, and push words 1, 2, 3 and so
  /// on.
  void run_timed(EntryPoint entry, const Variant& variant, std::size_t words, Groups groups) {
    const Buffer times = zeroed("times", sizeof stripes_);
    const Buffer output = zeroed("output", 4 * words);
    Words push(std::size_t{2} * ((entry.push_size + 7) / 8));
    std::iota(push.begin(), push.end(), 1);
    const auto address = std::bit_cast<std::array<std::uint32_t, 2>>(must(times.address()) | 2);
    push.insert(push.end(), address.begin(), address.end());
    entry.variants = {variant};
    entry.push_size = static_cast<std::uint32_t>(4 * push.size());
    entry.uses_addresses = true;

    const std::vector<Binding> bind(entry.bindings.size(), output);
    Graph graph;
    graph.dispatch(must(device_.create_kernel({.raw = entry})),
                   {.groups = groups, .bind = bind, .push = bytes_of(push)});
    run(graph);
    output_ = words_in(output);
    std::memcpy(static_cast<void*>(stripes_.data()), words_in(times).data(), sizeof stripes_);
  }

  /// `used` has a bit for each stripe.
  void expect_runs(const EntryPoint& entry, const Words& expected, Groups groups = {},
                   unsigned used = 1) {
    ASSERT_EQ(entry.timed_variants.size(), entry.variants.size());
    for (Variant variant : entry.timed_variants) {
      SCOPED_TRACE(entry.name + " " + variant.name);
      run_timed(entry, variant, expected.size(), groups);
      EXPECT_EQ(output_, expected);

      const Words stopped = with_clock_stopped(variant.code, time_);
      variant.code = bytes_of(stopped);
      run_timed(entry, variant, expected.size(), groups);
      expect_noted(used);
    }
  }

  void expect_noted(unsigned used) const {
    for (unsigned i = 0; i < stripes_.size(); ++i) {
      SCOPED_TRACE(i);
      const Stripe& stripe = stripes_[i];
      const bool is_used = (used >> i & 1) != 0;
      EXPECT_EQ(stripe.inverted_start, is_used ? ~time_ : 0);
      EXPECT_EQ(stripe.end, is_used ? time_ : 0);
      EXPECT_THAT(stripe.padding, testing::Each(0));
    }
  }

  std::uint64_t time_ = 0x1234'8765'4321;  ///< At which `expect_runs` stops the clock.
  Words output_;
  std::array<Stripe, 8> stripes_{};
};
INSTANTIATE_TEST_SUITE_P(, Timed, testing::Values("vulkan"), test::device_suffix);

Source writing(const std::string& text) {
  return glsl("layout(set = 2, binding = 7) buffer Out { uint words[]; };\n" + text);
}

TEST_P(Timed, GroupsSpreadOverTheStripesAlongEveryAxis) {
  const Reflected kernel(writing("void main() { atomicAdd(words[0], 1); }"));
  expect_runs(kernel.entries()[0], {2}, {2, 1, 1}, 0b11);
  expect_runs(kernel.entries()[0], {3}, {1, 3, 1}, 0b111);
  expect_runs(kernel.entries()[0], {50}, {1, 1, 50}, 0b1111);
}

TEST_P(Timed, EachHalfOfA32BitClockHasItsOwnStripes) {
  const Reflected kernel(writing("void main() { atomicAdd(words[0], 1); }"));
  for (const auto& [time, used] : {std::pair<std::uint64_t, unsigned>{1, 0b0101},
                                   {0x7fff'ffff, 0b0101},
                                   {0x8000'0000, 0b1010},
                                   {0xffff'ffff, 0b1010},
                                   {0x1'0000'0000, 0b1111}}) {
    time_ = time;
    expect_runs(kernel.entries()[0], {50}, {50, 1, 1}, used);
  }
}

TEST_P(Timed, SpanHoldsTheShadersOwnFirstAndLastReadings) {
  // The first invocation has long returned when one of another subgroup does, also early.
  const Reflected kernel(writing(R"(
    #extension GL_EXT_shader_realtime_clock : require
    #extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
    layout(local_size_x = 128) in;
    layout(push_constant) uniform P { uint rounds; };
    layout(set = 3, binding = 0) buffer Own { uint sum; uint spare; uint64_t first, last; };
    void main() {
      if (gl_LocalInvocationIndex == 0) first = clockRealtimeEXT();
      if (gl_LocalInvocationIndex != 101) return;
      for (uint i = 0; i < rounds * 20000; ++i) atomicAdd(words[0], 1);
      last = clockRealtimeEXT();
      if (rounds == 1) return;
      words[0] = 0;
    })"));
  run_timed(kernel.entries()[0], kernel->timed_variants.at(0), 6, {});
  EXPECT_EQ(output_[0], 20000);
  const auto reading = [&](int at) { return std::uint64_t{output_[at + 1]} << 32 | output_[at]; };
  // A clock of 32 bits may wrap meanwhile, and then its second stripe is used too.
  const auto since_first = [&](std::uint64_t time) -> std::int64_t {
    if (reading(2) <= UINT32_MAX) return static_cast<std::int32_t>(time - reading(2));
    return static_cast<std::int64_t>(time - reading(2));
  };
  EXPECT_GT(since_first(reading(4)), 0);
  EXPECT_TRUE(std::ranges::any_of(stripes_, [&](const Stripe& it) {
    return it.inverted_start != 0 && since_first(~it.inverted_start) <= 0;
  }));
  EXPECT_TRUE(std::ranges::any_of(stripes_, [&](const Stripe& it) {
    return it.end != 0 && since_first(it.end) >= since_first(reading(4));
  }));
}

TEST_P(Timed, KeepsBarriersAndTheVulkanMemoryModel) {
  const Reflected kernel(glsl(R"(
    #pragma use_vulkan_memory_model
    #extension GL_KHR_memory_scope_semantics : require
    #include <halyard/packed.glsl>
    layout(local_size_x = 64) in;
    layout(binding = 3) buffer Out { uint words[]; };
    shared uint tile[64];
    void main() {
      tile[gl_LocalInvocationIndex] = dot4U8Packed(gl_LocalInvocationIndex, 2);
      barrier();
      if (gl_LocalInvocationIndex == 0) words[gl_WorkGroupID.x] = tile[63 - gl_WorkGroupID.x];
    })"));
  ASSERT_EQ(kernel->variants.size(), 2);
  EXPECT_THAT(kernel->timed_variants.at(1).capabilities,
              ElementsAre("buffer-address", "int64", "int64-atomics", "memory-model",
                          "shader-clock", "spirv-1.5", "subgroup-basic"));
  expect_runs(kernel.entries()[0], {126, 124}, {2}, 0b11);
}

TEST_P(Timed, AddressFollowsAnyPushBlock) {
  struct Case {
    const char* members;
    const char* value;
    std::uint32_t expected;
    bool needs_scalar_layout = false;
  };
  for (const Case& each : std::to_array<Case>({
           {"uint a;", "9", 9},  // Declared, but not used.
           {"uint a, b, c;", "c", 3},
           {"layout(offset = 20) uint a; layout(offset = 4) uint b;", "10 * a + b", 62},
           {"layout(row_major) mat2 m; uint a[3];", "floatBitsToUint(m[1][0]) * a[2]", 14},
           {"uint a; Inner s;", "s.last", 9, true},  // The address falls in its padding.
       })) {
    SCOPED_TRACE(each.members);
    const Reflected kernel(writing(
        std::string("struct Inner { uvec4 v; uint last; }; layout(push_constant) uniform P {") +
        each.members + "}; void main() { words[0] = " + each.value + "; }"));
    expect_runs(kernel.entries()[0], {each.expected});
    EXPECT_EQ(std::ranges::count(kernel->timed_variants.at(0).capabilities, "scalar-layout"),
              each.needs_scalar_layout);
  }
}

/// "whole" and "twin" are one function, which loads all of a push block that "part" reads too.
/// "none" has no push constants, and signed built-ins.
Source four_kernels(int minor, const std::string& block = "%push") {
  const std::string lists = minor >= 4 ? " %push %out\n" : "\n";
  const auto function = [](const std::string& name, const std::string& code) {
    return name + " = OpFunction %void None %function\n" + name + "_0 = OpLabel\n" + code + "\n" +
           name + "_to = OpAccessChain %out_word %out %zero\nOpStore " + name + "_to " + name +
           "_value\nOpReturn\nOpFunctionEnd\n";
  };
  return assembly(
      R"(OpCapability Shader
    OpExtension "SPV_KHR_storage_buffer_storage_class"
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %whole "whole")" +
          lists + R"(OpEntryPoint GLCompute %whole "twin")" + lists +
          R"(OpEntryPoint GLCompute %part "part")" + lists +
          R"(OpEntryPoint GLCompute %none "none" %group %index)" + lists + R"(
    OpExecutionMode %whole LocalSize 1 1 1
    OpExecutionMode %part LocalSize 1 1 1
    OpExecutionMode %none LocalSize 1 1 1
    %file = OpString "four"
    OpDecorate %group BuiltIn WorkgroupId
    OpDecorate %index BuiltIn LocalInvocationIndex
    OpDecorate %pair Block
    OpMemberDecorate %pair 0 Offset 0
    OpMemberDecorate %pair 1 Offset 8
    OpDecorate %out DescriptorSet 1
    OpDecorate %out Binding 4
    OpLine %file 1 1
    %void = OpTypeVoid
    %function = OpTypeFunction %void
    %int = OpTypeInt 32 1
    %int3 = OpTypeVector %int 3
    %zero = OpConstant %int 0
    %pair = OpTypeStruct %int %int
    %in_int = OpTypePointer Input %int
    %in_int3 = OpTypePointer Input %int3
    %push_pair = OpTypePointer PushConstant %pair
    %push_word = OpTypePointer PushConstant %int
    %out_pair = OpTypePointer StorageBuffer %pair
    %out_word = OpTypePointer StorageBuffer %int
    %local = OpTypePointer Function %int
    %group = OpVariable %in_int3 Input
    %index = OpVariable %in_int Input
    %push = OpVariable %push_pair PushConstant
    %out = OpVariable %out_pair StorageBuffer
    )" +
          function("%whole",
                   (block == "%push" ? "" : block + " = OpCopyObject %push_pair %push\n") +
                       "%both = OpLoad %pair " + block +
                       "\n%whole_value = OpCompositeExtract %int %both 1") +
          function("%part", R"(OpLine %file 2 1
            %spare = OpVariable %local Function
            %first = OpAccessChain %push_word %push %zero
            %part_value = OpLoad %int %first)") +
          function("%none", "%at = OpLoad %int %index\n%none_value = OpNot %int %at"),
      minor);
}

TEST_P(Timed, EntryPointsShareOneModuleInEveryVersion) {
  for (const int minor : {0, 3, 4, 5, 6}) {
    SCOPED_TRACE(minor);
    const Reflected kernels(four_kernels(minor));
    const Words values{3, 3, 1, UINT32_MAX};
    for (std::size_t i = 0; i < values.size(); ++i) {
      const EntryPoint& entry = kernels.entries().at(i);
      expect_runs(entry, {values[i], 0, 0});
      EXPECT_EQ(entry.timed_variants.at(0).code.data(), kernels->timed_variants.at(0).code.data());
    }
  }
}

TEST_P(Timed, WgslMayHaveImmediatesAndOtherStages) {
  SKIP_WITHOUT_NAGA();
  const Reflected kernels(Source{"kernels.wgsl", R"(
    struct Push { v: vec4u, last: u32 }
    var<immediate> push: Push;
    var<workgroup> total: atomic<u32>;
    @group(0) @binding(0) var<storage, read_write> words: array<u32>;
    @compute @workgroup_size(16) fn sum(@builtin(workgroup_id) group: vec3u) {
      let all = push;
      atomicAdd(&total, all.last);
      workgroupBarrier();
      words[group.x] = atomicLoad(&total);
    }
    @compute @workgroup_size(1) fn plain() { words[1] = 7; }
    @vertex fn corner() -> @builtin(position) vec4f { return vec4f(push.v); }
    @fragment fn shade(@location(0) x: f32) -> @location(0) vec4f { return vec4f(dpdx(x)); })"});
  expect_runs(kernels.entries().at(0), {80, 80}, {2}, 0b11);
  expect_runs(kernels.entries().at(1), {0, 7});
  EXPECT_THAT(kernels.entries().at(2).timed_variants, IsEmpty());
}

TEST(TimedVariants, NeedExactlyWhatTheyUse) {
  const Reflected kernel(empty_kernel({}, 0));
  const Variant& timed = kernel->timed_variants.at(0);
  EXPECT_EQ(timed.name, "default");
  EXPECT_EQ(timed.symbol, "main");
  EXPECT_THAT(timed.capabilities, ElementsAre("buffer-address", "int64", "int64-atomics",
                                              "shader-clock", "subgroup-basic"));
  EXPECT_THAT(disassembly(timed), testing::Not(testing::HasSubstr("Barrier")));
}

TEST(TimedVariants, AreAbsentWhereAModuleCannotBeTimed) {
  const Reflected kernels(four_kernels(3, "%copy"));
  EXPECT_EQ(kernels->variants.size(), 1);
  EXPECT_THAT(kernels->timed_variants, IsEmpty());
}

}  // namespace
}  // namespace halyard::compiler
