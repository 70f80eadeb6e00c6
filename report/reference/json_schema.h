/* The JSON Schema of scenario files, made from the table of fields. */
#ifndef REPORT_REFERENCE_JSON_SCHEMA_H
#define REPORT_REFERENCE_JSON_SCHEMA_H

#include <stdio.h>

void json_schema_write(FILE *stream);

#endif
