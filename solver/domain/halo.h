// Which cells a rank sends and receives to bring some of its ghosts up to date, and the messages
// that do it. Packing is the caller's business, since only it knows where the values live.
#pragma once

#include "solver/domain/domain.h"

typedef struct {
    int peer_count;
    int *peers;         // [peer_count] ranks
    local_index *start; // [peer_count + 1] into `cells`
    local_index count;
    local_index *cells; // [count]
} HaloList;

typedef struct {
    MPI_Comm comm;
    HaloList send, receive;
    MPI_Datatype record;   // one cell's doubles
    int width;             // how many those are
    MPI_Request *requests; // [send.peer_count + receive.peer_count]
} Halo;

// Collective. `needed` is [cells of the domain]; only its ghosts count. null asks for the face
// neighbours.
Halo halo_create(const Domain *domain, const bool *needed, int width);

// Buffers are [list.count][width], and are MPI's until halo_end returns.
void halo_begin(Halo *halo, const double *outgoing, double *incoming);
// Most MPI libraries move a long message only while they are being called.
void halo_progress(Halo *halo);
void halo_end(Halo *halo);

// Collective. For a single use: gives the face neighbours among `values` their owners' values.
void halo_share_once(const Domain *domain, double *values);

void halo_free(Halo *halo);
