#pragma once

#include <cstddef>
#include <cstdint>

#include "halyard/entry_point.hpp"

/// The C interface of the Rust library in naga/. Its src/interface.rs declares the same types.
namespace halyard::compiler::wgsl::naga {

template <class T>
struct Array {
  const T* data;
  std::size_t size;

  const T* begin() const { return data; }
  const T* end() const { return data + size; }
};

/// UTF-8, with no terminator.
using Text = Array<char>;

/// For an override.
struct Value {
  Text name;  ///< Or its id, in decimal.
  double value;
};

/// An entry point to compile, as a module of its own.
struct Request {
  Text name;
  Array<Value> overrides;  ///< They replace the Desc's.
  bool may_be_main;        ///< If no entry point has that name.
};

struct Desc {
  Text source;
  Array<Value> overrides;
  Array<Request> entry_points;  ///< Empty for all.
  bool ignore_undeclared;       ///< Of the overrides.
  bool bounds_checks;
  bool zero_workgroup_memory;
};

enum class Kind : std::uint8_t { invalid_shader, not_found, invalid_argument, unsupported };

/// As in Diagnostic.
struct Position {
  std::uint32_t line;
  std::uint32_t column;
  std::uint32_t length;
};

/// As OverrideInfo.
struct Override {
  Text name;
  double value;
  Position position;
  std::uint16_t id;
  ScalarType type;
  bool has_id;
  bool has_value;
  bool missing;
};

/// Is given one error, or else each module followed by its entry points. Nothing outlives the call
/// that it is passed to, and no call may throw.
struct Receiver {
  void* context;
  /// SPIR-V 1.4, or nothing for an entry point that lacks an override's value.
  void (*module)(void* context, Array<std::uint32_t> words);
  void (*entry_point)(void* context, Text name, Stage stage, Array<Override> overrides);
  void (*error)(void* context, Kind kind, Position position, Text message);
};

/// Any thread may call it.
extern "C" void halyard_naga_compile(const Desc* desc, const Receiver* receiver);

}  // namespace halyard::compiler::wgsl::naga
