#include "planner/perf/embedding.h"

#include "planner/perf/roofline.h"

struct embedder embedder_new(const struct constants *k, const struct chip *chip,
                             const struct model *model, double input_tokens)
{
    double tables = (model->tied == ANSWER_YES ? 1 : 2) * model->anatomy.embedding_params;
    double context = model->encoder == ANSWER_YES ? model_visible_context(model, input_tokens)
                                                  : model_mean_causal_context(model, input_tokens);
    double token_flops =
        2 * (model_active_params(model) - tables) +
        model->anatomy.attention_layers * context * model_attention_flops_per_pair(model);
    double token_s = token_flops / (k->embed_efficiency * roofline_peak_flops(chip, FORMAT_FP16));
    double reading_s = 2 * (model_total_params(model) - tables) /
                       roofline_for_serving(k, chip, FORMAT_FP16, 0).bytes_per_s;
    return (struct embedder){2 * model_total_params(model),
                             double_max(reading_s, k->embed_layer_us * 1e-6 * model->layers),
                             input_tokens * double_max(token_s, k->embed_token_us * 1e-6)};
}

/* A text waits for the batch in progress and then for its own, so a batch may take half of the
 * latency. Where one text takes longer than that, the chip has to stand idle for part of the time.
 */
double embedder_requests_per_s(const struct embedder *embedder, double latency_s)
{
    double batch_s = double_max(latency_s / 2, embedder->batch_s + embedder->request_s);
    double busy_share = double_max(0, latency_s - batch_s) / batch_s;
    return busy_share * (batch_s - embedder->batch_s) / embedder->request_s / batch_s;
}
