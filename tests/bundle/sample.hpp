#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include <gmock/gmock.h>

#include "bundle/read.hpp"
#include "halyard/entry_point.hpp"

namespace halyard::bundle {

inline constexpr std::array<std::uint32_t, 6> kWords{10, 11, 12, 13, 14, 15};
inline constexpr std::array<std::uint32_t, 7> kTimedWords{20, 21, 22, 23, 24, 25, 26};
inline constexpr std::string_view kOddBytes = "seven b";

/// Two entry points that share a payload. Between them, every field has a value of its own.
inline std::vector<EntryPoint> sample() {
  const Size twice(1, {{SizeOp::constant, 0}, {SizeOp::number, 2}, {SizeOp::multiply}});
  return {
      {.name = "full",
       .stage = Stage::vertex,
       .bindings =
           {{{"weights", "w"}, BindingKind::storage_buffer, Access::write, 1, 7, 1ULL << 40},
            {.kind = BindingKind::uniform_buffer,
             .access = Access::read,
             .set = 3,
             .binding = 2,
             .min_size = 48,
             .block = {{{ScalarType::int16, 2}, {ScalarType::float32, 48, {{16, 0}, {4, 3}}}},
                       true}},
            {{"shadows"},
             BindingKind::sampled_texture,
             Access::read,
             3,
             3,
             0,
             4,
             Dimension::d2_array,
             Numeric::floating,
             true,
             true},
            {{"linear"}, BindingKind::sampler, Access::read, 3, 4},
            {.kind = BindingKind::storage_texture,
             .access = Access::write,
             .set = 4,
             .numeric = Numeric::signed_integer,
             .format = Format::r32sint}},
       .push_size = 20,
       .push_members = {{"address", ScalarType::uint64, {0}},
                        {"colour", ScalarType::float32, {8, 12, 16}}},
       .constants = {{"", 0, ScalarType::uint32, 64},
                     {"tolerance", 9, ScalarType::float64, UINT64_MAX}},
       .group_size = {{twice, {4}, {1}}},
       .array_lengths = {twice},
       .workgroup_memory = {{1ULL << 33}, {16, {twice, {3}}}},
       .private_memory = {{8, {twice}}},
       .task_payload = {{12, {twice}}},
       .inputs = {{"position", 1, ScalarType::float32, 3}, {"", 5, ScalarType::int16, 2, 1}},
       .outputs = {{"shade", 2, ScalarType::float16, 4}},
       .sampler_pairs = {{2, 3}},
       .writes_point_size = true,
       .uses_addresses = true,
       .variants = {{"fast",
                     "spirv",
                     bytes_of(kWords),
                     "main",
                     {"int8", "own"},
                     {{1, 4, 5}},
                     nullptr,
                     {{{{MatrixRole::b, ScalarType::int8, twice, 16, 2}}, true}}},
                    {"other", "vendor-isa", bytes_of(kOddBytes), "k", {}, {}}},
       .timed_variants =
           {{"fast", "spirv", bytes_of(kTimedWords), "main", {"clock"}, {{1, 5, 6}}}}},
      {.name = "bare",
       .stage = Stage::mesh,
       .max_vertices = 3,
       .max_primitives = 1,
       .variants = {{.format = "spirv", .code = bytes_of(kWords)}}},
  };
}

inline void expect_invalid(Bytes bytes, std::string_view cause) {
  const auto result = read(bytes);
  ASSERT_FALSE(result) << "expected: " << cause;
  EXPECT_EQ(result.error().code, ErrorCode::invalid_bundle);
  EXPECT_THAT(result.error().message, testing::HasSubstr(cause));
}

}  // namespace halyard::bundle
