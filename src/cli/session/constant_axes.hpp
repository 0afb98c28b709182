#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/console/jobs.hpp"
#include "job/file/job_file.hpp"

namespace halyard::cli {

/// What one `--constant` asks for.
struct ConstantAxis {
  std::string key;                 ///< A name, or an id in digits.
  std::vector<std::string> texts;  ///< The values as they were written.
  std::vector<Scalar> values;
};

/// Each option is NAME=A,B,C. Throws a Failure unless the job uses the constant, and it can hold
/// every value.
std::vector<ConstantAxis> read_axes(const JobFile& job, std::span<const std::string> options);

/// Gives each axis its value, in every kernel and pipeline that has the constant.
void set_constants(JobFile& job, std::span<const ConstantAxis> axes,
                   std::span<const Constant> values);

}  // namespace halyard::cli
