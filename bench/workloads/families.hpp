#pragma once

#include <array>
#include <filesystem>
#include <string_view>

#include "bench.hpp"

namespace halyard::bench {

void run_size(Bench& bench);
void run_startup(Bench& bench);
void run_replay(Bench& bench);
void run_chains(Bench& bench);
void run_one_shot(Bench& bench);
void run_compile(Bench& bench);
void run_matvec(Bench& bench);
void run_packed(Bench& bench);
void run_upload(Bench& bench);
void run_graphics(Bench& bench);
void run_frames(Bench& bench);
void run_profile(Bench& bench);
void run_cpu(Bench& bench);
void run_webgpu(Bench& bench);

/// The child process of `run_webgpu`. It times whichever webgpu.h library it has been loaded with.
void run_webgpu_client(Bench& bench, const std::filesystem::path& results);

/// Related workloads, in a file of the same name.
struct Family {
  std::string_view name;
  void (*run)(Bench&);
};

/// "startup" comes before any that opens a device, so that its programs have the GPU to themselves.
inline constexpr std::array kFamilies{
    Family{"size", run_size},         Family{"startup", run_startup},
    Family{"replay", run_replay},     Family{"chains", run_chains},
    Family{"one-shot", run_one_shot}, Family{"compile", run_compile},
    Family{"matvec", run_matvec},     Family{"packed", run_packed},
    Family{"upload", run_upload},     Family{"graphics", run_graphics},
    Family{"frames", run_frames},     Family{"profile", run_profile},
    Family{"cpu", run_cpu},           Family{"webgpu", run_webgpu},
};

}  // namespace halyard::bench
