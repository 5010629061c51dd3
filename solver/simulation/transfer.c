#include "solver/simulation/transfer.h"

static Transfer create_transfer(CellRecord record, Sizes sizes, local_index count,
                                const local_index *cells, Mirror create_values(size_t bytes)) {
    int width = record_width(record, sizes);
    Transfer transfer = {record, width, count, mirror_create((size_t)count * sizeof(local_index)),
                         create_values((size_t)count * (size_t)width * sizeof(double))};
    for (local_index i = 0; i < count; i++)
        ((local_index *)transfer.cells.host)[i] = cells ? cells[i] : i;
    mirror_update_device(&transfer.cells);
    return transfer;
}

Transfer transfer_create(CellRecord record, Sizes sizes, local_index count,
                         const local_index *cells) {
    return create_transfer(record, sizes, count, cells, mirror_create);
}

static void pack_on_device(const Store *store, const Transfer *transfer) {
    if (transfer->count > 0)
        pack(store, transfer->record, transfer->count, transfer->cells.device,
             transfer->values.device);
}

static void unpack_on_device(const Store *store, const Transfer *transfer) {
    if (transfer->count > 0)
        unpack(store, transfer->record, transfer->count, transfer->cells.device,
               transfer->values.device);
}

void transfer_out(const Store *store, const Transfer *transfer) {
    pack_on_device(store, transfer);
    mirror_update_host(&transfer->values);
}

void transfer_in(const Store *store, const Transfer *transfer) {
    mirror_update_device(&transfer->values);
    unpack_on_device(store, transfer);
}

void transfer_free(Transfer *transfer) {
    mirror_free(&transfer->cells);
    mirror_free(&transfer->values);
}

Exchange exchange_create(const Domain *domain, const bool *needed, CellRecord record, Sizes sizes,
                         bool direct) {
    Halo halo = halo_create(domain, needed, record_width(record, sizes));
    Mirror (*create_values)(size_t) = direct ? mirror_create : mirror_create_pinned;
    return (Exchange){
        .halo = halo,
        .outgoing = create_transfer(record, sizes, halo.send.count, halo.send.cells, create_values),
        .incoming =
            create_transfer(record, sizes, halo.receive.count, halo.receive.cells, create_values),
        .direct = direct};
}

void exchange_map_sends(Exchange *exchange, local_index cell_count) {
    const HaloList *send = &exchange->halo.send;
    if (send->count == 0)
        return;
    exchange->send_rows =
        mirror_create(((size_t)cell_count + 1 + (size_t)send->count) * sizeof(local_index));
    local_index *map = exchange->send_rows.host;
    for (local_index row = 0; row < send->count; row++)
        map[send->cells[row]]++;
    // Each offset starts at the end of its cell's rows, and is lowered as they are listed.
    local_index end = cell_count + 1;
    for (local_index cell = 0; cell <= cell_count; cell++)
        map[cell] = end += map[cell];
    for (local_index row = 0; row < send->count; row++)
        map[--map[send->cells[row]]] = row;
    mirror_update_device(&exchange->send_rows);
}

SendMap exchange_delegate_packing(Exchange *exchange) {
    exchange->is_packed = exchange->send_rows.device;
    return (SendMap){exchange->send_rows.device, exchange->outgoing.values.device};
}

void exchange_begin(Exchange *exchange, const Store *store, Timer *timer) {
    timer_enter(timer, REGION_HALO_PACK);
    const Mirror *outgoing = &exchange->outgoing.values;
    const Mirror *incoming = &exchange->incoming.values;
    // A launch returns when its kernel is done, so MPI never meets a buffer that is still in use.
    if (!exchange->is_packed)
        pack_on_device(store, &exchange->outgoing);
    exchange->is_packed = false;
    if (exchange->direct) {
        halo_begin(&exchange->halo, outgoing->device, incoming->device);
    } else {
        mirror_update_host(outgoing);
        halo_begin(&exchange->halo, outgoing->host, incoming->host);
    }
    timer_note_sent(timer, (int64_t)outgoing->bytes, exchange->halo.send.peer_count);
}

void exchange_end(Exchange *exchange, const Store *store, Timer *timer) {
    timer_enter(timer, REGION_HALO_WAIT);
    halo_end(&exchange->halo);
    timer_enter(timer, REGION_HALO_PACK);
    if (!exchange->direct)
        mirror_update_device(&exchange->incoming.values);
    unpack_on_device(store, &exchange->incoming);
}

void exchange_free(Exchange *exchange) {
    halo_free(&exchange->halo);
    mirror_free(&exchange->send_rows);
    transfer_free(&exchange->outgoing);
    transfer_free(&exchange->incoming);
}
