#include "compiler/native/toolchain.hpp"

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <sstream>

#include "compiler/failure.hpp"
#include "compiler/process.hpp"
#include "os/process.hpp"

namespace halyard::compiler::native {
namespace {

using Words = std::vector<std::string>;

/// The oldest that every nvcc from 10 to 13 can target.
constexpr const char* kDefaultArchitecture = "compute_75";

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// What the program prints for `option`.
Result<std::string> ask(const Words& program, const char* option, std::string_view needed) {
  const auto finished = run_process(program + Words{option});
  if (!finished)
    return failure(ErrorCode::unavailable, "{} ({})", needed, finished.error().message);
  if (!finished->succeeded) {
    return failure(ErrorCode::unavailable, "{} (`{} {}` failed: {})", needed, program.front(),
                   option, finished->output);
  }
  return finished->output;
}

/// Code for "native" depends on the machine, which a cache's folder may outlast.
bool is_for_this_machine(const Words& flags) {
  return std::ranges::any_of(flags,
                             [](const std::string& flag) { return flag.ends_with("=native"); });
}

/// CXX is a program's path, which may hold spaces, or else words such as "ccache g++".
Words cpp_compiler() {
  const std::string named = os::environment("CXX");
  std::error_code ignored;
  if (std::filesystem::is_regular_file(named, ignored)) return {named};
  std::istringstream text(named);
  const Words words(std::istream_iterator<std::string>(text), {});
  return words.empty() ? Words{"c++"} : words;
}

Result<std::vector<Toolchain>> for_cpu(const CpuOptions& options) {
  constexpr std::string_view kNeeded = "C++ kernels need GCC or Clang, as c++ on PATH or in CXX";
  Words command = cpp_compiler();
  const auto version = ask(command, "--version", kNeeded);
  if (!version) return std::unexpected(version.error());
  const auto machine = ask(command + options.flags, "-dumpmachine", kNeeded);
  if (!machine) {
    // The compiler runs, so it is the flags that it refuses.
    return failure(ErrorCode::invalid_argument, "the C++ compiler refuses its flags: {}",
                   machine.error().message.substr(kNeeded.size() + 1));
  }

  command = command +
            Words{"-std=c++20",     "-O3", "-fPIC", "-fvisibility=hidden", "-ffunction-sections",
                  "-fdata-sections"};
  // Some distributions' compilers assume a later processor.
  if (machine->starts_with("x86_64")) command.emplace_back("-march=x86-64");
  // A unique symbol would keep the code loaded for good. Clang makes none.
  if (!version->contains("clang")) command.emplace_back("-fno-gnu-unique");
  // The libraries that link flags name are not known, so neither is whether they have changed.
  const bool is_repeatable = options.link_flags.empty() && !is_for_this_machine(options.flags);
  Words link{"-shared", "-Wl,-z,defs,-Bsymbolic,--as-needed,--gc-sections,--exclude-libs,ALL"};
  const auto is_for_debugging = [](const std::string& flag) { return flag.starts_with("-g"); };
  if (std::ranges::none_of(options.flags, is_for_debugging)) link.emplace_back("-s");
  return std::vector<Toolchain>{{.command = command + options.flags,
                                 .output_flags = link + options.link_flags,
                                 .quote_option = "-iquote",
                                 .rename_option = "-ffile-prefix-map=",
                                 .identity = is_repeatable ? *version + *machine : ""}};
}

/// Such as "compute_75", "sm_90" or "sm_90a".
bool is_architecture(std::string_view name) {
  if (!name.starts_with("compute_") && !name.starts_with("sm_")) return false;
  name.remove_prefix(name.find('_') + 1);
  if (name.ends_with('a') || name.ends_with('f')) name.remove_suffix(1);
  return !name.empty() && name.find_first_not_of("0123456789") == std::string_view::npos;
}

Result<std::vector<Toolchain>> for_cuda(const CudaOptions& options) {
  const Words architectures =
      options.architectures.empty() ? Words{kDefaultArchitecture} : options.architectures;
  if (const auto bad = std::ranges::find_if_not(architectures, is_architecture);
      bad != architectures.end()) {
    return failure(ErrorCode::invalid_argument,
                   "'{}' is no CUDA architecture: expected compute_NN for PTX or sm_NN for a cubin",
                   *bad);
  }
  auto identity = ask({"nvcc"}, "--version", "CUDA kernels need the CUDA toolkit's nvcc on PATH");
  if (!identity) return std::unexpected(identity.error());
  for (const char* name : {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN"}) {
    *identity += os::environment(name) + '\n';
  }
  std::vector<Toolchain> toolchains;
  for (const std::string& architecture : architectures) {
    toolchains.push_back({.command = Words{"nvcc", "-arch=" + architecture} + options.flags,
                          .output_flags = {architecture.starts_with("sm_") ? "-cubin" : "-ptx"},
                          .quote_option = "-Xcompiler=-iquote",
                          .rename_option = "-Xcompiler=-ffile-prefix-map=",
                          .identity = *identity});
  }
  return toolchains;
}

}  // namespace

Result<std::vector<Toolchain>> toolchains_for(const std::filesystem::path& source,
                                              const PackDesc& desc) {
  return language_of(source) == Language::cuda ? for_cuda(desc.cuda) : for_cpu(desc.cpu);
}

}  // namespace halyard::compiler::native
