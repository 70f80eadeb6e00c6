/* A batch is what one import has read: the offers and hardware of its files, ready to be shown
 * or stored, and the rows that could not be read. Every reader of prices adds to one. It touches
 * no store; pricing/import.h opens and finishes it. */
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
    const char *source;     /* the `source` of each price in it */
    struct date own_date;   /* the date that the file states, if any */
    struct date changed_on; /* when it was saved */
    size_t added;           /* these two are set by whoever stores the batch */
    size_t repeated;
};

/* Where a row came from. */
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
    const struct catalog *known;          /* borrowed, and linked */
    struct catalog names;                 /* the chips and instances known, and those read so far */
    LIST_OF(batch_file) files;
    LIST_OF(batch_offer) offers;
    LIST_OF(batch_row) rows;
    struct lines notes;
    struct lines bad_rows;
    bool is_spoilt;       /* a bad row is part of a deal, so the other rows are wrong without it */
    struct lines columns; /* of quote sheets: a heading, a tab, and what it was read as */
    struct arena arena;   /* owns the text of all the above */

    /* The readers' working state, which lasts from one file to the next. */
    struct index products; /* a feed's product in one zone, to its place in `offers` */
    struct index seen;     /* for batch_is_first */
    struct key key;        /* scratch, for any lookup */
    struct lines unknown_instances;
    struct lines unpriced_instances;
    struct currency bare_rate_for; /* the currency that a --rate without a code was taken for */
    LIST_OF(feed_page) pages;
    struct gcp_parts *gcp;
    size_t deferred; /* entries added by BATCH_DEFER */
    size_t discounts;
    size_t discounted; /* list prices that the discounts apply to */
};

/* These are for the readers, and are about the file that was begun last. */

struct batch_file *batch_begin_file(struct batch *batch, const char *name, struct date changed_on);
struct batch_file *batch_file(const struct batch *batch);
/* The date of a file's prices: the one that it states, else --as-of, else the day it was saved. */
struct date batch_date(const struct batch *batch, const struct batch_file *file);
/* False once the batch is past a limit. It may then have dropped text and bad rows. */
bool batch_check_size(const struct batch *batch, struct error *err);
/* Appends to a list in which a reader keeps entries that may become prices later, and counts the
 * entry against the limit on prices. */
#define BATCH_DEFER(batch, list, value) ((batch)->deferred++, LIST_APPEND(list, value))
/* A normalised copy, which lasts as long as the batch. */
const char *batch_text(struct batch *batch, const char *text);
/* True only the first time that it is asked about these two texts. */
bool batch_is_first(struct batch *batch, const char *topic, const char *text);
void batch_note_once(struct batch *batch, const char *format, ...) PRINTF_LIKE(2, 3);
void batch_reject(struct batch *batch, const struct error *err);

/* Both copy the record but not its text, which must last as long as the batch. */
void batch_add_offer(struct batch *batch, const struct offer *offer, long row);
void batch_add_row(struct batch *batch, enum catalog_part part, const void *record, long row);

#endif
