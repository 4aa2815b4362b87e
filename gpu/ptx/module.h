#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "ptx/kernel.h"

// The syntax tree of a PTX module, before name resolution.

namespace launchscope::ptx {

struct Declaration {
    /// Each Pointer::variable in it is an index into `pointees`.
    Variable variable;
    std::vector<std::string> pointees;

    bool isRegister = false;
    uint64_t registerCount = 0;  ///< 5 for `%r<5>`, which declares %r0 to %r4.
    bool isSupported = true;     ///< False for an opaque type or an initialiser that cannot be evaluated.
};

template <class Value>
using ByName = std::map<std::string, Value, std::less<>>;

/// The names declared within one pair of braces.
struct Scope {
    uint32_t parent = 0;
    ByName<Declaration> declarations;
    ByName<uint32_t> labels;  ///< Each label's statement index.
    ByName<std::vector<std::string>> branchTables;
};

struct SourceLocation {
    uint64_t file = 0;
    uint64_t line = 0;
    uint64_t column = 0;

    bool operator<(const SourceLocation& other) const {
        return std::tie(file, line, column) < std::tie(other.file, other.line, other.column);
    }
};

/// A .loc directive.
struct LocDirective {
    SourceLocation position;
    std::optional<SourceLocation> inlinedAt;
};

struct Statement {
    Instruction instruction;
    uint32_t scope = 0;
    std::vector<LocDirective> locations;  ///< The .loc directives since the previous statement.
};

struct Function {
    std::string name;
    bool isEntry = false;
    std::vector<Declaration> results;
    std::vector<Declaration> parameters;
    std::optional<Dim3> maxBlock;
    std::optional<Dim3> requiredBlock;
    std::vector<Scope> scopes;  ///< The first is the body's scope, and is its own parent.
    std::vector<Statement> statements;
};

struct Module {
    std::string version;
    std::string target;
    ByName<Declaration> variables;
    std::vector<Function> functions;  ///< Definitions only.

    const Function* findFunction(std::string_view name) const;
};

Module parseModule(std::string_view text);

}  // namespace launchscope::ptx
