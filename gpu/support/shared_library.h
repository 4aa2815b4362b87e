#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

namespace launchscope {

/// Thrown if a library is not found. Its text is a clause, to be embedded in a message.
class LibraryMissing : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The file is there, but is too old, or cannot be loaded.
class LibraryUnusable : public LibraryMissing {
public:
    using LibraryMissing::LibraryMissing;
};

constexpr const char* kDriverFile = "libcuda.so.1";
constexpr const char* kNvrtcFile = "libnvrtc.so.13";
constexpr const char* kNvrtcBuiltinsFile = "libnvrtc-builtins.so.{}.{}";  ///< With NVRTC's version.
constexpr const char* kCuptiFile = "libcupti.so.13";

/// One of NVIDIA's libraries, opened at run time so that the program starts without them. It is never closed:
/// they run threads and exit handlers of their own.
class SharedLibrary {
public:
    /// Searches the system's library path, and then `directories`. Throws LibraryMissing, as getFunction()
    /// does.
    explicit SharedLibrary(const std::string& file, std::vector<std::filesystem::path> directories = {});

    /// Returns the directory of the library's file. `name` is any of its functions.
    std::filesystem::path getDirectory(const char* name) const;

    template <class Function>
    Function* getFunction(const char* name) const {
        return reinterpret_cast<Function*>(findSymbol(name));
    }

private:
    void* findSymbol(const char* name) const;

    std::string file_;
    void* handle_ = nullptr;
};

}  // namespace launchscope

#define LAUNCHSCOPE_QUOTE(name) #name

/// Declares a member that points at the function `name` in the member `library`. Where NVIDIA's header maps
/// the name to a version, as cuMemAlloc to cuMemAlloc_v2, both member and symbol follow it.
// NOLINTBEGIN(bugprone-macro-parentheses): `name` is a declarator.
#define LAUNCHSCOPE_IMPORT(name) \
    decltype(::name)* name = library.getFunction<decltype(::name)>(LAUNCHSCOPE_QUOTE(name))
// NOLINTEND(bugprone-macro-parentheses)
