#include "cli/manual.h"

#include <QRegularExpression>
#include <ostream>

#include "compiler/toolkit.h"
#include "support/text.h"
#include "support/version.h"

namespace launchscope {
namespace {

constexpr const char* kManualEnd = R"(.SH EXIT STATUS
0 if no error was found, 1 for a finding of severity error, and 2 for bad usage or input.
.SH EXAMPLES
.nf
launchscope run add \-\-n 1000 \-\-block 256 \-\-grid 3
launchscope run lab.cu \-\-input a.raw \-\-input b.raw \-\-expect out.raw
launchscope run add\-streams \-\-export all=streams.pdf \-\-size slide
.fi
.SH FILES
.TP
.I ~/.config/launchscope
The window's layout, theme and last launch.
.TP
.I ~/.local/share/launchscope
Unsaved edits, and NVIDIA's libraries if the command above installed them.
.SH SEE ALSO
The full manual is in
.IR /usr/share/doc/launchscope .
)";

std::string escapeRoff(const std::string& text) {
    static const QRegularExpression kCode("`([^`]*)`");
    QString escaped = QString::fromStdString(text);
    escaped.replace('\\', R"(\e)")
        .replace('-', R"(\-)")
        .replace('~', R"(\(ti)")
        .replace('^', R"(\(ha)")
        .replace('\'', R"(\(aq)");
    return R"(\&)" + escaped.replace(kCode, R"(\fB\1\fR)").toStdString();
}

std::string formatOptionUsage(const Option& option) {
    if (!option.name.starts_with('-')) return formatText(R"(\fI{}\fR)", escapeRoff(option.valueName));
    return formatText(R"(\fB{}\fR \fI{}\fR)", escapeRoff(option.name), escapeRoff(option.valueName));
}

/// Options that `command` shares with `referenceCommand` are listed by name only.
void writeManualOptions(std::ostream& out, const Command& command, const Command* referenceCommand) {
    std::vector<std::string> shared;
    for (const Option& option : command.options) {
        const auto isSameOption = [&](const Option& other) {
            return other.name == option.name && other.help == option.help;
        };
        if (referenceCommand != nullptr && std::ranges::any_of(referenceCommand->options, isSameOption)) {
            shared.push_back(escapeRoff(option.name.starts_with('-') ? option.name : option.valueName));
        } else {
            printText(out, ".TP\n{}\n{}.\n", formatOptionUsage(option), escapeRoff(option.help));
        }
    }
    if (referenceCommand != nullptr && !shared.empty())
        printText(out, ".PP\nAs for \\fB{}\\fR: {}.\n", referenceCommand->name, joinValues(shared, ", "));
}

}  // namespace

void writeManual(std::ostream& out, const Command& rootCommand, std::span<const Command> subcommands) {
    out << R"(.TH LAUNCHSCOPE 1 "" "launchscope )" << getProgramVersion() << R"("
.nh
.ad l
.SH NAME
launchscope \- show what a CUDA launch really did
.SH SYNOPSIS
\fBlaunchscope\fR [\fIOPTIONS\fR] [\fIFILE\fR]
.br
\fBlaunchscope\fR \fICOMMAND\fR [\fIOPTIONS\fR]
.SH DESCRIPTION
)" << escapeRoff(rootCommand.help)
        << '\n';
    writeManualOptions(out, rootCommand, nullptr);
    out << ".SH COMMANDS\n";
    for (const Command& command : subcommands) {
        printText(out, ".SS {}\n{}.\n", command.name, escapeRoff(command.help));
        writeManualOptions(out, command, &command == subcommands.data() ? nullptr : subcommands.data());
    }
    out << ".SH YOUR OWN KERNELS\nCompiling a .cu file needs NVRTC from CUDA 13, but no GPU. It is found on "
           "the "
           "library path, under \\fBCUDA_PATH\\fR or in /usr/local/cuda. Otherwise this command adds "
           "it:\n.PP\n"
        << escapeRoff(getToolkitInstallCommand()) << '\n'
        << kManualEnd;
}

}  // namespace launchscope
