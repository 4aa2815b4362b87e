#pragma once

#include "app/monkey/random_generator.h"
#include "temporary_home_directory.h"

namespace launchscope::monkey {

/// The only directory that the monkey test reads and writes. It starts with one file of each supported type.
class Sandbox {
public:
    Sandbox();

    /// Returns a path that usually matches `patterns`, such as "*.cu". The file may be corrupted or missing.
    QString chooseFileToOpen(RandomGenerator& random, const QStringList& patterns) const;
    /// Returns a path that may already exist, or whose directory may be missing.
    QString chooseFileToSave(RandomGenerator& random, const QString& suffix) const;

private:
    void writeFile(const QString& name, const std::string& bytes) const;

    TemporaryHomeDirectory home_;
};

}  // namespace launchscope::monkey
