#!/usr/bin/env bash
# Fails if a source under the current directory includes a layer that its own may not use, or if includes form a
# cycle between files or between directories.
# Usage: check_layers.sh LAYERS.txt   Each line of that file is a layer, followed by the layers that it may include.
set -euo pipefail

# Prints "INCLUDER INCLUDED" for each include of a project header, and each violation on standard error.
# shellcheck disable=SC2016  # The quoted text is an awk program.
list_includes() {
    # shellcheck disable=SC2016  # The quoted text is an awk program.
    find gpu ui app -mindepth 2 -type f \( -name '*.h' -o -name '*.cpp' -o -name '*.cu' \) -print0 | sort -z | xargs -0 awk '
        function get_layer(path, parts) { split(path, parts, "/"); return parts[1] "/" parts[2] }
        function report(message) { print FILENAME ":" FNR ": " message >"/dev/stderr"; status = 1 }
        BEGIN { for (i = 2; i < ARGC; ++i) is_source[ARGV[i]] = 1; split("gpu ui app", groups) }
        FILENAME == ARGV[1] { for (i = 1; i <= NF; ++i) is_visible[$1, $i] = 1; next }
        FNR == 1 { layer = get_layer(FILENAME); if (!((layer, layer) in is_visible)) report(layer " is not a layer") }
        /^ *# *include *["<]/ {
            split($0, parts, /["<>]/)
            if (parts[2] ~ /(^|\/)\.\.?\/|^\//) report(parts[2] " must be named from its layer on")
            for (i in groups) {
                header = groups[i] "/" parts[2]
                if (!(header in is_source)) continue
                if (!((layer, get_layer(header)) in is_visible)) report(layer " may not include " header)
                print FILENAME, header
            }
        }
        END { exit status }' "$1"
}

includes=$(list_includes "$1")
tsort <<<"$includes" >/dev/null
sed -E 's#/[^/ ]+( |$)#\1#g' <<<"$includes" | tsort >/dev/null
