#pragma once

#include <nlohmann/json.hpp>

namespace pmu::review {

using Json = nlohmann::ordered_json;

/// In ASCII, so that no character of a mail reaches a terminal as it is; bytes that are not UTF-8 become U+FFFD.
inline std::string text_of(const Json& value) {
  return value.dump(2, ' ', true, Json::error_handler_t::replace) + "\n";
}

}  // namespace pmu::review
