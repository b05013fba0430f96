// The condition under which execution reaches a point, as the branches taken to get there.
#pragma once

#include <memory>
#include <optional>

#include "model/term.hpp"

namespace pmu::review::inline symbolic {

class Path {
 public:
  struct Join;

  model::Term condition() const;
  Path extended(model::Term branch) const;
  /// `term`, without the outermost choices that the branches so far have settled.
  model::Term narrowed(model::Term term) const;

  /// How many branches two paths took together before they parted.
  static unsigned shared_length(const Path& a, const Path& b);
  /// For two paths that exclude each other.
  static Join join(const Path& a, const Path& b);

 private:
  struct Step {
    std::shared_ptr<const Step> earlier;
    model::Term branch;
    model::Term condition;
    unsigned length;
  };

  static Path shared(Path a, Path b);
  unsigned length() const { return last_ ? last_->length : 0; }
  /// The first branch after `start`, and all of them together.
  std::pair<model::Term, model::Term> since(const Path& start) const;
  std::optional<bool> settles(model::Term condition, unsigned depth) const;

  std::shared_ptr<const Step> last_;
};

struct Path::Join {
  Path either;
  model::Term took_first;  ///< given `either`
};

}  // namespace pmu::review::inline symbolic
