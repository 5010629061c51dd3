#include "solver/instruments/counters.h"

#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "solver/base/collective.h"
#include "solver/base/memory.h"
#include "solver/instruments/event_set.h"
#include "solver/instruments/gather.h"

typedef struct {
    char *name;
    char *reason; // why it is unavailable, or null
} Event;

// An event set counts only the thread that made it. Each thread allocates its own arrays.
typedef struct {
    pthread_t owner;
    EventSet set;
    const char *failure; // after which none of its counts can be trusted
    int *place;          // [events] in the set, or -1
    long long *now;      // [set.count]
    long long *before;   // [set.count]
    long long *totals;   // [REGION_COUNT][set.count]
} ThreadCounts;

struct Counters {
    MPI_Comm comm;
    int event_count, thread_count;
    Event *events;
    ThreadCounts *threads; // null if the library did not start
    bool counting;         // at least one event
};

static void list_events(Counters *counters, const char *names) {
    char *copy = format_text("%s", names);
    counters->events = NEW(Event, strlen(names) / 2 + 1);
    char *rest = copy;
    for (const char *name; (name = strsep(&rest, " \t,"));) {
        bool skip = !*name;
        for (int event = 0; event < counters->event_count && !skip; event++)
            skip = strcmp(counters->events[event].name, name) == 0;
        if (!skip)
            counters->events[counters->event_count++].name = format_text("%s", name);
    }
    free(copy);
}

static void refuse(Event *event, const char *cause) {
    if (!event->reason)
        event->reason = format_text("%s", cause);
}

static void open_thread(Counters *counters, ThreadCounts *thread) {
    thread->owner = pthread_self();
    thread->place = NEW(int, counters->event_count);
    const char *no_set = event_set_create(&thread->set);
    for (int event = 0; event < counters->event_count; event++) {
        const char *cause =
            no_set ? no_set : event_set_add(&thread->set, counters->events[event].name);
        thread->place[event] = cause ? -1 : thread->set.count - 1;
        if (cause)
            refuse(&counters->events[event], cause);
    }
    int count = thread->set.count;
    thread->now = NEW(long long, count);
    thread->before = NEW(long long, count);
    thread->totals = NEW(long long, REGION_COUNT *count);
    if (count > 0) {
        thread->failure = event_set_start(&thread->set);
        counters->counting = true;
    }
}

static const char *open_threads(Counters *counters) {
    if (omp_get_dynamic())
        return "OMP_DYNAMIC lets the threads change; unset it";
    const char *cause = event_library_start();
    if (cause)
        return cause;
    counters->threads = NEW(ThreadCounts, omp_get_max_threads());
    // One at a time: PAPI's table of event names is shared.
#pragma omp parallel
#pragma omp critical
    {
        counters->thread_count = omp_get_num_threads();
        open_thread(counters, &counters->threads[omp_get_thread_num()]);
    }
    return nullptr;
}

Counters *counters_create(MPI_Comm comm, const char *names) {
    Counters *counters = NEW(Counters, 1);
    counters->comm = comm;
    list_events(counters, names);
    if (counters->event_count == 0) {
        counters_free(counters);
        return nullptr;
    }
    const char *cause = open_threads(counters);
    for (int event = 0; cause && event < counters->event_count; event++)
        refuse(&counters->events[event], cause);
    return counters;
}

static void charge_thread(ThreadCounts *thread, Region region) {
    int count = thread->set.count;
    if (!pthread_equal(thread->owner, pthread_self()))
        thread->failure = "OpenMP changed its threads during the run";
    if (count == 0 || thread->failure)
        return;
    const char *cause = event_set_read(&thread->set, thread->now);
    if (cause) {
        thread->failure = cause;
        return;
    }
    for (int at = 0; at < count; at++) {
        thread->totals[(int)region * count + at] += thread->now[at] - thread->before[at];
        thread->before[at] = thread->now[at];
    }
}

void counters_charge(Counters *counters, Region region) {
    if (!counters->counting)
        return;
#pragma omp parallel num_threads(counters->thread_count)
    charge_thread(&counters->threads[omp_get_thread_num()], region);
}

void counters_reset(Counters *counters) {
    for (int at = 0; at < counters->thread_count; at++) {
        ThreadCounts *thread = &counters->threads[at];
        memset(thread->totals, 0, REGION_COUNT * (size_t)thread->set.count * sizeof(long long));
    }
}

// Collective. A sum that misses one thread would be wrong, so all ranks take the first reason.
static bool counted_everywhere(const Counters *counters, int event, Error *error) {
    const char *reason = counters->events[event].reason;
    for (int at = 0; !reason && at < counters->thread_count; at++)
        reason = counters->threads[at].failure;
    if (reason)
        error_set(error, STATUS_NOT_RUN, "%s", reason);
    return all_succeeded(counters->comm, error);
}

static json_t *event_json(const Counters *counters, int event, Region region, double steps) {
    Error error = {};
    if (!counted_everywhere(counters, event, &error))
        return json_pack("{ss}", "unavailable", error.message);
    double *per_step = NEW(double, counters->thread_count);
    double sum = 0;
    for (int at = 0; at < counters->thread_count; at++) {
        const ThreadCounts *thread = &counters->threads[at];
        per_step[at] =
            (double)thread->totals[(int)region * thread->set.count + thread->place[event]] / steps;
        sum += per_step[at];
    }
    json_t *per_thread = gather_lists(counters->comm, per_step, counters->thread_count);
    free(per_step);
    return json_pack("{sf so}", "per_step", comm_sum_real(counters->comm, sum), "per_thread",
                     per_thread);
}

json_t *counters_json(const Counters *counters, Region region, double steps) {
    json_t *events = json_object();
    for (int event = 0; event < counters->event_count; event++)
        json_object_set_new(events, counters->events[event].name,
                            event_json(counters, event, region, steps));
    return events;
}

static void close_threads(Counters *counters) {
#pragma omp parallel num_threads(counters->thread_count)
#pragma omp critical
    {
        ThreadCounts *thread = &counters->threads[omp_get_thread_num()];
        if (pthread_equal(thread->owner, pthread_self()))
            event_set_free(&thread->set);
        free(thread->place);
        free(thread->now);
        free(thread->before);
        free(thread->totals);
    }
    event_library_stop();
    free(counters->threads);
}

void counters_free(Counters *counters) {
    if (!counters)
        return;
    if (counters->threads)
        close_threads(counters);
    for (int event = 0; event < counters->event_count; event++) {
        free(counters->events[event].name);
        free(counters->events[event].reason);
    }
    free(counters->events);
    free(counters);
}
