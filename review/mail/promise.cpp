#include "review/mail/promise.hpp"

#include <algorithm>
#include <array>

#include "review/system/text.hpp"

namespace pmu::review {
namespace {

constexpr std::array wordings{" no functional change", " no functionality change", " no intended functional change",
                              " without functional change", " without any functional change"};
/// These limit a promise wherever they stand in its sentence.
constexpr std::array exceptions{" except ",  " other than ", " apart from ", " aside from ",
                                " besides ", " otherwise ",  " unless "};
/// These do so after it, or in a phrase that leads straight up to it: "On Intel, there is no functional change."
constexpr std::array scopes{" for ", " on ", " when ", " if "};
/// These are so common that they do so only where they lead up to it, or follow it at once.
constexpr std::array near_scopes{" in ", " to "};
/// But not here.
constexpr std::array idioms{" for now ",        " in this ",     " in the patch ",  " in the series ", " to prepare ",
                            " to result ",      " in behavio",   " in the code ",   " in the driver ", " in order ",
                            " in preparation ", " to the code ", " to the driver ", " to be "};

/// The words above the "---" line, in lower case, with sentences marked by "." and commas kept.
std::string plain_words(std::string_view message) {
  std::string text;
  for (const std::string_view line : lines_of(message)) {
    if (trimmed(line) == "---") break;
    if (trimmed(line).starts_with('>')) continue;
    for (const char c : line) {
      text += is_word_character(c) ? std::string(1, c) : c == ',' ? " , " : contains(".:;", {&c, 1}) ? " . " : " ";
    }
    text += trimmed(line).empty() ? " . " : " ";
  }
  text = " " + joined(words_of(lower_case(text)), " ") + " ";
  for (const char* idiom : idioms) text = replaced(text, idiom, " _ ");
  return text;
}

bool is_limited(std::string_view sentence, std::size_t promise) {
  const auto has = [](std::string_view text) { return [text](const char* word) { return contains(text, word); }; };
  const auto opens = [](std::string_view text) { return [text](const char* word) { return text.starts_with(word); }; };
  const std::string_view before = sentence.substr(0, promise + 1);
  const std::string_view after = sentence.substr(promise);
  const std::string_view after_comma = before.substr(std::min(before.find(','), before.size()));
  constexpr std::size_t linking_words = 4;  // ", there should be"
  const bool opens_with_scope =
      words_of(after_comma).size() <= linking_words && std::ranges::count(before, ',') <= 1 &&
      (std::ranges::any_of(scopes, opens(before)) || std::ranges::any_of(near_scopes, opens(before)));
  std::string_view next = after.substr(after.find(" change") + std::string_view(" change").size());
  for (const char* filler : {"s", " is", " are", " intended", " expected"}) {
    if (next.starts_with(filler + std::string(" "))) consume(next, filler);
  }
  return std::ranges::any_of(exceptions, has(sentence)) || contains(after, " but ") ||
         std::ranges::any_of(scopes, has(after)) || std::ranges::any_of(near_scopes, opens(next)) || opens_with_scope;
}

}  // namespace

bool promises_no_change(std::string_view message) {
  const std::string words = replaced(plain_words(message), " no change in functionality", wordings[0]);
  return std::ranges::any_of(split(words, '.'), [&](std::string_view sentence) {
    return std::ranges::any_of(wordings, [&](const char* wording) {
      return contains(sentence, wording) && !is_limited(sentence, sentence.find(wording));
    });
  });
}

}  // namespace pmu::review
