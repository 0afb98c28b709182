#include "compiler/spirv/binary.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <string>
#include <utility>

#include <spirv-tools/libspirv.hpp>
#include <spirv-tools/optimizer.hpp>
#include <spirv/unified1/spirv.hpp11>

#include "compiler/failure.hpp"
#include "compiler/spirv/limits.hpp"

namespace halyard::compiler::spirv {
namespace {

spv_target_env environment_of(const Binary& binary) {
  return binary.version() <= version(1, 5) ? SPV_ENV_VULKAN_1_2 : SPV_ENV_VULKAN_1_3;
}

/// Naming ids for the message takes a sixth of the time.
Result<> run_validator(const Binary& binary, bool with_names) {
  spvtools::ValidatorOptions options;
  options.SetFriendlyNames(with_names);
  options.SetUniformBufferStandardLayout(true);  // Vulkan 1.2 requires it of every device.
  options.SetAllowLocalSizeId(true);             // Becomes a capability.
  options.SetScalarBlockLayout(binary.needs_scalar_layout);

  std::string cause;
  spvtools::SpirvTools tools(environment_of(binary));
  tools.SetMessageConsumer(
      [&](spv_message_level_t level, const char*, const spv_position_t&, const char* message) {
        if (level <= SPV_MSG_ERROR && cause.empty()) cause = message;
      });
  if (tools.Validate(binary.words.data(), binary.words.size(), options)) return {};
  cause.erase(cause.find_last_not_of('\n') + 1);
  return failure(ErrorCode::invalid_shader, "invalid SPIR-V: {}", cause);
}

/// Nothing in a module declares scalar layout: it shows only in failing the stricter rules.
Result<Binary> with_either_layout(Words words) {
  Binary binary{.words = std::move(words)};
  if (run_validator(binary, false)) return binary;
  binary.needs_scalar_layout = true;
  if (const auto valid = run_validator(binary, true); !valid) return std::unexpected(valid.error());
  return binary;
}

bool has_decoration_groups(const Words& words) {
  for (std::size_t i = kHeaderWords; i < words.size(); i += words[i] >> spv::WordCountShift) {
    if (static_cast<spv::Op>(words[i] & spv::OpCodeMask) == spv::Op::OpDecorationGroup) return true;
  }
  return false;
}

/// `goal` completes "could not ...".
Result<Binary> run_pass(const Binary& binary, spvtools::Optimizer::PassToken pass,
                        std::string_view goal) {
  spvtools::OptimizerOptions options;
  options.set_run_validator(false);
  spvtools::Optimizer optimizer(environment_of(binary));
  optimizer.RegisterPass(std::move(pass));
  Binary changed{.needs_scalar_layout = binary.needs_scalar_layout};
  if (!optimizer.Run(binary.words.data(), binary.words.size(), &changed.words, options)) {
    return failure(ErrorCode::unsupported, "could not {}", goal);
  }
  return changed;
}

}  // namespace

Result<Words> decode(Bytes file) {
  constexpr std::size_t kWordSize = sizeof(std::uint32_t);
  if (file.size() < kHeaderWords * kWordSize || file.size() % kWordSize != 0) {
    return failure(ErrorCode::invalid_shader,
                   "not SPIR-V: {} bytes are not a header and a whole number of words",
                   file.size());
  }
  if (const auto fits = check_file_size(file.size()); !fits) return std::unexpected(fits.error());
  Words words(file.size() / kWordSize);
  std::memcpy(words.data(), file.data(), file.size());
  if (words[0] == std::byteswap(spv::MagicNumber)) {
    for (std::uint32_t& word : words) word = std::byteswap(word);
  }
  if (words[0] != spv::MagicNumber) {
    return failure(ErrorCode::invalid_shader,
                   "not SPIR-V: it does not start with the magic number");
  }
  if (words[1] > version(1, 6)) {
    return failure(ErrorCode::unsupported, "SPIR-V {}.{} is newer than 1.6, the latest supported",
                   words[1] >> 16, words[1] >> 8 & 0xFF);
  }
  return words;
}

Result<Binary> validate(Words words) {
  if (const auto within = check_limits(words); !within) return std::unexpected(within.error());
  auto binary = with_either_layout(std::move(words));
  if (!binary || !has_decoration_groups(binary->words)) return binary;
  // Variables that share a set number through a group could not be renumbered one by one.
  binary =
      run_pass(*binary, spvtools::CreateFlattenDecorationPass(), "write out its decoration groups");
  // Only now does the validator check that those decorations suit their targets.
  return binary ? with_either_layout(std::move(binary->words)) : binary;
}

Result<Binary> strip_non_semantic(const Binary& binary) {
  return run_pass(binary, spvtools::CreateStripNonSemanticInfoPass(),
                  "remove its non-semantic information");
}

}  // namespace halyard::compiler::spirv
