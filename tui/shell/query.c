#include "tui/shell/query.h"

#include <string.h>

static bool run(struct screen_job *base)
{
    struct query_job *job = (struct query_job *)base;
    const struct ranking *ranking = &base->result->ranking;
    job->question = (struct question){&base->app, base->result};
    for (int i = 0; i < MAX_MARKS; i++)
        if (job->query.ranks[i] > 0 && job->query.ranks[i] <= (int)ranking->options.count)
            job->options[i] = &ranking->options.items[job->query.ranks[i] - 1];
    job->query.run(job, &job->answer);
    return true;
}

static void release(struct screen_job *base)
{
    struct query_answer *answer = &((struct query_job *)base)->answer;
    table_free(&answer->table);
    lines_free(&answer->lines);
    result_free(answer->result);
}

static uint64_t key_of(const struct query *query)
{
    const uintptr_t parts[] = {(uintptr_t)query->run, (uintptr_t)query->subject,
                               (uintptr_t)query->number};
    uint64_t key = hash_bytes(HASH_SEED, (const char *)parts, sizeof parts);
    key = hash_bytes(key, (const char *)query->ranks, sizeof query->ranks);
    return hash_bytes(key, query->text.text, strlen(query->text.text));
}

const struct query_answer *query_ask(struct screen *screen, struct query query)
{
    static const struct job_type type = {JOB_ANSWER, run, .release = release};
    struct query_job *job = (struct query_job *)job_find(screen, &type, key_of(&query));
    if (!job) {
        job = alloc_zeroed(1, sizeof *job);
        job->job.key = key_of(&query);
        job->query = query;
        job_start(screen, &type, &job->job);
    }
    return job->job.state == JOB_ENDED ? &job->answer : NULL;
}
