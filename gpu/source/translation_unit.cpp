#include "source/translation_unit.h"

#include <algorithm>
#include <memory>

#include "source/expression.h"
#include "source/text_repair.h"
#include "support/text.h"

namespace launchscope::source {
namespace {

/// Macros can double at each level.
constexpr size_t kMaxExpandedTokens = 1024;

enum class Branch { Taken, Waiting, Done };

}  // namespace

TranslationUnit::TranslationUnit(const KernelFile& file, const HeaderLoader& loadHeader)
    : defines_{"__CUDACC__",         "__CUDACC_RTC__",          "__CUDA_ARCH__=750",
               "__cplusplus=202002", "__CUDACC_VER_MAJOR__=13", "CUDART_VERSION=13000"} {
    defines_.insert(defines_.end(), kPlatformMacros.begin(), kPlatformMacros.end());
    defines_.insert(defines_.end(), file.defines.begin(), file.defines.end());
    for (std::string& text : defines_) {
        if (text.find('=') == std::string::npos) text += "=1";
        text[text.find('=')] = ' ';
        const std::vector<Token> words = tokenize(text);
        if (words.empty()) continue;
        define(words);
        userDefinedNames_.insert(words[0].text);
    }
    read({file, loadHeader}, {file.name, file.text});
}

const Macro* TranslationUnit::findMacro(std::string_view name) const {
    const auto found = macros_.find(name);
    return found == macros_.end() ? nullptr : &found->second;
}

void TranslationUnit::read(const Input& input, File source) {
    const auto file = static_cast<uint32_t>(files_.size());
    for (Diagnostic warning : repairText(source.text)) {
        if (file != 0)
            warning = {0, warning.severity,
                       formatText("{}({}): {}", source.key, warning.line, warning.message)};
        diagnostics_.push_back(warning);
    }
    files_.push_back(std::move(source));
    std::vector<Branch> branches{Branch::Taken};
    for (const Token& token : tokenize(files_[file].text, file)) {
        const bool active = branches.back() == Branch::Taken;
        if (!token.text.starts_with('#')) {
            if (active) tokens_.push_back(token);
            continue;
        }
        const std::vector<Token> words = tokenize(token.text.substr(1), file);
        if (words.empty()) continue;
        if (isOneOf(words[0].text, "if ifdef ifndef")) {
            branches.push_back(!active                                  ? Branch::Done
                               : evaluateCondition(input, token, words) ? Branch::Taken
                                                                        : Branch::Waiting);
        } else if (branches.size() > 1 && isOneOf(words[0].text, "else elif")) {
            Branch& branch = branches.back();
            branch = branch != Branch::Waiting                ? Branch::Done
                     : evaluateCondition(input, token, words) ? Branch::Taken
                                                              : branch;
        } else if (branches.size() > 1 && words[0] == "endif") {
            branches.pop_back();
        } else if (active && words.size() > 1) {
            processDirective(input, token, words);
        }
    }
}

void TranslationUnit::processDirective(const Input& input, const Token& directive, Tokens words) {
    if (words[0] == "define" && userDefinedNames_.contains(words[1].text)) {
        overriddenDefines_.push_back(directive);
    } else if (words[0] == "define") {
        define(words.subspan(1));
    } else if (words[0] == "pragma" && words[1] != "once") {
        pragmas_.push_back(directive);
    } else if (words[0] == "pragma") {
        pragmaOnceFiles_.insert(directive.file);
    } else if (words[0] == "include") {
        includeHeader(input, directive, words.subspan(1));
    } else if (words[0] == "undef") {
        macros_.erase(words[1].text);
    }
}

void TranslationUnit::define(Tokens words) {
    const bool takesArguments =
        words.size() > 1 && words[1] == "(" && words[1].text.begin() == words[0].text.end();
    macros_[words[0].text] = {{words.begin() + 1, words.end()}, takesArguments};
}

std::vector<std::string> TranslationUnit::expandDirective(Tokens tokens) const {
    return expandMacros(tokens, [this](std::string_view name) { return findMacro(name); });
}

bool TranslationUnit::evaluateCondition(const Input& input, const Token& directive, Tokens words) {
    if (words[0] == "else" || words.size() == 1) return true;
    const auto isDefined = [&](std::string_view name) {
        return macros_.contains(name) || name == "__has_include";
    };
    if (words[0].text.ends_with("def")) return isDefined(words[1].text) == (words[0] == "ifdef");
    std::vector<std::string> expanded = expandDirective(words.subspan(1));
    if (resolveProbes(input, directive.file, expanded))
        replacements_.push_back({directive, formatText("#{} {}", words[0].text, joinValues(expanded, " "))});
    std::vector<Token> condition;
    bool testing = false;
    for (const std::string& word : expanded) {
        const Token token{word};
        if (token != "defined")
            condition.push_back(testing && token.isWord() ? Token{isDefined(word) ? "1" : "0"} : token);
        if (token.isWord()) testing = token == "defined";
    }
    const auto zero = [](std::string_view, size_t) { return Number{}; };
    return evaluateExpression(condition, zero).value_or(Number{}).value != 0;
}

std::vector<Token> TranslationUnit::expand(Tokens tokens, const Names& keep) const {
    std::vector<Token> expanded;
    std::vector<Token> pending(tokens.rbegin(), tokens.rend());
    for (size_t expandedTokenCount = 0; !pending.empty();) {
        const Token token = pending.back();
        pending.pop_back();
        const Macro* found = findMacro(token.text);
        const bool isExpandable = found != nullptr && !found->takesArguments && !keep.contains(token.text);
        if (isExpandable) expandedTokenCount += found->body.size();
        if (!isExpandable || expandedTokenCount > kMaxExpandedTokens) {
            expanded.push_back(token);
        } else {
            pending.insert(pending.end(), found->body.rbegin(), found->body.rend());
        }
    }
    return expanded;
}

Diagnostic TranslationUnit::makeDiagnostic(const Token& token, Severity severity,
                                           const std::string& message) const {
    return {getLine(token), severity, token.file == 0 ? message : files_[token.file].key + ": " + message};
}

int TranslationUnit::getLine(const Token& token) const {
    return token.file == 0 ? 1 + static_cast<int>(std::count(files_[0].text.data(),
                                                             std::to_address(token.text.begin()), '\n'))
                           : 0;
}

}  // namespace launchscope::source
