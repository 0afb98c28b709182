#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "conformance/conformance.hpp"
#include "conformance_kernels.hpp"

namespace halyard::test {
namespace {

constexpr int kBadInput = 2;
constexpr int kAbsent = 77;  // What test drivers take for a skip.

constexpr const char* kUsage =
    R"(usage: halyard-conformance [OPTION...] [GOOGLETEST OPTION...]

Checks that devices behave as Halyard's API promises.

  --device A,B    backends or BACKEND:INDEX; by default HALYARD_TEST_DEVICES, or else vulkan,cpu
  --plugin FILE  load a plugin
  --kernels FILE  a bundle of the suite's kernels; the one built in has SPIR-V and CPU code
  --expect FILE   a table of expected failures, in place of the one built in

Exits with 0 if all tests pass, 1 if any fails, 2 for bad input, and 77 if a device given to
--device is absent.

)";

struct Options {
  std::string devices;
  std::string kernels;
  std::string expect;
};

/// The file's text, or with no file, the built-in table's.
std::string table_of_failures(const std::string& path) {
  constexpr std::pair<const char*, const char*> kBuiltIn =
#include "expected_failures.inc"
      ;
  if (path.empty()) return kBuiltIn.second;
  if (!std::filesystem::is_regular_file(path)) throw std::invalid_argument(path + " is no file");
  std::ifstream file(path);
  if (!file) throw std::invalid_argument(path + " cannot be read");
  return {std::istreambuf_iterator<char>(file), {}};
}

/// Leaves GoogleTest's own options to it.
Options parse(int argc, char** argv) {
  Options options;
  for (int i = 1; i < argc; ++i) {
    const std::string word = argv[i];
    const std::string name = word.substr(0, word.find('='));
    const auto value = [&] {
      std::string text = name != word ? word.substr(name.size() + 1) : ++i < argc ? argv[i] : "";
      if (text.empty()) throw std::invalid_argument(name + " needs a value");
      return text;
    };
    if (name == "--device") {
      options.devices += value() + ',';
    } else if (name == "--plugin") {
      subjects().backends.plugins.push_back(std::filesystem::absolute(value()));
    } else if (name == "--kernels") {
      options.kernels = value();
    } else if (name == "--expect") {
      options.expect = value();
    } else if (word == "--help" || word == "-h") {
      std::fputs(kUsage, stdout);
    } else if (!word.starts_with("--gtest_") && !word.starts_with("--gmock_")) {
      throw std::invalid_argument("unknown option \"" + word + "\" (see --help)");
    }
  }
  return options;
}

std::vector<std::string> device_names(std::string list) {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): there is no other thread yet
  const char* variable = std::getenv("HALYARD_TEST_DEVICES");
  if (list.empty()) list = variable != nullptr && *variable != '\0' ? variable : "vulkan,cpu";
  std::vector<std::string> names;
  std::istringstream stream(list);
  for (std::string name; std::getline(stream, name, ',');) {
    if (!name.empty() && std::ranges::count(names, name) == 0) names.push_back(name);
  }
  if (names.empty()) throw std::invalid_argument("no device is named in \"" + list + '"');
  return names;
}

int complain(const std::string& message, int status) {
  (void)std::fprintf(stderr, "halyard-conformance: %s\n", message.c_str());
  return status;
}

int run_suite(int argc, char** argv) {
  const Options options = parse(argc, argv);
  subjects().devices = device_names(options.devices);
  const auto kernels = options.kernels.empty() ? Bundle::from_memory(conformance_kernels())
                                               : Bundle::from_file(options.kernels);
  if (!kernels) return complain(kernels.error().message, kBadInput);
  take_kernels_from(*kernels);

  testing::InitGoogleTest(&argc, argv);
  subjects().expected_failures = parse_expected_failures(table_of_failures(options.expect));
  // Otherwise a plugin that fails to load would pass, with every test skipped.
  if (!options.devices.empty() && !GTEST_FLAG_GET(list_tests)) {
    for (const std::string& name : subjects().devices) {
      const auto device = open_device({.name = name, .backends = subjects().backends});
      if (device) {
        subjects().kept_open.push_back(*device);
        continue;
      }
      const Error& error = device.error();
      const int status = error.code == ErrorCode::invalid_argument ? kBadInput : EXIT_FAILURE;
      return complain(error.message, means_absent(error) ? kAbsent : status);
    }
  }
  const int status = RUN_ALL_TESTS();
  subjects().kept_open.clear();
  return status;
}

}  // namespace
}  // namespace halyard::test

int main(int argc, char** argv) {
  try {
    return halyard::test::run_suite(argc, argv);
  } catch (const std::exception& error) {
    return halyard::test::complain(error.what(), halyard::test::kBadInput);
  }
}
