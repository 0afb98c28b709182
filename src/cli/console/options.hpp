#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cli/console/jobs.hpp"
#include "halyard/cache_folders.hpp"
#include "halyard/layouts.hpp"
#include "halyard/profile.hpp"

/// The options of each subcommand, as they are parsed from the command line.
namespace halyard::cli {

struct DeviceOptions {
  std::string name;
  std::vector<std::string> plugins;
  std::vector<std::string> disable;
  bool validate = false;
  std::optional<std::uint32_t> transient_budget;  ///< In MiB.
};

struct CacheOptions {
  std::string directory;  ///< Empty for the default.
  bool disabled = false;

  CacheFolders folders() const { return disabled ? CacheFolders{} : cache_folders(directory); }
};

struct DevicesOptions {
  std::vector<std::string> plugins;
  bool json = false;
};

struct ProfileOptions {
  std::optional<ProfileMode> mode;
  std::string trace;     ///< Empty if none is wanted.
  std::string timeline;  ///< Likewise.
  bool statistics = false;
  std::uint64_t max_zones = std::uint64_t{1} << 22;

  bool prints_table() const { return mode || statistics; }
};

struct RunOptions {
  std::string job;
  DeviceOptions device;
  CacheOptions cache;
  std::string out;                  ///< Empty if the outputs are not wanted.
  std::string report;               ///< Likewise.
  std::vector<std::string> inputs;  ///< Each is NAME=FILE.
  std::uint64_t repeat = 1;
  std::uint64_t warm_up = 0;  ///< How many of those are not measured.
  bool time = false;
  Layouts layouts = Layouts::planned;
  ProfileOptions profile;
};

struct TuneOptions {
  std::string job;
  DeviceOptions device;
  CacheOptions cache;
  Layouts layouts = Layouts::planned;
  std::vector<std::string> constants;  ///< Each is NAME=A,B,C.
  std::vector<std::string> inputs;     ///< Each is NAME=FILE.
  std::string report;                  ///< Empty if none is wanted.
  std::uint32_t turns = 21;
  double tolerance = 0;
  bool scale_groups = false;
  bool host_clock = false;
};

struct PlanOptions {
  std::string job;
  DeviceOptions device;
  CacheOptions cache;
  Layouts layouts = Layouts::planned;
  std::string dot;  ///< Empty if no graph is wanted.
};

struct PackOptions {
  std::vector<std::string> sources;
  std::string output;
  std::string depfile;               ///< Empty if none is wanted.
  std::optional<std::string> embed;  ///< The function to define, if the output is C++.
  std::vector<std::string> include_directories;
  std::vector<std::string> defines;    ///< Each is NAME or NAME=VALUE.
  std::vector<std::string> overrides;  ///< Each is NAME=VALUE.
  std::vector<std::string> entries;    ///< Each is NAME[:STAGE][,OVERRIDE=VALUE]...
  bool no_bounds_checks = false;
  bool no_workgroup_zeroing = false;
  bool glsl_es = false;
  std::vector<std::string> cxx_flags;
  std::vector<std::string> link_flags;
  std::vector<std::string> cuda_architectures;
  std::vector<std::string> nvcc_flags;
  std::vector<std::pair<std::string, std::string>> payloads;  ///< A file, and KEY=VALUE,...
  bool no_timed_variants = false;
  CacheOptions cache;
};

struct InspectOptions {
  std::string file;
  bool json = false;
};

struct DemoOptions {
  DeviceOptions device;
  std::string shaders;     ///< A bundle to use in place of the built-in kernels.
  std::string job_folder;  ///< Where to write the demo as a job, in place of running it.
};

}  // namespace halyard::cli
