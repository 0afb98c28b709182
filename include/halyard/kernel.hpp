#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "halyard/bind_group_layout.hpp"
#include "halyard/bundle.hpp"
#include "halyard/entry_point.hpp"
#include "halyard/handle.hpp"

/// Kernels (compute pipelines) and specialisation constants.
namespace halyard {

namespace detail {
struct KernelState;
}

/// A number or boolean, which is converted to the type that the shader declares.
class HALYARD_API Scalar {
 public:
  Scalar() = default;
  /// Holds a boolean, an integer or a floating-point number.
  Scalar(bool value) : value_(value) {}
  Scalar(std::signed_integral auto value) : value_(std::int64_t{value}) {}
  Scalar(std::unsigned_integral auto value) : value_(std::uint64_t{value}) {}
  Scalar(std::floating_point auto value) : value_(static_cast<double>(value)) {}
  Scalar(const char*) = delete;

  /// Converts the value to `type` and returns its bits, zero-extended. Floating-point types round
  /// to nearest. A value that the type cannot hold (1.5 or 300 as int8, 2 as boolean) is an error.
  Result<std::uint64_t> to_bits(ScalarType type) const;

 private:
  friend struct detail::Internals;
  std::variant<bool, std::int64_t, std::uint64_t, double> value_;
};

/// A value for a specialisation constant: `{"columns", 4096}`, or by id `{0, 4096}`.
struct Constant {
  /// Identifies a specialisation constant.
  class Key {
   public:
    /// Takes the constant's name or its id.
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

/// When the driver compiles a pipeline. In every mode, Halyard validates the kernel immediately,
/// and the Kernel can be added to graphs at once. Compiling or submitting a graph builds any
/// missing pipelines in parallel, and reports driver failures.
enum class Build : std::uint8_t {
  now,         ///< Before create_kernel returns.
  background,  ///< Starting now, on the device's build threads.
  deferred,    ///< When it is first needed.
};

/// Options for Device::create_kernel.
struct KernelDesc {
  std::string_view label{};  ///< Defaults to the entry point's name.
  Bundle bundle{};
  std::string_view entry{};  ///< May be empty if the bundle has one compute entry point.
  std::vector<Constant> constants{};
  /// The required subgroup size, or zero to let the driver choose. Needs
  /// capability::subgroup_size_control, unless the kernel would get that size anyway (see
  /// Limits::default_subgroup_size). With cooperative matrices, the workgroup width must be a
  /// multiple of this size, or of Limits::max_subgroup_size if this is zero.
  std::uint32_t subgroup_size = 0;
  Build build = Build::now;  ///< A Variant::native is always built now, and can then be destroyed.
  /// An interface and variants that the caller supplies, instead of `bundle` and `entry`. The code
  /// is copied. A variant without binding sites keeps the set and binding numbers given here.
  ///
  /// The interface is checked for consistency and against the device, and dispatches are checked
  /// against it. The code is NOT checked. Invalid code, a missing capability or a wrong binding is
  /// undefined behaviour in the driver, and a wrong access mode is a data race.
  std::optional<EntryPoint> raw{};
  /// An explicit layout for each set number, which must cover every binding that the shader uses.
  /// Bind groups with these layouts are then bound as they are, with no descriptor written.
  std::vector<BindGroupLayout> layouts{};
};

/// Why a kernel's variant was selected. A device selects the first variant that it can run.
struct VariantChoice {
  /// A variant that the device cannot run.
  struct PassedOver {
    std::string variant{};
    /// The capabilities that are absent or disabled, or "format NAME", or a description of the
    /// cooperative matrix support that the variant needs.
    std::vector<std::string> missing{};
  };

  std::vector<PassedOver> passed_over{};  ///< The variants listed before the selected one.
  std::string reason{};                   ///< The same information as a sentence.
};

/// A statistic that the driver reports for compiled code, such as register count or spills. The
/// names depend on the driver.
struct CodeStatistic {
  std::string part{};  ///< The part of the pipeline, such as a stage.
  std::string name{};
  std::string description{};
  double value = 0;
};

/// A compute pipeline: an entry point, specialised and compiled for a device. Kernels with the same
/// code share a shader module. If their constants also match, they share a native pipeline.
class HALYARD_API Kernel : public detail::Handle<detail::KernelState> {
 public:
  std::string_view label() const;         ///< KernelDesc::label, or its default.
  const EntryPoint& entry_point() const;  ///< The shader's interface.
  const Variant& variant() const;         ///< The variant that the device runs.
  const VariantChoice& choice() const;    ///< Why that variant was selected.
  /// The workgroup size, after specialisation.
  std::array<std::uint32_t, 3> group_size() const;

  /// Returns whether the pipeline is built, or the error if the last attempt failed. Never blocks.
  Result<bool> poll() const;
  /// Blocks until the pipeline is built. Builds it on this thread if no other thread has started.
  Result<> wait() const;
  /// Recompiles the kernel to get the driver's statistics. Needs capability::code_statistics.
  Result<std::vector<CodeStatistic>> statistics() const;
};

}  // namespace halyard
