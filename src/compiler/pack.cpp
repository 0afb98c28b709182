#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "bundle/check.hpp"
#include "bundle/read.hpp"
#include "bundle/write.hpp"
#include "compiler/compile.hpp"
#include "compiler/failure.hpp"
#include "compiler/source_cache.hpp"
#include "compiler/source_files.hpp"
#include "compiler/wgsl/wgsl.hpp"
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
  if (payload.interface && !payload.interface->name.empty()) return payload.interface->name;
  return base_name(payload.source.path);
}

/// Makes a bundle of each source, and merges them.
class Packer {
 public:
  explicit Packer(const PackDesc& desc) : desc_(desc) {}

  Result<> add(const Source& source) {
    auto bytes = bundle_of(source);
    if (!bytes) return std::unexpected(bytes.error());
    auto entry_points = bundle::read(storage_.emplace_back(std::move(*bytes)));
    if (!entry_points) return in_file(source.path, entry_points.error());
    for (EntryPoint& entry : *entry_points) {
      const auto defined = define(std::move(entry), source.path);
      if (!defined) return in_file(source.path, defined.error());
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

  Packed finish() && {
    packed_.bytes = bundle::write(entry_points_);
    packed_.dependencies = files_.paths();
    return std::move(packed_);
  }

 private:
  struct Origin {
    fs::path path;
    std::size_t index = 0;        ///< Into entry_points_.
    std::ptrdiff_t payloads = 0;  ///< How many have been attached.
  };

  Result<std::vector<std::byte>> bundle_of(const Source& source) {
    const bool is_bundle = ending_of(source.path) == ".hyb";
    if (!is_bundle && !is_compilable(source.path)) {
      return failure(
          ErrorCode::invalid_argument,
          "{}: unknown language: a source's name ends in .comp, .vert, .frag, .wgsl, .spv or .hyb",
          source.path.string());
    }
    const auto contents = files_.contents_of(source);
    if (!contents) return std::unexpected(contents.error());
    if (is_bundle) return to_bytes(*contents);

    const auto cached = SourceCacheEntry::find(source.path, *contents, desc_);
    if (auto bytes = cached ? cached->load(files_) : std::nullopt) {
      ++packed_.cache_hits;
      return std::move(*bytes);
    }
    SourceFiles includes;
    auto bytes = compile(source.path, *contents, desc_, includes);
    if (bytes && cached) {
      if (const auto saved = cached->save(*bytes, includes); !saved) {
        packed_.cache_error = saved.error();
      }
    }
    files_.append(std::move(includes));
    return bytes;
  }

  Result<> define(EntryPoint entry, const fs::path& path) {
    const auto [first, is_new] =
        origins_.try_emplace(entry.name, Origin{.path = path, .index = entry_points_.size()});
    if (!is_new) {
      return failure(ErrorCode::invalid_argument,
                     "there is already an entry point called '{}', from {}", entry.name,
                     first->second.path.string());
    }
    entry_points_.push_back(std::move(entry));
    return {};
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
    if (payload.interface) {
      EntryPoint entry = *payload.interface;
      entry.name = name;
      entry.variants.clear();
      if (const auto problem = bundle::find_inconsistency({&entry, 1})) {
        return failure(ErrorCode::invalid_argument, "{}", *problem);
      }
      if (auto defined = define(std::move(entry), payload.source.path); !defined) return defined;
    }

    const auto origin = origins_.find(name);
    if (origin == origins_.end()) {
      return failure(ErrorCode::not_found,
                     "no source has an entry point called '{}'; name the one that the payload "
                     "belongs to, or state its interface",
                     name);
    }
    Variant variant{.name = payload.source.path.filename().string(),
                    .format = payload.format,
                    .code = code,
                    .symbol = payload.symbol.empty() ? name : payload.symbol,
                    .capabilities = payload.capabilities};
    std::vector<Variant>& variants = entry_points_[origin->second.index].variants;
    if (std::ranges::find(variants, variant.name, &Variant::name) != variants.end()) {
      return failure(ErrorCode::invalid_argument,
                     "entry point '{}' already has a variant called '{}'", name, variant.name);
    }
    variants.insert(variants.begin() + origin->second.payloads++, std::move(variant));
    return {};
  }

  const PackDesc& desc_;
  SourceFiles files_;
  std::deque<std::vector<std::byte>> storage_;  ///< What the entry points' variants borrow.
  std::vector<EntryPoint> entry_points_;
  std::map<std::string, Origin> origins_;
  Packed packed_;
};

}  // namespace

Result<Packed> pack(const PackDesc& desc) {
  return guarded([&]() -> Result<Packed> {
    if (desc.sources.empty() && desc.payloads.empty()) {
      return failure(ErrorCode::invalid_argument, "no sources to pack");
    }
    if (!desc.wgsl.overrides.empty() &&
        std::ranges::none_of(desc.sources, wgsl::is_wgsl, &Source::path)) {
      return failure(ErrorCode::invalid_argument, "the override '{}' is given, but no WGSL source",
                     desc.wgsl.overrides.front().name);
    }
    Packer packer(desc);
    for (const Source& source : desc.sources) {
      if (const auto added = packer.add(source); !added) return std::unexpected(added.error());
    }
    for (const Payload& payload : desc.payloads) {
      if (const auto added = packer.add(payload); !added) return std::unexpected(added.error());
    }
    return std::move(packer).finish();
  });
}

}  // namespace halyard::compiler
