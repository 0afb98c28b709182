#pragma once

#include "cli/console/options.hpp"

/// The subcommands. Each returns on success and throws a Failure otherwise.
namespace halyard::cli {

void devices(const DevicesOptions& options);
void run(const RunOptions& options);
void tune(const TuneOptions& options);
void plan(const PlanOptions& options);
void pack(const PackOptions& options);
void inspect(const InspectOptions& options);
void demo(const DemoOptions& options);

}  // namespace halyard::cli
