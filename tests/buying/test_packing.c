/* Small services fill only part of an instance, so the cheapest chip is often not the cheapest
 * purchase. A buyer would work these out by putting each service on one kind of machine. */
#include "tests/support/small_market.h"
#include "tests/support/support.h"

#define SHEET "provider,chip,chips_per_instance,purchase,term_months,usd_per_hour,credits_usd\n"
#define BY_HOUR(chip, usd) "acme," chip ",8,on-demand,," #usd ",\n"
#define BY_TERM(chip, months, usd) "acme," chip ",8,reserved," #months "," #usd ",\n"
#define SERVICE(model, rate)                                                                       \
    "{'kind': 'serving', 'model': '" model "', 'weights': 'fp8', 'peak_requests_per_s': " #rate "}"
#define SMALL(rate) SERVICE("llama-3.1-8b", rate)
#define MEDIUM(rate) SERVICE("qwen3-32b", rate)
#define LARGE(rate) SERVICE("llama-3.1-70b", rate)
#define AS_QUOTED "'assumptions': {'discount_rate': 0, 'renewals': 'quoted'},"

enum { HOURS_IN_2027 = 8760, MAX_MACHINES = 3 };

/* The services that a buyer would put on one kind of machine, and how many that takes. */
struct load {
    const char *chip;
    int instances;
    int usd_per_hour;
    const char *services;
};

static const struct {
    const char *offers;
    struct load by_hand[MAX_MACHINES];
} problems[] = {
    /* One B200 machine could carry both, and costs more than two others. */
    {SHEET BY_HOUR("h100", 40) BY_HOUR("b200", 70) BY_TERM("h100", 12, 24) BY_TERM("l40s", 12, 10)
         BY_TERM("b200", 12, 44),
     {{"h100", 1, 24, MEDIUM(40)}, {"l40s", 1, 10, SMALL(40)}}},
    /* The chip that is dearest for the work is the cheapest place for what a machine leaves over.
     */
    {SHEET BY_TERM("b200", 3, 41) BY_HOUR("b200", 70) BY_TERM("h200", 12, 31) BY_HOUR("h200", 43)
         BY_TERM("l40s", 12, 10),
     {{"b200", 1, 41, LARGE(40) "," SMALL(80)}, {"l40s", 2, 10, SMALL(40) "," MEDIUM(5)}}},
    /* Two instances go from each of four terms, and one comes from elsewhere. */
    {SHEET BY_TERM("h200", 12, 26) BY_HOUR("h200", 41) BY_TERM("h100", 3, 19) BY_HOUR("h100", 33),
     {{"h200", 1, 26, LARGE(20) "," SMALL(5)}, {"h100", 2, 19, LARGE(40)}}},
    /* The slow chips have to go to the one service that can use them. */
    {SHEET BY_TERM("h100", 12, 23) BY_TERM("h200", 12, 24) BY_HOUR("b200", 63)
         BY_TERM("l40s", 3, 10) BY_HOUR("l40s", 18),
     {{"h200", 2, 24, MEDIUM(80) "," MEDIUM(10) "," MEDIUM(20)}, {"l40s", 1, 10, SMALL(20)}}},
};

static const struct option *first_for(const struct app *app, const char *workloads,
                                      const char *more)
{
    return ranked(rank_with(app, plan_of(12, workloads, keep(AS_QUOTED "%s", more))), 1);
}

START_TEST(no_packing_by_hand_is_cheaper)
{
    const struct app *app = open_app(problems[_i].offers);
    const char *all = "";
    int64_t usd = 0;
    for (int i = 0; i < MAX_MACHINES && problems[_i].by_hand[i].chip; i++) {
        const struct load *load = &problems[_i].by_hand[i];
        const char *held = keep("'holdings': [{'chip': '%s', 'gpus': %d, 'provider': 'acme'}],",
                                load->chip, 8 * load->instances);
        ck_assert_int_eq(first_for(app, load->services, held)->totals.total_cents, 0);
        usd += (int64_t)load->instances * load->usd_per_hour * HOURS_IN_2027;
        all = keep("%s%s%s", all, i ? "," : "", load->services);
    }
    ck_assert_int_le(first_for(app, all, "")->totals.total_cents, 100 * usd);
}
END_TEST

START_TEST(two_holdings_that_can_carry_everything_leave_nothing_to_rent)
{
    const struct app *app = open_app(SHEET BY_HOUR("b200", 63) BY_HOUR("l40s", 18));
    const struct option *first =
        first_for(app, MEDIUM(80) "," MEDIUM(10) "," MEDIUM(20) "," SMALL(20),
                  "'holdings': [{'chip': 'h200', 'gpus': 16, 'provider': 'acme'}, "
                  "{'chip': 'l40s', 'gpus': 8, 'provider': 'acme'}],");
    ck_assert_int_eq(first->totals.total_cents, 0);
}
END_TEST

/* Three H100 machines cost $60 an hour. So do one B200 and one L40S, and they bring credits. */
START_TEST(credits_decide_between_packings_of_the_same_price)
{
    const struct app *app = open_app(SHEET BY_HOUR("h100", 40) BY_HOUR("b200", 70) BY_TERM(
        "l40s", 3, 12) "acme,b200,8,reserved,3,48,50000\n" BY_TERM("h100", 12, 20));
    const char *services = SMALL(40) "," LARGE(20) "," MEDIUM(10) "," SMALL(5) "," LARGE(
        10) "," MEDIUM(5) "," SMALL(40);
    ck_assert_int_le(first_for(app, services, "")->totals.total_cents,
                     (60L * HOURS_IN_2027 - 50000) * 100);
}
END_TEST

SUITE(packing)
{
    tcase_add_loop_test(tests, no_packing_by_hand_is_cheaper, 0, COUNT_OF(problems));
    tcase_add_test(tests, two_holdings_that_can_carry_everything_leave_nothing_to_rent);
    tcase_add_test(tests, credits_decide_between_packings_of_the_same_price);
}
