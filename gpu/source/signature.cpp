#include "source/signature.h"

#include <algorithm>
#include <cstring>

#include "ptx/module.h"
#include "source/kernel_extractor.h"
#include "support/text.h"

namespace launchscope::source {
namespace {

/// The result of kProbe for one parameter.
struct ProbedType {
    int32_t pointers;
    int32_t readOnly;
    int32_t type;  ///< An ElementType, or -1 for a struct.
    int32_t bytes;
    int32_t alignment;
};

constexpr std::string_view kProbe = R"(
namespace launchscope_ {
struct Probed { int pointers, readOnly, type, bytes, alignment; };
template <int n> struct List { Probed all[n + 1]; };
template <class T> struct Bare { typedef T Type; enum { pointers = 0, readOnly = 0 }; };
template <> struct Bare<void> : Bare<unsigned char> {};
template <class T> struct Bare<const T> : Bare<T> { enum { readOnly = 1 }; };
template <class T> struct Bare<volatile T> : Bare<T> {};
template <class T> struct Bare<const volatile T> : Bare<const T> {};
template <class T> struct Bare<T*> : Bare<T> { enum { pointers = Bare<T>::pointers + 1 }; };
template <class T> struct Bare<T* __restrict__> : Bare<T*> {};
template <class T> struct Scalar { typedef T Type; };
template <class T, size_t n> struct Scalar<T[n]> : Scalar<T> {};
template <class T> __device__ constexpr int typeOf() {
    if constexpr (__is_class(T) || __is_union(T)) return -1;
    else if constexpr (__is_enum(T)) return sizeof(T) == 1 ? 1 : 4;
    else if constexpr (T(0.5) > 0 && T(0.5) < 1) return sizeof(T) == 4 ? 8 : 9;
    else return (sizeof(T) == 8 ? 6 : sizeof(T) & 6) + (T(-1) > 0);
}
template <class B> __device__ constexpr Probed probe() {
    typedef typename B::Type T;
    return {B::pointers, B::readOnly, typeOf<typename Scalar<T>::Type>(), sizeof(T), alignof(T)};
}
template <class F> struct Of;
template <class... A> struct Of<void(A...)> {
    typedef List<sizeof...(A)> Type;
    static __device__ constexpr Type get() { return {{probe<Bare<A>>()..., {1}}}; }
};
template <class... A> struct Of<void (*)(A...)> : Of<void(A...)> {};
template <class... A> __device__ auto selectKernel(void (*)(A...)) -> void (*)(A...);
}
)";

/// Returns the declaration without its name, default value and array bounds.
Tokens getTypeTokens(Tokens declaration) {
    return declaration.first(findDeclaredName(declaration));
}

std::optional<ElementType> findVectorElementType(Tokens type) {
    for (const Token& token : type) {
        if (token == "dim3") return ElementType::Uint32;
        if (token.text.find("half") != std::string_view::npos ||
            token.text.find("bfloat") != std::string_view::npos)
            return ElementType::Uint16;
        if (token.text.size() < 2 || !isOneOf(token.text.substr(token.text.size() - 1), "1 2 3 4")) continue;
        if (const auto found = findArithmeticType({{{token.text.substr(0, token.text.size() - 1)}}}))
            return found;
    }
    return std::nullopt;
}

Tokens findStructBody(const SourceIndex& sourceIndex, Tokens type) {
    for (const Declaration& candidateDeclaration : sourceIndex.getDeclarations()) {
        const auto named = [&](std::string_view name) { return containsToken(type, name); };
        if (candidateDeclaration.kind == Declaration::Kind::Type && candidateDeclaration.defined &&
            std::ranges::any_of(candidateDeclaration.names, named))
            return candidateDeclaration.body;
    }
    return {};
}

/// Resolves macros and one level of typedef.
std::optional<ElementType> resolveArithmeticType(const SourceIndex& sourceIndex, Tokens declaration) {
    const std::vector<Token> type = sourceIndex.getUnit().expand(declaration);
    for (const Declaration& candidateDeclaration : sourceIndex.getDeclarations()) {
        const bool alias = candidateDeclaration.kind == Declaration::Kind::Type &&
                           !candidateDeclaration.defined && !candidateDeclaration.names.empty();
        if (alias && containsToken(type, candidateDeclaration.names[0]))
            return findArithmeticType(sourceIndex.getUnit().expand(candidateDeclaration.tokens));
    }
    return findArithmeticType(type);
}

[[noreturn]] void throwNestedPointerError(const KernelArgument& kernelArgument) {
    throw InputError(
        formatText("The parameter {} ({}) contains pointers, which only host code could set up. "
                   "Pass each array as a parameter.",
                   kernelArgument.name, kernelArgument.typeName));
}

/// Adds the fields with C's layout, up to the first that is not arithmetic. The remaining fields stay zero.
void addFields(const SourceIndex& sourceIndex, Tokens body, const KernelArgument& parent, uint64_t bytes,
               std::vector<KernelArgument>& kernelArguments) {
    uint64_t offset = 0;
    for (const Declaration& member : findDeclarations(sourceIndex.getUnit(), body)) {
        if (member.kind != Declaration::Kind::Variable || member.names.empty() ||
            containsToken(member.tokens, "static"))
            continue;
        const std::optional<ElementType> type = resolveArithmeticType(sourceIndex, member.tokens);
        if (containsToken(member.tokens, "*") && !type) throwNestedPointerError(parent);
        if (!type || containsToken(member.tokens, "[")) return;
        for (const Tokens declarator : splitAtCommas(member.tokens)) {
            const auto stars = std::ranges::count(declarator, "*", &Token::text);
            if (stars > 1) throwNestedPointerError(parent);
            const uint64_t width = stars == 1 ? sizeof(void*) : getElementSize(*type);
            offset = divideRoundingUp(offset, width) * width;
            if (offset + width > bytes || findDeclaredName(declarator) == declarator.size()) return;
            kernelArguments.push_back(
                {.name = formatText("{}.{}", parent.name, declarator[findDeclaredName(declarator)].text),
                 .typeName = joinTokens(member.tokens.first(findToken(member.tokens, member.names[0]))),
                 .type = *type,
                 .pointer = stars == 1,
                 .parameter = parent.parameter,
                 .offset = offset,
                 .field = true});
            offset += width;
        }
    }
}

void addParameter(const SourceIndex& sourceIndex, Tokens declaration, const ProbedType& probed,
                  KernelArgument kernelArgument, std::vector<KernelArgument>& kernelArguments) {
    if (probed.pointers > 1) throwNestedPointerError(kernelArgument);
    const std::vector<Token> type = sourceIndex.getUnit().expand(getTypeTokens(declaration));
    const Tokens body = findStructBody(sourceIndex, type);
    const ElementType byAlignment = probed.alignment == 1   ? ElementType::Uint8
                                    : probed.alignment == 2 ? ElementType::Uint16
                                                            : ElementType::Int32;
    kernelArgument.pointer = probed.pointers == 1;
    kernelArgument.readOnly = probed.readOnly != 0;
    kernelArgument.type = probed.type >= 0
                              ? static_cast<ElementType>(probed.type)
                              : findVectorElementType(type).value_or(
                                    resolveArithmeticType(sourceIndex, body)
                                        .value_or(findVectorElementType(body).value_or(byAlignment)));
    if (probed.bytes % getElementSize(kernelArgument.type) != 0) kernelArgument.type = ElementType::Uint8;
    const uint64_t componentCount = probed.bytes / getElementSize(kernelArgument.type);
    if (kernelArgument.pointer) kernelArgument.componentCount = componentCount;
    if (kernelArgument.pointer || probed.type >= 0) return kernelArguments.push_back(kernelArgument);
    if (!body.empty()) return addFields(sourceIndex, body, kernelArgument, probed.bytes, kernelArguments);
    for (uint64_t component = 0; component < std::min<uint64_t>(componentCount, 4); ++component) {
        kernelArguments.push_back(kernelArgument);
        kernelArguments.back().name += formatText(".{}", "xyzw"[component]);
        kernelArguments.back().field = true;
        kernelArguments.back().offset = component * getElementSize(kernelArgument.type);
    }
}

void addConstants(const SourceIndex& sourceIndex, const ptx::Kernel& kernel,
                  std::vector<KernelArgument>& kernelArguments) {
    for (const ptx::Variable& variable : kernel.variables) {
        const auto candidateDeclaration =
            std::ranges::find_if(sourceIndex.getDeclarations(), [&](const Declaration& candidate) {
                return candidate.onDevice && std::ranges::count(candidate.names, variable.sourceName) != 0;
            });
        if (variable.space != ptx::Space::Constant ||
            candidateDeclaration == sourceIndex.getDeclarations().end() ||
            containsToken(candidateDeclaration->tokens, "="))
            continue;
        const Tokens type = candidateDeclaration->tokens.first(
            findToken(candidateDeclaration->tokens, candidateDeclaration->names[0]));
        const std::optional<ElementType> element = resolveArithmeticType(sourceIndex, type);
        if (!element || containsToken(type, "*") || variable.bytes % getElementSize(*element) != 0) continue;
        kernelArguments.push_back({.name = variable.sourceName,
                                   .typeName = joinTokens(type),
                                   .type = *element,
                                   .pointer = variable.bytes > getElementSize(*element),
                                   .readOnly = true,
                                   .constant = &variable});
    }
}

}  // namespace

void addTypeProbe(compile::Source& source, const std::string& instance) {
    source.headers[std::string(kPreludeName)] += kProbe;
    source.text += formatText(
        "\n\n__device__ launchscope_::Of<decltype({0})>::Type launchscope_parameters = "
        "launchscope_::Of<decltype({0})>::get();\n",
        instance);
}

std::vector<KernelArgument> readSignature(const SourceIndex& sourceIndex,
                                          const Declaration& candidateDeclaration,
                                          const ptx::Kernel& kernel) {
    std::vector<std::byte> bytes =
        ptx::parseModule(kernel.text).variables.at("launchscope_parameters").variable.initial;
    bytes.resize(kernel.parameters.size() * sizeof(ProbedType));
    const std::vector<Tokens> declarations = splitAtCommas(candidateDeclaration.parameters, true);
    std::vector<KernelArgument> kernelArguments;
    for (size_t i = 0; i < kernel.parameters.size(); ++i) {
        ProbedType probed{};
        std::memcpy(&probed, &bytes[i * sizeof probed], sizeof probed);
        const Tokens declaration =
            declarations.size() == kernel.parameters.size() ? declarations[i] : Tokens{};
        const size_t name = findDeclaredName(declaration);
        const bool named =
            name != 0 && name < declaration.size() && !findArithmeticType(declaration.subspan(name, 1));
        addParameter(sourceIndex, declaration, probed,
                     {.name = named ? std::string(declaration[name].text) : formatText("argument{}", i + 1),
                      .typeName = joinTokens(named ? getTypeTokens(declaration) : declaration) +
                                  (containsToken(declaration, "[") ? "[]" : ""),
                      .parameter = i},
                     kernelArguments);
    }
    addConstants(sourceIndex, kernel, kernelArguments);
    return kernelArguments;
}

}  // namespace launchscope::source
