#include "data/launch_parse.h"

#include <regex>

#include "support/error.h"
#include "support/parse.h"
#include "support/text.h"

namespace launchscope {

Dim3 parseDim3(std::string_view text) {
    static const std::regex kTimes("x|×");
    const std::string lower = normalizeSizeText(text) + " ";  // So that "16x" ends in an empty part.
    const std::vector<std::string> parts(std::sregex_token_iterator(lower.begin(), lower.end(), kTimes, -1),
                                         {});
    if (parts.size() == 1) return {parseCount(text)};
    if (parts.size() > 3) throw InputError(formatText("\"{}\" has more than three dimensions.", text));
    const auto part = [&](size_t i) -> uint64_t {
        if (i >= parts.size()) return 1;
        const std::string count = normalizeSizeText(parts[i]);
        if (count.empty())
            throw InputError(formatText("\"{}\" is missing a number. Write it like 16x16.", text));
        return parseCount(count);
    };
    return {part(0), part(1), part(2)};
}

std::vector<Dim3> parseSizes(std::string_view text) {
    constexpr size_t kMaxSizeCount = 256;
    std::vector<Dim3> sizes;
    for (size_t at = 0; (at = text.find_first_not_of(", ", at)) != std::string_view::npos;) {
        const std::string_view word = text.substr(at, text.find_first_of(", ", at) - at);
        if (word.size() > 1 && word[0] == '0' && word[1] != '.')
            throw InputError(
                formatText("Commas separate the values in \"{}\": write 1000 or 1k, not 1,000.", text));
        sizes.push_back(parseDim3(word));
        at += word.size();
    }
    if (sizes.size() > kMaxSizeCount)
        throw InputError(formatText("A list has at most {} values.", kMaxSizeCount));
    return sizes;
}

GridChoice parseGrid(std::string_view text) {
    return normalizeSizeText(text) == "auto" ? GridChoice{} : GridChoice{parseDim3(text)};
}

}  // namespace launchscope
