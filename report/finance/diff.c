#include "report/finance/diff.h"

#include <stdlib.h>

enum { INDENT = 2 };

static const struct {
    const char *title;
    const char *meaning;
} effects[EFFECT_COUNT] = {
    [EFFECT_PRICE] = {"Price", "other rates for the same"},
    [EFFECT_QUANTITY] = {"Quantity", "more or fewer GPU-hours"},
    [EFFECT_MIX] = {"Mix", "other sellers, chips, terms"},
};

static const char *const money_keys[] = {"before_usd", "after_usd",    "change_usd",
                                         "price_usd",  "quantity_usd", "mix_usd"};
enum { FIRST_CHANGE = 2, MONEY_COUNT = COUNT_OF(money_keys) };

static int64_t money_at(const struct pvm_figures *figures, int place)
{
    if (place == FIRST_CHANGE)
        return pvm_change_cents(figures);
    return place < FIRST_CHANGE ? figures->cents[place]
                                : figures->effect_cents[place - FIRST_CHANGE - 1];
}

static void note_differences(struct diff *diff, const struct book *book)
{
    const struct book_head *head = &book->head;
    struct book_totals totals = book_totals(book);
    const struct book_head *first = &diff->sides[0].book->head;
    if (head->start.day != first->start.day || head->horizon_months != first->horizon_months)
        lines_add_once(&diff->notes, "The plans cover different months, which shows as quantity.");
    if (head->tax_share > 0 || head->contingency_share > 0)
        lines_add_once(&diff->notes, "Amounts include tax and contingency.");
    if (head->tax_share != first->tax_share || head->contingency_share != first->contingency_share)
        lines_add_once(&diff->notes, "The plans have different rates of tax or contingency, and "
                                     "that is part of the change.");
    if (totals.requested_cents != totals.total_cents)
        lines_add_once(&diff->notes, "Amounts are after resale, which is a forecast.");
    if (!text_equal(head->currency, "USD"))
        lines_add_once(&diff->notes, "Amounts are in US dollars, not the reporting currency.");
}

void diff_borrow(struct diff *diff, const char *key, const char *title, const struct book *book)
{
    struct diff_side *side = &diff->sides[diff->count++];
    side->key = key;
    side->title = arena_printf(&diff->notes.arena, "%s", title);
    side->book = book;
    note_differences(diff, book);
}

void diff_take(struct diff *diff, const char *key, const char *title, struct book book)
{
    diff->sides[diff->count].own = book;
    diff_borrow(diff, key, title, &diff->sides[diff->count].own);
}

void diff_free(struct diff *diff)
{
    for (int i = 0; i < diff->count; i++)
        book_free(&diff->sides[i].own);
    lines_free(&diff->notes);
    diff->count = 0;
}

static struct price_volume_mix pvm_to(const struct diff *diff, int side)
{
    return pvm_build(diff->sides[0].book, diff->sides[side].book);
}

static struct label signed_in_full(int64_t cents)
{
    return label_printf("%s%.60s", cents > 0 ? "+" : "", money_cents_full(cents).text);
}

static struct label compact_or_dash(int64_t cents)
{
    return cents ? money_cents_compact(cents) : label_printf("-");
}

static struct label signed_compact(int64_t cents)
{
    return label_printf("%s%.60s", cents > 0 ? "+" : "", compact_or_dash(cents).text);
}

static struct table effects_table(const struct pvm_figures *total)
{
    static const struct table_column columns[] = {
        TEXT_COLUMN("effect"), NUMBER_COLUMN("amount"), {"meaning", .drop_order = 1}};
    struct table table = table_new("effects", columns, COUNT_OF(columns));
    for (int i = 0; i <= EFFECT_COUNT; i++) {
        int64_t cents = i < EFFECT_COUNT ? total->effect_cents[i] : pvm_change_cents(total);
        table_add(&table, i < EFFECT_COUNT ? effects[i].title : "Change");
        table_add_cents_as(&table, cents, signed_in_full);
        if (i < EFFECT_COUNT)
            table_add(&table, cents ? effects[i].meaning : "");
        else if (cents && total->cents[BEFORE] > 0)
            table_add_change(&table, (double)cents / (double)total->cents[BEFORE], 1);
        else
            table_add(&table, "");
    }
    return table;
}

struct table diff_effects(const struct diff *diff)
{
    struct price_volume_mix pvm = pvm_to(diff, 1);
    free(pvm.items);
    return effects_table(&pvm.total);
}

static struct table products_table(const struct price_volume_mix *pvm)
{
    static const struct table_column columns[] = {{"Product", .min_width = 22},
                                                  {"Machine", .min_width = 12, .drop_order = 4},
                                                  {"Region", .drop_order = 1},
                                                  {"GPU-hours", .is_number = true, .drop_order = 3},
                                                  NUMBER_COLUMN("Before"),
                                                  NUMBER_COLUMN("After"),
                                                  {"Change", .is_number = true, .drop_order = 2},
                                                  NUMBER_COLUMN("Price"),
                                                  NUMBER_COLUMN("Quantity"),
                                                  NUMBER_COLUMN("Mix")};
    struct table table = table_new("products", columns, COUNT_OF(columns));
    for (size_t i = 0; i < pvm->count; i++) {
        const struct book_contract *product = pvm->items[i].product;
        const struct pvm_figures *figures = &pvm->items[i].figures;
        table_addf(&table, "%s%s%s %s%s", product->provider, product->chip[0] ? " " : "",
                   product->chip, purchase_names[product->purchase],
                   product->term_months > 0 ? label_printf(" %dm", product->term_months).text : "");
        table_add(&table, product->item);
        table_add(&table, product->region);
        table_addf(&table, "%s to %s", number_grouped(figures->gpu_hours[BEFORE], 0).text,
                   number_grouped(figures->gpu_hours[AFTER], 0).text);
        for (int place = 0; place < MONEY_COUNT; place++)
            table_add_cents_as(&table, money_at(figures, place),
                               place < FIRST_CHANGE ? compact_or_dash : signed_compact);
    }
    return table;
}

/* Frees the table. */
static void add_indented(struct table table, size_t first_line, int width, struct lines *out)
{
    struct lines rows = {0};
    table_to_lines(&table, width - INDENT, &rows);
    for (size_t i = first_line; i < rows.count; i++)
        lines_add(out, "%*s%s", INDENT, "", rows.items[i]);
    lines_free(&rows);
    table_free(&table);
}

static void add_side(const struct diff *diff, int place, int width, struct lines *out)
{
    const struct diff_side *side = &diff->sides[place];
    struct price_volume_mix pvm = pvm_to(diff, place);
    lines_add(out, "%s: %s", side->title, money_cents_full(pvm.total.cents[AFTER]).text);
    lines_wrap(out, "  ", arena_printf(&out->arena, "%s.", side->book->head.option), width);
    for (size_t i = 0; !place && i < diff->notes.count; i++)
        lines_wrap(out, "  ! ", diff->notes.items[i], width);
    if (place)
        add_indented(effects_table(&pvm.total), 1, width, out);
    if (place && pvm.count > 1) {
        lines_add(out, "%s", "");
        add_indented(products_table(&pvm), 0, width, out);
    }
    free(pvm.items);
}

void diff_to_lines(const struct diff *diff, int width, struct lines *out)
{
    for (int i = 0; i < diff->count; i++) {
        if (i)
            lines_add(out, "%s", "");
        add_side(diff, i, width, out);
    }
}

static struct table new_table(void)
{
    static const struct table_column columns[] = {TEXT_COLUMN("comparison"),
                                                  TEXT_COLUMN("provider"),
                                                  TEXT_COLUMN("region"),
                                                  TEXT_COLUMN("instance"),
                                                  TEXT_COLUMN("chip"),
                                                  TEXT_COLUMN("purchase"),
                                                  NUMBER_COLUMN("term_months"),
                                                  NUMBER_COLUMN("before_gpu_hours"),
                                                  NUMBER_COLUMN("after_gpu_hours")};
    struct table table = table_new("products", columns, COUNT_OF(columns));
    for (int place = 0; place < MONEY_COUNT; place++)
        table_add_column(&table, (struct table_column)NUMBER_COLUMN(money_keys[place]));
    return table;
}

static void add_rows(struct table *table, const char *key, const struct price_volume_mix *pvm)
{
    for (size_t i = 0; i < pvm->count; i++) {
        const struct pvm_line *line = &pvm->items[i];
        const struct book_contract *product = line->product;
        const char *const texts[] = {
            key,           product->provider, product->region,
            product->item, product->chip,     purchase_names[product->purchase]};
        for (size_t t = 0; t < COUNT_OF(texts); t++)
            table_add(table, texts[t]);
        table_add_count(table, int_max(0, product->term_months));
        for (int side = 0; side < BOTH_BOOKS; side++)
            table_add_number(table, line->figures.gpu_hours[side], 1);
        for (int place = 0; place < MONEY_COUNT; place++)
            table_add_cents(table, money_at(&line->figures, place));
    }
}

struct table diff_table(const struct diff *diff)
{
    struct table table = new_table();
    for (int i = 1; i < diff->count; i++) {
        struct price_volume_mix pvm = pvm_to(diff, i);
        add_rows(&table, diff->sides[i].key, &pvm);
        free(pvm.items);
    }
    return table;
}

static void put_side(struct json_writer *json, const struct diff_side *side)
{
    json_put_text(json, "title", side->title);
    json_put_text(json, "option", side->book->head.option);
    json_put_text(json, "start", month_label(month_of(side->book->head.start)).text);
    json_put_whole(json, "horizon_months", side->book->head.horizon_months);
}

static void put_comparison(struct json_writer *json, const struct diff *diff, int side)
{
    struct price_volume_mix pvm = pvm_to(diff, side);
    struct table table = new_table();
    add_rows(&table, diff->sides[side].key, &pvm);
    json_begin_object(json, NULL);
    json_put_text(json, "comparison", diff->sides[side].key);
    put_side(json, &diff->sides[side]);
    for (int place = 0; place < MONEY_COUNT; place++)
        json_put_literal(json, money_keys[place],
                         money_cents_plain(money_at(&pvm.total, place)).text);
    table_write_json(&table, json);
    json_end_object(json);
    table_free(&table);
    free(pvm.items);
}

void diff_write_json(const struct diff *diff, FILE *stream)
{
    struct json_writer json = {.stream = stream};
    json_begin_object(&json, NULL);
    json_begin_object(&json, "from");
    put_side(&json, &diff->sides[0]);
    json_end_object(&json);
    json_begin_array(&json, "comparisons");
    for (int i = 1; i < diff->count; i++)
        put_comparison(&json, diff, i);
    json_end_array(&json);
    json_put_lines(&json, "notes", &diff->notes);
    json_end_object(&json);
}
