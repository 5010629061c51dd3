// Applies a stored operator to the averages of its stencil. This is where the time goes.
#pragma once

#include "solver/kernels/lookahead.h"
#include "solver/kernels/projection.h"

enum {
    ITEM_VARIABLES = ON_DEVICE ? 1 : VARIABLES,
    INDICES_AHEAD = 8192, // bytes
    // With several passes over a stencil, its members are gathered once and kept: a batch at a
    // time, which stays in the first-level cache.
    KEEP_DIFFERENCES = !ON_DEVICE,
    KEPT_MEMBERS = 320 / LANES < MAX_STENCIL ? 320 / LANES : MAX_STENCIL,
    // A device takes a stencil in groups of members, each a whole number of packets.
    MAX_GROUP_MEMBERS = ON_DEVICE ? 4 : 1,
};

// The variables that a work item fits.
typedef struct {
    const Layout *layout;
    int first;
    real mean[ITEM_VARIABLES];
    Lookahead *ahead;
    const Projection *projection; // null for the flow's conserved variables
    // [MAX_GROUP_MEMBERS]: on a device's fast paths, the cells of the next group. They are loaded
    // one group early, so that its averages can be loaded at the same time as its operator.
    local_index *next_cells;
} Fitted;

typedef struct {
    const local_index *cells;
    const void *matrix;
    int members, unknowns;
    int readable_members; // in `cells`, which may go on with those of later sectors
    bool single, usual;
    int batch_start, batch_end; // of the members
} Operator;

typedef real Differences[ITEM_VARIABLES];

INLINE void member_differences(const Fitted *fitted, const local_index *cells,
                               Differences differences) {
    if (fitted->projection && ON_DEVICE) {
        real all[VARIABLES];
        projected_differences(fitted->projection, cells, all);
        differences[0] = all[fitted->first];
        return;
    }
    if (fitted->projection) {
        projected_differences(fitted->projection, cells, differences);
        return;
    }
    gather(state_rows(fitted->layout, 0, cells), fitted->first, ITEM_VARIABLES, differences);
    UNROLLED
    for (int variable = 0; variable < ITEM_VARIABLES; variable++)
        differences[variable] -= fitted->mean[variable];
}

INLINE size_t get_entry_size(Operator op) {
    return op.single ? sizeof(float) : sizeof(double);
}

// A fast path takes one pass and one batch for each operator.
INLINE bool is_streamed(Operator op) {
    return ON_DEVICE && op.usual;
}

// A whole number of packets, for every width that a fast path has.
INLINE int get_group_members(Operator op, int width) {
    if (!is_streamed(op))
        return 1;
    int packet_length = get_packet_length(get_entry_size(op));
    int count = MAX_GROUP_MEMBERS;
    while (count * width > MAX_GROUP_PACKETS * packet_length &&
           count / 2 * width % packet_length == 0 && count > 1)
        count /= 2;
    return count;
}

// Sets Fitted.next_cells to the group that starts at member `first`; past the end of the list, its
// last cell is repeated. The list must not be empty.
INLINE void load_next_cells(const Fitted *fitted, Operator op, int first) {
    int last = op.readable_members - 1;
    UNROLLED
    for (int member = 0; is_streamed(op) && member < get_group_members(op, op.unknowns); member++)
        fitted->next_cells[member] = *AT(op.cells, first + member < last ? first + member : last);
}

// Prefetches `count` packets, GPU_PREFETCH_PACKETS after the one at `entries`, from which the
// cell's operators go on for `remaining` packets. Its threads take them in turn.
INLINE void prefetch_packets(const Fitted *fitted, const char *entries, int count, int remaining) {
    UNROLLED
    for (int first = 0; GPU_PREFETCH_PACKETS > 0 && first < count; first += VARIABLES) {
        int packet = GPU_PREFETCH_PACKETS + first + fitted->first;
        if (packet < remaining)
            prefetch(entries + (ptrdiff_t)packet * PACKET_BYTES * BLOCK);
    }
}

// What a device has loaded of one group of members.
typedef struct {
    union {
        Packet packets[MAX_GROUP_PACKETS];
        double doubles[MAX_GROUP_PACKETS * PACKET_BYTES / sizeof(double)];
        float singles[MAX_GROUP_PACKETS * PACKET_BYTES / sizeof(float)];
    };
    Differences differences[MAX_GROUP_MEMBERS];
} Group;

// `entry` must be the first of a packet.
INLINE const char *get_packet_address(Operator op, int entry) {
    return (const char *)op.matrix + (ptrdiff_t)entry * (ptrdiff_t)get_entry_size(op) * BLOCK;
}

// Requests the averages and the first packets of the group that starts at member `first`. It loads
// a whole group's worth even at the end of an operator: see OPERATOR_SLACK_BYTES.
INLINE void load_group(const Fitted *fitted, Operator op, int first, Group *group) {
    int member_count = get_group_members(op, op.unknowns);
    int packet_length = get_packet_length(get_entry_size(op));
    int packet_count = member_count * op.unknowns / packet_length;
    const char *entries = get_packet_address(op, first * op.unknowns);
    UNROLLED
    for (int packet = 0; packet < packet_count && packet < GPU_PACKETS_IN_FLIGHT; packet++)
        group->packets[packet] = load_packet(entries + (ptrdiff_t)packet * PACKET_BYTES * BLOCK);
    UNROLLED
    for (int member = 0; member < member_count; member++)
        member_differences(fitted, fitted->next_cells + member, group->differences[member]);
    load_next_cells(fitted, op,
                    first + member_count < op.members ? first + member_count : op.members);
    prefetch_packets(fitted, entries, packet_count,
                     (op.readable_members - first) * op.unknowns / packet_length);
}

// Adds `count` members, from `first` on, to the sums of `width` coefficients after the first
// `done`. A streamed operator's members come from load_group; any other takes one at a time.
INLINE void add_members(const Fitted *fitted, Operator op, Differences *kept, Group *group,
                        int first, int count, int done, int width,
                        real sums[ITEM_VARIABLES][TERMS_PER_PASS]) {
    if (!KEEP_DIFFERENCES && !is_streamed(op))
        member_differences(fitted, AT(op.cells, first), group->differences[0]);

    int packet_length = get_packet_length(get_entry_size(op));
    int first_entry = done * op.members + first * width;
    int entry_shift = is_streamed(op) ? 0 : first_entry % packet_length; // within its packet
    const char *entries = get_packet_address(op, first_entry - entry_shift);
    look_ahead(fitted->ahead);
    UNROLLED
    for (int member = 0; member < count; member++) {
        const real *differences =
            KEEP_DIFFERENCES ? kept[first + member - op.batch_start] : group->differences[member];
        UNROLLED
        for (int i = 0; i < width; i++) {
            int entry = member * width + i;
            ptrdiff_t offset = get_entry_offset(entry_shift + entry, get_entry_size(op));
            real weight = op.single ? load_single(is_streamed(op) ? group->singles + entry
                                                                  : (const float *)entries + offset)
                                    : load(is_streamed(op) ? group->doubles + entry
                                                           : (const double *)entries + offset);
            UNROLLED
            for (int variable = 0; variable < ITEM_VARIABLES; variable++)
                sums[variable][i] = fused(weight, differences[variable], sums[variable][i]);
            // The registers of a packet that is used up take the next one.
            int packet = entry / packet_length + GPU_PACKETS_IN_FLIGHT;
            if (is_streamed(op) && (entry + 1) % packet_length == 0 &&
                packet * packet_length < count * width)
                group->packets[packet] =
                    load_packet(entries + (ptrdiff_t)packet * PACKET_BYTES * BLOCK);
        }
    }
}

// The same for all members of the batch, which must not be empty. Each group is loaded in the
// iteration before its own: within one iteration, NVIDIA's assembler would move each load next to
// its use, and leave few in flight.
INLINE void add_batch(const Fitted *fitted, Operator op, Differences *kept, int done, int width,
                      real sums[ITEM_VARIABLES][TERMS_PER_PASS]) {
    int group_members = get_group_members(op, width);
    int member = op.batch_start;
    Group group;
    if (is_streamed(op))
        load_group(fitted, op, member, &group);
    NOT_UNROLLED
    while (member + group_members <= op.batch_end) {
        add_members(fitted, op, kept, &group, member, group_members, done, width, sums);
        member += group_members;
        if (member == op.batch_end)
            return;
        if (is_streamed(op))
            load_group(fitted, op, member, &group);
    }
    UNROLLED
    for (int count = 1; count < MAX_GROUP_MEMBERS; count++)
        if (count < group_members && member + count == op.batch_end)
            add_members(fitted, op, kept, &group, member, count, done, width, sums);
}

// Adds the batch to those coefficients, in result[variable][op.unknowns + 1].
INLINE void apply_pass(const Fitted *fitted, Operator op, Differences *kept, int done, int width,
                       real *result) {
    real sums[ITEM_VARIABLES][TERMS_PER_PASS];
    result += 1 + done;
    UNROLLED
    for (int i = 0; i < width; i++)
        UNROLLED
    for (int variable = 0; variable < ITEM_VARIABLES; variable++)
        sums[variable][i] = splat(0);
    if (op.batch_start > 0) {
        UNROLLED
        for (int i = 0; i < width; i++)
            UNROLLED
        for (int variable = 0; variable < ITEM_VARIABLES; variable++)
            sums[variable][i] = result[variable * (op.unknowns + 1) + i];
    }
    if (op.batch_start < op.batch_end)
        add_batch(fitted, op, kept, done, width, sums);
    UNROLLED
    for (int i = 0; i < width; i++)
        UNROLLED
    for (int variable = 0; variable < ITEM_VARIABLES; variable++)
        result[variable * (op.unknowns + 1) + i] = sums[variable][i];
}

INLINE void apply_batch(const Fitted *fitted, Operator op, Differences *kept, real *result) {
    for (int member = op.batch_start; KEEP_DIFFERENCES && member < op.batch_end; member++) {
        prefetch((const char *)AT(op.cells, member) + INDICES_AHEAD);
        look_ahead(fitted->ahead);
        member_differences(fitted, AT(op.cells, member), kept[member - op.batch_start]);
    }
    int rest = op.unknowns % TERMS_PER_PASS;
    for (int done = 0; done < op.unknowns - rest; done += TERMS_PER_PASS)
        apply_pass(fitted, op, kept, done, TERMS_PER_PASS, result);
    if (rest)
        apply_pass(fitted, op, kept, op.unknowns - rest, rest, result);
}

// result[variable][term], for every term but the constant.
INLINE void apply_operator(const Fitted *fitted, Operator op, Differences *kept, real *result) {
#ifndef __clang__ // gcc cannot see that only a second batch reads what the first has set
    for (int at = 0; at < ITEM_VARIABLES * (op.unknowns + 1); at++)
        result[at] = splat(0);
#endif
    do {
        op.batch_start = op.batch_end;
        bool last = !KEEP_DIFFERENCES || op.members - op.batch_start <= KEPT_MEMBERS;
        op.batch_end = last ? op.members : op.batch_start + KEPT_MEMBERS;
        apply_batch(fitted, op, kept, result);
    } while (op.batch_end < op.members);
}
