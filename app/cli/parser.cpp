#include "cli/parser.h"

#include <CLI/CLI.hpp>

#include "options/option.h"
#include "support/text.h"
#include "support/version.h"

namespace launchscope {
namespace {

void declareOption(CLI::App& app, const Option& option) {
    if (option.name == kTrailingArguments) {
        app.footer(formatText("  {} {}    {}", option.name, option.valueName, option.help));
        return;
    }
    if (option.valueName.empty()) {
        app.add_flag_callback(option.name, [&option] { option.read(""); }, option.help);
        return;
    }
    const auto readAll = [&option](const CLI::results_t& values) {
        try {
            for (const std::string& value : values) option.read(value);
        } catch (const InputError& error) {
            throw InputError(option.name + ": " + error.what());
        }
        return true;
    };
    CLI::Option* declared = app.add_option(option.name, readAll, option.help)
                                ->type_name(option.valueName)
                                ->required(option.required);
    if (declared->nonpositional()) declared->take_all();
    if (option.isVariadic) declared->expected(1, -1)->allow_extra_args()->take_all();
}

void readTrailingArguments(const Command& command, std::span<char* const> arguments) {
    const auto option = std::ranges::find(command.options, kTrailingArguments, &Option::name);
    if (option == command.options.end() && !arguments.empty())
        throw InputError(formatText("`{}` takes no arguments after --.", command.name));
    for (const char* argument : arguments) option->read(argument);
}

}  // namespace

ParseResult parseCommandLine(int argc, char** argv, const Command& rootCommand,
                             std::span<const Command> subcommands, std::ostream& out, std::ostream& errors) {
    CLI::App app(rootCommand.help, rootCommand.name);
    app.set_version_flag("--version", formatText("{} {}", rootCommand.name, getProgramVersion()));
    app.require_subcommand(0, 1);
    for (const Option& option : rootCommand.options) declareOption(app, option);
    ParseResult parsed{&rootCommand};
    for (const Command& command : subcommands) {
        CLI::App* subcommand = app.add_subcommand(command.name, command.help);
        subcommand->callback([&] { parsed.command = &command; });
        for (const Option& option : command.options) declareOption(*subcommand, option);
    }
    try {
        const std::span<char* const> words(argv, argc);
        const auto separator = std::ranges::find(words, std::string_view(kTrailingArguments));
        app.parse(int(separator - words.begin()), argv);
        if (separator != words.end()) readTrailingArguments(*parsed.command, {separator + 1, words.end()});
    } catch (const CLI::ParseError& error) {
        parsed.status = app.exit(error, out, errors) == 0 ? kNoErrorFound : kBadInput;
        parsed.error = error.what();
    }
    return parsed;
}

}  // namespace launchscope
