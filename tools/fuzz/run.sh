#!/bin/sh
# Usage: run.sh FUZZER SECONDS [TARGET...]
# Runs each target in turn, by default all. Its corpus, log and findings stay beside the fuzzer.
set -eu

top=$(pwd)
work=$(cd "$(dirname "$1")" && pwd)
fuzzer=$work/$(basename "$1")
seconds=$2
shift 2
[ $# -gt 0 ] || set -- $(ls tools/fuzz/seeds)

# The files whose string literals are the words that a target knows.
sources_of() {
    case $1 in
    scenarios) echo planner/plan/fields.c planner/plan/scenario.c planner/catalog/model.c ;;
    configs) echo scenarios/hf/*.c ;;
    tables) echo planner/catalog/measured_run.c planner/catalog/model.c base/sheet/sheet.c base/sheet/record.c ;;
    quotes) echo pricing/quotes/*.c pricing/batch/*.c planner/catalog/offer.c base/text/unit.c ;;
    feeds) echo pricing/*.c pricing/feeds/*.c ;;
    workbooks) echo base/sheet/xlsx_parts.c base/sheet/xlsx_read.c ;;
    bills) echo finance/focus/*.c ;;
    packs) echo planner/catalog/offer.c planner/catalog/chip.c planner/catalog/catalog.c app/frozen_scenario.c ;;
    values) echo base/text/date.c base/text/number.c base/text/phrase.c base/text/unit.c ;;
    *) echo scenarios/request_log.c base/sheet/sheet.c ;;
    esac
}

dictionary_of() {
    cat $(sources_of "$1") | grep -v '^#include' |
        LC_ALL=C grep -oE '"([^"\\]|\\.)*"|\([a-z0-9_]+, ([a-z0-9_]+, )?[A-Z]' |
        sed -E 's/^\(([a-z0-9_]+, )?([a-z0-9_]+), [A-Z]$/\2/' | tr -d '"' | tr '|' '\n' |
        LC_ALL=C grep -E '^[] -$&-[^-~]{2,32}$' | sort -u | sed 's/.*/"&"/'
}

status=0
for target; do
    mkdir -p "$work/$target/corpus"
    dictionary_of "$target" > "$work/$target/dictionary"
    case $target in
    scenarios) examples=$top/scenarios/examples ;;
    quotes) examples=$top/tests/data/quotes ;;
    *) examples=corpus ;;
    esac
    if (cd "$work/$target" && FUZZ_TARGET=$target "$fuzzer" -max_total_time="$seconds" \
        -max_len=8192 -timeout=10 -malloc_limit_mb=512 -dict=dictionary -print_final_stats=1 \
        corpus "$top/tools/fuzz/seeds/$target" "$examples" < /dev/null > log 2>&1); then
        verdict='nothing found'
    else
        verdict="FAILED: see $work/$target/log"
        status=1
    fi
    runs=$(sed -n 's/^stat::number_of_executed_units: *//p' "$work/$target/log")
    echo "$target: ${runs:-0} runs, $verdict"
done
exit $status
