#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/job/job.hpp"

namespace halyard::cli {

/// What one `--constant` asks for.
struct ConstantAxis {
  std::string key;                 ///< A name, or an id in digits.
  std::vector<std::string> texts;  ///< The values as they were written.
  std::vector<Scalar> values;
};

/// Each option is NAME=A,B,C. Throws a Failure unless the job uses the constant, and it can hold
/// every value.
std::vector<ConstantAxis> read_axes(const Job& job, std::span<const std::string> options);

/// Sets it in every kernel and pipeline that has it.
void set_constant(Job& job, const std::string& key, const Scalar& value);

}  // namespace halyard::cli
