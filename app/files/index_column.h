#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace launchscope {

/// Whether `line` is the header that pandas writes for unnamed columns: ",0,1,2".
bool isNumberedHeader(std::string_view line);

/// If `header` marks the first column as row labels, as pandas and R do, returns `rows` with that column's
/// cells emptied. Throws an InputError that names `fileName` if the column may be data.
std::optional<std::string> removeIndexColumn(std::string_view header, std::string_view rows,
                                             const std::string& fileName);

}  // namespace launchscope
