#include "tests/review/execute/random_c.hpp"

#include <random>
#include <string_view>

namespace pmu::test {

const char* const random_c_prelude = R"(
typedef unsigned char u8; typedef unsigned short u16; typedef unsigned u32; typedef unsigned long long u64;
typedef signed char s8; typedef short s16; typedef int s32; typedef long long s64;
struct pair { u32 low; s16 high; };
struct box {
  u32 word; s8 tiny; u64 wide; u32 row[4]; u32 column[2]; struct pair pairs[2];
  u32 three : 3; s32 nine : 9; u64 forty : 40;
  union { u64 whole; u8 bytes[8]; s16 halves[4]; };
};
static const s16 table[4] = {-7, 300, 0, 32767};
static const struct pair grid[2][2] = {{{1, -2}, {3, 4}}, {{0x80000000, 6}, {7, -8}}};
static u64 mix(u64 sum, u64 more) { return (sum << 7 | sum >> 57) + more; }
static u64 digest(const struct box *x) {
  u64 sum = mix(mix(mix(x->word, x->tiny), x->wide), x->whole);
  for (int i = 0; i < 4; i++) sum = mix(sum, x->row[i]);
  for (int i = 0; i < 2; i++) sum = mix(mix(mix(sum, x->column[i]), x->pairs[i].low), x->pairs[i].high);
  return mix(mix(mix(sum, x->three), x->nine), (u64)x->forty);
}
)";

namespace {

using Choices = std::initializer_list<std::string_view>;

/// Expands patterns from left to right, in which `$` and a letter stand for a random piece of C.
class Writer {
 public:
  explicit Writer(unsigned seed) : random_(seed), puns_(random_() % 2 == 0) {}

  RandomFunction function(const std::string& name) {
    name_ = name;
    constexpr std::string_view variables = "  $T v0 = a; $T v1 = b; $T v2 = c; u32 spare = $K, *r = &spare;\n";
    std::string text = expand("static struct box $N_box;\nstatic $T $N_helper($T a, $T b, $T c, struct box *p) {\n", 0);
    text += expand(variables, 0) + "  struct box *q = p, *s = p;\n";
    text += expand("$S  return $E;\n}\n", 1);
    may_call_ = true;
    text += expand("u64 $N(u64 a, u64 b, u64 c, struct box *p, struct box *q) {\n", 0);
    text += expand(variables, 0);
    text += expand(
        "  struct box own = {.word = a, .wide = $K, .row = {b, $K}, .whole = c}, *s = &own;\n"
        "  __builtin_memset(p, 0xff, sizeof *p); *q = own; $N_box = own;\n$S$S$S"
        "  return mix(mix(digest($B), *r), mix(mix(v0, v1), v2));\n}\n",
        2);
    return {text, puns_};
  }

 private:
  std::string expand(std::string_view pattern, int depth) {
    std::string text;
    for (std::size_t at = 0; at < pattern.size(); ++at) {
      text += pattern[at] == '$' ? piece(pattern[++at], depth) : std::string(1, pattern[at]);
    }
    return text;
  }

  bool one_in(unsigned count) { return random_() % count == 0; }
  std::string any(Choices choices, int depth = 0) { return expand(choices.begin()[random_() % choices.size()], depth); }

  std::string piece(char letter, int depth) {
    switch (letter) {
      case 'N': return name_;
      case 'T': return any({"u8", "s8", "u16", "s16", "u32", "s32", "u64", "s64"});
      case 'K':
        return any({"0", "1", "2", "7", "(-1)", "31", "0xff", "0x8000", "0x7fffffff", "0x80000000U", "(-300)",
                    "0xffffffffULL", "0x8000000000000000ULL", "0x123456789abcdefLL"});
      case 'B': return any({"p", "q", "s", "s"});
      case 'V': return any({"v0", "v1", "v2", "a", "b", "c"});
      case 'I': return any({"$V", "$V", "($V >> 3)", "$B->word", "1", "2"});
      case 'C': return any({"($V & 1)", "($E < $E)", "($V == $K)", "($E)", "($V > $V && $E)", "(p == q)"}, 1);
      case 'L': return place();
      case 'E': return expression(depth);
      case 'X': return expression(2);
      default: return statement(depth);
    }
  }

  std::string place() {
    if (puns_ && one_in(5)) return any({"$B->bytes[$I & 7]", "$B->halves[$I & 3]", "((u8 *)&spare)[$I & 3]"});
    return any({"v0", "v1", "v2", "v0", "v1", "(*r)", "(*r)", "$B->word", "$B->tiny", "$B->wide", "$B->row[$I & 3]",
                "$B->column[$I & 1]", "$B->pairs[$I & 1].low", "$B->pairs[$I & 1].high", "$B->three", "$B->nine",
                "$B->whole", "$N_box.word", "$N_box.row[$I & 3]"});
  }

  std::string expression(int depth) {
    if (depth <= 0 || one_in(5))
      return any({"$V", "$V", "$K", "$L", "$L", "(u64)$B->forty", "table[$I & 3]", "grid[$I & 1][$I & 1].high"});
    if (one_in(8)) {
      return any(
          {"__builtin_popcount($E)", "__builtin_clzll($E | 1)", "__builtin_ctz($E | 0x100)", "__builtin_bswap32($E)"},
          depth - 1);
    }
    return any({"($E + $E)",
                "($E - $E)",
                "($E * $E)",
                "($E & $E)",
                "($E | $E)",
                "($E ^ $E)",
                "(~$E)",
                "(-$E)",
                "(!$E)",
                "(($T)$E)",
                "(($T)$E)",
                "($E << ($E & 31))",
                "($E >> ($E & 31))",
                "((s64)$E >> ($E & 63))",
                "((u64)$E << 40)",
                "($E >> 5)",
                "($E / (($E & 0xff) + 1))",
                "($E % (-2 - (s32)($E & 0xff)))",
                "($E / 8)",
                "($E <= $E)",
                "($E != $E)",
                "($E || $E)",
                "($E ? $E : $E)"},
               depth - 1);
  }

  std::string loop(int depth) {
    ++loops_;
    const std::string text = any({"  for (int i = 0, n = $X & 3; i < n; i++) {\n  v0 += i;\n$S$S  }\n",
                                  "  for (u32 i = 0; i < 2; i++) {\n  $B->row[i] ^= $X;\n$S  }\n",
                                  "  { int n = $V & 1; do {\n$S$S  } while (n--); }\n",
                                  "  for (u32 *at = p->row; at < p->row + 2; at++) {\n  *at += $X;\n$S  }\n"},
                                 depth - 1);
    --loops_;
    return text;
  }

  std::string statement(int depth) {
    if (loops_ > 0 && one_in(5)) return any({"  if $C break;\n", "  if $C continue;\n"});
    if (depth > 0 && one_in(loops_ == 0 ? 6 : 16)) return loop(depth);
    if (depth > 0 && one_in(3)) {
      return any({"  if $C {\n$S  }\n", "  if $C {\n$S  } else {\n$S$S  }\n", "  if ($C && $C) return $X;\n",
                  "  switch ($X & 7) {\n  case 0:\n$S  break;\n  case 1: case 5:\n$S  case 2:\n$S  break;\n"
                  "  default:\n$S  }\n"},
                 depth - 1);
    }
    if (may_call_ && one_in(6))
      return any({"  { u64 got = $N_helper($X, $V, $K, $B); $L = got; }\n", "  s = $C ? &own : &$N_box;\n"});
    return any({"  $L = $X;\n", "  $L = $X;\n", "  $L += $X;\n", "  $L ^= $X;\n", "  $L >>= 1;\n", "  $L--;\n",
                "  $B->forty = $X;\n", "  s = $C ? p : q;\n", "  r = &$B->row[$I & 3];\n",
                "  r = $C ? &$B->word : &$B->column[$I & 1];\n", "  r = &$B->pairs[$I & 1].low;\n",
                "  $B->pairs[$I & 1] = grid[1][$I & 1];\n",
                "  { struct pair copy = $B->pairs[0]; $B->pairs[1] = copy; }\n",
                "  { s32 sum; int over = __builtin_add_overflow((u16)$X, (s32)$V, &sum); v1 = sum + over; }\n"});
  }

  std::mt19937 random_;
  bool puns_;
  std::string name_;
  bool may_call_ = false;
  int loops_ = 0;
};

}  // namespace

RandomFunction random_function(const std::string& name, unsigned seed) { return Writer(seed).function(name); }

}  // namespace pmu::test
