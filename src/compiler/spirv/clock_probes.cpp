#include "compiler/spirv/clock_probes.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "compiler/spirv/editor.hpp"
#include "compiler/spirv/integers.hpp"
#include "compiler/spirv/usage.hpp"

namespace halyard::compiler::spirv {
namespace {

using enum spv::Op;

/// A stripe's size, as a shift. Its alignment frees as many bits of the address for their number.
constexpr std::uint32_t kStripeBits = 4;
/// The distance between a dispatch's stripes, as a shift.
constexpr std::uint32_t kStrideBits = 8;

/// The members of a stripe.
enum class Moment : std::uint8_t { start, end };

class Prober {
 public:
  explicit Prober(const Module& module) : module_(module), editor_(module) {
    declare_needs();
    const Id stripe = editor_.block_type({u64_, u64_});
    editor_.place_member(stripe, 0, 0);
    editor_.place_member(stripe, 1, 8);
    stripe_pointer_ = editor_.pointer_type(stripe, spv::StorageClass::PhysicalStorageBuffer);
  }

  void add(const Usage& usage, std::uint32_t offset) {
    const Instruction& entry_point = *usage.entry_point;
    const Instruction& function = module_.definition(entry_point.operands[1]);
    // Several entry points may name one function.
    const auto [known, is_new] = sources_.try_emplace(function.result);
    if (is_new) {
      known->second = {address_for(usage, offset), built_in(entry_point, spv::BuiltIn::WorkgroupId),
                       built_in(entry_point, spv::BuiltIn::LocalInvocationIndex)};
      call_probe(function, known->second);
    }
    list(entry_point, known->second);
    added_.insert(&entry_point);
  }

  /// Vulkan's validation judges a module whole, and would hold the probes against a stage that has
  /// no subgroups. So only the entry points that were added stay.
  Result<Binary> finish() {
    for (const Instruction& each : module_.instructions()) {
      const bool is_mode = each.op == OpExecutionMode || each.op == OpExecutionModeId;
      if (is_mode ? !sources_.contains(each.operands[0])
                  : each.op == OpEntryPoint && !added_.contains(&each)) {
        editor_.remove(each);
      }
    }
    return editor_.finish();
  }

 private:
  struct PushedAddress {
    Id variable = 0;
    std::uint32_t member = 0;
  };
  struct Input {
    Id variable = 0;
    Id type = 0;
    Id scalar = 0;  ///< A shader may have declared it as signed.
  };
  /// What an entry point's probes read.
  struct Sources {
    PushedAddress address{};
    Input group{};
    Input invocation{};
  };

  void declare_needs() {
    using enum spv::Capability;
    for (const spv::Capability each : {Int64, Int64Atomics, ShaderClockKHR, GroupNonUniform}) {
      editor_.add(each);
    }
    editor_.raise_version(version(1, 3));  // The first with subgroups.
    editor_.add_extension("SPV_KHR_shader_clock");
    scope_ = editor_.allow_addresses();
  }

  /// An entry point can use only one push block, so the address has to join the one that it has.
  PushedAddress address_for(const Usage& usage, std::uint32_t offset) {
    for (const Variable& variable : usage.variables) {
      if (variable.is_used && variable.storage() == spv::StorageClass::PushConstant) {
        const auto [known, is_new] = extended_.try_emplace(variable.id());
        if (is_new) known->second = extend(*variable.declaration, offset);
        return known->second;
      }
    }
    const Id block = editor_.block_type({u64_});
    editor_.place_member(block, 0, offset);
    return {editor_.variable(block, spv::StorageClass::PushConstant), 0};
  }

  /// The variable takes a new type, since other variables and values may have its old one.
  PushedAddress extend(const Instruction& variable, std::uint32_t offset) {
    const Instruction& old = module_.pointee(variable);
    Words members(old.operands.begin(), old.operands.end());
    const auto count = static_cast<std::uint32_t>(members.size());
    members.push_back(u64_);
    const Id block = editor_.block_type(members);
    editor_.place_member(block, count, offset);
    for (const Instruction& each : module_.all(OpMemberDecorate)) {
      if (each.operands[0] != old.result) continue;
      Words operands(each.operands.begin(), each.operands.end());
      operands[0] = block;
      editor_.annotate(OpMemberDecorate, operands);
    }
    editor_.retype(variable, block);

    for (const Instruction& load : module_.all(OpLoad)) {
      if (load.operands[0] != variable.result) continue;
      editor_.replace(load);
      const Id whole = editor_.emit(OpLoad, block, {variable.result});
      Words parts;
      for (std::uint32_t i = 0; i < count; ++i) {
        parts.push_back(editor_.emit(OpCompositeExtract, members[i], {whole, i}));
      }
      editor_.emit(OpCompositeConstruct, old.result, parts);
      editor_.conclude();
    }
    return {variable.result, count};
  }

  /// An entry point may list only one variable for each built-in.
  Input built_in(const Instruction& entry_point, spv::BuiltIn which) {
    for (const Id id : entry_point.ids) {
      if (module_.value({id}, spv::Decoration::BuiltIn) != std::to_underlying(which)) continue;
      const Id type = module_.pointee(module_.definition(id)).result;
      return {id, type, integer_type(module_, type).scalar};
    }
    const Id type = which == spv::BuiltIn::WorkgroupId ? editor_.vector_type(u32_, 3) : u32_;
    const Id variable = editor_.variable(type, spv::StorageClass::Input);
    editor_.annotate(OpDecorate, {variable, std::to_underlying(spv::Decoration::BuiltIn),
                                  std::to_underlying(which)});
    return {variable, type, u32_};
  }

  void list(const Instruction& entry_point, const Sources& sources) {
    // The list comes last, and is all of the ids but the function's.
    Words listed(entry_point.ids.begin() + 1, entry_point.ids.end());
    Words operands(entry_point.operands.begin(), entry_point.operands.end() - std::ssize(listed));
    std::erase_if(listed, [&](Id id) {
      return id == sources.group.variable || id == sources.invocation.variable ||
             module_.definition(id).as<spv::StorageClass>(0) == spv::StorageClass::PushConstant;
    });
    operands.insert(operands.end(), listed.begin(), listed.end());
    operands.insert(operands.end(), {sources.group.variable, sources.invocation.variable});
    if (module_.binary().version() >= version(1, 4)) operands.push_back(sources.address.variable);
    editor_.replace(entry_point);
    editor_.emit(OpEntryPoint, operands);
  }

  /// The start is kept until the end, so that no work waits for it to be written. Each return has
  /// its own call. One shared ending would hold the invocations that return early until the rest of
  /// their subgroup came, and those may be at a barrier that waits for them.
  void call_probe(const Instruction& function, const Sources& sources) {
    const Id probe = define_probe(function.type, sources);
    const auto body = module_.body(function.result);
    // A function's variables have to come first.
    editor_.insert_before(*std::ranges::find_if(body, [](const Instruction& each) {
      return each.op != OpFunction && each.op != OpLabel && each.op != OpVariable &&
             each.op != OpLine && each.op != OpNoLine;
    }));
    const Id start = read_clock();
    for (const Instruction& each : body) {
      if (each.op != OpReturn) continue;
      editor_.insert_before(each);
      editor_.emit(OpFunctionCall, function.type, {probe, start});
    }
  }

  Id define_probe(Id no_result, const Sources& sources) {
    editor_.insert_at_end();
    const Id probe =
        editor_.emit(OpFunction, no_result, {0, editor_.function_type({no_result, u64_})});
    const Id start = editor_.emit(OpFunctionParameter, u64_, {});
    editor_.emit(OpLabel, {editor_.new_id()});
    const Id is_first = editor_.emit(OpIEqual, bool_, {load(sources.invocation), number(0)});
    const Id is_elected =
        editor_.emit(OpGroupNonUniformElect, bool_, {number(spv::Scope::Subgroup)});
    editor_.emit_if(editor_.emit(OpLogicalOr, bool_, {is_first, is_elected}), [&] {
      const Id end = read_clock();
      const Id end_stripe = stripe(sources, end);
      const Id start_stripe = stripe(sources, start);
      editor_.emit_if(is_first, [&] {
        raise(start_stripe, Moment::start, editor_.emit(OpNot, u64_, {start}));
      });
      raise(end_stripe, Moment::end, end);
    });
    editor_.emit(OpReturn, {});
    editor_.emit(OpFunctionEnd, {});
    return probe;
  }

  Id read_clock() { return editor_.emit(OpReadClockKHR, u64_, {number(spv::Scope::Device)}); }

  void raise(Id in_stripe, Moment moment, Id value) {
    const Id target = editor_.emit(OpAccessChain, time_pointer_, {in_stripe, number(moment)});
    editor_.emit(OpAtomicUMax, u64_,
                 {target, number(scope_), number(spv::MemorySemanticsMask::MaskNone), value});
  }

  /// Writes code that points to this group's stripe. Neighbours along any axis take different ones.
  Id stripe(const Sources& sources, Id time) {
    const auto narrow = [&](spv::Op op, Id a, Id b) { return editor_.emit(op, u32_, {a, b}); };
    const Id member = editor_.emit(OpAccessChain, pushed_pointer_,
                                   {sources.address.variable, number(sources.address.member)});
    const Id pushed = editor_.emit(OpLoad, u64_, {member});
    const Id low = editor_.emit(OpUConvert, u32_, {pushed});
    const Id bits = narrow(OpBitwiseAnd, low, number((1U << kStripeBits) - 1));
    const Id count = narrow(OpShiftLeftLogical, number(1), bits);
    const Id mask = narrow(OpISub, count, number(1));

    const Id group = load(sources.group);
    Id sum = editor_.emit(OpCompositeExtract, sources.group.scalar, {group, 0});
    for (const std::uint32_t axis : {1U, 2U}) {
      sum = narrow(OpIAdd, sum,
                   editor_.emit(OpCompositeExtract, sources.group.scalar, {group, axis}));
    }
    // A maximum across a wrap is useless, so each half of a 32-bit clock's has stripes of its own.
    const Id half = editor_.emit(OpUConvert, u32_,
                                 {editor_.emit(OpShiftRightLogical, u64_, {time, number(31)})});
    const Id by_half = narrow(OpBitwiseOr, narrow(OpShiftLeftLogical, sum, number(1)), half);
    const Id is_narrow = editor_.emit(OpULessThan, bool_, {half, number(2)});
    const Id choice = editor_.emit(OpSelect, u32_, {is_narrow, by_half, sum});
    const Id index = narrow(OpBitwiseAnd, choice, mask);
    const Id offset = narrow(OpShiftLeftLogical, index, number(kStrideBits));
    const Id first = editor_.emit(
        OpBitwiseAnd, u64_, {pushed, editor_.constant(u64_, 64, ~std::uint64_t{0} << kStripeBits)});
    const Id address =
        editor_.emit(OpIAdd, u64_, {first, editor_.emit(OpUConvert, u64_, {offset})});
    return editor_.emit(OpConvertUToPtr, stripe_pointer_, {address});
  }

  Id load(const Input& input) { return editor_.emit(OpLoad, input.type, {input.variable}); }
  Id number(auto value) { return editor_.uint32(static_cast<std::uint32_t>(value)); }

  const Module& module_;
  Editor editor_;
  // Declared ahead: among a call's arguments, their order would be up to the C++ compiler.
  Id bool_ = editor_.bool_type();
  Id u32_ = editor_.int_type(32, false);
  Id u64_ = editor_.int_type(64, false);
  Id pushed_pointer_ = editor_.pointer_type(u64_, spv::StorageClass::PushConstant);
  Id time_pointer_ = editor_.pointer_type(u64_, spv::StorageClass::PhysicalStorageBuffer);
  Id stripe_pointer_ = 0;
  spv::Scope scope_ = spv::Scope::Device;
  std::map<Id, PushedAddress> extended_;  ///< By variable.
  std::map<Id, Sources> sources_;         ///< By function.
  std::set<const Instruction*> added_;
};

}  // namespace

Result<Binary> add_clock_probes(const Module& module, const PushOffsets& offsets) {
  Prober prober(module);
  for (const Usage& usage : find_usage(module)) {
    const Instruction& entry_point = *usage.entry_point;
    if (entry_point.as<spv::ExecutionModel>(0) != spv::ExecutionModel::GLCompute) continue;
    const auto offset = offsets.find(entry_point.text(2));
    if (offset != offsets.end()) prober.add(usage, offset->second);
  }
  return prober.finish();
}

}  // namespace halyard::compiler::spirv
