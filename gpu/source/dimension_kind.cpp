#include "source/dimension_kind.h"

#include <algorithm>
#include <cctype>

namespace launchscope::source {
namespace {

/// Returns "numacols" for params.num_A_cols.
std::string normaliseName(std::string_view name) {
    std::string letters;
    for (const unsigned char letter : name.substr(name.rfind('.') + 1)) {
        if (letter != '_') letters += static_cast<char>(std::tolower(letter));
    }
    return letters;
}

}  // namespace

bool nameContainsAny(std::string_view name, std::string_view parts) {
    const std::string letters = normaliseName(name);
    return std::ranges::any_of(
        tokenize(parts), [&](const Token& part) { return letters.find(part.text) != std::string::npos; });
}

DimensionKind inferDimensionKind(std::string_view name) {
    const std::string word = normaliseName(name);
    if (nameContainsAny(
            name,
            "mask filter kernel radius bin bucket tile block iter step chan offset thread pad window "
            "batch warp color per"))
        return DimensionKind::Other;
    if (isOneOf(word,
                "inner numacolumns numacols numbrows wa hb widtha heightb awidth bheight acols brows colsa "
                "rowsb"))
        return DimensionKind::Inner;
    if (nameContainsAny(name, "col width") ||
        isOneOf(word, "w wb wc nx dimx xdim sizex xsize lda ldb ldc ld"))
        return DimensionKind::Width;
    if (nameContainsAny(name, "row height") || isOneOf(word, "h ha hc ny dimy ydim sizey ysize m"))
        return DimensionKind::Height;
    if (nameContainsAny(name, "depth") || isOneOf(word, "nz dimz zdim sizez zsize"))
        return DimensionKind::Depth;
    return word == "n" || nameContainsAny(name, "len size count num elem dim total points")
               ? DimensionKind::Length
               : DimensionKind::Other;
}

std::vector<DimensionKind> inferDimensionKinds(std::span<const KernelArgument> kernelArguments) {
    std::vector<DimensionKind> dimensionKinds;
    for (const KernelArgument& kernelArgument : kernelArguments)
        dimensionKinds.push_back(kernelArgument.pointer || isFloating(kernelArgument.type)
                                     ? DimensionKind::Other
                                     : inferDimensionKind(kernelArgument.name));
    const bool hasHeight = std::ranges::count(dimensionKinds, DimensionKind::Height) != 0;
    const bool hasWidth = std::ranges::count(dimensionKinds, DimensionKind::Width) != 0;
    for (size_t i = 0; i < kernelArguments.size(); ++i) {
        if (kernelArguments[i].pointer || isFloating(kernelArguments[i].type)) continue;
        // Beside a width and a height, matSize is that of something else.
        if (hasHeight && hasWidth && dimensionKinds[i] == DimensionKind::Length &&
            normaliseName(kernelArguments[i].name).size() > 4 &&
            !nameContainsAny(kernelArguments[i].name, "total elem pixel"))
            dimensionKinds[i] = DimensionKind::Other;
        if (hasHeight && isOneOf(normaliseName(kernelArguments[i].name), "k p l"))
            dimensionKinds[i] = DimensionKind::Inner;
        if (normaliseName(kernelArguments[i].name) == "n" && hasHeight != hasWidth)
            dimensionKinds[i] = hasHeight ? DimensionKind::Width : DimensionKind::Height;
    }
    return dimensionKinds;
}

std::optional<double> getDefaultScalarValue(const KernelArgument& kernelArgument) {
    if (nameContainsAny(kernelArgument.name, "min") && isFloating(kernelArgument.type)) return 0;
    if (isFloating(kernelArgument.type)) return nameContainsAny(kernelArgument.name, "eps") ? 1e-5 : 2;
    if (nameContainsAny(kernelArgument.name, "bin bucket")) return 256;
    if (nameContainsAny(kernelArgument.name, "chan mask filter kernel window")) return 3;
    if (nameContainsAny(kernelArgument.name, "offset start pad")) return 0;
    if (nameContainsAny(kernelArgument.name, "iter val seed radius scal factor batch")) return 1;
    return std::nullopt;
}

}  // namespace launchscope::source
