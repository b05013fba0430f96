// Fields that are only ever given the value of one other field.
#include <llvm/IR/InstIterator.h>

#include "review/execute/place.hpp"

namespace pmu::review::inline symbolic {

const std::map<std::string, std::string>& Program::copied_fields() const {
  if (copied_fields_) return *copied_fields_;
  const auto field_at = [this](const llvm::Value* pointer) {
    return resolve(static_place(*code_, *pointer), 8).label.field;
  };
  std::map<std::string, std::string> sources;
  for (const llvm::Function& function : *code_->module) {
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      const auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
      if (store == nullptr || !llvm::isa<llvm::GEPOperator>(store->getPointerOperand()) ||
          !store->getValueOperand()->getType()->isIntegerTy(64))
        continue;
      const auto* load = llvm::dyn_cast<llvm::LoadInst>(store->getValueOperand());
      const std::string source = load != nullptr ? field_at(load->getPointerOperand()) : "";
      std::string& known = sources.try_emplace(field_at(store->getPointerOperand()), source).first->second;
      if (known != source) known.clear();
    }
  }
  std::erase_if(sources, [](const auto& entry) { return entry.first.empty() || entry.second.empty(); });
  return copied_fields_.emplace(std::move(sources));
}

std::string Program::origin_of(const std::string& field) const {
  const auto copy = copied_fields().find(field);
  return copy != copied_fields().end() ? copy->second : field;
}

}  // namespace pmu::review::inline symbolic
