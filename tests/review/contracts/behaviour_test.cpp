// Small patches, each with its right verdict.
#include <doctest/doctest.h>

#include "tests/review/contracts/driver.hpp"

using namespace pmu::review;
using namespace pmu::test;

namespace {

struct Pair {
  const char* verdict;  ///< or the verdicts that are right, where `undecided` is one
  std::string what;
  std::string text;
};

void check_all(const std::vector<Pair>& pairs) {
  for (const Pair& pair : pairs) {
    const Judgement judgement = judge_patch(pair.text);
    constexpr const char* names[] = {"same", "changed", "undecided"};
    const std::string verdict = names[static_cast<int>(judgement.behaviour)];
    CHECK_MESSAGE(std::string(pair.verdict).find(verdict) != std::string::npos, pair.what, " is ", verdict, ": ",
                  account_of(judgement));
  }
}

}  // namespace

TEST_CASE("arithmetic and undefined behaviour") {
  check_all({
      {"same", "a mask for a remainder", "u32 f(u32 x) { return [[x % 8|||x & 7]]; }"},
      {"changed", "the same on a signed number", "int f(int x) { return [[x % 8|||x & 7]]; }"},
      {"changed", "one input in 2^64", "u64 f(u64 x) { return x[[||| + (x == 0x123456789abcdefULL)]]; }"},
      {"changed or undecided", "INT_MIN / -1", "int f(int x) { return [[-x|||x / -1]]; }"},
      {"same", "signed overflow wraps", "int f(int x) { return [[x + 1 > x|||x != 0x7fffffff]]; }"},
      {"changed", "a variable left unset", "int f(int c) { int r[[ = 0|||]]; if (c) r = 1; return r; }"},
      {"same", "a needless first value", "int f(int c) { int r[[ = 0|||]]; if (c) r = 1; else r = 2; return r; }"},
      {"changed or undecided", "a null test after the access",
       "int f(struct item *p) { [[if (!p) return 0; return p->a;|||int a = p->a; return p ? a : 0;]] }"},
      {"same", "an assertion for the optimiser", R"(
        void __compiletime_assert_1(void) __attribute__((error("no")));
        static inline u32 get(u32 mask, u32 x) {
          if (!__builtin_constant_p(mask)) __compiletime_assert_1();
          return (x & mask) >> __builtin_ctz(mask);
        }
        u32 f(u32 x) { return [[x >> 4 & 15|||get(0xf0, x)]]; })"},
      {"changed or undecided", "an arm for constants only", R"(
        static inline int g(int x) {
          if (__builtin_constant_p(x))
            return [[1|||2]];
          return 1;
        }
        int f(void) { return g(3); })"},
      {"undecided", "an assertion that is always met", R"(
        void __compiletime_assert_1(void) __attribute__((error("no")));
        void f(void) { [[|||__compiletime_assert_1();]] })"},
      {"changed or undecided", "a scan of 0",
       "int f(u64 x) { return [[x ? __builtin_ctzll(x) : 64|||__builtin_ctzll(x)]]; }"},
      {"same", "a scan that is defined for 0",
       "int f(int x) { return [[x ? __builtin_ctz(x) + 1 : 0|||__builtin_ffs(x)]]; }"},
      {"changed", "do_div has no sign", "s64 f(s64 x) { [[PMUPROOF_DO_DIV(x, 3)|||x /= 3]]; return x; }"},
      {"undecided", "floating point", "int f(int x) { return x * [[1.5|||1.25]]; }"},
  });
}

TEST_CASE("pointers that may be equal") {
  check_all({
      {"changed", "a pointer equal to a global",
       "struct item one; int f(struct item *p) { return p == &one ? [[1|||2]] : p->a; }"},
      {"changed", "a store through it",
       "struct item one; int f(struct item *p) { one.a = 1; p->a = 2; return [[one.a|||1]]; }"},
      {"changed", "two stores to one field, swapped",
       "void f(struct item *p, struct item *q) { [[p->a = 1; q->a = 2;|||q->a = 2; p->a = 1;]] }"},
      {"same", "stores to two fields, swapped",
       "void f(struct item *p, struct item *q) { [[p->a = 1; q->b = 2;|||q->b = 2; p->a = 1;]] }"},
      {"changed", "two indices",
       "u32 f(struct item *p, int i, int j) { p->row[i] = 1; p->row[j] = 2; return [[p->row[i] |||1]]; }"},
      {"changed", "the pointers in two elements of an array",
       "void f(struct chip *chips, int i) { writel(1, chips[ [[i|||i / 2]] ].base); }"},
      {"changed", "a field, and the element before an array on a path not taken", R"(
        struct pages { int last; void *first, *others[]; };
        void *f(struct pages *p, u64 n) {
          if (n [[>|||>=]] p->last) return 0;
          if (n == 0) return p->first;
          return p->others[n - 1];
        })"},
      {"changed", "two out-parameters", "int f(int *x, int *y) { *x = 1; *y = 2; return [[*x|||1]]; }"},
      {"changed", "two members of a union",
       "u64 f(struct item *p, struct item *q) { p->whole = 1; q->half = 2; return [[p->whole|||1]]; }"},
      {"changed", "a pointer to one of two arrays", R"(
        u32 f(struct item *p, int c, int i) {
          u32 *at = c ? p->row : p->column;
          p->column[0] = 1; p->row[0] = 1;
          at[i & 3] = 2;
          return [[c ? p->column[0] : p->row[0] + p->column[0] - 1|||1]];
        })"},
      {"changed", "a pointer to one of two fields", R"(
        u32 f(struct item *p, struct item *q, int c) {
          int *at = c ? &p->a : &p->b;
          q->b = 1; q->a = 1; *at = 2;
          return [[c ? q->b : q->a + q->b - 1|||1]];
        })"},
      {"changed", "a pointer kept in memory", R"(
        struct holder { int *at; };
        int f(struct holder *h, struct item *p, struct item *q) {
          h->at = &p->a; q->a = 1; *h->at = 2;
          return [[q->a|||1]];
        })"},
  });
}

TEST_CASE("calls, devices and assembly") {
  check_all({
      {"changed", "a barrier removed", R"(void f(struct item *p) { p->a = 1; [[asm volatile("" ::: "memory");|||]] })"},
      {"changed or undecided", "a store moved across a device write",
       "void writel(u32 value, volatile void *at);\n"
       "void f(struct item *p, void *at) { [[p->a = 1; writel(1, at);|||writel(1, at); p->a = 1;]] }"},
      {"changed or undecided", "a store moved out of a section with interrupts off",
       R"(void f(struct item *p) { [[|||p->a = 1;]] asm volatile("cli" ::: "memory"); [[p->a = 1;|||]] })"},
      {"same", "a callback chosen first", R"(
        struct ops { void (*a)(int), (*b)(int); };
        void f(struct ops *p, int c) { [[if (c) p->a(1); else p->b(1);|||(c ? p->a : p->b)(1);]] })"},
      {"same", "a test turned round",
       "void yes(void), no(void); void f(int c) { [[if (c) yes(); else no();|||if (!c) no(); else yes();]] }"},
      {"changed", "two calls swapped", "void yes(void), no(void); void f(void) { [[yes(); no();|||no(); yes();]] }"},
      {"changed or undecided", "a store moved across a call",
       "void f(struct item *p) { [[p->a = 1; outside();|||outside(); p->a = 1;]] }"},
      {"changed or undecided", "a load moved across a call",
       "int f(struct item *p) { [[int a = p->a; outside(); return a;|||outside(); return p->a;]] }"},
      {"changed or undecided", "a store that only a call sees",
       "void f(struct item *p) { [[p->a = 1;|||]] outside(); p->a = 0; }"},
      {"changed", "calls swapped", "void f(void) { [[take(1); outside();|||outside(); take(1);]] }"},
      {"changed", "a call made once", "int f(void) { return [[ask(1) + ask(1)|||2 * ask(1)]]; }"},
      {"same", "two calls merged", "void f(int c) { [[if (c) take(1); else take(2);|||take(c ? 1 : 2);]] }"},
      {"changed", "what a local holds for a call", "void f(void) { int x = [[1|||2]]; fill(&x); }"},
      {"changed", "a local read before it is filled",
       "int f(void) { int x = 0; [[fill(&x); return x;|||int y = x; fill(&x); return y;]] }"},
      {"same", "locals declared in another order",
       "int f(void) { int [[x, y|||y, x]]; fill(&x); fill(&y); return [[x + y|||y + x]]; }"},
      {"changed", "a local reached through another",
       "void f(void) { int x = [[1|||2]]; int *list[] = {&x}; fill(list); }"},
      {"changed", "device writes swapped",
       "void f(void *r) { [[writel(1, r); writel(2, r + 4);|||writel(2, r + 4); writel(1, r);]] }"},
      {"changed", "a device read dropped", "void f(void *r) { writel(1, r); [[readl(r);|||]] }"},
      {"changed", "a volatile store that a later one hides", "void f(volatile int *r) { [[*r = 1;|||]] *r = 0; }"},
      {"changed", "a volatile store made once", "void f(volatile int *r) { [[*r = 1;|||]] *r = 1; }"},
      {"same", "a plain store that a later one hides", "void f(int *r) { [[*r = 1;|||]] *r = 0; }"},
      {"same", "stores made volatile", "void f([[|||volatile]] int *r) { *r = 1; *r = 0; }"},
      {"same", "two volatile stores merged",
       "void f(volatile int *r, int c) { [[if (c) *r = 1; else *r = 2;|||*r = c ? 1 : 2;]] }"},
      {"changed", "a wider access", "void f(void *r) { [[writel|||writeq]](1, r); }"},
      {"changed", "other assembly", R"(void f(void) { __asm__ volatile([["lfence"|||"mfence"]]); })"},
      {"same", "an operand rewritten", R"(void f(u32 x) { __asm__ volatile("out %0" : : "a"([[x * 2|||x << 1]])); })"},
      {"changed", "another string", R"(void f(void) { fill([["a"|||"b"]]); })"},
      {"changed", "another callback", "void f(struct pmu *p, struct pmu *q) { [[p|||q]]->read(0); }"},
  });
}

TEST_CASE("a lock that was taken is not null when a guard lets go of it") {
  const auto guarded = [](const std::string& members) {
    return "void mutex_lock(int *), mutex_unlock(int *); struct unit { " + members +
           " };\n"
           "void f(struct unit *p) { int *lock = &p->lock; mutex_lock(lock); take(1); [[|||if (lock)]] "
           "mutex_unlock(lock); }";
  };
  check_all({{"same", "a later member", guarded("int other, lock;")},
             {"same", "the first member", guarded("int lock;")},
             {"same", "a member of one of two objects",
              "void f(struct item *p) { int *at = &(p->a ? p->next : p)->b; [[|||if (at)]] fill(at); }"},
             {"changed", "a pointer that may be null", "void f(int *p) { [[|||if (p)]] fill(p); }"}});
}

TEST_CASE("a helper that is not modelled may do what the other side spells out") {
  const std::string weight = "unsigned __bitmap_weight(const u64 *, unsigned);\n";
  check_all({
      {"undecided", "a library function",
       weight + "int f(u64 *map) { return [[__bitmap_weight(map, 1)|||*map & 1]]; }"},
      {"undecided", "assembly on memory",
       R"(void f(int *p) { [[*p &= 3;|||asm volatile("andl $3, %0" : "+m"(*p));]] })"},
      {"changed", "another argument", weight + "int f(u64 *map) { return __bitmap_weight(map, [[1|||2]]); }"},
      {"changed", "a path without it",
       weight + "int f(u64 *map) { return *map ? [[__bitmap_weight(map, 1)|||1]] : [[0|||1]]; }"},
  });
}

TEST_CASE("a cleanup that skips null and error pointers frees what kfree() would") {
  check_all({{"same", "an allocation", R"(
    __attribute__((alloc_size(1))) void *allocate(int); void kfree(const void *);
    void f(void) { void *p = allocate(8); fill(p); if (ask(0)) p = 0; [[|||if (p && !((u64)p >= -4095ULL))]] kfree(p); })"}});
}

TEST_CASE("a loop leaves alone the locals that it cannot reach") {
  const std::string loop = "for (u32 i = 0; i < n; i++) take(i);";
  check_all({
      {"same", "out of reach", "void f(u32 n) { [[|||u64 kept[1] = {5};]] " + loop + " take([[5|||kept[0] ]]); }"},
      {"changed or undecided", "through a pointer that a call gave", R"(
        int *find(int *);
        int f(u32 n) { int x = 0, *p = find(&x); x = 0; for (u32 i = 0; i < n; i++) if (i == 5000) *p = 1; return [[x|||0]]; })"},
      {"changed or undecided", "through a pointer that it moves",
       "int f(u32 n) { int x[2] = {0}, *p = x; for (u32 i = 0; i < n; i++, p = x + 1) if (i == 5000) *p = 1; return "
       "[[x[1] |||0]]; }"},
  });
}

TEST_CASE("exchanges have both outcomes") {
  const auto reader = [](const std::string& loop) {
    return "s64 f(local64_t *cell, void *r) { s64 old, now; [[do { old = local64_read(cell); now = readq(r); } "
           "while (local64_cmpxchg(cell, old, now) != old);|||" +
           loop + "]] return now - old; }";
  };
  check_all({
      {"changed", "no retry", reader("old = local64_read(cell); now = readq(r); local64_cmpxchg(cell, old, now);")},
      {"changed", "a retry with a stale reading",
       reader("now = readq(r); do old = local64_read(cell); while (local64_cmpxchg(cell, old, now) != old);")},
      {"same", "goto for do",
       reader(
           "again: old = local64_read(cell); now = readq(r); if (local64_cmpxchg(cell, old, now) != old) goto again;")},
      {"changed or undecided", "a count of the tries", R"(int f(local64_t *cell) {
        int tries = 0; s64 old;
        do { old = local64_read(cell); outside(); tries++; } while (local64_cmpxchg(cell, old, old + 1) != old);
        return tries[[||| & 3]]; })"},
      {"same", "try_cmpxchg",
       reader("old = local64_read(cell); do now = readq(r); while (!local64_try_cmpxchg(cell, &old, now));")},
  });
}

TEST_CASE("loops") {
  check_all({
      {"same", "unrolled by hand",
       "void f(void) { [[for (int i = 0; i < 3; i++) take(i);|||take(0); take(1); take(2);]] }"},
      {"changed", "the last of 100 rounds", "void f(void) { for (int i = 0; i [[<|||<=]] 100; i++) take(i); }"},
      {"same", "by induction",
       "u64 f(u32 n) { u64 s = 0; for (u32 i = 0; i < n; i++) s += [[i * 2ULL|||(u64)i << 1]]; return s; }"},
      {"same", "over a list",
       "void f(struct item *p) { for (; p; p = p->next) [[p->a = p->a + 1|||++p->a, p->b += 0]]; }"},
      {"changed", "in round 7", "void f(u32 n) { for (u32 i = 0; i < n; i++) take(i[[||| + (i == 7)]]); }"},
      {"changed or undecided", "in round 5000",
       "u32 f(u32 n) { u32 s = 0; for (u32 i = 0; i < n; i++) s += [[1|||i != 5000]]; return s; }"},
      {"changed or undecided", "a late store",
       "void f(struct item *p, u32 n) { for (u32 i = 0; i < n; i++) { [[|||if (i == 5000) p->a = 0;]] } }"},
      {"changed or undecided", "a late store to a local",
       "int f(u32 n) { int x[2] = {0}; for (u32 i = 0; i < n; i++) if (i == 5000) x[1] = [[1|||2]]; return x[1]; }"},
      {"changed or undecided", "a late way out",
       "void f(void) { for (u32 i = 0; ask(0); i++) { [[|||if (i > 5000) break;]] } }"},
      {"changed or undecided", "a loop that may not end", "void f(u32 x) { [[|||while (x == 9) {}]] }"},
      {"changed or undecided", "an inner loop",
       "void f(u32 n) { for (u32 i = 0; i < n; i++) for (u32 j = 0; j < i; j++) take([[j|||j % 999]]); }"},
  });
}

TEST_CASE("a change at the start of a very long function") {
  std::string rest;
  for (int step = 0; step < 1200; ++step)
    rest += "if (ask(" + std::to_string(step) + ")) { x.row[n++ & 3] *= n; fill(&x); }\n";
  check_all({{"changed", "a refusal dropped",
              "int f(u64 n) { struct item x; fill(&x); [[if (x.whole >> 63) return -1;|||]]\n"
              "if (ask(-1)) return -2;\n" +
                  rest + "return 0; }"}});
}

TEST_CASE("a changed line that no input reaches proves nothing") {
  const Judgement judgement = judge_patch("int f(u32 x) {\n if (x > 9 && x < 3)\n  return [[1|||2]];\n return 0;\n}");
  CHECK(judgement.behaviour == Behaviour::undecided);
  CHECK_MESSAGE(account_of(judgement).find("no input reaches") != std::string::npos, account_of(judgement));
}

TEST_CASE("what the solver would choke on stays out of its way") {
  check_all({
      {"same", "an unchanged callee with a loop of quotients", R"(
        static u64 hard(u64 a, u64 b) { while (b) { u64 rest = a % b; a = b; b = rest; } return a; }
        u64 f(u64 a, u64 b) { return [[hard(a, b) * 2|||hard(a, b) << 1]]; })"},
      {"same", "a counter's index that is not known", R"(
        struct unit { struct perf_event *events[64]; u64 used; };
        void f(struct unit *unit, struct perf_event *event, void *base) {
          int idx = event->hw.idx;
          unit->events[idx] = event;
          unit->used [[|= 1ULL << idx|||= ~(~unit->used & ~(1ULL << idx))]];
          writeq(unit->events[idx]->hw.config, base + idx * 8);
        })"},
  });
}

TEST_CASE("globals and tables") {
  const std::string private_struct =
      "static struct options { int a, b; } options = {1, 2};\n"
      "int f(void) { return [[options.b|||2]]; }\n"
      "void keep(void) { take(options.a + options.b); }\n";
  check_all({
      {"same", "never written", "static int n = 4; int f(void) { return [[n|||4]]; }"},
      {"changed", "written", "static int n = 4; void set(int x) { n = x; }\nint f(void) { return [[n|||4]]; }"},
      {"changed", "handed out", "static int n = 4; int *const knob = &n;\nint f(void) { return [[n|||4]]; }"},
      {"changed", "exported", "int n = 4; int f(void) { return [[n|||4]]; }"},
      {"same", "a field that is never written", private_struct + "void set(int x) { options.a = x; }"},
      {"changed", "a struct assigned whole", private_struct + "void set(struct options *x) { options = *x; }"},
      {"changed", "a struct cleared through a pointer", private_struct + R"(
        static void clear(struct options *x) { __builtin_memset(x, 0, sizeof *x); }
        void reset(void) { clear(&options); })"},
      {"changed", "a struct filled from outside",
       private_struct + "void receive(void *, u64); void set(void) { receive(&options, sizeof options); }"},
      {"changed", "a struct filled in part",
       private_struct + "void receive(void *, u64); void set(u64 n) { receive(&options, n); }"},
      {"changed", "a literal that loses its last 0", "const int *list = (const int[]){1, 2[[, 0|||]]};"},
      {"changed", "a table whose index has a bias",
       "static const u8 t[] = {1, [[2|||9]]};\nint f(u64 i) { return i >= 0x4000 && i [[< 0x4002|||<= 0x4001]] ? t[i - "
       "0x4000] : 0; }"},
      {"changed or undecided", "and a large one",
       "static const u8 t[] = {1, [[2|||9]]};\nint f(u64 i) { return i >> 1 [[== 1 << 27|||- (1 << 27) == 0]] ? t[i - "
       "(1 << 28)] : 0; }"},
      {"undecided", "a table beyond the limit", "const char t[1000001] = {[0 ... 1000000] = [[1|||2]]};"},
      {"changed", "a field handed out", private_struct + "int *const knob = &options.b;"},
      {"changed", "an entry", "static const int t[] = {1, [[2|||5]], 3}; int f(u32 i) { return i < 3 ? t[i] : 0; }"},
      {"same", "a table that changes with its reader",
       "static const int t[] = {[[1, 2|||2, 4]]};\nint f(u32 i) { return t[i & 1][[ * 2|||]]; }"},
      {"changed or undecided", "a long table that changes with its reader",
       "static const u8 t[4096] = {1, [[2|||3]], [4095] = 1};\nint f(u32 i) { return t[ [[i % 4096|||i & 4095]] ]; }"},
      {"same", "a table for a switch", R"(int f(u32 i) {
        [[switch (i) { case 0: return 7; case 1: return 9; case 2: return 4; } return -1;|||
        static const int t[] = {7, 9, 4}; return i < 3 ? t[i] : -1;]] })"},
      {"changed", "a wrong table for a switch", R"(int f(u32 i) {
        [[switch (i) { case 0: return 7; case 1: return 9; case 2: return 4; } return -1;|||
        static const int t[] = {7, 9, 4}; return i < 2 ? t[i] : -1;]] })"},
  });
}

TEST_CASE("helpers and names") {
  const std::string large = "static int large(int n) { int s = 0; while (n--) s += ask(s) * s; return s; }\n";
  check_all({
      {"same", "split out",
       "[[|||static int twice(int x) { return x + x; }]]\nint f(int x) { return [[2 * x|||twice(x)]]; }"},
      {"changed", "inlined wrongly",
       "[[static u8 low(int x) { return x; }|||]]\nint f(int x) { return [[low(x)|||x]]; }"},
      {"same", "an out-parameter for a result", R"(
        [[static int get(int x) { return x + 1; }|||static void get(int x, int *out) { *out = x + 1; }]]
        int f(int x) { [[return get(x);|||int y; get(x, &y); return y;]] })"},
      {"same", "a difference that no caller shows",
       "static int g(int x) { return [[x > 0|||x != 0]]; }\nint f(u8 x) { return g(x); }"},
      {"same", "an unchanged callee", large + "int f(int n) { return large([[n * 2|||n + n]]); }"},
      {"changed", "its argument", large + "int f(int n) { return large([[n|||n + 1]]); }"},
      {"changed or undecided", "the end of a recursion", R"(
        #define LAST [[1|||2]]
        static int down(int n) { return n ? down(n - 1) : LAST; }
        int f(void) { return down(3); })"},
      {"changed or undecided", "a callee with variable arguments", R"(
        #define STEP [[1|||2]]
        static int next(int n, ...) { return n + STEP; }
        int f(void) { return next(3, 4); })"},
      {"same", "a callback renamed",
       "static void [[a|||b]](struct perf_event *e) { take(1); }\nstruct pmu pmu = {.read = [[a|||b]]};"},
      {"same", "renamed and tidied",
       "static void [[a|||b]](struct perf_event *e) { take([[e->hw.config * 2|||e->hw.config << 1]]); }\nstruct pmu "
       "pmu = {.read = [[a|||b]]};"},
      {"changed", "renamed and broken",
       "static void [[a|||b]](struct perf_event *e) { take([[1|||2]]); }\nstruct pmu pmu = {.read = [[a|||b]]};"},
      {"same", "two statics renamed", R"(
        static int [[a|||z]];
        static int [[b|||y]];
        int f(int x) { [[a|||z]] += x; return [[b|||y]]++; })"},
      {"changed", "two statics confused",
       "static int a, b; void set(int x) { a = x; b = -x; }\nint f(void) { return [[a|||b]]; }"},
  });
}

TEST_CASE("a renamed callback is reported under its new name") {
  const Judgement judgement = judge_patch(
      "static void [[a|||b]](struct perf_event *e) { take([[1|||2]]); }\nstruct pmu pmu = {.read = [[a|||b]]};");
  REQUIRE(judgement.differences.size() == 1);
  CHECK(judgement.differences[0].function == "b");
  CHECK(judgement.checked == std::vector<std::string>{"b"});
}

TEST_CASE("fields that move") {
  const std::string use = "int f(struct s *p) { p->b = p->a; return p->b + 1; }";
  const std::string container =
      "int f(struct pmu *p) { struct s *s = container_of(p, struct s, pmu); return s->a; }\n"
      "static struct s *to_s(struct pmu *p) { return container_of(p, struct s, pmu); }\n"
      "int g(struct pmu *p) { return to_s(p)->a + container_of(p, struct s, pmu)->a; }";
  check_all({
      {"same", "a field added", "struct s { [[|||u64 fresh;]] int a, b; };\n" + use},
      {"same", "reordered", "struct s { int [[a, b|||b, a]]; };\n" + use},
      {"changed", "reordered and confused",
       "struct s { int [[a, b|||b, a]]; };\nint f(struct s *p) { return p->[[a|||b]]++; }"},
      {"same", "a field renamed", "struct s { int a, [[b|||c]]; };\nint f(struct s *p) { return p->[[b|||c]]; }"},
      {"same", "container_of", "struct s { [[|||u64 fresh;]] struct pmu pmu; int a; };\n" + container},
      {"same", "container_of, a field removed", "struct s { int a; [[u64 stale;|||]] struct pmu pmu; };\n" + container},
      {"same or undecided", "a global reordered", "struct s { int [[a, b|||b, a]]; } g;\nint f(void) { return g.b; }"},
      {"changed or undecided", "a global reordered and confused",
       "struct s { int [[a, b|||b, a]]; } g;\nvoid set(int x) { g.a = x; }\nint f(void) { return g.[[a|||b]]; }"},
      {"same or undecided", "a shorter struct cleared",
       "struct s { [[u64 stale;|||]] int a; };\nint f(void) { struct s v; __builtin_memset(&v, 0, sizeof v); return "
       "v.a; }"},
      {"changed", "the halves of a register", R"(
        union reg { u64 value; struct { u32 [[low, high|||high, low]]; }; };
        u32 f(u64 x) { union reg r; r.value = x; return r.low; })"},
      {"changed", "the bits of a register", R"(
        union reg { u64 value; struct { u64 a : [[4|||5]], b : 8; }; };
        u32 f(u64 x) { union reg r; r.value = x; return r.b; })"},
      {"changed or undecided", "a struct laid over a number", R"(
        struct halves { u32 [[low, high|||high, low]]; };
        union reg { u64 value; struct halves halves; };
        u32 f(u64 x) { union reg r; r.value = x; return r.halves.low; })"},
      {"changed or undecided", "a record that hardware writes", R"(
        struct record { u64 [[ip, address|||address, ip]]; };
        u64 f(void *buffer) { struct record *r = buffer; return r->ip; })"},
  });
}

TEST_CASE("fields that change their size") {
  const auto with = [](const std::string& types, const std::string& body) {
    return "struct s { " + types + " a; u32 b; void *c; };\nu64 f(struct s *p, u64 x) { " + body + " }";
  };
  check_all({
      {"changed", "widened", with("[[u32|||u64]]", "p->a = x; return 0;")},
      {"changed", "narrowed", with("[[u64|||u32]]", "p->a = x; return 0;")},
      {"changed", "no longer wraps", with("[[u8|||u32]]", "p->a++; return 0;")},
      {"changed", "a shift that is now wide", with("[[u32|||u64]]", "return p->a << 4;")},
      {"changed", "a sign lost", with("[[s64|||u32]]", "p->a = (s32)x; return p->a;")},
      {"same", "widened to no effect", with("[[u32|||u64]]", "p->b = p->a; p->a = (u32)x; return p->b;")},
      {"same", "narrowed to no effect", with("[[s64|||s32]]", "x += p->a; p->a = -1; outside(); return x + p->a;")},
      {"undecided", "its address is taken", with("[[u32|||u64]]", "fill(&p->a); return p->a;")},
  });
}

TEST_CASE("what only the linker settles") {
  const std::string weak = "__attribute__((weak)) ";
  check_all({
      {"changed", "a call of a weak function dropped", weak + "void hook(void) {}\nvoid f(void) { [[hook();|||]] }"},
      {"changed", "a weak constant", weak + "const int n = 4;\nint f(void) { return [[n|||4]]; }"},
      {"undecided", "a function made weak", "[[|||" + weak + "]] int f(void) { return 1; }"},
      {"undecided", "a weak declaration", weak + "void hook(void);\nvoid f(void) { [[if (hook)|||]] hook(); }"},
      {"undecided", "a variable left to another file",
       "[[static int n = 5;|||extern int n;]]\nint f(void) { return n; }"},
      {"undecided", "a global's alignment", "char buffer[9]; u64 f(void) { return [[(u64)buffer & 4095|||0]]; }"},
      {"undecided", "a section that may be empty",
       "extern char first[], last[]; int f(void) { char *at = first; return [[at != last|||1]]; }"},
      {"same", "an address that both sides use alike",
       "char buffer[9]; u64 f(u64 x) { return ((u64)buffer >> 12) + [[x * 2|||(x << 1)]]; }"},
      {"undecided", "assembly reordered", R"([[asm("nop"); asm("ret");|||asm("ret"); asm("nop");]])"},
      {"same", "exports reordered", R"(
        #define EXPORT(name) asm(".section \".export_symbol\"; .quad " #name "; .previous");
        [[EXPORT(a) EXPORT(b)|||EXPORT(b) EXPORT(a)]])"},
  });
}

TEST_CASE("bytes that are reached in two ways") {
  check_all({
      {"changed or undecided", "a struct read as an array",
       "int f(struct item *p, u32 i) { int v; [[v = p->b; ((int *)p)[i & 1] = 0;|||((int *)p)[i & 1] = 0; v = p->b;]] "
       "return v; }"},
      {"changed or undecided", "a struct that has only a typedef", R"(
        typedef struct { int a, b; } pair;
        struct box { int x; pair inner; };
        int f(struct box *p, pair *q) { int v; [[v = p->inner.b; q->b = 0;|||q->b = 0; v = p->inner.b;]] return v; })"},
      {"changed or undecided", "a pointer that comes back through another", R"(
        void parse(char *, char **);
        int f(void) { char text[8], *end, c; parse(text, &end); [[c = *text; *end = 0;|||*end = 0; c = *text;]] return c; })"},
      {"changed or undecided", "a pointer that assembly hides",
       R"(int f(void) { int x = [[1|||2]], *p = &x; asm("" : "+r"(p)); return *p; })"},
      {"undecided", "blocks that overlap",
       "void f(struct item *p) { [[__builtin_memmove|||__builtin_memcpy]](p->row + 1, p->row, 12); }"},
      {"same", "blocks that do not",
       "void f(struct item *p) { [[__builtin_memmove|||__builtin_memcpy]](p->column, p->row, 16); }"},
  });
}

TEST_CASE("an update that stops being atomic is not the same") {
  const auto on_cell = [](const std::string& body) { return "void f(local64_t *cell, u64 x) { " + body + " }"; };
  check_all({
      {"undecided", "a split addition",
       on_cell("[[local64_add(x, cell);|||local64_set(cell, local64_read(cell) + x);]]")},
      {"undecided", "a split exchange",
       on_cell("take([[local64_xchg(cell, x)|||({ s64 old = local64_read(cell); local64_set(cell, x); old; })]]);")},
      {"undecided", "an ordering lost",
       "int atomic_add_return(int, int *); void atomic_add(int, int *);\n"
       "void f(int *cell) { [[atomic_add_return|||atomic_add]](1, cell); }"},
      {"undecided", "one of several",
       on_cell("if (x == 1) local64_set(cell, 0); else if (x == 2) local64_add(5, cell); "
               "else [[local64_add(x, cell)|||local64_set(cell, local64_read(cell) + x)]];")},
      {"same", "a needless update skipped", on_cell("[[|||if (x) ]]local64_add(x, cell);")},
      {"same", "another update", on_cell("[[local64_add(-x|||local64_sub(x]], cell);")},
  });
}

TEST_CASE("two ways to one value are not a change") {
  const std::string init = "void init(struct perf_event *event) { event->hw.config = event->attr.config; }\n";
  check_all({
      {"undecided", "a setting for its copy",
       init + "u64 f(struct perf_event *event) { return event->[[hw|||attr]].config; }"},
      {"changed", "and another bit",
       init + "u64 f(struct perf_event *event) { return event->[[hw.config & 1|||attr.config & 2]]; }"},
      {"undecided", "one of two instructions gives way to a model", R"(
        void atomic_inc(int *);
        #define INC(cell) asm volatile("incl %0" : "+m"(*cell))
        void f(int *a, int *b) { INC(a); [[INC|||atomic_inc]](b); })"},
  });
}

TEST_CASE("unusual C is judged or left undecided") {
  check_all({
      {"changed or undecided", "a jump into a loop",
       "int f(int n) { if (n & 1) goto in; while (n--) { take(1); in: take([[2|||3]]); } return n; }"},
      {"changed or undecided", "a computed jump",
       "int f(int n) { void *to = n ? &&one : &&two; goto *to; one: return [[1|||3]]; two: return 2; }"},
      {"changed or undecided", "labels swapped",
       "int f(int n) { static void *to[] = {[[&&one, &&two|||&&two, &&one]]}; goto *to[n & 1]; one: return 1; two: "
       "return 2; }"},
      {"changed or undecided", "an array of variable length", "void f(int n) { int v[n]; v[0] = [[1|||2]]; fill(v); }"},
      {"changed or undecided", "an atomic built-in", "int f(int *p) { return __sync_fetch_and_add(p, [[1|||2]]); }"},
      {"changed or undecided", "a struct by value",
       "static int g(struct item i) { return i.[[a|||b]]; }\nint f(struct item *p) { return g(*p); }"},
      {"same or undecided", "a store to a struct by value", "int f(struct item i) { return [[++i.a|||i.a + 1]]; }"},
      {"changed or undecided", "memset under another type",
       "void *memset(void *, int, unsigned long);\nint f(void *p) { ((void (*)(void *))memset)(p); return [[1|||2]]; "
       "}"},
      {"changed", "a struct as a result",
       "struct two { u64 a, b; };\nstruct two f(u64 x) { return (struct two){x, [[1|||2]]}; }"},
      {"changed", "128 bits", "u64 f(u64 x) { return (unsigned __int128)x * [[3|||5]] >> 64; }"},
      {"changed or undecided", "variable arguments",
       "int f(int n, ...) { __builtin_va_list l; __builtin_va_start(l, n); return __builtin_va_arg(l, int) + "
       "[[1|||2]]; }"},
      {"changed or undecided", "a vector",
       "typedef int v __attribute__((vector_size(32)));\nv f(v x) { return x + [[1|||2]]; }"},
      {"changed or undecided", "the high lanes of a vector",
       "typedef int v __attribute__((vector_size(32)));\nv f(void) { return (v){0, 0, 0, 0, 0, 0, 0, [[1|||2]]}; }"},
      {"changed or undecided", "another alias",
       "static int a(void) { return 1; }\nstatic int b(void) { return 2; }\nint g(void) { return a() + b(); }\n"
       R"(int f(void) __attribute__((alias([["a"|||"b"]])));)"},
      {"changed or undecided", "a pointer that comes back", R"(
        int *find(int *);
        int f(void) { int x = 0; int *p = find(&x); x = 1; *p = 2; return [[x|||1]]; })"},
  });
}
