#include "support/shared_library.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include "support/text.h"

namespace launchscope {
namespace {

TEST(SharedLibrary, ALinkedLibraryReportsTheDirectoryOfItsFileAsInACondaEnvironment) {
    namespace fs = std::filesystem;
    const fs::path prefix = fs::canonical(testing::TempDir()) / formatText("conda-{}", getpid());
    const fs::path libraryDirectory = prefix / "targets/x86_64-linux/lib";
    fs::create_directories(libraryDirectory);
    fs::create_directories(prefix / "lib");
    constexpr const char* kFunction = "ZSTD_versionNumber";
    fs::copy_file(SharedLibrary("libzstd.so.1").getDirectory(kFunction) / "libzstd.so.1",
                  libraryDirectory / "libcopy.so.1");
    fs::create_symlink("../targets/x86_64-linux/lib/libcopy.so.1", prefix / "lib/libcopy.so.1");
    EXPECT_EQ(SharedLibrary("libcopy.so.1", {prefix / "lib"}).getDirectory(kFunction), libraryDirectory);
    fs::remove_all(prefix);
}

}  // namespace
}  // namespace launchscope
