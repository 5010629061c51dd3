#include "solver/domain/halo.h"

#include <stdlib.h>

#include "solver/base/collective.h"
#include "solver/base/memory.h"

static HaloList list_peers(int ranks, const int *counts, size_t total) {
    HaloList list = {.peers = NEW(int, ranks),
                     .start = NEW(local_index, ranks + 1),
                     .count = (local_index)total,
                     .cells = NEW(local_index, total)};
    for (int rank = 0; rank < ranks; rank++) {
        if (counts[rank] == 0)
            continue;
        list.peers[list.peer_count] = rank;
        list.start[list.peer_count + 1] = list.start[list.peer_count] + counts[rank];
        list.peer_count++;
    }
    return list;
}

Halo halo_create(const Domain *domain, const bool *needed, int width) {
    size_t ghosts = (size_t)(domain->mesh.cell_count - domain->owned_count);
    CellAddress *wanted = NEW(CellAddress, ghosts);
    int *owners = NEW(int, ghosts);
    size_t count = 0;
    for (local_index cell = domain->owned_count; cell < domain->mesh.cell_count; cell++) {
        if (needed ? !needed[cell] : cell >= domain->near_count)
            continue;
        wanted[count] = *domain_find(domain, mesh_cell(&domain->mesh, cell)->id);
        owners[count] = wanted[count].rank;
        count++;
    }
    Route route = route_create(domain->comm, count, owners);
    CellAddress *asked = route_deliver(&route, wanted, sizeof *wanted);

    int ranks = comm_size(domain->comm);
    Halo halo = {.comm = domain->comm,
                 .send = list_peers(ranks, route.receive_count, route.received),
                 .receive = list_peers(ranks, route.send_count, count),
                 .width = width};
    for (size_t i = 0; i < count; i++)
        halo.receive.cells[route.slot[i]] = wanted[i].cell;
    for (size_t i = 0; i < route.received; i++)
        halo.send.cells[i] = domain_find(domain, asked[i].id)->cell;
    halo.requests = NEW(MPI_Request, halo.send.peer_count + halo.receive.peer_count);
    MPI_Type_contiguous(width, MPI_DOUBLE, &halo.record);
    MPI_Type_commit(&halo.record);

    route_free(&route);
    free(asked);
    free(owners);
    free(wanted);
    return halo;
}

// One tag serves all halos: ranks begin them in the same order, and MPI keeps that order.
void halo_begin(Halo *halo, const double *outgoing, double *incoming) {
    MPI_Request *request = halo->requests;
    size_t width = (size_t)halo->width;
    const HaloList *list = &halo->receive;
    for (int peer = 0; peer < list->peer_count; peer++)
        MPI_Irecv(incoming + (size_t)list->start[peer] * width,
                  list->start[peer + 1] - list->start[peer], halo->record, list->peers[peer], 0,
                  halo->comm, request++);
    list = &halo->send;
    for (int peer = 0; peer < list->peer_count; peer++)
        MPI_Isend(outgoing + (size_t)list->start[peer] * width,
                  list->start[peer + 1] - list->start[peer], halo->record, list->peers[peer], 0,
                  halo->comm, request++);
}

void halo_progress(Halo *halo) {
    int done = 0;
    MPI_Testall(halo->send.peer_count + halo->receive.peer_count, halo->requests, &done,
                MPI_STATUSES_IGNORE);
}

void halo_end(Halo *halo) {
    MPI_Waitall(halo->send.peer_count + halo->receive.peer_count, halo->requests,
                MPI_STATUSES_IGNORE);
}

static void free_list(HaloList *list) {
    free(list->peers);
    free(list->start);
    free(list->cells);
}

void halo_share_once(const Domain *domain, double *values) {
    Halo halo = halo_create(domain, nullptr, 1);
    double *outgoing = NEW(double, halo.send.count);
    double *incoming = NEW(double, halo.receive.count);
    for (local_index at = 0; at < halo.send.count; at++)
        outgoing[at] = values[halo.send.cells[at]];
    halo_begin(&halo, outgoing, incoming);
    halo_end(&halo);
    for (local_index at = 0; at < halo.receive.count; at++)
        values[halo.receive.cells[at]] = incoming[at];
    free(incoming);
    free(outgoing);
    halo_free(&halo);
}

void halo_free(Halo *halo) {
    free_list(&halo->send);
    free_list(&halo->receive);
    free(halo->requests);
    MPI_Type_free(&halo->record);
}
