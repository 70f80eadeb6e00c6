/* Every option of seeded random plans carries all the work, at the cost that its ledger gives. */
#include "tests/support/random_plans.h"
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
    for (int m = 0; m < MAX_LEDGER_MONTHS; m++) {
        present_cents += (double)sums.cash_by_month[m] / pow(1.08, m / 12.0);
        ck_assert(sums.cash_by_month[m] >= 0 ||
                  (sums.cash_by_category[CATEGORY_RESALE] && m == result->plan.horizon_months - 1));
    }
    ck_assert(sums.cash == option->totals.total_cents && sums.expense == sums.cash &&
              sums.after_horizon == option->totals.after_horizon_cents);
    ck_assert_double_eq_tol(present_cents, (double)option->totals.present_value_cents, 1);
}

/* A workload's shares add up to all of its hours, and orders hold all that is used. */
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

START_TEST(a_runs_totals_are_the_ledgers)
{
    uint64_t seed = (uint64_t)_i + 1;
    const struct result *result = rank_offers(
        random_offers(&seed),
        keep("{'horizon_months': 12, 'workloads': [{'kind': 'training', 'model': "
             "'llama-3.1-8b', 'method': 'lora', 'tokens': '%dB', 'deadline_days': 200}]}",
             2 + 150 * _i));
    ck_assert_uint_gt(result->ranking.options.count, 50);
    for (size_t i = 0; i < result->ranking.options.count; i++) {
        const struct option *option = &result->ranking.options.items[i];
        ck_assert_int_eq(sum_ledger(result, option).cash, option->totals.total_cents);
    }
}
END_TEST

SUITE(totals)
{
    tcase_add_loop_test(tests, a_runs_totals_are_the_ledgers, 0, 3);
    tcase_add_test(tests, cash_equals_expense_and_all_work_is_carried);
}
