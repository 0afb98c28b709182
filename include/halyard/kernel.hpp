#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "halyard/bundle.hpp"
#include "halyard/entry_point.hpp"
#include "halyard/handle.hpp"

namespace halyard {

namespace detail {
struct KernelState;
}

/// A number or truth value, to be converted to the type that a shader declares.
class HALYARD_API Scalar {
 public:
  Scalar() = default;
  Scalar(bool value) : value_(value) {}
  Scalar(std::signed_integral auto value) : value_(std::int64_t{value}) {}
  Scalar(std::unsigned_integral auto value) : value_(std::uint64_t{value}) {}
  Scalar(std::floating_point auto value) : value_(static_cast<double>(value)) {}
  Scalar(const char*) = delete;

  /// The value's size_of(type) bytes, zero-extended. Floating-point types round to nearest. A value
  /// that the type cannot hold (1.5 or 300 as an int8, 2 as a boolean) is an error.
  Result<std::uint64_t> to_bits(ScalarType type) const;

 private:
  friend struct detail::Internals;
  std::variant<bool, std::int64_t, std::uint64_t, double> value_;
};

/// A value for a specialisation constant: `{"columns", 4096}`, or by id `{0, 4096}`.
struct Constant {
  class Key {
   public:
    Key(const char* name) : value_(name) {}
    Key(std::string name) : value_(std::move(name)) {}
    Key(int id) : value_(static_cast<std::uint32_t>(id)) {}
    Key(std::uint32_t id) : value_(id) {}

   private:
    friend struct detail::Internals;
    std::variant<std::string, std::uint32_t> value_;
  };

  Key key;
  Scalar value{};
};

/// When the driver compiles a kernel. All that Halyard can check is checked at once either way, and
/// a Kernel can go into graphs at once: compiling or submitting one builds what it still needs, in
/// parallel, and reports a driver's failure.
enum class Build : std::uint8_t {
  now,         ///< Before create_kernel returns.
  background,  ///< Starting now, on the device's build threads.
  deferred,    ///< When it is first needed.
};

struct KernelDesc {
  std::string_view label{};  ///< Defaults to the entry point's name.
  Bundle bundle{};
  std::string_view entry{};  ///< May be empty if the bundle has one compute entry point.
  std::vector<Constant> constants{};
  /// A subgroup size that the kernel must run with; zero lets the driver choose. Needs
  /// capability::subgroup_size_control, unless the kernel would get it anyway: see
  /// Limits::default_subgroup_size. A variant with cooperative matrices needs a group width that is
  /// a multiple of it, or if it is zero, of Limits::max_subgroup_size.
  std::uint32_t subgroup_size = 0;
  Build build = Build::now;  ///< Always `now` for a Variant::native, which may then be destroyed.
  /// Replaces `bundle` and `entry` with an interface and variants that the caller states. Their
  /// code is copied. A variant without binding sites keeps the set and binding numbers stated.
  ///
  /// The interface is checked against itself and the device, and dispatches against the interface.
  /// NOTHING checks the code, or that it matches the interface: invalid code, a missing capability
  /// or a wrong binding is undefined behaviour in the driver, and a wrong access mode is a race.
  std::optional<EntryPoint> raw{};
};

/// Why a kernel runs the variant that it does: it is the first that the device can run.
struct VariantChoice {
  struct PassedOver {
    std::string variant{};
    /// The capabilities that the device lacks or was opened without, or "format NAME", or else
    /// what its cooperative matrices need, in words.
    std::vector<std::string> missing{};
  };

  std::vector<PassedOver> passed_over{};  ///< Those that are preferred to it.
  std::string reason{};                   ///< The same as a sentence.
};

/// One of a driver's figures for compiled code, such as its registers or its spills. Drivers choose
/// their own names.
struct CodeStatistic {
  std::string part{};  ///< Of the pipeline, such as a stage.
  std::string name{};
  std::string description{};
  double value = 0;
};

/// A compute entry point, specialised and compiled for a device. Kernels with the same code and
/// constants share one native pipeline, and those with the same code one module.
class HALYARD_API Kernel : public detail::Handle<detail::KernelState> {
 public:
  std::string_view label() const;
  const EntryPoint& entry_point() const;
  /// The variant that the device runs.
  const Variant& variant() const;
  const VariantChoice& choice() const;
  /// Invocations in a workgroup, after specialisation.
  std::array<std::uint32_t, 3> group_size() const;

  /// Whether it is built, or the error if the last attempt failed. Never blocks.
  Result<bool> poll() const;
  /// Returns once it is built, building it on this thread if no other has started to.
  Result<> wait() const;
  /// Needs capability::code_statistics. The driver compiles it again to find them.
  Result<std::vector<CodeStatistic>> statistics() const;
};

}  // namespace halyard
