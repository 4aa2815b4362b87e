#pragma once

#include <algorithm>
#include <functional>
#include <iosfwd>
#include <string>
#include <vector>

#include "data/names.h"
#include "support/error.h"
#include "support/parse.h"
#include "support/text.h"

// Subcommands as plain data, so that only parser.cpp compiles the CLI11 headers.

namespace launchscope {

enum ExitStatus { kNoErrorFound = 0, kErrorFound = 1, kBadInput = 2 };

struct Option {
    std::string name;       ///< "--n", or a word for a positional argument.
    std::string valueName;  ///< Empty for a flag.
    std::string help;
    std::function<void(const std::string&)> read;  ///< Called per value. Errors are prefixed with `name`.
    bool required = false;
    bool isVariadic = false;  ///< A positional argument that takes all remaining values.
};

/// The name of the option that reads each word after "--".
constexpr const char* kTrailingArguments = "--";

struct Command {
    std::string name;
    std::string help;
    std::vector<Option> options;
    std::function<ExitStatus(std::ostream& out, std::ostream& errors)> run;  ///< Throws InputError.
};

template <class Field, class Parse>
Option makeValueOption(std::string name, std::string valueName, std::string help, Field& field, Parse parse) {
    return {std::move(name), std::move(valueName), std::move(help),
            [&field, parse](const std::string& text) { field = parse(text); }};
}

inline Option makeFlagOption(std::string name, std::string help, bool& field, bool value = true) {
    return {std::move(name), "", std::move(help), [&field, value](const std::string&) { field = value; }};
}

/// Returns an option whose value is one of the enum's names, in any letter case.
template <class Enum, class Field>
Option makeEnumOption(std::string name, std::string help, Field& field) {
    const auto parse = [](const std::string& input) {
        const std::string text = toLowerCase(input);
        const auto found = std::ranges::find(kNames<Enum>, text);
        if (found == kNames<Enum>.end())
            throw InputError(formatText("\"{}\" is not one of {}.", text, joinValues(kNames<Enum>, ", ")));
        return static_cast<Enum>(found - kNames<Enum>.begin());
    };
    return makeValueOption(std::move(name), joinValues(kNames<Enum>, "|"), std::move(help), field, parse);
}

inline Option makeRequired(Option option) {
    option.required = true;
    return option;
}

}  // namespace launchscope
