#include "tools/fuzz/targets.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "app/plans/packs.h"
#include "app/prices/import.h"
#include "app/runs_file.h"
#include "base/text/money.h"
#include "finance/focus/bills.h"
#include "planner/catalog/link.h"
#include "planner/plan/fields.h"
#include "scenarios/model_source.h"
#include "scenarios/scenario_file.h"
#include "scenarios/trace.h"
#include "tools/fuzz/packing.h"

static void require(struct fuzz_attempt *attempt, bool is_kept, const char *what)
{
    if (!is_kept)
        attempt->broken_invariant = what;
}

static bool is_positive(double value)
{
    return isfinite(value) && value > 0;
}

/* An attempt opens no file but its own. */
static bool names_a_file(const struct scenario *scenario)
{
    for (int i = 0; i < scenario->workload_count; i++) {
        const struct workload *workload = &scenario->workloads[i];
        if (workload->trace[0] || strchr(workload->model, '/') || text_equal(workload->model, "-"))
            return true;
    }
    return false;
}

static bool is_saved_whole(const struct scenario *scenario)
{
    struct scenario *again = alloc_zeroed(1, sizeof *again);
    struct error err;
    char *first = scenario_text(scenario);
    char *second = scenario_parse("saved", first, again, &err) ? scenario_text(again) : NULL;
    bool is_same = second && text_equal(first, second);
    free(first);
    free(second);
    free(again);
    return is_same;
}

static bool read_scenario(struct fuzz_attempt *attempt, const struct buffer *bytes)
{
    struct scenario *scenario = alloc_zeroed(1, sizeof *scenario);
    (void)bytes;
    bool ok = scenario_load(attempt->path, scenario, &attempt->err) &&
              scenario_check(scenario, &attempt->err);
    require(attempt, !ok || is_saved_whole(scenario), "a saved scenario reads back the same");
    ok = ok && (names_a_file(scenario) || app_check(attempt->app, scenario, &attempt->err));
    free(scenario);
    return ok;
}

static bool read_config(struct fuzz_attempt *attempt, const struct buffer *bytes)
{
    struct lines notes = {0};
    struct model model;
    struct model_query query = {&attempt->app->catalog, attempt->path, "", &notes};
    (void)bytes;
    bool ok = model_find(&query, &model, &attempt->err);
    require(attempt, !ok || is_positive(model_active_params(&model)), "a model has a size");
    lines_free(&notes);
    return ok;
}

/* As runs, and as the shapes of their models. */
static bool read_table(struct fuzz_attempt *attempt, const struct buffer *bytes)
{
    struct runs_file runs = {0};
    struct runs_file with_shapes = {0};
    const struct catalog *catalog = &attempt->app->catalog;
    if (memchr(bytes->bytes, '/', bytes->length)) /* a model's name could lead out of the folder */
        return error_set(&attempt->err, "passed over");
    bool ok =
        runs_file_open(&with_shapes, catalog, (struct runs_request){attempt->path, attempt->path},
                       &attempt->err) ||
        runs_file_open(&runs, catalog, (struct runs_request){attempt->path, NULL}, &attempt->err);
    runs_file_close(&runs);
    runs_file_close(&with_shapes);
    return ok;
}

static bool read_prices(struct fuzz_attempt *attempt, const char *provider)
{
    static const char *const rates[] = {"EUR=1.1", "JPY=0.0065"};
    struct import_options options = {
        .provider = provider, .rates = {rates, COUNT_OF(rates)}, .today = attempt->app->today};
    struct batch batch;
    bool ok = app_read_prices(attempt->app, &options, (struct texts){&attempt->path, 1}, &batch,
                              &attempt->err);
    for (size_t i = 0; ok && i < batch.offers.count; i++) {
        const struct offer *offer = &batch.offers.items[i].offer;
        require(attempt, offer->hourly_micros >= BLANK && offer->upfront_micros >= BLANK,
                "no price is negative");
        require(attempt, text_is_utf8(offer->provider) && text_is_utf8(offer->region),
                "text that is kept is UTF-8");
    }
    ok = ok && app_check_batch(&batch, true, &attempt->err);
    batch_free(&batch);
    return ok;
}

static bool read_quotes(struct fuzz_attempt *attempt, const struct buffer *bytes)
{
    (void)bytes;
    return read_prices(attempt, NULL);
}

/* Some catalogs do not say whose they are. */
static bool read_feed(struct fuzz_attempt *attempt, const struct buffer *bytes)
{
    (void)bytes;
    return read_prices(attempt, NULL) ||
           (strstr(attempt->err.cause, "--provider") &&
            (read_prices(attempt, "gcp") || read_prices(attempt, "aws")));
}

/* Checksums would stop nearly every mutation of a zip file, so the bytes are its members, with a
 * form feed between. */
static bool read_workbook(struct fuzz_attempt *attempt, const struct buffer *bytes)
{
    struct arena arena = {0};
    const char *parts[WORKBOOK_PART_COUNT];
    const char *rest = bytes->bytes;
    for (int i = 0; i < WORKBOOK_PART_COUNT; i++) {
        size_t length = strcspn(rest, "\f");
        parts[i] = arena_text(&arena, rest, length);
        rest += length + (rest[length] != '\0');
    }
    require(attempt, pack_workbook(attempt->path, parts, false), "the scratch file can be written");
    arena_free(&arena);
    return read_prices(attempt, NULL);
}

static bool read_money(struct fuzz_attempt *attempt, const char *text, enum decimal_mark mark)
{
    struct decimal number;
    int64_t micros;
    int64_t again;
    if (!decimal_parse(text, mark, &number, &attempt->err) || !money_from_decimal(number, &micros))
        return false;
    require(attempt,
            decimal_parse(money_micros_plain(micros).text, DECIMAL_POINT, &number, &attempt->err) &&
                money_from_decimal(number, &again) && again == micros,
            "an amount that is written reads back the same");
    return true;
}

static bool read_date(struct fuzz_attempt *attempt, const char *text, enum date_order order)
{
    struct date date;
    struct date again;
    if (!date_parse(text, order, &date, &attempt->err))
        return false;
    require(attempt,
            date_parse(date_label(date).text, order, &again, &attempt->err) &&
                again.day == date.day,
            "a date that is written reads back the same");
    return true;
}

static bool read_value(struct fuzz_attempt *attempt, const struct buffer *bytes)
{
    const char *text = bytes->bytes;
    struct quantity quantity = quantity_of(text);
    unit_take(&quantity.words);
    bool ok = read_money(attempt, quantity.number.text, decimal_mark_shown(text));
    for (int mark = DECIMAL_UNKNOWN; mark <= DECIMAL_LIKELY_POINT; mark++)
        ok |= read_money(attempt, text, (enum decimal_mark)mark);
    ok |= read_date(attempt, text, date_order_shown(text));
    for (int order = DATE_ORDER_UNKNOWN; order <= DATE_MONTH_FIRST; order++)
        ok |= read_date(attempt, text, (enum date_order)order);
    return ok;
}

static bool read_trace(struct fuzz_attempt *attempt, const struct buffer *bytes)
{
    struct scenario *scenario = alloc_zeroed(1, sizeof *scenario);
    struct lines notes = {0};
    (void)bytes;
    scenario_init(scenario);
    struct workload *service = scenario_add_workload(scenario, WORKLOAD_SERVING);
    text_copy(service->trace, sizeof service->trace, attempt->path);
    bool ok = traces_apply(scenario, (struct trace_source){0}, &notes, &attempt->err);
    require(attempt,
            !ok || (is_positive(service->peak_requests_per_s) && is_positive(service->burstiness)),
            "a trace has a peak");
    for (int i = 0; ok && i < service->hourly_traffic.count; i++)
        require(attempt, isfinite(service->hourly_traffic.values[i]), "each hour has a rate");
    lines_free(&notes);
    free(scenario);
    return ok;
}

static bool read_bill(struct fuzz_attempt *attempt, const struct buffer *bytes)
{
    struct book_contract contract = {1, "", "aws", "", "us-east-1", "p5.48xlarge", "h100"};
    struct book book = {.head = {.currency = "USD", .usd_rate = 1}, .contracts = {&contract, 1}};
    struct import_options options = {.today = attempt->app->today};
    struct bill_request request = {&attempt->app->catalog, &book, &options,
                                   .paths = {&attempt->path, 1}};
    struct spend spend;
    (void)bytes;
    bool ok = bills_read(&request, &spend, &attempt->err);
    spend_free(&spend);
    return ok;
}

/* The bytes are all that comes before the checksum. */
static bool read_pack(struct fuzz_attempt *attempt, const struct buffer *bytes)
{
    struct pack *pack = alloc_zeroed(1, sizeof *pack);
    struct buffer text = {0};
    size_t length = strlen(bytes->bytes);
    while (length && strchr(" \n,", bytes->bytes[length - 1]))
        length--;
    buffer_printf(&text, "%.*s,\n  \"checksum\": \"%016" PRIx64 "\"}", (int)length, bytes->bytes,
                  hash_bytes(HASH_SEED, bytes->bytes, length));
    bool ok = pack_parse(attempt->path, text.bytes, pack, &attempt->err) &&
              catalog_link(&pack->rows, pack->plan.head.today, &attempt->err);
    pack_free(pack);
    free(pack);
    buffer_free(&text);
    return ok;
}

const struct fuzz_target fuzz_targets[] = {
    {"scenarios", read_scenario},
    {"configs", read_config},
    {"tables", read_table},
    {"quotes", read_quotes},
    {"feeds", read_feed},
    {"workbooks", read_workbook},
    {"values", read_value},
    {"traces", read_trace},
    {"bills", read_bill},
    {"packs", read_pack},
    {0},
};

bool fuzz_try(const struct fuzz_target *target, struct fuzz_attempt *attempt, const char *bytes,
              size_t length)
{
    struct buffer copy = {0};
    buffer_add(&copy, bytes, length);
    attempt->err.cause[0] = '\0';
    attempt->broken_invariant = NULL;
    require(attempt, pack_plain(attempt->path, bytes, length), "the scratch file can be written");
    bool ok = target->read(attempt, &copy);
    require(attempt, ok || attempt->err.cause[0], "a refusal gives its cause");
    buffer_free(&copy);
    return ok;
}
