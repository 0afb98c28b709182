#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "halyard/compiler.hpp"
#include "halyard/entry_point.hpp"

namespace halyard::compiler {

/// "kernel.comp", with `text` from its second line on, after `#version`.
Source glsl(std::string_view text, const std::string& ending = ".comp");

/// "module.spv", assembled as SPIR-V 1.`minor`.
Source assembly(const std::string& text, int minor = 3);

/// A compute module whose "main" has only `code`. It has the types %uint and %uint3.
struct EmptyKernel {
  std::string capabilities{};
  std::string modes = "OpExecutionMode %main LocalSize 1 1 1";
  std::string decorations{};
  std::string declarations{};
  std::string code{};
};
Source empty_kernel(const EmptyKernel& kernel, int minor = 3);

std::vector<std::uint32_t> words_of(const Variant& variant);
std::string disassembly(const Variant& variant);

/// A bundle that was packed and read back. A failure to pack throws, which fails the test.
class Reflected {
 public:
  explicit Reflected(const PackDesc& desc);
  explicit Reflected(const Source& source) : Reflected(PackDesc{.sources = {source}}) {}
  Reflected(const Reflected&) = delete;

  const Packed& packed() const { return packed_; }
  const std::vector<EntryPoint>& entries() const { return entries_; }
  /// The first entry point.
  const EntryPoint* operator->() const { return &entries_.at(0); }
  /// Its first variant.
  const Variant& variant() const { return entries_.at(0).variants.at(0); }
  std::vector<std::uint32_t> words() const { return words_of(variant()); }

 private:
  Packed packed_;
  std::vector<EntryPoint> entries_;
};

/// Expects packing to fail with `code` and a message that has all of `phrases`.
void expect_refused(const PackDesc& desc, ErrorCode code,
                    std::initializer_list<std::string_view> phrases);
void expect_refused(const Source& source, ErrorCode code,
                    std::initializer_list<std::string_view> phrases);

}  // namespace halyard::compiler
