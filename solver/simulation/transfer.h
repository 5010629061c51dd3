// Moves cells' records between the store and the host, and from there to other ranks.
#pragma once

#include "solver/base/timer.h"
#include "solver/domain/halo.h"
#include "solver/kernels/kernels.h"

// A list of cells, and room for one kind of record of each.
typedef struct {
    CellRecord record;
    int width;
    local_index count;
    Mirror cells;  // local_index [count]
    Mirror values; // double [count][width]
} Transfer;

// With `cells` null, the list is the first `count` cells.
Transfer transfer_create(CellRecord record, Sizes sizes, local_index count,
                         const local_index *cells);
// Fills values.host from the store, and the reverse.
void transfer_out(const Store *store, const Transfer *transfer);
void transfer_in(const Store *store, const Transfer *transfer);
void transfer_free(Transfer *transfer);

typedef struct {
    Halo halo;
    Transfer outgoing, incoming;
    bool direct;      // MPI is given device memory, rather than copies on the host
    Mirror send_rows; // SendMap.rows; empty unless exchange_map_sends has made it
    bool is_packed;   // a kernel has filled `outgoing`, through that map, for the next exchange
} Exchange;

// Collective. `needed` is as for halo_create.
Exchange exchange_create(const Domain *domain, const bool *needed, CellRecord record, Sizes sizes,
                         bool direct);
// Inverts the list of outgoing cells, of which the rank owns `cell_count`.
void exchange_map_sends(Exchange *exchange, local_index cell_count);
// Returns that map, or an empty one. The caller must pack through it before exchange_begin.
SendMap exchange_delegate_packing(Exchange *exchange);
void exchange_begin(Exchange *exchange, const Store *store, Timer *timer);
void exchange_end(Exchange *exchange, const Store *store, Timer *timer);
void exchange_free(Exchange *exchange);
