#include "source/file_comparison.h"

#include <cmath>

#include "data/data_conversion.h"
#include "data/launch_format.h"
#include "source/contents.h"
#include "support/format.h"

namespace launchscope::source {
namespace {

void compareConfiguration(const ArgumentBindings& bindings, HostValues& host, const Launch& launch,
                          std::vector<SettingDifference>& settings) {
    const auto compare = [&](std::string name, std::optional<Dim3> fileValue, const Dim3& runValue) {
        if (fileValue != runValue)
            settings.push_back({std::move(name), fileValue.transform(formatSize), formatSize(runValue)});
    };
    compare("grid", host.evaluateDim3(bindings.getHostConfiguration(0)), launch.grid);
    compare("block", host.evaluateDim3(bindings.getHostConfiguration(1)), launch.block);
    const Tokens sharedBytes = bindings.getHostConfiguration(2);
    compare("shared bytes", sharedBytes.empty() ? Dim3{0} : host.evaluateDim3(sharedBytes),
            {launch.sharedBytes});
    if (!host.isLaunchInLoop()) compare("segments", Dim3{1}, {launch.segments});
}

std::optional<SettingDifference> compareArgument(const ArgumentBindings& bindings, HostValues& host,
                                                 size_t index, const ArgumentInfo& argument) {
    const KernelArgument& kernelArgument = bindings.file.getArguments()[index];
    if (!kernelArgument.pointer) {
        const std::optional<double> value = findHostScalar(bindings, host, index);
        if (equalsHostScalar(kernelArgument, argument.value, value)) return std::nullopt;
        return SettingDifference{kernelArgument.name, value.transform(toString<double>), argument.value};
    }
    if (kernelArgument.constant != nullptr) return std::nullopt;
    std::optional<uint64_t> count =
        host.findAllocationSize(bindings.getHostArgument(index), kernelArgument.getElementBytes());
    if (host.getDerivation().isGuess) count.reset();
    if (count == argument.shape.volume()) return std::nullopt;
    return SettingDifference{"size of " + kernelArgument.name,
                             count.transform(formatGroupedInteger<uint64_t>),
                             formatGroupedInteger(argument.shape.volume())};
}

void compareMacros(const ArgumentBindings& bindings, std::vector<SettingDifference>& settings) {
    for (const std::string& definition : bindings.request.file->defines) {
        const size_t equals = definition.find('=');
        const std::string name = definition.substr(0, equals);
        const std::string runValue =
            equals == std::string::npos
                ? "1"
                : joinTokens(tokenize(std::string_view(definition).substr(equals + 1)));
        std::string fileValue = "not set";
        for (const Token& directive : bindings.file.getSourceIndex().getUnit().getOverriddenDefines()) {
            const std::vector<Token> words = tokenize(directive.text.substr(1));
            if (words.size() >= 2 && words[1] == name) fileValue = joinTokens(Tokens(words).subspan(2));
        }
        if (fileValue != runValue) settings.push_back({"macro " + name, fileValue, runValue});
    }
}

}  // namespace

std::optional<double> findHostScalar(const ArgumentBindings& bindings, HostValues& host,
                                     size_t kernelArgument) {
    const ElementType type = bindings.file.getArguments()[kernelArgument].type;
    const std::optional<double> value = host.evaluateNumber(bindings.getHostArgument(kernelArgument));
    if (!value || isFloating(type)) return value;
    const double truncated = std::trunc(*value) + 0.0;  // The sum turns -0 into 0.
    const bool fits = visitType(type, [&]<class T>(T) { return isRepresentable<T>(truncated); });
    return fits ? std::optional(truncated) : std::nullopt;
}

bool equalsHostScalar(const KernelArgument& kernelArgument, const std::string& text,
                      std::optional<double> hostValue) {
    return hostValue &&
           parseScalarBytes(kernelArgument, text) == parseScalarBytes(kernelArgument, toString(*hostValue));
}

FileComparison compareWithFile(const ArgumentBindings& bindings, const Sizes& sizes, const Launch& launch,
                               const std::vector<ArgumentInfo>& arguments) {
    FileComparison comparison{.unreducedN = sizes.unreducedN};
    if (bindings.file.getKernelChoice().launch != nullptr) {
        HostValues host = bindings.makeHostValues();
        compareConfiguration(bindings, host, launch, comparison.settings);
        for (size_t i = 0; i < arguments.size(); ++i) {
            if (auto difference = compareArgument(bindings, host, i, arguments[i]))
                comparison.settings.push_back(std::move(*difference));
        }
    }
    compareMacros(bindings, comparison.settings);
    return comparison;
}

}  // namespace launchscope::source
