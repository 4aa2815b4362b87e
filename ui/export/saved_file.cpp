#include "export/saved_file.h"

#include <QFile>
#include <QSaveFile>
#include <cerrno>
#include <cstring>

#include <unistd.h>

#include "support/error.h"
#include "support/text.h"

namespace launchscope {
namespace {

[[noreturn]] void throwWriteError(const std::filesystem::path& path, std::string_view cause) {
    throw InputError(formatText("{} could not be written: {}.", path.string(), cause));
}

/// Network file systems and disk quotas report a failed write only at this point.
void syncToDisk([[maybe_unused]] QFileDevice& file, [[maybe_unused]] const std::filesystem::path& path) {
    if (fsync(file.handle()) != 0 && errno != EINVAL) throwWriteError(path, std::strerror(errno));
}

}  // namespace

bool isSpecialFile(const std::filesystem::path& path) {
    std::error_code unknown;
    return std::filesystem::is_other(std::filesystem::status(path, unknown));
}

void saveFile(const std::filesystem::path& path, const std::function<void(const Sink&)>& write) {
    QFile inPlace(path);
    QSaveFile replacing(inPlace.fileName());
    const bool special = isSpecialFile(path);
    QFileDevice& file = special ? static_cast<QFileDevice&>(inPlace) : replacing;
    const auto require = [&](bool succeeded) {
        if (!succeeded) throwWriteError(path, file.errorString().toStdString());
    };
    require(file.open(QIODevice::WriteOnly));
    // After a partial write, Qt's own message is "Unknown error".
    const auto requireWritten = [&](bool succeeded) {
        if (!succeeded) throwWriteError(path, std::strerror(errno));
    };
    write([&](std::string_view text) {
        requireWritten(file.write(text.data(), static_cast<qint64>(text.size())) == std::ssize(text));
    });
    // QSaveFile::commit ignores a failure of its own flush, and would rename a truncated file.
    requireWritten(file.flush());
    if (special) return;
    syncToDisk(file, path);
    require(replacing.commit());
}

void checkWritable(const std::filesystem::path& path) try {
    if (!path.empty() && !isSpecialFile(path)) saveFile(path, [](const Sink&) { throw Cancelled(); });
} catch (const Cancelled&) {
    return;
}

}  // namespace launchscope
