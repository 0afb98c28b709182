#pragma once

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "halyard/bytes.hpp"

/// What halyard-bench and the programs whose start it times agree on. A program is run as
/// `PROGRAM ASSETS HOME ARGUMENT...`. It runs each kernel once, on the same input and into its own
/// part of one output, checks that, and leaves its Times in HOME, where it may also keep a cache.
namespace halyard::bench::startup {

inline constexpr std::uint32_t kGroups = 4;
inline constexpr std::uint32_t kGroupSize = 256;
/// Of the input, and of each kernel's output.
inline constexpr std::size_t kWords = std::size_t{kGroups} * kGroupSize;
inline constexpr std::uint64_t kBytes = kWords * sizeof(std::uint32_t);

// In ASSETS, beside a .spv and a .wgsl file for each kernel.
inline constexpr const char* kBundleFile = "kernels.hyb";
inline constexpr const char* kInputFile = "input";
inline constexpr const char* kExpectedFile = "expected";
// In HOME.
inline constexpr const char* kTimesFile = "times";

inline std::string kernel_name(std::size_t index) { return "kernel" + std::to_string(index); }

/// Milliseconds on a clock that all processes share.
inline double now() {
  const auto time = std::chrono::steady_clock::now().time_since_epoch();
  return std::chrono::duration<double, std::milli>(time).count();
}

struct Times {
  double entered = 0;  ///< When `main` began.
  double checked = 0;  ///< When the result was known to be right.
  // How the time between those was spent.
  double opening = 0;
  double building = 0;
  double running = 0;
};

template <class T>
std::vector<T> read_file(const std::filesystem::path& path) {
  std::vector<T> contents(std::filesystem::file_size(path) / sizeof(T));
  std::ifstream file(path, std::ios::binary);
  file.read(reinterpret_cast<char*>(contents.data()), std::ssize(bytes_of(contents)));
  if (!file) throw std::runtime_error("cannot read " + path.string());
  return contents;
}

inline void write_file(const std::filesystem::path& path, Bytes bytes) {
  std::ofstream file(path, std::ios::binary);
  file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
  if (!file.flush()) throw std::runtime_error("cannot write " + path.string());
}

/// One run, as the program sees it.
class Run {
 public:
  explicit Run(std::vector<std::string> arguments) : arguments_(std::move(arguments)) {
    if (arguments_.size() < 2) throw std::runtime_error("this is for halyard-bench to run");
    input_ = read_file<std::uint32_t>(assets() / kInputFile);
    expected_ = read_file<std::uint32_t>(assets() / kExpectedFile);
  }

  std::filesystem::path assets() const { return arguments_[0]; }
  std::filesystem::path home() const { return arguments_[1]; }
  const std::string& argument(std::size_t index) const { return arguments_.at(2 + index); }
  std::uint32_t number(std::size_t index) const {
    return static_cast<std::uint32_t>(std::stoul(argument(index)));
  }
  std::uint32_t kernels() const { return static_cast<std::uint32_t>(expected_.size() / kWords); }
  Bytes input() const { return bytes_of(input_); }

  /// Adds the time since the last call to one of the durations.
  void spent(double Times::* phase) {
    const double time = now();
    times_.*phase += time - lap_;
    lap_ = time;
  }

  /// Stops the clock, or throws unless `output` is the CPU's.
  void finish(std::span<const std::uint32_t> output) {
    for (std::size_t i = 0; i < expected_.size(); ++i) {
      if (output[i] == expected_[i]) continue;
      throw std::runtime_error(kernel_name(i / kWords) + " differs from the CPU");
    }
    spent(&Times::running);
    times_.checked = lap_;
    write_file(home() / kTimesFile, std::as_bytes(std::span(&times_, 1)));
  }

 private:
  double lap_ = now();
  Times times_{.entered = lap_};
  std::vector<std::string> arguments_;
  std::vector<std::uint32_t> input_;
  std::vector<std::uint32_t> expected_;
};

/// The whole of a program's `main`.
inline int run_program(int argc, char** argv, void (*program)(Run&)) {
  try {
    Run run({argv + 1, argv + argc});
    program(run);
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s: %s\n", argv[0], error.what());
    return 1;
  }
}

}  // namespace halyard::bench::startup
