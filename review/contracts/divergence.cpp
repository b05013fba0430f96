#include "review/contracts/divergence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "review/system/lists.hpp"

namespace pmu::review::inline symbolic {
namespace {

using model::constant;
using model::truth;
using Kind = Effect::Kind;

constexpr std::size_t largest_alignment = 16'000'000;

bool identical(const Effect& a, const Effect& b) {
  return a.guard == b.guard && a.arguments == b.arguments && a.access.address == b.access.address &&
         a.target == b.target && a.channel == b.channel;
}

/// The entries of both lists that are outside a longest common subsequence. If a call is among them, it may have
/// moved past any store between the common start and end, so all of those count.
std::vector<const Effect*> unmatched(std::span<const Effect* const> a, std::span<const Effect* const> b) {
  while (!a.empty() && !b.empty() && identical(*a.front(), *b.front()))
    std::tie(a, b) = std::pair(a.subspan(1), b.subspan(1));
  while (!a.empty() && !b.empty() && identical(*a.back(), *b.back()))
    std::tie(a, b) = std::pair(a.first(a.size() - 1), b.first(b.size() - 1));
  std::vector<const Effect*> found;
  std::size_t i = 0;
  std::size_t j = 0;
  if (a.size() * b.size() <= largest_alignment) {
    for (const auto& [in_a, in_b] :
         common_subsequence(a, b, [](const Effect* x, const Effect* y) { return identical(*x, *y); })) {
      while (j < in_b) found.push_back(b[j++]);
      while (i < in_a) found.push_back(a[i++]);
      ++i, ++j;
    }
  }
  if (std::ranges::any_of(found, &Effect::sees_memory) || std::ranges::any_of(a.subspan(i), &Effect::sees_memory) ||
      std::ranges::any_of(b.subspan(j), &Effect::sees_memory)) {
    i = j = 0;
  }
  found.insert(found.end(), a.begin() + static_cast<std::ptrdiff_t>(i), a.end());
  found.insert(found.end(), b.begin() + static_cast<std::ptrdiff_t>(j), b.end());
  return found;
}

Term differ(Term a, Term b) {
  const unsigned width = std::max(a.width(), b.width());
  return model::ne(model::resize(a, width), model::resize(b, width));
}

/// Where a run stores more than once, and the source says with `volatile` that each store counts.
std::unordered_set<Term> rewritten_volatile(const Summary& run) {
  std::unordered_map<Term, unsigned> stores;
  for (const Effect& effect : run.effects) {
    if (effect.kind == Kind::store) ++stores[effect.access.address];
  }
  std::unordered_set<Term> addresses;
  for (const Effect& effect : run.effects) {
    if (effect.is_volatile && stores[effect.access.address] > 1) addresses.insert(effect.access.address);
  }
  return addresses;
}

/// What an event goes to, besides its channel.
Term destination(const Effect& event) {
  return event.kind == Kind::store ? event.access.address : event.target ? event.target : truth(false);
}

std::string shape(const Effect& event) { return fmt::format("{} {}", event.channel, event.arguments.size()); }

std::vector<Term> partings(const std::vector<const Effect*>& before, const std::vector<const Effect*>& after) {
  constexpr std::size_t enough = 3;
  std::vector<Term> found;
  for (std::size_t index = 0; index < std::min(before.size(), after.size()) && found.size() < enough; ++index) {
    const Effect& a = *before[index];
    const Effect& b = *after[index];
    if (identical(a, b)) continue;
    if (shape(a) != shape(b)) {
      found.insert(found.end(), {a.guard & ~b.guard, b.guard & ~a.guard, a.guard & b.guard});
      break;
    }
    Term differs = differ(destination(a), destination(b));
    for (std::size_t at = 0; at < a.arguments.size(); ++at)
      differs = differs | differ(a.arguments[at], b.arguments[at]);
    found.push_back((a.guard ^ b.guard) | (a.guard & differs));
  }
  return found;
}

/// For each event of `a`, the one of `b` that has its shape and as many of that shape before it.
std::optional<std::vector<std::size_t>> pair_off(const std::vector<const Effect*>& a,
                                                 const std::vector<const Effect*>& b) {
  if (a.size() != b.size()) return std::nullopt;
  std::map<std::string, std::deque<std::size_t>> waiting;
  for (std::size_t index = 0; index < b.size(); ++index) waiting[shape(*b[index])].push_back(index);
  std::vector<std::size_t> partners;
  for (const Effect* event : a) {
    std::deque<std::size_t>& candidates = waiting[shape(*event)];
    if (candidates.empty()) return std::nullopt;
    partners.push_back(candidates.front());
    candidates.pop_front();
  }
  return partners;
}

std::string call_text(const Effect* event, Describer& values) {
  if (event == nullptr) return "nothing more";
  std::vector<std::string> arguments;
  arguments.reserve(event->arguments.size());
  for (const Term argument : event->arguments) arguments.push_back(values.show(argument));
  if (event->kind == Kind::store) return fmt::format("a store of {} to {}", arguments[0], event->shown);
  if (event->kind == Kind::device_write)
    return fmt::format("{} write of {} to {}", event->shown, arguments[1], arguments[0]);
  if (event->kind == Kind::device_read) return fmt::format("{} read of {}", event->shown, arguments[0]);
  if (event->kind == Kind::assembly && arguments.empty()) return event->shown;
  const std::string target = event->target ? " = " + values.show(event->target) : "";
  return fmt::format("{}({}){}", event->shown, fmt::join(arguments, ", "),
                     target.ends_with(event->shown) ? "" : target);
}

}  // namespace

std::size_t common_start(const Summary& before, const Summary& after) {
  return static_cast<std::size_t>(std::ranges::mismatch(before.effects, after.effects, identical).in1 -
                                  before.effects.begin());
}

Divergence::Divergence(World& world, const Summary& before, const Summary& after)
    : world_(world), before_(before), after_(after) {
  align();
  Term results = before.result && after.result ? differ(before.result, after.result) : truth(false);
  for (const Effect* store : suspects_) {
    if (!is_local(*store)) results = results | model::ne(before.finally(store->access), after.finally(store->access));
  }
  outcome_ = (before.returns ^ after.returns) | (before.returns & results);
}

bool Divergence::is_local(const Effect& store) const {
  const Object* object = world_.split(store.access.address).object;
  return object != nullptr && object->kind == Object::Kind::local;
}

void Divergence::align() {
  std::unordered_set<Term> watched = rewritten_volatile(before_);
  watched.merge(rewritten_volatile(after_));
  for (const auto& [summary, log, events] :
       {std::tuple(&before_, &logs_[0], &before_events_), std::tuple(&after_, &logs_[1], &after_events_)}) {
    for (const Effect& effect : summary->effects) {
      if (effect.kind == Kind::unknown) continue;
      log->push_back(&effect);
      if (effect.kind != Kind::store || (watched.contains(effect.access.address) && !is_local(effect)))
        events->push_back(&effect);
    }
  }
  const std::vector<const Effect*> odd = unmatched(logs_[0], logs_[1]);
  std::set<std::pair<std::uint32_t, unsigned>> seen;
  for (const Effect* effect : odd) {
    if (effect->kind != Kind::store) continue;
    for (const auto& [condition, address] : before_.memory->cases(effect->access.address)) {
      if (!seen.emplace(address.id(), effect->access.size).second) continue;
      Effect& suspect = stores_.emplace_back(*effect);
      suspect.access.address = address;
      suspects_.push_back(&suspect);
    }
  }
}

std::vector<Term> Divergence::first_partings() const { return partings(logs_[0], logs_[1]); }

Term Divergence::seen(const Summary& summary, const Effect& event, const Effect& store, Scope scope) const {
  const Object* object = world_.split(store.access.address).object;
  const bool sees = is_local(store) ? event.locals.contains(object) : scope == Scope::everything;
  return event.sees_memory && sees ? summary.memory->load(event.memory, store.access)
                                   : constant(0, store.access.size * 8);
}

std::vector<Term> Divergence::payload(const Summary& summary, const Effect& event, Scope scope) const {
  std::vector<Term> terms{destination(event)};
  for (const Effect* store : suspects_) terms.push_back(seen(summary, event, *store, scope));
  terms.insert(terms.end(), event.arguments.begin(), event.arguments.end());
  return terms;
}

Term Divergence::events(bool by_pairs, Scope scope) const {
  const auto pair_differs = [&](const Effect* a, const Effect* b) {
    if (shape(*a) != shape(*b)) return truth(true);
    const std::vector<Term> left = payload(before_, *a, scope);
    const std::vector<Term> right = payload(after_, *b, scope);
    Term any = truth(false);
    for (std::size_t index = 0; index < left.size(); ++index) any = any | differ(left[index], right[index]);
    return (a->guard ^ b->guard) | (a->guard & any);
  };
  Events a = before_events_;
  Events b = after_events_;
  for (int end = 0; end < 2; ++end) {
    while (!a.empty() && !b.empty() && pair_differs(a.back(), b.back()).is_false()) a.pop_back(), b.pop_back();
    std::ranges::reverse(a);
    std::ranges::reverse(b);
  }
  const std::optional<std::vector<std::size_t>> partners = by_pairs ? pair_off(a, b) : std::nullopt;
  if (!partners) return by_position(a, b, scope);
  Term any = truth(false);
  for (std::size_t index = 0; index < a.size(); ++index) {
    any = any | pair_differs(a[index], b[(*partners)[index]]);
    // Two events may have changed places if they never both happen, as when a test is turned round.
    for (std::size_t earlier = 0; earlier < index; ++earlier) {
      if ((*partners)[earlier] > (*partners)[index]) any = any | (a[earlier]->guard & a[index]->guard);
    }
  }
  return any;
}

/// There is a position at which the two sequences hold different events.
Term Divergence::by_position(const Events& before, const Events& after, Scope scope) const {
  const auto width = static_cast<unsigned>(std::bit_width(std::max(before.size(), after.size()) + 1));
  const Term wanted = model::input(fmt::format("position {}", width), width);
  std::map<std::string, unsigned> shapes;
  std::vector<Term> found[2];
  for (const auto& [summary, events, fields] :
       {std::tuple(&before_, &before, &found[0]), std::tuple(&after_, &after, &found[1])}) {
    Term position = constant(0, width);
    for (const Effect* event : *events) {
      const Term here = event->guard & model::eq(position, wanted);
      std::vector<Term> terms = payload(*summary, *event, scope);
      terms.insert(terms.begin(), constant(shapes.try_emplace(shape(*event), shapes.size() + 1).first->second, 16));
      fields->resize(std::max(fields->size(), terms.size()), truth(false));
      for (std::size_t index = 0; index < terms.size(); ++index) {
        Term& field = (*fields)[index];
        const unsigned bits = std::max(field.width(), terms[index].width());
        field = model::ite(here, model::resize(terms[index], bits), model::resize(field, bits));
      }
      position = position + model::resize(event->guard, width);
    }
  }
  Term any = truth(false);
  const std::size_t count = std::max(found[0].size(), found[1].size());
  for (std::vector<Term>& fields : found) fields.resize(count, truth(false));
  for (std::size_t index = 0; index < count; ++index) any = any | differ(found[0][index], found[1][index]);
  return any;
}

std::optional<Observation> Divergence::observe_events(Describer& values) const {
  const auto active = [&](Events events) {
    std::erase_if(events, [&](const Effect* event) { return values(event->guard) == 0; });
    events.push_back(nullptr);
    return events;
  };
  const Events before = active(before_events_);
  const Events after = active(after_events_);
  for (std::size_t index = 0; before[index] != nullptr || after[index] != nullptr; ++index) {
    const Effect* a = before[index];
    const Effect* b = after[index];
    const Effect& either = b != nullptr ? *b : *a;
    Observation found{.what = either.kind == Kind::call    ? "outside call"
                              : either.kind == Kind::store ? "volatile store"
                                                           : "device access",
                      .before = call_text(a, values),
                      .after = call_text(b, values),
                      .location = b != nullptr ? std::optional(b->location) : std::nullopt};
    for (const Effect* event : {a, b}) {
      if (event != nullptr) found.causes.push_back(event->guard);
      if (event != nullptr && event->summarised) found.callees.insert(event->channel);
    }
    if (a == nullptr || b == nullptr || shape(*a) != shape(*b)) return found;
    if (values(destination(*a)) != values(destination(*b))) return found;
    for (std::size_t argument = 0; argument < a->arguments.size(); ++argument) {
      found.before_value = a->arguments[argument];
      found.after_value = b->arguments[argument];
      if (values(found.before_value) == values(found.after_value)) continue;
      // Two locals that merely lie at other addresses.
      return found.before == found.after ? std::nullopt : std::optional(found);
    }
    for (const Effect* store : suspects_) {
      found.before_value = seen(before_, *a, *store, Scope::given);
      found.after_value = seen(after_, *b, *store, Scope::given);
      if (values(found.before_value) == values(found.after_value)) continue;
      if (a->locals != b->locals) return std::nullopt;
      found.what = fmt::format("{}, as given to {}", store->shown, b->shown);
      found.before = values.show(found.before_value);
      found.after = values.show(found.after_value);
      return found;
    }
  }
  return std::nullopt;
}

std::optional<Observation> Divergence::observe(Describer& values) const {
  const auto compare = [&](const Label& label, Term a, Term b) -> std::optional<Observation> {
    if (values(a) == values(b)) return std::nullopt;
    const auto text = [&](Term term) {
      return term.width() == 1 ? values(term) != 0 ? "true" : "false" : values.show(term, label.is_signed);
    };
    return Observation{label.name, text(a), text(b), a, b};
  };
  std::optional<Observation> event = observe_events(values);
  // Once the calls have parted, what follows a summarised one is guesswork.
  if (event && !event->callees.empty()) return event;
  if (values(before_.returns & after_.returns) == 0) return event;
  if (before_.result && after_.result) {
    if (auto found = compare(after_.result_label, before_.result, after_.result)) return found;
  }
  for (const Effect* store : suspects_) {
    if (is_local(*store)) continue;
    if (auto found = compare(*store->access.label, before_.finally(store->access), after_.finally(store->access))) {
      found->location = store->location;
      found->causes = {store->access.address};
      return found;
    }
  }
  return event;
}

}  // namespace pmu::review::inline symbolic
