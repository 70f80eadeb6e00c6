/* What the user asks for. It holds no pointers, so assignment copies it.
 * fields.c describes every member. A member with no default is BLANK, NAN or "" until given. */
#ifndef PLANNER_PLAN_SCENARIO_H
#define PLANNER_PLAN_SCENARIO_H

#include "planner/perf/serving_job.h"
#include "planner/perf/training_job.h"
#include "planner/plan/workload_kind.h"

enum {
    MAX_WORKLOADS = 32,
    MAX_FIELDS = 160,
    MAX_ENTRIES = 16,
    MAX_CASES = 8,
    CASE_BYTES = 8192,
    MAX_CHIP_RATES = 16,
    HOURS_PER_WEEK = 168,
    MAX_HORIZON_MONTHS = 120,
    NAME_BYTES = 128,
    PATH_BYTES = 1024,
    MAX_NAMES = 32,
    SHORT_NAME_BYTES = 64
};

enum traffic_shape {
    TRAFFIC_BLANK = BLANK,
    TRAFFIC_FLAT,
    TRAFFIC_CHAT,
    TRAFFIC_CODE,
    TRAFFIC_OFFICE
};
extern const char *const traffic_shape_names[];

enum financing { FINANCING_BLANK = BLANK, FINANCING_CASH, FINANCING_LOAN, FINANCING_LEASE };
extern const char *const financing_names[];

enum renewals { RENEWALS_BLANK = BLANK, RENEWALS_MARKET, RENEWALS_QUOTED };
extern const char *const renewals_names[];

/* A place in site_names, which sites.c has. */
enum site { SITE_BLANK = BLANK, SITE_FIRST };
extern const char *const site_names[];

/* What an option may ask the user to accept. A set of them has bit 1 << need for each. */
enum need {
    NEED_SPOT,
    NEED_OTHER_STACK,
    NEED_UNMEASURED,
    NEED_MARKETPLACE,
    NEED_SHORT_OWNERSHIP,
    NEED_API,
    NEED_UNRESERVED,
    NEED_MORE_PROVIDERS,
    NEED_ESTIMATE,
    NEED_EXPIRED,
    NEED_IMPLAUSIBLE,
    NEED_REGION,
    NEED_COUNT
};
extern const char *const need_names[];
extern const char *const need_meanings[NEED_COUNT];

/* For each row of the field table: the line that gave it, GIVEN_BY_EDIT, or 0 for a default. */
struct given {
    long line[MAX_FIELDS];
    bool is_ambiguous[MAX_FIELDS]; /* a file gave a share that may be a percentage */
};
enum { GIVEN_BY_EDIT = -1 };

struct field;

struct name_list {
    int count;
    char names[MAX_NAMES][SHORT_NAME_BYTES];
};

struct figures {
    int count;
    double values[HOURS_PER_WEEK];
};

struct chip_rates {
    int count;
    struct chip_rate {
        char chip[SHORT_NAME_BYTES];
        double per_s;
    } items[MAX_CHIP_RATES];
};

struct workload {
    char name[NAME_BYTES];
    enum workload_kind kind;
    char model[PATH_BYTES];
    char chip[NAME_BYTES];
    int start_month;
    int months;
    double storage_gb;
    double egress_gb_per_month;
    char cost_centre[SHORT_NAME_BYTES];
    struct name_list regions;

    double tokens;
    double deadline_days;
    int seq_len;
    enum method method;
    enum format precision;
    int global_batch;
    enum framework framework;
    enum offload offload;
    enum answer flash_attention;
    int runs;
    int every_months;
    double every_days;
    double allowance_share;
    int steps;
    int rollouts_per_step;
    double longest_output_tokens;

    enum format weights;
    double peak_requests_per_s; /* or of whatever a measured workload counts */
    double input_tokens;
    double output_tokens;
    double ttft_ms;
    double tpot_ms;
    enum format kv_cache;
    enum engine engine;
    enum speculation speculative;
    double acceptance;
    double prefix_hit_share;
    double memory_share;
    double ttft_percentile;
    enum answer disaggregate;
    enum answer mig;
    enum traffic_shape traffic;
    struct figures hourly_traffic;
    char trace_map[2 * NAME_BYTES];
    char trace[PATH_BYTES]; /* a log of requests, or for capacity of the chips in use */
    double burstiness;
    double growth_per_month;
    double headroom_share;
    int min_replicas;
    int spare_replicas;
    struct figures monthly_peaks;
    double peak_cap_requests_per_s;

    double requests;
    double window_hours;
    double latency_ms;
    char unit[SHORT_NAME_BYTES];
    struct chip_rates units_per_s_per_gpu;

    int gpus;
    enum answer cluster;
    enum answer equivalents;

    char provider[NAME_BYTES];
    double usd;
    double usd_per_gpu_hour;

    long line; /* where it starts in its file */
    struct given given;
};

struct filters {
    struct name_list providers;
    struct name_list chips;
    struct name_list regions;
    unsigned purchase; /* a bit for each purchase kind; none means any */
};

struct entries {
    int count;
    struct workload items[MAX_ENTRIES];
};

struct limits {
    double budget_usd;
    double monthly_cash_usd;
    double capex_usd;
    double power_kw;
    int longest_term_months;
    int max_providers;
    int first_order_month;
    enum answer spot;
};

struct assumptions {
    double discount_rate;
    double price_trend;
    enum renewals renewals;
    double provider_saving_share;
    double deadline_confidence;
    int cases_known_month;
    double whole_run_share;
    double memory_margin_share;
    double serving_load_share;
    double network_oversubscription;
    int unreserved_gpus;
    int checkpoints_kept;
    double checkpoint_gb_per_s;
    double restart_minutes;
    double spot_up_share;
    double spot_losses_per_hour;
    double storage_usd_per_gb_month;
    double egress_usd_per_gb;
    double draw_share;
    double idle_draw_share;
    double pue;
    double usd_per_kwh;
    double colo_usd_per_kw_month;
    double support_share_per_year;
    double staff_usd_per_year;
    double resale_share;
    int life_months;
    double failures_per_1000_node_days;
    enum site site;
    double carbon_g_per_kwh;
    double spares_share;
    enum financing financing;
    double loan_rate;
    int loan_months;
    double down_payment_share;
    int trials;
    int seed;
    double whole_run_spread;
    double shared_error_share;
    double demand_spread;
    double price_spread;
    double spot_price_spread;
    double resale_spread;
};

struct finance {
    int fiscal_year_start;
    double tax_share;
    double contingency_share;
    char currency[SHORT_NAME_BYTES];
    struct name_list accounts;
};

/* Another way that things may turn out: the plan with some fields changed. */
struct plan_case {
    char name[SHORT_NAME_BYTES];
    double weight;
    char settings[CASE_BYTES]; /* each FIELD=VALUE as --set takes it, and a newline */
    long line;
};

#define SCHEMA_KEY "$schema"
#define CASES_KEY "cases"
#define WRITTEN_CASE "plan" /* the name of the plan as it is written */

struct scenario {
    char name[NAME_BYTES];
    struct month start;
    int horizon_months;
    int workload_count;
    struct workload workloads[MAX_WORKLOADS];
    struct entries holdings;
    struct entries promises;
    int case_count;
    struct plan_case cases[MAX_CASES];
    struct filters only;
    struct limits limits;
    unsigned accept;
    struct assumptions assumptions;
    struct finance finance;

    char schema[PATH_BYTES]; /* under SCHEMA_KEY, for editors; only kept and written back */
    char file[PATH_BYTES];   /* where it was read from, or the example's name */
    uint64_t kept_files;     /* 0, or the key to the store's copies of its configs and traces */
    struct given given;
};

/* Every field at its default, and no workloads. */
void scenario_init(struct scenario *scenario);
/* The caller frees it. */
struct scenario *scenario_copy(const struct scenario *scenario);
/* Appends a workload at its defaults, under a name not yet taken. NULL if there is no room. */
struct workload *scenario_add_workload(struct scenario *scenario, enum workload_kind kind);
/* The same for a holding or a promise. */
struct workload *scenario_add_entry(struct scenario *scenario, enum workload_kind kind);
/* The list that holds entries of a kind, and its key in a file. */
const struct entries *scenario_entries(const struct scenario *scenario, enum workload_kind kind);
const char *scenario_list_name(enum workload_kind kind);
/* The weight that the cases leave for the plan as it is written. */
double scenario_written_weight(const struct scenario *scenario);
/* Checks what no single field can: required fields, and names that must differ. */
bool scenario_check(const struct scenario *scenario, struct error *err);
/* The fields that can be given in place of a required one. They end with NULL. */
const char *const *workload_stand_ins(const struct field *field, enum workload_kind kind);
/* The first field that a file gave ambiguously and that has not been set since, with its workload's
 * number; or NULL. */
const struct field *scenario_find_ambiguous(const struct scenario *scenario, int *workload);
/* An error if there is one. */
bool scenario_check_unambiguous(const struct scenario *scenario, struct error *err);
/* Puts the file, line and path of a field on an error. `workload` is NULL for other fields.
 * Always false. */
bool scenario_blame(const struct scenario *scenario, const struct workload *workload,
                    const char *field_name, struct error *err);

#endif
