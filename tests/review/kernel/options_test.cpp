// Which options and architectures build a file.
#include "review/kernel/kbuild.hpp"
#include "review/kernel/scope.hpp"
#include "review/kernel/workspace.hpp"
#include "tests/support/kernel.hpp"

using namespace pmu::review;
using namespace pmu::test;

TEST_CASE("a file's options come from its own rule, its module's and its folders'") {
  const FakeTree folder(
      {{"drivers/Makefile", "obj-$(CONFIG_BUS) += bus/\n"},
       {"drivers/bus/Makefile",
        "obj-$(CONFIG_CARD) += card.o\ncard-y := card_main.o \\\n\tcard.o\ncard-$(CONFIG_PMU) += sub/pmu.o\n"
        "ifndef CONFIG_SMALL\nobj-y += big.o # not other.o\nendif\nobj-y += walk_$(BITS).o\n"}});
  const Tree tree(folder.path());
  const auto built = [&](const std::string& file, const std::string& options) {
    Settings settings;
    for (const std::string_view option : words_of(options)) settings.emplace(option, true);
    return build_condition(Snapshot(tree), "drivers/bus/" + file).holds(settings);
  };
  CHECK(built("sub/pmu.c", "BUS CARD PMU"));
  for (const char* too_few : {"CARD PMU", "BUS PMU", "BUS CARD"}) CHECK_FALSE(built("sub/pmu.c", too_few));
  CHECK(built("big.c", "BUS"));
  CHECK_FALSE(built("big.c", "BUS SMALL"));
  CHECK(built("walk_64.c", "BUS 64BIT"));
  CHECK_FALSE(built("walk_32.c", "BUS 64BIT"));
}

TEST_CASE("an option comes with all that it depends on") {
  const FakeTree folder(
      {{"Kconfig",
        "source \"arch/$(SRCARCH)/Kconfig\"\nconfig BUS\n\tbool \"bus\"\n\thelp\n\t  depends on NOTHING\n"
        "config COMPILE_TEST\n\tbool \"test\"\nif BUS\nconfig PMU\n\ttristate \"pmu\"\n"
        "\tdepends on HIDDEN || COMPILE_TEST\nendif\nconfig HIDDEN\n\tbool\n"},
       {"arch/arm64/Kconfig",
        "choice\nconfig PLAIN\n\tbool \"plain\"\nconfig FANCY\n\tbool \"fancy\"\n\tselect HIDDEN\nendchoice\n"}});
  const Tree tree(folder.path());
  const auto needs = [&](const char* name, Changes allowed) {
    const Architecture& architecture = Architecture::named(name);
    return settings_for(Condition::option("PMU"), read_kconfig(Snapshot(tree), architecture.folder), architecture,
                        {{"PLAIN", true}}, allowed);
  };
  CHECK(needs("arm64", Changes::any) ==
        Settings{{"BUS", true}, {"FANCY", true}, {"HIDDEN", true}, {"PLAIN", false}, {"PMU", true}});
  CHECK_FALSE(needs("arm64", Changes::additions_only));
  CHECK_FALSE(needs("x86_64", Changes::any));
}

TEST_CASE("the architectures that build real drivers") {
  const Workspace workspace({.root = debian_tree()});
  const auto builders = [&](const std::string& path) {
    std::vector<std::string_view> names;
    for (const Architecture& each : architectures) {
      if (workspace.can_build(Snapshot(workspace.tree()), path, each)) names.push_back(each.name);
    }
    return joined(names, " ");
  };
  CHECK(builders("drivers/perf/arm_pmuv3.c") == "arm64 arm");
  CHECK(builders("drivers/perf/thunderx2_pmu.c") == "arm64");
  CHECK(builders("drivers/perf/riscv_pmu_sbi.c") == "riscv");
  CHECK(builders("drivers/dma/idxd/perfmon.c") == "x86_64");
  CHECK(builders("arch/x86/kvm/vmx/pmu_intel.c") == "x86_64 i386");
  CHECK(builders("kernel/events/core.c") == "x86_64 arm64 powerpc riscv i386 arm");
  CHECK(builders("arch/s390/kernel/perf_cpum_cf.c").empty());
}

TEST_CASE("drivers are found by their place, or by what they do") {
  const FakeTree folder({{"arch/x86/events/a.c", ""},
                         {"arch/x86/kvm/vmx/pmu_x.c", ""},
                         {"arch/x86/kvm/mmu.c", ""},
                         {"drivers/net/nic.c", "err = perf_pmu_register(&pmu);"},
                         {"drivers/net/other.c", "int prev_count;"},
                         {"tools/t.c", "perf_pmu_register("}});
  const Tree tree(folder.path());
  CHECK(perf_sources(Snapshot(tree)) ==
        std::vector<std::string>{"arch/x86/events/a.c", "arch/x86/kvm/vmx/pmu_x.c", "drivers/net/nic.c"});
  CHECK(perf_sources(Snapshot(tree), "drivers") == std::vector<std::string>{"drivers/net/nic.c"});
}
