/* Reference pages in Markdown, made from the tables that the program itself works from. */
#ifndef REPORT_REFERENCE_REFERENCE_H
#define REPORT_REFERENCE_REFERENCE_H

#include <stdio.h>

#include "planner/plan/fields.h"
#include "report/format/table.h"

/* The fields under one heading of a reference. */
struct field_group {
    const char *title;
    enum section section;
    int kind; /* of workload, or BLANK for the fields that all kinds have */
};
/* Ends with a NULL title. */
extern const struct field_group field_groups[];

/* Its title, with a capital. */
struct label field_group_title(const struct field_group *group);
bool field_group_holds(const struct field_group *group, const struct field *field);
/* NULL if the field is required. */
const char *reference_default(const struct field *field, const struct field_group *group);
/* Adds what the field takes, with its unit; nothing for free text. */
void reference_describe_values(const struct field *field, struct buffer *out);

void reference_write_fields(FILE *stream);
void reference_write_offer_columns(FILE *stream);

/* Each assumption as the scenario has it, with its default and source. */
struct table reference_assumptions(const struct scenario *scenario);
void reference_assumptions_to_lines(const struct table *table, int width, struct lines *out);

#endif
