#include "solver/instruments/timeline.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "solver/base/collective.h"
#include "solver/base/memory.h"
#include "solver/files/names.h"
#include "solver/filesystem/new_file.h"

enum { MOST_PER_RANK = 1 << 18, LEAST_PER_RANK = 1 << 10, MOST_IN_ALL = 1 << 22 };
enum { TAG = 1, ROUND_TRIPS = 8 }; // halos use tag 0

typedef struct {
    double seconds;
    int64_t region;
} Entry;

// At `seconds` on this rank's clock, rank 0's was ahead by `offset`.
typedef struct {
    double seconds, offset;
} ClockReading;

struct Timeline {
    MPI_Comm comm;
    ClockReading first;
    size_t count, capacity;
    int64_t dropped;
    Entry *entries; // [capacity]
};

size_t timeline_capacity(int ranks) {
    int share = MOST_IN_ALL / ranks;
    return (size_t)(share > MOST_PER_RANK    ? MOST_PER_RANK
                    : share < LEAST_PER_RANK ? LEAST_PER_RANK
                                             : share);
}

static void tell_the_time(MPI_Comm comm) {
    for (int rank = 1; rank < comm_size(comm); rank++) {
        for (int trip = 0; trip < ROUND_TRIPS; trip++) {
            MPI_Recv(nullptr, 0, MPI_DOUBLE, rank, TAG, comm, MPI_STATUS_IGNORE);
            double now = wall_seconds();
            MPI_Send(&now, 1, MPI_DOUBLE, rank, TAG, comm);
        }
    }
}

// Rank 0 read its clock between our question and its answer, which bounds the offset. Bounds that
// allow no offset at all, as they do within a node, are taken to mean none.
static double ask_for_offset(MPI_Comm comm) {
    double least = -HUGE_VAL;
    double most = HUGE_VAL;
    for (int trip = 0; trip < ROUND_TRIPS; trip++) {
        double asked = wall_seconds();
        double answer = 0;
        MPI_Sendrecv(nullptr, 0, MPI_DOUBLE, 0, TAG, &answer, 1, MPI_DOUBLE, 0, TAG, comm,
                     MPI_STATUS_IGNORE);
        least = fmax(least, answer - wall_seconds());
        most = fmin(most, answer - asked);
    }
    return least <= 0 && most >= 0 ? 0 : (least + most) / 2;
}

static ClockReading compare_clocks(MPI_Comm comm) {
    double offset = 0;
    if (comm_rank(comm) == 0)
        tell_the_time(comm);
    else
        offset = ask_for_offset(comm);
    return (ClockReading){wall_seconds(), offset};
}

Timeline *timeline_create(MPI_Comm comm, size_t capacity) {
    Timeline *timeline = NEW(Timeline, 1);
    *timeline = (Timeline){.comm = comm,
                           .first = compare_clocks(comm),
                           .capacity = capacity,
                           .entries = NEW(Entry, capacity)};
    return timeline;
}

void timeline_enter(Timeline *timeline, Region region, double seconds) {
    if (timeline->count < timeline->capacity)
        timeline->entries[timeline->count++] = (Entry){seconds, region};
    else
        timeline->dropped++;
}

// To seconds on rank 0's clock since the earliest rank began. Clocks drift, so the offset is
// interpolated between the start and now.
static void align_clock(Timeline *timeline) {
    ClockReading first = timeline->first;
    ClockReading last = compare_clocks(timeline->comm);
    double origin = first.seconds + first.offset;
    MPI_Allreduce(MPI_IN_PLACE, &origin, 1, MPI_DOUBLE, MPI_MIN, timeline->comm);
    double drift = (last.offset - first.offset) / (last.seconds - first.seconds);
    for (Entry *entry = timeline->entries; entry < timeline->entries + timeline->count; entry++)
        entry->seconds += first.offset - origin + drift * (entry->seconds - first.seconds);
}

// The format's unit is the microsecond. Ends are rounded to nanoseconds as starts are, since
// Perfetto drops a range that overlaps its neighbour.
static void print_rank(FILE *stream, int rank, const Entry *entries, size_t count) {
    int id = rank + 1; // 0 is the idle process
    fprintf(stream,
            "%s{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":%d,\"tid\":%d,"
            "\"args\":{\"name\":\"rank %d\"}}",
            rank ? ",\n" : "", id, id, rank);
    for (size_t at = 0; at + 1 < count; at++) {
        if (entries[at].region == REGION_UNTIMED)
            continue;
        double start = round(entries[at].seconds * 1e9);
        double end = round(entries[at + 1].seconds * 1e9);
        fprintf(stream,
                ",\n{\"ph\":\"X\",\"name\":\"%s\",\"pid\":%d,\"tid\":%d,\"ts\":%.3f,\"dur\":%.3f}",
                region_name((Region)entries[at].region), id, id, start / 1e3, (end - start) / 1e3);
    }
}

// Asks for one rank's entries at a time, into its own array.
static void print_all_ranks(Timeline *timeline, FILE *stream, MPI_Datatype entry) {
    print_rank(stream, 0, timeline->entries, timeline->count);
    for (int rank = 1; rank < comm_size(timeline->comm); rank++) {
        MPI_Status status;
        MPI_Sendrecv(nullptr, 0, entry, rank, TAG, timeline->entries, (int)timeline->capacity,
                     entry, rank, TAG, timeline->comm, &status);
        int count = 0;
        MPI_Get_count(&status, entry, &count);
        print_rank(stream, rank, timeline->entries, (size_t)count);
    }
}

// `stream` is null but on rank 0.
static void print_trace(Timeline *timeline, FILE *stream) {
    long long dropped = comm_sum(timeline->comm, timeline->dropped);
    MPI_Datatype entry = record_type(sizeof(Entry));
    if (stream) {
        fputs("{\"traceEvents\":[\n", stream);
        print_all_ranks(timeline, stream, entry);
        fprintf(stream,
                "\n],\n\"metadata\":{\"format\":\"lockstep-timeline\",\"version\":1,"
                "\"dropped_entries\":%lld}}\n",
                dropped);
    } else {
        MPI_Recv(nullptr, 0, entry, 0, TAG, timeline->comm, MPI_STATUS_IGNORE);
        MPI_Send(timeline->entries, (int)timeline->count, entry, 0, TAG, timeline->comm);
    }
    MPI_Type_free(&entry);
}

bool timeline_write(Timeline *timeline, const char *folder, Error *error) {
    align_clock(timeline);
    NewFile file = {};
    Error own = {};
    if (comm_rank(timeline->comm) == 0)
        new_file_start(folder, TIMELINE_FILE, &file, &own);
    if (all_succeeded(timeline->comm, &own))
        print_trace(timeline, file.stream);
    if (file.stream)
        new_file_finish(&file, &own);
    timeline->count = 0;
    return all_succeeded(timeline->comm, &own) || fail(error, own.status, "%s", own.message);
}

void timeline_free(Timeline *timeline) {
    if (timeline)
        free(timeline->entries);
    free(timeline);
}
