#include "files/text_encoding.h"

#include <QStringDecoder>
#include <QStringEncoder>
#include <algorithm>
#include <deque>
#include <unordered_map>

namespace launchscope {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

struct Line {
    std::string_view content;
    std::string_view ending;  ///< Empty for a last line without one.
};

/// Removes the first line from `text`, and returns it.
Line popLine(std::string_view& text) {
    const size_t end =
        std::ranges::find_if(text, [](char byte) { return byte == '\n' || byte == '\r'; }) - text.begin();
    const Line line{text.substr(0, end), text.substr(end, text.substr(end).starts_with("\r\n") ? 2 : 1)};
    text.remove_prefix(end + line.ending.size());
    return line;
}

bool isUtf8(std::string_view bytes) {
    return QByteArrayView(bytes).isValidUtf8();
}

std::string decodeLine(std::string_view bytes) {
    return isUtf8(bytes) ? std::string(bytes) : QString::fromLatin1(QByteArrayView(bytes)).toStdString();
}

/// Inverts decodeLine() for an edited line, so that its non-UTF-8 comment survives an edit of its code.
std::string encodeLegacyLine(std::string_view line) {
    const std::string bytes = QString::fromUtf8(QByteArrayView(line)).toLatin1().toStdString();
    return decodeLine(bytes) == line ? bytes : std::string(line);
}

/// Converts UTF-16 or UTF-32 `bytes` to UTF-8 with the byte-order mark kept, and returns the old encoding.
QStringConverter::Encoding convertToUtf8(std::string& bytes) {
    const auto encoding = QStringConverter::encodingForData(bytes, u'#').value_or(QStringConverter::Utf8);
    if (encoding == QStringConverter::Utf8) return encoding;
    QStringDecoder decoder(encoding, QStringConverter::Flag::ConvertInitialBom);
    const QString text = decoder(QByteArrayView(bytes));
    if (decoder.hasError()) return QStringConverter::Utf8;
    bytes = text.toStdString();
    return encoding;
}

/// Returns `text` with the bytes of each line that `original` also has. Neither has a byte-order mark.
std::string restoreLines(std::string_view text, std::string_view original) {
    const bool hasLegacyLines = !isUtf8(original);
    std::string_view defaultEnding;
    std::unordered_map<std::string, std::deque<Line>> originalLines;
    while (!original.empty()) {
        const Line line = popLine(original);
        if (defaultEnding.empty()) defaultEnding = line.ending;
        originalLines[decodeLine(line.content)].push_back(line);
    }
    if (defaultEnding.empty()) defaultEnding = "\n";
    std::string bytes;
    while (!text.empty()) {
        const Line line = popLine(text);
        std::string_view ending = defaultEnding;
        const auto match = originalLines.find(std::string(line.content));
        if (match == originalLines.end()) {
            bytes += hasLegacyLines ? encodeLegacyLine(line.content) : std::string(line.content);
        } else {
            const Line originalLine = match->second.front();
            if (match->second.size() > 1) match->second.pop_front();
            bytes += originalLine.content;
            if (!originalLine.ending.empty()) ending = originalLine.ending;
        }
        if (line.ending.empty()) break;
        // An empty line's "\n" would merge with the "\r" of the line above.
        bytes += bytes.ends_with('\r') && ending == "\n" ? "\r" : ending;
    }
    return bytes;
}

}  // namespace

std::string decodeText(std::string bytes) {
    convertToUtf8(bytes);
    if (bytes.starts_with(kByteOrderMark)) bytes.erase(0, kByteOrderMark.size());
    if (!isUtf8(bytes)) {
        std::string text;
        for (std::string_view rest = bytes; !rest.empty();) {
            const Line line = popLine(rest);
            text.append(decodeLine(line.content)).append(line.ending.empty() ? "" : "\n");
        }
        return text;
    }
    // In place and in one pass, because a data file can have a gigabyte.
    size_t length = std::min(bytes.find('\r'), bytes.size());
    for (size_t index = length; index < bytes.size(); ++index) {
        if (bytes[index] != '\r' || bytes[index + 1] != '\n')
            bytes[length++] = bytes[index] == '\r' ? '\n' : bytes[index];
    }
    bytes.resize(length);
    return bytes;
}

std::string encodeText(const std::string& text, const std::string& originalBytes) {
    std::string original = originalBytes;
    const QStringConverter::Encoding encoding = convertToUtf8(original);
    const std::string mark(original.starts_with(kByteOrderMark) ? kByteOrderMark : "");
    const std::string lines = restoreLines(text, std::string_view(original).substr(mark.size()));
    if (encoding == QStringConverter::Utf8) return mark + lines;
    QStringEncoder encoder(encoding,
                           mark.empty() ? QStringConverter::Flag::Default : QStringConverter::Flag::WriteBom);
    const QString characters = QString::fromStdString(lines);
    return QByteArray(encoder(characters)).toStdString();
}

}  // namespace launchscope
