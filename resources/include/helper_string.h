// launchscope's implementation of the command-line functions of NVIDIA's CUDA samples.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#ifndef EXIT_WAIVED
#define EXIT_WAIVED 2
#endif

// Returns the value of the last argument -NAME=VALUE or --NAME=VALUE, "" if it has no value, or else null.
inline const char* launchscopeFindOption(int argc, const char* const* argv, const char* name) {
    const size_t length = strlen(name);
    for (int index = argc - 1; index > 0; --index) {
        const char* option = argv[index] + strspn(argv[index], "-");
        if (strncasecmp(option, name, length) != 0) continue;
        if (option[length] == '\0') return option + length;
        if (option[length] == '=') return option + length + 1;
    }
    return nullptr;
}

inline bool checkCmdLineFlag(int argc, const char* const* argv, const char* name) {
    return launchscopeFindOption(argc, argv, name) != nullptr;
}

inline int getCmdLineArgumentInt(int argc, const char* const* argv, const char* name) {
    const char* value = launchscopeFindOption(argc, argv, name);
    return value != nullptr ? atoi(value) : 0;
}

inline float getCmdLineArgumentFloat(int argc, const char* const* argv, const char* name) {
    const char* value = launchscopeFindOption(argc, argv, name);
    return value != nullptr ? strtof(value, nullptr) : 0;
}

inline bool getCmdLineArgumentString(int argc, const char* const* argv, const char* name, char** value) {
    *value = const_cast<char*>(launchscopeFindOption(argc, argv, name));
    return *value != nullptr;
}

// Searches the working directory and its subdirectory data. The caller frees the result, which may be null.
inline char* sdkFindFilePath(const char* name, const char* /*executablePath*/) {
    char path[4096];
    snprintf(path, sizeof path, "data/%s", name);
    if (access(name, R_OK) == 0) return strdup(name);
    return access(path, R_OK) == 0 ? strdup(path) : nullptr;
}
