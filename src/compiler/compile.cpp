#include "compiler/compile.hpp"

#include <algorithm>
#include <deque>
#include <set>
#include <tuple>
#include <utility>

#include "bundle/blocks.hpp"
#include "bundle/check.hpp"
#include "bundle/limits.hpp"
#include "bundle/read.hpp"
#include "bundle/write.hpp"
#include "compiler/failure.hpp"
#include "compiler/glsl.hpp"
#include "compiler/language.hpp"
#include "compiler/spirv/binary.hpp"
#include "compiler/spirv/declarations.hpp"
#include "compiler/spirv/module.hpp"
#include "compiler/spirv/timed_variants.hpp"
#include "compiler/spirv/variants.hpp"
#include "compiler/wgsl/min_sizes.hpp"
#include "compiler/wgsl/wgsl.hpp"

namespace halyard::compiler {
namespace {

namespace fs = std::filesystem;

/// Never writes what could not be read back.
Result<std::vector<std::byte>> write_bundle(std::span<const EntryPoint> entry_points) {
  if (const auto excess = bundle::find_excess(entry_points)) {
    return failure(ErrorCode::limit_exceeded, "{}", *excess);
  }
  if (const auto problem = bundle::find_inconsistency(entry_points)) {
    return failure(ErrorCode::invalid_shader, "{}", *problem);
  }
  return bundle::write(entry_points);
}

Result<spirv::Words> to_spirv(const fs::path& path, std::string_view contents, const PackDesc& desc,
                              SourceFiles& files) {
  if (is_glsl(path)) return compile_glsl(path, contents, desc, files);
  if (is_wgsl(path)) {
#if HALYARD_WGSL
    return wgsl::compile(path, contents, desc.wgsl);
#else
    return failure(ErrorCode::unavailable,
                   "{}: this build of Halyard has no WGSL compiler; install Rust, and configure "
                   "Halyard with -DHALYARD_WGSL=ON",
                   path.string());
#endif
  }
  auto words = spirv::decode(bytes_of(contents));
  if (!words) return in_file(path, words.error());
  return words;
}

Result<std::vector<std::byte>> to_bundle(const fs::path& path, spirv::Words words,
                                         const PackDesc& desc) {
  const auto binary = spirv::validate(std::move(words));
  if (!binary) return std::unexpected(binary.error());
  std::deque<spirv::Binary> storage;
  auto entry_points = spirv::derive_entry_points(*binary, storage);
  if (!entry_points) return std::unexpected(entry_points.error());
  if (is_wgsl(path) && desc.wgsl.bounds_checks) {
    wgsl::require_one_element(spirv::Module(*binary), *entry_points);
  }
  if (desc.timed_variants) spirv::add_timed_variants(*entry_points, storage);

  std::set<std::pair<std::string, Stage>> names;
  for (EntryPoint& entry : *entry_points) {
    if (entry.name == "main") entry.name = base_name(path);
    if (!names.emplace(entry.name, entry.stage).second) {
      return failure(ErrorCode::invalid_argument, "there is already an entry point called '{}'",
                     entry.name);
    }
  }
  return write_bundle(*entry_points);
}

Result<std::vector<std::byte>> compile_once(const fs::path& path, std::string_view contents,
                                            const PackDesc& desc, SourceFiles& files) {
  auto words = to_spirv(path, contents, desc, files);
  if (!words) return std::unexpected(words.error());
  auto bytes = to_bundle(path, std::move(*words), desc);
  if (!bytes) return in_file(path, bytes.error());
  return bytes;
}

constexpr std::string_view kNoSubgroups = "HALYARD_NO_SUBGROUPS";

auto interface_of(const EntryPoint& it) {
  return std::tie(it.bindings, it.push_members, it.constants, it.group_size, it.array_lengths,
                  it.workgroup_memory, it.private_memory, it.task_payload, it.inputs, it.outputs,
                  it.sampler_pairs);
}

/// The bundle of a GLSL source, with the variants from its second compilation after its own.
Result<std::vector<std::byte>> with_fallback(Bytes usual, Bytes fallback) {
  auto entry_points = bundle::read(usual);
  auto others = bundle::read(fallback);
  if (!entry_points || !others) return std::unexpected((others ? entry_points : others).error());
  EntryPoint& entry = entry_points->front();
  if (interface_of(entry) != interface_of(others->front())) {
    return failure(ErrorCode::invalid_shader,
                   "{} changes its bindings, constants or memory, which all variants share",
                   kNoSubgroups);
  }
  for (std::size_t i = 0; i < entry.bindings.size(); ++i) {
    bundle::add_view(entry.bindings[i].block, others->front().bindings[i].block);
  }
  for (Variant& variant : others->front().variants) {
    variant.name += "+no-subgroups";
    entry.variants.push_back(std::move(variant));
  }
  return write_bundle(*entry_points);
}

}  // namespace

Result<std::vector<std::byte>> compile(const fs::path& path, std::string_view contents,
                                       const PackDesc& desc, SourceFiles& files) {
  auto usual = compile_once(path, contents, desc, files);
  if (!usual || !is_glsl(path) || !contents.contains(kNoSubgroups) ||
      std::ranges::count(desc.defines, kNoSubgroups, &Define::name) != 0) {
    return usual;
  }
  PackDesc second{.defines = desc.defines,
                  .include_directories = desc.include_directories,
                  .timed_variants = false};
  second.defines.push_back({std::string(kNoSubgroups), "1"});
  auto fallback = compile_once(path, contents, second, files);
  if (!fallback) return fallback;
  auto bytes = with_fallback(*usual, *fallback);
  if (!bytes) return in_file(path, bytes.error());
  return bytes;
}

Result<std::vector<std::byte>> reflect(Bytes spirv) {
  return guarded([&]() -> Result<std::vector<std::byte>> {
    auto words = spirv::decode(spirv);
    if (!words) return std::unexpected(words.error());
    const auto binary = spirv::validate(std::move(*words));
    if (!binary) return std::unexpected(binary.error());
    std::deque<spirv::Binary> storage;
    const auto entry_points = spirv::reflect_and_tighten(*binary, storage);
    if (!entry_points) return std::unexpected(entry_points.error());
    return write_bundle(*entry_points);
  });
}

}  // namespace halyard::compiler
