/* A progress bar on standard error, for work that takes long enough to wonder about. */
#ifndef CLI_IO_PROGRESS_H
#define CLI_IO_PROGRESS_H

#include "base/io/input.h"

struct progress_bar {
    struct progress progress;
    int64_t next_ms;
    bool is_drawn;
};
/* NULL unless standard error is a terminal. */
struct progress *progress_bar_start(struct progress_bar *bar);
void progress_bar_clear(struct progress_bar *bar);

#endif
