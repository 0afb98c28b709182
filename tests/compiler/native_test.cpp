// What only the library can be asked. tests/cli/test_kernels.py has the rest.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <pthread.h>

#include "compiler/packing.hpp"

namespace halyard::compiler {
namespace {

using testing::ElementsAre;
using testing::Field;

constexpr std::string_view kCpp = R"(#include "halyard/cpu_kernel.h"
HALYARD_CPU_KERNEL void kernel(const HalyardCpuDispatch*, uint64_t, uint64_t, void*) {})";

/// A binding, six bytes of push constants, and two constants.
EntryPoint interface() {
  return {.name = "kernel",
          .bindings = {{.names = {"x"}, .access = Access::read}},
          .push_size = 6,
          .push_members = {{"a", ScalarType::float32, {0}}, {"b", ScalarType::int16, {4}}},
          .constants = {{"wide", 0, ScalarType::uint64}, {"flag", 1, ScalarType::boolean}}};
}

Source ptx(const std::string& parameters, const std::string& target = "sm_75") {
  return {target + ".ptx", "// .entry no()\n.version 7.0\n.target " + target +
                               ", debug\n/* .entry no() { */ .file 1 \".entry {\"\n"
                               ".visible .entry kernel(" +
                               parameters + ") .maxntid 64 { ret; }"};
}

PackDesc with_interface(std::vector<Source> sources) {
  return {.sources = std::move(sources), .interfaces = {interface()}};
}

TEST(Native, ASourceNeedNotBeOnDisk) {
  const Reflected packed(with_interface({{"nowhere/any.cpp", std::string(kCpp)}}));
  EXPECT_THAT(packed.variant().format, testing::StartsWith("elf-"));
  EXPECT_EQ(packed.variant().symbol, "kernel");
  for (const auto& path : packed.packed().dependencies) EXPECT_TRUE(exists(path)) << path;
}

TEST(Native, EveryTruncationOfCodeIsRefused) {
  const Reflected packed(with_interface({{"any.cpp", std::string(kCpp)}}));
  const Bytes code = packed.variant().code;
  const Source elf{"a.so", std::string(reinterpret_cast<const char*>(code.data()), code.size())};
  for (const Source& whole : {elf, ptx(".param .u64 a")}) {
    EXPECT_TRUE(pack(with_interface({whole})));
    const std::string contents = whole.contents.value_or("");
    for (std::size_t size = 0; size < contents.size(); ++size) {
      const auto result = pack(with_interface({{whole.path, contents.substr(0, size)}}));
      ASSERT_FALSE(result) << whole.path << size;
      ASSERT_EQ(result.error().code, ErrorCode::invalid_shader) << result.error().message;
    }
  }
}

TEST(Native, ParametersMayTakeEitherFormOrBeLeftOut) {
  for (const char* parameters :
       {"", ".param .u64 .ptr .global .align 16 a", ".param .align 8 .b8 a[16], .param .b8 b[8]",
        ".param .u64 a, .param .b32 b[2], .param .s64 c, .param .u8 d",
        ".param .u64 a, .param .b32 b[2], .param .f64 c, .param .u32 d"}) {
    EXPECT_TRUE(pack(with_interface({ptx(parameters)}))) << parameters;
  }
}

TEST(Native, AWrongParameterIsNamed) {
  const auto refused = [](const char* parameters, std::string_view phrase) {
    expect_refused(with_interface({ptx(parameters)}), ErrorCode::invalid_shader,
                   {"sm_75.ptx: kernel 'kernel'", phrase,
                    "binding 'x', the push constants, constant 'wide', constant 'flag'"});
  };
  refused(".param .u32 a", "4 bytes in parameter 1, which is for binding 'x' and takes 8 or 16");
  refused(".param .u64 a, .param .f32 b", "for the push constants and takes 8;");
  refused(".param .u64 a, .param .u64 b, .param .u32 c", "for constant 'wide' and takes 8;");
  refused(".param .u64 a, .param .u64 b, .param .u64 c, .param .u8 d, .param .u8 e",
          "has 5 parameters, and its interface gives 4");
}

TEST(Native, LaterArchitecturesArePreferred) {
  const Reflected packed(
      with_interface({ptx("", "sm_90"), ptx("", "sm_75"), ptx("", "sm_100"), ptx("", "sm_90a")}));
  const auto needs = [](const char* name) {
    return Field(&Variant::capabilities, ElementsAre(name));
  };
  EXPECT_THAT(packed->variants, ElementsAre(needs("compute_100"), needs("compute_90a"),
                                            needs("compute_90"), needs("compute_75")));
  expect_refused(with_interface({ptx(""), ptx("")}), ErrorCode::invalid_argument,
                 {"already has a variant for compute_75"});
}

TEST(Native, OnlyAComputeShaderTakesKernels) {
  expect_refused({.sources = {ptx("")}, .interfaces = {{.name = "kernel", .stage = Stage::vertex}}},
                 ErrorCode::invalid_argument, {"not a compute shader"});
}

// OpenBLAS has a fork handler that deadlocks while another thread multiplies matrices.
TEST(Compilers, AreStartedWithoutRunningForkHandlers) {
  static int forks = 0;
  ASSERT_EQ(pthread_atfork([] { ++forks; }, nullptr, nullptr), 0);
  EXPECT_TRUE(pack(with_interface({{"any.cpp", std::string(kCpp)}})));
  EXPECT_EQ(forks, 0);
}

}  // namespace
}  // namespace halyard::compiler
