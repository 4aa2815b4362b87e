#include "cli/check_report.h"

#include <algorithm>
#include <ostream>

#include "cli/program_report.h"
#include "data/names.h"
#include "support/format.h"

namespace launchscope {
namespace {

size_t countRowFindings(const Json& row, Severity severity) {
    return std::ranges::count_if(row.at("findings"), [&](const Json& finding) {
        return finding.at("severity").get<std::string>() == getEnumName(severity);
    });
}

/// Returns the value at the JSON pointer `path` as text, or an empty string if there is none.
std::string getField(const Json& object, const char* path) {
    const Json value = object.value(Json::json_pointer(path), Json());
    if (value.is_null()) return "";
    return value.is_string() ? value.get<std::string>() : value.dump();
}

/// Returns the first error, or else the first warning, or else an object with the message of a failure.
Json getMainFinding(const Json& row) {
    for (const char* severity : {"error", "warning"}) {
        for (const Json& finding : row.at("findings")) {
            if (finding.at("severity") == severity) return finding;
        }
    }
    return {{"message", getField(row, "/error")}};
}

std::string getCheckStatus(const Json& row) {
    if (row.contains("error")) return row.at("findings").empty() ? "not_run" : "compile_error";
    if (countRowFindings(row, Severity::Error) != 0) return "error";
    return countRowFindings(row, Severity::Warning) != 0 ? "warning" : "no_error";
}

std::string formatSingleLine(const std::string& text) {
    std::string line = escapeControlCharacters(text);
    std::ranges::replace_if(line, [](char letter) { return letter == '\n' || letter == '\t'; }, ' ');
    return line;
}

/// Quotes `text`. An apostrophe keeps a spreadsheet from evaluating it as a formula.
std::string formatCsvField(const std::string& text) {
    std::string line = formatSingleLine(text);
    const size_t first = line.find_first_not_of(' ');
    const bool isFormula = first != std::string::npos && std::string_view("=+-@").contains(line[first]);
    if (!isFormula && line.find_first_of("\",;") == std::string::npos) return line;
    std::string field = isFormula ? "\"'" : "\"";
    for (const char letter : line) field.append(letter == '"' ? 2 : 1, letter);
    return field + '"';
}

}  // namespace

Json makeCheckRow(const std::string& submission, const LaunchResult& result) {
    Json row{
        {"submission", submission}, {"result", getEnumName(result.verdict)}, {"findings", Json::array()}};
    for (const Finding& finding : result.findings)
        row["findings"].push_back(makeFindingJson(result, finding));
    addCoverage(row, result);
    if (result.program) row["program"] = makeProgramJson(*result.program);
    return row;
}

Json makeCheckRow(const std::string& submission, const std::string& mode, const Failure& failure) {
    Json row{{"submission", submission}};
    if (!mode.empty()) row["mode"] = mode;
    row.update(makeFailureJson(failure));
    return row;
}

bool hasCheckFailed(const Json& row) {
    return row.contains("error") || countRowFindings(row, Severity::Error) != 0;
}

void writeCheckTable(std::ostream& out, const std::vector<Json>& rows) {
    size_t width = std::string_view("Submission").size();
    for (const Json& row : rows)
        width = std::max(width, formatSingleLine(getField(row, "/submission")).size());
    const auto writeRow = [&](const auto&... cells) {
        std::string line = formatText("{1:<{0}}  {2:<7}  {3:<13}  {4:>4}  {5:<8}  {6}", width, cells...);
        line.erase(line.find_last_not_of(' ') + 1);
        out << line << '\n';
    };
    writeRow("Submission", "Mode", "Status", "Exit", "Coverage", "First finding");
    for (const Json& row : rows) {
        const Json finding = getMainFinding(row);
        const std::string file = getField(finding, "/file");
        const std::string line = getField(finding, "/line");
        const std::string location =
            line.empty() ? "" : formatText("{}{}: ", file.empty() ? "line " : file + ":", line);
        writeRow(formatSingleLine(getField(row, "/submission")), getField(row, "/mode"), getCheckStatus(row),
                 getField(row, "/program/exit_status"),
                 row.at("coverage").at("complete").get<bool>() ? "complete" : "partial",
                 formatSingleLine(location + getField(finding, "/message")));
    }
    printText(out, "\n{} of {} failed.\n", std::ranges::count_if(rows, hasCheckFailed),
              formatCount(rows.size(), "submission"));
}

std::string formatCheckCsv(const std::vector<Json>& rows) {
    std::string csv =
        "submission,mode,status,result,exit_status,launch_count,errors,warnings,complete,kind,file,line,"
        "message\n";
    for (const Json& row : rows) {
        const Json finding = getMainFinding(row);
        std::vector<std::string> fields{getField(row, "/submission"),
                                        getField(row, "/mode"),
                                        getCheckStatus(row),
                                        getField(row, "/result"),
                                        getField(row, "/program/exit_status"),
                                        getField(row, "/program/launch_count"),
                                        toString(countRowFindings(row, Severity::Error)),
                                        toString(countRowFindings(row, Severity::Warning)),
                                        getField(row, "/coverage/complete"),
                                        getField(finding, "/kind"),
                                        getField(finding, "/file"),
                                        getField(finding, "/line"),
                                        getField(finding, "/message")};
        std::ranges::transform(fields, fields.begin(), formatCsvField);
        csv += joinValues(fields, ",") + '\n';
    }
    return csv;
}

}  // namespace launchscope
