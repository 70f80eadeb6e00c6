/* The Prices view: list prices, your quotes and their history, and the ways to change them. */
#ifndef TUI_PRICES_VIEW_H
#define TUI_PRICES_VIEW_H

#include "app/prices/import.h"
#include "report/catalog/catalog_tables.h"
#include "tui/shell/jobs.h"
#include "tui/widgets/list.h"

extern const struct view prices_view;

enum prices_page { PRICES_LIST, PRICES_QUOTES, PRICES_HISTORY, PRICES_IMPORTS, PRICES_PAGE_COUNT };

typedef void prices_writer(struct screen *screen, int width, struct lines *out);

/* What the store has besides the catalog. */
struct price_records {
    long catalog_version;
    struct catalog quotes;
    struct catalog history;
    size_t retired;
    struct import_log log;
};

struct prices_list {
    struct listing listing;
    const struct offer **offers; /* one for each row, on the pages that list offers */
    uint64_t rows_from;          /* a hash of what its rows and their ranks depend on */
    long ranking_version;
};

struct prices_state {
    int page;
    struct prices_list lists[PRICES_PAGE_COUNT];
    struct label chip;             /* the only one whose prices are listed, or nothing */
    int sought_quote;              /* the id to put the cursor on once it is listed, or 0 */
    struct price_records *records; /* up to date while the page's list is not pending */

    prices_writer *write_text; /* what prices_show_text shows */
    int template_kind;

    /* Each is private to the file that defines it. */
    struct quote_form *form;
    struct importing *importing;
    struct updating *updating;
};

struct prices_state *prices_state(struct screen *screen);
void prices_release(struct screen *screen);
/* The page's list, which may be pending. */
struct prices_list *prices_list(struct screen *screen);
/* False, having said so, while it is. */
bool prices_list_is_ready(struct screen *screen);
/* The offer under the cursor, or NULL. */
const struct offer *prices_offer(struct screen *screen);
struct price_view prices_view_of(const struct app *app, const struct label *chip, bool for_people);
/* The offers that the filter lets through, in the order shown. The caller frees the array. */
const struct offer **prices_shown(struct screen *screen, size_t *count);
/* Each opens the view. */
void prices_show_chip(struct screen *screen, const char *chip);
void prices_show_quote(struct screen *screen, int id);

/* All that is known of the offer under the cursor, and the listed quotes' terms side by side. */
prices_writer prices_write_offer, prices_write_terms;
/* Opens a page of text that scrolls. */
void prices_show_text(struct screen *screen, prices_writer *write);

/* The store as a job has opened it after changing it. */
struct reopened {
    struct app app; /* closed unless `ok` */
    bool ok;
    struct error err;
};

/* For a job's thread. */
void prices_reopen(const struct app *like, struct reopened *out);
/* For the `finish` of a JOB_PRICES. It takes `fresh` over, ranks on it, and lets `u` take these
 * imports back. If the plan cannot be ranked on it, they are taken back at once. */
bool prices_changed(struct screen *screen, struct import_undo undo, struct label what,
                    struct reopened *fresh);
/* The same for one import that has just been made on the screen's thread. It starts a job, and the
 * ranking and the lists are pending until that ends. `then` is called with `subject` unless the
 * import is taken back. */
void prices_take_in(struct screen *screen, int import_id, struct label what,
                    void (*then)(struct screen *screen, int subject), int subject);
/* Starts a job. Ask jobs_are_idle first. */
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
