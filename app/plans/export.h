/* Everything that can be exported, as one table that the command line and the screen both read. */
#ifndef APP_PLANS_EXPORT_H
#define APP_PLANS_EXPORT_H

#include "app/app.h"
#include "finance/budget.h"
#include "report/approval/documents.h"
#include "report/ranking/ranking_text.h"

/* All of it is borrowed. */
struct export_request {
    const struct export_layout *layout;
    const struct app *app;
    enum interval by;
    enum csv_dialect dialect;
    const struct book *book;
    const struct business_case
        *business_case;          /* the book's; NULL to build it from the result when needed */
    const struct result *result; /* NULL if the book was stored, and has no ranking behind it */
    size_t top;                  /* how many of the ranking's options */
    struct shortlist compared;   /* with fewer than two, comparison_fill adds more */
};

/* A layout has exactly one of the three functions. The first two make a table, which is written as
 * CSV. */
struct export_layout {
    const char *name;
    const char *extension;
    const char *summary;
    struct table (*of_book)(const struct book *book, enum interval by);
    struct table (*of_ranking)(const struct export_request *request);
    bool (*save)(const struct export_request *request, const char *path, struct error *err);
};

/* Ends with a NULL name. The first with an extension is what that extension alone picks. */
extern const struct export_layout export_layouts[];

/* NULL after an error. */
const struct export_layout *export_layout_named(const char *name, struct error *err);
const struct export_layout *export_layout_for(const char *path, struct error *err);

/* False if the layout is no table, or needs a ranking or a business case and the request has
 * neither. */
bool export_table(const struct export_request *request, struct table *out, struct error *err);
/* An error if the file is a sheet that someone may have filled in: a table, but no export's. */
bool export_check_replaceable(const char *path, struct error *err);
/* Writes a temporary file and renames it. The path's extension must be the layout's. */
bool export_save(const struct export_request *request, const char *path, struct error *err);
/* Adds "Wrote option 1 to plan.csv: $1,234.50 in all." */
void export_describe(const struct export_request *request, const char *path, struct buffer *out);

#endif
