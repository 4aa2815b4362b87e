#include <QBuffer>
#include <QColorSpace>
#include <QFile>
#include <QImageReader>
#include <algorithm>

#include "data/data_conversion.h"
#include "data/launch_format.h"
#include "files/data_file.h"
#include "files/text_file.h"
#include "support/error.h"
#include "support/format.h"

namespace launchscope {
namespace {

uint8_t convertToSample(const TracedBuffer& output, uint64_t index) {
    const bool isFloat =
        output.values.type == ElementType::Float || output.values.type == ElementType::Double;
    const double value = output.values.number(index);
    // Floats are clamped, as in libwb. NaN survives the clamp and is rejected below.
    const double sample = isFloat ? std::round(std::clamp(value, 0.0, 1.0) * kWhite) : value;
    if (sample >= 0 && sample <= kWhite) return uint8_t(sample);
    throw InputError(formatText("{}[{}] is {}, but an image stores only {}. Save the output as .raw or .csv.",
                                output.name, index, output.values.text(index),
                                isFloat ? "floats from 0 to 1" : "integers from 0 to 255"));
}

/// Reads libwb's variant of PPM: "S6", then width, height and channel count, then the maximum sample value.
DataFile readMultichannelImage(QFile& file, const std::filesystem::path& path) {
    const auto readNumbers = [&] {
        QByteArray line;
        while (!file.atEnd() && (line.isEmpty() || line.startsWith('#')))
            line = file.readLine(4096).simplified();
        std::vector<uint64_t> numbers;
        for (const QByteArray& word : line.split(' ')) numbers.push_back(word.toUShort());
        return numbers;
    };
    file.readLine(4096);
    const std::vector<uint64_t> size = readNumbers();
    const std::vector<uint64_t> maxSample = readNumbers();
    if (size.size() != 3 || std::ranges::contains(size, 0) || maxSample.size() != 1 || maxSample[0] == 0 ||
        maxSample[0] > UINT8_MAX) {
        throw InputError(formatText(
            "{}: an S6 header needs a line with width, height and channels from 1 to 65,535, and a line "
            "with a maximum value from 1 to 255.",
            path.string()));
    }
    DataFile list{
        .name = path.string(), .shape = {size[0] * size[2], size[1]}, .channels = uint32_t(size[2])};
    const uint64_t count = list.shape.volume();
    if (count > kMaxDataValueCount)
        throw InputError(formatText("{} has {}, and the limit is {}.", path.string(),
                                    formatCount(count, "sample"), formatGroupedInteger(kMaxDataValueCount)));
    const QByteArray samples = file.read(qint64(count));
    if (uint64_t(samples.size()) != count)
        throw InputError(formatText("{} is truncated: it has {} of {}.", path.string(),
                                    formatGroupedInteger(samples.size()), formatCount(count, "sample")));
    list.values.reserve(count);
    for (const unsigned char sample : samples)
        list.values.push_back(std::round(sample * kWhite / double(maxSample[0])));
    return list;
}

}  // namespace

bool isImageFile(const std::filesystem::path& path) {
    const std::string extension = getLowerCaseExtension(path);
    return extension == ".png" || extension == ".ppm" || extension == ".pgm" || extension == ".pbm";
}

DataFile readImageFile(const std::filesystem::path& path) {
    QFile file(path);
    openRegularFile(file, kMaxDataBytes);
    if (file.peek(2) == "S6") return readMultichannelImage(file, path);
    QImageReader reader(&file);
    reader.setDecideFormatFromContent(true);
    const QSize size = reader.size();
    if (size.isValid() && uint64_t(size.width()) * uint64_t(size.height()) > kMaxDataValueCount / 3) {
        throw InputError(formatText("{} has {}x{} pixels, and the limit is {}.", path.string(), size.width(),
                                    size.height(), formatGroupedInteger(kMaxDataValueCount / 3)));
    }
    QImage image = reader.read();
    if (image.isNull())
        throw InputError(formatText("{} is not a complete PNG, PPM or PGM image.", path.string()));
    const bool isGray = image.depth() <= 16 && image.isGrayscale();
    image.setColorSpace({});  // Disables colour conversion of the samples.
    image.convertTo(isGray ? QImage::Format_Grayscale8 : QImage::Format_RGB888);
    const uint32_t channels = isGray ? 1 : 3;
    DataFile list{.name = path.string(),
                  .shape = {uint64_t(image.width()) * channels, uint64_t(image.height())},
                  .channels = channels};
    list.values.reserve(list.shape.volume());
    for (int y = 0; y < image.height(); ++y)
        list.values.insert(list.values.end(), image.constScanLine(y), image.constScanLine(y) + list.shape.x);
    return list;
}

void writeOutputImage(const LaunchResult& result, const std::filesystem::path& name, const Sink& sink) {
    const TracedBuffer& output = result.trace->buffers[result.trace->output];
    const Dim3& n = result.launch.n;
    const bool colour = n.rank() == 2 && output.shape.volume() == 3 * n.volume();
    const Dim3 size = colour ? n : output.shape;
    QImage image(int(size.x), int(size.y), colour ? QImage::Format_RGB888 : QImage::Format_Grayscale8);
    uint64_t index = 0;
    for (int y = 0; y < image.height(); ++y) {
        for (uint8_t& sample : std::span(image.scanLine(y), size.x * (colour ? 3 : 1)))
            sample = convertToSample(output, index++);
    }
    // A grayscale image stays grayscale for any extension, so that it reads back with the same value count.
    QBuffer bytes;
    if (!image.save(&bytes, getLowerCaseExtension(name) == ".png" ? "PNG" : colour ? "PPM" : "PGM"))
        throw InputError(
            formatText("{} cannot be saved as an image of {} pixels.", name.string(), formatSize(size)));
    sink({bytes.data().begin(), bytes.data().end()});
}

}  // namespace launchscope
