#include "cli/manual.hpp"

#include "cli/command.hpp"
#include "review/system/text.hpp"

namespace pmu::cli {
namespace {

constexpr const char* opening = R"(.SH NAME
pmuproof \- prove and check the arithmetic of Linux perf drivers
.SH SYNOPSIS
.B pmuproof
.I command
.RI [ options ]
.RI [ operands ]
.SH DESCRIPTION
.B pmuproof
proves a reference for the arithmetic of performance counters, for all inputs.
It runs the kernel's own C, before and after a patch, against the same specification,
and answers with a proof or a small counterexample.
Without a kernel tree it judges a patch from the mail alone, and lists what it assumed.
.PP
.B \-\-help
describes the program or a command, and
.B \-\-version
names the versions of Z3 and LLVM.
.SH COMMANDS
)";

constexpr const char* closing = R"(.SH EXIT STATUS
.TP
.B 0
All is as required.
.TP
.B 1
Something is refuted.
.TP
.B 2
Bad usage or input.
.TP
.B 3
Nothing is refuted, but something is undecided.
.SH ENVIRONMENT
.TP
.B NO_COLOR
If set and not empty, nothing is printed in colour.
.TP
.B XDG_CACHE_HOME
Holds the folder
.IR pmuproof ,
with prepared kernel builds and compiled files; the default is
.IR ~/.cache .
It may be deleted between runs. A kernel tree is only ever read.
.SH SEE ALSO
.BR perf_event_open (2),
and the manual in
.I share/doc/pmuproof
under the installation's prefix.
)";

/// A line of text that roff takes as it stands.
std::string literal(std::string text) {
  for (const auto& [mark, escape] : {std::pair("\\", "\\e"), {"-", "\\-"}, {"'", "\\(aq"}}) {
    text = review::replaced(text, mark, escape);
  }
  return "\\&" + text + "\n";
}

}  // namespace

std::string manual() {
  std::string text = ".TH PMUPROOF 1 \"\" \"pmuproof " PMUPROOF_VERSION "\"\n";
  text += opening;
  for (const auto& [help, command] : commands()) {
    text += ".SS " + help.name + "\n" + literal(help.summary + ".");
    Options options;
    command->describe(options);
    for (const Option& option : options.all()) {
      text += ".TP\n.B " + literal(option.name + " " + option.value_name) + literal(option.help + ".");
      if (!option.choices.empty()) text += literal("One of " + review::joined(option.choices, ", ") + ".");
    }
    text += ".PP\n.EX\n";
    for (const std::string& example : help.examples) text += literal("pmuproof " + example);
    text += ".EE\n";
  }
  return text + closing;
}

}  // namespace pmu::cli
