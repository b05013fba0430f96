#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/SourceMgr.h>

#include "review/execute/place.hpp"

namespace pmu::review::inline symbolic {
namespace {

std::unique_ptr<llvm::Module> parse(const Unit& unit, llvm::LLVMContext& context) {
  llvm::SMDiagnostic error;
  auto module = llvm::parseIR(llvm::MemoryBufferRef(*unit.ir, unit.path), error, context);
  if (!module) throw Unmodelled("cannot read the IR of " + unit.path + ": " + error.getMessage().str());
  return module;
}

template <typename Map>
const typename Map::mapped_type* find_in(const Map& map, const std::string& key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : &found->second;
}

bool is_data(const llvm::GlobalVariable& variable) {
  return !variable.getName().starts_with("llvm.") && !variable.getSection().starts_with(".discard") &&
         variable.getSection() != ".modinfo";
}

}  // namespace

Program::Program(const Unit& unit) : unit_(unit), code_(std::make_unique<Code>()) {
  // Left to itself, LLVM prints its complaints and exits.
  code_->context.setDiagnosticHandlerCallBack([](const llvm::DiagnosticInfo*, void*) {});
  code_->module = parse(unit, code_->context);
  survey();
}

Program::~Program() = default;

void Program::survey() {
  Code& code = *code_;
  code.bodies.clear();
  code.copies.reset();
  code.symbols.clear();
  code.by_symbol.clear();
  code.written_unnamed.reset();
  functions_.clear();
  globals_.clear();
  field_uses_.clear();
  written_fields_.clear();
  copied_fields_.reset();

  llvm::DebugInfoFinder finder;
  finder.processModule(*code.module);
  for (const llvm::DIType* type : finder.types()) {
    const auto* record = llvm::dyn_cast<llvm::DICompositeType>(type);
    if (record != nullptr && !record->isForwardDecl() && !record->getName().empty() &&
        record->getTag() != llvm::dwarf::DW_TAG_enumeration_type) {
      code.structs.try_emplace(record->getName(), record);
    }
  }

  // All names first: later lookups then return references that stay valid.
  for (const llvm::GlobalValue& value : code.module->global_values()) code.symbol(value);
  for (const llvm::GlobalVariable& variable : code.module->globals()) {
    if (is_data(variable)) globals_.emplace(code.symbol(variable), survey_global(code, variable));
  }
  for (const llvm::Function& function : *code.module) {
    if (!function.isDeclaration()) functions_.emplace(code.symbol(function), survey_function(code, function));
  }
}

unsigned Program::pointer_width() const { return code_->layout().getPointerSizeInBits(); }
bool Program::big_endian() const { return code_->layout().isBigEndian(); }
const Function* Program::function(const std::string& name) const { return find_in(functions_, name); }
const Global* Program::global(const std::string& name) const { return find_in(globals_, name); }

std::string Program::file_assembly() const {
  std::string text = code_->module->getModuleInlineAsm();
  for (const llvm::GlobalAlias& alias : code_->module->aliases()) {
    const llvm::GlobalObject* target = alias.getAliaseeObject();
    if (target != nullptr) text += ".set " + code_->symbol(alias) + ", " + code_->symbol(*target) + "\n";
  }
  return text;
}

std::vector<const Function*> Program::callers(const std::string& name) const {
  std::vector<const Function*> found;
  for (const auto& [caller, facts] : functions_) {
    if (caller != name && !facts.modelled && facts.callees.contains(name)) found.push_back(&facts);
  }
  return found;
}

std::set<std::string> Program::reachable(const std::string& name) const {
  std::set<std::string> found;
  for (std::vector<std::string> pending{name}; !pending.empty();) {
    const Function* facts = function(pending.back());
    pending.pop_back();
    if (facts != nullptr && found.insert(facts->name).second) {
      pending.insert(pending.end(), facts->callees.begin(), facts->callees.end());
    }
  }
  return found;
}

bool Program::writes_memory(const std::string& name) const {
  return std::ranges::any_of(reachable(name), [this](const std::string& reached) { return function(reached)->writes; });
}

const FieldUse& Program::field_use(const std::string& function) const {
  const auto [entry, is_new] = field_uses_.try_emplace(function);
  const auto* code = llvm::dyn_cast_or_null<llvm::Function>(code_->by_symbol.lookup(function));
  if (!is_new || code == nullptr) return entry->second;
  for (const llvm::Instruction& instruction : llvm::instructions(*code)) {
    for (const llvm::Value* operand : instruction.operands()) {
      const std::string field = field_named(*code_, instruction, *operand);
      if (field.empty()) continue;
      entry->second.named.insert(field);
      if (!llvm::isa<llvm::LoadInst>(instruction)) entry->second.written.insert(field);
      if (llvm::isa<llvm::StoreInst>(instruction) && llvm::getLoadStorePointerOperand(&instruction) == operand)
        entry->second.assigned.insert(field);
    }
  }
  return entry->second;
}

bool Program::writes_unnamed(const std::string& field) const {
  if (!code_->written_unnamed) code_->written_unnamed = fields_written_unnamed(*this);
  return code_->written_unnamed->contains(field);
}

bool Program::writes_field(const std::string& field) const {
  const auto [entry, is_new] = written_fields_.try_emplace(field);
  const auto writes = [&](const auto& function) { return field_use(function.first).written.contains(field); };
  if (is_new) entry->second = writes_unnamed(field) || std::ranges::any_of(functions_, writes);
  return entry->second;
}

std::set<std::string> Program::roles(const std::string& function) const {
  std::set<std::string> found;
  const Function* facts = this->function(function);
  if (facts == nullptr || !facts->address_taken) return found;
  const llvm::GlobalValue* code = code_->by_symbol.lookup(function);
  for (const llvm::User* user : code->users()) {
    if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(user)) {
      found.insert(resolve(static_place(*code_, *store->getPointerOperand()), pointer_width() / 8).label.field);
    }
  }
  for (const auto& [name, global] : globals_) {
    for (const Global::Part& part : global.parts) {
      if (part.symbol == function) found.insert(label(global, part).field);
    }
  }
  return found;
}

Lines Program::lines(const std::string& function) const {
  Lines found;
  const Body& body = code_->body(*llvm::cast<llvm::Function>(code_->by_symbol.lookup(function)));
  for (const llvm::Instruction& instruction : llvm::instructions(*body.function)) {
    const llvm::DILocation* location = instruction.getDebugLoc();
    if (location != nullptr && !llvm::isa<llvm::PHINode>(instruction) && instruction.getNumOperands() > 0) {
      found[location->getFilename().str()].insert(location->getLine());
    }
  }
  return found;
}

Label Program::label(const Global& global, const Global::Part& part) const {
  Place place = place_of(*code_, *llvm::cast<llvm::GlobalVariable>(code_->by_symbol.lookup(global.name)));
  place.offset = static_cast<std::int64_t>(part.offset);
  return resolve(place, part.size).label;
}

void Program::rename(const std::map<std::string, std::string>& names) {
  for (const auto& [name, new_name] : names) {
    if (llvm::GlobalValue* value = code_->module->getNamedValue(name)) value->setName(new_name);
  }
  survey();
}

bool Program::borrow(const std::vector<std::string>& functions) {
  if (!unit_.definers || functions.empty()) return false;
  const std::vector<Unit> units = unit_.definers(functions);
  code_->bodies.clear();
  code_->copies.reset();
  for (const Unit& unit : units) {
    std::unique_ptr<llvm::Module> other = parse(unit, code_->context);
    other->setModuleInlineAsm("");
    // Only what this file uses is linked; these lists would drag in the rest.
    for (const char* list : {"llvm.used", "llvm.compiler.used"}) {
      if (llvm::GlobalVariable* kept = other->getGlobalVariable(list)) kept->eraseFromParent();
    }
    llvm::Linker::linkModules(*code_->module, std::move(other), llvm::Linker::LinkOnlyNeeded);
  }
  for (const llvm::Function& function : *code_->module) {
    const auto named = code_->symbols.find(&function);
    const bool ours = named != code_->symbols.end() && functions_.contains(named->second);
    if (!function.isDeclaration() && !ours) code_->borrowed.insert(function.getName().str());
  }
  survey();
  return !units.empty();
}

}  // namespace pmu::review::inline symbolic
