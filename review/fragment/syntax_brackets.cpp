#include <limits>

#include "review/fragment/syntax.hpp"

namespace pmu::review::fragment {
namespace {

using Fault = std::optional<SyntaxFault>;

/// Where none is known. No line is indented as far.
constexpr unsigned any_indent = std::numeric_limits<unsigned>::max();

class BracketScan {
 public:
  explicit BracketScan(TokenSpan code) : code_(code) {}

  Fault run() {
    for (at_ = 0; at_ < code_.size(); ++at_) {
      if (Fault fault = code_[at_].closes() ? close() : pass()) return fault;
    }
    return std::nullopt;
  }

 private:
  struct Open {
    const Token* bracket;
    unsigned indent;  ///< of the statement that it belongs to
    bool takes_semicolons;
  };

  Fault unclosed() const {
    return {{open_.back().bracket->line, "'" + open_.back().bracket->text + "' is not closed"}};
  }
  Fault unopened() const { return {{code_[at_].line, "'" + code_[at_].text + "' closes nothing"}}; }

  /// And not a list, whose braces are laid out too freely to tell anything.
  bool ends_block() const {
    return code_[at_].is("}") && token_at(code_, at_ - 1).is_any({";", "}"}) &&
           !token_at(code_, at_ + 1).is_any({",", ";"});
  }

  Fault pass() {
    const Token& token = code_[at_];
    const Token& previous = token_at(code_, at_ - 1);
    const bool opens_block = token.is("{") && token_at(code_, at_ + 1).starts_line;
    if (opens_block && previous.is("{") && token_at(code_, at_ - 2).is(")")) return unclosed();
    if ((token.is(";") || (opens_block && previous.is(")"))) && !open_.empty() && !open_.back().takes_semicolons)
      return unclosed();
    if (token.starts_line && previous.is_any({";", "{", "}"}) && !starts_label(code_, at_)) {
      if (open_.empty()) {
        outermost_ = std::min(outermost_, token.indent);
      } else if (open_.back().indent != any_indent && token.indent <= open_.back().indent) {
        if (!previous.is("{")) return unclosed();
        open_.back().indent = any_indent;
      }
    }
    if (token.is_any({";", "{"}) || (token.is_keyword() && !token.is("for"))) is_past_first_statement_ = true;
    if (token.opens()) {
      const unsigned indent = previous.is(")") ? last_closed_ : token.indent;
      open_.push_back({&token, indent, token.is("{") || previous.is("for") || token_at(code_, at_ + 1).starts_line});
    }
    return std::nullopt;
  }

  /// Of one that opens above the code, if anywhere.
  Fault close_unseen() {
    const Token& token = code_[at_];
    last_closed_ = any_indent;
    if (!token.is("}")) return is_past_first_statement_ && !token.starts_line ? unopened() : std::nullopt;
    if (ends_block() && token.indent >= outermost_) return unopened();
    if (ends_block() && token.indent == 0 && outermost_ != any_indent && outermost_ > tab_width)
      return {{token.line, "a block is not closed"}};
    // A case's block ends in line with its switch.
    outermost_ = starts_label(code_, at_ + 1) ? any_indent : token.indent;
    return std::nullopt;
  }

  Fault close() {
    if (open_.empty()) return close_unseen();
    const Token& token = code_[at_];
    const Open& innermost = open_.back();
    if (innermost.bracket->text[0] != token.opener()) return innermost.bracket->is("{") ? unopened() : unclosed();
    if (token.starts_line && (ends_block() || token.indent == 0) && innermost.indent != any_indent &&
        token.indent != innermost.indent)
      return token.indent < innermost.indent ? unclosed() : unopened();
    last_closed_ = innermost.indent;
    open_.pop_back();
    return std::nullopt;
  }

  TokenSpan code_;
  std::size_t at_ = 0;
  std::vector<Open> open_;
  unsigned last_closed_ = any_indent;
  unsigned outermost_ = any_indent;  ///< the least indent of a statement whose block opens above the code
  bool is_past_first_statement_ = false;
};

}  // namespace

Fault misplaced_bracket(TokenSpan code) { return BracketScan(code).run(); }

bool parts_braces(TokenSpan code) {
  std::vector<const Token*> open;
  for (const Token& token : code) {
    if (token.is("{")) open.push_back(&token);
    if (!token.is("}") || open.empty()) continue;
    if (open.back()->changed != token.changed) return true;
    open.pop_back();
  }
  return false;
}

}  // namespace pmu::review::fragment
