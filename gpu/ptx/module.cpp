#include "ptx/module.h"

#include <algorithm>
#include <utility>

#include "ptx/parse_parts.h"

namespace launchscope::ptx {
namespace {

constexpr int kMaxScopeDepth = 64;

SourceLocation parseSourceLocation(TokenReader& tokens) {
    return {tokens.takeInteger(), tokens.takeInteger(), tokens.takeInteger()};
}

LocDirective parseLocDirective(TokenReader& tokens) {
    LocDirective location{parseSourceLocation(tokens)};
    while (tokens.accept(",")) {
        if (tokens.takeWord() == "inlined_at") {
            location.inlinedAt = parseSourceLocation(tokens);
        } else {
            tokens.takeToken();
            if (tokens.accept("+")) tokens.takeInteger();
        }
    }
    return location;
}

class BodyParser {
public:
    BodyParser(TokenReader& tokens, Function& function) : tokens_(tokens), function_(function) {}

    /// Starts after the opening brace.
    void parseScope(uint32_t parent, int depth) {
        if (depth > kMaxScopeDepth) tokens_.fail("less deeply nested code");
        const auto scope = static_cast<uint32_t>(function_.scopes.size());
        function_.scopes.push_back({parent});
        while (!tokens_.accept("}")) {
            if (tokens_.accept("{")) {
                parseScope(scope, depth + 1);
            } else if (tokens_.accept(".loc")) {
                locations_.push_back(parseLocDirective(tokens_));
            } else if (tokens_.accept(".pragma")) {
                tokens_.skipPast(";");
            } else if (tokens_.isAt(Token::Kind::Dotted)) {
                parseDeclarations(tokens_, function_.scopes[scope].declarations);
            } else if (!tokens_.accept(";")) {
                parseStatement(scope);
            }
        }
    }

private:
    void parseStatement(uint32_t scope) {
        std::optional<Operand> guard;
        if (tokens_.accept("@")) {
            guard = Operand{.kind = Operand::Kind::Name, .negated = tokens_.accept("!")};
            guard->name = tokens_.takeWord();
        }
        const std::string word(tokens_.takeWord());
        if (tokens_.accept(":")) return parseLabelled(function_.scopes[scope], word);
        function_.statements.push_back(
            {parseInstruction(tokens_, word), scope, std::exchange(locations_, {})});
        function_.statements.back().instruction.guard = guard;
    }

    void parseLabelled(Scope& scope, const std::string& label) {
        if (tokens_.accept(".branchtargets")) {
            do {
                scope.branchTables[label].emplace_back(tokens_.takeWord());
            } while (tokens_.accept(","));
        } else if (tokens_.accept(".callprototype") || tokens_.accept(".calltargets")) {
            tokens_.skipPast(";");
        } else {
            scope.labels[label] = function_.statements.size();
        }
    }

    TokenReader& tokens_;
    Function& function_;
    std::vector<LocDirective> locations_;
};

std::vector<Declaration> parseParameterList(TokenReader& tokens) {
    std::vector<Declaration> list;
    if (!tokens.accept("(") || tokens.accept(")")) return list;
    do {
        list.push_back(parseParameter(tokens));
    } while (tokens.accept(","));
    tokens.expect(")");
    return list;
}

Dim3 parseBound(TokenReader& tokens) {
    Dim3 size{tokens.takeInteger()};
    if (tokens.accept(",")) size.y = tokens.takeInteger();
    if (tokens.accept(",")) size.z = tokens.takeInteger();
    return size;
}

void parseFunction(TokenReader& tokens, Module& into) {
    Function function{.isEntry = tokens.takeToken().text == ".entry"};
    function.results = parseParameterList(tokens);
    function.name = tokens.takeWord();
    function.parameters = parseParameterList(tokens);
    while (!tokens.accept("{")) {
        if (tokens.accept(";")) return;
        if (tokens.isAt(Token::Kind::End)) tokens.fail("a function's body");
        const std::string_view directive = tokens.takeToken().text;
        if (directive == ".maxntid") function.maxBlock = parseBound(tokens);
        if (directive == ".reqntid") function.requiredBlock = parseBound(tokens);
        if (directive == ".pragma") tokens.skipPast(";");
    }
    BodyParser(tokens, function).parseScope(0, 0);
    into.functions.push_back(std::move(function));
}

void parseDirective(TokenReader& tokens, Module& into) {
    if (tokens.accept(".visible") || tokens.accept(".extern") || tokens.accept(".weak")) return;
    if (tokens.isAt(".entry") || tokens.isAt(".func")) {
        parseFunction(tokens, into);
    } else if (tokens.accept(".target")) {
        into.target = tokens.takeWord();
        while (tokens.accept(",")) tokens.takeWord();
    } else if (tokens.accept(".address_size")) {
        tokens.expect("64");
    } else if (tokens.accept(".file")) {
        tokens.takeInteger();
        tokens.takeToken();
        while (tokens.accept(",")) tokens.takeInteger();
    } else if (tokens.accept(".section")) {
        tokens.skipPast("{");
        tokens.skipPast("}");
    } else if (tokens.accept(".pragma") || tokens.accept(".alias")) {
        tokens.skipPast(";");
    } else if (tokens.isAt(Token::Kind::Dotted)) {
        parseDeclarations(tokens, into.variables);
    } else {
        tokens.fail("a directive");
    }
}

}  // namespace

const Function* Module::findFunction(std::string_view name) const {
    const auto found = std::ranges::find(functions, name, &Function::name);
    return found == functions.end() ? nullptr : &*found;
}

Module parseModule(std::string_view text) {
    TokenReader tokens(text);
    Module result;
    tokens.expect(".version");
    result.version = tokens.takeToken().text;
    while (!tokens.isAt(Token::Kind::End)) parseDirective(tokens, result);
    return result;
}

}  // namespace launchscope::ptx
