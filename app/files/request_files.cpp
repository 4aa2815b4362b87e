#include "files/request_files.h"

#include "files/data_file.h"

namespace launchscope {

Paths listInputPaths(const Request& request) {
    Paths paths{request.profilePath};
    for (const DataFilePtr& input : request.inputs) paths.emplace_back(getDataFilePath(input));
    if (request.expected) paths.emplace_back(getDataFilePath(request.expected));
    if (!request.file) return paths;
    const auto addSource = [&](const SourceOrigin& origin) {
        paths.emplace_back(origin.path);
        paths.insert(paths.end(), origin.headerPaths.begin(), origin.headerPaths.end());
    };
    addSource(request.file->origin);
    if (request.program) {
        for (const KernelFile& source : request.program->otherSources) addSource(source.origin);
        for (const ProgramFilePtr& file : request.program->inputFiles) paths.emplace_back(file->path);
        if (request.program->standardInput) paths.emplace_back(request.program->standardInput->path);
    }
    for (const auto& [name, choice] : request.file->arguments) {
        if (choice.fill && choice.fill->numbers) paths.emplace_back(getDataFilePath(choice.fill->numbers));
    }
    return paths;
}

}  // namespace launchscope
