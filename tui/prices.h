/* What the parts of the Prices view share. */
#ifndef TUI_PRICES_H
#define TUI_PRICES_H

#include "app/import.h"
#include "report/catalog_tables.h"
#include "tui/listing.h"

enum prices_page { PRICES_LIST, PRICES_QUOTES, PRICES_HISTORY, PRICES_IMPORTS, PRICES_PAGE_COUNT };

typedef void prices_writer(struct screen *screen, int width, struct lines *out);

struct prices_list {
    struct listing listing;
    const struct offer **offers; /* one for each row, on the pages that list offers */
    long edition;                /* 0 once it is out of date */
};

struct prices_state {
    int page;
    struct prices_list lists[PRICES_PAGE_COUNT];
    struct label chip; /* the only one whose prices are listed, or nothing */

    long catalog_edition; /* of the next four */
    struct catalog quotes;
    struct catalog history;
    size_t retired;
    struct import_log log;

    prices_writer *write_text; /* what prices_show_text shows */
    int template_kind;

    /* Each is private to the file that defines it. */
    struct quote_form *form;
    struct importing *importing;
    struct updating *updating;
};

/* With what it keeps of the store up to date. */
struct prices_state *prices_state(struct screen *screen);
void prices_release(struct screen *screen);
struct prices_list *prices_list(struct screen *screen);
/* The offer under the cursor, or NULL. */
const struct offer *prices_offer(struct screen *screen);
void prices_outdate(struct screen *screen);
struct price_view prices_view_of(struct screen *screen, bool for_people);
/* The offers that the filter lets through, in the order shown. The caller frees the array. */
const struct offer **prices_shown(struct screen *screen, size_t *count);
/* Each opens the view. The second returns the quote, or NULL if it is not there. */
void prices_show_chip(struct screen *screen, const char *chip);
const struct offer *prices_show_quote(struct screen *screen, int id);

/* All that is known of the offer under the cursor, and the listed quotes' terms side by side. */
prices_writer prices_write_offer, prices_write_terms;
/* Opens a page of text that scrolls. */
void prices_show_text(struct screen *screen, prices_writer *write);

/* Ranks on the store as these imports have left it, and lets `u` take them back. If the plan cannot
 * be ranked on it, they are taken back at once. `fresh` is taken over, if a chore
 * has opened it since; it may be closed, or NULL. */
bool prices_changed(struct screen *screen, struct shelf shelf, struct label what,
                    struct app *fresh);
/* For a chore: leaves `out` closed if it fails. */
void prices_open_fresh(const struct app *like, struct app *out);
void prices_undo_import(struct screen *screen, int id);

void quote_form_add(struct screen *screen);
void quote_form_change(struct screen *screen, const struct offer *quote);
void quote_form_copy(struct screen *screen, const struct offer *offer);
/* Brings up a quote that an earlier run left unsaved. False if there is none. */
bool quote_form_offer_kept(struct screen *screen);
void quote_form_free(struct quote_form *form);

void importing_ask(struct screen *screen);
void importing_free(struct importing *importing);

void updating_ask(struct screen *screen);
void updating_free(struct updating *updating);

void prices_ask_template(struct screen *screen);
void prices_ask_export(struct screen *screen);

#endif
