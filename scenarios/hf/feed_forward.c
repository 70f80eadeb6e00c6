/* The weights of a layer's feed-forward block, dense or of experts. */
#include <math.h>

#include "scenarios/hf/keys.h"

#define SHARED_WIDTH                                                                               \
    "shared_expert_intermediate_size moe_shared_expert_intermediate_size "                         \
    "shared_intermediate_size share_expert_dim"

/* Llama's first code, and those that follow it, take two thirds of a width and round it up. */
static double two_thirds(double width, double multiple)
{
    return ceil(floor(2 * width / 3) / multiple) * multiple;
}

static int dense_width(struct hf_config *c, const struct model *m)
{
    const cJSON *multiple = hf_member(hf_block(c, "ffn"), "ffn_mult");
    double width =
        hf_whole(c, "intermediate_size_mlp dense_intermediate_size block_ff_dim " HF_FFN_WIDTH, 0);
    if (cJSON_IsNumber(multiple))
        width = two_thirds(multiple->valuedouble * m->hidden, 256);
    else if (hf_flag(c, "block_auto_adjust_ff_dim"))
        width = two_thirds(width, hf_required(c, "block_multiple_of"));
    else if (width == 0)
        width = (double)hf_whole(c, "expansion_ratio", 0) * m->hidden;
    if (text_equal(c->type, "qwen")) /* the first Qwen counts its two input matrices together */
        width /= 2;
    if (text_equal(c->type,
                   "granitemoehybrid")) /* with no experts, only its shared block is left */
        width = hf_whole(c, SHARED_WIDTH, 0);
    if (hf_flag(c, "use_double_wide_mlp") &&
        c->layer.number >= c->layer_count - hf_whole(c, "num_kv_shared_layers", 0))
        width *= 2;
    if (!(width >= 1))
        hf_refuse(c, NULL, "it has no intermediate_size");
    return (int)double_max(1, double_min(width, 1e9));
}

static void add_experts(struct hf_config *c, struct model *m)
{
    struct anatomy *a = &m->stated;
    double hidden = m->hidden;
    double matrices = model_ffn_matrices(m);
    int experts = hf_required(c, HF_EXPERT_COUNT);
    int width = hf_required(c, "moe_intermediate_size expert_intermediate_size " HF_FFN_WIDTH);
    if (a->moe_layers++ && (experts != m->experts || width != m->expert_ffn))
        hf_refuse(c, NULL, "its layers have experts of different numbers or sizes");
    m->experts = experts;
    m->expert_ffn = width;
    m->active_experts = hf_required(c, "num_experts_per_tok num_experts_per_token top_k_experts "
                                       "experts_per_token moe_topk moe_k moe_top_k");
    m->shared_experts = hf_whole(
        c, "n_shared_experts num_shared_experts moe_num_shared_experts num_shared_expert", 0);
    /* Gemma 4 keeps its dense block beside the experts. */
    double shared =
        hf_flag(c, "enable_moe_block") ? dense_width(c, m) : (double)m->shared_experts * width;
    shared = hf_list(c, SHARED_WIDTH) ? hf_whole(c, SHARED_WIDTH, 0) : shared;
    double latent = hf_whole(c, "routed_expert_hidden_size moe_latent_size", 0);
    a->expert_params = matrices * (latent > 0 ? latent : hidden) * width;
    a->dense_params += hidden * (matrices * shared + experts + 2 * latent);
}

void hf_add_feed_forward(struct hf_config *c, struct model *m)
{
    if (c->layer.feed_forward == FEED_FORWARD_EXPERTS)
        add_experts(c, m);
    if (c->layer.feed_forward != FEED_FORWARD_DENSE)
        return;
    int width = dense_width(c, m);
    m->ffn = m->dense_layers++ ? m->ffn : width;
    m->stated.dense_params += (double)model_ffn_matrices(m) * m->hidden * width;
}
