#include "compiler/wgsl/workgroup_types.hpp"

#include <map>

namespace halyard::compiler::wgsl {
namespace {

using spirv::Id;
using spirv::Instruction;
using spirv::Words;
using spv::Op;

class Retyper {
 public:
  explicit Retyper(spirv::Editor& editor) : editor_(editor), module_(editor.module()) {}

  /// Takes the instructions in order, since a type comes before its uses.
  void visit(const Instruction& each) {
    if (each.op == Op::OpTypePointer) {
      replace_pointer(each);
    } else if (const auto pointer = pointers_.find(each.type); pointer != pointers_.end()) {
      editor_.replace(each);
      Words operands = operands_of(each);
      if (each.op == Op::OpVariable && operands.size() > 1) operands[1] = pointer->second.zero;
      editor_.emit(each.op, pointer->second.type, operands);
      editor_.conclude();
    } else if (each.op == Op::OpLoad || each.op == Op::OpStore) {
      const auto accessed = pointers_.find(module_.definition(each.operands[0]).type);
      if (accessed != pointers_.end()) convert(each, accessed->second);
    }
  }

 private:
  /// What takes the place of a pointer to an array or struct in workgroup memory.
  struct Pointer {
    Id type = 0;
    Id pointee = 0;
    Id zero = 0;  ///< A null constant of the pointee's type.
  };

  static Words operands_of(const Instruction& each) {
    return {each.operands.begin(), each.operands.end()};
  }

  bool is_aggregate(Id id) const {
    const Op op = module_.definition(id).op;
    return op == Op::OpTypeArray || op == Op::OpTypeStruct;
  }

  /// Anything but an array or struct, an array's length too, is its own twin.
  Id twin_of(Id id) {
    if (!is_aggregate(id)) return id;
    if (const auto known = twins_.find(id); known != twins_.end()) return known->second;
    const Instruction& type = module_.definition(id);
    Words parts = operands_of(type);
    for (Id& part : parts) part = twin_of(part);
    return twins_[id] = editor_.emit(type.op, 0, parts);
  }

  void replace_pointer(const Instruction& pointer) {
    if (pointer.as<spv::StorageClass>(0) != spv::StorageClass::Workgroup ||
        !is_aggregate(pointer.operands[1])) {
      return;
    }
    editor_.replace(pointer);
    const Id pointee = twin_of(pointer.operands[1]);
    pointers_[pointer.result] = {
        .type = editor_.emit(Op::OpTypePointer, 0, {pointer.operands[0], pointee}),
        .pointee = pointee,
        .zero = editor_.emit(Op::OpConstantNull, pointee, {})};
  }

  void convert(const Instruction& access, const Pointer& pointer) {
    editor_.replace(access);
    Words operands = operands_of(access);
    if (access.op == Op::OpLoad) {
      const Id loaded = editor_.emit(Op::OpLoad, pointer.pointee, operands);
      editor_.emit(Op::OpCopyLogical, access.type, {loaded});
      editor_.conclude();
    } else {
      Id& value = operands[1];
      value = module_.definition(value).op == Op::OpConstantNull
                  ? pointer.zero
                  : editor_.emit(Op::OpCopyLogical, pointer.pointee, {value});
      editor_.emit(Op::OpStore, operands);
    }
  }

  spirv::Editor& editor_;
  const spirv::Module& module_;
  std::map<Id, Id> twins_;
  std::map<Id, Pointer> pointers_;  ///< By the id of the type that each replaces.
};

}  // namespace

void remove_workgroup_layouts(spirv::Editor& editor) {
  Retyper retyper(editor);
  for (const Instruction& each : editor.module().instructions()) retyper.visit(each);
}

}  // namespace halyard::compiler::wgsl
