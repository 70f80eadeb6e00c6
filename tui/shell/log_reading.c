#include "tui/shell/log_reading.h"

#include <stdlib.h>

static void run(struct worker *worker)
{
    struct log_reading *reading = (struct log_reading *)worker;
    reading->is_read = app_check(&reading->app, reading->scenario, &reading->err);
}

static void finish(struct screen *screen, struct chore *chore)
{
    struct log_reading *reading = (struct log_reading *)chore;
    if (!reading->is_read)
        screen_fail(screen, &reading->err);
    else if (!chore->worker.is_cancelled)
        reading->then(screen, reading);
    free(reading->scenario);
    free(reading);
}

void log_reading_start(struct screen *screen, struct log_reading *reading)
{
    reading->chore.worker.run = run;
    reading->chore.finish = finish;
    reading->app = *screen->app;
    chore_start_aside(screen, &reading->chore);
}
