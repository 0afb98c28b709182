#include "compiler/spirv/prints.hpp"

#include <utility>

#include "bundle/print_log.hpp"
#include "compiler/failure.hpp"
#include "compiler/spirv/editor.hpp"
#include "compiler/spirv/types.hpp"

namespace halyard::compiler::spirv {
namespace {

using enum spv::Op;
namespace print_log = bundle::print_log;

/// Gives each print a function of its own, so that no block of the shader has to be split.
class PrintLowering {
 public:
  explicit PrintLowering(const Module& module) : module_(module), editor_(module) {
    const Id words = editor_.add_declaration(OpTypeRuntimeArray, 0, {u32_});
    editor_.annotate(OpDecorate, {words, std::to_underlying(spv::Decoration::ArrayStride), 4});
    const Id block = editor_.block_type({u32_, words});
    editor_.place_member(block, 0, 0);
    editor_.place_member(block, 1, 4);
    log_pointer_ = editor_.pointer_type(block, spv::StorageClass::PhysicalStorageBuffer);
    for (std::uint32_t half = 0; half < 2; ++half) {
      address_.push_back(editor_.add_declaration(OpSpecConstant, u32_, {0}));
      editor_.annotate(OpDecorate, {address_.back(), std::to_underlying(spv::Decoration::SpecId),
                                    print_log::kAddressId + half});
    }
  }

  Result<> lower(const Instruction& print) {
    // Its ids are the instruction set, the format, and the arguments.
    const auto arguments = std::span(print.ids).subspan(2);
    const Instruction& format = module_.definition(print.ids[1]);
    Words types{print.type};
    for (const Id argument : arguments) types.push_back(module_.definition(argument).type);
    editor_.insert_at_end();
    Words call{editor_.emit(OpFunction, print.type, {0, editor_.function_type(types)})};
    Words parameters;
    for (const Id type : std::span(types).subspan(1)) {
      parameters.push_back(editor_.emit(OpFunctionParameter, type, {}));
    }
    editor_.emit(OpLabel, {editor_.new_id()});

    Words record{0};
    for (const std::uint32_t word : format.operands) record.push_back(editor_.uint32(word));
    bool printable = true;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      printable &= add_argument(parameters[i], module_.definition(types[i + 1]), record);
    }
    if (!printable || record.size() > print_log::kLargestRecord) {
      return failure(ErrorCode::unsupported, "cannot print \"{}\": {}", format.text(0),
                     printable ? "it is too long" : "an argument is neither a scalar nor a vector");
    }
    record.front() = editor_.uint32(static_cast<std::uint32_t>(record.size()));
    append_to_log(record);
    editor_.emit(OpReturn, {});
    editor_.emit(OpFunctionEnd, {});

    call.insert(call.end(), arguments.begin(), arguments.end());
    editor_.replace(print);
    editor_.emit(OpFunctionCall, print.type, call);
    editor_.conclude();
    return {};
  }

  Result<Binary> finish() const { return editor_.finish(); }

 private:
  /// Values narrower than a word are widened.
  bool add_argument(Id value, const Instruction& type, Words& record) {
    const bool is_vector = type.op == OpTypeVector;
    const Instruction& scalar = is_vector ? module_.definition(type.operands[0]) : type;
    const std::uint32_t count = is_vector ? type.operands[1] : 1;
    const auto known = scalar_type(scalar);
    if (!known || scalar.op == OpTypePointer) return false;
    const bool is_signed = scalar.op == OpTypeInt && scalar.operands[1] != 0;
    const std::uint32_t size = size_of(*known);
    const ScalarType word = scalar.op == OpTypeFloat ? ScalarType::float32
                            : is_signed              ? ScalarType::int32
                                                     : ScalarType::uint32;
    record.push_back(editor_.uint32(print_log::tag_of(size == 8 ? *known : word, count)));
    for (std::uint32_t i = 0; i < count; ++i) {
      Id part = is_vector ? editor_.emit(OpCompositeExtract, scalar.result, {value, i}) : value;
      if (size == 8) {
        part = editor_.emit(OpBitcast, pair_, {part});
        record.push_back(editor_.emit(OpCompositeExtract, u32_, {part, 0}));
        part = editor_.emit(OpCompositeExtract, u32_, {part, 1});
      } else if (scalar.op == OpTypeBool) {
        part = editor_.emit(OpSelect, u32_, {part, one_, zero_});
      } else if (size < 4 && scalar.op == OpTypeInt) {
        part = editor_.emit(is_signed ? OpSConvert : OpUConvert, u32_, {part});
      } else if (word != ScalarType::uint32) {
        if (size < 4) part = editor_.emit(OpFConvert, editor_.float_type(32), {part});
        part = editor_.emit(OpBitcast, u32_, {part});
      }
      record.push_back(part);
    }
    return true;
  }

  void append_to_log(const Words& record) {
    const auto has_room = [&](Id used) {
      return editor_.emit(OpULessThan, bool_, {used, capacity_});
    };
    const Id any_bits = editor_.emit(OpBitwiseOr, u32_, address_);
    editor_.emit_if(editor_.emit(OpINotEqual, bool_, {any_bits, zero_}), [&] {
      const Id address = editor_.emit(OpCompositeConstruct, pair_, address_);
      const Id log = editor_.emit(OpBitcast, log_pointer_, {address});
      const Id used = editor_.emit(OpAccessChain, word_pointer_, {log, zero_});
      // Looking first keeps the count from wrapping once the log is full.
      editor_.emit_if(has_room(editor_.emit(OpAtomicLoad, u32_, {used, scope_, zero_})), [&] {
        const Id start = editor_.emit(OpAtomicIAdd, u32_, {used, scope_, zero_, record.front()});
        editor_.emit_if(has_room(start), [&] {
          const auto word = [&](std::uint32_t i) {
            const Id index = editor_.emit(OpIAdd, u32_, {start, editor_.uint32(i)});
            return editor_.emit(OpAccessChain, word_pointer_, {log, one_, index});
          };
          for (std::uint32_t i = 1; i < record.size(); ++i) {
            editor_.emit(OpStore, {word(i), record[i],
                                   std::to_underlying(spv::MemoryAccessMask::Aligned), 4});
          }
          // The length comes last, and tells the host that the record is whole.
          using enum spv::MemorySemanticsMask;
          const Id release = editor_.uint32(std::to_underlying(Release | UniformMemory));
          editor_.emit(OpAtomicStore, {word(0), scope_, release, record.front()});
        });
      });
    });
  }

  const Module& module_;
  Editor editor_;
  Id bool_ = editor_.bool_type();
  Id u32_ = editor_.int_type(32, false);
  Id pair_ = editor_.vector_type(u32_, 2);
  Id word_pointer_ = editor_.pointer_type(u32_, spv::StorageClass::PhysicalStorageBuffer);
  Id zero_ = editor_.uint32(0);
  Id one_ = editor_.uint32(1);
  Id capacity_ = editor_.uint32(print_log::kCapacity);
  Id scope_ = editor_.uint32(std::to_underlying(editor_.allow_addresses()));
  Id log_pointer_ = 0;
  Words address_;
};

}  // namespace

bool is_print(const Module& module, const Instruction& instruction) {
  return instruction.op == OpExtInst && instruction.ids.size() >= 2 &&
         module.definition(instruction.ids[1]).op == OpString &&
         module.definition(instruction.operands[0]).text(0) == "NonSemantic.DebugPrintf";
}

Result<Binary> with_prints_logged(const Module& module) {
  PrintLowering lowering(module);
  for (const Instruction& each : module.instructions()) {
    if (module.value({each.result}, spv::Decoration::SpecId).value_or(0) / 2 ==
        print_log::kAddressId / 2) {
      return failure(ErrorCode::unsupported,
                     "a shader that prints cannot use the constant ids {} and {}",
                     print_log::kAddressId, print_log::kAddressId + 1);
    }
    if (!is_print(module, each)) continue;
    if (const auto lowered = lowering.lower(each); !lowered)
      return std::unexpected(lowered.error());
  }
  return lowering.finish();
}

}  // namespace halyard::compiler::spirv
