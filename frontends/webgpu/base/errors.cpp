#include "base/errors.hpp"

#include <new>

namespace halyard::webgpu {
namespace {

Cause cause_of(ErrorCode code) {
  switch (code) {
    case ErrorCode::out_of_memory: return Cause::out_of_memory;
    case ErrorCode::device_lost: return Cause::device_lost;
    case ErrorCode::invalid_bundle:
    case ErrorCode::io:
    case ErrorCode::timeout:
    case ErrorCode::unavailable:
    case ErrorCode::driver_failure: return Cause::internal;
    default: return Cause::validation;
  }
}

}  // namespace

Failure current_failure() {
  try {
    throw;
  } catch (const Failure& failure) {
    return failure;
  } catch (const std::bad_alloc&) {
    return {Cause::out_of_memory, "out of memory"};
  } catch (const std::exception& other) {
    return {Cause::internal, other.what()};
  }
}

void fail_with(fmt::string_view format, fmt::format_args arguments) {
  throw Failure(Cause::validation, fmt::vformat(format, arguments));
}

void fail_with(const Error& error) { throw Failure(cause_of(error.code), error.message); }

}  // namespace halyard::webgpu
