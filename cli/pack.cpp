#include "cli/encoding_command.hpp"

namespace pmu::cli {
namespace {

struct Pack final : EncodingCommand {
  Pack() : EncodingCommand("FIELDS", "What perf takes between the slashes: event=0x3c,umask=1", proofs::pack) {}
};

const Registered<Pack> pack{{.name = "pack",
                             .summary = "Turn an event's fields into config words",
                             .examples = {"pack event=0x1c0,umask=1 --layout amd",
                                          "pack event=0x3c --layout /sys/bus/event_source/devices/cpu/format"}}};

}  // namespace
}  // namespace pmu::cli
