#include "remote/frames.h"

#include <charconv>
#include <span>
#include <utility>

#include "support/text.h"
#include "support/version.h"

namespace launchscope::remote {
namespace {

constexpr std::string_view kHandshakeMarker = "@launchscope engine ";
constexpr size_t kMaxLineLength = 4096;

/// Encodes to 960 characters. Slurm splits and labels lines of more than 1,024.
constexpr size_t kBytesPerLine = 720;

/// Each 6 bits are added to this character, which gives '0' to 'o'.
constexpr char kFirstDigit = '0';

constexpr std::string_view getMarker(FrameDirection direction) {
    return direction == FrameDirection::Request ? "@launchscope request " : "@launchscope reply ";
}

/// Appends `input`, regrouped from units of `InputBits` to units of `OutputBits`, most significant first.
template <int InputBits, char InputBase, int OutputBits, char OutputBase>
void appendRegroupedBits(std::string& output, std::string_view input) {
    // Encoding pads the last digit with zeros, and decoding drops them.
    constexpr int kPaddingBits = OutputBits < InputBits ? OutputBits - 1 : 0;
    const size_t start = output.size();
    output.resize(start + (input.size() * InputBits + kPaddingBits) / OutputBits);
    uint32_t bits = 0;
    int bitCount = 0;
    size_t inputIndex = 0;
    for (char& unit : std::span(output).subspan(start)) {
        for (; bitCount < OutputBits; bitCount += InputBits, ++inputIndex)
            bits =
                bits << InputBits | (inputIndex < input.size() ? uint8_t(input[inputIndex] - InputBase) : 0);
        bitCount -= OutputBits;
        unit = static_cast<char>(OutputBase + (bits >> bitCount & ((1U << OutputBits) - 1)));
    }
}

/// Returns the text after `marker`, or nothing if `line` does not contain it.
std::optional<std::string_view> findFields(std::string_view line, std::string_view marker) {
    const size_t offset = line.find(marker);
    return offset == std::string_view::npos ? std::nullopt
                                            : std::optional(line.substr(offset + marker.size()));
}

}  // namespace

std::string formatHandshake() {
    // The first line break ends a banner or prompt that had none.
    return formatText("\n{}{}\n", kHandshakeMarker, getProgramVersion());
}

std::string encodeFrame(const record::Packet& packet, FrameDirection direction) {
    std::string bytes;
    record::pack(packet, [&](std::string_view item) { bytes += item; });
    std::string text = "\n";
    for (std::string_view remaining = bytes; !remaining.empty(); text += '\n') {
        const std::string_view chunk = remaining.substr(0, kBytesPerLine);
        remaining.remove_prefix(chunk.size());
        text += getMarker(direction);
        appendValue(text, remaining.size());
        text += ' ';
        appendRegroupedBits<8, 0, 6, kFirstDigit>(text, chunk);
    }
    return text;
}

void FrameReader::add(std::string_view bytes) {
    input_.erase(0, std::exchange(inputOffset_, 0));
    input_ += bytes;
}

std::optional<std::string_view> FrameReader::readLine() {
    std::string_view line = std::string_view(input_).substr(inputOffset_, kMaxLineLength);
    const size_t end = line.find('\n');
    if (end == std::string_view::npos && line.size() < kMaxLineLength) return std::nullopt;
    inputOffset_ += end == std::string_view::npos ? line.size() : end + 1;
    line = line.substr(0, end);
    while (line.ends_with('\r')) line.remove_suffix(1);  // Each terminal on the way adds one.
    return line;
}

void FrameReader::appendFrameLine(std::string_view fields) {
    const auto [end, error] = std::from_chars(fields.data(), fields.data() + fields.size(), remainingBytes_);
    fields.remove_prefix(end - fields.data());
    record::require(error == std::errc() && fields.starts_with(' '), "a frame line has no byte count");
    appendRegroupedBits<6, kFirstDigit, 8, 0>(frame_, fields.substr(1));
}

std::optional<StreamItem> FrameReader::next() {
    const FrameDirection echoDirection =
        direction_ == FrameDirection::Request ? FrameDirection::Reply : FrameDirection::Request;
    while (const std::optional<std::string_view> line = readLine()) {
        if (const auto fields = findFields(*line, getMarker(direction_))) {
            appendFrameLine(*fields);
            if (remainingBytes_ == 0) return StreamItem{StreamItem::Kind::Frame, std::exchange(frame_, {})};
        } else if (const auto version = findFields(*line, kHandshakeMarker)) {
            return StreamItem{StreamItem::Kind::Handshake, std::string(*version)};
        } else if (!line->empty() && !line->contains(getMarker(echoDirection))) {
            return StreamItem{StreamItem::Kind::LogLine, std::string(*line)};
        }
    }
    return std::nullopt;
}

std::optional<double> FrameReader::getReceivedFraction() const {
    if (remainingBytes_ == 0) return std::nullopt;
    return double(frame_.size()) / (double(frame_.size()) + double(remainingBytes_));
}

}  // namespace launchscope::remote
