#include "report/approval/business_case.h"

#include <stdlib.h>

/* Approvals store these names. */
const char *const topic_names[] = {"standing", "reason", "break-even", "risk", "answer", NULL};
const char *const prominence_names[] = {"chart", "memo", "workbook", NULL};

#define NOTE(member, kind) COLUMN(case_note, member, COLUMN_##kind)
static const struct column note_columns[] = {
    {NOTE(topic, CHOICE), .required = true, .choices = topic_names},
    {NOTE(text, TEXT)},
};

#define OPTION(member, kind) COLUMN(case_option, member, COLUMN_##kind)
static const struct column option_columns[] = {
    {OPTION(rank, WHOLE), .required = true},
    {OPTION(prominence, CHOICE), .required = true, .choices = prominence_names},
    {OPTION(name, TEXT)},
    {OPTION(description, TEXT)},
    {OPTION(gpus, WHOLE)},
    {OPTION(total_cents, SIGNED)},
    {OPTION(present_value_cents, SIGNED)},
    {OPTION(resale_cents, SIGNED)},
    {OPTION(verdict, TEXT)},
};

#define POINT(member, kind) COLUMN(case_point, member, COLUMN_##kind)
static const struct column point_columns[] = {
    {POINT(rank, WHOLE), .required = true},
    {POINT(month, DATE), .required = true},
    {POINT(cumulative_cents, SIGNED)},
};

#define WORKLOAD(member, kind) COLUMN(case_workload, member, COLUMN_##kind)
static const struct column workload_columns[] = {
    {WORKLOAD(name, TEXT)},
    {WORKLOAD(need, TEXT)},
    {WORKLOAD(sizing, TEXT)},
};

#define ASSUMPTION(member, kind) COLUMN(case_assumption, member, COLUMN_##kind)
static const struct column assumption_columns[] = {
    {ASSUMPTION(name, TEXT)}, {ASSUMPTION(title, TEXT)},  {ASSUMPTION(value, TEXT)},
    {ASSUMPTION(unit, TEXT)}, {ASSUMPTION(source, TEXT)}, {ASSUMPTION(is_key, ANSWER)},
};

#define PRICE(member, kind) COLUMN(case_price, member, COLUMN_##kind)
static const struct column price_columns[] = {
    {PRICE(rank, WHOLE), .required = true},
    {PRICE(provider, TEXT)},
    {PRICE(item, TEXT)},
    {PRICE(purchase, TEXT)},
    {PRICE(category, TEXT)},
    {PRICE(unit, TEXT)},
    {PRICE(low_micros, SIGNED)},
    {PRICE(high_micros, SIGNED)},
    {PRICE(as_of, DATE)},
    {PRICE(source, TEXT)},
};

static const struct column term_columns[] = {
    {COLUMN(case_term, deal, COLUMN_WHOLE), .required = true},
    {COLUMN(case_term, title, COLUMN_TEXT)},
    {COLUMN(case_term, text, COLUMN_TEXT)},
};

#define BID(member, kind) COLUMN(case_bid, member, COLUMN_##kind)
static const struct column bid_columns[] = {
    {BID(rank, WHOLE)}, {BID(vendor, TEXT)},        {BID(is_chosen, ANSWER)}, {BID(name, TEXT)},
    {BID(price, TEXT)}, {BID(total_cents, SIGNED)}, {BID(outcome, TEXT)},
};

/* Approvals store these lists under the names dossier_notes and so on, which cannot change. */
#define RECORD(part)                                                                               \
    const struct record_type case_##part##_record = {"dossier_" #part "s", part##_columns,         \
                                                     COUNT_OF(part##_columns),                     \
                                                     sizeof(struct case_##part)}
RECORD(note);
RECORD(option);
RECORD(point);
RECORD(workload);
RECORD(assumption);
RECORD(price);
RECORD(term);
RECORD(bid);

void business_case_note(struct business_case *business_case, enum topic topic, struct buffer *text)
{
    LIST_APPEND(&business_case->notes,
                ((struct case_note){topic, buffer_finish(text, &business_case->arena)}));
    *text = (struct buffer){0};
}

void business_case_free(struct business_case *business_case)
{
    free(business_case->notes.items);
    free(business_case->options.items);
    free(business_case->points.items);
    free(business_case->workloads.items);
    free(business_case->assumptions.items);
    free(business_case->prices.items);
    free(business_case->terms.items);
    free(business_case->bids.items);
    arena_free(&business_case->arena);
    *business_case = (struct business_case){0};
}

const struct case_option *case_option_ranked(const struct business_case *business_case, int rank)
{
    for (size_t i = 0; i < business_case->options.count; i++)
        if (business_case->options.items[i].rank == rank)
            return &business_case->options.items[i];
    return NULL;
}

struct table case_options_table(const struct business_case *business_case, const char *name,
                                size_t top)
{
    static const struct table_column columns[] = {
        NUMBER_COLUMN("rank"),       TEXT_COLUMN("option"),      TEXT_COLUMN("purchases"),
        NUMBER_COLUMN("gpus"),       NUMBER_COLUMN("total_usd"), NUMBER_COLUMN("present_value_usd"),
        NUMBER_COLUMN("resale_usd"), TEXT_COLUMN("verdict")};
    struct table table = table_new(name, columns, COUNT_OF(columns));
    for (size_t i = 0; i < business_case->options.count && i < top; i++) {
        const struct case_option *option = &business_case->options.items[i];
        table_add_count(&table, option->rank);
        table_add(&table, option->name);
        table_add(&table, option->description);
        table_add_count(&table, option->gpus);
        table_add_cents(&table, option->total_cents);
        table_add_cents(&table, option->present_value_cents);
        table_add_cents(&table, -option->resale_cents);
        table_add(&table, option->verdict);
    }
    return table;
}

const struct case_point *case_curve(const struct business_case *business_case, int rank, int *count)
{
    const struct case_point *first = NULL;
    *count = 0;
    for (size_t i = 0; i < business_case->points.count; i++) {
        if (business_case->points.items[i].rank != rank ||
            (first && first + *count != &business_case->points.items[i]))
            continue;
        first = first ? first : &business_case->points.items[i];
        ++*count;
    }
    return first;
}

int case_deal_count(const struct business_case *business_case)
{
    int count = 0;
    for (size_t i = 0; i < business_case->terms.count; i++)
        count += !i || business_case->terms.items[i].deal != business_case->terms.items[i - 1].deal;
    return count;
}

struct table case_terms_table(const struct business_case *business_case, int most)
{
    const struct case_term *terms = business_case->terms.items;
    int deals = case_deal_count(business_case);
    size_t each = deals ? business_case->terms.count / (size_t)deals : 0;
    size_t shown = (size_t)int_min(deals, most);
    struct table table = {.name = "terms"};
    table_add_column(&table, (struct table_column)TEXT_COLUMN(deals ? terms->title : ""));
    for (size_t deal = 0; deal < shown; deal++)
        table_add_column(&table, (struct table_column)TEXT_COLUMN(terms[deal * each].text));
    for (size_t row = 1; row < each; row++) {
        bool is_stated = false;
        for (size_t deal = 0; deal < shown; deal++)
            is_stated |= terms[deal * each + row].text[0] != 0;
        if (is_stated)
            table_add(&table, terms[row].title);
        for (size_t deal = 0; is_stated && deal < shown; deal++)
            table_add(&table,
                      terms[deal * each + row].text[0] ? terms[deal * each + row].text : "none");
    }
    return table;
}
