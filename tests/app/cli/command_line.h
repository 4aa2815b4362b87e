#pragma once

#include <iomanip>
#include <sstream>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "cli/cli.h"

namespace launchscope {

struct CliResult {
    int status = 0;
    std::string out;
    std::string errors;

    nlohmann::json parseJson() const { return nlohmann::json::parse(out); }
};

/// The arguments are split at spaces, except within double quotes.
inline CliResult runCli(const std::string& arguments) {
    std::istringstream words("launchscope " + arguments);
    std::vector<std::string> texts;
    for (std::string word; words >> std::quoted(word);) texts.push_back(word);
    std::vector<char*> pointers;
    pointers.reserve(texts.size());
    for (std::string& text : texts) pointers.push_back(text.data());
    std::ostringstream out;
    std::ostringstream errors;
    const int status = runCommandLine(pointers.size(), pointers.data(), out, errors);
    return {status, out.str(), errors.str()};
}

}  // namespace launchscope
