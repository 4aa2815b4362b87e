#include "ptx/symbols.h"

#include <charconv>
#include <cstdlib>
#include <memory>

#include <cxxabi.h>

#include "data/run_limits.h"
#include "ptx/rewrite.h"
#include "support/error.h"
#include "support/text.h"

namespace launchscope::ptx {
namespace {

constexpr int kMaxPointerDepth = 256;

const Declaration* findDeclaration(const ByName<Declaration>& declarations, const std::string& name) {
    if (const auto found = declarations.find(name); found != declarations.end()) return &found->second;
    const size_t prefixLength = name.find_last_not_of("0123456789") + 1;
    const auto found = declarations.find(name.substr(0, prefixLength) + "<");
    uint64_t number = 0;
    const auto parsed = std::from_chars(name.data() + prefixLength, name.data() + name.size(), number);
    const bool isInRegisterRange =
        found != declarations.end() && parsed.ec == std::errc() && number < found->second.registerCount;
    return isInRegisterRange ? &found->second : nullptr;
}

}  // namespace

void SymbolTable::resolve(Operand& operand, Frame& frame, uint32_t scope, int line) {
    forEachOperand(operand, [&](Operand& part) {
        if (part.kind != Operand::Kind::Name) return;
        Operand found = lookUpName(part.name, frame, scope, line);
        found.value =
            static_cast<int64_t>(static_cast<uint64_t>(found.value) + static_cast<uint64_t>(part.value));
        found.negated = part.negated;
        part = found;
    });
}

Operand SymbolTable::lookUpName(const std::string& name, Frame& frame, uint32_t scope, int line) {
    for (uint32_t scopeIndex = scope;; scopeIndex = frame.function->scopes[scopeIndex].parent) {
        const Scope& names = frame.function->scopes[scopeIndex];
        if (const Declaration* declaration = findDeclaration(names.declarations, name)) {
            const auto [entry, added] = frame.declared.try_emplace({scopeIndex, name});
            if (added) entry->second = declare(*declaration, frame.depth, line);
            return entry->second;
        }
        if (const auto label = names.labels.find(name); label != names.labels.end()) {
            return {.kind = Operand::Kind::Label, .index = frame.firstLabel + label->second};
        }
        if (scopeIndex == 0) break;
    }
    if (const auto found = frame.arguments.find(name); found != frame.arguments.end()) return found->second;
    if (const auto found = module_.variables.find(name); found != module_.variables.end()) {
        return declare(found->second, 0, line);
    }
    if (name == "WARP_SZ") return Operand::makeInteger(kWarpSize);
    if (name.starts_with('%')) return {.kind = Operand::Kind::Special, .name = name};
    if (module_.findFunction(name) != nullptr) {
        throwUnsupported(line, formatText("takes the address of {}, and function pointers are not supported",
                                          demangleName(name)));
    }
    throwUnsupported(line, formatText("uses {}, which the PTX does not declare", name));
}

Operand SymbolTable::declare(const Declaration& declaration, uint32_t depth, int line) {
    const Variable& variable = declaration.variable;
    if (!declaration.isSupported) {
        throwUnsupported(line, formatText("uses {}, whose type or initial value is not supported",
                                          demangleName(variable.name)));
    }
    if (declaration.isRegister) return addRegister(kernel_, variable.type);
    if (variable.space == Space::Param) {
        kernel_.variables.push_back(variable);
        return {.kind = Operand::Kind::Variable,
                .index = static_cast<uint32_t>(kernel_.variables.size() - 1)};
    }
    // Copies of a function at one depth are never live together, so they share their local memory.
    const std::pair key{&declaration, variable.space == Space::Local ? depth : 0};
    const auto [entry, added] = variables_.try_emplace(key, kernel_.variables.size());
    if (added) addVariable(declaration, line);
    return {.kind = Operand::Kind::Variable, .index = entry->second};
}

void SymbolTable::addVariable(const Declaration& declaration, int line) {
    const auto index = static_cast<uint32_t>(kernel_.variables.size());
    Variable variable = declaration.variable;
    variable.sourceName = variable.space == Space::Local ? "local memory" : demangleName(variable.name);
    while (!names_.insert(variable.name).second) variable.name += formatText("${}", index);
    kernel_.variables.emplace_back();
    if (++pointerDepth_ > kMaxPointerDepth)
        throwUnsupported(line, "uses too long a chain of pointers to variables");
    for (Variable::Pointer& pointer : variable.pointers) {
        const auto pointee = module_.variables.find(declaration.pointees[pointer.variable]);
        const Space space =
            pointee == module_.variables.end() ? Space::Generic : pointee->second.variable.space;
        if ((space != Space::Global && space != Space::Constant) || pointee->second.isRegister) {
            throwUnsupported(
                line, formatText("uses {}, which holds a function pointer, and those are not supported",
                                 variable.sourceName));
        }
        pointer.variable = declare(pointee->second, 0, line).index;
    }
    --pointerDepth_;
    kernel_.variables[index] = std::move(variable);
}

std::string demangleName(const std::string& ptxName) {
    if (ptxName.starts_with("$str")) return "a string literal";
    if (!ptxName.starts_with("_Z")) return ptxName;
    const std::unique_ptr<char, void (*)(void*)> demangled(
        abi::__cxa_demangle(ptxName.c_str(), nullptr, nullptr, nullptr), std::free);
    if (!demangled) return ptxName;
    std::string name = demangled.get();
    if (name.ends_with(')')) name.resize(name.find('('));
    return name.substr(name.rfind(':') + 1);
}

void throwUnsupported(int line, std::string_view predicate) {
    throw InputError(line == 0 ? formatText("The kernel {}.", predicate)
                               : formatText("Line {} {}.", line, predicate));
}

}  // namespace launchscope::ptx
