#include "compiler/glsl_es/arithmetic.hpp"

#include <cstring>
#include <span>
#include <utility>

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.hpp11>

namespace halyard::compiler::glsl_es {
namespace {

template <class Visit>
void for_each_instruction(const spirv::Words& words, Visit visit) {
  for (auto rest = std::span(words).subspan(spirv::kHeaderWords); !rest.empty();) {
    const std::uint32_t length = rest[0] >> spv::WordCountShift;
    visit(static_cast<spv::Op>(rest[0] & spv::OpCodeMask), rest.first(length));
    rest = rest.subspan(length);
  }
}

constexpr std::uint32_t binary_operation(spv::Op op) {
  return (5U << spv::WordCountShift) | std::to_underlying(op);
}

}  // namespace

bool has_precise(const spirv::Words& words) {
  bool found = false;
  for_each_instruction(words, [&](spv::Op op, std::span<const std::uint32_t> it) {
    found |=
        op == spv::Op::OpDecorate && it[2] == std::to_underlying(spv::Decoration::NoContraction);
  });
  return found;
}

spirv::Words without_fma(const spirv::Words& words) {
  constexpr std::size_t kBoundWord = 3;
  spirv::Words out(words.begin(), words.begin() + spirv::kHeaderWords);
  std::uint32_t standard_set = 0;
  for_each_instruction(words, [&](spv::Op op, std::span<const std::uint32_t> it) {
    if (op == spv::Op::OpExtInstImport &&
        std::strcmp(reinterpret_cast<const char*>(&it[2]), "GLSL.std.450") == 0) {
      standard_set = it[1];
    }
    if (op != spv::Op::OpExtInst || it[3] != standard_set || it[4] != GLSLstd450Fma) {
      out.insert(out.end(), it.begin(), it.end());
      return;
    }
    const std::uint32_t product = out[kBoundWord]++;
    out.insert(out.end(), {binary_operation(spv::Op::OpFMul), it[1], product, it[5], it[6],
                           binary_operation(spv::Op::OpFAdd), it[1], it[2], product, it[7]});
  });
  return out;
}

}  // namespace halyard::compiler::glsl_es
