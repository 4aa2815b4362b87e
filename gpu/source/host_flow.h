#pragma once

#include <span>
#include <vector>

#include "source/declarations.h"

// Control flow and assignments in a host function, from its tokens. Where in doubt, a statement is
// conditional and a variable is written.

namespace launchscope::source {

/// The tokens [begin, end) of a function, which may execute zero times or, for a loop, several times.
struct ControlRegion {
    size_t begin = 0;
    size_t end = 0;
    bool isLoop = false;
    Tokens condition;  ///< Of an if, else or switch.

    bool contains(size_t index) const { return index >= begin && index < end; }
};

/// Returns the branches, loops and brace-enclosed blocks within the body of `function`.
std::vector<ControlRegion> findControlRegions(const Declaration& function);

/// Whether the statement evaluates the token at `index` only behind ?, && or ||.
bool isShortCircuited(Tokens code, size_t index);

/// Whether the variable at `index` may be declared or modified there, other than by a call. `axis` selects
/// the member of a dim3.
bool mayWriteVariable(Tokens code, size_t index, size_t axis);

/// Whether the variable at `index` is an argument that the callee may take by non-const reference.
bool mayPassByReference(const TranslationUnit& unit, std::span<const Declaration> declarations, Tokens code,
                        size_t index);

/// Whether the last definition of `name` in `code`, or else its global one, is const or constexpr.
bool isDeclaredConstant(std::span<const Declaration> declarations, Tokens code, std::string_view name);

}  // namespace launchscope::source
