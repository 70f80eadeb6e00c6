#include "scenarios/hf/config.h"

#include <string.h>

#include "scenarios/hf/keys.h"

#define EXPERT_COUNT "num_local_experts num_experts n_routed_experts moe_num_experts"
#define FFN_WIDTH "intermediate_size n_inner ffn_dim ffn_hidden_size"

/* The first whose prefix matches counts. The last matches any. */
static const struct hf_family families[] = {
    {"gemma3", .vocab = 262208, .head_dim = 256, .full_attention_period = 6, .is_gated = true,
     .is_tied = true},
    {"gemma", .head_dim = 256, .full_attention_period = 2, .is_gated = true, .is_tied = true},
    {"llama4", .full_attention_period = 4, .shared_experts = 1},
    {"qwen3_next", .gates_attention = true},
    {"qwen3_5", .gates_attention = true},
    {"gpt_oss", .full_attention_period = 2},
    {"gpt2", .ffn_multiple = 4, .is_tied = true},
    {"gpt_bigcode", .ffn_multiple = 4, .is_tied = true},
    {"gptj", .ffn_multiple = 4},
    {"falcon", .ffn_multiple = 4, .is_tied = true},
    {"bloom", .ffn_multiple = 4, .is_tied = true},
    {"mpt", .ffn_multiple = 4, .is_tied = true},
    {"opt", .is_tied = true},
    {"cohere", .is_tied = true},
    {"starcoder2", .is_tied = true},
    {.prefix = ""},
};

static void find_text_model(struct hf_config *c)
{
    const cJSON *inner = hf_item(c->document.root, "text_config llm_config language_config");
    c->keys = c->document.root;
    c->type = hf_text(c, "model_type");
    if (cJSON_IsObject(inner))
        c->keys = inner;
    if (hf_text(c, "model_type")[0])
        c->type = hf_text(c, "model_type");
    for (c->family = families; !text_starts_with(c->type, c->family->prefix);)
        c->family++;
}

static bool is_set(const cJSON *item)
{
    return cJSON_IsTrue(item) || item->child || (cJSON_IsNumber(item) && item->valuedouble != 0);
}

static void refuse_unsized_structure(struct hf_config *c)
{
    static const struct {
        const char *keys;
        const char *what;
    } structures[] = {
        {"is_encoder_decoder", "an encoder and a decoder"},
        {"type_vocab_size", "an encoder, not a model that generates text"},
        {"block_configs ffn_multipliers num_query_heads", "a shape for each layer"},
        {"num_key_value_heads_per_layer", "KV heads for each layer"},
        {"conv_L_cache full_attn_idxs mb_per_layer",
         "convolutional or recurrent layers in a form of their own"},
        {"hidden_size_per_layer_input", "embeddings for each layer"},
        {"num_kv_shared_layers use_cla", "layers that share a cache"},
        {"cross_attention_layers", "cross-attention"},
        {"ffn_config", "a feed-forward block in a form of its own"},
        {"zero_expert_num", "experts that do no work"},
        {"attn_type_list hybrid_layer_pattern block_types", "a mix of layers in a form of its own"},
    };
    for (size_t i = 0; i < COUNT_OF(structures); i++) {
        const cJSON *item = hf_item(c->keys, structures[i].keys);
        if (item && is_set(item))
            hf_refuse(c, item, "%s means %s", item->string, structures[i].what);
    }
    const cJSON *architecture = cJSON_GetArrayItem(hf_item(c->document.root, "architectures"), 0);
    if (cJSON_IsString(architecture) && strstr(architecture->valuestring, "MaskedLM"))
        hf_refuse(c, architecture, "%.60s is an encoder, not a model that generates text",
                  architecture->valuestring);
}

/* A key that speaks of experts or recurrent layers, in a model where none was found, is a form
 * that we do not know. Reading on would size it as a plain dense model. */
static void refuse_unread_keys(struct hf_config *c, const struct hf_layers *layers)
{
    bool has_state = layers->mixers[MIXER_LINEAR] || layers->mixers[MIXER_MAMBA];
    for (const cJSON *item = c->keys->child; item; item = item->next) {
        const char *key = item->string;
        bool of_experts = strstr(key, "expert") || text_starts_with(key, "moe");
        bool of_state = strstr(key, "mamba") || text_starts_with(key, "ssm") ||
                        text_starts_with(key, "linear_");
        if (is_set(item) &&
            ((of_experts && !hf_item(c->keys, EXPERT_COUNT)) || (of_state && !has_state)))
            hf_refuse(c, item, "it has %.40s, but does not list %s in a way that gpuplan knows",
                      key, of_experts ? "its experts" : "its recurrent layers");
    }
}

static enum answer read_gated(struct hf_config *c, const struct model *m)
{
    const char *activation =
        hf_text(c, "mlp_hidden_act hidden_act hidden_activation activation_function activation");
    if (c->family->is_gated || strstr(activation, "glu") || text_starts_with(activation, "si") ||
        text_equal(activation, "swish"))
        return ANSWER_YES;
    bool is_plain =
        c->family->ffn_multiple || strstr(activation, "relu") || strstr(activation, "xielu");
    bool looks_plain = is_plain || (activation[0] && hf_whole(c, FFN_WIDTH, 0) == 4 * m->hidden);
    if (!is_plain)
        lines_add_once(c->notes,
                       "%s does not say whether its feed-forward block is gated; assumed %s",
                       m->name, looks_plain ? "not, with two matrices" : "so, with three matrices");
    return looks_plain ? ANSWER_NO : ANSWER_YES;
}

static enum answer read_tied(struct hf_config *c, const struct model *m)
{
    const cJSON *tied = hf_item(c->keys, "tie_word_embeddings");
    tied = tied ? tied : hf_item(c->document.root, "tie_word_embeddings");
    if (!tied && !c->family->prefix[0])
        lines_add_once(c->notes, "%s has no tie_word_embeddings; assumed two embedding tables",
                       m->name);
    return (tied ? cJSON_IsTrue(tied) : c->family->is_tied) ? ANSWER_YES : ANSWER_NO;
}

static void read_attention(struct hf_config *c, struct model *m)
{
    bool is_multi_query = hf_flag(c, "multi_query") && !hf_flag(c, "new_decoder_architecture");
    m->heads = hf_required(c, "num_attention_heads n_head n_heads num_heads");
    m->kv_heads = is_multi_query ? 1
                                 : hf_whole(c,
                                            "num_key_value_heads num_kv_heads n_head_kv "
                                            "multi_query_group_num num_query_groups",
                                            m->heads);
    m->head_dim = hf_whole(c, "head_dim attention_head_dim kv_channels", c->family->head_dim);
    m->v_head_dim = hf_whole(c, "v_head_dim", 0);
    m->kv_lora_rank = hf_whole(c, "kv_lora_rank", 0);
    if (!m->kv_lora_rank)
        return;
    m->head_dim = hf_required(c, "qk_nope_head_dim");
    m->qk_rope_dim = hf_whole(c, "qk_rope_head_dim", 0);
    m->q_lora_rank = hf_whole(c, "q_lora_rank", 0);
}

static void read_experts(struct hf_config *c, struct model *m)
{
    m->experts =
        cJSON_IsFalse(hf_item(c->keys, "enable_moe_block")) ? 0 : hf_whole(c, EXPERT_COUNT, 0);
    if (m->experts <= 1) {
        m->experts = 0;
        return;
    }
    m->active_experts = hf_required(c, "num_experts_per_tok num_experts_per_token top_k_experts "
                                       "experts_per_token moe_topk moe_k moe_top_k");
    m->expert_ffn = hf_required(c, "moe_intermediate_size expert_intermediate_size " FFN_WIDTH);
    m->shared_experts =
        hf_whole(c, "n_shared_experts num_shared_experts moe_num_shared_experts num_shared_expert",
                 c->family->shared_experts);
}

/* Replaces the feed-forward part of a derived model's anatomy. */
static void size_feed_forward(struct hf_config *c, const struct hf_layers *layers, struct model *m)
{
    double hidden = m->hidden;
    double matrices = model_ffn_matrices(m);
    int usual_shared = hf_flag(c, "enable_moe_block")
                           ? m->ffn
                           : m->shared_experts * m->expert_ffn; /* Gemma 4 keeps its dense block */
    double shared = hf_whole(c,
                             "shared_expert_intermediate_size moe_shared_expert_intermediate_size "
                             "shared_intermediate_size",
                             usual_shared);
    double latent = hf_whole(c, "routed_expert_hidden_size moe_latent_size", 0);
    double positions = text_starts_with(c->type, "gpt2") ? hf_whole(c, "n_positions", 0) : 0;
    m->dense_layers = layers->dense;
    m->anatomy.moe_layers = layers->moe;
    m->anatomy.expert_params = matrices * (latent > 0 ? latent : hidden) * m->expert_ffn;
    m->anatomy.dense_params =
        hidden * (layers->dense * matrices * m->ffn +
                  layers->moe * (matrices * shared + m->experts + 2 * latent) + 2 * m->layers + 1 +
                  positions);
}

static enum format checkpoint_format(const struct hf_config *c)
{
    const cJSON *config = hf_item(c->document.root, "quantization_config");
    config = config ? config : hf_item(c->keys, "quantization_config");
    config = config ? config
                    : hf_item(hf_item(hf_item(c->document.root, HF_SIDE_KEY), "quantization"),
                              "quant_algo");
    char *text = config ? cJSON_PrintUnformatted(config) : NULL;
    static const struct {
        const char *mark;
        enum format format;
    } marks[] = {{"fp4", FORMAT_FP4},        {"FP4", FORMAT_FP4},
                 {"bits\":4", FORMAT_INT4},  {"W4A", FORMAT_INT4},
                 {"INT4", FORMAT_INT4},      {"\"fp8\"", FORMAT_FP8},
                 {"FP8", FORMAT_FP8},        {"float-quantized", FORMAT_FP8},
                 {"fbgemm_fp8", FORMAT_FP8}, {"bits\":8", FORMAT_INT8},
                 {"W8A8", FORMAT_INT8}};
    enum format format = text_equal(hf_text(c, "expert_dtype"), "fp4") ? FORMAT_FP4 : FORMAT_BF16;
    for (size_t i = 0; text && format == FORMAT_BF16 && i < COUNT_OF(marks); i++)
        if (strstr(text, marks[i].mark))
            format = marks[i].format;
    cJSON_free(text);
    return format == FORMAT_BF16 ? FORMAT_BLANK : format;
}

static void read_model(struct hf_config *c, struct model *m)
{
    refuse_unsized_structure(c);
    m->layers = hf_required(c, "num_hidden_layers n_layer n_layers num_layers");
    m->hidden = hf_required(c, "hidden_size n_embd d_model n_embed");
    m->vocab = c->family->vocab ? hf_whole(c, "vocab_size", c->family->vocab)
                                : hf_required(c, "vocab_size padded_vocab_size");
    read_attention(c, m);
    read_experts(c, m);
    struct hf_layers layers = hf_count_layers(c, m);
    refuse_unread_keys(c, &layers);
    m->ffn =
        hf_whole(c, "intermediate_size_mlp " FFN_WIDTH,
                 int_min(64, hf_whole(c, "expansion_ratio", c->family->ffn_multiple)) * m->hidden);
    if (text_equal(c->type, "qwen")) /* the first Qwen counts its two input matrices together */
        m->ffn /= 2;
    if (layers.dense && !m->ffn)
        hf_refuse(c, NULL, "it has no intermediate_size");
    m->gated = read_gated(c, m);
    m->tied = read_tied(c, m);
    m->dense_layers = m->experts ? layers.dense : BLANK;
    m->sliding_window = layers.mixers[MIXER_WINDOW] ? layers.window_tokens : 0;
    m->window_layers = layers.mixers[MIXER_WINDOW];
    struct error fault;
    if (!c->has_failed && !model_derive(m, &fault))
        hf_refuse(c, NULL, "%s", fault.cause);
    if (c->has_failed)
        return;
    size_feed_forward(c, &layers, m);
    hf_size_mixers(c, &layers, m);
    m->checkpoint = checkpoint_format(c);
    const cJSON *longest = hf_item(c->keys, "max_position_embeddings n_positions max_seq_len");
    m->context_tokens = cJSON_IsNumber(longest) ? longest->valuedouble : 0;
}

bool hf_config_read(const char *file, const char *text, struct lines *notes, struct model *out,
                    struct error *err)
{
    struct hf_config c = {.notes = notes, .err = err};
    record_blank(&model_record, out);
    out->name = out->source = file;
    out->config_text = text;
    bool ok = json_open(&c.document, file, json_without_python_numbers(text, &notes->arena), err);
    if (ok) {
        find_text_model(&c);
        read_model(&c, out);
    }
    json_close(&c.document);
    return ok && !c.has_failed;
}
