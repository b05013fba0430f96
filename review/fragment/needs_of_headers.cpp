// A definition that is known here may be in a header that the file is unlikely to include, or in none at all.
#include "review/fragment/needs.hpp"

namespace pmu::review::fragment {
namespace {

/// A public header serves its architecture, and a private one the folder that it is in.
bool serves(const std::string& header, const std::string& path) {
  const std::size_t include = ("/" + header).find("/include/");
  if (include == std::string::npos) return path.starts_with(header.substr(0, header.rfind('/') + 1));
  return !path.starts_with("arch/") || path.starts_with(header.substr(0, include));
}

}  // namespace

Needs needs_of_headers(const Change& change, const Definitions& definitions, const std::set<std::string>& headers) {
  Needs needs;
  for (const Token& token : change.new_words()) {
    const Item* definition = definitions.first_of(token.text);
    const std::string& path = change.item().path;
    if (is_our_own(token) ||
        (definition != nullptr && is_x86_built_in(*definition) && !path.starts_with("arch/x86/"))) {
      needs.push_back(token.text + " is declared");
    } else if (definition != nullptr && headers.contains(definition->path) && !serves(definition->path, path)) {
      needs.push_back(path + " includes " + definition->path);
    }
  }
  return needs;
}

}  // namespace pmu::review::fragment
