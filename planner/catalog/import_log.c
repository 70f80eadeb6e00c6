#include "planner/catalog/import_log.h"

#include <stdlib.h>

void import_log_free(struct import_log *log)
{
    free(log->items);
    arena_free(&log->text);
}
