/* The plan as a form: a row for each field, made from the field table. */
#ifndef TUI_RANK_PLAN_FORM_H
#define TUI_RANK_PLAN_FORM_H

#include "tui/shell/screen.h"

/* Fields come in groups, which fold: one for each workload, holding and promise, then these. */
enum {
    FIRST_HOLDING = MAX_WORKLOADS,
    FIRST_PROMISE = FIRST_HOLDING + MAX_ENTRIES,
    GROUP_PLAN = FIRST_PROMISE + MAX_ENTRIES,
    GROUP_ONLY,
    GROUP_LIMITS,
    GROUP_ASSUMPTIONS,
    GROUP_FINANCE,
    GROUP_COUNT
};

enum row_kind {
    ROW_FIELD,
    ROW_WORKLOAD, /* heads a workload, a holding or a promise */
    ROW_SECTION,  /* heads any other group, and folds it */
    ROW_MORE,     /* folds a workload's rarely used fields */
    ROW_ADD,      /* adds a workload */
    ROW_CASES     /* adds a low and a high case, or removes all */
};

struct plan_row {
    enum row_kind kind;
    const struct field *field; /* a workload's own row has its name field */
    int group;
    int folded; /* how many fields a section or a "more" row hides */
};

/* The caller frees the items. */
struct plan_rows {
    struct plan_row *items;
    size_t count;
    size_t capacity;
};

struct plan_rows plan_form_rows(struct screen *screen, bool unfolds_all);
struct plan_row plan_form_current_row(struct screen *screen);
/* Puts the cursor on the row with the same kind, field and group, if that is shown. */
void plan_form_go_to(struct screen *screen, struct plan_row row);
/* NULL for a group that is no workload, holding or promise. */
const struct workload *plan_form_workload(const struct screen *screen, int group);
const char *plan_form_group_name(const struct screen *screen, int group);
/* The row's value as it would be typed, or for a blank what the planner took, if that is simple. */
void plan_form_value(const struct screen *screen, struct plan_row row, struct buffer *out);
/* The same as a number; NAN if it is none. */
double plan_form_number(const struct screen *screen, struct plan_row row);
void plan_form_draw(struct screen *screen, struct area area);

/* The value one press of an arrow away, as it would be typed. False if there is none. */
bool plan_form_step(const struct screen *screen, struct plan_row row, int direction,
                    struct label *out);
/* Whether the open prompt is for the field under the cursor. */
bool plan_form_is_editing(const struct screen *screen);

/* Whether a workload, a holding or a promise shows its fields. */
bool plan_form_is_open(struct screen *screen, int group);
void plan_form_toggle_cases(struct screen *screen);
void plan_form_add_workload(struct screen *screen);
void plan_form_copy_workload(struct screen *screen);
void plan_form_remove_workload(struct screen *screen);

#endif
