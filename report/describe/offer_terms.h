/* An offer's contract terms in words, from one table that explanations, comparisons and lists of
 * quotes all read. */
#ifndef REPORT_DESCRIBE_OFFER_TERMS_H
#define REPORT_DESCRIBE_OFFER_TERMS_H

#include "planner/catalog/catalog.h"
#include "report/format/table.h"

#define NOT_STATED "not stated"

struct term {
    const char *title;
    void (*write)(const struct offer *offer, struct buffer *out); /* nothing if it is not stated */
    size_t text;       /* if there is no `write`: where the offer holds it as text */
    bool is_asked_for; /* a comparison shows it even if no offer states it */
};
extern const struct term terms[];
extern const size_t term_count;

void term_write(const struct term *term, const struct offer *offer, struct buffer *out);
/* "coreweave 8x h100, reserved 24m: $18.40 an instance-hour, $2.30 a GPU-hour" */
void terms_headline(const struct offer *offer, struct buffer *out);
/* The headline with the prepayment, the start and the total, to check against the paper. */
void terms_in_one_line(const struct offer *offer, struct buffer *out);
/* The headline after `lead`, and under it the terms that are stated. */
void terms_to_lines(const struct offer *offer, const char *lead, int width, struct lines *out);

#endif
