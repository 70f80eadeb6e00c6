/* Bills run to gigabytes, so rows are summed as they stream past, in two stages.
 *
 * While the files are read, each row is added to a subtotal of the rows that are alike in all that
 * the result depends on. Subtotals are kept by file, so that a file which proves to be a copy of an
 * earlier one can be left out.
 *
 * At the end the subtotals are rolled up into months and findings. That has to wait for the last
 * row: a commitment's own rows seldom name a machine, so they count in the proportion that the work
 * it covered, across all the bills, was on accelerators. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/io/bounds.h"
#include "finance/focus/totals.h"

enum { SAMPLES_PER_FILE = 2000, MAX_METERED_HOURS = 25, SHORTEST_MONTH_HOURS = 28 * HOURS_PER_DAY };
#define MAX_GROSS_MICROS 4e18

struct bill_file {
    const char *name;
    int64_t rows;
    uint64_t hash; /* of its rows, in any order */
    bool is_copy;
    int samples;
    int64_t repeats; /* rows that an earlier file has too */
    size_t repeated_file;
    int64_t rounded_rows; /* counted ones whose EffectiveCost is their BilledCost rounded */
    bool has_fractions;   /* in any EffectiveCost that is counted */
};

/* Whole micro-units add up exactly, and what is finer is kept apart. */
struct fine_sum {
    int64_t micros;
    double rest;
};

/* Days of a month that have rows, and the hour of it at which the last row ends. */
struct billed_time {
    uint32_t days;
    int end_hour;
};

/* Rows of one file that are alike in all that the result depends on. */
struct subtotal {
    size_t file;
    size_t classification;
    struct month months[MEASURE_COUNT];
    enum pace pace;            /* of its cash */
    const char *commitment;    /* or "" */
    bool is_commitment_itself; /* its purchase or its unused part, and not work that it covered */
    bool is_monthly;
    int64_t rows;
    struct fine_sum sums[MEASURE_COUNT];
    long first_null_row[MEASURE_COUNT];
    struct billed_time metered; /* by usage of a day or less */
    struct billed_time any;
};

void bill_totals_start(struct bill_totals *totals, const struct bill_request *request,
                       struct spend *spend)
{
    *totals = (struct bill_totals){request, spend};
    classifier_start(&totals->classifier, request);
}

void bill_totals_free(struct bill_totals *totals)
{
    classifier_free(&totals->classifier);
    free(totals->files.items);
    free(totals->subtotals.items);
    index_free(&totals->subtotal_index);
    index_free(&totals->samples);
    key_free(&totals->key);
}

void bill_totals_begin_file(struct bill_totals *totals, const char *name)
{
    LIST_APPEND(&totals->files, ((struct bill_file){name}));
}

static enum pace pace_of(const struct bill_row *row)
{
    const char *frequency = row->cells[BILL_FREQUENCY];
    if (text_same_name(row->cells[BILL_CHARGE], "Credit"))
        return PACE_CREDIT;
    bool is_purchase = text_same_name(row->cells[BILL_CHARGE], "Purchase");
    return is_purchase && !text_same_name(frequency, "Recurring") ? PACE_ONCE : PACE_RUNNING;
}

static struct subtotal *subtotal_for(struct bill_totals *totals, const struct bill_row *row)
{
    bool is_purchase = text_same_name(row->cells[BILL_CHARGE], "Purchase");
    struct subtotal subtotal = {totals->files.count - 1,
                                classify_row(&totals->classifier, row),
                                {row->months[0], row->months[1]},
                                pace_of(row),
                                row->cells[BILL_COMMITMENT]};
    subtotal.is_commitment_itself =
        subtotal.commitment[0] &&
        (is_purchase || text_same_name(row->cells[BILL_COMMITMENT_STATUS], "Unused"));
    subtotal.is_monthly = !row->is_correction && subtotal.pace == PACE_RUNNING &&
                          row->end_hour - row->start_hour >= SHORTEST_MONTH_HOURS;
    const double parts[] = {
        subtotal.is_monthly,          (double)subtotal.file,    (double)subtotal.classification,
        subtotal.months[0].index,     subtotal.months[1].index, subtotal.pace,
        subtotal.is_commitment_itself};
    key_reset(&totals->key);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        key_add_number(&totals->key, parts[i]);
    key_add_text(&totals->key, subtotal.commitment);
    size_t position = index_intern(&totals->subtotal_index, &totals->key, totals->subtotals.count);
    if (position == totals->subtotals.count) {
        subtotal.commitment = text_normalise(subtotal.commitment, &totals->spend->arena);
        LIST_APPEND(&totals->subtotals, subtotal);
    }
    return &totals->subtotals.items[position];
}

static void mark_billed(struct billed_time *billed, const struct bill_row *row)
{
    struct month month = row->months[MEASURE_EXPENSE];
    int first_hour = month_first_day(month).day * HOURS_PER_DAY;
    int end_hour = int_min(row->end_hour - first_hour, month_hours(month));
    for (int day = (row->start_hour - first_hour) / HOURS_PER_DAY; day * HOURS_PER_DAY < end_hour;
         day++)
        billed->days |= 1U << day;
    billed->end_hour = int_max(billed->end_hour, end_hour);
}

static uint64_t hash_row(const struct bill_row *row, size_t classification)
{
    static const enum bill_field fields[] = {BILL_RESOURCE, BILL_ACCOUNT, BILL_SKU};
    const double numbers[] = {row->micros[0], row->micros[1], row->start_hour,
                              (double)classification};
    uint64_t hash = hash_bytes(HASH_SEED, (const char *)numbers, sizeof numbers);
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        hash = hash_bytes(hash, row->cells[fields[i]], strlen(row->cells[fields[i]]) + 1);
    return hash;
}

/* Each file's first rows are kept, which shows when a later file is a newer copy of it. */
static void look_for_repeat(struct bill_totals *totals, struct bill_file *file, uint64_t hash)
{
    size_t own = totals->files.count - 1;
    key_reset(&totals->key);
    key_add_number(&totals->key, (double)(hash >> 11));
    size_t found = file->samples < SAMPLES_PER_FILE
                       ? index_intern(&totals->samples, &totals->key, own)
                       : index_find(&totals->samples, &totals->key);
    file->samples += file->samples < SAMPLES_PER_FILE;
    if (found < own) {
        file->repeats++;
        file->repeated_file = found;
    }
}

static void look_for_rounding(struct bill_file *file, const struct bill_row *row)
{
    double billed = row->micros[MEASURE_CASH] / MICROS_PER_USD;
    double effective = row->micros[MEASURE_EXPENSE] / MICROS_PER_USD;
    file->has_fractions |= effective != round(effective);
    file->rounded_rows += effective != billed && effective == round(billed);
}

static bool check_size(const struct bill_totals *totals, struct error *err)
{
    size_t text_bytes =
        arena_bytes(&totals->spend->arena) + arena_bytes(&totals->classifier.seen.keys);
    if (totals->subtotals.count > MAX_BILL_SUMS)
        return error_set(
            err, "%s", bound_on_count("sums by commitment, subject and month", MAX_BILL_SUMS).text);
    return text_bytes <= MAX_IMPORT_TEXT_BYTES ||
           error_set(
               err, "%s",
               bound_on_size("the text that tells its rows apart", MAX_IMPORT_TEXT_BYTES).text);
}

bool bill_totals_add(struct bill_totals *totals, const struct bill_row *row, struct error *err)
{
    struct bill_file *file = &totals->files.items[totals->files.count - 1];
    struct subtotal *subtotal = subtotal_for(totals, row);
    if (!check_size(totals, err))
        return false;
    uint64_t hash = hash_row(row, subtotal->classification);
    file->rows++;
    file->hash += hash;
    subtotal->rows++;
    for (int measure = 0; measure < MEASURE_COUNT; measure++) {
        double micros = row->micros[measure];
        if (isnan(micros)) {
            if (!subtotal->first_null_row[measure])
                subtotal->first_null_row[measure] = row->number;
            continue;
        }
        if ((totals->gross_micros += fabs(micros)) > MAX_GROSS_MICROS)
            return error_set(err, "the costs are too large to add up; check their currency");
        subtotal->sums[measure].micros += llround(micros);
        subtotal->sums[measure].rest += micros - round(micros);
    }
    if (totals->classifier.classifications.items[subtotal->classification].verdict ==
        VERDICT_COUNTED) {
        look_for_repeat(totals, file, hash);
        look_for_rounding(file, row);
    }
    if (row->is_correction)
        return true;
    const char *charge = row->cells[BILL_CHARGE];
    bool is_metered = row->end_hour - row->start_hour <= MAX_METERED_HOURS &&
                      (!charge[0] || text_same_name(charge, "Usage"));
    mark_billed(is_metered ? &subtotal->metered : &subtotal->any, row);
    return true;
}

void bill_totals_end_file(struct bill_totals *totals)
{
    struct bill_file *file = &totals->files.items[totals->files.count - 1];
    struct lines *notes = &totals->spend->notes;
    if (!file->rows) {
        lines_add(notes, "%s has no rows.", file->name);
        return;
    }
    for (const struct bill_file *earlier = totals->files.items; earlier < file; earlier++) {
        file->is_copy = earlier->hash == file->hash && earlier->rows == file->rows;
        if (file->is_copy) {
            lines_add(notes, "%s has the same rows as %s, and they are counted once.", file->name,
                      earlier->name);
            return;
        }
    }
    if (file->repeats)
        lines_add(notes,
                  "%s repeats at least %s of %s, counted twice. If one is a later export of the "
                  "same month, give only that.",
                  file->name, number_of((double)file->repeats, "row").text,
                  totals->files.items[file->repeated_file].name);
    if (file->rounded_rows && !file->has_fractions)
        lines_add(notes, "%s seems to round EffectiveCost to whole units; trust only its cash.",
                  file->name);
    totals->spend->files++;
    totals->spend->rows += file->rows;
}

/* The second stage. */

struct month_sum {
    struct spend_month month;
    struct fine_sum sums[MEASURE_COUNT][PACE_COUNT];
    struct fine_sum monthly[MEASURE_COUNT];
    struct billed_time metered;
    struct billed_time any;
};

struct finding_sum {
    struct spend_finding finding;
    struct fine_sum sums[MEASURE_COUNT];
};

struct commitment_use {
    double all_micros;
    double accelerator_micros;
};

struct rollup {
    struct bill_totals *totals;
    LIST_OF(month_sum) months;
    LIST_OF(finding_sum) findings;
    LIST_OF(commitment_use) uses;
    struct index index; /* of all three */
    struct key key;
};

/* The position under these names, which is `count` if it is new. */
static size_t position_of(struct rollup *rollup, const char *list, const char *provider,
                          const char *name, size_t count)
{
    key_reset(&rollup->key);
    key_add_text(&rollup->key, list);
    key_add_text(&rollup->key, provider);
    key_add_text(&rollup->key, name);
    return index_intern(&rollup->index, &rollup->key, count);
}

static const char *own(struct rollup *rollup, const char *text)
{
    return arena_text(&rollup->totals->spend->arena, text, strlen(text));
}

static struct commitment_use *use_of(struct rollup *rollup, const struct subtotal *subtotal)
{
    size_t position = position_of(rollup, "use", "", subtotal->commitment, rollup->uses.count);
    if (position == rollup->uses.count)
        LIST_APPEND(&rollup->uses, (struct commitment_use){0});
    return &rollup->uses.items[position];
}

static struct month_sum *month_for(struct rollup *rollup, struct month month, const char *provider)
{
    size_t position =
        position_of(rollup, "month", provider, month_label(month).text, rollup->months.count);
    if (position == rollup->months.count)
        LIST_APPEND(&rollup->months, ((struct month_sum){{month, own(rollup, provider)}}));
    return &rollup->months.items[position];
}

static void add_share(struct fine_sum *to, struct fine_sum more, double share)
{
    to->micros += money_share(more.micros, share);
    to->rest += more.rest * share;
}

static int64_t cents_of(struct fine_sum sum)
{
    return money_scale(sum.micros + llround(sum.rest), 1, MICROS_PER_CENT);
}

static void add_finding(struct rollup *rollup, const struct subtotal *subtotal,
                        struct classification classification, double share, int64_t rows)
{
    struct label list = label_printf("%d %s", classification.verdict, classification.reason);
    size_t position = position_of(rollup, list.text, classification.provider,
                                  classification.subject, rollup->findings.count);
    if (position == rollup->findings.count)
        LIST_APPEND(&rollup->findings,
                    ((struct finding_sum){{classification.verdict, classification.reason,
                                           own(rollup, classification.provider),
                                           own(rollup, classification.subject)}}));
    struct finding_sum *sum = &rollup->findings.items[position];
    sum->finding.rows += rows;
    for (int measure = 0; measure < MEASURE_COUNT; measure++)
        add_share(&sum->sums[measure], subtotal->sums[measure], share);
}

static void count_subtotal(struct rollup *rollup, const struct subtotal *subtotal,
                           const char *provider, double share)
{
    static const char *const columns[] = {"BilledCost", "EffectiveCost"};
    struct bill_totals *totals = rollup->totals;
    for (int measure = 0; measure < MEASURE_COUNT; measure++) {
        struct month_sum *sum = month_for(rollup, subtotal->months[measure], provider);
        sum->month.has_accelerators = true;
        add_share(&sum->sums[measure][subtotal->pace], subtotal->sums[measure], share);
        if (subtotal->is_monthly)
            add_share(&sum->monthly[measure], subtotal->sums[measure], share);
        if (subtotal->first_null_row[measure] && !totals->spend->lacks[measure].cause[0])
            error_fill(&totals->spend->lacks[measure], totals->files.items[subtotal->file].name,
                       subtotal->first_null_row[measure],
                       "this accelerator row has no %s; fill it in, or compare on the other basis",
                       columns[measure]);
    }
}

static void add_commitment(struct rollup *rollup, const struct subtotal *subtotal,
                           const char *provider)
{
    struct commitment_use use = *use_of(rollup, subtotal);
    double share = use.all_micros > 0 ? use.accelerator_micros / use.all_micros : 0;
    share = double_max(0, double_min(1, share));
    struct classification counted = {VERDICT_COUNTED, "commitment, by use", provider,
                                     subtotal->commitment};
    struct classification rest = counted;
    rest.verdict = use.all_micros > 0 ? VERDICT_IGNORED : VERDICT_DOUBTFUL;
    rest.reason = use.all_micros > 0 ? counted.reason : "commitment, no use";
    if (share > 0) {
        add_finding(rollup, subtotal, counted, share, subtotal->rows);
        count_subtotal(rollup, subtotal, provider, share);
    }
    if (share < 1)
        add_finding(rollup, subtotal, rest, 1 - share, share > 0 ? 0 : subtotal->rows);
}

static void widen(struct billed_time *billed, struct billed_time more)
{
    billed->days |= more.days;
    billed->end_hour = int_max(billed->end_hour, more.end_hour);
}

static void add_subtotal(struct rollup *rollup, const struct subtotal *subtotal,
                         struct classification classification)
{
    if (subtotal->metered.days || subtotal->any.days) {
        struct month_sum *sum =
            month_for(rollup, subtotal->months[MEASURE_EXPENSE], classification.provider);
        widen(&sum->metered, subtotal->metered);
        widen(&sum->any, subtotal->any);
    }
    if (subtotal->is_commitment_itself && !classification.is_final) {
        add_commitment(rollup, subtotal, classification.provider);
        return;
    }
    add_finding(rollup, subtotal, classification, 1, subtotal->rows);
    if (classification.verdict == VERDICT_COUNTED)
        count_subtotal(rollup, subtotal, classification.provider, 1);
}

static void add_use(struct rollup *rollup, const struct subtotal *subtotal,
                    struct classification classification)
{
    if (!subtotal->commitment[0] || subtotal->is_commitment_itself)
        return;
    struct commitment_use *use = use_of(rollup, subtotal);
    double micros = (double)subtotal->sums[MEASURE_EXPENSE].micros;
    use->all_micros += micros;
    use->accelerator_micros += classification.verdict == VERDICT_COUNTED ? micros : 0;
}

static void for_each_subtotal(struct rollup *rollup,
                              void (*add)(struct rollup *, const struct subtotal *,
                                          struct classification))
{
    const struct bill_totals *totals = rollup->totals;
    for (size_t i = 0; i < totals->subtotals.count; i++) {
        const struct subtotal *subtotal = &totals->subtotals.items[i];
        if (!totals->files.items[subtotal->file].is_copy)
            add(rollup, subtotal,
                totals->classifier.classifications.items[subtotal->classification]);
    }
}

/* A fee for the whole month is on its bill from the first day, so metered rows are believed first.
 * The last day counts to the hour. */
static struct spend_month finish_month(const struct month_sum *sum)
{
    struct spend_month month = sum->month;
    struct billed_time billed = sum->metered.days ? sum->metered : sum->any;
    month.billed_hours = __builtin_popcount(billed.days) * HOURS_PER_DAY -
                         (HOURS_PER_DAY - billed.end_hour % HOURS_PER_DAY) % HOURS_PER_DAY;
    for (int measure = 0; measure < MEASURE_COUNT; measure++) {
        struct fine_sum so_far = {0};
        month.monthly_cents[measure] = cents_of(sum->monthly[measure]);
        for (int pace = 0; pace < PACE_COUNT; pace++) {
            int64_t before = cents_of(so_far);
            add_share(&so_far, sum->sums[measure][pace], 1);
            month.cents[measure][pace] = cents_of(so_far) - before;
        }
    }
    return month;
}

static int64_t size_of(const struct spend_finding *finding)
{
    return llabs(finding->cents[MEASURE_CASH]) + llabs(finding->cents[MEASURE_EXPENSE]);
}

static int by_verdict_and_size(const void *a, const void *b)
{
    const struct spend_finding *first = a;
    const struct spend_finding *second = b;
    const int orders[] = {
        order_of(first->verdict, second->verdict), order_of(size_of(second), size_of(first)),
        strcmp(first->provider, second->provider), strcmp(first->subject, second->subject)};
    for (size_t i = 0; i < COUNT_OF(orders); i++)
        if (orders[i])
            return orders[i];
    return strcmp(first->reason, second->reason);
}

void bill_totals_finish(struct bill_totals *totals)
{
    struct rollup rollup = {totals};
    struct spend *spend = totals->spend;
    for_each_subtotal(&rollup, add_use);
    for_each_subtotal(&rollup, add_subtotal);
    for (size_t i = 0; i < rollup.months.count; i++)
        LIST_APPEND(&spend->months, finish_month(&rollup.months.items[i]));
    for (size_t i = 0; i < rollup.findings.count; i++) {
        struct finding_sum *sum = &rollup.findings.items[i];
        for (int measure = 0; measure < MEASURE_COUNT; measure++)
            sum->finding.cents[measure] = cents_of(sum->sums[measure]);
        LIST_APPEND(&spend->findings, sum->finding);
    }
    if (spend->findings.items)
        qsort(spend->findings.items, spend->findings.count, sizeof *spend->findings.items,
              by_verdict_and_size);
    free(rollup.months.items);
    free(rollup.findings.items);
    free(rollup.uses.items);
    index_free(&rollup.index);
    key_free(&rollup.key);
}
