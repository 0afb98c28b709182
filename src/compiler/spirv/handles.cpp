#include "compiler/spirv/handles.hpp"

#include <vector>

#include "compiler/failure.hpp"

namespace halyard::compiler::spirv {
namespace {

/// The variables that a value or a pointer comes from; zero if it is no texture or sampler.
struct Provenance {
  Id variable = 0;
  Id sampler = 0;  ///< The one that the code has combined it with, if any.

  auto operator<=>(const Provenance&) const = default;
};

/// A function, and where its arguments come from.
using Call = std::pair<Id, std::vector<Provenance>>;

/// Functions that each call the next with their textures in two orders would double them every
/// time.
constexpr std::size_t kMaxCalls = 65536;

class HandleFollower {
 public:
  explicit HandleFollower(const Module& module) : module_(module) {}

  Result<HandleUses> follow(Id root) && {
    for (add({root, {}}); !pending_.empty();) {
      if (calls_.size() > kMaxCalls) {
        return failure(ErrorCode::limit_exceeded,
                       "it has more than {} calls that differ in function, textures or samplers",
                       kMaxCalls);
      }
      const Call& call = *pending_.back();
      pending_.pop_back();
      if (const auto done = follow(call); !done) return std::unexpected(done.error());
    }
    return std::move(uses_);
  }

 private:
  void add(Call call) {
    const auto [kept, is_new] = calls_.insert(std::move(call));
    if (is_new) pending_.push_back(&*kept);
  }

  Provenance provenance(Id id) const {
    if (const auto found = values_.find(id); found != values_.end()) return found->second;
    const Instruction& definition = module_.definition(id);
    const bool is_handle =
        definition.op == spv::Op::OpVariable &&
        definition.as<spv::StorageClass>(0) == spv::StorageClass::UniformConstant;
    return {.variable = is_handle ? id : 0};
  }

  // One pass will do: blocks come after those that dominate them, and handles pass no OpPhi.
  Result<> follow(const Call& call) {
    values_.clear();
    auto argument = call.second.begin();
    for (const Instruction& each : module_.body(call.first)) {
      if (each.op == spv::Op::OpFunctionParameter) {
        values_[each.result] = *argument++;
      } else if (each.op == spv::Op::OpFunctionCall) {
        Call callee{each.ids[0], {}};
        for (const Id id : std::span(each.ids).subspan(1)) callee.second.push_back(provenance(id));
        add(std::move(callee));
      } else if (const Id lost = lost_by(each); lost != 0) {
        return failure(ErrorCode::unsupported,
                       "the texture or sampler '{}' is an operand of {}; it may only be used, or "
                       "passed to a function",
                       module_.name({lost}), spv::OpToString(each.op));
      } else if (!each.ids.empty()) {
        note(each, provenance(each.ids[0]));
      }
    }
    return {};
  }

  /// The variable that an instruction puts where it cannot be followed, or zero.
  Id lost_by(const Instruction& instruction) const {
    switch (instruction.op) {
      using enum spv::Op;
      case OpStore:
      case OpCopyMemory:
      case OpReturnValue:
      case OpPhi:
      case OpSelect:
      case OpCompositeConstruct:
      case OpCompositeInsert:
        for (const Id id : instruction.ids) {
          if (const Id variable = provenance(id).variable; variable != 0) return variable;
        }
        return 0;
      default: return 0;
    }
  }

  void note(const Instruction& user, const Provenance& first) {
    if (first.variable == 0) return;
    HandleUse& use = uses_.variables[first.variable];
    HandleUse& sampler = first.sampler == 0 ? use : uses_.variables[first.sampler];
    switch (user.op) {
      using enum spv::Op;
      case OpLoad:
      case OpAccessChain:
      case OpInBoundsAccessChain:
      case OpCompositeExtract:
      case OpCopyObject:
      case OpCopyLogical: values_[user.result] = first; break;
      case OpImage: values_[user.result] = {first.variable}; break;
      case OpSampledImage:
        values_[user.result] = {first.variable, provenance(user.ids[1]).variable};
        uses_.pairs.emplace(first.variable, values_[user.result].sampler);
        break;
      case OpImageSampleImplicitLod:
      case OpImageSampleExplicitLod:
      case OpImageSampleProjImplicitLod:
      case OpImageSampleProjExplicitLod:
      case OpImageGather: use.samples = sampler.samples = true; break;
      case OpImageSampleDrefImplicitLod:
      case OpImageSampleDrefExplicitLod:
      case OpImageSampleProjDrefImplicitLod:
      case OpImageSampleProjDrefExplicitLod:
      case OpImageDrefGather: use.compares = sampler.compares = true; break;
      case OpImageRead: use.texels = combined(use.texels, Access::read); break;
      case OpImageWrite: use.texels = combined(use.texels, Access::write); break;
      case OpImageTexelPointer: use.texels = Access::read_write; break;  // For atomics.
      default: break;
    }
  }

  const Module& module_;
  std::set<Call> calls_;
  std::vector<const Call*> pending_;
  std::map<Id, Provenance> values_;  ///< In the call that is being followed.
  HandleUses uses_;
};

}  // namespace

Result<HandleUses> follow_handles(const Module& module, const Usage& usage) {
  return HandleFollower(module).follow(usage.entry_point->operands[1]);
}

}  // namespace halyard::compiler::spirv
