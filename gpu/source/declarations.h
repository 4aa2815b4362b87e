#pragma once

#include <string>
#include <vector>

#include "source/translation_unit.h"

namespace launchscope::source {

/// A declaration or definition at namespace or class scope.
struct Declaration {
    enum class Kind { Kernel, Function, Type, Variable, UsingNamespace };

    Kind kind = Kind::Variable;
    Tokens tokens;
    Tokens parameters;  ///< Empty unless it is a function.
    Tokens body;        ///< Within the braces.
    bool defined = false;
    bool onDevice = false;  ///< Device code may use it.
    std::string scope;      ///< "outer::inner::"

    /// The declared names. A member function or an operator also lists the types that it belongs to.
    std::vector<std::string_view> names;
};

/// Includes the contents of namespaces and extern "C" blocks, whose own braces belong to no declaration.
std::vector<Declaration> findDeclarations(const TranslationUnit& unit, Tokens tokens);

/// Returns the index of the name in a declaration such as "const float *data[3] = {}", or its size if it has
/// none.
size_t findDeclaredName(Tokens declaration);

}  // namespace launchscope::source
