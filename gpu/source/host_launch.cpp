#include "source/host_launch.h"

#include <algorithm>
#include <cmath>

namespace launchscope::source {
namespace {

constexpr int kMaxStepCount = 200;
constexpr size_t kMaxLaunchCount = 256;

std::optional<HostLaunch> readLaunch(Tokens code, size_t open) {
    HostLaunch launch{.before = code.first(open)};
    size_t name = open - 1;
    if (code[name] == ">") {
        while (name > 1 && code[name] != "<") --name;
        if (code[name] != "<") return std::nullopt;
        launch.templateArguments = splitAtCommas(code.subspan(name + 1, open - name - 2));
        --name;
    }
    launch.kernel = code[name].text;
    const Tokens rest = code.subspan(open + 2);
    for (size_t index = 0; index + 2 < rest.size() && rest[index] != ";"; ++index) {
        if (rest[index] != ">>" || rest[index + 1] != ">" || rest[index + 2] != "(") continue;
        launch.configuration = splitAtCommas(rest.first(index));
        launch.arguments = splitAtCommas(getBracketContents(rest, index + 2));
        return launch.configuration.size() > 1 ? std::optional(launch) : std::nullopt;
    }
    return std::nullopt;
}

/// Up to the comma or semicolon that ends an initialiser.
Tokens getInitialiser(Tokens rest) {
    const std::vector<Tokens> parts = splitAtCommas(rest.first(findToken(rest, ";")));
    return parts.empty() ? Tokens{} : parts[0];
}

/// After `f(buffer + offset)`, the size of the allocation says nothing about one launch.
bool isPassedWithOffset(Tokens code, std::string_view pointer) {
    return std::ranges::adjacent_find(code, [&](const Token& token, const Token& next) {
               return token == pointer && next == "+";
           }) != code.end();
}

/// Whether the first argument of an allocation, such as `(void**)&data`, is the variable `pointer` itself.
bool isAddressOf(Tokens argument, std::string_view pointer) {
    while (!argument.empty() && argument.back() == ")") argument = argument.first(argument.size() - 1);
    return argument.size() >= 2 && argument.back() == pointer && argument[argument.size() - 2] == "&";
}

}  // namespace

std::vector<HostLaunch> findLaunches(std::span<const Declaration> declarations) {
    std::vector<HostLaunch> launches;
    size_t candidateCount = 0;
    for (const Declaration& candidate : declarations) {
        for (size_t index = 2; index + 1 < candidate.tokens.size(); ++index) {
            if (candidate.tokens[index] != "<<" || candidate.tokens[index + 1] != "<" ||
                ++candidateCount > kMaxLaunchCount)
                continue;
            if (auto launch = readLaunch(candidate.tokens, index)) launches.push_back(std::move(*launch));
        }
    }
    return launches;
}

HostValues::HostValues(const TranslationUnit& unit, std::span<const Declaration> declarations, Tokens before)
    : unit_(unit), declarations_(declarations), before_(before) {
    const auto function = std::ranges::find(
        declarations, before.data(), [](const Declaration& candidate) { return candidate.tokens.data(); });
    if (before.empty() || function == declarations.end()) return;
    function_ = function->tokens;
    bodyBegin_ = function->body.empty() ? 0 : function->body.data() - function_.data();
    regions_ = findControlRegions(*function);
    for (const ControlRegion& region : regions_) {
        if (!region.contains(before.size())) continue;
        for (const Token& token : region.condition) conditionNames_.insert(token.text);
    }
    unexpandedNames_ = conditionNames_;
}

void HostValues::assume(std::string_view name, double value, bool isGuess) {
    // One name that is given for two sizes which now differ has no value.
    const auto [index, added] = assumed_.emplace(name, Assumption{value, isGuess});
    if (!added && index->second.value != value) index->second.value = NAN;
    unexpandedNames_.insert(name);
}

void HostValues::resetDerivation() {
    steps_ = 0;
    derivation_ = {};
}

void HostValues::recordNames(Tokens expression) {
    for (std::vector<Tokens> pending{expression}; !pending.empty();) {
        const Tokens tokens = pending.back();
        pending.pop_back();
        for (const Token& token : tokens) {
            const Macro* macro = unit_.findMacro(token.text);
            if (macro != nullptr && derivation_.names.insert(token.text).second)
                pending.emplace_back(macro->body);
        }
    }
}

std::optional<double> HostValues::evaluateNumber(Tokens expression) {
    resetDerivation();
    return getValue(expression, 0, before_).transform([](Number found) { return found.value; });
}

std::optional<Dim3> HostValues::evaluateDim3(Tokens expression) {
    resetDerivation();
    uint64_t axes[3];
    for (size_t axis = 0; axis < 3; ++axis) {
        const std::optional<Number> found = getValue(expression, axis, before_);
        if (!found || found->value < 0) return std::nullopt;
        axes[axis] = static_cast<uint64_t>(found->value);
    }
    return Dim3{axes[0], axes[1], axes[2]};
}

std::optional<uint64_t> HostValues::findAllocationSize(Tokens pointer, uint64_t elementBytes) {
    resetDerivation();
    if (pointer.size() != 1 || isPassedWithOffset(function_, pointer[0].text)) return std::nullopt;
    const std::string_view name = pointer[0].text;
    const std::optional<size_t> write = findLastWrite(function_, name, 0, 0, before_.size());
    if (!write || !reachesUse(name, 0, *write, before_.size())) return std::nullopt;
    for (size_t index = *write; index-- > 0 && before_[index] != ";";) {
        if (!isOneOf(before_[index].text,
                     "cudaMalloc cudaMallocManaged cudaMallocHost cudaMallocAsync cudaHostAlloc"))
            continue;
        const std::vector<Tokens> arguments = splitAtCommas(getBracketContents(before_, index + 1));
        if (arguments.size() < 2 || !isAddressOf(arguments[0], name)) break;
        unknownSize_ = Number{static_cast<double>(elementBytes)};
        const std::optional<Number> bytes = getValue(arguments[1], 0, before_.first(index));
        unknownSize_.reset();
        if (!bytes || bytes->value < static_cast<double>(elementBytes)) break;
        const uint64_t count = static_cast<uint64_t>(bytes->value) / elementBytes;
        // A sizeof that is not multiplied by a count may be that of a whole array.
        if (derivation_.names.erase("sizeof") != 0 && count == 1) derivation_.isGuess = true;
        return count;
    }
    return std::nullopt;
}

std::optional<uint64_t> HostValues::findSharedMemoryOptIn(std::string_view kernel) {
    std::optional<uint64_t> limit;
    const auto namesOtherKernel = [&](Tokens argument) {
        return !containsToken(argument, kernel) &&
               std::ranges::any_of(declarations_, [&](const Declaration& candidate) {
                   return candidate.kind == Declaration::Kind::Kernel &&
                          containsToken(argument, candidate.names[0]);
               });
    };
    for (const Declaration& candidate : declarations_) {
        const Tokens code = candidate.tokens;
        for (size_t index = 0; index < code.size(); ++index) {
            if (!isOneOf(code[index].text, "cudaFuncSetAttribute cuFuncSetAttribute")) continue;
            const std::vector<Tokens> arguments = splitAtCommas(getBracketContents(code, index + 1));
            if (arguments.size() < 3 || namesOtherKernel(arguments[0]) ||
                containsToken(arguments[arguments.size() - 2],
                              "cudaFuncAttributePreferredSharedMemoryCarveout"))
                continue;
            if (code.data() != function_.data()) return kUnknownSharedLimit;
            if (index > before_.size()) break;
            resetDerivation();
            const std::optional<Number> bytes = getValue(arguments.back(), 0, before_.first(index));
            // Of several calls, which may be conditional or for other template instances, the largest counts.
            limit = bytes && !derivation_.isGuess
                        ? std::max(limit.value_or(0), static_cast<uint64_t>(std::max(bytes->value, 0.0)))
                        : kUnknownSharedLimit;
        }
    }
    return limit;
}

bool HostValues::isLaunchInLoop() const {
    return std::ranges::any_of(regions_, [&](const ControlRegion& region) {
        return region.isLoop && region.contains(before_.size());
    });
}

std::optional<size_t> HostValues::findLastWrite(Tokens code, std::string_view name, size_t axis, size_t first,
                                                size_t end) const {
    for (size_t index = std::min(end, code.size()); index-- > first;) {
        if (code[index] != name) continue;
        if (mayWriteVariable(code, index, axis)) return index;
        if (mayPassByReference(unit_, declarations_, code, index) &&
            !isDeclaredConstant(declarations_, code.first(index), name))
            return index;
    }
    return std::nullopt;
}

bool HostValues::reachesUse(std::string_view name, size_t axis, size_t write, size_t use) const {
    if (write < bodyBegin_ || isShortCircuited(function_, write)) return false;
    return std::ranges::none_of(regions_, [&](const ControlRegion& region) {
        if (region.contains(write)) {
            // In a for statement's header, the increment executes after the body.
            const bool isInLoopHeader = region.isLoop &&
                                        write < findClosingBracket(function_, region.begin + 1) &&
                                        function_[region.begin] == "for";
            return !region.contains(use) || isInLoopHeader;
        }
        return region.isLoop && region.contains(use) && findLastWrite(function_, name, axis, use, region.end);
    });
}

std::optional<Number> HostValues::getValue(Tokens expression, size_t axis, Tokens before) {
    if (++steps_ > kMaxStepCount || expression.empty()) return std::nullopt;
    recordNames(expression);
    const std::vector<Token> expanded = unit_.expand(expression, unexpandedNames_);
    const Tokens plain = expanded;
    if (plain.size() == 1 && plain[0].isWord() && !isOneOf(plain[0].text, "true false"))
        return lookUp(plain[0].text, axis, before);
    if (plain.size() > 1 && (plain[0] == "dim3" || plain[0] == "{"))
        return evaluateAxis(getBracketContents(plain, plain[0] == "{" ? 0 : 1), axis, before);
    if (axis != 0) return Number{1};
    return evaluateExpression(
        plain, [&](std::string_view name, size_t member) { return lookUp(name, member, before); });
}

std::optional<Number> HostValues::evaluateAxis(Tokens list, size_t axis, Tokens before) {
    const std::vector<Tokens> parts = splitAtCommas(list);
    const std::optional<Number> part = axis < parts.size() ? getValue(parts[axis], 0, before) : Number{1};
    return part ? std::optional(Number{std::trunc(part->value)}) : std::nullopt;
}

std::optional<Number> HostValues::lookUp(std::string_view name, size_t axis, Tokens before) {
    derivation_.names.insert(name);
    if (name == "sizeof") return unknownSize_;
    const auto assumption = assumed_.find(name);
    if (assumption != assumed_.end() &&
        (before.empty() || !findLastWrite(function_, name, axis, before.size(), before_.size()))) {
        const auto [value, isGuess] = assumption->second;
        derivation_.usesAssumption = true;
        derivation_.isGuess |= isGuess;
        return std::isnan(value) ? std::nullopt : std::optional(Number{axis == 0 ? value : 1});
    }
    if (conditionNames_.contains(name)) return std::nullopt;
    const std::optional<size_t> write = findLastWrite(before, name, axis, 0, before.size());
    if (!write) return lookUpGlobal(name, axis);
    if (!reachesUse(name, axis, *write, before.size())) return std::nullopt;
    // A write through an earlier pointer or reference does not mention the name.
    for (size_t index = bodyBegin_ + 3; index < *write; ++index) {
        const bool isAliased = (before[index - 1] == "&" && before[index - 2] == "=") ||
                               (before[index - 1] == "=" && before[index - 3] == "&");
        if (before[index] == name && isAliased) return std::nullopt;
    }
    return evaluateAssignment(before, *write, axis, before.first(*write));
}

std::optional<Number> HostValues::lookUpGlobal(std::string_view name, size_t axis) {
    const auto declaration = std::ranges::find_if(declarations_, [&](const Declaration& candidate) {
        return !candidate.defined && std::ranges::count(candidate.names, name) != 0;
    });
    if (declaration == declarations_.end()) return std::nullopt;
    const Tokens code = declaration->tokens;
    const auto mayModify = [&](const Declaration& candidate) {
        return candidate.kind == Declaration::Kind::Function &&
               findLastWrite(candidate.body, name, axis, 0, candidate.body.size());
    };
    const bool isConstant = containsToken(code, "const") || containsToken(code, "constexpr");
    if (!isConstant && std::ranges::any_of(declarations_, mayModify)) return std::nullopt;
    return evaluateAssignment(code, findToken(code, name), axis, {});
}

std::optional<Number> HostValues::evaluateAssignment(Tokens code, size_t index, size_t axis, Tokens before) {
    const Tokens rest = code.subspan(index + 1);
    if (rest.size() < 2 || index == 0) return std::nullopt;
    if (rest[0] == "." && rest.size() > 3 && rest[2] == "=")
        return getValue(getInitialiser(rest.subspan(3)), 0, before);
    if (rest[0] == ";" && code[index - 1] == "dim3") return Number{1};
    if (rest[0] == "(" || rest[0] == "{") return evaluateAxis(getBracketContents(rest, 0), axis, before);
    if (rest[0] != "=") return std::nullopt;
    const std::optional<Number> value = getValue(getInitialiser(rest.subspan(1)), axis, before);
    const std::optional<ElementType> type = findArithmeticType(code.subspan(index - 1, 1));
    if (!value || !type) return value;
    return isFloating(*type) ? Number{value->value, false} : Number{std::trunc(value->value)};
}

}  // namespace launchscope::source
