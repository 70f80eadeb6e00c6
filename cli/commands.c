#include "cli/commands.h"

#define TAKES(flag) ((uint64_t)1 << FLAG_##flag)

const struct command commands[] = {
    {"", "[SCENARIO]", 0, 1, TAKES(TOP) | TAKES(ALL) | TAKES(WHY), true, run_planner,
     "Open the planner; with no terminal, as rank", "gpuplan team-year"},
    {"rank", "SCENARIO", 1, 1, TAKES(TOP) | TAKES(ALL) | TAKES(WHY), true, run_rank,
     "The options, best first", "gpuplan rank chat-70b --set peak_requests_per_s=200"},
    {"explain", "SCENARIO", 1, 1, TAKES(OPTION) | TAKES(ALL) | TAKES(TOP), true, run_explain,
     "How one option's size, speed and cost come about", "gpuplan explain finetune-70b --option 2"},
    {"export", "SCENARIO", 1, 1, TAKES(OPTION) | TAKES(ALL) | TAKES(TOP) | TAKES(OUTPUT), true,
     run_export, "One option's monthly ledger, for finance",
     "gpuplan export team-year -o budget.csv"},
    {"import", "FILE...", 1, SIZE_MAX, TAKES(PROVIDER) | TAKES(AS_OF), true, run_import,
     "Add quotes or list prices from CSV", "gpuplan import quotes.csv --as-of 2026-12-18"},
    {"prices", "", 0, 0,
     TAKES(PROVIDER) | TAKES(INSTANCE) | TAKES(CHIP) | TAKES(REGION) | TAKES(PURCHASE), true,
     run_prices, "The offers on file, cheapest GPU-hour first",
     "gpuplan prices --chip h100,h200 --purchase reserved"},
    {"chips", "", 0, 0, 0, true, run_chips, "The chips, and why some cannot be ranked",
     "gpuplan chips --format csv"},
    {"models", "", 0, 0, 0, true, run_models, "The built-in models", "gpuplan models"},
    {"examples", "[NAME]", 0, 1, 0, false, run_examples, "List the example scenarios, or print one",
     "gpuplan examples chat-70b > plan.json"},
    {"help", "[TOPIC]", 0, 1, 0, false, run_help, "Help on a command, on fields or on offers",
     "gpuplan help fields"},
    {0},
};
