#include "cli/commands.h"
#include "cli/commands/handlers.h"

#define TAKES(flag) ((uint64_t)1 << FLAG_##flag)

#define FILTERS (TAKES(PROVIDER) | TAKES(INSTANCE) | TAKES(CHIP) | TAKES(REGION) | TAKES(PURCHASE))
#define READING                                                                                    \
    (TAKES(DRY_RUN) | TAKES(UNIT) | TAKES(RATE) | TAKES(CURRENCY) | TAKES(DECIMAL) | TAKES(DATES))

const struct command commands[] = {
    {"", "[SCENARIO]", 0, 1, TAKES(TOP) | TAKES(ALL) | TAKES(WHY) | TAKES(NO_MOUSE), true,
     run_planner, "Open the planner; with no terminal, as rank", "gpuplan team-year"},
    {"rank", "SCENARIO", 1, 1, TAKES(MAP) | TAKES(TOP) | TAKES(ALL) | TAKES(WHY), true, run_rank,
     "The options, best first", "gpuplan rank chat-70b --set peak_requests_per_s=200"},
    {"explain", "SCENARIO", 1, 1, TAKES(MAP) | TAKES(OPTION) | TAKES(ALL) | TAKES(TOP), true,
     run_explain, "How one option's size, speed and cost come about",
     "gpuplan explain finetune-70b --option 2"},
    {"export", "SCENARIO", 1, 1,
     TAKES(OPTION) | TAKES(ALL) | TAKES(TOP) | TAKES(OUTPUT) | TAKES(LAYOUT) | TAKES(BY) |
         TAKES(CSV) | TAKES(OPTIONS) | TAKES(REPLACE) | TAKES(MAP),
     true, run_export, "One option's ledger, budget, workbook or memo",
     "gpuplan export team-year -o ledger.csv\n  gpuplan export team-year --layout budget --by "
     "quarter -o budget.csv"},
    {"request", "SCENARIO", 1, 1, TAKES(OPTION) | TAKES(OUTPUT) | TAKES(REPLACE) | TAKES(MAP), true,
     run_request, "A request for quotes, to send to vendors",
     "gpuplan request team-year -o request.xlsx"},
    {"compare", "SCENARIO", 1, 1, TAKES(OPTIONS) | TAKES(ALL), true, run_compare,
     "Options side by side, with prices to win", "gpuplan compare chat-70b --options 1,3,7"},
    {"breakeven", "SCENARIO", 1, 1, TAKES(OPTION) | TAKES(AGAINST) | TAKES(ALL) | TAKES(TOP), true,
     run_breakeven, "Where two options cross, and the price to win",
     "gpuplan breakeven serve-deepseek --option 3"},
    {"cases", "SCENARIO", 1, 1, 0, true, run_cases, "Cost and regret if demand is lower or higher",
     "gpuplan cases team-year"},
    {"unit-costs", "SCENARIO", 1, 1, 0, true, run_unit_costs,
     "Each workload's cost, and a million tokens'", "gpuplan unit-costs team-year"},
    {"savings", "SCENARIO", 1, 1, TAKES(TARGET), true, run_savings,
     "What could be cut, and what that gives up", "gpuplan savings chat-70b --target 20%"},
    {"wait", "SCENARIO", 1, 1, 0, true, run_wait, "Signing now against in 3, 6 or 12 months",
     "gpuplan wait chat-70b"},
    {"nvl72", "SCENARIO", 1, 1, 0, true, run_nvl72,
     "Owning an NVL72 against the best that does not", "gpuplan nvl72 serve-deepseek"},
    {"sensitivity", "SCENARIO", 1, 1, 0, true, run_sensitivity,
     "Which inputs matter, and where the winner changes", "gpuplan sensitivity chat-70b"},
    {"sweep", "SCENARIO RANGE", 2, 2, 0, true, run_sweep, "The winner at each value of a field",
     "gpuplan sweep chat-70b peak_requests_per_s=1..1000\n  gpuplan sweep chat-70b "
     "traffic=flat,chat,code"},
    {"frontier", "SCENARIO [RUN]", 1, 2, 0, true, run_frontier,
     "A training run's cost against its days",
     "gpuplan frontier finetune-70b --set budget_usd=30k"},
    {"assumptions", "[SCENARIO]", 0, 1, 0, true, run_assumptions,
     "Every assumption, with its value and source", "gpuplan assumptions --set site=texas"},
    {"plans", "[ACTION]", 0, 3, TAKES(REPLACE) | TAKES(OUTPUT), true, run_plans,
     "List, save, refresh, arrange or pack plans",
     "gpuplan plans save chat-70b launch --set peak_requests_per_s=200\n  gpuplan plans show launch"
     "\n  gpuplan plans copy launch lean\n  gpuplan plans rename lean small\n  gpuplan plans "
     "delete small\n  gpuplan plans pack launch -o launch.gpuplan\n  gpuplan plans unpack "
     "launch.gpuplan theirs"},
    {"approve", "SCENARIO", 1, 1, TAKES(OPTION) | TAKES(ALL) | TAKES(NAME), true, run_approve,
     "Freeze an option, with its prices and ledger",
     "gpuplan approve team-year --option 2 --name fy27"},
    {"actuals", "PLAN BILL...", 2, SIZE_MAX,
     TAKES(BASIS) | TAKES(MATCH) | TAKES(COMPLETE) | TAKES(RATE) | TAKES(CURRENCY) | TAKES(MAP) |
         TAKES(PROVIDER) | TAKES(DECIMAL) | TAKES(DATES),
     true, run_actuals, "An approved plan against FOCUS bills",
     "gpuplan actuals launch bills/*.csv.gz --basis expense"},
    {"diff", "PLAN [PLAN]", 1, 2, TAKES(OPTION) | TAKES(AGAINST) | TAKES(ALL), true, run_diff,
     "A change of cost, as price, quantity and mix",
     "gpuplan diff chat-70b team-year\n  gpuplan diff chat-70b --set peak_requests_per_s=200"},
    {"import", "FILE...", 1, SIZE_MAX,
     READING | TAKES(PROVIDER) | TAKES(AS_OF) | TAKES(SKIP_BAD) | TAKES(MAP) | TAKES(SHEET) |
         TAKES(REGION) | TAKES(INSTANCE) | TAKES(INSTANCE_COUNT),
     true, run_import, "Add quotes, price lists, chips or instances",
     "gpuplan import quotes.xlsx --dry-run --rate EUR=1.10"},
    {"quotes", "[ACTION]", 0, SIZE_MAX, READING | FILTERS, true, run_quotes,
     "List quotes, or compare, add, change or remove",
     "gpuplan quotes compare 1 2\n  gpuplan quotes add provider=acme chip=h100 term=1yr "
     "price='2.10/GPU/hr'\n  gpuplan quotes change 2 prepay=25%\n  gpuplan quotes remove 2"},
    {"template", "KIND", 1, 1, TAKES(OUTPUT) | TAKES(REPLACE), false, run_template,
     "A sheet for quotes, chips, instances or systems", "gpuplan template quotes -o quotes.xlsx"},
    {"update", "[PROVIDER...]", 0, SIZE_MAX,
     TAKES(REGION) | TAKES(DRY_RUN) | TAKES(SKIP_BAD) | TAKES(MIRROR) | TAKES(TIMEOUT) |
         TAKES(RETRIES),
     true, run_update, "Download the public price lists",
     "gpuplan update aws azure --region us-east-1,eastus"},
    {"imports", "", 0, 0, 0, true, run_imports, "What has been imported or changed",
     "gpuplan imports"},
    {"undo", "[IMPORT]", 0, 1, 0, true, run_undo,
     "Take back an import; the latest if none is named", "gpuplan undo 3"},
    {"prices", "", 0, 0, FILTERS | TAKES(HISTORY), true, run_prices,
     "The offers on file, cheapest GPU-hour first",
     "gpuplan prices --chip h100,h200 --purchase reserved"},
    {"chips", "", 0, 0, 0, true, run_chips, "The chips, and why some cannot be ranked",
     "gpuplan chips --format csv"},
    {"models", "", 0, 0, 0, true, run_models, "The built-in models", "gpuplan models"},
    {"model", "NAME|CONFIG", 1, 6, 0, true, run_model, "A model's parameters and KV cache",
     "gpuplan model config.json --format json"},
    {"predict", "RUNS.csv", 1, 1, TAKES(MODELS), true, run_predict,
     "Speed, latency and memory of benchmark runs", "gpuplan predict runs.csv --format csv"},
    {"calibrate", "[RUNS.csv]", 0, 1, TAKES(MODELS) | TAKES(UNDO) | TAKES(CONFIRM), true,
     run_calibrate, "Adjust the estimates to your own measurements",
     "gpuplan calibrate measured.csv\n  gpuplan calibrate vllm-bench.json --set chip=h100 --set "
     "gpus=2"},
    {"backup", "[FILE]", 0, 1, 0, false, run_backup,
     "Copy the store; to restore, copy the backup back",
     "gpuplan backup\n  gpuplan backup before-renewal.db"},
    {"check", "", 0, 0, 0, false, run_check, "Look for damage in the store or a backup",
     "gpuplan check\n  gpuplan check --db before-renewal.db"},
    {"examples", "[NAME]", 0, 1, 0, false, run_examples, "List the example scenarios, or print one",
     "gpuplan examples chat-70b > plan.json"},
    {"help", "[TOPIC]", 0, 1, 0, false, run_help, "Help on a command, fields, offers or the schema",
     "gpuplan help fields\n  gpuplan help schema > scenario.schema.json"},
    {0},
};
