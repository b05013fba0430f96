// How a command plugs into the program. Each lives in a file of its own and registers itself:
//
//   class List final : public Command {
//     void describe(Options& options) override {
//       options.add("GLOB", glob_, "Only the obligations with such a name");
//       options.json(json_);
//     }
//     Exit run() override;
//     ...
//   };
//   const Registered<List> list{{.name = "list", .summary = "...", .examples = {"list 'counter.*'"}}};
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace pmu::cli {

enum class Exit : std::uint8_t { as_required = 0, refuted = 1, bad_input = 2, undecided = 3 };

/// "--name" is an option, or a flag if it sets a bool; "NAME" is an operand. The target's first value is the default.
struct Option {
  using Target = std::variant<bool*, unsigned*, std::string*, std::vector<std::string>*>;

  std::string name;
  Target target;
  std::string help;
  std::string value_name;  ///< as in "--tree DIR"
  bool is_required = false;
  std::vector<std::string> choices;
  std::pair<unsigned, unsigned> bounds{0, ~0U};

  Option& takes(std::string value);
  Option& required();
  Option& one_of(std::vector<std::string> values);
  Option& between(unsigned least, unsigned most);
};

/// A command's options, as plain values: only main.cpp pays for compiling the parser.
class Options {
 public:
  Option& add(std::string name, Option::Target target, std::string help);
  void json(bool& wanted);
  /// Sets `threads` to the number of cores that we may use, until --jobs says otherwise.
  void jobs(unsigned& threads);

  const std::deque<Option>& all() const { return options_; }

 private:
  std::deque<Option> options_;
};

class Command {
 public:
  virtual ~Command() = default;
  virtual void describe(Options& options) = 0;
  /// Bad input is any std::exception. Its message is printed after "pmuproof: ", and the exit code is 2.
  virtual Exit run() = 0;
};

struct Help {
  std::string name;
  std::string summary;
  std::vector<std::string> examples;  ///< command lines, without the leading "pmuproof "
};

struct Registration {
  Help help;
  std::unique_ptr<Command> command;
};

std::vector<Registration>& commands();

template <class Concrete>
struct Registered {
  explicit Registered(Help help) { commands().push_back({std::move(help), std::make_unique<Concrete>()}); }
};

}  // namespace pmu::cli
