#include "planner/model.h"

static const struct column columns[] = {
    {"model", offsetof(struct model, name), COLUMN_TEXT, .required = true},
    {COLUMN(model, layers, COLUMN_WHOLE), .required = true, .most = 2000},
    {COLUMN(model, hidden, COLUMN_WHOLE), .required = true, .most = 1e6},
    {COLUMN(model, heads, COLUMN_WHOLE), .required = true, .most = 4096},
    {COLUMN(model, kv_heads, COLUMN_WHOLE), .most = 4096},
    {COLUMN(model, head_dim, COLUMN_WHOLE), .most = 16384},
    {COLUMN(model, ffn, COLUMN_WHOLE), .most = 1e7},
    {COLUMN(model, gated, COLUMN_ANSWER), .required = true},
    {COLUMN(model, vocab, COLUMN_WHOLE), .required = true, .most = 1e7},
    {COLUMN(model, tied, COLUMN_ANSWER)},
    {COLUMN(model, experts, COLUMN_WHOLE), .most = 65536},
    {COLUMN(model, active_experts, COLUMN_WHOLE), .most = 1024},
    {COLUMN(model, expert_ffn, COLUMN_WHOLE), .most = 1e6},
    {COLUMN(model, shared_experts, COLUMN_WHOLE), .most = 1024},
    {COLUMN(model, dense_layers, COLUMN_WHOLE), .most = 2000},
    {COLUMN(model, kv_lora_rank, COLUMN_WHOLE), .most = 1e6},
    {COLUMN(model, q_lora_rank, COLUMN_WHOLE), .most = 1e6},
    {COLUMN(model, qk_rope_dim, COLUMN_WHOLE), .most = 16384},
    {COLUMN(model, v_head_dim, COLUMN_WHOLE), .most = 16384},
    {COLUMN(model, sliding_window, COLUMN_WHOLE)},
    {COLUMN(model, window_layers, COLUMN_WHOLE), .most = 2000},
    {"total_params", offsetof(struct model, published_params), COLUMN_NUMBER, .most = 1e15},
    {COLUMN(model, source, COLUMN_TEXT)},
};
const struct record_type model_record = {"models", columns, COUNT_OF(columns),
                                         sizeof(struct model)};

static void fill_blanks(struct model *m)
{
    int *const zero_if_blank[] = {&m->ffn,         &m->experts,        &m->active_experts,
                                  &m->expert_ffn,  &m->shared_experts, &m->kv_lora_rank,
                                  &m->q_lora_rank, &m->qk_rope_dim,    &m->sliding_window};
    for (size_t i = 0; i < COUNT_OF(zero_if_blank); i++)
        *zero_if_blank[i] = int_max(0, *zero_if_blank[i]);
    if (m->kv_heads <= 0)
        m->kv_heads = m->heads;
    if (m->head_dim <= 0)
        m->head_dim = m->hidden / m->heads;
    if (m->v_head_dim <= 0)
        m->v_head_dim = m->head_dim;
    if (m->dense_layers == BLANK || !m->experts)
        m->dense_layers = m->experts ? 0 : m->layers;
    if (m->window_layers == BLANK || !m->sliding_window)
        m->window_layers = m->sliding_window ? m->layers : 0;
}

static bool is_within_limits(const struct model *m)
{
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        if (columns[i].type == COLUMN_WHOLE && columns[i].most > 0 &&
            (double)record_get(&columns[i], m).whole > columns[i].most)
            return false;
    return true;
}

static const char *find_fault(const struct model *m)
{
    if (!is_within_limits(m))
        return "a size is far beyond any real model's";
    if (m->head_dim < 1 || m->kv_heads > m->heads)
        return "the heads do not fit the hidden size, or KV heads outnumber them";
    if (m->dense_layers > m->layers || m->window_layers > m->layers)
        return "dense or windowed layers outnumber the layers";
    if (m->dense_layers && !m->ffn)
        return "the dense layers have no feed-forward width";
    if (m->experts && (!m->expert_ffn || !m->active_experts || m->active_experts > m->experts))
        return "the experts need a width, and a chosen count from 1 to all of them";
    return NULL;
}

static double cache_values_per_layer(const struct model *m)
{
    if (m->kv_lora_rank)
        return m->kv_lora_rank + m->qk_rope_dim;
    return (double)m->kv_heads * (m->head_dim + m->v_head_dim);
}

static double attention_params_per_layer(const struct model *m)
{
    double hidden = m->hidden;
    double query_width = (double)m->heads * (m->head_dim + m->qk_rope_dim);
    double query = m->q_lora_rank ? m->q_lora_rank * (hidden + query_width) : hidden * query_width;
    double latent_up = (double)m->kv_lora_rank * m->heads * (m->head_dim + m->v_head_dim);
    return query + hidden * cache_values_per_layer(m) + latent_up +
           hidden * m->heads * m->v_head_dim;
}

bool model_derive(struct model *model, struct error *err)
{
    if (model->layers < 1 || model->hidden < 1 || model->heads < 1 || model->vocab < 1)
        return error_set(err, "layers, hidden size, heads and vocabulary must be at least 1");
    fill_blanks(model);
    const char *fault = find_fault(model);
    if (fault)
        return error_set(err, "%s", fault);
    double hidden = model->hidden;
    double per_ffn_unit = model_ffn_matrices(model) * hidden;
    double cache = cache_values_per_layer(model);
    int moe_layers = model->layers - model->dense_layers;
    double expert = per_ffn_unit * model->expert_ffn;
    model->anatomy = (struct anatomy){
        .moe_layers = moe_layers,
        .attention_layers = model->layers,
        .mixer_params = model->layers * attention_params_per_layer(model),
        .kv_params = model->layers * hidden * (cache + model->q_lora_rank),
        .dense_params = model->dense_layers * per_ffn_unit * model->ffn +
                        moe_layers * (model->shared_experts * expert + hidden * model->experts) +
                        (2 * model->layers + 1) * hidden,
        .expert_params = expert,
        .embedding_params = hidden * model->vocab,
        .full_cache_values = cache * (model->layers - model->window_layers),
        .window_cache_values = cache * model->window_layers,
    };
    return true;
}

bool model_is_moe(const struct model *model)
{
    return model->anatomy.moe_layers > 0;
}

int model_ffn_matrices(const struct model *model)
{
    return model->gated == ANSWER_YES ? 3 : 2;
}

double model_routed_params(const struct model *model)
{
    return model->anatomy.expert_params * model->experts * model->anatomy.moe_layers;
}

static double unrouted_params(const struct model *model)
{
    const struct anatomy *a = &model->anatomy;
    return a->mixer_params + a->dense_params +
           a->embedding_params * (model->tied == ANSWER_YES ? 1 : 2);
}

double model_total_params(const struct model *model)
{
    return unrouted_params(model) + model_routed_params(model);
}

double model_active_params(const struct model *model)
{
    const struct anatomy *a = &model->anatomy;
    return unrouted_params(model) + a->expert_params * model->active_experts * a->moe_layers;
}

int model_cache_heads(const struct model *model)
{
    return model->kv_lora_rank ? 1 : model->kv_heads;
}

static double blend_window(const struct model *model, double full, double windowed)
{
    if (!model->window_layers)
        return full;
    return full + (windowed - full) * model->window_layers / model->anatomy.attention_layers;
}

double model_visible_context(const struct model *model, double context_tokens)
{
    return blend_window(model, context_tokens, lesser(context_tokens, model->sliding_window));
}

double model_mean_causal_context(const struct model *model, double sequence_tokens)
{
    double window = lesser(sequence_tokens, model->sliding_window);
    return blend_window(model, sequence_tokens / 2, window * (1 - window / (2 * sequence_tokens)));
}

double model_attention_flops_per_pair(const struct model *model)
{
    return 2.0 * model->heads * (model->head_dim + model->qk_rope_dim + model->v_head_dim);
}
