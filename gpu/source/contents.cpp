#include "source/contents.h"

#include <charconv>
#include <cmath>

#include "data/data_conversion.h"
#include "execution/fills.h"
#include "support/error.h"
#include "support/format.h"
#include "support/parallel.h"
#include "support/parse.h"

namespace launchscope::source {
namespace {

template <class T>
bool parseWholeText(std::string_view text, T& value) {
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    return error == std::errc() && end == text.end();
}

template <class T>
T parseAs(const KernelArgument& kernelArgument, const std::string& text) try {
    T exact{};
    if (parseWholeText(text, exact)) return exact;
    double value = text == "true" ? 1 : 0;
    const std::string_view digits = std::string_view(text).substr(0, text.find_last_not_of("fFuUlL") + 1);
    if (!isOneOf(text, "true false") && !parseWholeText(digits, value))
        value = static_cast<double>(parseCount(text));
    if (!isRepresentable<T>(value)) throw InputError("");
    return static_cast<T>(value);
} catch (const InputError&) {
    throw InputError(formatText("The argument {} ({}) cannot be \"{}\".", kernelArgument.name,
                                kernelArgument.typeName, text));
}

template <class T>
void fillAs(const ContentsSpec& spec, std::span<T> values, IndexRange chunk) {
    const auto fillWith = [&](auto valueAt) {
        for (uint64_t i = chunk.begin; i < chunk.end; ++i) values[i] = static_cast<T>(valueAt(i));
    };
    switch (spec.fill.kind) {
        case FillKind::Ramp: return fillWith([](uint64_t i) { return i; });
        case FillKind::Constant:
            if (!isRepresentable<T>(spec.fill.constant))
                throw InputError(formatText("The constant fill is {}, which the buffer's type cannot hold.",
                                            toString(spec.fill.constant)));
            return fillWith([&](uint64_t) { return spec.fill.constant; });
        default: break;
    }
    if constexpr (std::is_floating_point_v<T>) {
        fillWith([&](uint64_t i) { return generateRandomFloat(i, spec.seed); });
    } else {
        fillWith([&](uint64_t i) { return generateRandomBits(i, spec.seed) % spec.randomLimit; });
    }
}

}  // namespace

double parseScalar(const KernelArgument& kernelArgument, const std::string& text) {
    return visitType(kernelArgument.type,
                     [&]<class T>(T) { return static_cast<double>(parseAs<T>(kernelArgument, text)); });
}

std::vector<std::byte> parseScalarBytes(const KernelArgument& kernelArgument, const std::string& text) {
    return visitType(kernelArgument.type, [&]<class T>(T) {
        const T value = parseAs<T>(kernelArgument, text);
        const auto bytes = std::as_bytes(std::span(&value, 1));
        return std::vector(bytes.begin(), bytes.end());
    });
}

TypedArray makeBufferContents(const ContentsSpec& spec, const std::stop_token& stop) {
    if (spec.fill.kind == FillKind::File)
        return convertToTypedArray(*spec.fill.numbers, spec.type, spec.count);
    auto array = std::make_shared<HostArray>(spec.count * getElementSize(spec.type));
    parallelForChunks(spec.count, kBytesPerChunk / getElementSize(spec.type), stop, [&](IndexRange chunk) {
        visitType(spec.type, [&]<class T>(T) { fillAs<T>(spec, array->as<T>(), chunk); });
    });
    return {spec.type, std::move(array)};
}

}  // namespace launchscope::source
