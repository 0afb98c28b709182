#include "compiler/packing.hpp"

#include <array>
#include <cstring>
#include <stdexcept>
#include <utility>

#include <gmock/gmock.h>
#include <spirv-tools/libspirv.hpp>

#include "bundle/read.hpp"

namespace halyard::compiler {
namespace {

template <class T>
T unwrap(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return std::move(*result);
}

}  // namespace

Source glsl(std::string_view text, const std::string& ending) {
  return {"kernel" + ending, "#version 460\n" + std::string(text)};
}

Source assembly(const std::string& text, int minor) {
  constexpr std::array kVersions{
      SPV_ENV_UNIVERSAL_1_0, SPV_ENV_UNIVERSAL_1_1, SPV_ENV_UNIVERSAL_1_2, SPV_ENV_UNIVERSAL_1_3,
      SPV_ENV_UNIVERSAL_1_4, SPV_ENV_UNIVERSAL_1_5, SPV_ENV_UNIVERSAL_1_6};
  spvtools::SpirvTools tools(kVersions.at(minor));
  std::string problem;
  tools.SetMessageConsumer([&](auto, auto, auto, const char* message) { problem = message; });
  std::vector<std::uint32_t> words;
  if (!tools.Assemble(text, &words)) throw std::runtime_error(problem);
  return {"module.spv", std::string(reinterpret_cast<const char*>(words.data()), 4 * words.size())};
}

Source empty_kernel(const EmptyKernel& kernel, int minor) {
  return assembly("OpCapability Shader\n" + kernel.capabilities + R"(
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    )" + kernel.modes +
                      "\n" + kernel.decorations + R"(
    %void = OpTypeVoid
    %function = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %uint3 = OpTypeVector %uint 3
    )" + kernel.declarations +
                      R"(
    %main = OpFunction %void None %function
    %start = OpLabel
    )" + kernel.code + R"(
    OpReturn
    OpFunctionEnd)",
                  minor);
}

Reflected::Reflected(const PackDesc& desc)
    : packed_(unwrap(pack(desc))), entries_(unwrap(bundle::read(packed_.bytes))) {}

std::vector<std::uint32_t> words_of(const Variant& variant) {
  const Bytes code = variant.code;
  std::vector<std::uint32_t> words(code.size() / 4);
  std::memcpy(words.data(), code.data(), 4 * words.size());
  return words;
}

std::string disassembly(const Variant& variant) {
  std::string text;
  EXPECT_TRUE(spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6).Disassemble(words_of(variant), &text));
  return text;
}

void expect_refused(const PackDesc& desc, ErrorCode code,
                    std::initializer_list<std::string_view> phrases) {
  const auto packed = pack(desc);
  ASSERT_FALSE(packed) << "expected: " << *phrases.begin();
  EXPECT_EQ(packed.error().code, code) << packed.error().message;
  for (const std::string_view phrase : phrases) {
    EXPECT_THAT(packed.error().message, testing::HasSubstr(phrase));
  }
}

void expect_refused(const Source& source, ErrorCode code,
                    std::initializer_list<std::string_view> phrases) {
  expect_refused(PackDesc{.sources = {source}}, code, phrases);
}

}  // namespace halyard::compiler
