#pragma once

#include <QString>
#include <string>
#include <vector>

namespace launchscope::ui {

/// Splits `text` at spaces outside double quotes, and removes the optional `flag`, such as "-D", from each
/// value.
std::vector<std::string> parseOptionValues(const std::string& text, const QString& flag = {});

/// Returns text that parseOptionValues() reads as `values`.
QString formatOptionValues(const std::vector<std::string>& values);

}  // namespace launchscope::ui
