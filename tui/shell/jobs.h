/* Background jobs. Whatever could hold up a key runs as a job, on a thread of its own, however
 * little there is to do. The loop waits a moment for a new job before it shows the next frame, so a
 * quick one looks immediate.
 *
 * The screen's thread owns the screen, its connection to the store, and the list of jobs. It makes
 * a job, fills in its inputs and starts it. Until `run` returns, the job's thread owns the job, and
 * the screen touches only its atomic members. Then the screen joins the thread and owns it again.
 *
 * `run` may read the plan, the ranking and the catalog without a lock, since none of them is ever
 * changed in place. A job holds the result that it started with. The catalog is replaced only when
 * a JOB_PRICES finishes, and that waits until no other job is running. */
#ifndef TUI_SHELL_JOBS_H
#define TUI_SHELL_JOBS_H

#include <stdatomic.h>

#include "app/prices/import.h"
#include "base/thread.h"
#include "tui/shell/screen.h"

enum job_role {
    /* Works out something to show, such as the ranking or a list. It is asked for in every frame
     * that needs it, and is cancelled by an edit or by a frame that no longer asks. */
    JOB_ANSWER,
    /* The other three are the user's own: the foot shows their progress, and Esc cancels them. */
    JOB_FILE,  /* reads or writes a file, and may run beside any other job */
    JOB_STORE, /* uses the store; ask jobs_are_idle before starting one */
    JOB_PRICES /* a JOB_STORE whose `finish` may replace the catalog */
};

struct screen_job;

struct job_type {
    enum job_role role;
    /* On the job's thread. It must not touch the screen. On failure it fills job->err. */
    bool (*run)(struct screen_job *job);
    /* On the screen's thread, once `run` has returned and no prompt is open, even after a cancel.
     * A JOB_ANSWER has none. */
    void (*finish)(struct screen *screen, struct screen_job *job);
    void (*release)(struct screen_job *job); /* frees what the job's members own; may be NULL */
    bool uses_store;   /* job->app gets a connection for the length of `run` */
    bool is_firm;      /* it cannot be cancelled, and quitting waits for it */
    bool is_unhurried; /* no frame waits for it */
};

/* Embed it first in a zeroed allocation of your own, which is freed when the job is over. */
struct screen_job {
    struct thread thread;
    const struct job_type *type;
    struct label title; /* for the foot; set it before job_start */
    uint64_t key;       /* a hash of a JOB_ANSWER's inputs; likewise */

    /* For `run`. */
    struct app app; /* borrows the screen's catalog, and stops ranking when cancelled */
    const struct app *screen_app; /* for a result that is to outlive the job */
    struct result *result;        /* the plan and the ranking when the job started */
    struct progress progress;     /* for a reader: it moves the bar, and stops when cancelled */
    const char *_Atomic step;     /* `run` may point it at lasting text, to follow the title */
    atomic_bool is_cancelled;

    /* What `run` came to. */
    bool ok;
    struct error err;

    /* For jobs.c. */
    enum job_state { JOB_QUEUED, JOB_RUNNING, JOB_ENDED } state;
    atomic_bool has_returned;
    atomic_llong done_bytes;
    atomic_llong all_bytes; /* 0 while it is not known */
    bool is_asked_for;      /* in this frame */
    bool is_new;            /* no frame has been shown since it started */
    struct screen_job *next;
};

/* Takes ownership of the job. */
void job_start(struct screen *screen, const struct job_type *type, struct screen_job *job);

/* Asks for the JOB_ANSWER with this type and key. NULL if none has been started. */
struct screen_job *job_find(struct screen *screen, const struct job_type *type, uint64_t key);
/* The same, but it starts the job that `make` returns if there is none, and is NULL until that has
 * ended. An answer is kept until the next edit, or until job_cancel. */
struct screen_job *job_ask(struct screen *screen, const struct job_type *type, uint64_t key,
                           struct screen_job *(*make)(struct screen *screen));
/* Of an answer, this also drops it; it stays readable until the frame or the action is over. */
void job_cancel(struct screen_job *job);
void jobs_cancel_answers(struct screen *screen);

/* The oldest of the user's own jobs, which the foot shows; or NULL. */
struct screen_job *jobs_on_show(const struct screen *screen);
/* False, having said so, while there is one or a packed plan is open. */
bool jobs_are_idle(struct screen *screen);
/* The same, and false too while another process's lock bars the use. Ask before using the store on
 * the screen's thread, which must not wait its turn. */
bool jobs_leave_store_free(struct screen *screen, enum store_use use);

/* The rest are for the loop. */

/* Joins the threads that have returned, finishes their jobs, and starts queued ones. */
void jobs_collect(struct screen *screen);
/* After drawing: cancels the running answers that the frame did not ask for. */
void jobs_cancel_unasked(struct screen *screen);
bool jobs_are_running(const struct screen *screen);
/* Whether the frame should wait: a job is running that started after the last jobs_note_frame. */
bool jobs_are_awaited(const struct screen *screen);
void jobs_note_frame(struct screen *screen);
/* Before quitting: waits for the firm jobs and finishes them. False if one has said an error. */
bool jobs_finish_firm(struct screen *screen);
/* Cancels every job and waits for it. */
void jobs_end(struct screen *screen);

#endif
