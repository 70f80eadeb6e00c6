/* Reference pages in Markdown, made from the tables that the program itself works from. */
#ifndef REPORT_REFERENCE_H
#define REPORT_REFERENCE_H

#include <stdio.h>

void reference_write_fields(FILE *stream);
void reference_write_offer_columns(FILE *stream);

#endif
