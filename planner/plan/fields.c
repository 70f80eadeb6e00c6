#include "planner/plan/fields.h"

#include "planner/catalog/offer.h"

const char *const section_names[] = {"",        "workloads", "only", "limits", "assumptions",
                                     "finance", NULL};

#define FIELD(where, record, path, member, kind, title)                                            \
    .name = #member, .section = (where), .offset = offsetof(struct record, path), .type = (kind),  \
    .label = (title)
#define PLAN(member, kind, title) FIELD(SECTION_PLAN, scenario, member, member, kind, title)
#define WORK(member, kind, title, who)                                                             \
    FIELD(SECTION_WORKLOAD, workload, member, member, kind, title), .kinds = (who)
/* A field that keeps its value in another's member. No kind has both. */
#define ALIAS(name, member, kind, title, who)                                                      \
    FIELD(SECTION_WORKLOAD, workload, member, name, kind, title), .kinds = (who)
#define ONLY(member, kind, title)                                                                  \
    FIELD(SECTION_ONLY, scenario, only.member, member, kind, title), .if_blank = "any"
#define LIMIT(member, kind, title)                                                                 \
    FIELD(SECTION_LIMITS, scenario, limits.member, member, kind, title)
#define ASSUME(member, kind, title, topic)                                                         \
    FIELD(SECTION_ASSUMPTIONS, scenario, assumptions.member, member, kind, title), .kinds = (topic)
#define FINANCE(member, kind, title)                                                               \
    FIELD(SECTION_FINANCE, scenario, finance.member, member, kind, title)
#define RANGE(from, to) .min = (from), .max = (to)
#define BIT(choice) (1U << (choice))

const struct field fields[] = {
    {PLAN(name, FIELD_TEXT, "Name"), .max = NAME_BYTES, .if_blank = "the file's name",
     .help = "The plan's title"},
    {PLAN(start, FIELD_MONTH, "Start"), .if_blank = "next month", .is_common = true,
     .help = "The plan's first month, as 2027-01"},
    {PLAN(horizon_months, FIELD_WHOLE, "Horizon"), .step = 1, .unit = "months",
     RANGE(1, MAX_HORIZON_MONTHS), .is_common = true,
     .if_blank =
         "to the last deadline for training alone, else 12 or the last month that a workload names",
     .help = "How long the plan runs"},
    {PLAN(accept, FIELD_FLAGS, "Accept"), .choices = need_names, .if_blank = "none",
     .is_common = true,
     .help = "Needs that you accept, so that options with them rank among the rest"},

    {WORK(name, FIELD_TEXT, "Name", FOR_EVERY), .max = NAME_BYTES, .if_blank = "its kind",
     .help = "Its name in reports and in --set"},
    {WORK(kind, FIELD_CHOICE, "Kind", FOR_ALL), .choices = workload_kind_names,
     .help = "What sort of work it is"},
    {WORK(model, FIELD_TEXT, "Model", FOR_MODELS), .max = PATH_BYTES, .required_for = FOR_MODELS,
     .is_common = true,
     .help = "A built-in name, the path of a config.json, or a size such as '30B dense'"},
    {WORK(chip, FIELD_TEXT, "Chip", (FOR_ALL & ~FOR_MEASURED) | FOR_HOLDING), .max = NAME_BYTES,
     .required_for = FOR_CAPACITY | FOR_HOLDING, .if_blank = "any",
     .help = "Its chip, as `gpuplan chips` lists them"},
    {WORK(gpus, FIELD_WHOLE, "GPUs", FOR_CAPACITY | FOR_HOLDING), .step = 8, RANGE(1, MAX_CHIPS),
     .required_for = FOR_CAPACITY | FOR_HOLDING, .is_common = true,
     .help = "How many chips: every hour, or with a shape or a usage history, at the peak"},
    {ALIAS(usage, trace, FIELD_TEXT, "Usage", FOR_CAPACITY), .max = PATH_BYTES, .if_blank = "none",
     .is_common = true,
     .help = "A table of time and gpus. The spread of its hours is every month's, and gpus scales "
             "its peak"},
    {WORK(usd_per_gpu_hour, FIELD_NUMBER, "Price", FOR_HOLDING), .unit = "$/GPU-h", RANGE(0, 1000),
     .if_blank = "not in the budget", .is_common = true,
     .help = "What you pay for each chip in every hour. It is in the total of every option alike"},
    {WORK(cluster, FIELD_ANSWER, "Cluster", FOR_CAPACITY), .is_worked_out = true,
     .if_blank = "true above 8 chips that are held every hour",
     .help = "Whether one job must be able to use all the chips together"},
    {WORK(equivalents, FIELD_ANSWER, "Or better", FOR_CAPACITY), .initial = "false",
     .help = "Whether fewer of a stronger chip will do. It counts by the lesser of its gains in "
             "BF16 speed and memory bandwidth"},
    {WORK(provider, FIELD_TEXT, "Provider", FOR_HOLDING | FOR_PROMISE), .max = NAME_BYTES,
     .required_for = FOR_PROMISE, .if_blank = "unnamed", .is_common = true,
     .help = "The provider, or 'own'"},
    {WORK(usd, FIELD_NUMBER, "Promised", FOR_PROMISE), .unit = "$", RANGE(0, 1e12),
     .required_for = FOR_PROMISE, .is_common = true,
     .help = "Spend that is owed to the provider in these months, and that nothing else will use"},

    {WORK(tokens, FIELD_NUMBER, "Tokens", FOR_TRAINING), RANGE(1000, 1e16),
     .required_for = FOR_TRAINING, .is_common = true,
     .help = "Tokens to train on, over all epochs, as 20B or 1.5T"},
    {WORK(steps, FIELD_WHOLE, "Steps", FOR_RL), RANGE(1, 1e7), .required_for = FOR_RL,
     .is_common = true, .help = "Steps, each of which generates rollouts and then trains on them"},
    {WORK(rollouts_per_step, FIELD_WHOLE, "Rollouts", FOR_RL), .step = -2, .unit = "a step",
     .initial = "512", RANGE(1, 1e6), .is_common = true,
     .help = "Prompts in a step, times the samples of each"},
    {WORK(longest_output_tokens, FIELD_NUMBER, "Longest", FOR_RL), .step = -2, .unit = "tokens",
     RANGE(1, 1e7), .if_blank = "twice output_tokens",
     .help = "The longest rollout, for which a step has to wait"},
    {WORK(deadline_days, FIELD_NUMBER, "Deadline", FOR_RUNS), .unit = "days", .initial = "30",
     RANGE(0.01, 3650), .is_common = true,
     .help = "Days allowed, from the first of its start month"},
    {WORK(method, FIELD_CHOICE, "Method", FOR_TRAINING), .choices = method_names, .initial = "full",
     .is_common = true, .help = "Full is pretraining or a full fine-tune"},
    {WORK(precision, FIELD_CHOICE, "Precision", FOR_RUNS), .choices = format_names,
     .initial = "bf16", .excluded = BIT(FORMAT_INT8) | BIT(FORMAT_INT4), .is_common = true,
     .folded_for = FOR_RL,
     .help = "The format of the matrix multiplies; a chip without it uses the next wider"},
    {WORK(seq_len, FIELD_WHOLE, "Sequence", FOR_TRAINING), .step = -2, .unit = "tokens",
     .initial = "4096", RANGE(16, 16777216), .is_common = true,
     .help = "The length of a training sequence"},
    {WORK(global_batch, FIELD_WHOLE, "Batch", FOR_TRAINING), .step = -2, .unit = "seqs",
     RANGE(1, 1e6), .if_blank = "grows with the tokens",
     .help = "Sequences in a step. The search never changes it"},
    {WORK(framework, FIELD_CHOICE, "Framework", FOR_RUNS), .choices = framework_names,
     .excluded = BIT(FRAMEWORK_MAXTEXT), .if_blank = "megatron, or torchtune for qlora",
     .help = "It decides the speed and the layouts on offer. TPUs always use MaxText"},

    {WORK(offload, FIELD_CHOICE, "Offload", FOR_TRAINING), .choices = offload_names,
     .initial = "none",
     .help = "What the search may keep in the host's memory, whose size is not checked"},
    {WORK(flash_attention, FIELD_ANSWER, "Flash attn", FOR_TRAINING), .initial = "true",
     .help = "Whether attention keeps its scores out of memory"},
    {WORK(runs, FIELD_WHOLE, "Runs", FOR_RUNS), .step = 1, .initial = "1", RANGE(1, 4000),
     .help = "How many times it is run. With every_days, the default is to the horizon"},
    {WORK(every_months, FIELD_WHOLE, "Every", FOR_RUNS), .step = 1, .unit = "months",
     .initial = "1", RANGE(1, MAX_HORIZON_MONTHS),
     .help = "From the start of one run to the start of the next"},
    {WORK(every_days, FIELD_NUMBER, "Or every", FOR_RUNS | FOR_BATCH), .step = 1, .unit = "days",
     RANGE(0.04, 3650), .if_blank = "1 for a batch, and every_months for a run",
     .help = "From the start of one run or batch to the start of the next; 7 is weekly"},
    {WORK(allowance_share, FIELD_SHARE, "Allowance", FOR_RUNS), .initial = "0", RANGE(0, 100),
     .ambiguous_from = 5,
     .help = "Experiments and reruns, against one run. They use its machines, within its deadline"},

    {WORK(weights, FIELD_CHOICE, "Weights", FOR_ENGINES), .choices = format_names,
     .is_worked_out = true, .if_blank = "as the published checkpoint, else bf16",
     .excluded = BIT(FORMAT_FP32) | BIT(FORMAT_TF32),
     .help = "The format in which the weights are served"},
    {WORK(peak_requests_per_s, FIELD_NUMBER, "Peak", FOR_SERVING | FOR_EMBEDDING), .unit = "req/s",
     RANGE(0.0001, 1e7), .required_for = FOR_SERVING | FOR_EMBEDDING, .is_common = true,
     .help = "Requests a second at the busiest time of its first month. A trace can give it"},
    {WORK(units_per_s_per_gpu, FIELD_RATES, "Rates", FOR_MEASURED), .required_for = FOR_MEASURED,
     .is_common = true,
     .help =
         "What one chip does in a second, for each chip that you have timed, as h100=4,l40s=1.5"},
    {ALIAS(peak_units_per_s, peak_requests_per_s, FIELD_NUMBER, "Peak", FOR_MEASURED),
     .unit = "a second", RANGE(0.0001, 1e7), .required_for = FOR_MEASURED, .is_common = true,
     .help = "Units a second at the busiest time of its first month"},
    {WORK(unit, FIELD_TEXT, "Unit", FOR_MEASURED), .max = SHORT_NAME_BYTES, .if_blank = "units",
     .is_common = true, .help = "What is counted, such as images or seconds of audio"},
    {WORK(requests, FIELD_NUMBER, "Requests", FOR_BATCH), RANGE(1, 1e12), .required_for = FOR_BATCH,
     .is_common = true, .help = "Requests in each batch"},
    {WORK(window_hours, FIELD_NUMBER, "Window", FOR_BATCH), .unit = "hours", RANGE(0.1, 87600),
     .if_blank = "until the next", .is_common = true,
     .help = "Hours within which each batch must be done. They are taken to be the quietest"},
    {WORK(traffic, FIELD_CHOICE, "Traffic", FOR_TRAFFIC | FOR_CAPACITY),
     .choices = traffic_shape_names, .if_blank = "flat", .is_common = true,
     .help = "Its shape over the week. The peak is 1.67 times the mean for chat and 3.07 for code"},
    {WORK(growth_per_month, FIELD_SHARE, "Growth", FOR_TRAFFIC | FOR_BATCH), .step = 0.01,
     .unit = "a month", .initial = "0", RANGE(-0.9, 10), .ambiguous_from = 1,
     .help = "How much the traffic grows each month, compounded"},
    {WORK(peak_cap_requests_per_s, FIELD_NUMBER, "Levels off", FOR_TRAFFIC), .unit = "req/s",
     RANGE(0.0001, 1e9), .if_blank = "never", .help = "The peak at which growth stops"},
    {WORK(monthly_peaks, FIELD_FIGURES, "By month", FOR_TRAFFIC), .max = MAX_HORIZON_MONTHS,
     .if_blank = "as the peak and its growth say",
     .help =
         "A forecast of the peak in each of its months. After the last, growth_per_month applies"},
    {WORK(hourly_traffic, FIELD_FIGURES, "Hourly", FOR_TRAFFIC | FOR_CAPACITY),
     .if_blank = "as traffic says",
     .help = "Your own shape, on any scale: the hours of a day, or of a week from Monday, in UTC"},
    {WORK(trace, FIELD_TEXT, "Trace", FOR_TRAFFIC), .max = PATH_BYTES, .if_blank = "none",
     .help =
         "A request log. It gives the peak, lengths, burstiness and shape that you leave blank"},
    {WORK(trace_map, FIELD_TEXT, "Trace columns", FOR_TRAFFIC), .max = 2 * NAME_BYTES,
     .if_blank = "the usual names",
     .help = "The log's own names for its columns, as when=arrival_ms,in=input_tokens"},
    {WORK(burstiness, FIELD_NUMBER, "Burstiness", FOR_TRAFFIC), .step = 0.1, .initial = "1",
     RANGE(1, 1e6),
     .help = "The peak against the mean of the busiest hour. Machines carry the peak; tokens are "
             "billed on the mean"},
    {WORK(headroom_share, FIELD_SHARE, "Headroom", FOR_TRAFFIC), .initial = "0", RANGE(0, 10),
     .ambiguous_from = 3, .help = "Capacity to hold above the traffic, in every hour"},
    {WORK(min_replicas, FIELD_WHOLE, "Min replicas", FOR_TRAFFIC), .step = 1, .initial = "1",
     RANGE(0, 10000),
     .help = "Replicas to keep up however low the traffic. At 0, an hour with none is free"},
    {WORK(spare_replicas, FIELD_WHOLE, "Spares", FOR_TRAFFIC), .step = 1, .initial = "0",
     RANGE(0, 10000),
     .help = "Replicas to keep beyond those that the traffic needs, against a failure"},
    {WORK(input_tokens, FIELD_NUMBER, "Input", FOR_ENGINES | FOR_EMBEDDING | FOR_RL), .step = -2,
     .unit = "tokens", .initial = "1024", RANGE(1, 1e7), .is_common = true,
     .help = "The mean length of a prompt"},
    {WORK(output_tokens, FIELD_NUMBER, "Output", FOR_ENGINES | FOR_RL), .step = -2,
     .unit = "tokens", .initial = "256", RANGE(1, 1e6), .is_common = true,
     .help = "The mean length of a reply"},
    {WORK(latency_ms, FIELD_NUMBER, "Latency", FOR_EMBEDDING), .unit = "ms", .initial = "200",
     RANGE(1, 3.6e6), .is_common = true, .help = "The longest wait for an answer, queue included"},
    {WORK(ttft_ms, FIELD_NUMBER, "First token", FOR_SERVING), .unit = "ms", .initial = "2000",
     RANGE(1, 3.6e6),
     .help = "The longest wait for the first token, queue included, at ttft_percentile"},
    {WORK(tpot_ms, FIELD_NUMBER, "Per token", FOR_SERVING), .unit = "ms", .initial = "50",
     RANGE(0.1, 60000), .is_common = true, .help = "The longest mean time between output tokens"},
    {WORK(kv_cache, FIELD_CHOICE, "KV cache", FOR_ENGINES), .choices = format_names,
     .initial = "bf16", .excluded = ~(BIT(FORMAT_BF16) | BIT(FORMAT_FP16) | BIT(FORMAT_FP8)),
     .help = "The cache's format"},
    {WORK(engine, FIELD_CHOICE, "Engine", FOR_ENGINES), .choices = engine_names, .initial = "vllm",
     .excluded = BIT(ENGINE_NEURON) | BIT(ENGINE_JETSTREAM),
     .help = "The serving software. Off NVIDIA, trtllm becomes vllm"},
    {WORK(speculative, FIELD_CHOICE, "Speculation", FOR_ENGINES), .choices = speculation_names,
     .initial = "none",
     .help = "Speculative decoding, if the model has a head or a draft model for it"},

    {WORK(acceptance, FIELD_SHARE, "Acceptance", FOR_ENGINES), RANGE(0, 0.99),
     .if_blank = "as fitted to published runs",
     .help = "The chance that a drafted token is accepted"},
    {WORK(prefix_hit_share, FIELD_SHARE, "Prefix hits", FOR_ENGINES), .initial = "0", RANGE(0, 1),
     .help = "The share of prompt tokens that the prefix cache already holds"},
    {WORK(memory_share, FIELD_SHARE, "Memory share", FOR_ENGINES), .step = 0.01, .initial = "0.92",
     RANGE(0.1, 0.99),
     .help = "The share of a chip's memory that the engine takes; vLLM's default is 0.92"},
    {WORK(ttft_percentile, FIELD_NUMBER, "Percentile", FOR_SERVING), .step = 1, .initial = "95",
     RANGE(50, 99.9), .help = "The percentage of requests that must meet ttft_ms"},
    {WORK(disaggregate, FIELD_ANSWER, "Prefill pool", FOR_SERVING),
     .if_blank = "true for a mixture of experts, and on a rack such as an NVL72",
     .help = "Whether prompts may be read on chips of their own"},
    {WORK(mig, FIELD_ANSWER, "MIG slices", FOR_SERVING), .initial = "true",
     .help = "Whether a small model may run on slices of a chip"},

    {WORK(start_month, FIELD_WHOLE, "From month", FOR_EVERY), .step = 1, .initial = "1",
     RANGE(1, MAX_HORIZON_MONTHS), .help = "The month in which it starts, counted from 1"},
    {WORK(months, FIELD_WHOLE, "Lasts", FOR_EVERY & ~FOR_RUNS), .step = 1, .unit = "months",
     RANGE(1, MAX_HORIZON_MONTHS), .if_blank = "to the horizon", .help = "How long it runs"},
    {WORK(regions, FIELD_NAMES, "Regions", FOR_ALL | FOR_HOLDING), .if_blank = "any",
     .help = "Where it must run, or where the chips are, as in only.regions. Nothing is shared "
             "across them"},
    {WORK(storage_gb, FIELD_NUMBER, "Storage", FOR_ALL), .unit = "GB", RANGE(0, 1e9),
     .if_blank = "checkpoints and data for training, else none",
     .help = "Fast shared storage, held while it runs"},
    {WORK(egress_gb_per_month, FIELD_NUMBER, "Egress", FOR_ALL), .unit = "GB/mo", .initial = "0",
     RANGE(0, 1e9), .help = "Data sent to the internet in each month that it runs"},
    {WORK(cost_centre, FIELD_TEXT, "Cost centre", FOR_ALL), .max = SHORT_NAME_BYTES,
     .if_blank = "none",
     .help = "Who pays for it. Once any workload has one, shared costs are split by use"},

    {ONLY(providers, FIELD_NAMES, "Providers"),
     .help = "Buy only from these. The built-in systems to own are under 'own'"},
    {ONLY(chips, FIELD_NAMES, "Chips"),
     .help = "Only these chips. Naming one accepts its software stack"},
    {ONLY(regions, FIELD_NAMES, "Regions"),
     .help = "Region names, or us, eu, europe, uk, canada, north-america, asia, middle-east, "
             "south-america or global"},
    {ONLY(purchase, FIELD_FLAGS, "Buy as"), .choices = purchase_names,
     .help = "Only these kinds of purchase"},

    {LIMIT(budget_usd, FIELD_NUMBER, "Budget"), .unit = "$", RANGE(0, 1e14), .if_blank = "none",
     .help = "The most cash in all, before any resale"},
    {LIMIT(monthly_cash_usd, FIELD_NUMBER, "Monthly cash"), .unit = "$", RANGE(0, 1e14),
     .if_blank = "none", .help = "The most cash in any month"},
    {LIMIT(capex_usd, FIELD_NUMBER, "Capex"), .unit = "$", RANGE(0, 1e14), .if_blank = "none",
     .help = "The most to spend on hardware, its installation and spares"},
    {LIMIT(power_kw, FIELD_NUMBER, "Power"), .unit = "kW", RANGE(0, 1e9), .if_blank = "none",
     .help = "The most rated power of owned systems"},
    {LIMIT(longest_term_months, FIELD_WHOLE, "Longest term"), .step = 6, .unit = "months",
     RANGE(0, MAX_TERM_MONTHS), .if_blank = "none",
     .help = "The longest commitment. Owning counts as one for the whole horizon"},
    {LIMIT(max_providers, FIELD_WHOLE, "Providers"), .step = 1, .unit = "providers", RANGE(1, 100),
     .if_blank = "none",
     .help = "The most providers to buy from, beside those at which you hold chips"},
    {LIMIT(first_order_month, FIELD_WHOLE, "First order"), .step = 1,
     RANGE(1, MAX_HORIZON_MONTHS + 1), .if_blank = "now",
     .help = "The month before which nothing is signed or bought, counted from 1"},
    {LIMIT(spot, FIELD_ANSWER, "Spot"), .initial = "true",
     .help = "Whether spot may be used at all"},

    {ASSUME(discount_rate, FIELD_SHARE, "Discount rate", FOR_ALL), .step = 0.01, .initial = "0.08",
     RANGE(0, 1), .help = "The yearly rate for present values",
     .source = "assumed; SemiAnalysis (2026-06) uses 10.25%"},
    {ASSUME(price_trend, FIELD_SHARE, "Price trend", FOR_ALL), .step = 0.05, .initial = "0",
     RANGE(-0.9, 1), .help = "The yearly change, from today, in every price that is not yet signed",
     .source = "none: the evidence for a fall is weak, and in 2026 every chip's rent rose"},
    {ASSUME(renewals, FIELD_CHOICE, "Renewals", 0), .choices = renewals_names, .initial = "market",
     .help = "A quote's price once it is renewed or has lapsed: no less than the market's low "
             "estimate, or as quoted",
     .source = "assumed: a seller does not repeat a teaser"},
    {ASSUME(provider_saving_share, FIELD_SHARE, "Per provider", 0), .step = 0.01, .initial = "0.02",
     RANGE(0, 1),
     .help = "What each further provider must save. An option that saves less needs "
             "'more-providers'",
     .source = "assumed: the cost of one more contract, account and deployment"},
    {ASSUME(cases_known_month, FIELD_WHOLE, "Case known", 0), .step = 1, .initial = "7",
     RANGE(1, MAX_HORIZON_MONTHS + 1),
     .help = "The month by which you know which of the cases has come true. Earlier orders are the "
             "same in all",
     .source = "assumed: half a year of real demand"},
    {ASSUME(deadline_confidence, FIELD_SHARE, "On time", FOR_RUNS), .initial = "0.9",
     RANGE(0.5, 0.999),
     .help = "The chance with which a run must meet its deadline. At 0.5 it has no margin",
     .source = "assumed: one run in ten may end late"},
    {ASSUME(whole_run_share, FIELD_SHARE, "Whole run", FOR_RUNS), .initial = "0.6", RANGE(0.05, 1),
     .help = "A whole training run's speed against a tuned benchmark's: failures, evaluation, "
             "checkpoints and less tuning",
     .source = "the median of 20 published whole runs, most of them from 0.40 to 0.74"},
    {ASSUME(memory_margin_share, FIELD_SHARE, "Memory margin", FOR_RUNS), .initial = "0.1",
     RANGE(0, 0.9), .help = "The share of a chip's memory that a training layout leaves free",
     .source = "assumed, from the memory model's median error"},
    {ASSUME(serving_load_share, FIELD_SHARE, "Serving load", FOR_ENGINES | FOR_EMBEDDING),
     .initial = "0.85", RANGE(0.05, 1),
     .help =
         "A replica's load at the peak, against the most that a benchmark says meets the targets",
     .source = "assumed: real traffic is burstier than a benchmark's"},
    {ASSUME(network_oversubscription, FIELD_NUMBER, "Oversubscribed", 0), .initial = "1",
     RANGE(1, 64), .help = "How many times slower the cluster network is under load than its cards",
     .source = "assumed: a non-blocking network"},
    {ASSUME(unreserved_gpus, FIELD_WHOLE, "No contract", 0), .unit = "GPUs",
     .if_blank = "64 at a neocloud or a marketplace, and 512 elsewhere", RANGE(1, MAX_CHIPS),
     .help = "The most chips of one kind to count on from one provider without a contract. More "
             "needs 'unreserved'",
     .source = "assumed, from published quotas and stock checks, and the size of AWS's largest "
               "capacity block"},
    {ASSUME(checkpoints_kept, FIELD_WHOLE, "Checkpoints", FOR_RUNS), .step = 1, .initial = "3",
     RANGE(0, 10000), .help = "Checkpoints kept in storage during a run", .source = "assumed"},
    {ASSUME(checkpoint_gb_per_s, FIELD_NUMBER, "Write rate", FOR_SPOT), .unit = "GB/s",
     .initial = "1.2", RANGE(0.001, 1000), .help = "How fast each instance writes a checkpoint",
     .source = "BLOOM wrote 2.3 TB in 40 s from 48 nodes (stas00/ml-engineering)"},
    {ASSUME(restart_minutes, FIELD_NUMBER, "Restart", FOR_SPOT), .unit = "min", .initial = "10",
     RANGE(0, 240), .help = "Paid time from getting spot machines back to useful work",
     .source = "assumed; MegaScale reports under 10 minutes to detect a failure"},
    {ASSUME(spot_up_share, FIELD_SHARE, "Spot there", FOR_SPOT), .initial = "0.77",
     RANGE(0.05, 0.99),
     .help = "The share of the time that one spot machine can be had. Clusters follow from it",
     .source = "Google H100 probes in 13 zones, 2025-10 (andylizf/skynomad-artifact)"},
    {ASSUME(spot_losses_per_hour, FIELD_NUMBER, "Spot losses", FOR_SPOT), .unit = "an hour",
     .initial = "0.24", RANGE(0.0001, 2),
     .help = "How often one spot machine is taken back. If you give it, imported bands are ignored",
     .source = "the same probes"},
    {ASSUME(storage_usd_per_gb_month, FIELD_NUMBER, "Storage", 0), .unit = "$/GB-mo",
     RANGE(0, 1000), .if_blank = "the provider's rate, else 0.145",
     .help = "The price of fast shared storage",
     .source = "0.145 is AWS's and Google's entry Lustre tier"},
    {ASSUME(egress_usd_per_gb, FIELD_NUMBER, "Egress", 0), .unit = "$/GB", RANGE(0, 1000),
     .if_blank = "the provider's tiers, else 0.09",
     .help = "The price of data sent to the internet",
     .source = "0.09 is AWS's first tier (2024-09)"},
    {ASSUME(draw_share, FIELD_SHARE, "Power draw", FOR_OWNED), .initial = "0.8", RANGE(0, 1),
     .help = "Owned: mean draw at work, against rated power", .source = "SemiAnalysis, 2026-06"},
    {ASSUME(idle_draw_share, FIELD_SHARE, "Idle draw", FOR_OWNED), .initial = "0.2", RANGE(0, 1),
     .help = "Owned: draw when idle, against rated power", .source = "assumed"},
    {ASSUME(pue, FIELD_NUMBER, "PUE", FOR_OWNED), .step = 0.05, .initial = "1.35", RANGE(1, 5),
     .help = "Owned: the site's power against the machines'",
     .source = "SemiAnalysis's cost model; the industry mean is 1.54 (Uptime Institute, 2025)"},
    {ASSUME(usd_per_kwh, FIELD_NUMBER, "Electricity", FOR_OWNED), .unit = "$/kWh",
     .initial = "0.087", RANGE(0, 10), .help = "Owned: the price of electricity",
     .source = "SemiAnalysis's figure for the US"},
    {ASSUME(colo_usd_per_kw_month, FIELD_NUMBER, "Colocation", FOR_OWNED), .unit = "$/kW-mo",
     .initial = "196", RANGE(0, 1e4), .help = "Owned: space and cooling, without electricity",
     .source = "CBRE, second half of 2025, for 250 to 500 kW"},
    {ASSUME(support_share_per_year, FIELD_SHARE, "Support", FOR_OWNED), .step = 0.01,
     .initial = "0.03", RANGE(0, 1), .help = "Owned: support and spares a year, against the price",
     .source = "assumed"},
    {ASSUME(staff_usd_per_year, FIELD_NUMBER, "Staff", FOR_OWNED), .unit = "$/year",
     .initial = "150000", RANGE(0, 1e9),
     .help = "Owned: people to run it, once however many systems",
     .source = "assumed: one person; a small owner needs 0.5 to 1.5 (sesamedisk.com)"},
    {ASSUME(resale_share, FIELD_SHARE, "Resale", FOR_OWNED), RANGE(0, 1),
     .if_blank = "75% to a year old, 56% at two, 42% at three, 13% at five, none at seven",
     .help = "Owned: the share of the price that comes back in the last month",
     .source = "ClusterBid's H100 figures, the gloomiest published; the ends are assumed"},
    {ASSUME(life_months, FIELD_WHOLE, "Book life", FOR_OWNED), .step = 6, .unit = "months",
     .initial = "60", RANGE(1, 240), .help = "Owned: the time over which it is depreciated",
     .source = "the short end of large clouds' 5 to 6 years (company filings)"},
    {ASSUME(spares_share, FIELD_SHARE, "Cold spares", FOR_OWNED), .step = 0.01, .initial = "0",
     RANGE(0, 1), .help = "Owned: spare parts bought with the systems, against the price",
     .source =
         "none beyond support_share_per_year; large sites keep up to 5% (SemiAnalysis, 2026-06)"},
    {ASSUME(site, FIELD_CHOICE, "Site", FOR_OWNED), .choices = site_names, .if_blank = "none",
     .help = "Owned: a US state, whose figures fill usd_per_kwh and carbon_g_per_kwh, and for "
             "Virginia colo_usd_per_kw_month",
     .source =
         "EIA industrial prices (2023), Google's grid carbon (2024), the middle of CBRE's range"},
    {ASSUME(carbon_g_per_kwh, FIELD_NUMBER, "Grid carbon", FOR_OWNED), .unit = "g/kWh",
     .initial = "323", RANGE(0, 2000),
     .help = "CO2e of the electricity, for owned systems and for regions with no figure on file",
     .source = "Virginia's (GoogleCloudPlatform/region-carbon-info, 2024)"},
    {ASSUME(financing, FIELD_CHOICE, "Paid by", FOR_OWNED), .choices = financing_names,
     .initial = "cash",
     .help = "Owned: how it is paid for. A lease runs to the horizon, and the lessor takes the "
             "hardware back",
     .source = "assumed"},
    {ASSUME(loan_rate, FIELD_SHARE, "Loan rate", FOR_FINANCED), .step = 0.01, .initial = "0.07",
     RANGE(0, 1), .help = "The yearly rate of a loan or lease, charged in twelfths",
     .source = "a large GPU cloud's debt (SemiAnalysis, 2026-06); a small buyer may pay more"},
    {ASSUME(loan_months, FIELD_WHOLE, "Loan term", FOR_FINANCED), .step = 6, .unit = "months",
     .initial = "36", RANGE(1, 240),
     .help = "A loan's length. What is left at the horizon is repaid then", .source = "assumed"},
    {ASSUME(down_payment_share, FIELD_SHARE, "Down payment", FOR_FINANCED), .initial = "0.25",
     RANGE(0, 1), .help = "The part that a loan does not cover",
     .source = "SemiAnalysis, 2026-06: 75% debt"},
    {ASSUME(failures_per_1000_node_days, FIELD_NUMBER, "Failures", FOR_RUNS), .initial = "6.5",
     RANGE(0, 1000), .help = "Hardware failures in a thousand days of an 8-chip node",
     .source = "the worse of Meta's two A100 clusters; the other had 2.34"},
    {ASSUME(trials, FIELD_WHOLE, "Trials", 0), .initial = "400", RANGE(0, 20000),
     .help = "Trials of uncertainty; 0 for none",
     .source = "assumed: it gives shares to about 2 points"},
    {ASSUME(seed, FIELD_WHOLE, "Seed", 0), .step = 1, .initial = "1", RANGE(0, 1e9),
     .help = "The same seed gives the same trials", .source = "arbitrary"},
    {ASSUME(whole_run_spread, FIELD_NUMBER, "Run range", 0), .step = 0.1, .initial = "1.36",
     RANGE(1, 10),
     .help =
         "Trials: unless you give whole_run_share, it is within this factor, four times in five",
     .source = "most published whole runs reach 0.40 to 0.74 of a benchmark's speed"},
    {ASSUME(shared_error_share, FIELD_SHARE, "Shared error", 0), .initial = "0.5", RANGE(0, 1),
     .help = "Trials: the part of a speed estimate's variance that is the same on every chip",
     .source = "assumed"},
    {ASSUME(demand_spread, FIELD_NUMBER, "Demand range", 0), .step = 0.1, .initial = "1.5",
     RANGE(1, 10),
     .help = "Trials: traffic is within this factor of the plan's, four times in five",
     .source = "assumed"},
    {ASSUME(price_spread, FIELD_NUMBER, "Price range", 0), .step = 0.05, .initial = "1.45",
     RANGE(1, 3),
     .help = "Trials: prices not yet signed move by up to this factor a year, four times in five",
     .source = "SemiAnalysis's one-year H100 contracts, 2023 to 2026, give 1.48"},
    {ASSUME(spot_price_spread, FIELD_NUMBER, "Spot range", 0), .step = 0.1, .initial = "1.4",
     RANGE(1, 10), .help = "Trials: spot is within this factor of its snapshot, four times in five",
     .source = "assumed"},
    {ASSUME(resale_spread, FIELD_NUMBER, "Resale range", 0), .step = 0.1, .initial = "1.5",
     RANGE(1, 10),
     .help = "Trials: resale is within this factor of the forecast, four times in five",
     .source = "assumed; three-year-old H100 servers are put at 42% to 75% of new"},

    {FINANCE(fiscal_year_start, FIELD_WHOLE, "Year starts"), .step = 1, .initial = "1",
     RANGE(1, 12),
     .help = "The fiscal year's first month, 1 for January. A year is named for when it ends"},
    {FINANCE(tax_share, FIELD_SHARE, "Tax"), .step = 0.01, .initial = "0", RANGE(0, 1),
     .help = "Tax that you cannot reclaim, on what vendors charge. The ranking leaves it out"},
    {FINANCE(contingency_share, FIELD_SHARE, "Contingency"), .step = 0.01, .initial = "0",
     RANGE(0, 1), .help = "A reserve on every cost before tax. The ranking leaves it out"},
    {FINANCE(currency, FIELD_TEXT, "Currency"), .max = SHORT_NAME_BYTES, .if_blank = "USD",
     .help = "The budget's currency, with the US dollars for one unit, as EUR=1.10"},
    {FINANCE(accounts, FIELD_NAMES, "Accounts"), .if_blank = "none",
     .help = "Account codes, as compute=6100, opex=6000, prepayment=1400, payable=2000"},
};
const size_t field_count = COUNT_OF(fields);
_Static_assert(COUNT_OF(fields) <= MAX_FIELDS, "struct given needs room for every field");

const struct field *field_find(enum section section, const char *name)
{
    for (size_t i = 0; i < field_count; i++) {
        bool in_section = section == SECTION_ANY ? fields[i].section != SECTION_WORKLOAD
                                                 : fields[i].section == section;
        if (in_section && text_equal(fields[i].name, name))
            return &fields[i];
    }
    return NULL;
}

bool field_is_common(const struct field *field, const struct workload *workload)
{
    return field->is_common && !(workload && field->folded_for & BIT(workload->kind));
}

bool field_applies(const struct field *field, const struct workload *workload)
{
    if (field->section != SECTION_WORKLOAD)
        return !workload;
    return workload && (field->kinds & BIT(workload->kind));
}

bool field_explain_unknown(enum section section, const struct workload *workload, const char *name,
                           struct error *err)
{
    struct suggestion near = {.typed = name};
    const struct field *elsewhere = NULL;
    for (size_t i = 0; i < field_count; i++) {
        if (section == SECTION_ANY ||
            (fields[i].section == section && field_applies(&fields[i], workload)))
            suggestion_offer(&near, fields[i].name);
        if (text_equal(fields[i].name, name))
            elsewhere = &fields[i];
    }
    for (int s = SECTION_WORKLOAD; section == SECTION_PLAN && section_names[s]; s++)
        suggestion_offer(&near, section_names[s]);
    for (enum workload_kind kind = WORKLOAD_HOLDING;
         section == SECTION_PLAN && kind <= WORKLOAD_PROMISE; kind++)
        suggestion_offer(&near, scenario_list_name(kind));
    if (section == SECTION_PLAN)
        suggestion_offer(&near, CASES_KEY);
    if (!elsewhere)
        return error_set(err, "unknown field%s",
                         near.nearest ? suggestion_hint(&near).text
                                      : "; `gpuplan help fields` lists them");
    if (workload && elsewhere->section == SECTION_WORKLOAD)
        return error_set(err, "a %s has no such field%s", workload_kind_noun(workload->kind).text,
                         suggestion_hint(&near).text);
    return error_set(err, "this field belongs %s%s",
                     elsewhere->section ? "under " : "at the top level",
                     section_names[elsewhere->section]);
}

struct label field_path(const struct field *field, const struct scenario *scenario,
                        const struct workload *workload)
{
    if (field->section == SECTION_WORKLOAD)
        return label_printf("%s[%td].%s", scenario_list_name(workload->kind),
                            workload - (!kind_is_work(workload->kind)
                                            ? scenario_entries(scenario, workload->kind)->items
                                            : scenario->workloads),
                            field->name);
    return label_printf("%s%s%s", section_names[field->section], field->section ? "." : "",
                        field->name);
}

long field_given(const struct field *field, const struct scenario *scenario,
                 const struct workload *workload)
{
    return (field->section == SECTION_WORKLOAD ? &workload->given : &scenario->given)
        ->line[field - fields];
}
