#pragma once

#include <cstddef>
#include <cstdint>

/// The C interface of the Rust library in naga/. Its src/lib.rs declares the same types.
namespace halyard::compiler::wgsl::naga {

/// UTF-8, with no terminator.
struct Text {
  const char* data;
  std::size_t size;
};

struct Override {
  Text name;  ///< Or its id, in decimal.
  double value;
};

struct Desc {
  Text source;
  const Override* overrides;
  std::size_t override_count;
  bool bounds_checks;
  bool zero_workgroup_memory;
};

enum class Kind : std::uint8_t { invalid_shader, unknown_override, repeated_override, unsupported };

struct Error {
  Kind kind;
  std::uint32_t line;    ///< From 1, or zero if the error has no position.
  std::uint32_t column;  ///< In bytes, from 1.
  Text message;
};

/// Receives SPIR-V 1.4, or else an error. Neither outlives the call. It must not throw.
using Done = void (*)(void* context, const std::uint32_t* words, std::size_t count,
                      const Error* error);

/// Calls `done` once. Any thread may call it.
extern "C" void halyard_naga_compile(const Desc* desc, Done done, void* context);

}  // namespace halyard::compiler::wgsl::naga
