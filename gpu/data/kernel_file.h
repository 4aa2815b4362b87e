#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "data/data_file.h"
#include "data/dim3.h"

namespace launchscope {

enum class FillKind { Random, Ramp, Constant, File };

/// What a buffer holds before the kernel runs.
struct BufferFill {
    FillKind kind = FillKind::Random;
    double constant = 0;
    DataFilePtr numbers;  ///< The data of FillKind::File, which also sets the buffer's shape.

    bool operator==(const BufferFill&) const = default;
};

/// The user's settings for one kernel argument. Empty members are inferred.
struct ArgumentChoice {
    std::string value;  ///< As typed: a scalar's value, or a pointer's element count or WxH.
    std::optional<BufferFill> fill;

    bool operator==(const ArgumentChoice&) const = default;
};

/// The location of a source on this machine. It is never serialised, so a recording or a remote engine
/// cannot name a local file.
struct SourceOrigin {
    std::string path;                             ///< Empty for a source that has no file.
    std::vector<std::string> includeDirectories;  ///< The values of -I.
    std::vector<std::string> headerPaths;         ///< The files that KernelFile::headers were read from.

    /// Always true: the same text and headers give the same run wherever they were read from.
    bool operator==(const SourceOrigin&) const { return true; }
};

/// A user's own source, host code and all, with their choices about it.
struct KernelFile {
    std::string name = "kernel.cu";              ///< The file name, without its directory.
    std::string text;                            ///< UTF-8.
    std::map<std::string, std::string> headers;  ///< Text by include name. Any other header counts as empty.
    std::vector<std::string> defines;            ///< "TILE=16" or "DEBUG"

    /// The kernel's name, or a template instance such as "sum<float>". If empty, the first kernel that the
    /// host code launches.
    std::string kernel;

    /// By parameter name. An unknown name causes an InputError.
    std::map<std::string, ArgumentChoice> arguments;
    std::optional<uint64_t> sharedBytes;  ///< Dynamic shared memory.

    /// Error message by include name, for headers that exist but were not read. Including one is an error.
    std::map<std::string, std::string> headerErrors;
    SourceOrigin origin;

    bool operator==(const KernelFile&) const = default;
};

/// A row of the argument table, as a run used it. The file's __constant__ arrays that have no initialiser
/// follow the parameters.
struct ArgumentInfo {
    std::string name;
    std::string type;  ///< As written: "const float *"
    bool pointer = false;
    std::string value;  ///< In the form of ArgumentChoice::value.
    bool guessed = true;

    // These apply only to a pointer.
    Dim3 shape;  ///< In elements of the type that it points at.
    BufferFill fill;
    bool output = false;

    bool operator==(const ArgumentInfo&) const = default;
};

}  // namespace launchscope
