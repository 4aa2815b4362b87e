#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

class QFile;

namespace launchscope {

/// Opens `file` for reading. Throws InputError if it exceeds `maxBytes`, or is a pipe or a device, which
/// could block or never end.
void openRegularFile(QFile& file, uint64_t maxBytes);

/// Returns the contents of a regular file. Throws InputError.
std::string readFileBytes(const std::filesystem::path& path, uint64_t maxBytes);

/// Returns the contents of a regular file as decodeText() gives them. Throws InputError.
std::string readTextFile(const std::filesystem::path& path, uint64_t maxBytes);

/// Atomically replaces the file with the bytes of `text`. Throws InputError.
void writeTextFile(const std::filesystem::path& path, const std::string& text);

/// Returns ".cu" for "Add.CU".
std::string getLowerCaseExtension(const std::filesystem::path& path);

}  // namespace launchscope
