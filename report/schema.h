/* The JSON Schema of scenario files, made from the table of fields. */
#ifndef REPORT_SCHEMA_H
#define REPORT_SCHEMA_H

#include <stdio.h>

void schema_write(FILE *stream);

#endif
