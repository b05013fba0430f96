// A tree as people have it: built in place, reached through a link, and not theirs to write.
#include <unistd.h>

#include "tests/support/programs.hpp"

using namespace pmu::review;
using namespace pmu::test;
namespace fs = std::filesystem;

TEST_CASE("an ordinary user checks a read-only tree that was built in place, through a symbolic link") {
  const TemporaryFolder folder;
  const fs::path tree = folder.path() / "tree";
  make_folder(tree);
  output_of({"sh", "-ec",
             R"(cd "$1"; cp -r --parents Makefile Kbuild scripts include arch/x86 kernel tools/include drivers/perf \
                $(find . -name 'Kconfig*') "$2")",
             "sh", debian_tree(), tree});
  for (const char* left_by_its_owner : {"include/generated/autoconf.h", "arch/x86/include/generated/asm/rwonce.h"})
    write_file(tree / left_by_its_owner, "#error the owner's build leaks in\n");
  for (const char* left_by_its_owner : {".config", "include/config/auto.conf"})
    write_file(tree / left_by_its_owner, "CONFIG_X86_32=y\n");
  fs::create_directory_symlink(tree, folder.path() / "link");
  fs::copy(PMUPROOF_BINARY, folder.path() / "pmuproof");
  make_folder(folder.path() / "home");
  output_of({"sh", "-ec", R"(cd "$1"; chmod -R a+rX,a-w tree; chmod a+rx .; chmod a+rwx home)", "sh", folder.path()});

  Command command{.arguments = {"./pmuproof", "check", "-", "--tree", "link", "--arch", "x86_64"},
                  .input = kernel_diff("arch/x86/events/probe.c", "{\n\treturn 0;", "{\n\treturn 1;"),
                  .folder = folder.path(),
                  .environment = {"HOME=" + (folder.path() / "home").string()},
                  .time_limit = std::chrono::minutes(20)};
  // Root may write anywhere.
  if (geteuid() == 0)
    command.arguments =
        std::vector<std::string>{"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"} + command.arguments;
  const Outcome outcome = run(command);
  output_of({"chmod", "-R", "u+w", tree});
  CHECK_MESSAGE(outcome.status == 0, outcome.errors);
  CHECK_CONTAINS(outcome.output, "not_visible, return value: 0 before, 1 after");
}
