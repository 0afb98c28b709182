#pragma once

#include <cstddef>
#include <cstdint>

#include "halyard/compiler.hpp"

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
  bool driver_zeroes;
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

/// As WgslResource.
struct Resource {
  Text name;
  std::uint32_t set;
  std::uint32_t binding;
  Access access;
  bool is_depth;
  bool is_external;
};

/// As WgslEntryPoint.
struct Outline {
  Text name;
  Array<Resource> resources;
  Array<WgslVarying> varyings;
  std::uint64_t immediate_words;
  std::uint32_t built_in_varyings;
  Stage stage;
  bool writes_sample_mask;
};

/// Is given one error, or else each entry point, by the rules of a Receiver.
struct OutlineReceiver {
  void* context;
  void (*entry_point)(void* context, const Outline* outline);
  void (*error)(void* context, Kind kind, Position position, Text message);
};

// Any thread may call these.
extern "C" void halyard_naga_compile(const Desc* desc, const Receiver* receiver);
/// `barred` are names from capability.hpp.
extern "C" void halyard_naga_check(Text source, Array<Text> barred,
                                   const OutlineReceiver* receiver);

}  // namespace halyard::compiler::wgsl::naga
