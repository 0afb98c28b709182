#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace halyard::cli {

using Json = nlohmann::ordered_json;

/// In ASCII, which no terminal or reader takes for anything else. The strings of drivers and
/// shaders are not always UTF-8.
inline std::string to_text(const Json& json) {
  return json.dump(2, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace) + '\n';
}

}  // namespace halyard::cli
