#pragma once

#include <cstdlib>
#include <optional>
#include <string>

#include <gmock/gmock.h>

#include "builder/files.h"
#include "data/program_options.h"

namespace launchscope::builder {

/// Sets an environment variable until it is destroyed.
class ScopedEnvironmentVariable {
public:
    ScopedEnvironmentVariable(const char* name, const std::string& value) : name_(name) {
        if (const char* previous = std::getenv(name)) previousValue_ = previous;
        setenv(name, value.c_str(), 1);
    }

    ~ScopedEnvironmentVariable() {
        unsetenv(name_);
        if (previousValue_) setenv(name_, previousValue_->c_str(), 1);
    }

private:
    const char* name_;
    std::optional<std::string> previousValue_;
};

/// Gives each test an empty cache.
class BuilderFixture : public testing::Test {
protected:
    ScratchDirectory cacheRoot;
    ScopedEnvironmentVariable cacheVariable{"XDG_CACHE_HOME", cacheRoot.getPath()};
};

inline ProgramFilePtr makeInputFile(const std::string& name, const std::string& bytes) {
    return std::make_shared<ProgramFile>(name, bytes);
}

}  // namespace launchscope::builder
