/* How an embedding or reranking service is reported. */
#include <math.h>

#include "base/io/file.h"
#include "base/text/number.h"
#include "report/workloads/model_items.h"

void embedding_summary(const struct workload *workload, struct buffer *out)
{
    buffer_printf(out, "embed with %s", model_short_name(workload->model));
    if (!isnan(workload->peak_requests_per_s))
        buffer_printf(out, " at %s texts/s", number_count(workload->peak_requests_per_s).text);
}

void embedding_need(const struct plan *plan, int workload, struct buffer *out)
{
    const struct workload *served = plan_workload(plan, workload);
    buffer_printf(out, "Embed with %s at a peak of %s texts a second",
                  file_base_name(served->model), number_count(served->peak_requests_per_s).text);
    word_growth(served, out);
}

struct label embedding_layout_words(const struct size *size)
{
    return number_of(size->replicas, "replica");
}

int embedding_fit_words(const struct size *size, struct buffer *out)
{
    return serving_fit_words(size, out);
}

void embedding_write_json(const struct plan *plan, struct placement at, struct json_writer *json)
{
    (void)plan;
    json_put_replicas(json, at.assignment->size);
}

struct speed_words embedding_speed_words(const struct plan *plan, struct placement at)
{
    (void)plan, (void)at;
    return (struct speed_words){0};
}

struct chip_parts embedding_chip_parts(const struct plan *plan, struct placement at)
{
    return capacity_chip_parts(plan, at);
}

void embedding_explain(struct explanation *e, struct placement at)
{
    const struct size *size = at.assignment->size;
    explain_item(e, "layout", number_of(size->gpus, "chip"), "%s", "a replica on each, at 16 bits");
    explain_item(
        e, "a replica's limit",
        label_printf("%s req/s", number_rounded(size->limit.requests_per_s).text),
        "within latency_ms, x serving_load_share; %s, as one model on one chip is all the evidence",
        range_label(size->limit.requests_per_s, exp(e->plan->constants.range_embedding)).text);
    explain_uses(e, "input_tokens latency_ms serving_load_share");
    explain_inputs(e, &e->plan->models[at.assignment->workload], size->hardware, size->format);
}
