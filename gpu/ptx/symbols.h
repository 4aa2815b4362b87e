#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "ptx/module.h"

namespace launchscope::ptx {

/// One inlined copy of a function.
struct Frame {
    const Function* function = nullptr;
    const Frame* caller = nullptr;
    uint32_t depth = 0;
    uint32_t firstLabel = 0;  ///< Statement s has label firstLabel + s. One more marks the end.
    ByName<Operand> arguments;
    std::map<std::pair<uint32_t, std::string>, Operand> declared;  ///< By scope and name.
};

/// Resolves names, and adds their registers and variables to a kernel on first use.
class SymbolTable {
public:
    SymbolTable(const Module& source, Kernel& kernel) : module_(source), kernel_(kernel) {}

    /// Replaces every name in `operand`. `line` is for errors.
    void resolve(Operand& operand, Frame& frame, uint32_t scope, int line);

private:
    Operand lookUpName(const std::string& name, Frame& frame, uint32_t scope, int line);
    Operand declare(const Declaration& declaration, uint32_t depth, int line);
    void addVariable(const Declaration& declaration, int line);

    const Module& module_;
    Kernel& kernel_;
    std::map<std::pair<const Declaration*, uint32_t>, uint32_t> variables_;
    std::set<std::string> names_;
    int pointerDepth_ = 0;
};

/// Returns the source name of a function or variable, without its scope or signature.
std::string demangleName(const std::string& ptxName);

/// Throws the InputError "Line 12 `predicate`.", or "The kernel `predicate`." if `line` is 0.
[[noreturn]] void throwUnsupported(int line, std::string_view predicate);

}  // namespace launchscope::ptx
