#include "files/text_file.h"

#include <QFile>
#include <QFileInfo>

#include "export/saved_file.h"
#include "files/text_encoding.h"
#include "support/error.h"
#include "support/format.h"

namespace launchscope {

void openRegularFile(QFile& file, uint64_t maxBytes) {
    const std::string name = file.fileName().toStdString();
    if (file.exists() && !QFileInfo(file).isFile())
        throw InputError(formatText("{} is not a regular file.", name));
    if (!file.open(QIODevice::ReadOnly))
        throw InputError(formatText("{} cannot be read: {}.", name, file.errorString().toStdString()));
    if (static_cast<uint64_t>(file.size()) > maxBytes)
        throw InputError(formatText("{} is larger than the limit of {}.", name, formatBytes(maxBytes)));
}

std::string readFileBytes(const std::filesystem::path& path, uint64_t maxBytes) {
    QFile file(path);
    openRegularFile(file, maxBytes);
    std::string bytes(file.size(), '\0');
    if (file.read(bytes.data(), std::ssize(bytes)) != std::ssize(bytes))
        throw InputError(formatText("{} could not be read completely.", path.string()));
    return bytes;
}

std::string readTextFile(const std::filesystem::path& path, uint64_t maxBytes) {
    return decodeText(readFileBytes(path, maxBytes));
}

void writeTextFile(const std::filesystem::path& path, const std::string& text) {
    saveFile(path, [&](const Sink& sink) { sink(text); });
}

std::string getLowerCaseExtension(const std::filesystem::path& path) {
    return QString::fromStdString(path.extension().string()).toLower().toStdString();
}

}  // namespace launchscope
