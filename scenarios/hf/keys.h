/* Shared by the files that read a config.json, and by no others. */
#ifndef SCENARIOS_HF_KEYS_H
#define SCENARIOS_HF_KEYS_H

#include "base/io/json.h"
#include "planner/catalog/model.h"

/* What the Transformers library assumes for a family, where its configs leave keys out. */
struct hf_family {
    const char *prefix; /* of model_type */
    int ffn_multiple;   /* of the hidden size, where no width is given */
    int vocab;
    int head_dim;
    int full_attention_period; /* one layer in so many sees past the window */
    int shared_experts;
    bool is_gated; /* whatever its activation */
    bool is_tied;
    bool gates_attention;
};

/* The first fault is kept and later reads go on harmlessly, so callers check once, at the end. */
struct hf_config {
    struct json_document document;
    const cJSON *keys; /* the text model's */
    const char *type;
    const struct hf_family *family;
    struct lines *notes;
    struct error *err;
    bool has_failed;
};

/* `names` are a key's spellings, with spaces between. The first that is there and not null counts.
 */
const cJSON *hf_item(const cJSON *object, const char *names);
int hf_whole_in(struct hf_config *c, const cJSON *object, const char *names, int if_absent);
int hf_whole(struct hf_config *c, const char *names, int if_absent);
/* At least 1, or a fault. */
int hf_required(struct hf_config *c, const char *names);
bool hf_flag(const struct hf_config *c, const char *names);
const char *hf_text(const struct hf_config *c, const char *names); /* "" if absent */
/* `item` may be NULL. */
void hf_refuse(struct hf_config *c, const cJSON *item, const char *format, ...) PRINTF_LIKE(3, 4);

enum mixer { MIXER_FULL, MIXER_WINDOW, MIXER_LINEAR, MIXER_MAMBA, MIXER_COUNT };

/* How many layers there are of each kind. */
struct hf_layers {
    int mixers[MIXER_COUNT];
    int dense;
    int moe;
    int window_tokens;
};

struct hf_layers hf_count_layers(struct hf_config *c, const struct model *model);
/* Replaces the mixers' part of a derived model's anatomy. */
void hf_size_mixers(struct hf_config *c, const struct hf_layers *layers, struct model *model);

#endif
