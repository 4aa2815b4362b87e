#include "workloads/input_files.h"

#include "data/data_conversion.h"
#include "data/launch_format.h"
#include "support/error.h"
#include "support/format.h"
#include "workloads/course_references.h"

namespace launchscope {
namespace {

void requireAllInputs(const Workload& workload, size_t inputCount) {
    std::vector<std::string> names;
    for (const BufferSpec& spec : workload.buffers) {
        if (spec.fill != nullptr) names.push_back(spec.name);
    }
    if (inputCount == names.size()) return;
    throw InputError(formatText("{} takes {} ({}), not {}.", workload.info.name,
                                formatCount(names.size(), "input"), joinValues(names, ", "), inputCount));
}

Dim3 inferProductSize(const DataFile& a, const DataFile& b) {
    const uint64_t inner = getImageSize(a).x;
    const Dim3 right = getImageSize(b);
    // A vector of matching length is treated as a column.
    if (right.y != inner && right != Dim3{inner}) {
        throw InputError(formatText("{}, but a product needs {}, one for each column of {}.", describeSize(b),
                                    formatCount(inner, "row"), a.name));
    }
    return {right.volume() / inner, a.shape.y};
}

/// Returns the number of buffer values for each element of N.
uint64_t getValuesPerElement(const BufferSpec& spec) {
    return spec.shape != nullptr ? spec.shape({1}).x : 1;
}

Dim3 inferSizeFromFirstInput(const Workload& workload, const DataFile& first) {
    const bool matrix = isMatrix(workload.info);
    if (matrix && first.channels != 0) return getImageSize(first);
    const Dim3 shape = matrix ? first.shape : Dim3{first.values.size()};
    const uint64_t valuesPerElement = getValuesPerElement(workload.buffers.front());
    if (shape.x % valuesPerElement != 0) {
        throw InputError(formatText("{}, but {} reads them in groups of {}.", describeSize(first),
                                    workload.info.name, valuesPerElement));
    }
    return {shape.x / valuesPerElement, shape.y};
}

DataFile convertChannels(const DataFile& image, uint32_t channels) {
    const Dim3 size = getImageSize(image);
    DataFile converted{.name = image.name, .shape = {size.x * channels, size.y}, .channels = channels};
    converted.values.reserve(converted.shape.volume());
    for (size_t index = 0; index < image.values.size(); index += image.channels) {
        const auto sample = [&](size_t channel) {
            return uint8_t(image.values[index + channel % image.channels]);
        };
        converted.values.insert(converted.values.end(), channels,
                                course::computeGray(sample(0), sample(1), sample(2)));
    }
    return converted;
}

}  // namespace

Dim3 inferProblemSize(const Workload& workload, const Request& request) {
    const std::vector<DataFilePtr>& inputs = request.inputs;
    requireAllInputs(workload, inputs.size());
    const DataFile& first = *inputs.front();
    const Dim3 n = workload.isMatrixProduct ? inferProductSize(first, *inputs[1])
                                            : inferSizeFromFirstInput(workload, first);
    if (!request.n || request.n == n) return n;
    // A 1D file can be reshaped to any N with the same element count.
    if (!workload.isMatrixProduct && first.shape.rank() == 1 && request.n->volume() == n.volume())
        return *request.n;
    throw InputError(
        formatText("{} sets N to {}, so N cannot be {}.", first.name, formatSize(n), formatSize(*request.n)));
}

uint64_t getInnerSize(const std::vector<DataFilePtr>& inputs, const Dim3& n) {
    return inputs.empty() ? n.x : getImageSize(*inputs.front()).x;
}

bool needsGrayscaleConversion(const DataFile& dataFile, const BufferSpec& spec, const Workload& workload) {
    return isMatrix(workload.info) && dataFile.channels == 3 && getValuesPerElement(spec) == 1;
}

TypedArray convertToBufferContents(const DataFile& dataFile, const Workload& workload,
                                   const KernelInvocation& invocation, size_t index) {
    const KernelBuffer& buffer = invocation.buffers[index];
    const auto convert = [&](const DataFile& fitting) {
        requireShape(fitting, buffer.name, buffer.shape);
        return convertToTypedArray(fitting, buffer.initial.type, buffer.shape.volume());
    };
    const auto channels = uint32_t(getValuesPerElement(workload.buffers[index]));
    const bool otherChannels = isMatrix(workload.info) &&
                               (dataFile.channels == 1 || dataFile.channels == 3) &&
                               dataFile.channels != channels;
    return otherChannels ? convert(convertChannels(dataFile, channels)) : convert(dataFile);
}

}  // namespace launchscope
