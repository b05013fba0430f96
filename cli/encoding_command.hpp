// What `pack` and `unpack` share: the choice of a layout, and the drawing of the bits.
#pragma once

#include "cli/command.hpp"
#include "proofs/reference/layouts.hpp"

namespace pmu::cli {

class EncodingCommand : public Command {
 public:
  using Convert = proofs::Encoding (*)(const proofs::NamedLayout&, std::vector<std::string>);

  EncodingCommand(const char* operand, const char* help, Convert convert)
      : operand_(operand), help_(help), convert_(convert) {}

  void describe(Options& options) override;
  Exit run() override;

 private:
  const char* operand_;
  const char* help_;
  Convert convert_;
  std::vector<std::string> operands_;
  std::string layout_ = "intel";
  bool json_ = false;
};

}  // namespace pmu::cli
