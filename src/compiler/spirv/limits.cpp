#include "compiler/spirv/limits.hpp"

#include <algorithm>
#include <span>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include <spirv/unified1/spirv.hpp11>

#include "compiler/failure.hpp"

namespace halyard::compiler::spirv {
namespace {

struct Limit {
  std::string_view of;
  std::uint64_t most;
};

constexpr Limit kFileSize{"bytes", 32 << 20};
constexpr Limit kIdBound{"ids", 4'194'303};  // The specification's own.
constexpr Limit kEntryPoints{"entry points", 1024};
constexpr Limit kTypes{"composite and pointer types", 65'536};
constexpr Limit kTypeDepth{"levels of nesting in a type", 255};
constexpr Limit kTypeParts{"parts in a type", 65'536};
constexpr Limit kAllParts{"parts in all of its types and variables", 1 << 24};
constexpr Limit kNameSize{"bytes in a name", 4096};

Result<> check(std::uint64_t found, const Limit& limit) {
  if (found <= limit.most) return {};
  return failure(ErrorCode::limit_exceeded, "the module has more than {} {}", limit.most, limit.of);
}

/// A type as a tree, in which an array has one element.
struct TypeTree {
  std::uint64_t depth = 0;
  std::uint64_t parts = 1;
};

class Census {
 public:
  /// `operands` are all the words after the opcode.
  Result<> count(spv::Op op, std::span<const std::uint32_t> operands) {
    if (op == spv::Op::OpEntryPoint) return check(++entry_points_, kEntryPoints);
    if (operands.size() < 2) return {};
    const auto rest = operands.subspan(1);
    switch (op) {
      case spv::Op::OpName: return check_name(rest);
      case spv::Op::OpMemberName: return check_name(rest.subspan(1));
      case spv::Op::OpVariable: return check(all_parts_ += tree_of(operands[0]).parts, kAllParts);
      case spv::Op::OpTypeStruct: return add_type(operands[0], rest);
      case spv::Op::OpTypeArray:
      case spv::Op::OpTypeRuntimeArray:
      case spv::Op::OpTypeImage:
      case spv::Op::OpTypeSampledImage: return add_type(operands[0], rest.first(1));
      case spv::Op::OpTypeVector:
      case spv::Op::OpTypeMatrix: return add_type(operands[0], rest.first(1), operands.back());
      case spv::Op::OpTypeForwardPointer:
        forward_.insert(operands[0]);
        return check(forward_.size(), kTypes);
      // One that is declared ahead may lead back to itself, and so nothing follows it.
      case spv::Op::OpTypePointer:
        return add_type(operands[0], rest.last(forward_.contains(operands[0]) ? 0 : 1));
      default: return {};
    }
  }

 private:
  static Result<> check_name(std::span<const std::uint32_t> words) {
    const std::string_view text(reinterpret_cast<const char*>(words.data()), words.size_bytes());
    return check(text.substr(0, text.find('\0')).size(), kNameSize);
  }

  TypeTree tree_of(std::uint32_t type) const {
    const auto found = types_.find(type);
    return found == types_.end() ? TypeTree{} : found->second;
  }

  Result<> add_type(std::uint32_t id, std::span<const std::uint32_t> members,
                    std::uint64_t copies = 1) {
    TypeTree tree;
    for (const std::uint32_t member : members) {
      const TypeTree inner = tree_of(member);
      tree.depth = std::max(tree.depth, inner.depth + 1);
      tree.parts += copies * inner.parts;
    }
    types_[id] = tree;
    all_parts_ += tree.parts;
    for (const auto& [found, limit] : {std::pair(tree.depth, kTypeDepth),
                                       {tree.parts, kTypeParts},
                                       {all_parts_, kAllParts},
                                       {types_.size(), kTypes}}) {
      if (auto within = check(found, limit); !within) return within;
    }
    return {};
  }

  std::unordered_map<std::uint32_t, TypeTree> types_;
  std::unordered_set<std::uint32_t> forward_;
  std::uint64_t entry_points_ = 0;
  std::uint64_t all_parts_ = 0;
};

}  // namespace

Result<> check_file_size(std::size_t bytes) { return check(bytes, kFileSize); }

Result<> check_limits(const Words& words) {
  constexpr std::size_t kBoundWord = 3;
  Result<> within = check_file_size(std::span(words).size_bytes());
  if (within) within = check(words[kBoundWord], kIdBound);
  Census census;
  for (auto rest = std::span(words).subspan(kHeaderWords); within && !rest.empty();) {
    const std::uint32_t length = rest[0] >> spv::WordCountShift;
    if (length == 0 || length > rest.size()) break;  // The validator will say so.
    within =
        census.count(static_cast<spv::Op>(rest[0] & spv::OpCodeMask), rest.subspan(1, length - 1));
    rest = rest.subspan(length);
  }
  return within;
}

}  // namespace halyard::compiler::spirv
