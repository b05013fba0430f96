#include "cli/encoding_command.hpp"

namespace pmu::cli {
namespace {

struct Unpack final : EncodingCommand {
  Unpack() : EncodingCommand("WORDS", "config, config1 and so on: in order, or as config1=5", proofs::unpack) {}
};

const Registered<Unpack> unpack{{.name = "unpack",
                                 .summary = "Turn config words into an event's fields",
                                 .examples = {"unpack 0x1000001c0 --layout amd"}}};

}  // namespace
}  // namespace pmu::cli
