/* What the files that read a quote sheet share; quotes.c describes how they fit together. Errors
 * here name no file or row, as the caller adds those. */
#ifndef PRICING_QUOTES_ROW_H
#define PRICING_QUOTES_ROW_H

#include "pricing/quotes/headings.h"
#include "pricing/quotes/quotes.h"

enum { CHIPS_PER_RACK = 72, MAX_PRICE_COLUMNS = 32 };

/* A cell with the meaning of its column. `text` is "" if it is blank. */
struct cell {
    const char *text;
    const struct heading *heading;
};

/* What a title, a footnote or a line between rows says: "Term: 3 years". */
struct statement {
    const char *file; /* with the name of its sheet */
    long row;
    bool is_elsewhere; /* in a tab's name, or on a sheet of terms */
    struct cell cell;
};

/* The terms that a note or a title gives, each in words that its field's reader takes. */
enum { MAX_SAID = 8 };
struct saying {
    int count;
    struct cell cells[MAX_SAID];
    const char *unclear; /* a clause that bears on the price and is not understood, or NULL */
};
/* `title` names the text in messages. */
struct saying prose_read(const char *title, const char *text, struct arena *arena);
/* Whether a heading that is not understood still speaks of a term that changes the price. */
bool prose_bears_on_price(const char *heading);
#define UNCLEAR_PROSE "bears on the price, and is not understood; put what it says in a column"

/* A part of a deal's term, in months from 0. */
struct phase {
    int first; /* BLANK if the row is not a phase */
    int end;   /* BLANK if it lasts until the next */
};

/* An offer that was read from the sheet, by its place in the batch. */
struct deal_read {
    size_t place;
    const struct grid_row *row;
    struct phase phase; /* the last that it has taken in */
    int stated_months;  /* of the term; BLANK if only the phases give it */
};

/* A sheet's header, understood. */
struct quote_sheet {
    struct batch *batch;
    const struct sheet *sheet;
    const struct surroundings *around;
    LIST_OF(deal_read) deals;
    struct notation notation;
    struct heading *headings;            /* by position */
    size_t positions[QUOTE_FIELD_COUNT]; /* SHEET_NO_COLUMN if absent; prices are listed below */
    size_t prices[MAX_PRICE_COLUMNS];
    int price_count;
    struct cell fills[QUOTE_FIELD_COUNT]; /* for blank cells, from flags */
    LIST_OF(statement) statements;        /* for fields that no flag fills, in the sheet's order */
    struct unit usual_unit;               /* of prices: from flags, else from remarks */
    bool sells_tokens;                    /* some of its rows may be priced by the token */
    bool sells_hardware;
    struct arena arena;
};

bool quote_sheet_open(struct quote_sheet *sheet, struct error *err);
/* Decides whether the sheet sells tokens, and so what "Model" means. Call it once the headings are
 * read, and before they are given their positions. */
void quote_sheet_find_tokens(struct quote_sheet *sheet);
/* Takes what titles and footnotes say about every row. */
bool quote_sheet_read_remarks(struct quote_sheet *sheet, struct error *err);
/* What stands in for a blank cell in that row. */
struct cell quote_sheet_fill(const struct quote_sheet *sheet, enum quote_field field, long row);
/* The currency that prose names, and the unit if it is about prices. */
struct unit quote_unit_stated(const char *text);
/* The text that --map puts in place of this one, or NULL. */
const char *quote_mapped(struct texts maps, const char *text);

/* One offer being read. A row makes several if its prices are for different terms. */
struct quote {
    const struct quote_sheet *sheet;
    const struct grid_row *row;
    struct error *err;
    struct offer offer;
    struct cell price;
    struct unit price_unit;
    struct currency currency; /* of amounts that name none */
    bool is_per_token;        /* and so its cells about machines read as blank */
    bool has_known_instance;
    bool names_machine; /* and not just a chip: "8x H100", "HGX H100", "p5.48xlarge" */
    bool names_rack;
    int chips_ordered; /* as in "512x H100"; 0 if the name does not say */
    int instances;     /* that the row is for; 0 if it does not say */
    struct phase phase;
    int stated_months;
    struct cell said[QUOTE_FIELD_COUNT]; /* by the row's own notes; with no text if nothing is */
    enum quote_field preferred;          /* whose cell gives way to what is said, for a trial */
    enum basis counted;                  /* what a bare quantity is tried as */
    struct arena *scratch;               /* lasts as long as the row */
    struct buffer original;
};

struct amount {
    struct decimal number;
    double value;
    struct unit unit;    /* from the cell and its heading */
    struct phrase words; /* that are left */
};

struct cell quote_cell(const struct quote *quote, enum quote_field field);
struct cell quote_cell_at(const struct quote *quote, size_t position);
/* Names the cell's column and quotes its text, before the cause. Always false. */
bool quote_fail(const struct quote *quote, struct cell cell, const char *format, ...)
    PRINTF_LIKE(3, 4);
/* Says that the cell needs a unit, and how --map gives it one of two. Always false. */
bool quote_needs_unit(const struct quote *quote, struct cell cell, const char *noun,
                      const char *one, const char *other);
/* A number with its unit. `allowed` are other words that may stand with it, or NULL. */
bool quote_amount(const struct quote *quote, struct cell cell, const char *allowed,
                  struct amount *out);
/* The amount x times / parts, as dollars. One in another currency is kept as it was written. */
bool quote_usd(struct quote *quote, struct cell cell, const struct amount *amount, int64_t times,
               int64_t parts, int64_t *micros);
bool quote_share(const struct quote *quote, struct cell cell, const struct amount *amount,
                 double *share);
/* The chips that one of `basis` stands for. */
bool quote_chips_in(const struct quote *quote, struct cell cell, enum basis basis, int64_t *chips);
/* Whether it has a sign for "less than" or "more than". */
bool quote_is_bound(const char *text);
/* "64+", "up to 512" or "64-256", in place of one count. */
bool quote_is_span(struct cell cell);
bool quote_is_total(struct cell cell);
/* None, no, nil and the like. */
bool quote_says_none(struct cell cell);
/* Keeps a cell that holds no figure among the offer's notes. Always true. */
bool quote_keep_as_note(struct quote *quote, struct cell cell);
/* ":12", to follow the file's name; empty for a quote that was typed in. */
struct label quote_row_suffix(const struct quote *quote);
void quote_assume(const struct quote *quote, const char *format, ...) PRINTF_LIKE(2, 3);

/* The steps of reading a row, in order. */
bool quote_read_deal(struct quote *quote);
bool quote_read_unit(struct quote *quote);
bool quote_read_machine(struct quote *quote);
bool quote_read_counts(struct quote *quote);
bool quote_read_price(struct quote *quote);
bool quote_read_payments(struct quote *quote);
bool quote_read_extras(struct quote *quote);
bool quote_read_dates(struct quote *quote);

bool quote_read_prose(struct quote *quote);
bool quote_read_phase(struct quote *quote);
bool quote_read_minimum_spend(struct quote *quote);
bool quote_reconcile(struct quote *quote);
/* Reads one of the cells that quote_read_extras does. */
bool quote_read_extra(struct quote *quote, struct cell cell);
/* A time such as "30 days" counts from the quote's own date. */
bool quote_date(struct quote *quote, struct cell cell, struct date *out);
/* The term between the row's start and end dates, if it has an end. */
bool quote_read_end(struct quote *quote);

/* Whether a column holds the phases of a deal. */
bool phases_are_in(const struct sheet *sheet, size_t position);
/* Adds a later phase to the offer that its earlier ones made. */
bool phases_join(struct quote_sheet *sheet, const struct quote *later);
/* Refuses a deal whose last phase has no end. */
void phases_finish(const struct quote_sheet *sheet);
/* The month, from 0, of "M4", "year 2", "Q3" or "months 4-6". Its `first` is BLANK if it is none.
 */
struct phase phase_named(const char *text, enum period unit);

/* A row that is no machine, but a charge that goes with the sheet's machines. */
bool items_is_one(const struct quote_sheet *sheet, const struct grid_row *row);
/* Adds them to the offers that have been read. */
void items_apply(const struct quote_sheet *sheet);

/* Whether a price column holds a sum for the whole order. */
bool quote_is_sum(const struct heading *heading);
/* The row's sum for the whole term, in dollars, or NAN. */
double quote_stated_total_usd(const struct quote *quote);
/* Whether two figures are the same, as far as vendors' rounding goes. */
bool quote_agrees(double a, double b);
/* Sets a monthly fee against the rent. It is not charged if it only restates that. */
bool quote_check_fee(struct quote *quote, struct cell cell, int64_t *micros);
/* The column in which two readings of a row differ, or NULL. `but` lists those that may. */
const char *quote_difference(const struct offer *a, const struct offer *b, const char *const *but);
/* A row that is priced by the token has quote_read_tokens in place of the first five steps. */
bool quote_is_per_token(const struct quote *quote);
bool quote_read_tokens(struct quote *quote);
bool quote_has_token_price(const struct quote *quote);
bool quote_field_is_for_machines(enum quote_field field);
/* Refuses a blank provider, and gives the region the name that the provider has for it. */
bool quote_check_provider(struct quote *quote);

/* The cell that prices the row on this column's terms; with no digits if there is none. */
struct cell quote_choose_price(const struct quote *quote, const struct heading *column);
bool quote_same_deal(const struct heading *a, const struct heading *b);
/* A price as dollars for an instance-hour. */
bool quote_hourly(struct quote *quote, struct cell cell, struct amount amount, int64_t *micros);
/* A count as instances. */
bool quote_instances(const struct quote *quote, struct cell cell, const struct amount *amount,
                     double *instances);
bool quote_read_ramp(struct quote *quote, enum quote_field field);
/* The instance-hours of the first term, or 0 if the row gives no quantity or no term. */
int64_t quote_term_hours(const struct quote *quote);

#endif
