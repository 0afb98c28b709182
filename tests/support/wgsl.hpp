#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <optional>
#include <string>

#include "halyard/compiler.hpp"

/// Skips a test that needs WGSL where naga is missing. If CI is set, that is a failure.
#define SKIP_WITHOUT_NAGA() \
  if (const auto reason = ::halyard::test::reason_to_skip_wgsl()) GTEST_SKIP() << *reason

namespace halyard::test {

inline std::optional<std::string> reason_to_skip_wgsl() {
  const char* ci = std::getenv("CI");  // NOLINT(concurrency-mt-unsafe): nothing sets variables
  if (ci && *ci != '\0') return std::nullopt;
  const auto packed =
      compiler::pack({.sources = {{"probe.wgsl", "@compute @workgroup_size(1) fn main() {}"}}});
  if (packed || packed.error().code != ErrorCode::unavailable) return std::nullopt;
  return packed.error().message;
}

}  // namespace halyard::test
