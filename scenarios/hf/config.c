#include "scenarios/hf/config.h"

#include <math.h>
#include <string.h>

#include "scenarios/hf/keys.h"

enum { MAX_LAYERS = 2000 };

static void find_text_model(struct hf_config *c)
{
    const cJSON *root = c->document.root;
    const cJSON *outer = hf_member(root, "thinker_config");
    const cJSON *inner = hf_member(outer ? outer : root, "text_config llm_config language_config");
    c->keys = cJSON_IsObject(inner) ? inner : root;
    c->type = json_text_or(c->keys, "model_type", json_text_or(root, "model_type", ""));
    c->defaults = hf_family_defaults(c->type, c->keys != root);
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
        {"ffn_multipliers num_query_heads", "a shape for each layer in a form of its own"},
        {"mb_per_layer block_types", "recurrent layers in a form of their own"},
        {"use_cla", "layers that share a cache in a form of their own"},
        {"zero_expert_num", "experts that do no work"},
        {"H_cycles", "layers that are run several times"},
        {"num_codebooks", "a model of sound"},
    };
    for (size_t i = 0; i < COUNT_OF(structures); i++) {
        const cJSON *item = hf_member(c->keys, structures[i].keys);
        if (item && is_set(item))
            hf_refuse(c, item, "%s means %s", item->string, structures[i].what);
    }
    if (text_equal(c->type, "jetmoe"))
        hf_refuse(c, NULL, "it has experts in its attention");
}

/* A key that speaks of experts or recurrent layers, in a model where none was found, is a form
 * that we do not know. Reading on would size it as a plain dense model. */
static void refuse_unread_keys(struct hf_config *c, const struct model *m)
{
    bool knows_state = m->stated.state_layers || hf_list(c, "layer_types attn_type_list");
    bool knows_experts = hf_list(c, HF_EXPERT_COUNT " enable_moe_block");
    for (const cJSON *item = c->keys->child; item; item = item->next) {
        const char *key = item->string ? item->string : "";
        bool of_experts = strstr(key, "expert") || text_starts_with(key, "moe");
        bool of_state = strstr(key, "mamba") || text_starts_with(key, "ssm") ||
                        text_starts_with(key, "linear_");
        if (is_set(item) && ((of_experts && !knows_experts) || (of_state && !knows_state)))
            hf_refuse(c, item, "it has %.40s, but does not list %s in a way that gpuplan knows",
                      key, of_experts ? "its experts" : "its recurrent layers");
    }
}

static bool is_encoder(const struct hf_config *c)
{
    const cJSON *architecture = cJSON_GetArrayItem(hf_member(c->document.root, "architectures"), 0);
    const char *name = cJSON_GetStringValue(architecture);
    const cJSON *types = hf_member(c->keys, "type_vocab_size");
    return (types && is_set(types)) || strstr(c->type, "bert") || text_equal(c->type, "mpnet") ||
           (name && strstr(name, "MaskedLM"));
}

static enum answer read_gated(struct hf_config *c, const struct model *m)
{
    const cJSON *known = hf_item(c, "GATED");
    const char *activation =
        hf_text(c, "mlp_hidden_act hidden_act hidden_activation activation_function activation");
    if (cJSON_IsTrue(known) || strstr(activation, "glu") || text_starts_with(activation, "si") ||
        text_equal(activation, "swish"))
        return ANSWER_YES;
    if (known || strstr(activation, "relu") || strstr(activation, "xielu"))
        return ANSWER_NO;
    bool looks_plain =
        activation[0] && cJSON_GetNumberValue(hf_item(c, HF_FFN_WIDTH)) == 4.0 * m->hidden;
    lines_add_once(c->notes, "%s does not say whether its feed-forward block is gated; assumed %s",
                   m->name, looks_plain ? "not, with two matrices" : "so, with three matrices");
    return looks_plain ? ANSWER_NO : ANSWER_YES;
}

static enum answer read_tied(struct hf_config *c, const struct model *m)
{
    const cJSON *tied = hf_member(c->keys, "tie_word_embeddings tie_embedding");
    tied = tied ? tied : hf_member(c->document.root, "tie_word_embeddings");
    tied = tied ? tied : hf_member(c->defaults, "tie_word_embeddings");
    if (!tied)
        lines_add_once(c->notes, "%s has no tie_word_embeddings; assumed two embedding tables",
                       m->name);
    return cJSON_IsTrue(tied) ? ANSWER_YES : ANSWER_NO;
}

/* The norms, GPT-2's positions, and the small Gemmas' embeddings for each layer. */
static void add_tables(struct hf_config *c, struct model *m)
{
    double hidden = m->hidden;
    double each_layer = (double)m->layers * hf_whole(c, "hidden_size_per_layer_input", 0);
    m->stated.dense_params += hidden * (2 * m->layers + 1 + 3 * each_layer);
    m->stated.lookup_params = each_layer * hf_whole(c, "vocab_size_per_layer_input", m->vocab);
    if (text_starts_with(c->type, "gpt2"))
        m->stated.dense_params += hidden * hf_whole(c, "n_positions", 0);
}

static void read_layers(struct hf_config *c, struct model *m)
{
    m->stated = (struct anatomy){0};
    m->dense_layers = m->window_layers = m->sliding_window = 0;
    for (int n = 0; n < m->layers && !c->has_failed; n++) {
        hf_enter_layer(c, n);
        hf_add_mixer(c, m);
        hf_add_feed_forward(c, m);
    }
    m->checkpoint = c->has_failed ? m->checkpoint : hf_read_checkpoint(c);
    c->layer = (struct hf_layer){BLANK};
    if (!m->stated.attention_layers)
        hf_refuse(c, NULL, "none of its layers has attention");
}

static void read_model(struct hf_config *c, struct model *m)
{
    refuse_unsized_structure(c);
    m->layers = c->layer_count = hf_count_layers(c);
    if (m->layers > MAX_LAYERS)
        hf_refuse(c, NULL, "a size is far beyond any real model's");
    m->hidden = hf_required(c, "hidden_size n_embd d_model n_embed");
    m->vocab = hf_required(c, "vocab_size padded_vocab_size");
    m->gated = read_gated(c, m);
    m->encoder = is_encoder(c) ? ANSWER_YES : ANSWER_BLANK;
    m->tied = m->encoder == ANSWER_YES ? ANSWER_YES : read_tied(c, m);
    read_layers(c, m);
    add_tables(c, m);
    refuse_unread_keys(c, m);
    struct error fault;
    if (!c->has_failed && !model_derive(m, &fault))
        hf_refuse(c, NULL, "%s", fault.cause);
    const cJSON *longest = hf_item(c, "max_position_embeddings n_positions max_seq_len");
    m->context_tokens = cJSON_IsNumber(longest) ? longest->valuedouble : 0;
}

bool hf_config_read(const char *file, const char *text, struct lines *notes, struct model *out,
                    struct error *err)
{
    struct hf_config c = {.layer = {BLANK}, .notes = notes, .err = err};
    *out = (struct model){0};
    record_blank(&model_record, out);
    out->name = out->source = file;
    out->config_text = text;
    bool ok = json_open(&c.document, file, json_without_python_numbers(text, &notes->arena), err);
    if (ok) {
        find_text_model(&c);
        read_model(&c, out);
    }
    cJSON_Delete(c.defaults);
    json_close(&c.document);
    return ok && !c.has_failed;
}
