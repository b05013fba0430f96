#include "proofs/obligations.hpp"

#include <fnmatch.h>

#include <stdexcept>

#include "proofs/topics.hpp"

namespace pmu::proofs {

std::vector<const model::Obligation*> obligations_matching(const std::string& glob) {
  static const Obligations list = [] {
    Obligations all;
    for (const auto add : {add_counter, add_freeze, add_filter, add_target, add_arming, add_field, add_layouts,
                           add_amd_l3, add_ibs, add_selection}) {
      add(all);
    }
    return all;
  }();
  std::vector<const model::Obligation*> matching;
  for (const model::Obligation& obligation : list.all()) {
    if (fnmatch(glob.c_str(), std::string(obligation.name).c_str(), 0) == 0) matching.push_back(&obligation);
  }
  if (matching.empty()) throw std::runtime_error("no obligation matches '" + glob + "'; see 'pmuproof list'");
  return matching;
}

}  // namespace pmu::proofs
