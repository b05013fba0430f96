#include "review/fragment/consensus.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "review/fragment/assumptions.hpp"
#include "review/fragment/source.hpp"
#include "review/kernel/clang.hpp"
#include "review/kernel/standalone.hpp"
#include "review/system/lists.hpp"
#include "review/system/parallel.hpp"
#include "review/system/text.hpp"

namespace pmu::review::fragment {
namespace {

using Wider = Guess::Wider;
using Sources = std::array<std::string, 2>;

/// A difference or a finding must show under each of these.
constexpr std::array likely_types{Guess{Wider::all, false}, Guess{Wider::all, true}, Guess{Wider::none, false},
                                  Guess{Wider::none, true}};
/// Sameness must hold under each of these. Mixed widths bring out a missing cast.
constexpr std::array possible_types{Guess{Wider::all, false, false},       Guess{Wider::none, true, false},
                                    Guess{Wider::receivers, false, false}, Guess{Wider::receivers, true, false},
                                    Guess{Wider::odd, false, false},       Guess{Wider::even, false, false},
                                    Guess{Wider::all, true, false}};

/// A mask or a cast that comes or goes may do nothing to a variable that is as narrow.
std::vector<Guess> likely_types_of(const Piece& piece) {
  std::vector<Guess> guesses(likely_types.begin(), likely_types.end());
  for (const Version& version : piece.versions) {
    for (const Token& token : version.novel) {
      const std::string word = lower_case(token.text);
      if (word == "0xff" || word == "u8") guesses.push_back({.wider = Wider::none, .narrow = "char"});
      if (word == "0xffff" || word == "u16") guesses.push_back({.wider = Wider::none, .narrow = "short"});
    }
  }
  return guesses;
}

Lines changed_lines(const Version& version) {
  Lines lines;
  for (const Token& token : version.main.tokens) {
    if (token.changed) lines[version.main.path].insert(token.line);
  }
  return lines;
}

/// Whether the error is on a changed line, and of a kind that no other choice of stand-ins would cure.
bool is_patchs_fault(const std::string& error, const Piece& piece) {
  constexpr std::array kinds{"cannot assign to variable",
                             "read-only variable is not assignable",
                             "expression is not assignable",
                             "redefinition of",
                             "static assertion failed",
                             "duplicate case value",
                             "multiple default labels",
                             "too few arguments to function call",
                             "too many arguments to function call"};
  const Body& main = piece.on(Side::after).main;
  const auto is_place = [&](const Token& token) {
    return token.changed && error.starts_with(fmt::format("{}:{}:", main.path, token.line));
  };
  const bool has_unknown_case =
      std::ranges::any_of(piece.symbols, [](const Symbol& each) { return each.stand_in && each.in_case_label; });
  // A gap may hide the end of a scope, and a stand-in's size may fail an assertion of kernel.h.
  return !review::contains(error, "it seems") && !has_gap(piece) && !has_unknown_case &&
         std::ranges::any_of(main.tokens, is_place) && std::ranges::any_of(kinds, [&](const char* kind) {
           return review::contains(error, std::string("error: ") + kind);
         });
}

void leave_undecided(Finding& finding, const std::string& reason) {
  finding = {.property = finding.property,
             .function = finding.function,
             .clause = finding.clause,
             .location = finding.location,
             .summary = reason};
}

bool blames(const Finding& finding) {
  return finding.status == Status::introduced || finding.status == Status::remains;
}

/// Whether the old code's shown lines store to prev_count.
bool shows_saving(const Piece& piece) {
  return std::ranges::any_of(piece.on(Side::before).main.tokens, [](const Token& token) {
    return token.is("local64_set") || token.text.ends_with("xchg");
  });
}

/// With no finding on the property, an unnamed one that holds.
Finding gravest(const Judgement& judgement, const std::string& property) {
  for (const Status status : {Status::introduced, Status::remains, Status::undecided, Status::fixed, Status::holds}) {
    for (const Finding& finding : judgement.findings) {
      if (finding.property == property && finding.status == status) return finding;
    }
  }
  return {.status = Status::holds};
}

class Panel {
 public:
  Panel(const Piece& piece, const Doubts& doubts, const std::string& architecture, const Profiles& profiles)
      : piece_(piece), doubts_(doubts), architecture_(architecture), profiles_(profiles) {}

  Judgement decide() const {
    Judgement result = judge_all(Reading::least, std::span(likely_types).first(1))[0];
    const bool sure_enough = result.behaviour == Behaviour::changed && doubts_.of_change.empty();
    const auto is_decided = [](const Finding& finding) { return finding.status != Status::undecided; };
    if (sure_enough || std::ranges::any_of(result.findings, is_decided)) confirm(result);
    for (Finding& finding : result.findings) weigh(finding);

    if (result.behaviour == Behaviour::changed && !doubts_.of_change.empty()) withhold(result, doubts_.of_change);
    if (result.behaviour == Behaviour::same) confirm_sameness(result);
    if (result.behaviour == Behaviour::undecided) withhold(result, doubts_.of_sameness);
    return result;
  }

 private:
  Unit compile(const std::string& text, bool may_blame) const {
    Compilation compilation =
        compile_standalone({.path = "rebuilt.c",
                            .text = text,
                            .architecture = architecture_,
                            .flags = {"-include", "models/primitives.h", "-w", "-fno-builtin", "-Wno-int-conversion",
                                      "-Wno-incompatible-pointer-types", "-Wno-incompatible-function-pointer-types",
                                      "-Wno-return-mismatch", fmt::format("-DPMUPROOF_WIDEST_GUESS={:d}", may_blame)}});
    if (!compilation.unit.ir) {
      const std::string error = first_error(compilation.diagnostics);
      if (may_blame && is_patchs_fault(error, piece_)) throw Malformed(error);
      throw Unreadable("rebuilt with stand-ins, it does not compile: " + error);
    }
    compilation.unit.path = piece_.on(Side::after).main.path;
    return std::move(compilation.unit);
  }

  Sources sources(Reading reading, Guess guess) const {
    return {source(piece_, Side::before, reading, guess), source(piece_, Side::after, reading, guess)};
  }

  /// One judgement for each guess that gives other C than those before it, and than `judged`.
  std::vector<Judgement> judge_all(Reading reading, std::span<const Guess> guesses, const Sources& judged = {}) const {
    std::vector<Sources> texts;
    for (const Guess guess : guesses) {
      Sources text = sources(reading, guess);
      if (text != judged) add_once(texts, text);
    }
    // An error that only a later guess brings is that guess's.
    std::vector<Unit> units(2 * texts.size());
    for_each_index(units.size(),
                   [&](std::size_t at) { units[at] = compile(texts[at / 2][at % 2], at == 1 && judged[0].empty()); });
    std::vector<Judgement> judgements(texts.size());
    for_each_index(texts.size(), [&](std::size_t at) {
      judgements[at] = judge({.architecture = architecture_,
                              .before = units[2 * at],
                              .after = units[2 * at + 1],
                              .removed = changed_lines(piece_.on(Side::before)),
                              .added = changed_lines(piece_.on(Side::after)),
                              .stand_ins = doubts_.stand_ins},
                             profiles_);
    });
    return judgements;
  }

  std::string type_needed() const {
    return "the type of " + names_of_guessed_type(piece_) + " decides, and is not shown";
  }

  void confirm(Judgement& result) const {
    for (const Judgement& second :
         judge_all(Reading::least, likely_types_of(piece_), sources(Reading::least, likely_types[0]))) {
      if (result.behaviour == Behaviour::changed && second.behaviour != Behaviour::changed) {
        withhold(result, second.behaviour == Behaviour::same ? std::vector{type_needed()} : second.undecided);
      }
      for (const Judgement* judgement : {&std::as_const(result), &second}) {
        for (const Finding& finding : std::vector(judgement->findings)) reconcile(finding.property, result, second);
      }
    }
  }

  /// Which clause of a property fails may depend on the types, but how gravely it fails must not.
  void reconcile(const std::string& property, Judgement& result, const Judgement& second) const {
    const Finding own = gravest(result, property);
    const Finding other = gravest(second, property);
    if (own.status == other.status || own.status == Status::undecided) return;
    std::erase_if(result.findings, [&](const Finding& finding) { return finding.property == property; });
    Finding& open = result.findings.emplace_back(own.property.empty() ? other : own);
    leave_undecided(open, other.status == Status::undecided ? other.summary : type_needed());
  }

  void confirm_sameness(Judgement& result) const {
    if (!doubts_.of_sameness.empty()) return withhold(result, doubts_.of_sameness);
    const Sources judged = sources(Reading::least, likely_types[0]);
    for (const Judgement& wary : judge_all(Reading::most, std::span(possible_types).first(1), judged)) {
      if (wary.behaviour == Behaviour::undecided) return withhold(result, wary.undecided);
      if (wary.behaviour == Behaviour::changed) {
        return withhold(result,
                        {"it is the same only if the lines and functions that are not shown ignore the change"});
      }
    }
    for (const Judgement& other : judge_all(Reading::most, possible_types, sources(Reading::most, possible_types[0]))) {
      if (other.behaviour == Behaviour::undecided) return withhold(result, other.undecided);
      if (other.behaviour == Behaviour::changed) return withhold(result, {type_needed()});
    }
  }

  void weigh(Finding& finding) const {
    if (!blames(finding)) return;
    if (finding.property.starts_with("defined.")) {
      // Unseen lines usually keep operands in range, and an unknown input stands for more than they let through.
      if (finding.status == Status::introduced && bounds_are_shown(piece_, finding.location.line)) return;
      leave_undecided(finding, "the range of the operands is needed: " + finding.summary);
    } else if (finding.property.starts_with("counter.") && finding.property != "counter.width" && has_gap(piece_) &&
               !shows_saving(piece_)) {
      leave_undecided(finding, "the lines between the hunks are needed: " + finding.summary);
    } else if (!doubts_.stand_ins.partial) {
      return;
    } else if (const std::string input = new_input(piece_); finding.status == Status::introduced && !input.empty()) {
      leave_undecided(finding, "the range of " + input + " is needed: " + finding.summary);
    } else if (finding.status == Status::remains) {
      leave_undecided(finding, "the rest of the function is needed: " + finding.summary);
    }
  }

  const Piece& piece_;
  const Doubts& doubts_;
  const std::string& architecture_;
  const Profiles& profiles_;
};

}  // namespace

void withhold(Judgement& judgement, const std::vector<std::string>& reasons) {
  judgement.behaviour = Behaviour::undecided;
  judgement.differences.clear();
  for (const std::string& reason : reasons) {
    add_once(judgement.undecided, reason);
  }
  for (Finding& finding : judgement.findings) {
    if (blames(finding) && !judgement.undecided.empty()) leave_undecided(finding, judgement.undecided.front());
  }
}

Judgement judge_piece(const Piece& piece, const Doubts& doubts, const std::string& architecture,
                      const Profiles& profiles) {
  Judgement result = Panel(piece, doubts, architecture, profiles).decide();
  result.assumptions.insert(result.assumptions.begin(), piece.assumptions.begin(), piece.assumptions.end());
  return result;
}

}  // namespace pmu::review::fragment
