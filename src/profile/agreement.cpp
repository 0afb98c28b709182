#include "agreement.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "halyard/profile_report.hpp"
#include "text.hpp"

namespace halyard::profile {
namespace {

template <class T>
T load(const TrialOutput& output, std::size_t index) {
  T value{};
  std::memcpy(&value, &output.bytes[index * sizeof(T)], sizeof(T));
  return value;
}

double from_half(std::uint16_t bits) {
  const int exponent = bits >> 10 & 31, fraction = bits & 1023;
  double magnitude =
      exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  if (exponent == 31) {
    using Limits = std::numeric_limits<double>;
    magnitude = fraction == 0 ? Limits::infinity() : Limits::quiet_NaN();
  }
  return bits >> 15 != 0 ? -magnitude : magnitude;
}

double real_at(const TrialOutput& output, std::size_t index) {
  if (output.type == ScalarType::float16) return from_half(load<std::uint16_t>(output, index));
  if (output.type == ScalarType::float32) return load<float>(output, index);
  return load<double>(output, index);
}

/// Names the element that is farthest off.
std::string real_difference(const TrialOutput& output, const TrialOutput& reference,
                            double tolerance) {
  double scale = 0, greatest = 0;
  std::size_t worst = 0;
  for (std::size_t index = 0; index < output.bytes.size() / size_of(output.type); ++index) {
    const double actual = real_at(output, index), wanted = real_at(reference, index);
    if (std::isfinite(wanted)) scale = std::max(scale, std::abs(wanted));
    if (actual == wanted || (std::isnan(actual) && std::isnan(wanted))) continue;
    const double distance = std::isnan(actual - wanted) ? std::numeric_limits<double>::infinity()
                                                        : std::abs(actual - wanted);
    if (distance <= greatest) continue;
    greatest = distance;
    worst = index;
  }
  if (std::isfinite(greatest) && greatest <= tolerance * scale) return "";
  std::string text = concat("element ", worst, " is ", real_at(output, worst), ", not ",
                            real_at(reference, worst));
  if (std::isfinite(greatest / scale)) append(text, " (a difference of ", greatest / scale, ')');
  return text;
}

std::string difference(const TrialOutput& output, const TrialOutput& reference, double tolerance) {
  if (output.type != reference.type || output.bytes.size() != reference.bytes.size()) {
    return "it has another type or size";
  }
  const auto first = std::ranges::mismatch(output.bytes, reference.bytes).in1;
  if (first == output.bytes.end()) return "";
  const std::size_t size = size_of(output.type);
  if (output.type >= ScalarType::float16 && output.bytes.size() % size == 0) {
    return real_difference(output, reference, tolerance);
  }
  return concat("element ", static_cast<std::size_t>(first - output.bytes.begin()) / size,
                " differs");
}

}  // namespace

std::string disagreement(std::span<const TrialOutput> outputs,
                         std::span<const TrialOutput> reference, double tolerance) {
  if (outputs.size() != reference.size()) {
    return concat("it has ", counted(outputs.size(), "output"), ", not ", reference.size());
  }
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    const std::string how = difference(outputs[index], reference[index], tolerance);
    if (!how.empty()) return concat("output \"", printable(outputs[index].name), "\": ", how);
  }
  return "";
}

}  // namespace halyard::profile
