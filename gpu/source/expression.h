#pragma once

#include <functional>
#include <optional>

#include "data/typed_array.h"
#include "source/lexer.h"

namespace launchscope::source {

struct Number {
    double value = 0;
    bool isInteger = true;  ///< If set, division truncates.
};

/// The value of a name, or of its member x, y or z as axis 0, 1 or 2.
using Lookup = std::function<std::optional<Number>(std::string_view name, size_t axis)>;

/// Evaluates C arithmetic, with casts, sizeof, ceil, min and max. Returns nothing for any other expression.
std::optional<Number> evaluateExpression(Tokens expression, const Lookup& lookup);

/// The arithmetic type that a declaration's words spell.
std::optional<ElementType> findArithmeticType(Tokens declaration);

inline bool isFloating(ElementType type) {
    return type == ElementType::Float || type == ElementType::Double;
}

}  // namespace launchscope::source
