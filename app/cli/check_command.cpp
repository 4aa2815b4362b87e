#include <atomic>
#include <future>
#include <mutex>
#include <ostream>

#include "cli/check_report.h"
#include "cli/commands.h"
#include "cli/program_report.h"
#include "cli/via_option.h"
#include "export/saved_file.h"
#include "files/program_loader.h"
#include "files/request_files.h"
#include "files/submissions.h"
#include "files/text_file.h"
#include "options/options.h"
#include "options/program_choices.h"
#include "remote/remote_runner.h"
#include "support/host.h"

namespace launchscope {
namespace {

constexpr uint64_t kMaxJobCount = 64;
constexpr uint64_t kMaxDefaultJobCount = 4;  ///< Each job holds a program's memory, or a cluster allocation.

struct CheckOptions {
    std::vector<std::string> paths;
    SourceChoices sources;
    Request request{.timing = false};
    std::optional<uint64_t> jobCount;
    std::string via;
    std::string csv;
    bool json = false;
};

Request loadSubmission(const Submission& submission, const CheckOptions& options) {
    if (!submission.error.empty()) throw InputError(submission.error);
    Request request = options.request;
    request.file = loadFirstSource(submission.sourcePaths.front(), options.sources);
    ProgramChoices choices = options.sources.program;
    choices.otherSourcePaths.assign(submission.sourcePaths.begin() + 1, submission.sourcePaths.end());
    if (choices.mode == RunMode::Program || (choices.mode == RunMode::Auto && definesMain(*request.file)))
        request.program = loadProgram(*request.file, choices);
    return request;
}

/// Checks submissions on several threads, each of which owns a runner.
class SubmissionChecker {
public:
    SubmissionChecker(const CheckOptions& options, std::ostream& errors)
        : options_(options), errors_(errors) {
        for (const std::string& path : options.paths)
            submissions_.append_range(
                listSubmissions(path, options.sources.includeDirectories, options.sources.defines));
        rows_.resize(submissions_.size());
    }

    /// Throws an InputError if `path` is an input of any submission.
    void checkOutputPath(const std::string& path) const {
        for (const Submission& submission : submissions_) {
            Paths inputs(submission.sourcePaths.begin(), submission.sourcePaths.end());
            inputs.emplace_back(submission.name);
            // A submission that cannot be read is reported in its row.
            captureFailure(
                [&] { inputs.append_range(listInputPaths(loadSubmission(submission, options_))); });
            checkOutputPaths({path}, inputs);
        }
    }

    std::vector<Json> checkAll() && {
        const uint64_t defaultJobCount = std::min<uint64_t>(getCpuThreadCount(), kMaxDefaultJobCount);
        const uint64_t jobCount =
            std::min<uint64_t>(options_.jobCount.value_or(defaultJobCount), rows_.size());
        std::vector<std::future<void>> workers;
        workers.reserve(jobCount);
        for (uint64_t job = 0; job < jobCount; ++job)
            workers.push_back(std::async(std::launch::async, &SubmissionChecker::runWorker, this));
        for (std::future<void>& worker : workers) worker.get();
        return std::move(rows_);
    }

private:
    void runWorker() {
        const RunLaunch run = makeRunner({options_.via}).makeBlockingRun();
        for (size_t index = nextIndex_++; index < rows_.size(); index = nextIndex_++) {
            const Submission& submission = submissions_[index];
            std::string mode;
            const std::optional<Failure> failure = captureFailure([&] {
                const Request request = loadSubmission(submission, options_);
                mode = getEnumName(request.program ? RunMode::Program : RunMode::Kernel);
                rows_[index] = makeCheckRow(submission.name, run(request, {}));
            });
            if (failure) rows_[index] = makeCheckRow(submission.name, mode, *failure);
            const std::scoped_lock lock(progressMutex_);
            printText(errors_, "[{}/{}] {}\n", ++finishedCount_, rows_.size(),
                      escapeControlCharacters(submission.name));
            errors_.flush();
        }
    }

    const CheckOptions& options_;
    std::ostream& errors_;
    std::vector<Submission> submissions_;
    std::vector<Json> rows_;
    std::atomic<size_t> nextIndex_ = 0;
    std::mutex progressMutex_;  ///< Guards errors_ and finishedCount_.
    size_t finishedCount_ = 0;
};

ExitStatus checkSubmissions(std::ostream& out, std::ostream& errors, const CheckOptions& options) {
    SubmissionChecker checker(options, errors);
    if (!options.csv.empty()) checker.checkOutputPath(options.csv);
    const std::vector<Json> rows = std::move(checker).checkAll();
    if (options.json) {
        writeJson(out, {{"submissions", rows}});
    } else if (options.csv.empty() || !isSpecialFile(options.csv)) {
        writeCheckTable(out, rows);
    }
    if (!options.csv.empty()) writeTextFile(options.csv, formatCheckCsv(rows));
    return std::ranges::any_of(rows, hasCheckFailed) ? kErrorFound : kNoErrorFound;
}

uint64_t parseJobCount(const std::string& text) {
    const uint64_t count = parseCount(text);
    if (count == 0 || count > kMaxJobCount)
        throw InputError(formatText("{} is not in the range 1 to {}.", text, kMaxJobCount));
    return count;
}

}  // namespace

Command makeCheckCommand() {
    const auto options = std::make_shared<CheckOptions>();
    CheckOptions& values = *options;
    using Text = const std::string&;
    Command command{
        "check",
        "Run many submissions, and report one row for each",
        {{.name = "submissions",
          .valueName = "SUBMISSION",
          .help = "A source file, or a directory with the sources of one program",
          .read = [&values](Text path) { values.paths.push_back(path); },
          .required = true,
          .isVariadic = true},
         makeFlagOption("--json", "Report as JSON", values.json),
         makeOutputFileOption("--csv", "Save the rows as a table", values.csv),
         makeValueOption("--jobs", "COUNT", "How many submissions run at once; up to 4 by default",
                         values.jobCount, parseJobCount),
         makeEnumOption<BackendChoice>("--backend", "Where the kernel runs", values.request.backend),
         makeDeviceOption(values.request.device),
         makeViaOption(values.via)}};
    addSourceOptions(command, values.sources);
    command.run = [options](std::ostream& out, std::ostream& errors) {
        return checkSubmissions(out, errors, *options);
    };
    return command;
}

}  // namespace launchscope
