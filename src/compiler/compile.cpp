#include "compiler/compile.hpp"

#include <algorithm>
#include <deque>
#include <set>
#include <tuple>
#include <utility>

#include "bundle/blocks.hpp"
#include "bundle/check.hpp"
#include "bundle/limits.hpp"
#include "bundle/write.hpp"
#include "compiler/failure.hpp"
#include "compiler/glsl.hpp"
#include "compiler/language.hpp"
#include "compiler/slang.hpp"
#include "compiler/source_files.hpp"
#include "compiler/spirv/binary.hpp"
#include "compiler/spirv/declarations.hpp"
#include "compiler/spirv/module.hpp"
#include "compiler/spirv/timed_variants.hpp"
#include "compiler/spirv/variants.hpp"
#include "compiler/wgsl/translate.hpp"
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

using EntryPoints = Result<std::vector<EntryPoint>>;

constexpr std::string_view kNoSubgroups = "HALYARD_NO_SUBGROUPS";

auto interface_of(const EntryPoint& it) {
  return std::tie(it.bindings, it.push_members, it.constants, it.group_size, it.array_lengths,
                  it.workgroup_memory, it.private_memory, it.task_payload, it.inputs, it.outputs,
                  it.sampler_pairs);
}

[[maybe_unused]] std::unexpected<Error> no_wgsl(const fs::path& path) {
  return failure(ErrorCode::unavailable,
                 "{}: this build of Halyard has no WGSL compiler; install Rust, and configure "
                 "Halyard with -DHALYARD_WGSL=ON",
                 path.string());
}

/// One source on its way to a bundle. Errors name the file.
class Compilation {
 public:
  Compilation(const Source& source, std::string_view contents, const PackDesc& desc,
              Findings& findings)
      : source_(source),
        path_(source.path),
        contents_(contents),
        desc_(desc),
        findings_(findings) {}

  Result<std::vector<std::byte>> run() {
    EntryPoints entry_points = translate();
    if (!entry_points) return std::unexpected(entry_points.error());
    if (desc_.timed_variants) spirv::add_timed_variants(*entry_points, storage_);
    if (is_glsl(path_) && contents_.contains(kNoSubgroups) &&
        std::ranges::count(desc_.defines, kNoSubgroups, &Define::name) == 0) {
      const Result<> added = add_variants_without_subgroups(entry_points->front());
      if (!added) return std::unexpected(added.error());
    }
    std::set<std::pair<std::string, Stage>> names;
    for (EntryPoint& entry : *entry_points) {
      if (entry.name == "main") entry.name = base_name(path_);
      if (!names.emplace(entry.name, entry.stage).second) {
        return failure(ErrorCode::invalid_argument,
                       "{}: there is already an entry point called '{}'", path_.string(),
                       entry.name);
      }
    }
    auto bytes = write_bundle(*entry_points);
    if (!bytes) return in_file(path_, bytes.error());
    return bytes;
  }

 private:
  EntryPoints translate() {
    if (is_glsl(path_)) return derive(compile_glsl(path_, contents_, desc_, findings_));
    if (needs_slangc(path_)) return derive(compile_slang(source_, contents_, desc_, findings_));
    if (is_wgsl(path_)) {
#if HALYARD_WGSL
      return wgsl::compile(source_, contents_, desc_.wgsl, storage_, findings_.diagnostics);
#else
      return no_wgsl(path_);
#endif
    }
    auto words = spirv::decode(bytes_of(contents_));
    if (!words) return in_file(path_, words.error());
    return derive(std::move(words));
  }

  EntryPoints derive(Result<spirv::Words> words) {
    if (!words) return std::unexpected(words.error());
    const auto binary = spirv::validate(*std::move(words));
    if (!binary) return in_file(path_, binary.error());
    EntryPoints entry_points = spirv::derive_entry_points(*binary, storage_);
    if (!entry_points) return in_file(path_, entry_points.error());
    return entry_points;
  }

  /// Compiles a GLSL source a second time.
  Result<> add_variants_without_subgroups(EntryPoint& entry) {
    PackDesc second{.defines = desc_.defines, .include_directories = desc_.include_directories};
    second.defines.push_back({std::string(kNoSubgroups), "1"});
    const std::size_t reported = findings_.diagnostics.size();
    EntryPoints others = derive(compile_glsl(path_, contents_, second, findings_));
    if (!others) return std::unexpected(others.error());
    findings_.diagnostics.resize(reported);  // The same warnings.
    EntryPoint& other = others->front();
    if (interface_of(entry) != interface_of(other)) {
      return failure(ErrorCode::invalid_shader,
                     "{}: {} changes its bindings, constants or memory, which all variants share",
                     path_.string(), kNoSubgroups);
    }
    for (std::size_t i = 0; i < entry.bindings.size(); ++i) {
      bundle::add_view(entry.bindings[i].block, other.bindings[i].block);
    }
    for (Variant& variant : other.variants) {
      variant.name += "+no-subgroups";
      entry.variants.push_back(std::move(variant));
    }
    return {};
  }

  const Source& source_;
  const fs::path& path_;
  std::string_view contents_;
  const PackDesc& desc_;
  Findings& findings_;
  std::deque<spirv::Binary> storage_;  ///< What the variants borrow.
};

}  // namespace

Result<std::vector<std::byte>> compile(const Source& source, std::string_view contents,
                                       const PackDesc& desc, Findings& findings) {
  return Compilation(source, contents, desc, findings).run();
}

Result<std::vector<WgslEntryPoint>> check_wgsl(
    const Source& source, [[maybe_unused]] std::span<const std::string_view> barred,
    std::vector<Diagnostic>& diagnostics) {
  diagnostics.clear();
  return guarded([&] {
    const auto check = [&]() -> Result<std::vector<WgslEntryPoint>> {
      const auto text = SourceFiles().text_of(source);
      if (!text) return std::unexpected(text.error());
#if HALYARD_WGSL
      return wgsl::check(source, *text, barred, diagnostics);
#else
      return no_wgsl(source.path);
#endif
    };
    auto checked = check();
    if (!checked && diagnostics.empty())
      diagnostics.push_back({.message = checked.error().message});
    return checked;
  });
}

Result<std::vector<std::byte>> reflect(Bytes spirv) {
  return guarded([&]() -> Result<std::vector<std::byte>> {
    auto words = spirv::decode(spirv);
    if (!words) return std::unexpected(words.error());
    const auto binary = spirv::validate(std::move(*words));
    if (!binary) return std::unexpected(binary.error());
    std::deque<spirv::Binary> storage;
    const auto entry_points = spirv::reflect_and_tighten(spirv::Module(*binary), storage);
    if (!entry_points) return std::unexpected(entry_points.error());
    return write_bundle(*entry_points);
  });
}

}  // namespace halyard::compiler
