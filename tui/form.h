/* The plan as a form: a row for each field, made from the field table. */
#ifndef TUI_FORM_H
#define TUI_FORM_H

#include "tui/screen.h"

enum { NOT_A_WORKLOAD = -1 };

enum row_kind { ROW_FIELD, ROW_WORKLOAD, ROW_HEADING, ROW_ADD, ROW_MORE };

struct form_row {
    enum row_kind kind;
    const struct field *field; /* a workload's own row has its name field */
    int workload;
    const char *heading;
};

/* The caller frees the items. */
struct form_rows {
    struct form_row *items;
    size_t count;
    size_t capacity;
};

struct form_rows form_rows(const struct screen *screen);
struct form_row form_current_row(const struct screen *screen);
/* Puts the cursor on the row that is this one, if it is still shown. */
void form_go_to(struct screen *screen, struct form_row row);
/* NULL for a row outside any workload. */
const struct workload *form_workload(const struct screen *screen, struct form_row row);
/* The row's value as it would be typed, or for a blank what the planner took, if that is simple. */
void form_value(const struct screen *screen, struct form_row row, struct buffer *out);

/* The value one press of an arrow away from `current`. False if the field has none. */
bool form_step(const struct catalog *catalog, const struct field *field, const char *current,
               int direction, struct label *out);

#endif
