#include "source/macro_expansion.h"

#include <algorithm>
#include <map>

#include "support/text.h"

namespace launchscope::source {
namespace {

using Words = std::vector<std::string>;

/// Macros can double at each level, so their nesting and their output are limited.
constexpr size_t kMaxDepth = 64;
constexpr size_t kMaxExpandedBytes = 1 << 16;

/// Returns the arguments of the call whose "(" is words[index], and moves `index` to its ")".
std::vector<Words> readArguments(const Words& words, size_t& index) {
    std::vector<Words> arguments(1);
    for (int depth = 0; ++index < words.size();) {
        const std::string& word = words[index];
        if (word == "(") ++depth;
        if (word == ")" && --depth < 0) break;
        if (word == "," && depth == 0) {
            arguments.emplace_back();
        } else {
            arguments.back().push_back(word);
        }
    }
    return arguments;
}

/// Returns the number of tokens from words[index] on that are exempt from expansion.
size_t countLiteralTokens(const Words& words, size_t index) {
    const auto rest = std::span(words).subspan(index);
    if (rest[0] == "defined") return std::min<size_t>(rest.size(), rest.size() > 1 && rest[1] == "(" ? 3 : 2);
    if (rest[0] == "__has_include" && rest.size() > 2 && rest[2] == "<")
        return std::ranges::find(rest, ">") - rest.begin();
    return 0;
}

class Expander {
public:
    explicit Expander(const MacroLookup& findMacro) : findMacro_(findMacro) {}

    Words expand(const Words& words) {
        Words output;
        ++depth_;
        for (size_t index = 0; index < words.size(); ++index) {
            if (const size_t count = countLiteralTokens(words, index); count != 0) {
                std::ranges::copy(std::span(words).subspan(index, count), std::back_inserter(output));
                index += count - 1;
                continue;
            }
            const Macro* macro = findMacro_(words[index]);
            const bool isCall = index + 1 < words.size() && words[index + 1] == "(";
            if (macro == nullptr || (macro->takesArguments && !isCall) || depth_ > kMaxDepth ||
                byteCount_ > kMaxExpandedBytes || std::ranges::count(activeMacros_, macro) != 0) {
                output.push_back(words[index]);
                continue;
            }
            const Words body = substitute(
                *macro, macro->takesArguments ? readArguments(words, ++index) : std::vector<Words>());
            activeMacros_.push_back(macro);
            std::ranges::move(expand(body), std::back_inserter(output));
            activeMacros_.pop_back();
        }
        --depth_;
        return output;
    }

private:
    Words substitute(const Macro& macro, const std::vector<Words>& arguments) {
        Tokens body = macro.body;
        std::map<std::string_view, const Words*> argumentsByName;
        if (macro.takesArguments) {
            const std::vector<Tokens> parameters = splitAtCommas(getBracketContents(body, 0));
            for (size_t i = 0; i < std::min(parameters.size(), arguments.size()); ++i) {
                if (!parameters[i].empty()) argumentsByName[parameters[i][0].text] = &arguments[i];
            }
            body = body.subspan(std::min(findClosingBracket(body, 0) + 1, body.size()));
        }
        const auto isHash = [&](size_t index) { return index < body.size() && body[index] == "#"; };
        Words output;
        for (size_t i = 0; i < body.size() && byteCount_ <= kMaxExpandedBytes; ++i) {
            if (isHash(i)) continue;
            const bool isPasted = isHash(i - 1) && isHash(i - 2) && !output.empty();
            Words words{std::string(body[i].text)};
            if (const auto argument = argumentsByName.find(body[i].text); argument != argumentsByName.end()) {
                words = *argument->second;
                if (isHash(i - 1) && !isPasted) {
                    words = {'"' + joinValues(words, "") + '"'};
                } else if (!isPasted && !(isHash(i + 1) && isHash(i + 2))) {
                    words = expand(words);
                }
            }
            for (const std::string& word : words) byteCount_ += word.size();
            if (words.empty()) continue;
            if (isPasted) output.back() += words.front();
            output.insert(output.end(), words.begin() + (isPasted ? 1 : 0), words.end());
        }
        return output;
    }

    const MacroLookup& findMacro_;
    std::vector<const Macro*> activeMacros_;
    size_t depth_ = 0;
    size_t byteCount_ = 0;
};

}  // namespace

std::vector<std::string> expandMacros(Tokens tokens, const MacroLookup& findMacro) {
    Words words;
    for (const Token& token : tokens) words.emplace_back(token.text);
    return Expander(findMacro).expand(words);
}

}  // namespace launchscope::source
