#include <algorithm>
#include <deque>
#include <exception>
#include <map>
#include <new>
#include <utility>

#include "bundle/check.hpp"
#include "bundle/write.hpp"
#include "compiler/failure.hpp"
#include "compiler/glsl.hpp"
#include "compiler/source_files.hpp"
#include "compiler/spirv/binary.hpp"
#include "compiler/spirv/variants.hpp"
#include "halyard/compiler.hpp"

namespace halyard::compiler {
namespace {

std::unexpected<Error> in_file(const Source& source, const Error& error) {
  return failure(error.code, "{}: {}", source.path.string(), error.message);
}

Result<spirv::Words> to_spirv(const Source& source, const PackDesc& desc, SourceFiles& files) {
  if (!is_glsl(source.path) && source.path.extension() != ".spv") {
    return failure(ErrorCode::invalid_argument,
                   "{}: unknown language: a source's name ends in .comp, .vert, .frag or .spv",
                   source.path.string());
  }
  const Result<std::string> contents = source.contents ? *source.contents : files.read(source.path);
  if (!contents) return std::unexpected(contents.error());
  if (is_glsl(source.path)) return compile_glsl(source.path, *contents, desc, files);

  auto words = spirv::decode(bytes_of(*contents));
  if (!words) return in_file(source, words.error());
  return words;
}

std::string public_name(const std::string& symbol, const Source& source) {
  if (symbol != "main") return symbol;
  const std::string file = source.path.filename().string();
  return file.substr(0, file.find('.'));
}

/// Collects the entry points of one source after another.
class Packer {
 public:
  explicit Packer(const PackDesc& desc) : desc_(desc) {}

  Result<> add(const Source& source) {
    auto words = to_spirv(source, desc_, files_);
    if (!words) return std::unexpected(words.error());
    auto binary = spirv::validate(std::move(*words));
    if (!binary) return in_file(source, binary.error());
    auto entry_points = spirv::derive_entry_points(std::move(*binary), binaries_);
    if (!entry_points) return in_file(source, entry_points.error());

    for (EntryPoint& entry : *entry_points) {
      entry.name = public_name(entry.name, source);
      if (const auto [first, is_new] = origins_.try_emplace(entry.name, &source); !is_new) {
        return failure(ErrorCode::invalid_argument,
                       "{}: there is already an entry point called '{}', from {}",
                       source.path.string(), entry.name, first->second->path.string());
      }
      // Never write what could not be read back.
      if (auto problem = bundle::find_inconsistency({&entry, 1})) {
        return in_file(source, {ErrorCode::invalid_shader, std::move(*problem)});
      }
      entry_points_.push_back(std::move(entry));
    }
    return {};
  }

  Packed finish() const {
    return {.bytes = bundle::write(entry_points_), .dependencies = files_.paths()};
  }

 private:
  const PackDesc& desc_;
  SourceFiles files_;
  std::deque<spirv::Binary> binaries_;  ///< What the entry points' variants borrow.
  std::vector<EntryPoint> entry_points_;
  std::map<std::string, const Source*> origins_;
};

}  // namespace

Result<Packed> pack(const PackDesc& desc) try {
  if (desc.sources.empty()) return failure(ErrorCode::invalid_argument, "no sources to pack");
  Packer packer(desc);
  for (const Source& source : desc.sources) {
    if (const auto added = packer.add(source); !added) return std::unexpected(added.error());
  }
  return packer.finish();
} catch (const std::bad_alloc&) {
  // Short enough to need no allocation.
  return std::unexpected(Error{ErrorCode::out_of_memory, "out of memory"});
} catch (const std::exception& exception) {
  return failure(ErrorCode::invalid_shader, "the shader compiler failed: {}", exception.what());
}

}  // namespace halyard::compiler
