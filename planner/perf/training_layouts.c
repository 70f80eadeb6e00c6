#include "planner/perf/training_layouts.h"

#include <stdlib.h>

enum {
    WIDEST_TP = 8,
    WIDEST_CP = 64,
    WIDEST_EP = 64,
    MAX_PP = 32,
    MAX_CHUNKS = 5,
    MAX_PADDING_LAYERS = 3, /* Megatron shortens the end stages: 126 layers run as 128 */
    SHORTEST_CP_SLICE_TOKENS = 4096,
    LONG_SEQUENCE_TOKENS = 32768, /* from here, context parallelism may leave a domain */
    MAX_MICRO_BATCH_TOKENS = 16384,
    TORUS_CUBE_CHIPS = 64
};

static bool is_power_of_two(int n)
{
    return (n & (n - 1)) == 0;
}

/* torchtune splits only a full fine-tune, and only by the plan that it has for Llama's layers. */
static struct framework_traits features(const struct training_job *job)
{
    struct framework_traits traits = *framework_traits(job->framework);
    if (job->method == METHOD_QLORA) /* packed weights are not split */
        traits.has_tp = traits.has_pp = traits.has_cp = traits.has_ep = false;
    if (job->framework == FRAMEWORK_TORCHTUNE)
        traits.has_tp &= job->method == METHOD_FULL && model_is_llama(job->model);
    return traits;
}

struct label layouts_refusal(const struct training_job *job, const struct training_layout *layout)
{
    const struct model *m = job->model;
    if (m->heads % layout->tp != 0)
        return label_printf("it would not start: %d heads do not divide by %d", m->heads,
                            layout->tp);
    if (m->experts % layout->ep != 0)
        return label_printf("it would not start: %d experts do not divide by %d", m->experts,
                            layout->ep);
    if (layout->tp > 1 && job->framework == FRAMEWORK_TORCHTUNE && !features(job).has_tp)
        return label_printf(
            "it would not start: torchtune has tp only for a full fine-tune of a Llama");
    if (!layouts_allow_offload(job, layout))
        return label_printf("it would not start: %s does not offload activations in this layout",
                            framework_names[job->framework]);
    return (struct label){""};
}

static bool allows_tp(const struct trainer *t, int tp)
{
    const struct model *m = t->job.model;
    return (tp == 1 || features(&t->job).has_tp) && t->hardware->domain % tp == 0 &&
           m->heads % tp == 0 && m->kv_heads % tp == 0;
}

static bool allows_cp(const struct trainer *t, int tp, int cp)
{
    int seq_len = t->job.seq_len;
    return cp == 1 || (features(&t->job).has_cp && seq_len % (2 * cp) == 0 &&
                       seq_len / cp >= SHORTEST_CP_SLICE_TOKENS &&
                       (tp * cp <= t->hardware->domain || seq_len >= LONG_SEQUENCE_TOKENS));
}

static bool allows_pp(const struct trainer *t, int pp)
{
    int layers = t->job.model->layers;
    int each = divide_up(layers, pp);
    int padding = each * pp - layers;
    return pp == 1 || (features(&t->job).has_pp && each >= 2 &&
                       (padding == 0 ||
                        (is_power_of_two(pp) && padding <= MAX_PADDING_LAYERS && padding < each)));
}

static int max_chunks(const struct model *model, int pp)
{
    int chunks = pp > 1 ? MAX_CHUNKS : 1;
    while (divide_up(model->layers, pp) % chunks != 0)
        chunks--;
    return chunks;
}

static void add_variants(const struct trainer *t, struct training_layout layout,
                         struct layout_list *list)
{
    const struct training_job *job = &t->job;
    int widest_ep = model_is_moe(job->model) && features(job).has_ep ? WIDEST_EP : 1;
    int chunks = max_chunks(job->model, layout.pp);
    for (layout.ep = 1; layout.ep <= widest_ep && job->model->experts % layout.ep == 0;
         layout.ep *= 2) {
        for (layout.micro_batch = 1; job->global_batch % layout.micro_batch == 0;
             layout.micro_batch *= 2) {
            layout.vp = chunks;
            LIST_APPEND(list, layout);
            layout.vp = 1;
            if (chunks > 1)
                LIST_APPEND(list, layout);
            if (2.0 * layout.micro_batch * job->seq_len / layout.cp > MAX_MICRO_BATCH_TOKENS)
                break;
        }
    }
}

static int plainer_first(const void *left, const void *right)
{
    const struct training_layout *a = left;
    const struct training_layout *b = right;
    const int differences[] = {a->gpus - b->gpus,
                               a->cp - b->cp,
                               a->pp - b->pp,
                               a->ep - b->ep,
                               a->micro_batch - b->micro_batch,
                               b->vp - a->vp};
    for (size_t i = 0; i < COUNT_OF(differences); i++)
        if (differences[i])
            return differences[i];
    return 0;
}

struct layout_list layouts_of_one_replica(const struct trainer *trainer)
{
    struct layout_list list = {0};
    for (int tp = 1; tp <= WIDEST_TP && allows_tp(trainer, tp); tp *= 2)
        for (int cp = 1; cp <= WIDEST_CP && allows_cp(trainer, tp, cp); cp *= 2)
            for (int pp = 1; pp <= MAX_PP; pp++)
                if (allows_pp(trainer, pp))
                    add_variants(trainer,
                                 (struct training_layout){
                                     .gpus = tp * cp * pp, .tp = tp, .cp = cp, .pp = pp},
                                 &list);
    if (list.count)
        qsort(list.items, list.count, sizeof *list.items, plainer_first);
    return list;
}

bool layouts_allow_chips(const struct hardware *hardware, int gpus)
{
    if (gpus > hardware_max_chips(hardware))
        return false;
    if (hardware->topology < TOPOLOGY_TORUS_2D) /* a launcher wants the same count on every node */
        return gpus <= hardware->chips_per_instance || gpus % hardware->chips_per_instance == 0;
    if (gpus > hardware->domain)
        return gpus % hardware->domain == 0;
    return is_power_of_two(gpus) ||
           (hardware->topology == TOPOLOGY_TORUS_3D && gpus % TORUS_CUBE_CHIPS == 0);
}

bool layouts_divide(const struct training_job *job, const struct training_layout *layout)
{
    int stage_chips = layout->gpus / layout->pp;
    int64_t in_one_turn = (int64_t)(stage_chips / layout->tp / layout->cp) * layout->micro_batch;
    if (job->global_batch % in_one_turn != 0 || stage_chips % layout->ep != 0)
        return false;
    return layout->vp == 1 || job->global_batch / in_one_turn % layout->pp == 0;
}

bool layouts_allow_offload(const struct training_job *job, const struct training_layout *layout)
{
    if (!(layout->offload & OFFLOAD_ACTIVATIONS))
        return true;
    if (job->framework == FRAMEWORK_TORCHTUNE)
        return layout->recompute != RECOMPUTE_NONE;
    return job->framework != FRAMEWORK_MEGATRON ||
           (layout->pp == 1 && layout->recompute == RECOMPUTE_NONE);
}

int layouts_domain_group(const struct hardware *hardware, const struct training_layout *layout)
{
    int group = layout->tp * layout->cp <= hardware->domain ? layout->tp * layout->cp : layout->tp;
    return layout->ep <= hardware->domain ? int_max(group, layout->ep) : group;
}

const char *layouts_doubt(const struct hardware *hardware, const struct training_layout *layout)
{
    if (layout->ep > hardware->domain)
        return "expert parallelism leaves the fast domain, which needs tuned kernels and balanced "
               "routing";
    if (layout->tp * layout->cp > hardware->domain)
        return "context parallelism leaves the fast domain, which few published runs do";
    if (layout->offload != OFFLOAD_NONE)
        return "it offloads to the host, at an assumed speed; check that the host has the memory";
    if (layout->tp > 1 && hardware->topology == TOPOLOGY_PCIE)
        return "tensor parallelism runs over PCIe, which no published training run does";
    return NULL;
}
