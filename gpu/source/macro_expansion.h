#pragma once

#include <functional>
#include <string>

#include "source/lexer.h"

namespace launchscope::source {

struct Macro {
    std::vector<Token> body;  ///< If it takes arguments, this begins with the parameter list.
    bool takesArguments = false;
};

/// Returns the macro called `name`, or null.
using MacroLookup = std::function<const Macro*(std::string_view name)>;

/// Returns the tokens of a directive with all macros expanded, including those with arguments, # and ##.
/// The operands of `defined` and `__has_include(<...>)` are left as they are.
std::vector<std::string> expandMacros(Tokens tokens, const MacroLookup& findMacro);

}  // namespace launchscope::source
