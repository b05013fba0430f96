#include "model/case.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <tuple>

namespace pmu::model {

std::vector<std::size_t> by_significance(std::span<const Input> inputs) {
  std::vector<std::size_t> order(inputs.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater(), [&](std::size_t index) {
    return std::tuple(inputs[index].kind == Input::Kind::width, !inputs[index].has_many_values(), index);
  });
  return order;
}

}  // namespace pmu::model
