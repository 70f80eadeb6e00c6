#!/bin/sh
# Usage: includes.sh FILE...
# Checks that each #include points the way that docs/architecture.md says. Paths start at the top
# of the project.
set -eu

awk '
BEGIN {
    # The headers that describe data, with their tables of names and columns.
    types = " planner/perf/benchmark.h planner/catalog/catalog.h planner/catalog/chip.h planner/plan/fields.h" \
            " planner/catalog/hardware.h planner/catalog/model.h planner/catalog/offer.h planner/procure/option.h planner/catalog/measured_run.h" \
            " planner/plan/scenario.h "

    # What each folder may use besides itself and base/.
    may["base"] = ""
    may["planner"] = ""
    may["pricing"] = types
    may["scenarios"] = types
    may["db"] = types
    may["report"] = "planner/"
    may["app"] = "planner/ pricing/ scenarios/ db/ report/"
    may["tui"] = "app/ report/" types
    may["cli"] = "app/ report/ tui/" types

    # Single headers beyond that. The readers check and complete what they read by the rules of
    # the planner, and the front ends hold scenarios and examples as text.
    also["pricing"] = "planner/catalog/contract.h planner/catalog/discounts.h planner/catalog/price_check.h planner/rank/risks.h"
    also["scenarios"] = "planner/catalog/model.h"
    also["tui"] = also["cli"] = "scenarios/scenario_file.h"

    home["sqlite3.h"] = "db"
    home["curses.h"] = home["ncurses.h"] = home["term.h"] = "tui"
    home["curl/curl.h"] = "pricing"

    impure = "^(time|unistd|fcntl|signal|dirent|sys/.*|base/(file|input|archive))[.]h$"
}

function refuse(cause) {
    printf "%s:%d: %s\n", FILENAME, FNR, cause > "/dev/stderr"
    failed = 1
}

function allows(folder, name) {
    return index(" base/ " folder "/ " may[folder] " " also[folder] " ", " " name " ")
}

/^[ \t]*#[ \t]*include/ {
    split(FILENAME, parts, "/")
    folder = parts[1]
    split($0, parts, /["<>]/)
    header = parts[2]
    split(header, parts, "/")
    is_ours = $0 ~ /include[ \t]*"/ || parts[1] in may
    if (!(folder in may))
        refuse(folder "/ has no row in tools/includes.sh")
    else if (header ~ /[.][.]/ || (is_ours && !allows(folder, parts[1] "/") && !allows(folder, header)))
        refuse(folder "/ may not include " header)
    else if (header in home && home[header] != folder)
        refuse("only " home[header] "/ may include " header)
    else if (folder == "planner" && header ~ impure)
        refuse("planner/ does no I/O, so it may not include " header)
}

FILENAME ~ /^(tui|cli)\// && /[^a-z_](store_(open|close|read|load|begin|end|add|remove)|history_)[a-z_]*[(]/ {
    refuse("a front end reaches the store only through app/")
}

END { exit failed }
' "$@"
