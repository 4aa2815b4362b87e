#include "source/declarations.h"

#include <algorithm>

#include "source/expression.h"

namespace launchscope::source {
namespace {

constexpr std::string_view kAttributes =
    "__launch_bounds__ __align__ alignas __attribute__ __declspec decltype __maxnreg__";

/// Returns the index after "template <...>", whose keywords and defaults are not part of the declaration.
size_t skipTemplateHead(Tokens tokens) {
    if (tokens.size() < 2 || tokens[0] != "template" || tokens[1] != "<") return 0;
    size_t index = 2;
    for (int depth = 1; index < tokens.size() && depth > 0; ++index) {
        if (tokens[index] == "<") ++depth;
        if (tokens[index] == ">" || tokens[index] == ">>")
            depth -= static_cast<int>(tokens[index].text.size());
    }
    return index;
}

/// Sets the extent of the declaration at the start of `rest`. Returns the index of a function's opening
/// parenthesis, or 0.
size_t findExtent(Tokens rest, Declaration& result) {
    size_t parenthesis = 0;
    bool initialiser = false;
    bool isOperator = false;
    size_t index = skipTemplateHead(rest);
    for (; index < rest.size() && rest[index] != ";" && rest[index] != "}"; ++index) {
        const Token& token = rest[index];
        isOperator |= token == "operator";
        initialiser |= token == "=" && !isOperator;
        if (!token.isOpeningBracket()) continue;
        const bool called = token == "(" && index != 0 && !isOneOf(rest[index - 1].text, kAttributes);
        if (called && !initialiser && parenthesis == 0) parenthesis = index;
        const bool isBody = token == "{" && !initialiser;
        if (isBody) result.body = getBracketContents(rest, index);
        result.defined |= isBody;
        index = findClosingBracket(rest, index);
        const bool moreInitialisers = index + 1 < rest.size() && isOneOf(rest[index + 1].text, ", {");
        if (isBody && parenthesis != 0 && !moreInitialisers) break;
    }
    result.tokens = rest.first(std::min(index + 1, rest.size()));
    return parenthesis;
}

void collectFunctionNames(Declaration& result, size_t parenthesis) {
    const Tokens head = result.tokens.first(parenthesis);
    result.parameters = getBracketContents(result.tokens, parenthesis);
    result.names = {head.back().text};
    if (result.kind == Declaration::Kind::Kernel) return;
    if (!containsToken(head, "operator") && head.back() != ">" && !containsToken(head, "::")) return;
    for (const Token& token : result.tokens.first(
             parenthesis + (containsToken(head, "operator") ? result.parameters.size() : 0))) {
        if (token.isWord() && !token.text.starts_with("__") && !findArithmeticType({&token, 1}) &&
            !isOneOf(token.text, "const inline void static operator template typename"))
            result.names.push_back(token.text);
    }
}

/// Returns the index of the name in "float (*Op)(float)" or "float Op(float)", and else as
/// findDeclaredName().
size_t findDeclaratorName(Tokens declaration) {
    const size_t open =
        findToken(declaration.first(std::min(findToken(declaration, "="), findToken(declaration, "["))), "(");
    if (open == 0 || open + 1 >= declaration.size() || declaration[open] != "(" ||
        isOneOf(declaration[open - 1].text, kAttributes) || containsToken(declaration.first(open), "<"))
        return findDeclaredName(declaration);
    if (!isOneOf(declaration[open + 1].text, "* &")) return open - 1;
    const Tokens declarator = getBracketContents(declaration, open);
    const size_t name = findDeclaredName(declarator);
    return name < declarator.size() ? open + 1 + name : declaration.size();
}

void collectDeclaredNames(Declaration& result, Tokens rest) {
    const bool named = rest.size() > 1 && isOneOf(rest[0].text, "using namespace");
    const size_t brace = result.defined ? findToken(rest, "{") : rest.size();
    if (named) return result.names.push_back(rest[1].text);
    if (result.defined) {
        for (const Token& token : rest.first(std::min(brace, findToken(rest, ":")))) {
            if (token.isWord() && !token.text.starts_with("__") &&
                !isOneOf(token.text, "typedef struct class union enum const static"))
                result.names.push_back(token.text);
        }
    }
    std::vector<Tokens> parts =
        splitAtCommas(result.defined ? rest.subspan(findClosingBracket(rest, brace)) : rest);
    if (containsToken(rest.first(brace), "enum"))
        std::ranges::copy(splitAtCommas(result.body), std::back_inserter(parts));
    for (const Tokens part : parts) {
        if (const size_t name = findDeclaratorName(part); name < part.size())
            result.names.push_back(part[name].text);
    }
}

Declaration readDeclaration(const TranslationUnit& unit, Tokens rest) {
    Declaration result;
    const size_t parenthesis = findExtent(rest, result);
    const Tokens plain = result.tokens.subspan(std::min(skipTemplateHead(rest), result.tokens.size()));
    const std::vector<Token> head =
        unit.expand(parenthesis != 0 ? result.tokens.first(parenthesis)
                                     : plain.first(std::min(findToken(plain, "{"), findToken(plain, "="))));
    const auto hasKeyword = [&](std::string_view words) {
        return std::ranges::any_of(head, [&](const Token& token) { return isOneOf(token.text, words); });
    };
    if (parenthesis != 0 && !hasKeyword("typedef")) {
        result.kind = hasKeyword("__global__") ? Declaration::Kind::Kernel : Declaration::Kind::Function;
        result.onDevice = hasKeyword("__device__ constexpr") ||
                          (!result.defined && containsToken(result.tokens, "default"));
        collectFunctionNames(result, parenthesis);
    } else if (plain.size() > 3 && plain[0] == "using" && plain[1] == "namespace") {
        result.kind = Declaration::Kind::UsingNamespace;
        result.names = {plain[2].text};
    } else {
        const bool isType = hasKeyword("typedef using namespace") ||
                            (hasKeyword("struct class union enum") && (result.defined || plain.size() == 3));
        result.kind = isType ? Declaration::Kind::Type : Declaration::Kind::Variable;
        result.onDevice = isType || hasKeyword("__device__ __constant__ __shared__ __managed__ constexpr") ||
                          (hasKeyword("const") && !hasKeyword("* string dim3"));
        collectDeclaredNames(result, plain);
    }
    return result;
}

/// Returns the number of tokens that open a namespace or an extern "C" block, or 0.
size_t countScopeOpeningTokens(Tokens rest) {
    if (rest.size() > 2 && rest[0] == "extern" && rest[2] == "{") return 3;
    if (rest[0] != "namespace") return 0;
    size_t index = 1;
    while (index < rest.size() && (rest[index].isWord() || rest[index] == "::") && index < 16) ++index;
    return index < rest.size() && rest[index] == "{" ? index + 1 : 0;
}

}  // namespace

std::vector<Declaration> findDeclarations(const TranslationUnit& unit, Tokens tokens) {
    constexpr size_t kMaxScopeDepth = 64;
    std::vector<Declaration> declarations;
    std::vector<std::string> scopes{""};
    while (!tokens.empty()) {
        size_t length = scopes.size() < kMaxScopeDepth ? countScopeOpeningTokens(tokens) : 0;
        if (length != 0) {
            const bool named = tokens[0] == "namespace" && length > 2;
            scopes.push_back(scopes.back() + (named ? joinTokens(tokens.subspan(1, length - 2)) + "::" : ""));
        } else if (tokens[0] == "}" && scopes.size() > 1) {
            scopes.pop_back();
            length = 1;
        } else if (tokens.size() > 1 && isOneOf(tokens[0].text, "public private protected")) {
            length = 2;
        } else {
            declarations.push_back(readDeclaration(unit, tokens));
            declarations.back().scope = scopes.back();
            length = declarations.back().tokens.size();
        }
        tokens = tokens.subspan(length);
    }
    return declarations;
}

size_t findDeclaredName(Tokens declaration) {
    size_t index = std::min(findToken(declaration, "="), findToken(declaration, "["));
    while (index-- > 0) {
        if (declaration[index].isWord()) return index;
    }
    return declaration.size();
}

}  // namespace launchscope::source
