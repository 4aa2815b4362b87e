#include "files/recording_file.h"

#include <QFile>

#include "export/saved_file.h"
#include "files/text_file.h"
#include "support/host.h"

namespace launchscope {

bool isRecordingFile(const std::filesystem::path& path) {
    return getLowerCaseExtension(path) == ".lscope";
}

Recording loadRecording(const std::filesystem::path& path) {
    QFile file(path);
    openRegularFile(file, UINT64_MAX);
    requireHostMemory(file.size(), path.string());
    const QByteArray bytes = file.readAll();
    return readRecording({bytes.data(), size_t(bytes.size())}, path.string());
}

void saveRecording(const std::filesystem::path& path, const Recording& recording) {
    saveFile(path, std::bind_front(writeRecording, std::cref(recording)));
}

}  // namespace launchscope
