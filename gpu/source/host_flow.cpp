#include "source/host_flow.h"

#include <algorithm>

#include "source/expression.h"

namespace launchscope::source {
namespace {

/// Bounds the quadratic cost of nested statements. The rest of a longer function counts as one loop.
constexpr size_t kMaxRegions = 1024;
constexpr int kMaxNestingDepth = 64;

constexpr std::string_view kByValueFunctions =
    "if while for switch return sizeof assert dim3 printf fprintf sprintf snprintf malloc calloc realloc "
    "free "
    "memset memcpy memcmp fread fwrite min max MIN MAX ceil ceilf floor floorf sqrt sqrtf pow log2 abs srand "
    "wbLog wbTime_start wbTime_stop";

/// Returns an empty string for an `index` outside `code`, including one that wrapped below zero.
std::string_view getText(Tokens code, size_t index) {
    return index < code.size() ? code[index].text : "";
}

size_t findStatementEnd(Tokens code, size_t index, int depth = 0) {
    if (index >= code.size() || depth > kMaxNestingDepth) return code.size();
    if (code[index] == "{") return findClosingBracket(code, index) + 1;
    if (isOneOf(code[index].text, "if for while switch")) {
        const size_t header = index + (getText(code, index + 1) == "constexpr" ? 2 : 1);
        const size_t end = findStatementEnd(code, findClosingBracket(code, header) + 1, depth + 1);
        const bool hasElse = code[index] == "if" && getText(code, end) == "else";
        return hasElse ? findStatementEnd(code, end + 1, depth + 1) : end;
    }
    while (index < code.size() && code[index] != ";")
        index = (code[index].isOpeningBracket() ? findClosingBracket(code, index) : index) + 1;
    return index + 1;
}

size_t findStatementBegin(Tokens code, size_t index) {
    while (index > 0 && !isOneOf(code[index - 1].text, "; { }")) --index;
    return index;
}

/// Returns the index of the unclosed bracket before `index` in its statement, or the size of `code`.
size_t findEnclosingBracket(Tokens code, size_t index) {
    const size_t begin = findStatementBegin(code, index);
    for (int depth = 0; index-- > begin;) {
        if (code[index].isClosingBracket()) ++depth;
        if (code[index].isOpeningBracket() && depth-- == 0) return index;
    }
    return code.size();
}

/// Whether the name at `index`, followed by a parenthesis, is declared there as in `dim3 grid(4), block(8)`.
bool isDeclarator(Tokens code, size_t index) {
    if (index == 0) return false;
    const Token& previous = code[index - 1];
    if (previous == ",") return findEnclosingBracket(code, index) == code.size();
    return previous == ">" || (previous.isWord() && !isOneOf(previous.text, "return else do"));
}

/// Whether the tokens from `index` are =, a compound assignment, ++ or --.
bool isModifyingOperator(Tokens code, size_t index) {
    const std::string_view first = getText(code, index);
    const std::string_view second = getText(code, index + 1);
    return first == "=" || (isOneOf(first, "+ - * / % & | ^ << >>") && second == "=") ||
           (isOneOf(first, "+ -") && second == first);
}

}  // namespace

std::vector<ControlRegion> findControlRegions(const Declaration& function) {
    std::vector<ControlRegion> regions;
    if (function.body.empty()) return regions;
    const Tokens code = function.tokens;
    for (size_t index = function.body.data() - code.data(); index < code.size(); ++index) {
        const Token& token = code[index];
        if (regions.size() >= kMaxRegions) {
            regions.push_back({index, code.size(), true});
            regions.push_back({0, index});
            break;
        }
        if (token == "{") {
            regions.push_back({index, findClosingBracket(code, index) + 1});
        } else if (isOneOf(token.text, "for while")) {
            regions.push_back({index, findStatementEnd(code, index), true});
        } else if (token == "do") {
            regions.push_back({index, findStatementEnd(code, findStatementEnd(code, index + 1)), true});
        } else if (isOneOf(token.text, "if switch")) {
            const size_t header = index + (getText(code, index + 1) == "constexpr" ? 2 : 1);
            const size_t begin = findClosingBracket(code, header) + 1;
            const size_t end = findStatementEnd(code, begin);
            regions.push_back({begin, end, false, getBracketContents(code, header)});
            if (getText(code, end) == "else")
                regions.push_back(
                    {end, findStatementEnd(code, end + 1), false, getBracketContents(code, header)});
        } else if (isOneOf(token.text, "case default")) {
            size_t end = index + 1;
            while (end < code.size() && !isOneOf(code[end].text, "case default }"))
                end = (code[end] == "{" ? findClosingBracket(code, end) : end) + 1;
            regions.push_back({index, end});
        }
    }
    return regions;
}

bool isShortCircuited(Tokens code, size_t index) {
    const size_t begin = findStatementBegin(code, index);
    return std::ranges::any_of(code.subspan(begin, index - begin),
                               [](const Token& token) { return isOneOf(token.text, "? && ||"); });
}

bool mayPassByReference(const TranslationUnit& unit, std::span<const Declaration> declarations, Tokens code,
                        size_t index) {
    if (!isOneOf(getText(code, index - 1), "( ,") || !isOneOf(getText(code, index + 1), ") ,")) return false;
    const size_t open = findEnclosingBracket(code, index);
    if (open == 0 || open == code.size() || !code[open - 1].isWord()) return false;
    const std::string_view callee = code[open - 1].text;
    if (isOneOf(callee, "swap tie exchange")) return true;
    if (const Macro* macro = unit.findMacro(callee)) {
        return std::ranges::any_of(macro->body,
                                   [](const Token& token) { return isOneOf(token.text, "= &"); });
    }
    const size_t position = splitAtCommas(code.subspan(open + 1, index - open)).size() - 1;
    bool isDeclared = false;
    for (const Declaration& candidate : declarations) {
        if (candidate.kind != Declaration::Kind::Function || std::ranges::count(candidate.names, callee) == 0)
            continue;
        isDeclared = true;
        const std::vector<Tokens> parameters = splitAtCommas(candidate.parameters, true);
        if (position < parameters.size() && containsToken(parameters[position], "&") &&
            !containsToken(parameters[position], "const"))
            return true;
    }
    const bool isLibraryCall = isOneOf(callee, kByValueFunctions) || callee.starts_with("cuda") ||
                               isOneOf(getText(code, open - 2), ". -> ::");
    return !isDeclared && !isLibraryCall && !findArithmeticType(code.subspan(open - 1, 1)) &&
           !isDeclarator(code, open - 1);
}

bool isDeclaredConstant(std::span<const Declaration> declarations, Tokens code, std::string_view name) {
    const auto isConstant = [](Tokens specifiers) {
        return (containsToken(specifiers, "const") || containsToken(specifiers, "constexpr")) &&
               !containsToken(specifiers, "(");
    };
    for (size_t index = code.size(); index-- > 1;) {
        if (code[index] != name || getText(code, index + 1) != "=") continue;
        const Tokens statement = code.first(index).subspan(findStatementBegin(code, index));
        return isConstant(statement.first(findToken(statement, "=")));
    }
    return std::ranges::any_of(declarations, [&](const Declaration& candidate) {
        return std::ranges::count(candidate.names, name) != 0 &&
               isConstant(candidate.tokens.first(findToken(candidate.tokens, "=")));
    });
}

bool mayWriteVariable(Tokens code, size_t index, size_t axis) {
    const std::string_view previous = getText(code, index - 1);
    const std::string_view next = getText(code, index + 1);
    if (isOneOf(previous, ". ->")) return false;
    const bool isMember = next == ".";
    if (isMember && getText(code, index + 2) != std::string_view("xyz").substr(axis, 1)) return false;
    const bool isIncremented = isOneOf(previous, "+ -") && getText(code, index - 2) == previous;
    const bool isAddressTaken =
        previous == "&" && next != "[" && isOneOf(getText(code, index - 2), "( , = ) {");
    if (isModifyingOperator(code, index + (isMember ? 3 : 1)) || isIncremented || isAddressTaken ||
        previous == ">>")
        return true;
    if (isMember) return false;
    const bool isBoundToReference = previous == "=" && getText(code, index - 3) == "&";
    return isOneOf(next, "( {") || isOneOf(previous, "dim3 int size_t unsigned long float double") ||
           isBoundToReference;
}

}  // namespace launchscope::source
