#include <algorithm>
#include <deque>
#include <iterator>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "bundle/check.hpp"
#include "bundle/read.hpp"
#include "bundle/write.hpp"
#include "compiler/compile.hpp"
#include "compiler/failure.hpp"
#include "compiler/glsl_es/derive.hpp"
#include "compiler/language.hpp"
#include "compiler/native/code.hpp"
#include "compiler/native/unit.hpp"
#include "compiler/slang.hpp"
#include "compiler/source_cache.hpp"
#include "compiler/source_files.hpp"
#include "halyard/compiler.hpp"

namespace halyard::compiler {
namespace {

namespace fs = std::filesystem;

std::vector<std::byte> to_bytes(std::string_view contents) {
  const Bytes bytes = bytes_of(contents);
  return {bytes.begin(), bytes.end()};
}

std::string entry_name_of(const Payload& payload) {
  if (!payload.entry.empty()) return payload.entry;
  if (payload.entry_point && !payload.entry_point->name.empty()) return payload.entry_point->name;
  return base_name(payload.source.path);
}

/// That of its interface, or else the one that a name such as "lit.vert.metal" gives.
std::optional<Stage> payload_stage(const Payload& payload) {
  return payload.entry_point ? payload.entry_point->stage : stage_of(payload.source.path.stem());
}

/// Makes a bundle of each source, and merges them.
class Packer {
 public:
  Packer(const PackDesc& desc, std::vector<Diagnostic>& diagnostics)
      : desc_(desc), diagnostics_(diagnostics) {}

  Result<> add(const Source& source) {
    auto bytes = bundle_of(source);
    if (!bytes) return std::unexpected(bytes.error());
    auto entry_points = bundle::read(storage_.emplace_back(std::move(*bytes)));
    if (!entry_points) return in_file(source.path, entry_points.error());
    for (EntryPoint& entry : *entry_points) {
      if (!desc_.timed_variants) entry.timed_variants.clear();
      const auto defined = define(std::move(entry), source.path);
      if (!defined) return in_file(source.path, defined.error());
    }
    return {};
  }

  Result<> add(EntryPoint interface, const fs::path& path) {
    interface.variants.clear();
    interface.timed_variants.clear();
    if (const auto problem = bundle::find_inconsistency({&interface, 1})) {
      return failure(ErrorCode::invalid_argument, "{}", *problem);
    }
    return define(std::move(interface), path);
  }

  Result<> add_kernels(const Source& source) {
    const auto contents = read(source);
    if (!contents) return std::unexpected(contents.error());
    const Language language = language_of(source.path);
    if (language != Language::cpp && language != Language::cuda) {
      return attach_kernels(source.path, to_bytes(*contents));
    }
    const auto toolchains = native::toolchains_for(source.path, desc_);
    if (!toolchains) return in_file(source.path, toolchains.error());
    native::Unit unit;
    if (auto prepared = unit.prepare(source.path, *contents, desc_); !prepared) return prepared;
    for (const native::Toolchain& toolchain : *toolchains) {
      auto code = code_of(source.path, *contents, unit, toolchain);
      if (!code) return std::unexpected(code.error());
      if (auto attached = attach_kernels(source.path, std::move(*code)); !attached) return attached;
    }
    return {};
  }

  Result<> add(const Payload& payload) {
    const auto code = files_.contents_of(payload.source);
    if (!code) return std::unexpected(code.error());
    const auto attached = attach(payload, storage_.emplace_back(to_bytes(*code)));
    if (!attached) return in_file(payload.source.path, attached.error());
    return {};
  }

  Result<> add_glsl_es() {
    for (const auto& [name, origin] : origins_) {
      const auto added = glsl_es::add_variant(entry_points_[origin.index], storage_);
      if (added) continue;
      // A bundle may have been made on the way, and its name would then only mislead.
      return language_of(origin.path) == Language::bundle ? added
                                                          : in_file(origin.path, added.error());
    }
    return {};
  }

  Result<Packed> finish() && {
    packed_.bytes = bundle::write(entry_points_);
    // Its parts are consistent, but together they may be over a limit.
    if (const auto opened = bundle::read(packed_.bytes); !opened) {
      return failure(ErrorCode::limit_exceeded, "{}", opened.error().message);
    }
    packed_.dependencies = files_.paths();
    packed_.warnings = diagnostics_;
    return std::move(packed_);
  }

 private:
  struct Origin {
    fs::path path;
    std::size_t index = 0;        ///< Into entry_points_.
    std::ptrdiff_t payloads = 0;  ///< How many have been attached.
  };

  using Compiled = Result<std::vector<std::byte>>;

  Result<std::string> read(const Source& source) {
    return is_text(language_of(source.path)) ? files_.text_of(source) : files_.contents_of(source);
  }

  /// What `compile(findings)` gives, or gave before.
  template <class Compile>
  Compiled through_cache(const std::optional<SourceCacheEntry>& cached, const Compile& compile) {
    Findings findings;
    auto stored = cached ? cached->load(findings) : std::nullopt;
    const bool hit = stored.has_value();
    Compiled bytes = hit ? Compiled(*std::move(stored)) : compile(findings);
    if (hit) {
      ++packed_.cache_hits;
    } else if (bytes && cached) {
      if (const auto saved = cached->save(*bytes, findings); !saved)
        packed_.cache_error = saved.error();
    }
    files_.append(std::move(findings.includes));
    std::ranges::move(findings.diagnostics, std::back_inserter(diagnostics_));
    return bytes;
  }

  Compiled bundle_of(const Source& source) {
    const auto contents = read(source);
    if (!contents) return std::unexpected(contents.error());
    if (language_of(source.path) == Language::bundle) return to_bytes(*contents);
    const std::string toolchain = needs_slangc(source.path) ? slangc_identity() : "";
    return through_cache(
        SourceCacheEntry::find(source, *contents, desc_, toolchain),
        [&](Findings& findings) { return compile(source, *contents, desc_, findings); });
  }

  Compiled code_of(const fs::path& path, std::string_view contents, const native::Unit& unit,
                   const native::Toolchain& toolchain) {
    // The compiler does not say where it looked in vain. Asking it again each time is what shows
    // that a new file has shadowed an include.
    const auto paths = unit.includes(toolchain);
    if (!paths) return std::unexpected(paths.error());
    std::string key = toolchain.identity;
    for (const std::string& word : toolchain.command) key += '\0' + word;
    for (const fs::path& include : *paths) key += '\0' + include.string();
    const auto compile_unit = [&](Findings& findings) -> Compiled {
      for (const fs::path& include : *paths) std::ignore = findings.includes.read(include);
      return unit.compile(toolchain);
    };
    return through_cache(toolchain.identity.empty()
                             ? std::nullopt
                             : SourceCacheEntry::find({path}, contents, desc_, key),
                         compile_unit);
  }

  Result<> attach_kernels(const fs::path& path, std::vector<std::byte> code) {
    const Bytes kept = storage_.emplace_back(std::move(code));
    const auto attached = native::attach_kernels(
        {reinterpret_cast<const char*>(kept.data()), kept.size()}, entry_points_);
    if (!attached) return in_file(path, attached.error());
    return {};
  }

  Result<> define(EntryPoint entry, const fs::path& path) {
    const auto [first, is_new] = origins_.try_emplace(
        {entry.name, entry.stage}, Origin{.path = path, .index = entry_points_.size()});
    if (!is_new) {
      return failure(ErrorCode::invalid_argument,
                     "there is already an entry point called '{}', from {}", entry.name,
                     first->second.path.string());
    }
    entry_points_.push_back(std::move(entry));
    return {};
  }

  /// The stage counts only where several entry points have the name.
  Result<Origin*> origin_of(const std::string& name, std::optional<Stage> stage) {
    const auto first = origins_.lower_bound({name, Stage::compute});
    const auto last = origins_.upper_bound({name, Stage::mesh});
    if (first == last) {
      return failure(ErrorCode::not_found,
                     "no source has an entry point called '{}'; name the one that the payload "
                     "belongs to, or state its interface",
                     name);
    }
    if (std::next(first) == last) return &first->second;
    const auto found = stage ? origins_.find({name, *stage}) : origins_.end();
    if (found != origins_.end()) return &found->second;
    return failure(ErrorCode::invalid_argument,
                   "several stages have an entry point called '{0}'; put the payload's in its "
                   "file's name, as in {0}.vert.metal",
                   name);
  }

  Result<> attach(const Payload& payload, Bytes code) {
    if (code.empty()) return failure(ErrorCode::invalid_argument, "the payload is empty");
    if (payload.format.empty()) {
      return failure(ErrorCode::invalid_argument, "a payload needs a format, such as 'msl'");
    }
    if (payload.format == "spirv") {
      return failure(ErrorCode::invalid_argument,
                     "SPIR-V is always validated: give it as a .spv source, not as a payload");
    }
    const std::string name = entry_name_of(payload);
    if (payload.entry_point) {
      EntryPoint entry = *payload.entry_point;
      entry.name = name;
      if (auto added = add(std::move(entry), payload.source.path); !added) return added;
    }

    const auto origin = origin_of(name, payload_stage(payload));
    if (!origin) return std::unexpected(origin.error());
    Variant variant{.name = payload.source.path.filename().string(),
                    .format = payload.format,
                    .code = code,
                    .symbol = payload.symbol.empty() ? name : payload.symbol,
                    .capabilities = payload.capabilities};
    std::vector<Variant>& variants = entry_points_[(*origin)->index].variants;
    if (std::ranges::find(variants, variant.name, &Variant::name) != variants.end()) {
      return failure(ErrorCode::invalid_argument,
                     "entry point '{}' already has a variant called '{}'", name, variant.name);
    }
    variants.insert(variants.begin() + (*origin)->payloads++, std::move(variant));
    return {};
  }

  const PackDesc& desc_;
  std::vector<Diagnostic>& diagnostics_;
  SourceFiles files_;
  std::deque<std::vector<std::byte>> storage_;  ///< What the entry points' variants borrow.
  std::vector<EntryPoint> entry_points_;
  std::map<std::pair<std::string, Stage>, Origin> origins_;
  Packed packed_;
};

Result<> check_source(const Source& source) {
  if (!source.entry_points.empty() && !is_wgsl(source.path) && !needs_slangc(source.path)) {
    return failure(ErrorCode::invalid_argument,
                   "{}: entry points can be chosen only in WGSL, HLSL and Slang",
                   source.path.string());
  }
  for (const EntryRequest& request : source.entry_points) {
    if (request.stage > Stage::mesh || (!request.overrides.empty() && !is_wgsl(source.path))) {
      return failure(
          ErrorCode::invalid_argument, "{}: entry point '{}' is given {}", source.path.string(),
          request.name,
          request.stage > Stage::mesh ? "an unknown stage" : "overrides, which only WGSL has");
    }
  }
  if (language_of(source.path) != Language::unknown) return {};
  if (const std::string_view stage = unsupported_stage_of(source.path); !stage.empty()) {
    return failure(ErrorCode::unsupported, "{}: {} shaders are not supported", source.path.string(),
                   stage);
  }
  return failure(
      ErrorCode::invalid_argument,
      "{}: unknown language: a source's name ends in .comp, .vert, .frag, .task, .mesh, "
      ".wgsl, .hlsl, .slang, .spv or .hyb, or for kernels in .cpp, .so, .cu, .ptx or .cubin",
      source.path.string());
}

Result<> check(const PackDesc& desc) {
  if (desc.sources.empty() && desc.payloads.empty() && desc.interfaces.empty()) {
    return failure(ErrorCode::invalid_argument, "no sources to pack");
  }
  if (!desc.wgsl.overrides.empty() && !desc.wgsl.lenient_overrides &&
      std::ranges::none_of(desc.sources, is_wgsl, &Source::path)) {
    return failure(ErrorCode::invalid_argument, "the override '{}' is given, but no WGSL source",
                   desc.wgsl.overrides.front().name);
  }
  for (const Source& source : desc.sources) {
    if (auto checked = check_source(source); !checked) return checked;
  }
  return {};
}

Result<Packed> pack_all(const PackDesc& desc, std::vector<Diagnostic>& diagnostics) {
  if (const auto checked = check(desc); !checked) return std::unexpected(checked.error());
  Packer packer(desc, diagnostics);
  for (const EntryPoint& interface : desc.interfaces) {
    const auto added = packer.add(interface, "an interface");
    if (!added) return std::unexpected(added.error());
  }
  for (const Source& source : desc.sources) {
    if (holds_only_kernels(language_of(source.path))) continue;
    if (const auto added = packer.add(source); !added) return std::unexpected(added.error());
  }
  for (const Payload& payload : desc.payloads) {
    if (const auto added = packer.add(payload); !added) return std::unexpected(added.error());
  }
  for (const Source& source : desc.sources) {
    if (!holds_only_kernels(language_of(source.path))) continue;
    const auto added = packer.add_kernels(source);
    if (!added) return std::unexpected(added.error());
  }
  if (desc.glsl_es) {
    if (const auto added = packer.add_glsl_es(); !added) return std::unexpected(added.error());
  }
  return std::move(packer).finish();
}

}  // namespace

Result<Packed> pack(const PackDesc& desc, std::vector<Diagnostic>& diagnostics) {
  diagnostics.clear();
  return detail::guarded([&] {
    auto packed = guarded([&] { return pack_all(desc, diagnostics); });
    if (!packed &&
        std::ranges::count(diagnostics, Diagnostic::Level::error, &Diagnostic::level) == 0) {
      diagnostics.push_back({.message = packed.error().message});
    }
    return packed;
  });
}

Result<Packed> pack(const PackDesc& desc) {
  std::vector<Diagnostic> diagnostics;
  return pack(desc, diagnostics);
}

}  // namespace halyard::compiler
