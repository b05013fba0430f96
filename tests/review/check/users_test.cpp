#include "review/check/users.hpp"

#include "review/mail/diff.hpp"
#include "tests/support/kernel.hpp"

using namespace pmu::review;
using namespace pmu::test;

namespace {

const std::string public_header = "arch/x86/include/asm/bits.h";
const std::string private_header = "arch/x86/events/own.h";

const std::map<std::string, std::string> files{
    {public_header, "/* old */\n#define LOW 1\n#define MASK (LOW | 2)\n#define PASTED_SHIFT 3\n"},
    {private_header, "#include <asm/bits.h>\n#define WIDTH 8\nstatic inline int masked(int v) { return v & MASK; }\n"},
    {"arch/x86/events/direct.c", "#include <asm/bits.h>\nint a = LOW;\n"},
    {"arch/x86/events/far/indirect.c", "#include \"../own.h\"\nint f(void) { return masked(3); }\n"},
    {"arch/x86/events/unrelated.c", "int SLOW, LOWER;\n"},
    {"arch/x86/kernel/outside.c", "int b = MASK;\n"},
    {"arch/arm64/kvm/pmu.c", "int c = LOW;\n"}};

std::vector<std::string> users(const std::string& header, const std::string& from, const std::string& to, Reach reach) {
  const FakeTree folder(files);
  const Tree tree(folder.path());
  const Patch patch{
      .files = parse_diff(diff_of(header, files.at(header), edited(files.at(header), from, to)), {"diff"}).files};
  const Step step = apply_patch(patch, Snapshot(tree));
  const Edit edit(patch.files.at(0), step);
  return edit.only_comments ? std::vector<std::string>{"only comments"} : users_of(edit, step, reach).files;
}

const std::vector<std::string> includers{"arch/x86/events/direct.c", "arch/x86/events/far/indirect.c"};

}  // namespace

TEST_CASE("a changed macro is followed through other headers, its direct users first") {
  CHECK(users(public_header, "LOW 1", "LOW 4", Reach::perf) == includers);
  CHECK(users(public_header, "LOW 1", "LOW 4", Reach::tree) ==
        std::vector<std::string>{includers[0], includers[1], "arch/x86/kernel/outside.c"});
}

TEST_CASE("where no text shows a use, every file that includes the header is one") {
  CHECK(users(public_header, "SHIFT 3", "SHIFT 4", Reach::tree) == includers);
  CHECK(users(public_header, "/* old */", "#include <linux/other.h>", Reach::tree) == includers);
  CHECK(users(private_header, "WIDTH 8", "WIDTH 9", Reach::tree) == std::vector<std::string>{includers[1]});
}

TEST_CASE("a macro that assembly uses is not fully compared") {
  const FakeTree folder({{private_header, "#define MAGIC 1\n"}, {"arch/x86/events/entry.S", ".long MAGIC\n"}});
  const Tree tree(folder.path());
  const Patch patch{.files =
                        parse_diff(diff_of(private_header, "#define MAGIC 1\n", "#define MAGIC 2\n"), {"diff"}).files};
  const Step step = apply_patch(patch, Snapshot(tree));
  CHECK_CONTAINS(users_of(Edit(patch.files.at(0), step), step, Reach::tree).incomplete, "entry.S");
}

TEST_CASE("a comment changes nothing, unless it swallows code") {
  CHECK(users(public_header, "old", "new", Reach::perf) == std::vector<std::string>{"only comments"});
  CHECK(users(public_header, "/* old */", "// old \\", Reach::perf) == includers);
}
