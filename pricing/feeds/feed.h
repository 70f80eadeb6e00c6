/* What the readers of providers' price lists share. A reader fails only if its file cannot be
 * read at all. An entry that it wants but cannot understand is a bad row. */
#ifndef PRICING_FEEDS_FEED_H
#define PRICING_FEEDS_FEED_H

#include "base/io/json_stream.h"
#include "base/sheet/grid.h"
#include "pricing/batch/batch.h"

typedef bool feed_reader(struct batch *batch, struct input *input, struct error *err);
feed_reader azure_read, coreweave_read, gpuhunt_read, gpurentalprices_read, oci_read, skypilot_read;

/* A page of a paged reply. */
struct feed_page {
    const char *format;
    size_t file;
    long items;
    const char *next; /* its link or token; "" on the last page */
};

/* The catalog's instance, or NULL. An unknown name that looks like an accelerator's is reported. */
const struct instance *feed_instance(struct batch *batch, const char *provider, const char *name);
void feed_report_unknown(struct batch *batch, const char *provider, const char *name);
/* An offer of that machine, with no price yet. Its text is borrowed until feed_add. */
struct offer feed_offer(const struct batch *batch, const struct instance *machine,
                        const char *region, enum purchase_kind purchase);

/* A price as a feed writes it. */
struct feed_amount {
    const char *text;
    const char *currency; /* "" is USD */
    long row;
    int64_t times; /* the price is text x times / parts; 0 is 1 */
    int64_t parts;
    enum decimal_mark mark; /* unless it is given, 1.234 is a fraction and 1,234 is refused */
};

/* Converts a price to micro-dollars. False if it is blank, a word such as N/A, or bad. A price
 * in another currency is also noted on the offer as written. */
bool feed_micros(struct batch *batch, struct feed_amount amount, struct offer *offer,
                 int64_t *micros);
/* Adds the offer if it is priced. Of the entries for one product in one zone the highest
 * precedence counts. Of its zones the cheapest counts for spot, and otherwise the dearest. */
void feed_add(struct batch *batch, const struct offer *offer, const char *zone, int64_t precedence,
              long row);
/* feed_micros and then feed_add, for an offer with one hourly price. */
void feed_add_hourly(struct batch *batch, struct offer offer, struct feed_amount amount,
                     const char *zone, int64_t precedence);
void feed_reject(struct batch *batch, long row, const char *format, ...) PRINTF_LIKE(3, 4);
/* Blank if it is no date. */
struct date feed_date(const char *text);
/* Warns if the file's time makes its prices look much newer than its latest entry. */
void feed_note_latest(struct batch *batch, struct date latest);
/* Joins zones, and reports missing pages and unknown instances. */
void feed_finish(struct batch *batch);
void feed_check_pages(struct batch *batch);

/* A JSON list of items: under `key` in each page, or bare, or one item after another. Embed it
 * first in a struct of your own. */
struct feed_list {
    struct json_reader reader;
    struct batch *batch;
    const char *key;
    const char *next_key; /* of the link or token for the next page */
    bool (*take)(struct feed_list *list, const struct node *item, struct error *err);
    struct feed_page page;
    bool is_paged;
};
bool feed_read_list(struct feed_list *list, struct input *input, struct error *err);

/* A delimited table whose header is the first row that has the first of `columns`. Embed it first
 * in a struct of your own. */
enum { MAX_FEED_COLUMNS = 24 };
struct feed_table {
    struct row_sink sink;
    struct batch *batch;
    const char *const *columns; /* NULL-terminated */
    size_t required;            /* so many of the first must be there */
    void (*take)(struct feed_table *table);
    const struct grid_row *row;
    size_t positions[MAX_FEED_COLUMNS];
    size_t width; /* 0 until the header */
};
bool feed_read_table(struct feed_table *table, struct input *input, struct error *err);
/* Of the current row; "" if there is no such column. */
const char *feed_cell(const struct feed_table *table, size_t column);
struct feed_amount feed_cell_amount(const struct feed_table *table, size_t column);

#endif
