/* The one sink that every reader of prices feeds. A batch holds what some files say, ready to be
 * shown or stored, with the rows that could not be read. It touches no store. */
#ifndef PRICING_BATCH_BATCH_H
#define PRICING_BATCH_BATCH_H

#include "base/io/input.h"
#include "base/text/unit.h"
#include "planner/catalog/catalog.h"

/* What the user says about the files. Text is borrowed, and NULL if not given. */
struct import_options {
    const char *provider;
    const char *region;
    const char *instance;
    const char *currency;
    const char *unit;
    const char *sheet;
    int count;          /* of instances in a capacity block; 0 if not given */
    struct texts maps;  /* FROM=TO, for a heading or a cell */
    struct texts rates; /* EUR=1.10 */
    struct texts fills; /* COLUMN=VALUE, for blank cells */
    struct notation notation;
    struct date as_of;
    struct date today;
    struct progress *progress;
};

struct batch_file {
    const char *name;
    const char *format;
    const char *source;     /* for the prices that it gives */
    struct date own_date;   /* that it states */
    struct date changed_on; /* when it was saved */
    size_t added;           /* these two are set by whoever stores the batch */
    size_t repeated;
};

struct batch_place {
    size_t file;
    long row;
    uint64_t identity; /* equal for rows that say the same thing; set by batch_finish */
};

struct batch_offer {
    struct offer offer;
    struct batch_place at;
    int64_t precedence; /* of a feed's entries for one product in one zone, the highest counts */
    const char *zone;
};

/* A chip, an instance or a spot band. */
struct batch_row {
    enum catalog_part part;
    void *record;
    struct batch_place at;
};

struct batch {
    const struct import_options *options; /* borrowed */
    const struct catalog *known;          /* borrowed, and resolved */
    struct catalog names;                 /* the chips and instances known, and those read so far */
    LIST_OF(batch_file) files;
    LIST_OF(batch_offer) offers;
    LIST_OF(batch_row) rows;
    struct lines notes;
    struct lines bad_rows;
    struct lines columns; /* of quote sheets: a heading, a tab, and what it was read as */
    struct arena arena;   /* owns the text of all the above */

    /* What lasts from one file to the next. */
    struct index products;
    struct index said;
    struct key key;
    struct lines unknown_instances;
    struct currency bare_rate_for;
    LIST_OF(feed_page) pages;
    struct gcp_parts *gcp;
    size_t held; /* entries that readers have put by */
    size_t discounts;
    size_t discounted; /* list prices that those apply to */
};

/* These are for the readers, and are about the file that was begun last. */

struct batch_file *batch_begin_file(struct batch *batch, const char *name, struct date changed_on);
struct batch_file *batch_file(const struct batch *batch);
/* Its own date, else --as-of, else the day it was saved. */
struct date batch_date(const struct batch *batch, const struct batch_file *file);
/* False once the batch is past a limit. It may then have dropped text and bad rows. */
bool batch_check_size(const struct batch *batch, struct error *err);
/* Appends to a reader's own list of what may become prices, which counts against the limit. */
#define BATCH_HOLD(batch, list, value) ((batch)->held++, LIST_APPEND(list, value))
/* A clean copy that lasts as long as the batch. */
const char *batch_text(struct batch *batch, const char *text);
/* True only the first time that it is asked about these two texts. */
bool batch_is_first(struct batch *batch, const char *topic, const char *text);
void batch_note_once(struct batch *batch, const char *format, ...) PRINTF_LIKE(2, 3);
void batch_reject(struct batch *batch, const struct error *err);

/* Both borrow the record's text. */
void batch_add_offer(struct batch *batch, const struct offer *offer, long row);
void batch_add_row(struct batch *batch, enum catalog_part part, const void *record, long row);

#endif
