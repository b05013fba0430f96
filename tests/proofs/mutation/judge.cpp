// Linked by scripts/mutate-impl with one file of obligations, whose function it has renamed. Exits 1, naming the
// obligation, at the first that `prove` does not find as required.
#include <iostream>

#include "model/prove.hpp"

namespace pmu::proofs {
void add_topic(model::Obligations& list);
}

int main() {
  pmu::model::Obligations list;
  pmu::proofs::add_topic(list);
  for (const pmu::model::Obligation& obligation : list.all()) {
    const pmu::model::Verdict verdict = prove(obligation).verdict;
    if (verdict == obligation.expected) continue;
    std::cout << obligation.name << ' ' << name_of(verdict) << '\n';
    return 1;
  }
}
