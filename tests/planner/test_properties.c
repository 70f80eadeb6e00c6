/* What must hold for any plan, on seeded random ones. */
#include "tests/support/support.h"

static const char *random_offer(uint64_t *seed, int number)
{
    enum purchase_kind kind = (enum purchase_kind)random_below(seed, PURCHASE_API);
    bool is_commitment = kind == PURCHASE_RESERVED || kind == PURCHASE_SAVINGS_PLAN;
    bool is_owned = kind == PURCHASE_OWNED;
    const char *chip = random_below(seed, 3) ? "h100" : "b200";
    const char *term = is_commitment ? keep("%u", 1 + random_below(seed, 36)) : "";
    double upfront = is_owned || is_commitment ? 300000 * random_share(seed) : 0;
    double hourly = is_owned ? 0 : 60 * random_share(seed);
    double prepay = is_commitment ? random_share(seed) : 0;
    double support = is_owned ? 0 : 0.1 * random_share(seed);
    double credits = random_below(seed, 2) * 400000 * random_share(seed);
    uint32_t min = 1 + random_below(seed, 6);
    uint32_t step = 1 + random_below(seed, 3);
    return keep("r,n,%s,8,%s,%s,%.2f,%.4f,%.4f,%.4f,%.2f,%u,%u,%u,q%d\n", chip,
                purchase_names[kind], term, upfront, hourly, prepay, support, credits, min, step,
                random_below(seed, 20), number);
}

static const char *random_workload(uint64_t *seed, uint32_t horizon)
{
    uint32_t start = 1 + random_below(seed, horizon);
    uint32_t size = 1 + random_below(seed, 70);
    uint32_t length = 1 + random_below(seed, 40);
    const char *const kinds[] = {
        keep("'kind': 'capacity', 'chip': '%s', 'gpus': %u, 'months': %u",
             size % 3 ? "h100" : "b200", size, length),
        keep(
            "'kind': 'serving', 'model': 'qwen3-32b', 'peak_requests_per_s': %u, 'storage_gb': 777",
            size),
        keep("'kind': 'training', 'model': 'qwen3-8b', 'tokens': '%uB', 'deadline_days': %u", size,
             3 * length),
    };
    return keep("{%s, 'start_month': %u, 'egress_gb_per_month': %u}", kinds[random_below(seed, 3)],
                start, size * 131);
}

static void check_option(const struct result *result, const struct option *option)
{
    struct sums sums = sum_ledger(result, option);
    double present_cents = 0;
    int64_t after_cents = 0;
    for (int m = 0; m < MAX_LEDGER_MONTHS; m++) {
        present_cents += (double)sums.cash_by_month[m] / pow(1.08, m / 12.0);
        after_cents += m >= result->plan.horizon_months ? sums.cash_by_month[m] : 0;
        ck_assert(sums.cash_by_month[m] >= 0 ||
                  (sums.cash_by_category[CATEGORY_RESALE] && m == result->plan.horizon_months - 1));
    }
    ck_assert(sums.cash == option->totals.total_cents && sums.expense == sums.cash &&
              after_cents == option->totals.after_horizon_cents);
    ck_assert_double_eq_tol(present_cents, (double)option->totals.present_value_cents, 1);
}

/* In each month of a workload its shares make a whole, and orders hold all that is used. */
static void check_coverage(const struct plan *plan, const struct option *option)
{
    double hours[MAX_WORKLOADS] = {0};
    for (const struct purchase *p = option->purchases;
         p < option->purchases + option->purchase_count; p++) {
        for (const struct use *use = p->uses; use < p->uses + p->use_count; use++) {
            hours[use->allotment->workload] += use->fills_in ? 0 : use->hours * use->share;
            ck_assert(!p->order_count ||
                      orders_held(plan, p->orders, p->order_count, use->month) * 8 >=
                          use->peak_chips - 1e-6);
        }
    }
    for (int w = 0; w < plan->jobs.count; w++) {
        if (plan_is_run(plan, w))
            ck_assert(hours[w] > 0 && hours[w] <= plan->jobs.items[w].hours + 1e-6);
        else
            assert_near(hours[w], plan->jobs.items[w].hours, 1e-9);
    }
}

START_TEST(cash_equals_expense_and_all_work_is_carried)
{
    uint64_t seed = 2027;
    const char *offers =
        "provider,instance,chip,chips_per_instance,purchase,term_months,upfront_usd,usd_per_hour,"
        "prepay_share,"
        "support_share,credits_usd,min_instances,step_instances,lead_time_weeks,name\n";
    for (int i = 0; i < 40; i++)
        offers = keep("%s%s", offers, random_offer(&seed, i));
    const struct app *app = open_app(offers);
    size_t checked = 0;
    for (int trial = 0; trial < 25; trial++) {
        uint32_t horizon = 1 + random_below(&seed, 40);
        const char *workloads = random_workload(&seed, horizon);
        for (uint32_t more = random_below(&seed, 4); more > 0; more--)
            workloads = keep("%s, %s", workloads, random_workload(&seed, horizon));
        const struct result *result = rank_with(
            app, keep("{'horizon_months': %u, 'only': {'providers': ['r']}, 'workloads': [%s]}",
                      horizon, workloads));
        for (size_t i = 0; i < result->ranking.options.count; i++, checked++) {
            check_option(result, &result->ranking.options.items[i]);
            check_coverage(&result->plan, &result->ranking.options.items[i]);
        }
    }
    ck_assert_uint_gt(checked, 400);
}
END_TEST

enum { MONTHS = 6, MAX_NEEDED = 4 };

/* One commitment, which has to hold all that each month needs. */
struct cover {
    int term_months;
    struct lot lot;
    int need[MONTHS];
};

/* Of one instance at $1 an hour, with money at 8% a year. */
static double term_usd(int first_month, int months)
{
    static const int days_in_2027[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    double usd = 0;
    for (int m = first_month; m < first_month + months; m++)
        usd += 24 * days_in_2027[m] / pow(1.08, m / 12.0);
    return usd;
}

/* Tries every order size in every month. */
static double brute_force_usd(const struct cover *p, int *starts, int month)
{
    if (month == MONTHS)
        return 0;
    double min = INFINITY;
    for (int size = 0; size <= MAX_NEEDED + 1; size++) {
        int held = starts[month] = size;
        for (int m = int_max(0, month - p->term_months + 1); m < month; m++)
            held += starts[m];
        if (held >= p->need[month] && (!size || (size >= p->lot.min && size % p->lot.step == 0)))
            min = double_min(min, size * term_usd(month, p->term_months) +
                                      brute_force_usd(p, starts, month + 1));
    }
    return min;
}

START_TEST(orders_cost_what_brute_force_finds)
{
    enum { VENDORS = 100 };
    struct cover covers[VENDORS];
    uint64_t seed = 5;
    const char *offers = "provider,chip,chips_per_instance,purchase,usd_per_hour,term_months,"
                         "min_instances,step_instances\n";
    for (int v = 0; v < VENDORS; v++) {
        struct cover *p = &covers[v];
        p->term_months = 1 + (int)random_below(&seed, 5);
        p->lot.step = 1 + (int)random_below(&seed, 2);
        p->lot.min = p->lot.step * (1 + (int)random_below(&seed, 4 / (uint32_t)p->lot.step));
        offers = keep("%sv%d,h100,1,reserved,1,%d,%d,%d\n", offers, v, p->term_months, p->lot.min,
                      p->lot.step);
    }
    const struct app *app = open_app(offers);
    for (int v = 0; v < VENDORS; v++) {
        const char *workloads = "";
        int starts[MONTHS];
        for (int m = 0; m < MONTHS; m++) {
            covers[v].need[m] = (int)random_below(&seed, MAX_NEEDED) + (m == 0);
            if (covers[v].need[m])
                workloads = keep("%s%s{'kind': 'capacity', 'chip': 'h100', 'gpus': %d, "
                                 "'start_month': %d, 'months': 1}",
                                 workloads, m ? "," : "", covers[v].need[m], m + 1);
        }
        const struct result *result =
            rank_with(app, keep("{'start': '2027-01', 'horizon_months': %d, 'only': {'providers': "
                                "['v%d']}, 'assumptions': {'trials': 0}, 'workloads': [%s]}",
                                MONTHS, v, workloads));
        ck_assert_uint_gt(result->ranking.options.count, 0);
        ck_assert_double_eq_tol((double)result->ranking.options.items->totals.present_value_cents /
                                    100,
                                brute_force_usd(&covers[v], starts, 0), 0.1);
    }
}
END_TEST

SUITE(properties)
{
    tcase_add_test(tests, cash_equals_expense_and_all_work_is_carried);
    tcase_add_test(tests, orders_cost_what_brute_force_finds);
}
