/* Purchasing problems whose optimum was proven by a separate, exact model. A line of
 * data/portfolios.jsonl has the offers, the scenario and that optimum. */
#include "tests/support/support.h"

enum { PROBLEMS = 20 };

static const char *const columns[] = {
    "provider",      "name",          "instance",       "chip",         "chips_per_instance",
    "region",        "purchase",      "as_of",          "term_months",  "usd_per_hour",
    "min_instances", "max_instances", "step_instances", "prepay_share", "available_from"};

static const char *sheet_of(const cJSON *offers)
{
    struct buffer sheet = {0};
    const cJSON *offer;
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        buffer_printf(&sheet, "%s%s", i ? "," : "", columns[i]);
    cJSON_ArrayForEach (offer, offers) {
        int filled = 0;
        for (size_t i = 0; i < COUNT_OF(columns); i++) {
            const cJSON *cell = cJSON_GetObjectItemCaseSensitive(offer, columns[i]);
            buffer_printf(&sheet, "%s%s", i ? "," : "\n",
                          cJSON_IsNumber(cell) ? keep("%.10g", cell->valuedouble)
                          : cell               ? cell->valuestring
                                               : "");
            filled += cell != NULL;
        }
        ck_assert_int_eq(filled, cJSON_GetArraySize(offer));
    }
    const char *text = keep_copy(sheet.bytes);
    buffer_free(&sheet);
    return text;
}

START_TEST(the_first_option_is_the_proven_optimum)
{
    const char *line = read_file(project_path("tests/data/portfolios.jsonl"));
    for (int i = 0; i < _i; i++)
        line += strcspn(line, "\n") + 1;
    const cJSON *problem = parse_json(keep("%.*s", (int)strcspn(line, "\n"), line));
    char *scenario = cJSON_Print(cJSON_GetObjectItemCaseSensitive(problem, "scenario"));
    const struct result *result =
        rank_offers(sheet_of(cJSON_GetObjectItemCaseSensitive(problem, "offers")), scenario);
    const struct option *first = result->ranking.options.items;
    cJSON_free(scenario);
    ck_assert_double_eq_tol((double)first->totals.present_value_cents / 100,
                            number_at(problem, "best_present_value_usd"), 1);
    ck_assert_double_lt(first->gap_share, 1e-4);
}
END_TEST

SUITE(optima)
{
    tcase_add_loop_test(tests, the_first_option_is_the_proven_optimum, 0, PROBLEMS);
}
